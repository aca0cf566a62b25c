//! A policy's `placement`, which Karmada copies into each binding.

use std::{collections::HashSet, num::NonZero};

use k8s_openapi::api::core::v1::Taint;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::{affinity::ClusterAffinity, validation::Validation};
use crate::{input::Manifest, karmada_alone::Release};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Placement {
    pub cluster_affinity: Option<ClusterAffinity>,
    pub cluster_affinities: Vec<ClusterAffinity>,
    cluster_tolerations: Vec<Toleration>,
    pub spread_constraints: Vec<SpreadConstraint>,
    replica_scheduling: Option<ReplicaScheduling>,
    workload_affinity: Option<WorkloadAffinity>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct WorkloadAffinity {
    affinity: Option<WorkloadGroup>,
    anti_affinity: Option<WorkloadGroup>,
}

#[derive(PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct WorkloadGroup {
    group_by_label_key: String,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Toleration {
    key: String,
    operator: String,
    value: String,
    effect: String,
    /// It is about how long an object stays, and not about where it goes.
    toleration_seconds: Option<i64>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct SpreadConstraint {
    spread_by_field: Option<SpreadField>,
    spread_by_label: String,
    min_groups: usize,
    /// To Karmada an unset one is 0, and not unlimited.
    pub max_groups: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum SpreadField {
    Cluster,
    Region,
    Zone,
    Provider,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct ReplicaScheduling {
    replica_scheduling_type: SchedulingType,
    replica_division_preference: DivisionPreference,
    weight_preference: Option<WeightPreference>,
}

#[derive(Default, Deserialize)]
enum SchedulingType {
    Duplicated,
    #[default]
    Divided,
}

#[derive(Default, Deserialize)]
enum DivisionPreference {
    Aggregated,
    #[default]
    Weighted,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct WeightPreference {
    static_weight_list: Vec<StaticWeight>,
    dynamic_weight: Option<DynamicWeight>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct StaticWeight {
    pub target_cluster: ClusterAffinity,
    pub weight: NonZero<u64>,
}

#[derive(Deserialize)]
enum DynamicWeight {
    AvailableReplicas,
}

/// How the scheduler gives out replicas.
#[derive(Clone, Copy)]
pub(crate) enum Strategy<'p> {
    Duplicated,
    /// Without a rule that matches any cluster, all weigh the same.
    StaticWeight(&'p [StaticWeight]),
    DynamicWeight,
    Aggregated,
}

impl Placement {
    /// Reads a binding's copy as far as it says which clusters are named and how replicas are divided. A later Karmada
    /// may have written what a policy here would be refused for. Only its scheduler then knows the division.
    pub fn recorded<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Self>, D::Error> {
        let unknown = || {
            let weights =
                WeightPreference { dynamic_weight: Some(DynamicWeight::AvailableReplicas), ..Default::default() };
            Some(ReplicaScheduling { weight_preference: Some(weights), ..Default::default() })
        };
        Ok(Option::<Value>::deserialize(deserializer)?.map(|recorded| Self {
            cluster_affinity: Deserialize::deserialize(&recorded["clusterAffinity"]).unwrap_or_default(),
            cluster_affinities: Deserialize::deserialize(&recorded["clusterAffinities"]).unwrap_or_default(),
            cluster_tolerations: Deserialize::deserialize(&recorded["clusterTolerations"]).unwrap_or_default(),
            spread_constraints: Deserialize::deserialize(&recorded["spreadConstraints"]).unwrap_or_default(),
            replica_scheduling: Deserialize::deserialize(&recorded["replicaScheduling"]).unwrap_or_else(|_| unknown()),
            ..Self::default()
        }))
    }

    pub fn strategy(&self) -> Strategy<'_> {
        let Some(ReplicaScheduling {
            replica_scheduling_type: SchedulingType::Divided,
            replica_division_preference,
            weight_preference,
        }) = &self.replica_scheduling
        else {
            return Strategy::Duplicated;
        };
        match (replica_division_preference, weight_preference) {
            (DivisionPreference::Aggregated, _) => Strategy::Aggregated,
            (_, Some(WeightPreference { dynamic_weight: Some(_), .. })) => Strategy::DynamicWeight,
            (_, weights) => Strategy::StaticWeight(weights.as_ref().map_or(&[], |weights| &weights.static_weight_list)),
        }
    }

    /// The scheduler ignores spread constraints beside static or default weights, but not beside an empty preference.
    pub fn ignores_spread(&self) -> bool {
        let has_preference =
            self.replica_scheduling.as_ref().is_some_and(|scheduling| scheduling.weight_preference.is_some());
        matches!(self.strategy(), Strategy::StaticWeight(rules) if !rules.is_empty() || !has_preference)
    }

    pub fn spread_by(&self, field: SpreadField) -> Option<&SpreadConstraint> {
        self.spread_constraints.iter().find(|constraint| constraint.field() == Some(field))
    }

    pub fn tolerates(&self, taint: &Taint) -> bool {
        !["NoSchedule", "NoExecute"].contains(&taint.effect.as_str()) || self.toleration_of(taint).is_some()
    }

    /// For how long it tolerates a taint, unless that is for ever or not at all.
    pub fn toleration_seconds(&self, taint: &Taint) -> Option<i64> {
        self.toleration_of(taint)?.toleration_seconds
    }

    fn toleration_of(&self, taint: &Taint) -> Option<&Toleration> {
        self.cluster_tolerations.iter().find(|toleration| {
            (toleration.effect.is_empty() || toleration.effect == taint.effect)
                && (toleration.key.is_empty() || toleration.key == taint.key)
                && match toleration.operator.as_str() {
                    "" | "Equal" => toleration.value == taint.value.as_deref().unwrap_or_default(),
                    other => other == "Exists",
                }
        })
    }

    /// Whether a label puts the object in a group of workloads that are kept together, or apart.
    pub fn groups(&self, object: &Manifest) -> bool {
        let mut groups = self.workload_affinity.iter().flat_map(|both| both.affinity.iter().chain(&both.anti_affinity));
        !object.namespace.is_empty() && groups.any(|group| object.label(&group.group_by_label_key).is_some())
    }

    pub(super) fn validate(&self, validation: &mut Validation) {
        self.validate_affinities(validation);
        self.validate_spread(validation);
        validation.each("clusterTolerations", &self.cluster_tolerations, |toleration, validation| {
            let is_refused =
                validation.release >= Release::v1(18) && ["Lt", "Gt"].contains(&toleration.operator.as_str());
            validation.require(!is_refused, "operator", "must be Equal or Exists");
        });
        validation.since(Release::v1(17), self.workload_affinity.is_some(), "workloadAffinity");
        validation.within("workloadAffinity", self.workload_affinity.as_ref(), WorkloadAffinity::validate);
        let weights = self.replica_scheduling.as_ref().and_then(|scheduling| scheduling.weight_preference.as_ref());
        validation.within("replicaScheduling.weightPreference", weights, |weights, validation| {
            validation.each("staticWeightList", &weights.static_weight_list, |rule, validation| {
                validation.within("targetCluster", Some(&rule.target_cluster), ClusterAffinity::validate_keys);
            });
        });
    }

    fn validate_affinities(&self, validation: &mut Validation) {
        let has_both = self.cluster_affinity.is_some() && !self.cluster_affinities.is_empty();
        validation.require(!has_both, "clusterAffinities", "give either this or clusterAffinity");
        validation.within("clusterAffinity", self.cluster_affinity.as_ref(), ClusterAffinity::validate);
        let (mut names, may_overflow) =
            (HashSet::new(), matches!(self.strategy(), Strategy::DynamicWeight | Strategy::Aggregated));
        validation.each("clusterAffinities", &self.cluster_affinities, |term, validation| {
            term.validate_term(&mut names, validation);
            let is_allowed = may_overflow || term.overflow_affinities.is_empty();
            validation.require(is_allowed, "overflowAffinities", "these need dynamic weights or Aggregated");
        });
    }

    fn validate_spread(&self, validation: &mut Validation) {
        let mut fields = HashSet::new();
        validation.each("spreadConstraints", &self.spread_constraints, |constraint, validation| {
            let has_both = constraint.spread_by_field.is_some() && !constraint.spread_by_label.is_empty();
            validation.require(!has_both, "spreadByLabel", "give either this or spreadByField");
            let is_range = constraint.max_groups == 0 || constraint.max_groups >= constraint.min_groups;
            validation.require(is_range, "maxGroups", "it is below minGroups");
            let is_first = constraint.field().is_none_or(|field| fields.insert(field));
            validation.require(is_first, "spreadByField", "there is already a constraint by this field");
        });
        let counts_clusters = fields.is_empty() || fields.contains(&SpreadField::Cluster);
        validation.require(counts_clusters, "spreadConstraints", "one of them must be by cluster");
    }
}

impl WorkloadAffinity {
    fn validate(&self, validation: &mut Validation) {
        for (field, group) in [("affinity", &self.affinity), ("antiAffinity", &self.anti_affinity)] {
            validation.within(field, group.as_ref(), |group, validation| {
                validation.require_label_key(&group.group_by_label_key, "groupByLabelKey");
            });
        }
        let differ = self.affinity.is_none() || self.affinity != self.anti_affinity;
        validation.require(differ, "antiAffinity", "it needs another label than affinity has");
    }
}

impl SpreadConstraint {
    /// None for one by a label.
    pub fn field(&self) -> Option<SpreadField> {
        self.spread_by_field.or(self.spread_by_label.is_empty().then_some(SpreadField::Cluster))
    }

    pub fn min_groups(&self) -> usize {
        self.min_groups.max(1)
    }
}
