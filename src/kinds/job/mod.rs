pub(crate) mod indexes;
mod retain;
mod status;

use k8s_openapi::api::batch::v1::Job;

pub(crate) use self::{
    indexes::{INDEX_OFFSET, is_indexed},
    status::AWAIT_FAILOVER,
};
use super::{checks::status_count, native::native, workload};
use crate::{Handler, Health, Object, Replicas, Requirements, Result, conditions};

pub(super) fn handler() -> Handler {
    native::<Job>()
        .interpret_dependency(workload::dependencies)
        .interpret_replica(|job| Ok(Replicas::new(replicas(job)?, Requirements::of_pod(workload::pod_spec(job))?)))
        // Only `parallelism` is revised. Karmada divides `completions` itself, afterwards.
        .revise_replica(|job, share, patch| {
            replicas(job)?;
            patch.set(&["spec", "parallelism"], share);
            Ok(())
        })
        .retain(retain::retain)
        .interpret_status(status::reflect)
        .aggregate_status(status::aggregate)
        .interpret_health(health)
}

/// No more pods run at once than there are completions.
fn replicas(job: &Object<'_>) -> Result<i32> {
    let parallelism = job.at("spec.parallelism").count()?.unwrap_or(1);
    Ok(job.at("spec.completions").count()?.map_or(parallelism, |completions| parallelism.min(completions)))
}

fn health(job: &Object<'_>) -> Result<Health> {
    if let Some(held) = Health::suspended(job).or((replicas(job)? == 0).then(Health::scaled_to_zero)) {
        return Ok(held);
    }
    let status = job.get("status");
    for failure in ["Failed", "FailureTarget"] {
        if conditions::is_true(status, failure)? {
            return Health::of_condition(false, status, failure);
        }
    }
    // Clusters before Kubernetes 1.24 do not count ready pods.
    let is_starting = status.get("ready").count()? == Some(0) && status_count(job, "succeeded")? == 0;
    Ok(match is_starting {
        _ if status.is_empty() => Health::no_status(),
        true => Health::new(false, "no pod is ready or has succeeded yet"),
        false => Health::new(true, "it has not failed"),
    })
}

#[cfg(test)]
mod tests {
    use crate::testing::{TestRequest, yaml};

    fn job(body: &str) -> TestRequest {
        TestRequest::new("batch/v1", "Job", body)
    }

    #[test]
    fn replicas_are_the_lesser_of_parallelism_and_completions() {
        let replicas = |spec| job(&format!("spec: {{{spec}}}")).answer("InterpretReplica")["replicas"].take();
        assert_eq!(
            [
                replicas(""),
                replicas("parallelism: 5"),
                replicas("parallelism: 5, completions: 3"),
                replicas("completions: 3")
            ],
            [1, 5, 3, 1]
        );
    }

    #[test]
    fn only_parallelism_is_revised() {
        assert_eq!(
            job("spec: {parallelism: 4, completions: 8}").revised(1)["spec"],
            yaml("{parallelism: 1, completions: 8}")
        );
    }

    #[test]
    fn it_is_healthy_until_it_is_bound_to_fail() {
        assert!(job("status: {active: 1}").is_healthy());
        assert!(!job("status: {active: 1, conditions: [{type: FailureTarget, status: 'True'}]}").is_healthy());
        assert!(!job("{}").is_healthy());
    }

    #[test]
    fn a_first_start_is_unhealthy_until_a_pod_is_ready_or_has_succeeded() {
        assert!(!job("status: {active: 2, ready: 0}").is_healthy());
        assert!(job("status: {active: 2, ready: 1}").is_healthy());
        assert!(job("status: {active: 2, ready: 0, succeeded: 1}").is_healthy());
    }

    #[test]
    fn a_job_that_is_held_on_purpose_is_healthy_with_any_status() {
        for spec in ["{suspend: true}", "{parallelism: 0}"] {
            assert!(
                ["null", "{ready: 0}"]
                    .iter()
                    .all(|status| job(&format!("{{spec: {spec}, status: {status}}}")).is_healthy())
            );
        }
    }
}
