//! What has been read of a fleet, and is the same for each of its objects.

use std::{cell::OnceCell, collections::HashMap};

use super::observed::Observed;
use crate::{
    Operation::{InterpretComponent, InterpretReplica},
    Registry,
    input::Manifest,
    tools::{
        fleet::propagated::{Fleet, Store},
        karmada::{
            binding::{Binding, Work},
            interpreters::Interpreter,
            inventory::Inventory,
        },
    },
};

pub(super) struct Comparison<'a> {
    pub fleet: &'a Fleet<'a>,
    pub registry: &'a Registry,
    pub store: &'a Store,
    /// By their binding's id.
    pub works: &'a HashMap<String, Vec<Work>>,
    pub observed: &'a Observed,
    /// Few comparisons need the clusters, so they are read on demand.
    clusters: &'a OnceCell<Vec<Manifest>>,
    inventory: OnceCell<Inventory<'a>>,
    pub has_components: Option<bool>,
}

impl<'a> Comparison<'a> {
    /// `clusters` is a place for them, which the inventory borrows.
    pub fn new(
        fleet: &'a Fleet<'a>,
        registry: &'a Registry,
        store: &'a Store,
        works: &'a HashMap<String, Vec<Work>>,
        observed: &'a Observed,
        clusters: &'a OnceCell<Vec<Manifest>>,
    ) -> Self {
        Self {
            fleet,
            registry,
            store,
            works,
            observed,
            clusters,
            inventory: OnceCell::new(),
            has_components: has_components(fleet),
        }
    }

    pub fn inventory(&self) -> &Inventory<'a> {
        let clusters = || self.clusters.get_or_init(|| self.fleet.clusters());
        self.inventory.get_or_init(|| Inventory::read(clusters(), None).unwrap_or_default())
    }
}

/// Whether Karmada's gate MultiplePodTemplatesScheduling is on. Only the bindings can tell.
fn has_components(fleet: &Fleet<'_>) -> Option<bool> {
    let today = fleet.interpreters.today();
    let shows_it_off = |binding: &Binding| {
        let who = |operation| today.who(binding.template().gvk(), operation);
        match who(InterpretComponent) {
            // Karmada may not have asked since the kind was registered, unless it has Dragoman's count.
            Some(Interpreter::Dragoman) => {
                let other = |operation| today.without(Interpreter::Dragoman).who(binding.template().gvk(), operation);
                other(InterpretComponent).is_some() || binding.spec.replicas > 0 && other(InterpretReplica).is_none()
            }
            other => other.is_some(),
        }
    };
    let has_any = fleet.bindings.iter().any(|binding| !binding.spec.components.is_empty());
    let mut placed = fleet.bindings.iter().filter(|binding| binding.spec.placement.is_some());
    (has_any || placed.any(shows_it_off)).then_some(has_any)
}
