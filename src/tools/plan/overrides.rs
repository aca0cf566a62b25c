//! Applying the input's override policies to each member's copy.

use std::collections::{BTreeSet, HashSet};

use serde_json::{Value, json};

use super::entry::{Entry, Overridden};
use crate::{
    Dependencies, Object, Operation, Registry, Result,
    cost::Meter,
    handler::Answer,
    json::{Document, patched},
    review::{Code, Footprint},
    tools::karmada::{
        inventory::{Cluster, Inventory},
        policy::{OverrideSpec, Policies, Policy},
    },
};

/// One member's copy, while the policies are applied to it.
struct Draft<'e> {
    entry: &'e Entry<'e>,
    cluster: Cluster<'e>,
    registry: &'e Registry,
    /// It is made once a rule changes it.
    value: Option<Value>,
    /// A copy in which only the containers' images, commands and arguments differ needs no verdict of its own.
    is_to_be_judged: bool,
    notes: &'e mut BTreeSet<String>,
    used: &'e mut HashSet<String>,
}

/// Adds to `used` the title of each policy that selects one of the copies.
pub(super) fn apply(
    entry: &mut Entry<'_>,
    policies: &Policies<'_, OverrideSpec>,
    inventory: &Inventory<'_>,
    registry: &Registry,
    used: &mut HashSet<String>,
) {
    let selecting = policies.in_order(entry.manifest, entry.manifest.labels());
    let mut notes = BTreeSet::new();
    if entry.reach.is_open {
        notes.extend(
            selecting
                .iter()
                .map(|policy| format!("{} is not applied, since the clusters are not known.", policy.manifest)),
        );
    }
    for name in entry.reach.clusters.clone() {
        let cluster = inventory.cluster(&name);
        let draft = Draft { entry, cluster, registry, value: None, is_to_be_judged: false, notes: &mut notes, used };
        match draft.finish(&selecting, policies) {
            Ok(Some(copy)) => record(entry, name, copy),
            Ok(None) => {}
            Err(cause) => entry.planned.warn(Code::OverrideFails, format!("{name} does not get it, since {cause}")),
        }
    }
    entry.planned.notes.extend(notes);
}

impl Draft<'_> {
    /// `selecting` are those of `all` that select the template.
    fn finish(
        mut self,
        selecting: &[&Policy<'_, OverrideSpec>],
        all: &Policies<'_, OverrideSpec>,
    ) -> Result<Option<Judged>, String> {
        let is_namespaced = |policy: &&&Policy<'_, OverrideSpec>| policy.namespace().is_some();
        selecting.iter().filter(|policy| !is_namespaced(policy)).try_for_each(|policy| self.apply(policy))?;
        // Karmada selects the namespaced ones by the labels that the others have left.
        let reselected = self.value.as_ref().map(|value| all.in_order(self.entry.manifest, &labels(value)));
        let selecting = reselected.as_deref().unwrap_or(selecting);
        selecting.iter().filter(is_namespaced).try_for_each(|policy| self.apply(policy))?;
        self.value.filter(|_| self.is_to_be_judged).map(|value| judged(value, self.entry, self.registry)).transpose()
    }

    fn apply(&mut self, policy: &Policy<'_, OverrideSpec>) -> Result<(), String> {
        let name = policy.manifest;
        self.used.insert(name.to_string());
        for (target, overriders) in policy.spec.rules().filter(|(_, overriders)| overriders.changes_anything()) {
            match target.map_or(Some(true), |target| target.matches(self.cluster)) {
                None => drop(self.notes.insert(format!(
                    "A rule of {name} is not applied, since the input lacks the clusters that it selects by."
                ))),
                Some(false) => {}
                Some(true) => {
                    let value = self.value.get_or_insert_with(|| {
                        let mut value = revised(self.entry, self.cluster.name, self.registry);
                        json_patch::merge(&mut value, &claim(self.entry));
                        value
                    });
                    let skipped = overriders.apply(value).map_err(|path| format!("{name} fails at {path}"))?;
                    self.is_to_be_judged |= !overriders.stays_within_containers();
                    self.notes.extend(skipped.iter().map(|path| {
                        format!(
                            "{name} is not applied here at {path}. It fails unless the API server gives that a default."
                        )
                    }));
                }
            }
        }
        Ok(())
    }
}

/// The label and the annotations by which a policy has claimed the template. One that only follows others has none.
fn claim(entry: &Entry<'_>) -> Value {
    match entry.policy {
        Some(policy) => policy.claim(),
        None if entry.scheduled.is_empty() => json!({}),
        None => json!({"metadata": {"labels": {}, "annotations": {}}}),
    }
}

fn labels(object: &Value) -> Vec<(String, String)> {
    let labels = object["metadata"]["labels"].as_object().into_iter().flatten();
    labels.filter_map(|(key, value)| Some((key.clone(), value.as_str()?.to_owned()))).collect()
}

/// The template with a cluster's share, as Karmada has it before any override.
fn revised(entry: &Entry<'_>, cluster: &str, registry: &Registry) -> Value {
    let share = entry.planned.clusters.iter().find(|share| share.name == cluster).filter(|_| entry.planned.divided);
    share.map_or_else(|| entry.manifest.value(), |share| with_share(entry, share.replicas, registry))
}

pub(super) fn with_share(entry: &Entry<'_>, share: i64, registry: &Registry) -> Value {
    let template = entry.manifest.value();
    match registry.ask(Operation::ReviseReplica, &template, json!({"replicas": share})) {
        Ok(Answer::Patch(change)) => patched(&template, &change.operations).unwrap_or(template),
        _ => template,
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
