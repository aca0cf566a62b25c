//! InferenceService. This follows components/predictor.go and inference_service_status.go of KServe 0.20.

mod parts;
mod references;

use crate::{Combine, Handler, Health, Object, Result, StatusRules, conditions};

pub(super) fn handler() -> Handler {
    Handler::new("serving.kserve.io", &["v1beta1"], "InferenceService")
        .interpret_component(parts::components)
        .interpret_dependency(references::add)
        .retain(|_, _, _| Ok(()))
        .status(status())
        .interpret_health(health)
}

/// KServe copies `observedGeneration` from the predictor's own workload, so that is not this object's generation.
fn status() -> StatusRules {
    let rules = |combine, keys: &[&str]| StatusRules::default().with(combine, keys);
    let revisions =
        ["latestCreatedRevision", "latestReadyRevision", "latestRolledoutRevision", "previousRolledoutRevision"];
    let part =
        rules(Combine::Same, &["url", "restUrl", "grpcUrl", "address", "traffic"]).with(Combine::Same, &revisions);
    let transitions = ["InvalidSpec", "BlockedByFailedLoad", "InProgress", "", "UpToDate"].map(Into::into);
    rules(Combine::Same, &["url", "address", "deploymentMode", "servingRuntimeName", "clusterServingRuntimeName"])
        .within_each("components", part)
        .within("modelStatus", rules(Combine::Worst(transitions.into()), &["transitionStatus"]))
        .following("modelStatus.transitionStatus", &["modelStatus"])
        .within_each(
            "canaryStatuses",
            rules(Combine::WorstOr(vec![false.into(), true.into()], false.into()), &["ready"]),
        )
        .with(Combine::Conditions, &["conditions"])
        .with_bad_when_true(&["Stopped"])
        .copying_lone_member()
}

/// With Deployments, Ready stays True while they keep their floor. With Knative it is Unknown while a new revision starts
/// and the last one serves. There is an address only once the service has served.
fn health(service: &Object<'_>) -> Result<Health> {
    if service.annotation("serving.kserve.io/stop").str()?.is_some_and(|stop| stop.eq_ignore_ascii_case("true")) {
        return Ok(Health::held("it is stopped"));
    }
    let status = service.get("status");
    let has_served =
        status.get("address").exists() && status.at("components.predictor.latestRolledoutRevision").exists();
    match conditions::find(status, "Ready")?.get("status").str()? {
        Some("Unknown") if has_served => Ok(Health::new(true, "its last revision serves while a new one starts")),
        ready => Health::of_condition(ready == Some("True"), status, "Ready"),
    }
}
