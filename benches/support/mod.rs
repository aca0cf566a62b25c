//! What the benchmarks share.
#![allow(dead_code, unused_imports, reason = "each benchmark uses its own part")]

pub mod dumps;
#[path = "../../tests/support/mod.rs"]
mod harness;
pub mod inputs;

pub use harness::*;
