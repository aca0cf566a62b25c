//! The parts of Karmada's bindings and Works that hold its interpreters' answers.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use serde::{Deserialize, Serialize};
use serde_json::{Value, value::RawValue};

use super::policy::{ClusterAffinity, Placement, Strategy};
use crate::gvk::{Gvk, qualified};

pub(crate) const WORK_GROUP: &str = "work.karmada.io";
pub(crate) const BINDING_KINDS: [&str; 2] = ["ResourceBinding", "ClusterResourceBinding"];
/// The labels that tie a Work to its binding.
pub(crate) const BINDING_IDS: [&str; 2] =
    ["resourcebinding.karmada.io/permanent-id", "clusterresourcebinding.karmada.io/permanent-id"];

/// Each cluster's share, by its name.
pub(crate) type Shares = BTreeMap<String, i32>;

/// Names a template.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Reference {
    pub api_version: String,
    pub kind: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub namespace: String,
    pub name: String,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Metadata {
    pub namespace: String,
    pub name: String,
    pub labels: BTreeMap<String, String>,
    pub annotations: BTreeMap<String, String>,
    #[serde(rename = "deletionTimestamp")]
    pub deleted_at: Option<String>,
}

/// Any object, read for its metadata alone.
#[derive(Deserialize)]
pub(crate) struct Named {
    #[serde(default)]
    pub metadata: Metadata,
}

