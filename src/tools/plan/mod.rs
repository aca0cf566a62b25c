//! A preview of where Karmada would put a set of objects, and of what that would break.

mod autoscaler;
mod budget;
mod dependencies;
mod entry;
mod idle_overrides;
mod indexed_job;
mod jobs;
mod ordinals;
mod overrides;
mod planned;
mod policy;
mod preserved_state;
mod produced;
mod remedy;
pub(crate) mod rollout;
mod service;
mod share;
mod unanswered;
mod workloads;

use std::collections::HashSet;

use serde::Serialize;

use self::{dependencies::Index, entry::Entry, policy::Prerequisites, rollout::Rollout, workloads::Workloads};
pub(crate) use self::{
    planned::{Certainty, Planned},
    share::Share,
};
use crate::{
    Registry,
    cost::Meter,
    input::{Fault, Manifest},
    karmada_alone::Release,
    review::{Code, Footprint, dividing, silence},
    tools::karmada::{
        inventory::{ClusterList, Inventory, is_cluster},
        policy::{OverrideSpec, POLICY_GROUP, Policies, PropagationSpec, Strategy},
        scheduler::{Outcome, schedule},
    },
};

/// Warnings that are about something which many objects share, and are given for only the first of them.
const GIVEN_ONCE: [Code; 8] = [
    Code::SchedulerUnknown,
    Code::OverrideMissing,
    Code::StateNotFound,
    Code::DependencyMissing,
    Code::DependencyNotFollowing,
    Code::ShadowedByLua,
    Code::Unschedulable,
    Code::KindMisspelt,
];

/// Warnings that hold whether or not we interpret the object's kind.
const OF_ANY_KIND: [Code; 5] = [
    Code::KindMisspelt,
    Code::SchedulerUnknown,
    Code::OverrideMissing,
    Code::OverrideSelectsNothing,
    Code::StateNotFound,
];

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Plan {
    pub objects: Vec<Planned>,
    /// Objects of kinds that we do not know.
    pub not_interpreted: Vec<String>,
    /// What the whole plan takes for granted.
    pub notes: Vec<String>,
}

pub(crate) struct Planner<'a> {
    pub registry: &'a Registry,
    /// Objects, policies and clusters.
    pub input: &'a [Manifest],
    /// Without any policy in the input, everything is divided over these.
    pub clusters: Option<&'a ClusterList>,
    pub release: Release,
    pub with_rollouts: bool,
}

/// What the input says of where objects go.
struct Rules<'a> {
    inventory: Inventory<'a>,
    propagation: Policies<'a, PropagationSpec>,
    overrides: Policies<'a, OverrideSpec>,
    prerequisites: Prerequisites<'a>,
}

impl<'a> Planner<'a> {
    /// Fails with every reason for which Karmada would refuse a policy, or else with the first fault in an object.
    pub fn plan(&self) -> Result<Plan, Vec<Fault>> {
        let mut faults = Vec::new();
        let rules = Rules {
            inventory: Inventory::read(self.input, self.clusters).map_err(|fault| vec![fault])?,
            propagation: Policies::read(self.input, self.release, &mut faults),
            overrides: Policies::read(self.input, self.release, &mut faults),
            prerequisites: Prerequisites::of(self.input),
        };
        faults.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        if faults.is_empty() { self.plan_by(&rules).map_err(|fault| vec![fault]) } else { Err(faults) }
    }

    fn plan_by(&self, rules: &Rules<'a>) -> Result<Plan, Fault> {
        let configures_karmada = |manifest: &Manifest| {
            manifest.gvk().group == POLICY_GROUP || is_cluster(manifest) || unanswered::is_customization(manifest)
        };
        let templates = self.input.iter().filter(|manifest| !configures_karmada(manifest));
        let mut entries = templates.map(|manifest| self.place(manifest, rules)).collect::<Result<Vec<_>, _>>()?;

        let index = Index::of(&entries);
        dependencies::follow(&mut entries, &index);
        let mut used_overrides = HashSet::new();
        for entry in entries.iter_mut().filter(|entry| !entry.reach.is_empty()) {
            overrides::apply(entry, &rules.overrides, &rules.inventory, self.registry, &mut used_overrides);
            self.review(entry)?;
        }
        dependencies::review(&mut entries, &index);
        let workloads = Workloads::of(&entries);
        budget::review(&mut entries, &workloads)?;
        service::review(&mut entries, &workloads, &index);
        autoscaler::review(&mut entries, &index);
        unanswered::review(&mut entries, self.input, self.registry);
        let mut notes = idle_overrides::review(&mut entries, &rules.overrides, used_overrides, self.registry);

        let assumption = match (rules.propagation.all().is_empty() || rules.inventory.has_descriptions(), self.clusters)
        {
            (true, _) => None,
            (false, Some(_)) => {
                Some("The input has no Cluster objects, so each of --clusters is taken to match every selector.")
            }
            (false, None) => Some(
                "The input has no Cluster objects, so a cluster that a policy names is taken to exist and to have no taint.",
            ),
        };
        notes.extend(assumption.map(str::to_owned));
        self.report(entries, Plan { notes, ..Plan::default() })
    }

