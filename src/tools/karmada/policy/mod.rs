//! Karmada's policies, read as strictly as its API server and its webhook read them.
//!
//! A field that changes nothing in a plan is listed all the same, so that a misspelt key is an error.

mod affinity;
mod overriding;
mod placement;
mod propagation;
mod selection;
mod spec;

use std::cmp::Reverse;

use serde::Deserialize;

pub(crate) use self::{
    affinity::ClusterAffinity,
    overriding::OverrideSpec,
    placement::{Placement, SpreadConstraint, SpreadField, StaticWeight, Strategy},
    propagation::PropagationSpec,
};
use self::{
    selection::Selection,
    spec::{Invalid, PolicySpec, require},
};
use crate::{
    input::{Fault, Manifest},
    json::Path,
};

pub(crate) const POLICY_GROUP: &str = "policy.karmada.io";

pub(crate) struct Policy<'a, Spec> {
    pub manifest: &'a Manifest,
    pub spec: Spec,
}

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
    pub fn read(input: &'a [Manifest]) -> Result<Self, Fault> {
        let wanted = input.iter().filter(|manifest| is_of::<Spec>(manifest) && !manifest.is_being_deleted());
        let all = wanted.map(Policy::<Spec>::read).collect::<Result<Vec<_>, _>>()?;
        let selection = Selection::of(all.iter().map(|policy| (policy.namespace(), policy.spec.selectors())));
        Ok(Self { all, selection })
    }
}

impl<'a> Policies<'a, PropagationSpec> {
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// The one that Karmada would choose.
    pub fn winner(&self, target: &Manifest) -> Option<&Policy<'a, PropagationSpec>> {
        let selecting =
            self.selection.selecting(target).filter_map(|(at, closeness)| Some((self.all.get(at)?, closeness)));
        let best = selecting.max_by_key(|(policy, closeness)| {
            (policy.namespace().is_some(), policy.spec.priority, *closeness, Reverse(policy.manifest.name()))
        });
        best.map(|(policy, _)| policy)
    }
}

impl<'a> Policies<'a, OverrideSpec> {
    /// Those that select an object, in the order in which Karmada applies them.
    pub fn in_order(&self, target: &Manifest) -> Vec<&Policy<'a, OverrideSpec>> {
        // A policy counts once, by the closest of its selectors.
        let mut selecting: Vec<_> = self.selection.selecting(target).collect();
        selecting.sort_by_key(|(at, closeness)| (*at, Reverse(*closeness)));
        selecting.dedup_by_key(|(at, _)| *at);
        let mut policies: Vec<_> =
            selecting.into_iter().filter_map(|(at, closeness)| Some((self.all.get(at)?, closeness))).collect();
        policies.sort_by_key(|(policy, closeness)| (policy.namespace().is_some(), *closeness, policy.manifest.name()));
        policies.into_iter().map(|(policy, _)| policy).collect()
    }
}

impl<'a, Spec: PolicySpec> Policy<'a, Spec> {
    fn read(manifest: &'a Manifest) -> Result<Self, Fault> {
        #[derive(Deserialize)]
        struct Whole<Spec> {
            spec: Spec,
        }
        manifest.required_name()?;
        let policy = Self { manifest, spec: manifest.without_nulls().decode::<Whole<Spec>>()?.spec };
        let own_namespace = policy.spec.selectors().iter().enumerate().try_for_each(|(at, selector)| {
            let is_own = policy.namespace().zip(selector.namespace()).is_none_or(|(own, named)| own == named);
            require(
                is_own,
                format!("resourceSelectors.{at}.namespace"),
                "a namespaced policy selects only in its own namespace",
            )
        });
        own_namespace.and_then(|()| policy.spec.validate()).map_err(|Invalid(field, problem)| {
            let path = Path::dotted(&format!("spec.{field}"));
            manifest.fault_at(&path, format_args!("{path}: {problem}"))
        })?;
        Ok(policy)
    }

    fn namespace(&self) -> Option<&'a str> {
        (self.manifest.gvk().kind == Spec::KIND).then_some(&self.manifest.namespace)
    }
}
