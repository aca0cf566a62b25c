//! Comparing Dragoman's answers with those that are in force, which bindings, Works and templates hold.

mod dependencies;
mod gaps;
mod health;
mod members;
mod needs;
mod object;
mod replicas;
mod status;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, HashMap};

use self::{dependencies::Followers, object::Compared};
use super::{
    findings::{Consequence, Finding, Findings},
    propagated::{Fleet, Lookup, Store},
    source::{Source, SourceError},
};
use crate::{
    Operation, Registry,
    gvk::Gvk,
    tools::karmada::{binding::Binding, webhook_rules::WebhookRules},
};

/// What registering `rules` would do, once each object has next changed.
pub(crate) fn registering(
    fleet: &Fleet<'_>,
    registry: &Registry,
    rules: &WebhookRules,
) -> Result<Findings, SourceError> {
    let answers = |binding: &Binding, operations: &[Operation]| {
        operations.iter().copied().find(|operation| rules.cover(binding.template().gvk(), *operation))
    };
    // Retain needs the member's own object, and without any other operation there is nothing to compare.
    let comparable: Vec<_> = Operation::ALL.into_iter().filter(|operation| *operation != Operation::Retain).collect();
    let bindings: Vec<_> = fleet.bindings.iter().filter(|binding| answers(binding, &comparable).is_some()).collect();
    let mut store = Store::default();
    fleet.fetch(&mut store, bindings.iter().map(|binding| binding.template()))?;
    let needs_works = |binding: &&Binding| answers(binding, &object::OF_MEMBERS).is_some();
    let works = fleet.works(bindings.iter().copied().filter(needs_works))?;

    let has_components = replicas::has_components(fleet);
    let (mut findings, mut followers) = (Findings::default(), HashMap::new());
    for binding in bindings {
        let reference = binding.template();
        let Some(template) = store.template(reference) else {
            let reason = match (store.look_up(reference), &fleet.source) {
                (Lookup::Unread(reason), _) => reason,
                (_, Source::Files(_)) => "the input lacks its template",
                // Karmada is about to delete the binding.
                (_, Source::Live(_)) => continue,
            };
            let consequence = if reference.is_secret() { Consequence::Unknown } else { Consequence::Unread };
            let operations =
                comparable.iter().copied().filter(|operation| rules.cover(reference.gvk(), *operation)).collect();
            findings.list.push(Finding {
                object: Some(reference.clone()),
                operations,
                ..Finding::general(consequence, reason)
            });
            continue;
        };
        let works = binding.metadata.binding_id().and_then(|id| works.get(id)).map_or(&[][..], Vec::as_slice);
        let mut object = Compared {
            binding,
            template,
            works,
            has_all_works: matches!(fleet.source, Source::Live(_)),
            registry,
            rules,
            interpreters: &fleet.interpreters,
            found: Vec::new(),
            is_resized: false,
        };
        let clusters = replicas::compare(&mut object, has_components);
        let members = members::of(&object);
        health::compare(&mut object, &members);
        status::compare(&mut object, &members);
        followers.insert(reference, Followers::of(&mut object, clusters));
        findings.list.append(&mut object.found);
        findings.compared += 1;
        let registered = comparable.iter().filter(|operation| object.registers(**operation));
        let shadowing: BTreeSet<_> =
            registered.filter_map(|operation| fleet.interpreters.shadowing(reference.gvk(), *operation)).collect();
        shadowing.into_iter().for_each(|interpreter| *findings.shadowing.entry(interpreter).or_default() += 1);
    }
    findings.list.extend(dependencies::compare(fleet, registry, &followers, &mut store)?);
    findings.list.extend(gaps::find(fleet, registry, rules));
    let is_new = |gvk: Gvk<'_>, operation| rules.cover(gvk, operation) && !fleet.interpreters.asks_us(gvk, operation);
    findings.list.extend(fleet.doubts(is_new));
    Ok(findings)
}
