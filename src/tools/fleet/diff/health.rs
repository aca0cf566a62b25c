//! Whether each member's object counts as healthy.

use std::collections::BTreeMap;

use serde_json::json;

use super::{members::Member, object::Compared};
use crate::{
    Operation::{InterpretHealth, Retain},
    kinds::job::AWAIT_FAILOVER,
    rules::members::SPEC_REPLICAS,
    tools::fleet::findings::Consequence::{Change, Harm, Unknown},
};

pub(super) fn compare(object: &mut Compared<'_, '_>, members: &[Member<'_>]) {
    let (transition, binding) = (object.transition, object.binding);
    let (fails_over, built_in) = (binding.fails_over(), transition.returns_to(InterpretHealth));
    if !(transition.asks_dragoman(InterpretHealth) || fails_over && built_in.is_some()) {
        return;
    }
    let is_judged = transition.before(InterpretHealth).is_some();
    let is_annotated = object.template["metadata"]["annotations"].get(AWAIT_FAILOVER).is_some();
    if fails_over && !is_judged && transition.gvk.is("batch", "Job") && !is_annotated {
        let summary = format!(
            "it can now fail over, but one member's failure fails it for good; annotate it with {AWAIT_FAILOVER}: \"true\""
        );
        object.report(InterpretHealth, Change, summary, "");
    }

    let mut flips: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for member in members.iter().filter(|member| ["Healthy", "Unhealthy"].contains(&member.item.health.as_str())) {
        let cluster = &member.item.cluster_name;
        let Some(copy) = &member.object else {
            object.lacks_work(InterpretHealth, cluster);
            continue;
        };
        let Some(reply) = object.ask_about(copy, InterpretHealth, json!({})) else { continue };
        let was_healthy = member.item.health == "Healthy";
        let is_held = reply.verdict.as_ref().is_some_and(|verdict| verdict.is_held);
        let is_undelivered = binding.is_suspended_in(cluster) || !member.item.applied_message.is_empty();
        let has_own_count =
            object.keeps_replicas(transition.before(Retain)) && member.reflected[SPEC_REPLICAS].is_null();
        let outcome = match (was_healthy, reply.healthy) {
            (true, _) if built_in.is_some_and(|built_in| built_in.is_script || is_held) => {
                (Unknown, "it is under failover, and Karmada's own rule may find it unhealthy")
            }
            (true, true) if fails_over && object.is_reflected_in_part() && !is_judged && !member.is_seen => (
                Unknown,
                "it is under failover, and its health is judged here by the part of its status that is reflected today",
            ),
            (before, after) if before == after => continue,
            _ if is_undelivered && !member.is_seen => {
                (Unknown, "its health depends on an earlier copy, since its Work has not been sent")
            }
            _ if has_own_count && !member.is_seen => (Unknown, "its health depends on the count that the member keeps"),
            (_, true) => (Change, "it turns healthy"),
            _ if fails_over => (Harm, "it turns unhealthy under a failover policy, so Karmada would evict it"),
            _ => (Change, "it turns unhealthy"),
        };
        let reason = reply.verdict.map(|verdict| verdict.reason).unwrap_or_default();
        flips.entry(outcome).or_default().push((cluster.as_str(), format!("in {cluster}, {reason}")));
    }
    for ((consequence, summary), flipped) in flips {
        let (clusters, reasons): (Vec<_>, Vec<_>) = flipped.into_iter().unzip();
        object.report(InterpretHealth, consequence, summary, clusters.join(", ")).explain(reasons.join("; "));
    }
}