    fn place<'p>(&'p self, manifest: &'a Manifest, rules: &'p Rules<'a>) -> Result<Entry<'p>, Fault> {
        let handler = self.registry.find(manifest.gvk()).ok();
        let footprint = handler.map(|handler| {
            manifest.read(|object| Footprint::of(handler, object, &self.registry.options, Meter::full()))
        });
        let mut entry = Entry::new(manifest, handler, footprint.transpose()?.unwrap_or_default(), self.release);
        if let Some(list) = self.clusters.filter(|_| rules.propagation.all().is_empty()) {
            entry.planned.dependencies_follow = true;
            entry.place(Outcome::Placed(list.weights.clone()), true);
            return Ok(entry);
        }
        let namespace = manifest.namespace.as_str();
        if ["kube-", "karmada-es-"].iter().any(|start| namespace.starts_with(start))
            || ["karmada-system", "karmada-cluster"].contains(&namespace)
        {
            entry.planned.reason = Some(format!("Karmada by default propagates nothing in {namespace}"));
            return Ok(entry);
        }
        let Some(policy) = rules.propagation.winner(manifest) else {
            entry.planned.reason = Some("no policy selects it, and nothing takes it along".to_owned());
            return Ok(entry);
        };
        entry.planned.policy = Some(policy.manifest.to_string());
        if rules.prerequisites.hold_back(&mut entry, policy) {
            return Ok(entry);
        }
        let (outcome, affinity) = schedule(&policy.spec, &rules.inventory, entry.demand(), self.release);
        (entry.policy, entry.planned.affinity) = (Some(policy), affinity.map(str::to_owned));
        entry.planned.dependencies_follow = policy.spec.propagates_dependencies();
        entry.place(outcome, !matches!(policy.spec.placement.strategy(), Strategy::Duplicated));
        policy::review(&mut entry, &policy.spec, &rules.prerequisites);
        preserved_state::review(&mut entry, &policy.spec, self.registry);
        Ok(entry)
    }

    /// What can be said of one object that reaches a member.
    fn review(&self, entry: &mut Entry<'_>) -> Result<(), Fault> {
        let (Some(handler), manifest) = (entry.handler, entry.manifest) else { return Ok(()) };
        let warnings_of = |copy| {
            overrides::read(&copy, entry, |copy| {
                dividing::for_spread(handler, copy, &entry.footprint, entry.spread, entry.is_divisible())
            })
        };
        let mut warnings = warnings_of(manifest.value()).map_err(|error| manifest.locate(&error))?;
        if !entry.overridden.is_empty() {
            // The template's warning stands unless overrides have changed its cause in every member.
            let standing: HashSet<_> =
                entry.copies().flat_map(warnings_of).flatten().map(|warning| warning.message).collect();
            warnings.retain(|warning| standing.contains(&warning.message));
        }
        entry.planned.warnings.extend(warnings);
        ordinals::review(entry, self.registry);
        jobs::review(entry);
        manifest.read(|object| {
            if manifest.gvk().is("batch", "Job") {
                indexed_job::review(entry, object)?;
            }
            if self.with_rollouts && entry.planned.placement == Certainty::Known {
                entry.planned.rollout = Rollout::of(manifest.gvk(), object, &entry.planned.clusters)?;
            }
            Ok(())
        })
    }

    fn report(&self, entries: Vec<Entry<'_>>, mut plan: Plan) -> Result<Plan, Fault> {
        let mut given = HashSet::new();
        plan.objects.reserve_exact(entries.len());
        for Entry { manifest, handler, mut planned, .. } in entries {
            let warnings = &mut planned.warnings;
            warnings.retain(|warning| handler.is_some() || OF_ANY_KIND.contains(&warning.code));
            manifest.read(|object| silence(warnings, object, &self.registry.options))?;
            warnings.retain(|warning| {
                !GIVEN_ONCE.contains(&warning.code)
                    || given.insert((manifest.namespace.as_str(), warning.message.clone()))
            });
            planned.remedy.take_if(|(code, _)| warnings.iter().all(|warning| warning.code != *code));
            plan.not_interpreted.extend(handler.is_none().then(|| manifest.to_string()));
            plan.objects.extend((handler.is_some() || !warnings.is_empty()).then_some(planned));
        }
        Ok(plan)
    }
}
