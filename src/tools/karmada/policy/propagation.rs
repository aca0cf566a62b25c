//! PropagationPolicy and ClusterPropagationPolicy.

use std::num::NonZero;

use serde::{Deserialize, de::IgnoredAny};

use super::{
    placement::Placement,
    selection::ResourceSelector,
    spec::{Invalid, PolicySpec, require},
};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct PropagationSpec {
    resource_selectors: Vec<ResourceSelector>,
    propagate_deps: bool,
    pub placement: Placement,
    pub priority: i32,
    pub scheduler_name: Option<String>,
    failover: Failover,
    preemption: Option<Preemption>,
    pub suspension: Suspension,
    _association: bool,
    _dependent_overrides: Vec<String>,
    _conflict_resolution: Option<ConflictResolution>,
    _activation_preference: Option<Activation>,
    _preserve_resources_on_deletion: bool,
    _schedule_priority: Option<IgnoredAny>,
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

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Failover {
    application: Option<ApplicationFailover>,
    _cluster: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct ApplicationFailover {
    _decision_conditions: DecisionConditions,
    _purge_mode: Option<PurgeMode>,
    _grace_period_seconds: Option<NonZero<u32>>,
    _state_preservation: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct DecisionConditions {
    _toleration_seconds: u32,
}

#[derive(Deserialize)]
enum PurgeMode {
    #[serde(alias = "Immediately")]
    Directly,
    #[serde(alias = "Graciously")]
    Gracefully,
    Never,
}

impl PropagationSpec {
    /// Karmada's webhook turns it on for a ServiceImport.
    pub fn propagates_dependencies(&self) -> bool {
        self.propagate_deps || self.resource_selectors.iter().any(|selector| selector.kind == "ServiceImport")
    }

    pub fn fails_over(&self) -> bool {
        self.failover.application.is_some()
    }
}

impl PolicySpec for PropagationSpec {
    const KIND: &str = "PropagationPolicy";

    fn selectors(&self) -> &[ResourceSelector] {
        &self.resource_selectors
    }

    fn validate(&self) -> Result<(), Invalid> {
        require(!self.resource_selectors.is_empty(), "resourceSelectors", "give at least one")?;
        require(
            self.propagates_dependencies() || !self.fails_over(),
            "failover.application",
            "this needs `propagateDeps: true`",
        )?;
        let all_are_named = self.resource_selectors.iter().all(|selector| selector.name.is_some());
        require(
            all_are_named || self.preemption != Some(Preemption::Always),
            "preemption",
            "Always needs a name in every selector",
        )?;
        self.placement.validate_affinities()?;
        self.placement.validate_spread()
    }
}
