//! The ways in which a policy names clusters.

use std::{collections::HashSet, slice};

use serde::Deserialize;

use super::{
    labels::{Requirement, Selector},
    validation::Validation,
};
use crate::{
    karmada_alone::Release,
    tools::karmada::inventory::{Cluster, Description},
};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct ClusterAffinity {
    label_selector: Option<Selector>,
    field_selector: Option<FieldSelector>,
    pub cluster_names: Vec<String>,
    exclude: Vec<String>,
    /// Only an item of `clusterAffinities` or of the next has this.
    pub affinity_name: Option<String>,
    /// Further clusters, which take the replicas that do not fit. Only an item of `clusterAffinities` has them.
    pub overflow_affinities: Vec<ClusterAffinity>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct FieldSelector {
    match_expressions: Vec<Requirement>,
}

const ONLY_IN_TERMS: &str = "only an item of clusterAffinities has this key";

impl ClusterAffinity {
    /// None if that depends on labels or fields, and only the cluster's name is known.
    pub fn matches(&self, cluster: Cluster<'_>) -> Option<bool> {
        let lists = |names: &[String]| names.iter().any(|name| name == cluster.name);
        if lists(&self.exclude) || !self.cluster_names.is_empty() && !lists(&self.cluster_names) {
            return Some(false);
        }
        let Some(described) = cluster.description else {
            let by_labels = self.label_selector.as_ref().map_or(Some(true), Selector::constant);
            return by_labels.filter(|matches| !matches || self.fields().is_empty());
        };
        let label = |key: &str| described.labels.get(key).map(String::as_str);
        Some(
            self.label_selector.as_ref().is_none_or(|labels| labels.matches(label))
                && self.fields().iter().all(|requirement| admits(requirement, described)),
        )
    }

    fn fields(&self) -> &[Requirement] {
        self.field_selector.as_ref().map_or(&[], |fields| &fields.match_expressions)
    }

    /// As it stands anywhere but in `clusterAffinities`.
    pub(super) fn validate(&self, validation: &mut Validation) {
        self.validate_keys(validation);
        self.validate_fields(validation);
    }

    /// What the CRD asks. Karmada's webhook does not look at the target of a static weight.
    pub(super) fn validate_keys(&self, validation: &mut Validation) {
        validation.require(self.affinity_name.is_none(), "affinityName", ONLY_IN_TERMS);
        validation.require(self.overflow_affinities.is_empty(), "overflowAffinities", ONLY_IN_TERMS);
    }

    /// As an item of `clusterAffinities`, after others that have these `names`.
    pub(super) fn validate_term<'p>(&'p self, names: &mut HashSet<&'p str>, validation: &mut Validation) {
        let mut own_names = HashSet::from([self.validate_named(names, validation)]);
        let overflows = !self.overflow_affinities.is_empty();
        validation.since(Release::v1(18), overflows, "overflowAffinities");
        let selects = self.label_selector.is_some()
            || self.field_selector.is_some()
            || !(self.cluster_names.is_empty() && self.exclude.is_empty());
        validation.require(selects || !overflows, "overflowAffinities", "say which clusters come before these");
        validation.each("overflowAffinities", &self.overflow_affinities, |overflow, validation| {
            overflow.validate_named(&mut own_names, validation);
            validation.require(overflow.overflow_affinities.is_empty(), "overflowAffinities", ONLY_IN_TERMS);
        });
    }

    fn validate_named<'p>(&'p self, taken: &mut HashSet<&'p str>, validation: &mut Validation) -> &'p str {
        let name = self.affinity_name.as_deref().unwrap_or_default();
        if name.is_empty() || !taken.insert(name) {
            validation.require(false, "affinityName", "give it a name of its own");
        } else {
            validation.require_label_key(name, "affinityName");
            validation.require(name.len() <= 32, "affinityName", "it may have at most 32 characters");
        }
        self.validate_fields(validation);
        name
    }

    fn validate_fields(&self, validation: &mut Validation) {
        validation.each("fieldSelector.matchExpressions", self.fields(), |requirement, validation| {
            let is_field = ["provider", "region", "zone"].contains(&requirement.key.as_str());
            validation.require(is_field, "key", "must be provider, region or zone");
            let is_membership = ["In", "NotIn"].contains(&requirement.operator.as_str());
            validation.require(is_membership, "operator", "must be In or NotIn");
        });
    }
}

fn admits(requirement: &Requirement, Description { spec, .. }: &Description) -> bool {
    let own = match requirement.key.as_str() {
        "provider" => slice::from_ref(&spec.provider),
        "region" => slice::from_ref(&spec.region),
        "zone" => &spec.zones,
        _ => &[],
    };
    let mut own = own.iter().filter(|value| !value.is_empty());
    // Karmada compares zones by itself, and makes a label selector of the rest.
    let is_zone = requirement.key == "zone";
    let number = |text: &String| text.parse::<i64>().ok();
    match (requirement.operator.as_str(), requirement.values.as_slice()) {
        _ if !is_zone && !requirement.compiles() => false,
        ("In", values) => own.any(|value| values.contains(value)),
        ("NotIn", values) => !own.any(|value| values.contains(value)),
        ("Exists", _) => own.next().is_some(),
        ("DoesNotExist", _) => own.next().is_none(),
        (operator @ ("Gt" | "Lt"), [bound]) if !is_zone => {
            let both = own.next().and_then(number).zip(number(bound));
            both.is_some_and(|(value, bound)| if operator == "Gt" { value > bound } else { value < bound })
        }
        _ => false,
    }
}