#[derive(Deserialize)]
pub(crate) struct Binding {
    pub metadata: Metadata,
    pub spec: BindingSpec,
    #[serde(default)]
    pub status: BindingStatus,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct BindingSpec {
    pub resource: Template,
    #[serde(default)]
    pub replicas: i32,
    #[serde(default)]
    pub replica_requirements: Value,
    #[serde(default)]
    pub components: Vec<Value>,
    #[serde(default)]
    pub clusters: Vec<Target>,
    /// None where the object only follows others.
    #[serde(default, deserialize_with = "Placement::recorded")]
    pub placement: Option<Placement>,
    #[serde(default)]
    pub propagate_deps: bool,
    #[serde(default)]
    pub required_by: Vec<Requirer>,
    #[serde(default)]
    pub failover: Value,
    pub preserve_resources_on_deletion: Option<bool>,
    #[serde(default)]
    suspension: Suspension,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Suspension {
    dispatching: bool,
    dispatching_on_clusters: Value,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Template {
    #[serde(flatten)]
    pub reference: Reference,
    #[serde(default)]
    pub uid: String,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Target {
    pub name: String,
    #[serde(default)]
    pub replicas: i32,
}

/// A binding of the same namespace whose object this one follows.
#[derive(Debug, Deserialize)]
pub(crate) struct Requirer {
    pub name: String,
    #[serde(default)]
    pub clusters: Vec<Target>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct BindingStatus {
    pub aggregated_status: Vec<StatusItem>,
    scheduler_observing_affinity_name: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct StatusItem {
    pub cluster_name: String,
    pub status: Option<Box<RawValue>>,
    #[serde(default)]
    pub applied: bool,
    /// Why the Work could not be applied.
    #[serde(default)]
    pub applied_message: String,
    #[serde(default)]
    pub health: String,
}

/// One member's copy of a template.
#[derive(Debug, Deserialize)]
pub(crate) struct Work {
    pub metadata: Metadata,
    spec: WorkSpec,
}

#[derive(Debug, Deserialize)]
struct WorkSpec {
    #[serde(default)]
    workload: Workload,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Workload {
    manifests: Vec<Box<RawValue>>,
}

impl Reference {
    pub fn gvk(&self) -> Gvk<'_> {
        Gvk::new(&self.api_version, &self.kind)
    }

    pub fn qualified_kind(&self) -> String {
        qualified(&self.kind, self.gvk().group)
    }

    pub fn is_secret(&self) -> bool {
        self.gvk().is("", "Secret")
    }

    /// `namespace/name`, or the name alone.
    pub fn namespaced_name(&self) -> String {
        if self.namespace.is_empty() { self.name.clone() } else { format!("{}/{}", self.namespace, self.name) }
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind, self.namespaced_name())
    }
}

impl Metadata {
    /// What a binding and its Works have in common.
    pub fn binding_id(&self) -> Option<&str> {
        BINDING_IDS.iter().find_map(|label| self.labels.get(*label)).map(String::as_str)
    }
}

impl Binding {
    pub fn template(&self) -> &Reference {
        &self.spec.resource.reference
    }

    /// How its replicas are divided, if they are.
    pub fn division(&self) -> Option<Strategy<'_>> {
        Some(self.spec.placement.as_ref()?.strategy()).filter(|strategy| !matches!(strategy, Strategy::Duplicated))
    }

    /// The affinity under which it was scheduled. None if every cluster will do.
    pub fn affinity(&self) -> Option<&ClusterAffinity> {
        let (placement, observed) = (self.spec.placement.as_ref()?, &self.status.scheduler_observing_affinity_name);
        let mut named = placement.cluster_affinities.iter();
        let chosen = named.find(|affinity| observed.is_none() || affinity.affinity_name == *observed);
        chosen.or(placement.cluster_affinity.as_ref())
    }

    pub fn scheduled(&self) -> Shares {
        shares(&self.spec.clusters)
    }

    /// Where it follows others, with the share of the first that it follows there.
    pub fn borrowed(&self) -> Shares {
        self.spec.required_by.iter().rev().flat_map(|requirer| shares(&requirer.clusters)).collect()
    }

    pub fn status_in(&self, cluster: &str) -> Option<&StatusItem> {
        self.status.aggregated_status.iter().find(|item| item.cluster_name == cluster)
    }

    /// Whether changes to its Work are held back from a member. A deletion is not.
    pub fn is_suspended_in(&self, cluster: &str) -> bool {
        let Suspension { dispatching, dispatching_on_clusters } = &self.spec.suspension;
        let mut named = dispatching_on_clusters["clusterNames"].as_array().into_iter().flatten();
        *dispatching || named.any(|name| name == cluster)
    }

    /// Whether its Work has been suspended from the start, so that the member has no copy.
    pub fn was_never_sent_to(&self, cluster: &str) -> bool {
        self.is_suspended_in(cluster) && !self.status_in(cluster).is_some_and(|item| item.applied)
    }

    /// Whether a copy stays in its member when its Work is deleted.
    pub fn is_preserved(&self) -> bool {
        self.spec.preserve_resources_on_deletion == Some(true)
    }

    pub fn fails_over(&self) -> bool {
        self.spec.failover.get("application").is_some_and(Value::is_object)
    }
}

impl Work {
    pub fn cluster(&self) -> &str {
        self.metadata.namespace.trim_start_matches("karmada-es-")
    }

    /// The object as Karmada sends it to the member.
    pub fn manifest(&self) -> Value {
        self.spec.workload.manifests.first().map(|manifest| parsed(manifest)).unwrap_or_default()
    }

    /// The JSON pointers at which override policies, which Karmada applies last, have written.
    pub fn overridden(&self) -> Vec<String> {
        let policies = self.overrides();
        let overriders = policies.iter().filter_map(|policy| policy["overriders"]["plaintext"].as_array()).flatten();
        overriders.filter_map(|overrider| Some(overrider["path"].as_str()?.to_owned())).collect()
    }

    pub fn override_policies(&self) -> BTreeSet<String> {
        self.overrides().iter().filter_map(|policy| Some(policy["policyName"].as_str()?.to_owned())).collect()
    }

    fn overrides(&self) -> Vec<Value> {
        let applied = ["policy.karmada.io/applied-overrides", "policy.karmada.io/applied-cluster-overrides"];
        let recorded = applied.iter().filter_map(|key| self.metadata.annotations.get(*key));
        recorded.filter_map(|text| serde_json::from_str::<Vec<_>>(text).ok()).flatten().collect()
    }
}

fn shares(targets: &[Target]) -> Shares {
    targets.iter().map(|target| (target.name.clone(), target.replicas)).collect()
}

/// Objects are kept as text until they are needed, which takes far less memory.
pub(crate) fn parsed(raw: &RawValue) -> Value {
    serde_json::from_str(raw.get()).unwrap_or_default()
}
