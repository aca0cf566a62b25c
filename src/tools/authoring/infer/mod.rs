//! Writing a first profile from a CRD's schema, and from objects that work.
//!
//! A wrong count or verdict does harm, and a missing one is only what Karmada had before. A schema cannot vouch for
//! either, so without objects that bear it out, each is only suggested in a comment.

mod admission;
mod cases;
mod clues;
mod components;
mod container;
mod count;
mod examples;
mod health;
mod meaning;
mod named;
mod needs;
mod place;
mod pods;
mod references;
mod replica;
mod running;
mod shape;
mod sources;
mod spec;
mod status;
mod text;
mod trial;
mod workload;

use self::{
    count::Count,
    examples::Example,
    health::{Evidence, Rule},
    spec::Findings,
    text::{Text, flow, quoted},
    trial::Trial,
};
use super::crd::{Crd, Version};
use crate::{Registry, error::counted, gvk::Gvk, tools::karmada::seen::Seen};

#[derive(Default)]
pub(crate) struct Drafts {
    /// Profiles with their comments, each followed by its cases if it has any.
    pub documents: Vec<String>,
    /// What became of the examples.
    pub notes: Vec<String>,
}

/// A profile for each set of served versions that share one. `seen` may hold objects of any kind.
pub(crate) fn infer(crd: &Crd<'_>, seen: &[Seen], known: &Registry) -> Drafts {
    let mut drafts = Drafts::default();
    let examples = examples::gather(crd, seen, &mut drafts.notes);
    for versions in alike(crd) {
        let is_at = |version: &Version<'_>, example: &Example<'_>| example.version() == version.name;
        let shown = versions.iter().find(|version| examples.iter().any(|example| is_at(version, example)));
        let Some(version) = shown.or(versions.first()) else { continue };
        let examples: Vec<_> =
            examples.iter().filter(|example| versions.iter().any(|version| is_at(version, example))).cloned().collect();
        let definition = shape::spelt_out(*version, &examples);
        let version = Version::new(version.name, &definition);

        let head = head(crd, &versions, examples.len(), known);
        let draft = |judges| head.clone() + &body(version, crd.is_namespaced, &examples, judges);
        // Every example serves, so a rule that finds one unhealthy is wrong.
        let profile = Some(draft(true))
            .filter(|profile| Trial::of(profile).is_ok_and(|trial| !trial.faults_any(&examples)))
            .unwrap_or_else(|| draft(false));
        let suite = match Trial::of(&profile) {
            Ok(trial) => cases::write(&trial, &examples, &mut drafts.notes),
            Err(fault) => {
                drafts.notes.push(format!("The draft for {} needs an edit before it loads: {fault}", crd.kind));
                None
            }
        };
        drafts.documents.extend([profile].into_iter().chain(suite));
    }
    drafts
}

/// The served versions, grouped by what their schemas say.
fn alike<'a>(crd: &Crd<'a>) -> Vec<Vec<Version<'a>>> {
    let mut groups: indexmap::IndexMap<String, Vec<_>> = indexmap::IndexMap::new();
    for version in &crd.versions {
        groups.entry(body(*version, crd.is_namespaced, &[], false)).or_default().push(*version);
    }
    groups.into_values().collect()
}

fn head(crd: &Crd<'_>, versions: &[Version<'_>], examples: usize, known: &Registry) -> String {
    let mut text = Text::default();
    match examples {
        0 => text.comment(
            "Inferred from the CRD alone. Give it a few objects that work, and it can count and judge them too.",
        ),
        _ => text.comment(&format!("Inferred from the CRD and {}.", counted(examples, "working object"))),
    }
    let gvk =
        |version: &Version<'_>| known.find(Gvk { group: crd.group, version: version.name, kind: crd.kind }).is_ok();
    if versions.iter().any(gvk) {
        text.comment(
            "Dragoman knows this kind already, and this profile would replace all that it answers for it. \
             To change only a part, write that part in a profile that extends the kind.",
        );
    }
    text.line("apiVersion: dragoman/v1alpha1\nkind: Profile");
    let (group, kind, versions) =
        (quoted(crd.group), quoted(crd.kind), flow(versions.iter().map(|version| version.name)));
    text.line(format_args!("target: {{group: {group}, kind: {kind}, versions: {versions}}}"));
    text.0
}

fn body(version: Version<'_>, is_namespaced: bool, examples: &[Example<'_>], judges: bool) -> String {
    let Findings { pods, mut references } = Findings::in_spec(version.schema());
    let count = Count::find(version, &pods, examples);
    let learnt = count.as_ref().filter(|count| count.basis.is_some());
    let (mut text, mut skipped) = (Text::default(), Vec::new());

    let replica = workload::write(version.schema(), &pods, count.as_ref(), examples, &mut text);
    pods.write_rest(&replica, &mut references, &mut text);
    text.gap();
    if is_namespaced {
        references.learn(examples);
        references.write(&mut text);
    } else {
        text.comment("The kind is cluster-scoped, so it has no namespace whose objects could follow it.");
        skipped.push("InterpretDependency");
    }
    admission::write(version, count.as_ref(), examples, &mut text);

    text.gap();
    if !version.schema().has("status") && !version.schema().is_open() {
        text.comment("The kind has no status, so Karmada takes it for healthy.");
        skipped.extend(["AggregateStatus", "InterpretStatus", "InterpretHealth"]);
    } else {
        let evidence = Evidence { version, examples };
        let rule = Rule::learn(evidence, learnt).filter(|_| judges);
        status::write(evidence, &mut text);
        text.gap();
        match &rule {
            Some(rule) => rule.write(evidence, &mut text),
            None => health::suggest(evidence, count.as_ref(), &mut text),
        }
        skipped.extend(rule.is_none().then_some("InterpretHealth"));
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
