//! What a rolling update does to the fleet, when every member rolls at once.

mod planner;
mod simulator;

use serde::Serialize;

pub(crate) use self::simulator::Step;
use super::share::Share;
use crate::{
    Object, Result,
    gvk::Gvk,
    review::machine_strategy,
    rules::rolling::{Amount, Bounds, RollingUpdate},
};

/// More steps than anyone would read.
const MAX_STEPS: usize = 200;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Rollout {
    /// `machines` or `pods`.
    pub unit: &'static str,
    pub most_at_once: i64,
    pub fewest_available: i64,
    /// Empty where only the worst case is known.
    pub clusters: Vec<ClusterRollout>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ClusterRollout {
    pub name: String,
    #[serde(flatten)]
    pub bounds: Bounds,
    pub steps: Vec<Step>,
    /// Whether the rollout goes on beyond the last step.
    pub truncated: bool,
}

impl Rollout {
    /// None for a kind without rollouts, or one that rolls only as someone deletes its machines.
    pub(super) fn of(gvk: Gvk<'_>, object: &Object<'_>, shares: &[Share]) -> Result<Option<Self>> {
        let has_machines = gvk.is("cluster.x-k8s.io", "MachineDeployment");
        let update = if has_machines {
            machine_strategy(object)?
        } else {
            gvk.is("apps", "Deployment").then(|| deployment_strategy(object)).transpose()?
        };
        let Some(update) = update else { return Ok(None) };
        let bounds = |replicas: i64| update.bounds(i32::try_from(replicas).unwrap_or(i32::MAX));
        let drawn = shares.iter().filter(|share| has_machines && share.replicas > 0).map(|share| {
            let mut rollout = simulator::steps(bounds(share.replicas));
            let steps = rollout.by_ref().take(MAX_STEPS).collect();
            ClusterRollout {
                name: share.name.clone(),
                bounds: bounds(share.replicas),
                steps,
                truncated: rollout.next().is_some(),
            }
        });
        Ok(Some(Self {
            unit: if has_machines { "machines" } else { "pods" },
            most_at_once: shares.iter().map(|share| bounds(share.replicas).ceiling()).sum(),
            fewest_available: shares.iter().map(|share| bounds(share.replicas).floor()).sum(),
            clusters: drawn.collect(),
        }))
    }
}

fn deployment_strategy(object: &Object<'_>) -> Result<RollingUpdate> {
    match object.at("spec.strategy.type").str()? {
        Some("Recreate") => Ok(RollingUpdate { max_surge: Amount::Whole(0), max_unavailable: Amount::Percent(100.0) }),
        _ => RollingUpdate { max_surge: Amount::Percent(25.0), max_unavailable: Amount::Percent(25.0) }
            .overridden_by(object.at("spec.strategy.rollingUpdate")),
    }
}
