//! Karmada's policies, read as strictly as its API server and its webhook read them.
//!
//! A field that changes nothing in a plan is listed all the same, so that a misspelt key is an error.

mod affinity;
mod failover;
mod labels;
mod overriding;
mod placement;
mod propagation;
mod reading;
mod selection;
mod validation;

use std::{cmp::Reverse, collections::BTreeMap};

pub(crate) use self::{
    affinity::ClusterAffinity,
    overriding::OverrideSpec,
    placement::{Placement, SpreadConstraint, SpreadField, StaticWeight, Strategy},
    propagation::{DEFAULT_SCHEDULER, PropagationSpec},
    reading::{POLICY_GROUP, Policy},
};
use self::{
    reading::PolicySpec,
    selection::{Closeness, Selection},
};
use crate::{
    gvk::Gvk,
    input::{Fault, Manifest},
    karmada_alone::Release,
};

/// The policies of one sort, each either namespaced or for the whole cluster.
pub(crate) struct Policies<'a, Spec> {
    all: Vec<Policy<'a, Spec>>,
    selection: Selection,
}

fn is_of<Spec: PolicySpec>(manifest: &Manifest) -> bool {
    let gvk = manifest.gvk();
    gvk.group == POLICY_GROUP && gvk.kind.strip_prefix("Cluster").unwrap_or(gvk.kind) == Spec::KIND
}

pub(crate) fn is_propagation_policy(manifest: &Manifest) -> bool {
    is_of::<PropagationSpec>(manifest)
}

impl<'a, Spec: PolicySpec> Policies<'a, Spec> {
    /// Adds to `faults` each reason for which the release would refuse one of them.
    pub fn read(input: &'a [Manifest], release: Release, faults: &mut Vec<Fault>) -> Self {
        let wanted = input.iter().filter(|manifest| is_of::<Spec>(manifest) && !manifest.is_being_deleted());
        let all: Vec<Policy<'_, Spec>> =
            wanted.filter_map(|manifest| Policy::read(manifest, release, faults)).collect();
        let selection = Selection::of(all.iter().map(|policy| (policy.namespace(), policy.spec.selectors())));
        Self { all, selection }
    }

    pub fn all(&self) -> &[Policy<'a, Spec>] {
        &self.all
    }

    /// Those that select an object if it has these labels, each with the closest of its selectors that does.
    fn selecting(&self, target: &Manifest, labels: &[(String, String)]) -> Vec<(&Policy<'a, Spec>, Closeness)> {
        let mut closest = BTreeMap::new();
        for filed in self.selection.resembling(target, labels).filter(|filed| filed.is_for(target.gvk())) {
            let known = closest.entry(filed.policy).or_insert(filed.closeness);
            *known = filed.closeness.max(*known);
        }
        closest.into_iter().filter_map(|(at, closeness)| Some((self.all.get(at)?, closeness))).collect()
    }
}

impl<'a> Policies<'a, PropagationSpec> {
    /// The one that Karmada would choose.
    pub fn winner(&self, target: &Manifest) -> Option<&Policy<'a, PropagationSpec>> {
        let best = self.selecting(target, target.labels()).into_iter().max_by_key(|(policy, closeness)| {
            (policy.namespace().is_some(), policy.spec.priority, *closeness, Reverse(policy.manifest.name()))
        });
        best.map(|(policy, _)| policy)
    }
}

impl<'a> Policies<'a, OverrideSpec> {
    /// Those that select an object if it has these labels, in the order in which Karmada applies them.
    pub fn in_order(&self, target: &Manifest, labels: &[(String, String)]) -> Vec<&Policy<'a, OverrideSpec>> {
        let mut policies = self.selecting(target, labels);
        policies.sort_by_key(|(policy, closeness)| (policy.namespace().is_some(), *closeness, policy.manifest.name()));
        policies.into_iter().map(|(policy, _)| policy).collect()
    }

    /// Each selector that would select an object but for its `apiVersion`, or the letter case of its `kind`.
    pub fn missing(&self, target: &Manifest) -> Vec<(&Policy<'a, OverrideSpec>, Gvk<'_>)> {
        let near = self.selection.resembling(target, target.labels()).filter(|filed| !filed.is_for(target.gvk()));
        near.filter_map(|filed| self.all.get(filed.policy).zip(filed.gvk())).collect()
    }
}
