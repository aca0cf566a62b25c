//! A preview of how Karmada would divide a set of objects, and of what that would break.

mod budget;
mod divide;
mod footprint;
mod indexed_job;
mod overrides;
mod placement;
pub(crate) mod rollout;
mod selector;
mod warnings;

use std::collections::HashSet;

use serde::Serialize;

pub(crate) use self::{
    divide::Weights,
    footprint::Footprint,
    overrides::OverridePolicy,
    placement::is_propagation_policy,
    warnings::{Warning, warnings_about},
};
use self::{
    divide::{Division, Tiebreak},
    placement::Placement,
    rollout::Rollout,
    warnings::Spread,
};
use crate::{
    Handler, Object, Registry, Result,
    input::{Fault, Manifest},
    kinds::job::INDEX_OFFSET,
    rules::{
        dependencies::{Dependency, Target},
        requirements::Resources,
    },
};

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Plan {
    pub objects: Vec<Planned>,
    /// Objects of kinds that we do not know.
    pub not_interpreted: Vec<String>,
}

/// What becomes of one object.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Planned {
    pub api_version: String,
    pub kind: String,
    pub namespace: String,
    pub name: String,
    /// None for a kind that has no replicas.
    pub replicas: Option<i64>,
    pub divided: bool,
    pub tie_depends_on_uid: bool,
    pub clusters: Vec<Share>,
    pub dependencies: Vec<Dependency>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rollout: Option<Rollout>,
    pub notes: Vec<String>,
    pub warnings: Vec<Warning>,
    /// What mends the warnings, or why nothing can.
    #[serde(skip)]
    pub remedy: Option<Result<OverridePolicy, String>>,
    #[serde(skip)]
    division: Option<Division>,
}

/// What one cluster gets.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Share {
    pub name: String,
    pub weight: u32,
    pub replicas: i64,
    /// What it gets instead if the UID breaks the tie the other way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub or_replicas: Option<i64>,
    /// A Job's completions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub completions: Option<i32>,
    pub resources: Resources,
}

pub(crate) struct Planner<'a> {
    pub registry: &'a Registry,
    pub input: &'a [Manifest],
    /// These take the place of any policy in the input.
    pub weights: Option<&'a Weights>,
    pub with_rollouts: bool,
}

impl Planner<'_> {
    pub fn plan(&self) -> Result<Plan, Fault> {
        let mut plan = Plan::default();
        let mut planned = Vec::new();
        let present: HashSet<_> = self
            .input
            .iter()
            .map(|manifest| (manifest.gvk().group, manifest.gvk().kind, manifest.namespace.as_str(), manifest.name()))
            .collect();
        for manifest in self.input.iter().filter(|manifest| manifest.gvk().group != placement::POLICY_GROUP) {
            let Ok(handler) = self.registry.find(manifest.gvk()) else {
                plan.not_interpreted.push(manifest.to_string());
                continue;
            };
            let placement = match self.weights {
                Some(weights) => Some(Placement::divided(weights.clone())),
                None => placement::of(manifest, self.input)?,
            };
            let mut object = manifest.read(|object| self.place(handler, manifest, object, placement.as_ref()))?;
            object.warnings.extend(object.dependencies.iter().filter_map(|dependency| match &dependency.target {
                Target::Name(name)
                    if !present.contains(&(dependency.group(), &dependency.kind, &dependency.namespace, name)) =>
                {
                    Some(Warning::missing_dependency(dependency))
                }
                _ => None,
            }));
            planned.push((manifest, placement, object));
        }

        // A budget's shares follow those of the workloads that it selects.
        let divisions: Vec<_> =
            planned.iter().filter_map(|(manifest, _, object)| Some((*manifest, object.division.clone()?))).collect();
        for (manifest, placement, mut object) in planned {
            if manifest.gvk().is("policy", "PodDisruptionBudget")
                && !manifest.read(|budget| Ok(overrides::already_set(manifest, budget, self.input, &budget::PATHS)))?
            {
                budget::review(manifest, placement.as_ref(), &divisions, &mut object)?;
            }
            plan.objects.push(object);
        }
        Ok(plan)
    }

    fn place(
        &self,
        handler: &Handler,
        manifest: &Manifest,
        object: &Object<'_>,
        placement: Option<&Placement>,
    ) -> Result<Planned> {
        let footprint = Footprint::of(handler, object, &self.registry.options)?;
        let mut planned = Planned {
            api_version: manifest.api_version().to_owned(),
            kind: handler.kind.clone(),
            namespace: manifest.namespace.clone(),
            name: manifest.name().to_owned(),
            replicas: footprint.replica_count(),
            dependencies: footprint.dependencies.iter().flat_map(|found| found.followed.iter().cloned()).collect(),
            ..Planned::default()
        };
        let Some(placement) = placement else {
            planned.notes.extend(planned.replicas.map(|_| "No policy in the input selects it.".to_owned()));
            planned.warnings = warnings::for_spread(handler, object, &footprint, Spread::Intended)?;
            return Ok(planned);
        };
        if !placement.propagates_dependencies && !planned.dependencies.is_empty() {
            planned.notes.push("Its dependencies follow only once the policy has `propagateDeps: true`.".to_owned());
        }

        let spread = planned.share_out(handler, &footprint, placement, Tiebreak::of(manifest.text("/metadata/uid")));
        planned.warnings = warnings::for_spread(handler, object, &footprint, spread)?;
        if manifest.gvk().is("batch", "Job") {
            let has_offsets = overrides::already_set(manifest, object, self.input, &[INDEX_OFFSET]);
            indexed_job::review(manifest, object, has_offsets, &mut planned)?;
        }
        if self.with_rollouts {
            planned.rollout = Rollout::of(manifest.gvk(), object, &planned.clusters)?;
        }
        Ok(planned)
    }
}

impl Planned {
    /// Fills in the clusters, and says how the object is spread over them.
    fn share_out(
        &mut self,
        handler: &Handler,
        footprint: &Footprint,
        placement: &Placement,
        tiebreak: Tiebreak,
    ) -> Spread {
        let count =
            footprint.replicas.as_ref().filter(|_| footprint.components.is_none()).map(|replicas| replicas.count);
        let division = count.map(|count| match placement.divides {
            true => Division::new(count, &placement.weights, tiebreak),
            false => Division::copies(count, &placement.weights),
        });
        self.divided = placement.divides && handler.is_divisible() && division.is_some();
        self.tie_depends_on_uid = division.as_ref().is_some_and(Division::depends_on_uid);

        let whole = self.replicas.unwrap_or(0);
        for (position, (name, weight)) in placement.weights.iter().enumerate() {
            // The scheduler divides even what cannot be revised, and a cluster with no share is not selected.
            let size = |share: i32| if self.divided || share == 0 { share.into() } else { whole };
            let shares = division.as_ref().and_then(|division| division.shares.get(position));
            let (replicas, otherwise) =
                shares.map_or((whole, whole), |share| (size(share.replicas), size(share.otherwise)));
            let resources = footprint.resources(replicas);
            self.clusters.push(Share {
                name: name.clone(),
                weight: *weight,
                replicas,
                or_replicas: (otherwise != replicas).then_some(otherwise),
                completions: None,
                resources,
            });
        }
        let selected = division.as_ref().map_or(placement.weights.len(), Division::selected);
        self.division = division.filter(|_| self.divided || !placement.divides);
        if placement.divides && selected > 1 { Spread::Over(selected) } else { Spread::Intended }
    }
}
