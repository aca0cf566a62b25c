use std::process::ExitCode;

fn main() -> Result<ExitCode, dragoman::RegistryError> {
    Ok(dragoman::run(dragoman::Registry::builtin()?))
}
