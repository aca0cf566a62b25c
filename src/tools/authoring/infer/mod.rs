//! Writing a first profile from a CRD's schema.
//!
//! A wrong requirement or dependency does harm, and a missing one is only what Karmada had before. So a line of which
//! the schema leaves us unsure is written as a comment.

mod count;
mod health;
mod phase;
mod place;
mod pods;
mod references;
mod spec;
mod status;
mod text;

use self::{
    count::Count,
    spec::Findings,
    text::{Text, flow, quoted},
};
use super::crd::{Crd, Version};

/// A commented profile for each set of served versions that share one.
pub(crate) fn infer(crd: &Crd<'_>) -> Vec<String> {
    let mut bodies: Vec<(String, Vec<&str>)> = Vec::new();
    for version in &crd.versions {
        let body = body(*version, crd.is_namespaced);
        match bodies.iter_mut().find(|(known, _)| *known == body) {
            Some((_, names)) => names.push(version.name),
            None => bodies.push((body, vec![version.name])),
        }
    }
    let profiles = bodies.into_iter().map(|(body, versions)| {
        let mut head = Text::default();
        head.comment("Inferred from the CRD. Check each line marked GUESS against the kind's documentation.");
        head.line("apiVersion: dragoman/v1alpha1\nkind: Profile");
        let (group, kind) = (quoted(crd.group), quoted(crd.kind));
        head.line(format_args!("target: {{group: {group}, kind: {kind}, versions: {}}}", flow(versions)));
        head.0 + &body
    });
    profiles.collect()
}

fn body(version: Version<'_>, is_namespaced: bool) -> String {
    let Findings { mut pods, mut references } = Findings::in_spec(version.schema().property("spec"));
    let count = Count::find(version, &pods);
    let (mut text, mut skipped) = (Text::default(), Vec::new());

    let replica = count.as_ref().map(|count| pods.take_replica(version.schema(), &count.holder()));
    count::write(count.as_ref(), replica.as_ref(), &pods, &mut text);
    replica.iter().for_each(|replica| replica.write(&mut text));
    pods.write_rest(&mut references, &mut text);
    text.gap();
    if is_namespaced {
        references.write(&mut text);
    } else {
        text.comment("The kind is cluster-scoped, so it has no namespace whose objects could follow it.");
        skipped.push("InterpretDependency");
    }

    text.gap();
    if !version.schema().has("status") && !version.schema().is_open() {
        text.comment("The kind has no status, so Karmada takes it for healthy.");
        skipped.extend(["AggregateStatus", "InterpretStatus", "InterpretHealth"]);
    } else {
        status::write(version, &mut text);
        text.gap();
        if !health::write(version, count.is_some(), &mut text) {
            text.comment("Nothing in the CRD says what healthy means, so Karmada takes the kind for healthy.");
            text.comment("To change that, write `healthy:` and stop skipping InterpretHealth.");
            skipped.push("InterpretHealth");
        }
        if !version.has_status_subresource() {
            text.comment("Karmada writes an aggregate through the status subresource, and this CRD has none.");
            skipped.push("AggregateStatus");
        }
    }
    if !skipped.is_empty() {
        text.line(format_args!("skip: {}", flow(skipped)));
    }
    text.0
}
