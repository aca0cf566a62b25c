//! Each member's object. Unless that was read, it is made of what Karmada sent and what was reflected of its status.

use serde_json::{Value, json};

use super::{answers::Answers, gauge::Gauge, object::Compared, observed::Sight};
use crate::{
    Operation::ReviseReplica,
    json::patched,
    rules::members::{GENERATION, SPEC_REPLICAS},
    tools::karmada::binding::{StatusItem, parsed},
};

pub(super) const OBSERVED_GENERATION: &str = "observedGeneration";

pub(super) struct Member<'a> {
    pub item: &'a StatusItem,
    pub reflected: Value,
    /// As near to the member's object as the control plane knows it. None without its Work.
    pub object: Option<Value>,
    /// Whether that is the object itself.
    pub is_seen: bool,
}

pub(super) fn of<'a>(object: &Compared<'_, 'a>) -> Vec<Member<'a>> {
    object.binding.status.aggregated_status.iter().map(|item| Member::new(object, item)).collect()
}

impl<'a> Member<'a> {
    fn new(compared: &Compared<'_, '_>, item: &'a StatusItem) -> Self {
        let reflected = item.status.as_deref().map(parsed).unwrap_or_default();
        if let Sight::Present(object) = compared.sight_in(&item.cluster_name) {
            return Self { item, reflected, object: Some(object), is_seen: true };
        }
        let object =
            compared.work_in(&item.cluster_name).map(|work| work.manifest()).filter(Value::is_object).map(|sent| {
                let mut status = reflected.clone();
                // Karmada reflects a StatefulSet's `generation` but not its `observedGeneration`. If it called the
                // object healthy, the two were equal.
                if item.health == "Healthy" && status[OBSERVED_GENERATION].is_null() && status[GENERATION].is_i64() {
                    status[OBSERVED_GENERATION] = status[GENERATION].clone();
                }
                // If `generation` was not reflected, assume that the object is at its `observedGeneration`.
                let generation = [GENERATION, OBSERVED_GENERATION].iter().find_map(|key| {
                    status[key]
                        .as_i64()
                        .or_else(|| status[key].as_str()?.parse().ok())
                        .filter(|generation| *generation > 0)
                });
                let mut object = with_count(compared, sent, reflected[SPEC_REPLICAS].as_i64());
                json_patch::merge(&mut object, &json!({"metadata": {GENERATION: generation}}));
                object["status"] = status;
                object
            });
        Self { item, reflected, object, is_seen: false }
    }
}

/// A member may have kept a count of its own, which Dragoman reflects.
fn with_count(compared: &Compared<'_, '_>, sent: Value, count: Option<i64>) -> Value {
    let registry = compared.comparison.registry;
    let Some(count) = count.filter(|count| Gauge::Handler(registry).size(&sent).map(i64::from) != Some(*count)) else {
        return sent;
    };
    let revision = Answers::Of(registry).ask(ReviseReplica, &sent, json!({"replicas": count}));
    revision.ok().and_then(|reply| patched(&sent, &reply.patch).ok()).unwrap_or(sent)
}
