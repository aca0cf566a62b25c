//! Reading and writing a live Karmada.

mod api;
pub(crate) mod diff;
pub(crate) mod examples;
pub(crate) mod explain;
mod findings;
pub(crate) mod manifests;
pub(crate) mod probe;
mod propagated;
mod proposal;
pub(crate) mod registration;
pub(crate) mod resync;
mod source;
pub(crate) mod stale;

pub(crate) use api::{Api, ApiError, Connection};
pub(crate) use findings::{Consequence, Finding, Findings};
pub(crate) use propagated::Fleet;
pub(crate) use source::{Files, Source, SourceError};
