//! A preview of how Karmada would divide a set of objects, and of what that would break.

mod budget;
mod indexed_job;
mod overrides;
mod placement;
mod planned;
pub(crate) mod rollout;
mod selector;
mod share;

use std::collections::HashSet;

use serde::Serialize;

use self::{placement::Placement, rollout::Rollout};
pub(crate) use self::{placement::is_propagation_policy, planned::Planned, share::Share};
use crate::{
    Handler, Object, Registry, Result,
    cost::Meter,
    input::{Fault, Manifest},
    kinds::job::INDEX_OFFSET,
    review::{
        Footprint, Warning,
        divide::{Tiebreak, Weights},
        warnings::{self, Spread},
    },
    rules::dependencies::Target,
};

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Plan {
    pub objects: Vec<Planned>,
    /// Objects of kinds that we do not know.
    pub not_interpreted: Vec<String>,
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
        let footprint = Footprint::of(handler, object, &self.registry.options, Meter::full())?;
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
