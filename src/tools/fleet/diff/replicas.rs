//! What the scheduler is told, and what each member then runs.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::{needs, object::Compared};
use crate::{
    Operation::{self, InterpretComponent, InterpretReplica, ReviseReplica},
    Replicas,
    handler::Answer,
    json::patched,
    tools::{
        fleet::{
            findings::Consequence::{Change, Unknown},
            propagated::Fleet,
        },
        karmada::{
            binding::Binding,
            division::{Division, Tiebreak},
            inventory::Cluster,
            policy::Strategy,
            scheduler::static_weights,
        },
    },
};

/// Each cluster's share, by its name.
type Shares = BTreeMap<String, i32>;

/// Whether Karmada's gate MultiplePodTemplatesScheduling is on. Only the bindings can tell.
pub(super) fn has_components(fleet: &Fleet<'_>) -> Option<bool> {
    let is_asked = |binding: &Binding| {
        binding.spec.placement.is_some() && fleet.interpreters.has_other(binding.template().gvk(), InterpretComponent)
    };
    let has_any = fleet.bindings.iter().any(|binding| !binding.spec.components.is_empty());
    (has_any || fleet.bindings.iter().any(is_asked)).then_some(has_any)
}

/// Gives the clusters that the object would be scheduled to.
pub(super) fn compare(object: &mut Compared<'_>, has_components: Option<bool>) -> BTreeSet<String> {
    let binding = object.binding;
    let scheduled: Shares =
        binding.spec.clusters.iter().map(|cluster| (cluster.name.clone(), cluster.replicas)).collect();
    let shares = match has_components {
        // Karmada neither counts nor revises an object that only follows others.
        _ if binding.spec.placement.is_none() => scheduled,
        Some(true) if object.has_interpreter(InterpretComponent) => {
            compare_components(object);
            scheduled
        }
        None if object.has_interpreter(InterpretComponent) => {
            depending_on_gate(object, "on", compare_components);
            depending_on_gate(object, "off", |object| compare_count(object, scheduled))
        }
        _ => compare_count(object, scheduled),
    };
    shares.into_keys().collect()
}

/// The changes that `compare` finds happen only with the gate in this state.
fn depending_on_gate<'a, T>(object: &mut Compared<'a>, state: &str, compare: impl FnOnce(&mut Compared<'a>) -> T) -> T {
    let earlier = object.found.len();
    let outcome = compare(object);
    for finding in object.found.iter_mut().skip(earlier).filter(|finding| finding.consequence == Change) {
        finding.consequence = Unknown;
        finding.summary = format!("{}, if Karmada's gate MultiplePodTemplatesScheduling is {state}", finding.summary);
    }
    outcome
}

fn compare_count(object: &mut Compared<'_>, scheduled: Shares) -> Shares {
    let binding = object.binding;
    let answered = object.registers(InterpretReplica).then(|| object.ask(InterpretReplica, json!({})));
    let (count, is_workload) = match answered {
        Some(Some(Answer::Replicas(Replicas { count, requirements }))) => {
            let differences = needs::differences(&binding.spec.replica_requirements, &json!(requirements));
            if !differences.is_empty() {
                object.report(InterpretReplica, Change, "each replica's requirements change", differences.join(", "));
            }
            (count, count > 0 || !requirements.is_empty())
        }
        Some(_) => return scheduled,
        None => (binding.spec.replicas, binding.spec.replicas > 0 || binding.spec.replica_requirements.is_object()),
    };
    let is_recounted = count != binding.spec.replicas;
    if is_recounted {
        object.report(
            InterpretReplica,
            Change,
            "the scheduler gets another count",
            format!("{} → {count}", binding.spec.replicas),
        );
    }
    let shares = match binding.division() {
        _ if !is_workload => return scheduled,
        // The scheduler divides again only when the count has changed. It always places a duplicated object again.
        Some(_) if !is_recounted => Some(scheduled.clone()),
        None => Some(without_empty(object, scheduled.keys().map(|cluster| (cluster.clone(), count)).collect())),
        Some(_) if count == 0 => {
            Some(without_empty(object, scheduled.keys().map(|cluster| (cluster.clone(), 0)).collect()))
        }
        Some(strategy) => divided(binding, strategy, count).map(|shares| without_empty(object, shares)),
    };
    let Some(shares) = shares else {
        let sent: Option<i32> = object
            .works
            .iter()
            .map(|work| count_of(object, &work.manifest()))
            .try_fold(0, |sum: i32, count| sum.checked_add(count?));
        if let Some(sent) =
            sent.filter(|sent| *sent != count && object.has_interpreter(ReviseReplica) && !object.works.is_empty())
        {
            report_resize(object, &[InterpretReplica, ReviseReplica], format!("{sent} → {count} in all"));
        }
        let summary = "the scheduler divides it again, by what only it knows; if it finds no room, changes to it stop";
        object.report(InterpretReplica, Unknown, summary, "");
        return scheduled;
    };
    compare_members(object, &scheduled, &shares, is_recounted);
    let is_shadowed = object.interpreters.shadowing(object.gvk(), InterpretReplica).is_some();
    if is_shadowed { scheduled } else { shares }
}

