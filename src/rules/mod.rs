//! What native kinds and profiles share. Nothing here knows any one kind.

pub mod conditions;
pub(crate) mod dependencies;
pub(crate) mod earlier;
pub(crate) mod generation;
pub(crate) mod health;
mod jvm;
pub(crate) mod members;
pub(crate) mod pod_references;
pub(crate) mod quantity;
pub(crate) mod readiness;
pub(crate) mod replicas;
pub(crate) mod requirements;
pub(crate) mod retain;
pub(crate) mod rolling;
pub(crate) mod selector;
pub(crate) mod status;
pub(crate) mod unreadable;
pub(crate) mod updating;
