//! Applying the input's override policies to each member's copy.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::entry::{Entry, Overridden};
use crate::{
    Dependencies, Object, Operation, Registry, Result,
    cost::Meter,
    handler::Answer,
    json::{Document, patched},
    review::{Code, Footprint},
    tools::karmada::{
        inventory::Inventory,
        policy::{OverrideSpec, Policies, Policy},
    },
};

pub(super) fn apply(
    entry: &mut Entry<'_>,
    policies: &Policies<'_, OverrideSpec>,
    inventory: &Inventory<'_>,
    registry: &Registry,
) {
    let policies = policies.in_order(entry.manifest);
    let mut notes = BTreeSet::new();
    if entry.reach.is_open {
        notes.extend(
            policies
                .iter()
                .map(|policy| format!("{} is not applied, since the clusters are not known.", policy.manifest)),
        );
    }
    for cluster in entry.reach.clusters.clone() {
        let mut copy = None;
        let applied = policies.iter().try_for_each(|policy| {
            let start = || revised(entry, &cluster, registry);
            apply_one(policy, inventory, &cluster, &mut copy, start, &mut notes)
        });
        match applied.and_then(|()| copy.map(|value| judged(value, entry, registry)).transpose()) {
            Ok(Some(copy)) => record(entry, cluster, copy),
            Ok(None) => {}
            Err(cause) => entry.planned.warn(Code::OverrideFails, format!("{cluster} does not get it, since {cause}")),
        }
    }
    entry.planned.notes.extend(notes);
}

/// `copy` is made with `start` once a rule changes it.
fn apply_one(
    policy: &Policy<'_, OverrideSpec>,
    inventory: &Inventory<'_>,
    cluster: &str,
    copy: &mut Option<Value>,
    start: impl Fn() -> Value,
    notes: &mut BTreeSet<String>,
) -> Result<(), String> {
    let name = policy.manifest;
    for (target, overriders) in policy.spec.rules() {
        match target.map_or(Some(true), |target| target.matches(inventory.cluster(cluster))) {
            None => drop(notes.insert(format!(
                "A rule of {name} is not applied, since the input lacks the clusters that it selects by."
            ))),
            Some(false) => {}
            Some(true) => {
                notes.extend(overriders.unapplied().map(|sort| format!("The {sort} of {name} is not applied here.")));
                if overriders.changes_anything() {
                    let applied = overriders.apply(copy.get_or_insert_with(&start));
                    let skipped = applied.map_err(|path| format!("{name} fails at {path}"))?;
                    notes.extend(skipped.iter().map(|path| {
                        format!(
                            "{name} is not applied here at {path}. It fails unless the API server gives that a default."
                        )
                    }));
                }
            }
        }
    }
    Ok(())
}

/// The template with a cluster's share, as Karmada has it before any override.
fn revised(entry: &Entry<'_>, cluster: &str, registry: &Registry) -> Value {
    let (template, share) =
        (&entry.manifest.value(), entry.planned.clusters.iter().find(|share| share.name == cluster));
    let revision = share
        .filter(|_| entry.planned.divided)
        .map(|share| registry.ask(Operation::ReviseReplica, template, json!({"replicas": share.replicas})));
    match revision {
        Some(Ok(Answer::Patch(change))) => patched(template, &change.operations).unwrap_or_else(|_| template.clone()),
        _ => template.clone(),
    }
}

/// A member's copy, with what its handler says of it.
struct Judged {
    value: Value,
    footprint: Footprint,
}

fn judged(value: Value, entry: &Entry<'_>, registry: &Registry) -> Result<Judged, String> {
    let footprint = entry
        .handler
        .map(|handler| read(&value, entry, |copy| Footprint::of(handler, copy, &registry.options, Meter::full())));
    let footprint = footprint.transpose().map_err(|error| format!("its overrides make it invalid: {error}"))?;
    Ok(Judged { value, footprint: footprint.unwrap_or_default() })
}

/// Reads one of an entry's copies as a handler does.
pub(super) fn read<T>(copy: &Value, entry: &Entry<'_>, read: impl FnOnce(&Object<'_>) -> Result<T>) -> Result<T> {
    read(&Object::new(Document::of(copy).root(), &entry.manifest.namespace)?)
}

fn record(entry: &mut Entry<'_>, cluster: String, copy: Judged) {
    let whole = entry.planned.replicas;
    let share = entry.planned.clusters.iter_mut().find(|share| share.name == cluster);
    if let Some((share, count)) = share.zip(copy.footprint.replica_count()) {
        // A copy that could not be revised still has the template's count, which is then no override.
        let is_revised =
            entry.handler.is_some_and(|handler| handler.offers(Operation::ReviseReplica)) && share.replicas > 0;
        if count != share.replicas && (is_revised || Some(count) != whole) {
            entry.planned.notes.push(format!("An override gives {cluster} {count} in place of {}.", share.replicas));
            (share.replicas, share.or_replicas) = (count, None);
        }
        share.resources = copy.footprint.resources(share.replicas).into();
    }
    let differs = |own: &Dependencies| {
        let template = entry.footprint.dependencies.as_ref();
        template.is_none_or(|template| (&template.followed, &template.optional) != (&own.followed, &own.optional))
    };
    let dependencies = copy.footprint.dependencies.filter(differs).map(Box::new);
    entry.overridden.insert(cluster, Overridden { packed: copy.value.into(), dependencies });
}
