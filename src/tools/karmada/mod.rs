//! The one model of Karmada: its policies and bindings, where it places an object, and whom it asks.

pub(crate) mod binding;
pub(crate) mod division;
pub(crate) mod interpreters;
pub(crate) mod inventory;
pub(crate) mod policy;
pub(crate) mod scheduler;
pub(crate) mod seen;
pub(crate) mod webhook_rules;
