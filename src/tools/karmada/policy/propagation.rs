//! PropagationPolicy and ClusterPropagationPolicy.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    failover::Failover,
    placement::Placement,
    reading::{Policy, PolicySpec},
    selection::ResourceSelector,
    validation::Validation,
};
use crate::karmada_alone::Release;

/// The name under which karmada-scheduler runs, unless its flag gives another.
pub(crate) const DEFAULT_SCHEDULER: &str = "default-scheduler";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct PropagationSpec {
    resource_selectors: Vec<ResourceSelector>,
    propagate_deps: bool,
    pub placement: Placement,
    pub priority: i32,
    scheduler_name: String,
    pub failover: Failover,
    pub suspension: Suspension,
    pub dependent_overrides: Vec<String>,
    activation_preference: Option<Activation>,
    pub schedule_priority: Option<SchedulePriority>,
    /// It is about objects that another policy has claimed, and a plan takes each for new.
    preemption: Option<Preemption>,
    /// It is about deleting the template.
    preserve_resources_on_deletion: Option<bool>,
    /// It is about objects that the members have already.
    _conflict_resolution: Option<ConflictResolution>,
    /// Karmada never reads it.
    _association: bool,
}

#[derive(PartialEq, Eq, Deserialize)]
enum Preemption {
    Always,
    Never,
}

#[derive(Deserialize)]
enum ConflictResolution {
    Abort,
    Overwrite,
}

#[derive(Deserialize)]
enum Activation {
    Lazy,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct SchedulePriority {
    pub priority_class_name: String,
    _priority_class_source: PriorityClassSource,
}

#[derive(Deserialize)]
enum PriorityClassSource {
    KubePriorityClass,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Suspension {
    pub dispatching: bool,
    pub dispatching_on_clusters: SuspendedClusters,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct SuspendedClusters {
    pub cluster_names: Vec<String>,
}

impl PropagationSpec {
    /// Karmada's webhook turns it on for a ServiceImport.
    pub fn propagates_dependencies(&self) -> bool {
        let imports =
            |selector: &ResourceSelector| selector.names_kind("multicluster.x-k8s.io/v1alpha1", "ServiceImport");
        self.propagate_deps || self.resource_selectors.iter().any(imports)
    }

    pub fn is_lazy(&self) -> bool {
        self.activation_preference.is_some()
    }

    /// The scheduler that it names, unless that is the default one.
    pub fn other_scheduler(&self) -> Option<&str> {
        Some(self.scheduler_name.as_str()).filter(|name| !["", DEFAULT_SCHEDULER].contains(name))
    }
}

impl Policy<'_, PropagationSpec> {
    /// What Karmada merges into a template when this policy claims it.
    pub fn claim(&self) -> Value {
        let prefix = format!("{}.karmada.io", self.manifest.gvk().kind.to_lowercase());
        let (id, name) = (format!("{prefix}/permanent-id"), self.manifest.name());
        json!({"metadata": {
            "labels": {&id: self.manifest.label(&id).unwrap_or_default()},
            "annotations": {format!("{prefix}/name"): name, format!("{prefix}/namespace"): self.namespace()},
        }})
    }
}

impl PolicySpec for PropagationSpec {
    const KIND: &str = "PropagationPolicy";

    fn selectors(&self) -> &[ResourceSelector] {
        &self.resource_selectors
    }

    fn validate(&self, validation: &mut Validation) {
        validation.require(!self.resource_selectors.is_empty(), "resourceSelectors", "give at least one");
        validation.require(
            self.propagates_dependencies() || !self.failover.of_application(),
            "failover.application",
            "this needs `propagateDeps: true`",
        );
        let all_are_named = self.resource_selectors.iter().all(|selector| !selector.name.is_empty());
        validation.require(
            all_are_named || self.preemption != Some(Preemption::Always),
            "preemption",
            "Always needs a name in every selector",
        );
        validation.require(
            !self.suspension.dispatching || self.suspension.dispatching_on_clusters.cluster_names.is_empty(),
            "suspension",
            "give either dispatching or dispatchingOnClusters",
        );
        validation.since(Release::v1(12), self.preserve_resources_on_deletion.is_some(), "preserveResourcesOnDeletion");
        validation.since(Release::v1(13), self.schedule_priority.is_some(), "schedulePriority");
        validation.within("failover", Some(&self.failover), Failover::validate);
        validation.within("placement", Some(&self.placement), Placement::validate);
    }
}