fn compare_components(object: &mut Compared<'_>) {
    let Some(Some(Answer::Components(ours))) =
        object.registers(InterpretComponent).then(|| object.ask(InterpretComponent, json!({})))
    else {
        return;
    };
    let by_name = |components: &[Value]| -> BTreeMap<String, Value> {
        let name = |component: &Value| component.get("name").and_then(Value::as_str).unwrap_or_default().to_owned();
        components.iter().map(|component| (name(component), component.clone())).collect()
    };
    let ours: Vec<_> = ours.iter().map(|component| json!(component)).collect();
    let (before, after) = (by_name(&object.binding.spec.components), by_name(&ours));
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

fn without_empty(object: &Compared<'_>, mut shares: Shares) -> Shares {
    shares.retain(|_, share| *share > 0 || object.registry.options.empty_workload_propagation);
    shares
}

/// The scheduler's division, where the binding holds all that it depends on.
fn divided(binding: &Binding, strategy: Strategy<'_>, count: i32) -> Option<Shares> {
    // A binding without a count lists every candidate, and one with a count only those that got a share.
    let (Strategy::StaticWeight(rules), 0) = (strategy, binding.spec.replicas) else { return None };
    let candidates: Vec<_> =
        binding.spec.clusters.iter().map(|cluster| Cluster { name: &cluster.name, description: None }).collect();
    let division = Division::new(count, &static_weights(rules, &candidates)?, Tiebreak::of(&binding.spec.resource.uid));
    let unweighted = candidates.iter().map(|cluster| (cluster.name.to_owned(), 0));
    Some(unweighted.chain(division.shares.into_iter().map(|share| (share.cluster, share.replicas))).collect())
}

fn compare_members(object: &mut Compared<'_>, scheduled: &Shares, shares: &Shares, is_recounted: bool) {
    // In a cluster where it only follows another workload, it is revised with that one's share.
    let borrowed = object.binding.spec.required_by.iter().flat_map(|requirer| &requirer.clusters).rev();
    let mut shares_now: Shares = borrowed.map(|cluster| (cluster.name.clone(), cluster.replicas)).collect();
    shares_now.extend(shares.clone());

    let left: Vec<_> =
        scheduled.keys().filter(|cluster| !shares_now.contains_key(*cluster)).map(String::as_str).collect();
    if !left.is_empty() {
        object.is_resized = true;
        object.report(
            InterpretReplica,
            Change,
            "it gets no share in some members, and is removed from them",
            left.join(", "),
        );
    }
    let (revises, is_revised) = (object.registers(ReviseReplica), object.has_interpreter(ReviseReplica));
    if !(revises || is_revised && is_recounted) {
        return;
    }
    let (count_pointers, mut changes) = (count_pointers(object), Vec::new());
    for (cluster, share) in shares_now {
        let Some(work) = object.work_in(&cluster) else {
            object.lacks_work(ReviseReplica, &cluster);
            continue;
        };
        if count_pointers.iter().any(|pointer| work.is_overridden_at(pointer)) {
            continue;
        }
        let after = match revises.then(|| object.ask(ReviseReplica, json!({"replicas": share}))) {
            Some(Some(Answer::Patch(change))) => {
                patched(&object.template, &change.operations).ok().and_then(|revised| count_of(object, &revised))
            }
            Some(_) => None,
            None => Some(share),
        };
        if let Some((before, after)) =
            count_of(object, &work.manifest()).zip(after).filter(|(before, after)| before != after)
        {
            changes.push(format!("{cluster} {before} → {after}"));
        }
    }
    let causes: &[Operation] = match (is_recounted, revises) {
        (true, true) => &[InterpretReplica, ReviseReplica],
        (true, false) => &[InterpretReplica],
        (false, _) => &[ReviseReplica],
    };
    if !changes.is_empty() {
        report_resize(object, causes, changes.join(", "));
    }
}

fn report_resize(object: &mut Compared<'_>, causes: &[Operation], detail: String) {
    if !(object.keeps_replicas() && object.registers(Operation::Retain)) {
        object.is_resized = true;
        object.report_from(causes, Change, "members' replicas change", detail);
    }
}

pub(super) fn count_of(object: &Compared<'_>, copy: &Value) -> Option<i32> {
    match object.registry.ask(InterpretReplica, copy, json!({})) {
        Ok(Answer::Replicas(replicas)) => Some(replicas.count),
        _ => None,
    }
}

/// Where a share is written.
fn count_pointers(object: &Compared<'_>) -> Vec<String> {
    match object.registry.ask(ReviseReplica, &object.template, json!({"replicas": i32::MAX})) {
        Ok(Answer::Patch(change)) => change.operations.iter().map(|operation| operation.path().to_string()).collect(),
        _ => Vec::new(),
    }
}
