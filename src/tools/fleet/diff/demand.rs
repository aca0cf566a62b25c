//! What the scheduler is told about an object.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::{gauge::Gauge, needs, object::Compared};
use crate::{
    Operation::{InterpretComponent, InterpretReplica},
    karmada_alone::Release,
    tools::{fleet::findings::Consequence::Change, karmada::binding::Binding},
};

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Demand {
    pub count: i32,
    has_requirements: bool,
    has_components: bool,
}

impl Demand {
    pub fn recorded(binding: &Binding) -> Self {
        let spec = &binding.spec;
        let has_requirements = spec.replica_requirements.is_object();
        Self { count: spec.replicas, has_requirements, has_components: !spec.components.is_empty() }
    }

    /// Whether the scheduler gives it shares. Anything else goes whole to each selected cluster, with a share of 0.
    pub fn has_shares(self) -> bool {
        self.count > 0 || self.has_requirements
    }

    /// Whether Karmada has its share written into it, where an interpreter can.
    pub fn is_workload(self) -> bool {
        self.has_shares() || self.has_components
    }
}

/// Where an answer is refused or not known, the binding stays as it is.
pub(super) fn foresee(object: &mut Compared<'_, '_>, gauge: &Gauge<'_>, has_components: bool) -> Demand {
    let (spec, recorded) = (&object.binding.spec, Demand::recorded(object.binding));
    if has_components && object.transition.after(InterpretComponent).is_some() {
        let Some(reply) = object.ask(InterpretComponent, json!({})) else { return recorded };
        if object.transition.asks_dragoman(InterpretComponent) {
            compare_components(object, &reply.components);
        }
        return Demand { has_components: !reply.components.is_empty(), ..Demand::default() };
    }
    if object.transition.after(InterpretReplica).is_none() {
        return Demand::default();
    }
    let Some(reply) = object.ask(InterpretReplica, json!({})) else {
        // A script that has not been asked so far is taken to count as we do.
        let count = gauge.size(&object.template).filter(|_| recorded.has_components);
        return count.map_or(recorded, |count| Demand { count, ..Demand::default() });
    };
    let differences = needs::differences(&spec.replica_requirements, &reply.replica_requirements);
    if !differences.is_empty() {
        object.report(InterpretReplica, Change, "each replica's requirements change", differences.join(", "));
    }
    if reply.replicas != spec.replicas {
        let detail = format!("{} → {}", spec.replicas, reply.replicas);
        object.report(InterpretReplica, Change, "the scheduler gets another count", detail);
    }
    // Before 1.16, only a count makes a workload.
    let counts_requirements =
        object.comparison.fleet.interpreters.release.is_none_or(|release| release >= Release::v1(16));
    let has_requirements = counts_requirements && reply.replica_requirements.is_object();
    Demand { count: reply.replicas, has_requirements, has_components: false }
}

fn compare_components(object: &mut Compared<'_, '_>, ours: &[Value]) {
    let by_name = |components: &[Value]| -> BTreeMap<String, Value> {
        let name = |component: &Value| component.get("name").and_then(Value::as_str).unwrap_or_default().to_owned();
        components.iter().map(|component| (name(component), component.clone())).collect()
    };
    let (before, after) = (by_name(&object.binding.spec.components), by_name(ours));
    let mut differences = Vec::new();
    for name in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
        let [before, after] = [&before, &after].map(|components| components.get(name).unwrap_or(&Value::Null));
        let [was, is] = [before, after].map(|component| match component.is_null() {
            true => "none".to_owned(),
            false => component["replicas"].as_i64().unwrap_or(0).to_string(),
        });
        differences.extend((was != is).then(|| format!("{name} {was} → {is}")));
        let needs = needs::differences(&before["replicaRequirements"], &after["replicaRequirements"]);
        differences.extend(needs.iter().map(|difference| format!("{name} {difference}")));
    }
    if !differences.is_empty() {
        object.report(InterpretComponent, Change, "its components change", differences.join(", "));
    }
}
