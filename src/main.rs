use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: dragoman::Allocator = dragoman::Allocator;

fn main() -> Result<ExitCode, dragoman::RegistryError> {
    Ok(dragoman::run(dragoman::Registry::builtin()?))
}
