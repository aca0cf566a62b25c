//! The ways in which a policy names clusters.

use std::slice;

use serde::Deserialize;

use crate::{
    rules::selector::LabelSelector,
    tools::karmada::inventory::{Cluster, Description},
};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct ClusterAffinity {
    label_selector: Option<LabelSelector>,
    field_selector: Option<FieldSelector>,
    pub cluster_names: Vec<String>,
    exclude: Vec<String>,
    /// Only an item of `clusterAffinities` has this and the next.
    pub affinity_name: Option<String>,
    /// Further clusters, which take the replicas that do not fit.
    pub overflow_affinities: Vec<ClusterAffinity>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct FieldSelector {
    match_expressions: Vec<FieldRequirement>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FieldRequirement {
    key: ClusterField,
    operator: Membership,
    #[serde(default)]
    values: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
enum ClusterField {
    Provider,
    Region,
    Zone,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
enum Membership {
    In,
    NotIn,
}

impl ClusterAffinity {
    /// None if that depends on labels or fields, and only the cluster's name is known.
    pub fn matches(&self, cluster: Cluster<'_>) -> Option<bool> {
        let lists = |names: &[String]| names.iter().any(|name| name == cluster.name);
        if lists(&self.exclude) || !self.cluster_names.is_empty() && !lists(&self.cluster_names) {
            return Some(false);
        }
        let labels = self.label_selector.as_ref().filter(|labels| **labels != LabelSelector::default());
        let fields = self.field_selector.as_ref().map_or(&[][..], |fields| &fields.match_expressions);
        if labels.is_none() && fields.is_empty() {
            return Some(true);
        }
        let described = cluster.description?;
        Some(
            labels.is_none_or(|labels| labels.matches(|key| described.labels.get(key).map(String::as_str)))
                && fields.iter().all(|requirement| requirement.admits(described)),
        )
    }
}

impl FieldRequirement {
    fn admits(&self, Description { spec, .. }: &Description) -> bool {
        let own = match self.key {
            ClusterField::Provider => slice::from_ref(&spec.provider),
            ClusterField::Region => slice::from_ref(&spec.region),
            ClusterField::Zone => &spec.zones,
        };
        let is_listed = own.iter().any(|value| !value.is_empty() && self.values.contains(value));
        // Karmada cannot make a selector of an empty list, and then matches nothing. It reads zones in another way.
        let is_readable = self.key == ClusterField::Zone || !self.values.is_empty();
        is_readable && is_listed == (self.operator == Membership::In)
    }
}
