//! What the benchmarks share.
#![allow(dead_code, unused_imports, reason = "each benchmark uses its own part")]

#[path = "../../tests/support/mod.rs"]
mod harness;
pub mod inputs;

use std::fs;

pub use harness::*;

/// A figure in MiB from a process's status, such as `VmRSS` or its peak `VmHWM`.
pub fn memory(pid: u32, key: &str) -> f64 {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
    let line = status.lines().find(|line| line.starts_with(key)).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<f64>().unwrap() / 1024.0
}
