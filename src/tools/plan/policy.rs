//! What a propagation policy waits for, and what else it does beside naming clusters.

use std::collections::HashSet;

use super::{entry::Entry, planned::Certainty};
use crate::{
    input::Manifest,
    review::Code,
    tools::karmada::policy::{
        ClusterAffinity, DEFAULT_SCHEDULER, POLICY_GROUP, Policy, PropagationSpec, SpreadField, Strategy,
    },
};

/// Every API server makes these.
const SYSTEM_PRIORITY_CLASSES: [&str; 2] = ["system-cluster-critical", "system-node-critical"];

/// The objects of the input that a policy may name, by kind, namespace and name.
pub(super) struct Prerequisites<'a>(HashSet<(&'a str, &'a str, &'a str)>);

impl<'a> Prerequisites<'a> {
    pub fn of(input: &'a [Manifest]) -> Self {
        let named = input.iter().filter(|manifest| [POLICY_GROUP, "scheduling.k8s.io"].contains(&manifest.gvk().group));
        let keys = named.map(|manifest| {
            let kind = manifest.gvk().kind;
            (kind, if kind == "OverridePolicy" { manifest.namespace.as_str() } else { "" }, manifest.name())
        });
        Self(keys.collect())
    }

    fn has_priority_class(&self, name: &str) -> bool {
        SYSTEM_PRIORITY_CLASSES.contains(&name) || self.0.contains(&("PriorityClass", "", name))
    }

    /// Whether the policy waits for an override policy, which must have its own scope. Karmada then tries no other.
    pub fn hold_back(&self, entry: &mut Entry<'_>, policy: &Policy<'_, PropagationSpec>) -> bool {
        let (kind, namespace) = policy.namespace().map_or(("ClusterOverridePolicy", ""), |own| ("OverridePolicy", own));
        let missing =
            policy.spec.dependent_overrides.iter().filter(|name| !self.0.contains(&(kind, namespace, name.as_str())));
        let missing: Vec<_> = missing.collect();
        for name in &missing {
            let message = format!("{} waits for the {kind} {name}, which is not in the input", policy.manifest);
            entry.planned.warn(Code::OverrideMissing, message);
            entry.planned.reason = Some("its policy waits for an override".to_owned());
        }
        !missing.is_empty()
    }
}

/// What a policy says that has less effect than its author may think, or more.
pub(super) fn review(entry: &mut Entry<'_>, spec: &PropagationSpec, prerequisites: &Prerequisites<'_>) {
    let (placement, planned) = (&spec.placement, &mut entry.planned);
    if let Some(constraint) =
        placement.spread_by(SpreadField::Cluster).filter(|_| placement.ignores_spread() && !planned.is_plain)
    {
        let clusters = planned.clusters.iter().filter(|share| planned.replicas.is_none() || share.replicas > 0).count();
        let is_broken =
            (1..constraint.min_groups()).contains(&clusters) || (1..clusters).contains(&constraint.max_groups);
        if is_broken || planned.placement == Certainty::Unknown {
            planned.warn(
                Code::SpreadIgnored,
                "Karmada ignores spread constraints beside static or default weights".to_owned(),
            );
        }
    }
    let needs_room = matches!(placement.strategy(), Strategy::Aggregated | Strategy::DynamicWeight);
    if needs_room && planned.placement == Certainty::Known && planned.replicas > Some(0) {
        planned.notes.push("Karmada places it only if there is room for all its replicas.".to_owned());
    }
    let is_chosen = |term: &&ClusterAffinity| planned.affinity.is_none() || term.affinity_name == planned.affinity;
    let overflows = placement.cluster_affinities.iter().filter(is_chosen).flat_map(|term| &term.overflow_affinities);
    let overflows: Vec<_> = overflows.filter_map(|overflow| overflow.affinity_name.as_deref()).collect();
    if !overflows.is_empty() && planned.replicas > Some(0) {
        planned
            .notes
            .push(format!("The first group fills before any replica overflows to {}.", overflows.join(", then ")));
    }
    if let Some(name) = spec.other_scheduler() {
        let message = format!(
            "its policy names the scheduler {name}, and Karmada's is {DEFAULT_SCHEDULER}, so it is never scheduled unless one runs under that name"
        );
        planned.warn(Code::SchedulerUnknown, message);
    }
    // Karmada gives no priority to the binding of a cluster-scoped object.
    let class = spec.schedule_priority.as_ref().filter(|_| !planned.namespace.is_empty());
    if let Some(name) =
        class.map(|class| &class.priority_class_name).filter(|name| !prerequisites.has_priority_class(name))
    {
        planned.notes.push(format!(
            "Where Karmada schedules by priority, it waits for the PriorityClass {name}, which is not in the input."
        ));
    }
    if spec.is_lazy() {
        planned.notes.push(
            "Its policy is Lazy, so an object that exists already follows it only from its next change.".to_owned(),
        );
    }
    let suspended = &spec.suspension.dispatching_on_clusters.cluster_names;
    if spec.suspension.dispatching || suspended.iter().any(|cluster| entry.scheduled.may_have(cluster)) {
        planned.notes.push("Its policy suspends dispatching, so not every member gets it yet.".to_owned());
    }
}
