//! Black-box tests of the binary and of the library's public surface.

mod command;
mod crds;
#[path = "../support/mod.rs"]
mod support;

mod allocator;
mod check;
mod cli;
mod cost;
mod diff;
mod files;
mod generated;
mod infer;
mod interpret;
mod layers;
mod limits;
mod log;
mod plan;
mod profiles;
mod properties;
mod protocol;
mod reload;
mod retries;
mod shutdown;
mod stored;
mod tls;
