//! Whether each member's object counts as healthy.

use std::collections::BTreeMap;

use super::{members::Member, object::Compared};
use crate::{
    Operation::InterpretHealth,
    handler::Answer,
    rules::members::SPEC_REPLICAS,
    tools::fleet::findings::Consequence::{Change, Harm, Unknown},
};

pub(super) fn compare(object: &mut Compared<'_>, members: &[Member<'_>]) {
    if !object.registers(InterpretHealth) {
        return;
    }
    let fails_over = object.binding.fails_over();
    let is_judged =
        object.has_other_interpreter(InterpretHealth) || object.interpreters.asks_us(object.gvk(), InterpretHealth);
    let mut flips: BTreeMap<_, Vec<String>> = BTreeMap::new();
    for member in members.iter().filter(|member| ["Healthy", "Unhealthy"].contains(&member.item.health.as_str())) {
        let cluster = &member.item.cluster_name;
        let Some(copy) = &member.object else {
            object.lacks_work(InterpretHealth, cluster);
            continue;
        };
        let Some(Answer::Health(health)) = object.ask_about(copy, InterpretHealth) else { continue };
        let has_own_count = object.keeps_replicas() && member.reflected[SPEC_REPLICAS].is_null();
        let outcome = match (member.item.health == "Healthy", health.healthy) {
            (true, true) if fails_over && object.is_reflected_in_part() && !is_judged => (
                Unknown,
                "it is under failover, and its health is judged here by the part of its status that is reflected today",
            ),
            (before, after) if before == after => continue,
            _ if has_own_count => (Unknown, "its health depends on the count that the member keeps"),
            (_, true) => (Change, "it turns healthy"),
            _ if fails_over => (Harm, "it turns unhealthy under a failover policy, so Karmada would evict it"),
            _ => (Change, "it turns unhealthy"),
        };
        flips.entry(outcome).or_default().push(format!("in {cluster}, {}", health.reason));
    }
    for ((consequence, summary), details) in flips {
        object.report(InterpretHealth, consequence, summary, details.join("; "));
    }
}
