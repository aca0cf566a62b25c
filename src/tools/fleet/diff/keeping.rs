//! What the next update leaves of a member's own object.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{
    answers::{self, Answers},
    erased,
    object::Compared,
    observed::Sight,
    unapplied,
};
use crate::{
    Operation::Retain,
    json::{Explanation, patched},
    karmada_alone::Release,
    tools::{
        fleet::findings::Consequence::{Change, Harm, Unknown, Unread},
        karmada::{binding::Work, interpreters::Interpreter},
    },
};

pub(in crate::tools::fleet) struct Keeping {
    /// By Dragoman's rules.
    pub kept: Vec<Explanation>,
    pub erased: Vec<String>,
    /// Edits of the template that the member would refuse.
    pub unapplied: Vec<String>,
}

pub(super) fn compare(object: &mut Compared<'_, '_>) {
    let (transition, interpreters) = (object.transition, &object.comparison.fleet.interpreters);
    let before = transition.before(Retain);
    let mut found: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for work in object.works {
        let copy = match object.sight_in(work.cluster()) {
            Sight::Present(copy) if transition.asks_dragoman(Retain) => copy,
            Sight::Unread(reason) => {
                found.entry((Unread, reason.to_owned(), Vec::new())).or_default().push(work.cluster());
                continue;
            }
            _ => continue,
        };
        let mut note = |consequence, summary: &str, paths: Vec<String>| {
            found.entry((consequence, summary.to_owned(), paths)).or_default().push(work.cluster());
        };
        let Keeping { kept, mut erased, .. } = match foresee(object, work, &copy) {
            Ok(keeping) => keeping,
            Err(reason) => {
                note(Unknown, &reason, Vec::new());
                continue;
            }
        };
        if before == Some(Interpreter::Dragoman) && interpreters.release.is_none_or(sends_owners) && !erased.is_empty()
        {
            let anyway = erased_despite_ownership(object, work, &copy);
            let lost: Vec<_> =
                erased.extract_if(.., |path| anyway.as_ref().is_some_and(|anyway| !anyway.contains(path))).collect();
            if !lost.is_empty() {
                let summary = "its next update erases fields that ownership kept, as 0.2.0 did before Karmada 1.19; \
                     once annotated, its updates wait until 0.2.0 is gone";
                note(Harm, summary, lost);
            }
        }
        match before {
            _ if erased.is_empty() => {}
            Some(other) if other.is_foreign() => {
                note(Harm, &format!("its next update erases fields that {other} may be keeping"), erased);
            }
            _ => {
                note(Change, "its next update erases what members added, unless their admission adds it again", erased)
            }
        }
        if before.is_none() && !kept.is_empty() {
            let paths: Vec<_> = kept.iter().map(|kept| kept.path.as_str()).collect();
            note(Change, &format!("members start to keep {}", paths.join(", ")), Vec::new());
        }
    }
    for ((consequence, summary, paths), clusters) in found {
        let mut detail = format!("in {}", clusters.join(", "));
        if !paths.is_empty() {
            detail += &format!("; to keep them, annotate it with {}", annotation(&object.template, &paths));
        }
        object.report(Retain, consequence, summary, detail);
    }
}

/// The annotation that keeps these fields, and those that the template names already.
pub(in crate::tools::fleet) fn annotation(template: &Value, paths: &[String]) -> String {
    let named = template["metadata"]["annotations"]["dragoman/retain"].as_str().unwrap_or_default();
    let named = named.lines().map(|line| line.trim().trim_end_matches(',')).filter(|line| !line.is_empty());
    let all: Vec<_> = named.chain(paths.iter().map(String::as_str)).collect();
    format!("dragoman/retain: '{}'", all.join(", ").replace('\'', "''"))
}

/// An error says why it is not known.
pub(super) fn foresee(object: &mut Compared<'_, '_>, work: &Work, copy: &Value) -> Result<Keeping, String> {
    let (transition, interpreters) = (object.transition, &object.comparison.fleet.interpreters);
    let (desired, mut observed) = (desired(work, copy), copy.clone());
    if !interpreters.release.is_some_and(sends_owners) {
        json_patch::merge(&mut observed, &json!({"metadata": {"managedFields": null}}));
    }
    let more = json!({"observedObject": observed});
    let (patch, kept) = match transition.after(Retain) {
        Some(Interpreter::Dragoman) => {
            let reply = object
                .ask_about(&desired, Retain, more)
                .ok_or("what it keeps is not known, since Retain is refused")?;
            (reply.patch, reply.explanations)
        }
        // Dragoman keeps all that Karmada does, so what it would erase is erased.
        Some(Interpreter::Karmada) => {
            let built_in = interpreters.built_in(transition.gvk, Retain);
            let reply = built_in.and_then(|built_in| answers::of_karmada(built_in, Retain, &desired, more));
            (reply.ok_or("what it keeps is up to Karmada's own rule")?.patch, Vec::new())
        }
        Some(other) => return Err(format!("what it keeps is up to {other}")),
        None => (Vec::new(), Vec::new()),
    };
    let update = patched(&desired, &patch).unwrap_or_else(|_| desired.clone());
    let erased = erased::fields(&update, copy);
    Ok(Keeping {
        unapplied: unapplied::fields(&kept, &desired, &update),
        kept,
        erased: erased.ok_or("what an update erases is not known, since the member's managedFields do not tell")?,
    })
}

fn erased_despite_ownership(object: &Compared<'_, '_>, work: &Work, copy: &Value) -> Option<Vec<String>> {
    let (mut registry, desired) = (object.comparison.registry.clone(), desired(work, copy));
    registry.options.retains_unowned = true;
    let reply = Answers::Of(&registry).ask(Retain, &desired, json!({"observedObject": copy})).ok()?;
    erased::fields(&patched(&desired, &reply.patch).ok()?, copy)
}

fn sends_owners(release: Release) -> bool {
    release < Release::v1(19)
}

/// Before it asks, Karmada adds the labels and annotations of the copy that came from no template.
fn desired(work: &Work, copy: &Value) -> Value {
    let mut desired = work.manifest();
    for map in ["labels", "annotations"] {
        let record = &copy["metadata"]["annotations"][format!("resourcetemplate.karmada.io/managed-{map}")];
        let is_members = |key: &str| !record.as_str().unwrap_or_default().split(',').any(|sent| sent == key);
        for (key, value) in copy["metadata"][map].as_object().into_iter().flatten() {
            if is_members(key) && desired["metadata"][map][key].is_null() {
                json_patch::merge(&mut desired, &json!({"metadata": {map: {key: value}}}));
            }
        }
    }
    desired
}
