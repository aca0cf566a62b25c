//! Holding profiles against CRDs. In a request, a path that the CRD lacks is no error: it reads as an unset field.

mod aggregate;
mod constants;
mod fields;
mod uses;

use std::collections::HashSet;

use serde_json::Value;

use super::crd::{Crd, Version};
use crate::{
    Operation, Registry,
    gvk::{Gvk, qualified},
    input::{Fault, Source},
    json::Path,
    profile::{
        check::Mistake,
        loaded::{Loaded, built_in_sources, load, with_deep_stack},
    },
};

/// Profiles that are to be held against CRDs.
pub(crate) struct Audit(Vec<Loaded>);

#[derive(Default)]
pub(crate) struct Report {
    pub faults: Vec<Fault>,
    /// How many profiles had a CRD.
    pub checked: usize,
    /// The kinds that had none, as `Kind.group`.
    pub unchecked: Vec<String>,
}

impl Audit {
    /// Without any sources, it is of the built-in profiles.
    pub fn of(sources: &[Source]) -> Result<Self, Fault> {
        with_deep_stack(|| if sources.is_empty() { load(&built_in_sources()) } else { load(sources) }).map(Self)
    }

    /// Whether a CRD is that of any of the profiles.
    pub fn wants(&self, crd: &Value) -> bool {
        let names = crd["spec"]["group"].as_str().zip(crd["spec"]["names"]["kind"].as_str());
        names.is_some_and(|(group, kind)| self.0.iter().any(|loaded| loaded.is_for(group, kind)))
    }

    /// `registry` has the profiles in it. The fields, values and versions in `ignored` are passed over.
    pub fn against(&self, crds: &[Crd<'_>], registry: &Registry, ignored: &[String]) -> Report {
        let mut report = Report::default();
        for loaded in &self.0 {
            let own: Vec<_> = crds.iter().filter(|crd| loaded.is_for(crd.group, crd.kind)).collect();
            if own.is_empty() {
                report.unchecked.extend(loaded.compiled.profile.target.handlers().map(|handler| handler.name()));
                continue;
            }
            // A field that is named in several places, or is missing in several versions, is reported once.
            let (mut mistakes, mut seen) = (loaded.mistakes(&own, registry, ignored), HashSet::new());
            mistakes.retain(|mistake| seen.insert(mistake.problem.clone()));
            let mut faults: Vec<_> =
                mistakes.iter().map(|mistake| mistake.located_as_written(&loaded.parsed)).collect();
            faults.sort_by_key(|fault| fault.line);
            report.faults.extend(faults);
            report.checked += 1;
        }
        report
    }
}

impl Loaded {
    fn is_for(&self, group: &str, kind: &str) -> bool {
        let target = &self.compiled.profile.target;
        target.group.iter().any(|own| own == group) && target.kind.iter().any(|own| own == kind)
    }

    fn mistakes(&self, crds: &[&Crd<'_>], registry: &Registry, ignored: &[String]) -> Vec<Mistake> {
        let profile = &self.compiled.profile;
        let is_targeted = |version: &&Version<'_>| {
            let is_among = |names: &[String]| names.iter().any(|name| name == version.name);
            (profile.target.versions.is_empty() || is_among(&profile.target.versions)) && !is_among(ignored)
        };
        let versions: Vec<_> = crds.iter().flat_map(|crd| &crd.versions).filter(is_targeted).copied().collect();
        let mut mistakes: Vec<_> = crds.iter().flat_map(|crd| missed_versions(crd, registry, ignored)).collect();
        if versions.is_empty() {
            mistakes.push(Mistake::at("target.versions", "the CRD serves none of these versions"));
            return mistakes;
        }
        let roots: Vec<_> = versions.iter().map(|version| version.schema()).collect();
        // A reflected value need not be a field of the kind.
        let reflected = profile.status.reflect.keys().filter_map(|field| Some(field.split_key()?.1.to_owned()));
        let ignored: Vec<_> = ignored.iter().cloned().chain(reflected).collect();
        let uses = uses::of(profile);
        mistakes.extend(fields::mistakes(&uses.paths, &roots, &ignored));
        mistakes.extend(constants::mistakes(&uses.comparisons, &roots, &ignored));
        // The defaults of an extension are those of the kind that it extends.
        for version in versions.iter().filter(|_| !profile.extend) {
            mistakes.extend(self.unmet_defaults(*version, versions.len() > 1));
            if profile.offers(Operation::AggregateStatus) {
                mistakes.extend(aggregate::mistakes(&self.compiled, *version));
            }
        }
        mistakes
    }

    /// What must be there in every version, since the answer would otherwise be wrong and not just short.
    fn unmet_defaults(&self, version: Version<'_>, has_others: bool) -> Vec<Mistake> {
        let (profile, name, mut mistakes) = (&self.compiled.profile, version.name, Vec::new());
        let lacks = |field: &Path| !fields::exists(version.schema(), field);
        let status = |field: &Path| Path::dotted("status").followed_by(field.steps());
        if let Some(count) = profile.replicas.as_ref().and_then(|count| count.path.as_ref())
            && has_others
            && lacks(count)
        {
            let problem = format!("{name} has no field `{}`; give that version a profile of its own", **count);
            mistakes.push(Mistake::at("replicas", problem));
        }
        if profile.offers(Operation::InterpretHealth)
            && profile.healthy.is_empty()
            && lacks(&status(&self.compiled.status.readiness.conditions))
        {
            let problem = format!(
                "{name} has no conditions, so its objects would never be healthy; state `healthy`, or skip InterpretHealth"
            );
            mistakes.push(Mistake::at("healthy", problem));
        }
        let has_conditions =
            profile.status.conditions.is_on() && !lacks(&status(&self.compiled.status.readiness.conditions));
        if profile.last_good.is_some() && !has_conditions {
            let problem = "this counts only while conditions say that the controller is at work, and there are none; move it into `healthy`";
            mistakes.push(Mistake::at("lastGood", problem));
        }
        if let Some(count) = profile.replicas.as_ref().filter(|count| count.expr.is_none() && !count.stays_at_zero)
            && let Some(path) = &count.path
            && (count.default == Some(0)
                || version.schema().at(path).get("default").is_some_and(|default| default == 0))
        {
            let problem = format!(
                "`{}` is 0 by default, and Karmada deletes a workload of 0 from its members; if 0 means something else, \
                 compute the count with `expr`, and if it means none, add `staysAtZero: true`",
                **path
            );
            mistakes.push(Mistake::at("replicas", problem));
        }
        let keeps_generation = profile.status.observed_generation.is_on() && profile.offers(Operation::AggregateStatus);
        if keeps_generation && version.has_status_subresource() && lacks(&Path::dotted("status.observedGeneration")) {
            let problem = format!("{name} has no such field; write `observedGeneration: false`");
            mistakes.push(Mistake::at("status.observedGeneration", problem));
        }
        mistakes
    }
}

fn missed_versions<'c>(
    crd: &'c Crd<'_>,
    registry: &'c Registry,
    ignored: &'c [String],
) -> impl Iterator<Item = Mistake> + 'c {
    let is_missed = |version: &&Version<'_>| {
        registry.find(Gvk { group: crd.group, version: version.name, kind: crd.kind }).is_err()
            && ignored.iter().all(|name| name != version.name)
    };
    crd.versions.iter().filter(is_missed).map(|Version { name, .. }| {
        let kind = qualified(crd.kind, crd.group);
        Mistake::at(
            "target.versions",
            format!("{kind} is also served as {name}, which no profile covers; add it here, or to --ignore"),
        )
    })
}
