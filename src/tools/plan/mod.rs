//! A preview of where Karmada would put a set of objects, and of what that would break.

mod autoscaler;
mod budget;
mod dependencies;
mod entry;
mod indexed_job;
mod jobs;
mod ordinals;
mod overrides;
mod planned;
mod produced;
mod remedy;
pub(crate) mod rollout;
mod share;
mod unanswered;

use std::collections::HashSet;

use serde::Serialize;

use self::{dependencies::Index, entry::Entry, rollout::Rollout};
pub(crate) use self::{
    planned::{Certainty, Planned},
    share::Share,
};
use crate::{
    Registry,
    cost::Meter,
    input::{Fault, Manifest},
    review::{Code, Footprint, dividing, silence},
    tools::karmada::{
        inventory::{ClusterList, Inventory, is_cluster},
        policy::{POLICY_GROUP, Policies, PropagationSpec, SpreadField, Strategy},
        scheduler::{Outcome, schedule},
    },
};

/// Warnings that are about something which many objects share, and are given for only the first of them.
const GIVEN_ONCE: [Code; 5] = [
    Code::DependencyMissing,
    Code::DependencyNotFollowing,
    Code::ShadowedByLua,
    Code::Unschedulable,
    Code::KindMisspelt,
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
    pub with_rollouts: bool,
}

impl<'a> Planner<'a> {
    pub fn plan(&self) -> Result<Plan, Fault> {
        let inventory = Inventory::read(self.input, self.clusters)?;
        let (policies, override_policies) =
            (Policies::<PropagationSpec>::read(self.input)?, Policies::read(self.input)?);
        let configures_karmada = |manifest: &Manifest| {
            manifest.gvk().group == POLICY_GROUP || is_cluster(manifest) || unanswered::is_customization(manifest)
        };
        let templates = self.input.iter().filter(|manifest| !configures_karmada(manifest));
        let mut entries =
            templates.map(|manifest| self.place(manifest, &policies, &inventory)).collect::<Result<Vec<_>, _>>()?;

        let index = Index::of(&entries);
        dependencies::follow(&mut entries, &index);
        for entry in entries.iter_mut().filter(|entry| !entry.reach.is_empty()) {
            overrides::apply(entry, &override_policies, &inventory, self.registry);
            self.review(entry)?;
        }
        dependencies::review(&mut entries, &index);
        budget::review(&mut entries)?;
        autoscaler::review(&mut entries, &index);
        unanswered::review(&mut entries, self.input, self.registry);

        let notes = match (policies.is_empty() || inventory.has_descriptions(), self.clusters) {
            (true, _) => None,
            (false, Some(_)) => {
                Some("The input has no Cluster objects, so each of --clusters is taken to match every selector.")
            }
            (false, None) => Some(
                "The input has no Cluster objects, so a cluster that a policy names is taken to exist and to have no taint.",
            ),
        };
        self.report(entries, Plan { notes: notes.into_iter().map(str::to_owned).collect(), ..Plan::default() })
    }

    fn place<'p>(
        &'p self,
        manifest: &'a Manifest,
        policies: &'p Policies<'a, PropagationSpec>,
        inventory: &'p Inventory<'p>,
    ) -> Result<Entry<'p>, Fault> {
        let handler = self.registry.find(manifest.gvk()).ok();
        let footprint = handler.map(|handler| {
            manifest.read(|object| Footprint::of(handler, object, &self.registry.options, Meter::full()))
        });
        let mut entry = Entry::new(manifest, handler, footprint.transpose()?.unwrap_or_default());
        if let Some(list) = self.clusters.filter(|_| policies.is_empty()) {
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
        let Some(policy) = policies.winner(manifest) else {
            entry.planned.reason = Some("no policy selects it, and nothing takes it along".to_owned());
            return Ok(entry);
        };
        let (outcome, affinity) = schedule(&policy.spec, inventory, entry.demand());
        entry.policy = Some(&policy.spec);
        (entry.planned.policy, entry.planned.affinity) =
            (Some(policy.manifest.to_string()), affinity.map(str::to_owned));
        entry.planned.dependencies_follow = policy.spec.propagates_dependencies();
        entry.place(outcome, !matches!(policy.spec.placement.strategy(), Strategy::Duplicated));
        review_policy(&mut entry, &policy.spec);
        Ok(entry)
    }

    /// What can be said of one object that reaches a member.
    fn review(&self, entry: &mut Entry<'_>) -> Result<(), Fault> {
        let (Some(handler), manifest) = (entry.handler, entry.manifest) else { return Ok(()) };
        let warnings_of = |copy| {
            overrides::read(&copy, entry, |copy| dividing::for_spread(handler, copy, &entry.footprint, entry.spread))
        };
        let mut warnings = warnings_of(manifest.value()).map_err(|error| manifest.locate(&error))?;
        if !entry.overridden.is_empty() {
            // The template's warning stands unless overrides have changed its cause in every member.
            let standing: HashSet<_> =
                entry.copies().flat_map(warnings_of).flatten().map(|warning| warning.message).collect();
            warnings.retain(|warning| standing.contains(&warning.message));
        }
        entry.planned.warnings.extend(warnings);
        ordinals::review(entry);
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
            warnings.retain(|warning| handler.is_some() || warning.code == Code::KindMisspelt);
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

/// What a policy says that has less effect than its author may think, or more.
fn review_policy(entry: &mut Entry<'_>, spec: &PropagationSpec) {
    let (placement, planned) = (&spec.placement, &mut entry.planned);
    if let Some(constraint) =
        placement.spread_by(SpreadField::Cluster).filter(|_| placement.ignores_spread() && !planned.is_plain)
    {
        let clusters = planned.clusters.iter().filter(|share| planned.replicas.is_none() || share.replicas > 0).count();
        let is_broken =
            (1..constraint.min_groups()).contains(&clusters) || (1..clusters).contains(&constraint.max_groups);
        if is_broken || planned.placement == Certainty::Unknown {
            planned.warn(
                Code::SpreadIgnored,
                "Karmada ignores spread constraints beside static or default weights".to_owned(),
            );
        }
    }
    let needs_room = matches!(placement.strategy(), Strategy::Aggregated | Strategy::DynamicWeight);
    if needs_room && planned.placement == Certainty::Known && planned.replicas > Some(0) {
        planned.notes.push("Karmada places it only if there is room for all its replicas.".to_owned());
    }
    let suspended = &spec.suspension.dispatching_on_clusters.cluster_names;
    if spec.suspension.dispatching || suspended.iter().any(|cluster| entry.scheduled.may_have(cluster)) {
        planned.notes.push("Its policy suspends dispatching, so not every member gets it yet.".to_owned());
    }
}
