//! A FlinkDeployment's status and health.

use super::super::super::checks::not_stale;
use crate::{Combine, Field, Health, Member, Object, Result, Status, StatusExt, StatusRules};

// Each from worst to best.
#[rustfmt::skip]
const LIFECYCLE: [&str; 10] =
    ["FAILED", "ROLLING_BACK", "ROLLED_BACK", "DELETING", "DELETED", "CREATED", "UPGRADING", "SUSPENDED", "DEPLOYED", "STABLE"];
const JOB_MANAGER: [&str; 5] = ["ERROR", "MISSING", "DEPLOYING", "DEPLOYED_NOT_READY", "READY"];
#[rustfmt::skip]
const JOB: [&str; 11] = [
    "FAILED", "FAILING", "RESTARTING", "RECONCILING", "CREATED", "INITIALIZING", "CANCELLING", "SUSPENDED", "CANCELED",
    "RUNNING", "FINISHED",
];

pub(super) fn rules() -> StatusRules {
    let task_manager =
        StatusRules::default().with(Combine::Sum32, &["replicas"]).with(Combine::Same, &["labelSelector"]);
    StatusRules::default()
        .with(Combine::Worst(LIFECYCLE.map(Into::into).into()), &["lifecycleState"])
        .following("lifecycleState", &["reconciliationStatus", "clusterInfo"])
        .with(Combine::Worst(JOB_MANAGER.map(Into::into).into()), &["jobManagerDeploymentStatus"])
        .within("taskManager", task_manager)
        .with_conditions_that_karmada_drops()
        .with_observed_generation()
        .copying_lone_member()
        .finished_by(|template, members, status| {
            status.put("jobStatus", worst_job(template, members)?);
            status.put("error", error(members, status)?);
            Ok(())
        })
}

/// The worst job comes whole. One that is yet to report is RECONCILING, but a session cluster has no job to wait for.
fn worst_job(template: &Object<'_>, members: &[Member<'_>]) -> Result<Option<Status>> {
    let mut jobs = Vec::new();
    for job in members.iter().map(|member| member.status.get("jobStatus")) {
        match job.get("state").name()? {
            None if template.at("spec.job").exists() => jobs.push(("RECONCILING", None)),
            None if job.is_empty() => {}
            state => jobs.push((state.unwrap_or("FINISHED"), Some(job))),
        }
    }
    // A state that is not listed ranks worst.
    let worst = jobs.into_iter().min_by_key(|(state, _)| JOB.iter().position(|listed| listed == state));
    let unreported = |state: &str| Ok(Status::from_iter([("state".to_owned(), state.into())]));
    worst.map(|(state, job)| job.map_or_else(|| unreported(state), Field::to_map)).transpose()
}

/// A member that refuses a new spec stays STABLE, so any member's error shows, that of the worst first.
fn error<'a>(members: &[Member<'a>], status: &Status) -> Result<Option<&'a str>> {
    let (worst, mut errors) = (status.get("lifecycleState").and_then(|state| state.as_str()), Vec::new());
    for member in members {
        let is_better = member.status.get("lifecycleState").str()? != worst;
        errors.extend(member.status.get("error").name()?.map(|error| (is_better, error)));
    }
    Ok(errors.into_iter().min_by_key(|(is_better, _)| *is_better).map(|(_, error)| error))
}

/// This follows AbstractFlinkDeploymentObserver.java.
pub(super) fn health(deployment: &Object<'_>) -> Result<Health> {
    let (job, status) = (deployment.at("spec.job"), deployment.get("status"));
    if job.get("state").str()? == Some("suspended") {
        return Ok(Health::held("its job is suspended"));
    }
    let lifecycle = status.get("lifecycleState").str()?.unwrap_or_default();
    let verdict = match (status.get("jobManagerDeploymentStatus").name()?, status.at("jobStatus.state").name()?) {
        // A session cluster goes by its JobManager. Its job state is left over from a fault, or from an earlier job.
        (Some(manager), _) if !job.exists() => Health::new(
            manager == "READY" && matches!(lifecycle, "STABLE" | "ROLLED_BACK"),
            format!("it is {lifecycle}, and its JobManager is {manager}"),
        ),
        // A job that has ended or that its user cancelled would only run again elsewhere, but an upgrade ends one too.
        (_, Some(state @ ("FINISHED" | "CANCELLING" | "CANCELED"))) => Health::new(
            !matches!(lifecycle, "UPGRADING" | "ROLLING_BACK" | "SUSPENDED"),
            format!("it is {lifecycle}, and its job is {state}"),
        ),
        (_, Some(state)) => Health::new(state == "RUNNING", format!("its job is {state}")),
        (_, None) => Health::new(false, "it has not reported on its job yet"),
    };
    Ok(not_stale(deployment)?.and(verdict))
}

#[cfg(test)]
mod tests {
    use crate::testing::TestRequest;

    fn flink(body: &str) -> TestRequest {
        TestRequest::new("flink.apache.org/v1beta1", "FlinkDeployment", body)
    }

    #[test]
    fn a_session_cluster_whose_job_manager_is_deploying_is_unhealthy_whatever_its_old_job() {
        for state in ["RUNNING", "FINISHED", "CANCELED"] {
            let status =
                format!("lifecycleState: STABLE, jobManagerDeploymentStatus: DEPLOYING, jobStatus: {{state: {state}}}");
            assert!(!flink(&format!("status: {{{status}}}")).is_healthy(), "{state}");
        }
    }

    #[test]
    fn a_setting_may_be_padded_or_nested() {
        for slots in ["taskmanager.numberOfTaskSlots: '2 '", "taskmanager: {numberOfTaskSlots: 2}"] {
            let spec = format!("spec: {{job: {{parallelism: 5}}, flinkConfiguration: {{{slots}}}}}");
            assert_eq!(flink(&spec).answer("InterpretReplica")["replicas"], 4, "{slots}");
        }
    }
}
