//! Where an object goes, according to the propagation policies in the input.

use std::{cmp::Reverse, collections::BTreeMap};

use super::selector::selects;
use crate::{
    Field, Object, Result,
    input::{Fault, Manifest},
    review::divide::Weights,
};

pub(super) const POLICY_GROUP: &str = "policy.karmada.io";

const NEEDS_A_CONTROL_PLANE: &str = "depends on the clusters as they are then; give the weights with --clusters";

pub(super) struct Placement {
    pub weights: Weights,
    /// False where each cluster is meant to get a whole copy.
    pub divides: bool,
    pub propagates_dependencies: bool,
}

impl Placement {
    pub fn divided(weights: Weights) -> Self {
        Self { weights, divides: true, propagates_dependencies: true }
    }
}

pub(crate) fn is_propagation_policy(manifest: &Manifest) -> bool {
    ["PropagationPolicy", "ClusterPropagationPolicy"].iter().any(|kind| manifest.gvk().is(POLICY_GROUP, kind))
}

/// The placement of the policy that Karmada would choose for `target`, if any selects it.
pub(super) fn of(target: &Manifest, input: &[Manifest]) -> Result<Option<Placement>, Fault> {
    let mut candidates = Vec::new();
    for policy in input.iter().filter(|manifest| is_propagation_policy(manifest)) {
        let (closeness, priority) = target.read(|object| {
            Ok(policy.read(|policy| Ok((selects(policy, target, object)?, policy.at("spec.priority").int()?))))
        })??;
        let is_namespaced = policy.gvk().kind == "PropagationPolicy";
        candidates.extend(
            closeness
                .map(|closeness| ((is_namespaced, priority.unwrap_or(0), closeness, Reverse(policy.name())), policy)),
        );
    }
    candidates.into_iter().max_by_key(|(rank, _)| *rank).map(|(_, policy)| policy.read(read)).transpose()
}

fn read(policy: &Object<'_>) -> Result<Placement> {
    let placement = policy.at("spec.placement");
    let scheduling = placement.get("replicaScheduling");
    let mut divides = scheduling.exists() && scheduling.get("replicaSchedulingType").str()? != Some("Duplicated");
    let preference = scheduling.get("replicaDivisionPreference");
    let dynamic = [
        scheduling.at("weightPreference.dynamicWeight"),
        if preference.str()? == Some("Aggregated") { preference } else { preference.absent() },
    ];
    if let Some(field) = dynamic.into_iter().find(|field| divides && field.exists()) {
        return Err(field.invalid(NEEDS_A_CONTROL_PLANE));
    }

    // Of several affinities the scheduler tries the first one first.
    let affinity = placement.get("clusterAffinities").items()?.next().unwrap_or(placement.get("clusterAffinity"));
    let (named, excluded) = (names(affinity.get("clusterNames"))?, names(affinity.get("exclude"))?);
    let mut weights = BTreeMap::new();
    for rule in scheduling.at("weightPreference.staticWeightList").items()?.filter(|_| divides) {
        let clusters = names(rule.at("targetCluster.clusterNames"))?;
        if clusters.is_empty() {
            return Err(rule.invalid(format_args!("a rule without clusterNames {NEEDS_A_CONTROL_PLANE}")));
        }
        let weight = rule.get("weight").count()?.ok_or_else(|| rule.missing("weight"))?.unsigned_abs();
        for cluster in
            clusters.into_iter().filter(|cluster| weight > 0 && (named.is_empty() || named.contains(cluster)))
        {
            weights.entry(cluster.to_owned()).and_modify(|known| *known = weight.max(*known)).or_insert(weight);
        }
    }
    if weights.is_empty() {
        weights.extend(named.iter().map(|cluster| ((*cluster).to_owned(), 1)));
    }
    weights.retain(|cluster, _| !excluded.contains(&cluster.as_str()));
    if weights.is_empty() {
        return Err(policy
            .get("spec")
            .invalid(format_args!("a placement without clusterNames {NEEDS_A_CONTROL_PLANE}")));
    }

    for constraint in placement.get("spreadConstraints").items()? {
        let limit = constraint.get("maxGroups").count()?.filter(|limit| *limit > 0);
        match (constraint.get("spreadByField").str()?.unwrap_or("cluster"), limit) {
            ("cluster", Some(1)) if weights.len() > 1 => {
                weights = [(format!("one of {}", weights.into_keys().collect::<Vec<_>>().join(", ")), 1)].into();
                divides = false;
            }
            ("cluster", Some(limit)) if weights.len() > limit.unsigned_abs() as usize => {
                return Err(constraint.invalid(format_args!("the choice of clusters {NEEDS_A_CONTROL_PLANE}")));
            }
            _ => {}
        }
    }
    Ok(Placement {
        weights: Weights(weights),
        divides,
        propagates_dependencies: policy.at("spec.propagateDeps").bool()? == Some(true),
    })
}

fn names(list: Field<'_>) -> Result<Vec<&str>> {
    list.items()?.filter_map(|name| name.name().transpose()).collect()
}
