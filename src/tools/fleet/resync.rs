//! Making Karmada ask again. It asks about a template, and then about each copy, only when that changes.

use std::{
    collections::{BTreeSet, HashSet},
    num::NonZero,
    time::{Duration, SystemTime},
};

use serde_json::json;

use super::{
    api::{Api, ApiError},
    diff::{self, Also, Proposal},
    findings::{Cause, Consequence, Finding, Findings},
    propagated::Fleet,
    source::SourceError,
};
use crate::{
    Operation,
    tools::karmada::binding::{Binding, Reference},
};

const ANNOTATION: &str = "dragoman/resynced-at";
/// Their controllers copy an object's annotations into its pod template, by group and kind.
const RESTARTED_BY_ANNOTATIONS: [(&str, &str); 2] =
    [("kubeflow.org", "Notebook"), ("serving.kserve.io", "InferenceService")];

/// The objects to ask about again, and what that would do to them.
pub(crate) struct Resync {
    pub objects: BTreeSet<Reference>,
    pub findings: Findings,
}

impl Resync {
    /// Takes those that are `wanted`, of the kinds for which Karmada asks Dragoman.
    pub fn plan(
        fleet: &Fleet<'_>,
        proposal: Proposal<'_>,
        wanted: impl Fn(&Reference) -> bool,
        only_stale: bool,
    ) -> Result<Self, SourceError> {
        let today = fleet.interpreters.today();
        let asked = fleet.bindings_of(|gvk| {
            proposal.concerns(gvk) && Operation::ALL.into_iter().any(|operation| today.asks_dragoman(gvk, operation))
        });
        let templates = asked.into_iter().map(Binding::template);
        // The answer to a patch would hold a Secret's data.
        let mut objects: BTreeSet<_> =
            templates.filter(|object| wanted(object) && !object.is_secret()).cloned().collect();
        let mut findings = diff::compare(fleet, proposal, Also::Nothing)?;
        if only_stale {
            // What could not be read may be stale too.
            let differing = findings.list.iter().filter(|finding| {
                finding.cause == Cause::Answer
                    && [Consequence::Harm, Consequence::Unread, Consequence::Change].contains(&finding.consequence)
            });
            let stale: HashSet<_> = differing.filter_map(|finding| finding.object.as_ref()).collect();
            objects.retain(|object| stale.contains(object));
        }

        let restarts =
            |object: &Reference| RESTARTED_BY_ANNOTATIONS.iter().any(|(group, kind)| object.gvk().is(group, kind));
        let skipped: Vec<_> = objects.extract_if(.., restarts).collect();
        findings.list.retain(|finding| finding.object.as_ref().is_none_or(|object| objects.contains(object)));
        for finding in &mut findings.list {
            finding.consequence = match (finding.cause, &finding.object) {
                (Cause::Refusal, _) => Consequence::Standing,
                (Cause::LazyPolicy, Some(_)) => Consequence::Harm,
                (Cause::LazyPolicy, None) if finding.consequence == Consequence::Unknown => Consequence::Unread,
                _ => finding.consequence,
            };
        }
        let summary =
            "it is left out, since an annotation would restart its pods; restart Karmada's controllers instead";
        let left_out = |object| Finding { object: Some(object), ..Finding::general(Consequence::Gap, summary) };
        findings.list.extend(skipped.into_iter().map(left_out));
        Ok(Self { objects, findings })
    }

    /// Leaves out each object for which harm is not ruled out, and gives their number.
    pub fn skip_harm(&mut self) -> usize {
        let all = self.objects.len();
        for finding in self.findings.list.iter().filter(|finding| finding.consequence <= Consequence::Unread) {
            match &finding.object {
                Some(object) => drop(self.objects.remove(object)),
                None => self.objects.clear(),
            }
        }
        all - self.objects.len()
    }

    /// Gives the refusals that concern one object only.
    pub fn run(&self, api: &Api, per_second: NonZero<u32>, dry_run: bool) -> Result<Vec<String>, ApiError> {
        let now = humantime::format_rfc3339_millis(SystemTime::now()).to_string();
        let patch = json!({"metadata": {"annotations": {ANNOTATION: now}}});
        let pace = if dry_run { Duration::ZERO } else { Duration::from_secs(1) / per_second.get() };
        api.patch_paced(&self.objects, &patch, pace, dry_run)
    }
}
