mod retain;
mod status;

use k8s_openapi::api::core::v1::Pod;

use super::{checks::phase_is, native::native};
use crate::{Handler, Health, Object, Replicas, Requirements, Result, conditions};

pub(super) fn handler() -> Handler {
    native::<Pod>()
        .interpret_replica(|pod| Ok(Replicas::new(1, Requirements::of_pod(pod.get("spec"))?)))
        .interpret_dependency(|pod, dependencies| dependencies.add_pod(pod.get("spec")))
        .interpret_status(|pod| status::RULES.reflect(pod))
        .aggregate_status(status::aggregate)
        .interpret_health(health)
        .retain(retain::retain)
}

fn health(pod: &Object<'_>) -> Result<Health> {
    if !pod.at("spec.schedulingGates").is_empty() {
        return Ok(Health::held("it has scheduling gates"));
    }
    let status = pod.get("status");
    Ok(match status.get("phase").name()? {
        Some("Running") => Health::of_condition(conditions::is_true(status, "Ready")?, status, "Ready")?,
        phase => phase_is(phase, "Succeeded"),
    })
}

#[cfg(test)]
mod tests {
    use crate::testing::TestRequest;

    fn pod(body: &str) -> TestRequest {
        TestRequest::new("v1", "Pod", body)
    }

    #[test]
    fn it_is_healthy_when_it_has_succeeded_or_runs_ready() {
        assert!(pod("status: {phase: Succeeded}").is_healthy());
        assert!(pod("status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}").is_healthy());
        assert!(!pod("status: {phase: Running}").is_healthy() && !pod("status: {phase: Pending}").is_healthy());
    }

    #[test]
    fn a_gated_pod_is_held_on_purpose() {
        assert!(pod("{spec: {schedulingGates: [{name: quota}]}, status: {phase: Pending}}").is_healthy());
    }

    #[test]
    fn it_is_one_replica_and_is_never_revised() {
        assert_eq!(pod("{}").answer("InterpretReplica")["replicas"], 1);
        assert!(pod("{}").with("replicas", "2").refusal("ReviseReplica").contains("Pod does not offer ReviseReplica"));
    }
}
