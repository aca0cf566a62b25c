//! What has been read of a fleet, and is the same for each of its objects.

use std::collections::HashMap;

use crate::{
    Registry,
    tools::{
        fleet::propagated::{Fleet, Store},
        karmada::{binding::Work, inventory::Inventory},
    },
};

pub(super) struct Comparison<'a> {
    pub fleet: &'a Fleet<'a>,
    pub registry: &'a Registry,
    pub store: &'a Store,
    /// By their binding's id.
    pub works: &'a HashMap<String, Vec<Work>>,
    /// Few comparisons need the clusters, so they are read on demand.
    pub inventory: &'a dyn Fn() -> &'a Inventory<'a>,
    pub has_components: Option<bool>,
}
