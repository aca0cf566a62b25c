//! A resource interpreter webhook for [Karmada](https://karmada.io).
//!
//! The `dragoman` binary is [`run`] over [`Registry::builtin`]. Most custom kinds need only a YAML
//! profile. For one that needs Rust, register a [`Handler`] and get the same command line:
//!
//! ```no_run
//! use dragoman::{Handler, Registry, Replicas, Requirements};
//!
//! fn main() -> Result<std::process::ExitCode, dragoman::RegistryError> {
//!     let mut registry = Registry::builtin()?;
//!     registry.register(Handler::new("example.org", &["v1"], "Widget").interpret_replica(|widget| {
//!         let count = widget.at("spec.size").count()?.unwrap_or(1);
//!         Ok(Replicas::new(count, Requirements::of_pod(widget.at("spec.template.spec"))?))
//!     }))?;
//!     Ok(dragoman::run(registry))
//! }
//! ```

#![warn(missing_docs, missing_debug_implementations)]
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::string_slice))]

mod builtin;
mod cli;
mod cost;
mod error;
#[cfg(fuzzing)]
pub mod fuzzing;
#[cfg(all(test, not(fuzzing)))]
mod fuzzing;
mod gvk;
mod handler;
mod input;
mod json;
mod karmada_alone;
mod kinds;
mod object;
mod operation;
mod options;
mod profile;
mod protocol;
mod registry;
mod review;
mod rules;
mod server;
mod settings;
mod terminal;
#[cfg(test)]
mod testing;
mod tools;
mod webhook;

pub use cli::run;
pub use error::{Error, Result};
pub use handler::Handler;
pub use json::{Field, ListMerge, Patch, Status, StatusExt, Time, overlay};
pub use object::Object;
pub use operation::Operation;
pub use registry::{Registry, RegistryError};
pub use rules::{
    conditions,
    dependencies::Dependencies,
    health::Health,
    members::Member,
    replicas::{Component, Replicas},
    requirements::Requirements,
    retain::Keep,
    rolling::availability_floor,
    status::{Combine, StatusRules},
};
/// The allocator that counts what a request holds. The limit on a request's memory applies only in a program that
/// makes this its `#[global_allocator]`.
pub use tikv_jemallocator::Jemalloc as Allocator;
pub use webhook::UnreadableRequest;

#[cfg(any(test, fuzzing))]
#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Guide;

/// The kinds in Rust use the public library alone, so they also compile as part of another program.
///
/// ```standalone_crate
/// # #![allow(unused_imports)]
/// #[path = "kinds/mod.rs"]
/// mod kinds;
///
/// use dragoman::*;
///
/// fn main() -> Result<(), RegistryError> {
///     let mut registry = Registry::default();
///     kinds::handlers().chain(kinds::custom::handlers()).try_for_each(|handler| registry.register(handler))
/// }
/// ```
#[cfg(doctest)]
struct NativeKinds;
