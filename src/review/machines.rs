//! Cluster API's MachineDeployment.

use crate::{Object, Result, rules::rolling::RollingUpdate};

pub(super) const MACHINE_DEPLOYMENT: &str = "MachineDeployment.cluster.x-k8s.io";

/// A MachineDeployment's rolling update, at either version; none under OnDelete.
pub(crate) fn machine_strategy(object: &Object<'_>) -> Result<Option<RollingUpdate>> {
    let strategy = Some(object.at("spec.rollout.strategy"))
        .filter(|strategy| strategy.exists())
        .unwrap_or(object.at("spec.strategy"));
    let rolls = strategy.get("type").str()? != Some("OnDelete");
    rolls.then(|| RollingUpdate::ONE_BY_ONE.overridden_by(strategy.get("rollingUpdate"))).transpose()
}
