//! A policy's `placement`, which Karmada copies into each binding.

use std::{collections::HashSet, num::NonZero};

use k8s_openapi::api::core::v1::Taint;
use serde::{Deserialize, Deserializer, de::IgnoredAny};
use serde_json::Value;

use super::{
    affinity::ClusterAffinity,
    spec::{Invalid, require},
};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Placement {
    pub cluster_affinity: Option<ClusterAffinity>,
    pub cluster_affinities: Vec<ClusterAffinity>,
    cluster_tolerations: Vec<Toleration>,
    pub spread_constraints: Vec<SpreadConstraint>,
    replica_scheduling: Option<ReplicaScheduling>,
    pub workload_affinity: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Toleration {
    key: String,
    operator: TolerationOperator,
    value: String,
    effect: String,
    _toleration_seconds: Option<i64>,
}

#[derive(Default, PartialEq, Eq, Deserialize)]
enum TolerationOperator {
    #[default]
    #[serde(alias = "")]
    Equal,
    Exists,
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
    pub weight: NonZero<u32>,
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
        let tolerates = |toleration: &Toleration| {
            (toleration.effect.is_empty() || toleration.effect == taint.effect)
                && (toleration.key.is_empty() || toleration.key == taint.key)
                && (toleration.operator == TolerationOperator::Exists
                    || toleration.value == taint.value.as_deref().unwrap_or_default())
        };
        !["NoSchedule", "NoExecute"].contains(&taint.effect.as_str()) || self.cluster_tolerations.iter().any(tolerates)
    }

    pub(super) fn validate_affinities(&self) -> Result<(), Invalid> {
        let has_both = self.cluster_affinity.is_some() && !self.cluster_affinities.is_empty();
        require(!has_both, "placement.clusterAffinities", "give either this or clusterAffinity")?;
        let (mut names, may_overflow) =
            (HashSet::new(), matches!(self.strategy(), Strategy::DynamicWeight | Strategy::Aggregated));
        self.cluster_affinities.iter().enumerate().try_for_each(|(at, affinity)| {
            let field = format!("placement.clusterAffinities.{at}");
            let is_named = affinity.affinity_name.as_ref().is_some_and(|name| !name.is_empty() && names.insert(name));
            require(is_named, &field, "give it an affinityName of its own")?;
            require(
                may_overflow || affinity.overflow_affinities.is_empty(),
                field,
                "overflowAffinities need dynamic weights or Aggregated",
            )
        })
    }

    pub(super) fn validate_spread(&self) -> Result<(), Invalid> {
        let mut fields = HashSet::new();
        self.spread_constraints.iter().enumerate().try_for_each(|(at, constraint)| {
            let field = format!("placement.spreadConstraints.{at}");
            require(
                constraint.spread_by_field.is_none() || constraint.spread_by_label.is_empty(),
                &field,
                "give either spreadByField or spreadByLabel",
            )?;
            require(
                constraint.max_groups == 0 || constraint.max_groups >= constraint.min_groups,
                &field,
                "maxGroups is below minGroups",
            )?;
            require(
                constraint.field().is_none_or(|field| fields.insert(field)),
                field,
                "there is already a constraint by this field",
            )
        })?;
        require(
            fields.is_empty() || fields.contains(&SpreadField::Cluster),
            "placement.spreadConstraints",
            "one of them must be by cluster",
        )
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
