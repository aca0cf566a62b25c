use k8s_openapi::api::apps::v1::Deployment;
use serde_json::Value;

use super::{progress, workload};
use crate::{Combine, Handler, Health, Member, Object, Result, Status, StatusRules, conditions};

/// The reason with which Progressing says that a rollout has finished.
const FINISHED: &str = "NewReplicaSetAvailable";
/// The reason on which `kubectl rollout status` and kstatus give up.
const TOO_LATE: &str = "ProgressDeadlineExceeded";

pub(super) fn handler() -> Handler {
    let rules = StatusRules::default()
        .with(
            Combine::Count,
            &[
                "replicas",
                "updatedReplicas",
                "readyReplicas",
                "availableReplicas",
                "unavailableReplicas",
                "terminatingReplicas",
            ],
        )
        .with_conditions_that_karmada_drops()
        .with_replicas(workload::replicas)
        .with_observed_generation();
    workload::scalable::<Deployment>()
        .interpret_dependency(workload::dependencies)
        .status(rules.clone())
        .aggregate_status(move |template, members| aggregate(&rules, template, members))
        .interpret_health(workload::held_at_zero(health))
}

fn aggregate(rules: &StatusRules, template: &Object<'_>, members: &[Member<'_>]) -> Result<Status> {
    let mut status = rules.aggregate(template, members)?;
    progress::make_consistent(&mut status);
    // The tools look for a failure only in a generation that is observed.
    let has_failed = condition_with(&mut status, TOO_LATE).is_some();
    progress::wait_for_lagging(&mut status, template, members, |counts, wanted| {
        !has_failed && counts.updated >= wanted.max(counts.replicas) && counts.available >= counts.updated
    })?;
    let Some(progressing) = condition_with(&mut status, FINISHED) else { return Ok(status) };

    // Helm and Flux take that reason to mean that the whole rollout is over.
    let generation = template.generation()?;
    let mut unfinished = Vec::new();
    for member in members {
        let reason =
            conditions::find(member.status, "Progressing")?.get("reason").str()?.filter(|reason| *reason != FINISHED);
        if reason.is_some() || !rules.is_current(member, generation) {
            unfinished.push((member.cluster, reason.unwrap_or("ReplicaSetUpdated")));
        }
    }
    if let Some((_, reason)) = unfinished.first() {
        let clusters = conditions::list_clusters(unfinished.iter().map(|(cluster, _)| *cluster));
        progressing.insert("reason".to_owned(), (*reason).into());
        progressing.insert("message".to_owned(), format!("the rollout has not finished in {clusters}").into());
    }
    Ok(status)
}

fn condition_with<'s>(status: &'s mut Status, reason: &str) -> Option<&'s mut Status> {
    let conditions = status.get_mut("conditions")?.as_array_mut()?;
    let mut conditions = conditions.iter_mut().filter_map(Value::as_object_mut);
    conditions.find(|condition| condition.get("reason").is_some_and(|found| found == reason))
}

fn health(deployment: &Object<'_>) -> Result<Health> {
    if deployment.at("spec.paused").bool()? == Some(true) {
        return Ok(Health::observed(deployment)?.and(workload::rolled_out_but_for(i32::MAX, deployment)?));
    }
    // Old pods can keep the counts up while the new ones never start.
    let reason = conditions::find(deployment.get("status"), "Progressing")?.get("reason").str()?;
    let in_time = Health::new(reason != Some(TOO_LATE), "its progress deadline is exceeded");
    Ok(Health::observed(deployment)?.and(in_time).and(workload::rolled_out(deployment)?))
}

#[cfg(test)]
mod tests {
    use crate::testing::TestRequest;

    fn deployment(status: &str) -> TestRequest {
        TestRequest::new(
            "apps/v1",
            "Deployment",
            &format!("{{metadata: {{generation: 2}}, spec: {{replicas: 3}}, status: {{{status}}}}}"),
        )
    }

    fn member(template_generation: i32, reason: &str) -> String {
        format!(
            "{{generation: 7, observedGeneration: 7, resourceTemplateGeneration: {template_generation}, replicas: 2, unavailableReplicas: 1,
              conditions: [{{type: Progressing, status: 'True', reason: {reason}}}]}}"
        )
    }

    #[test]
    fn counts_are_summed() {
        let status = deployment("").aggregated(&[&member(2, "A"), &member(2, "A")]);
        assert_eq!([&status["replicas"], &status["unavailableReplicas"], &status["observedGeneration"]], [4, 2, 2]);
    }

    #[test]
    fn a_rollout_is_finished_only_when_every_member_is_current_and_says_so() {
        let finished = member(2, "NewReplicaSetAvailable");
        let reason = |other: &str| deployment("").aggregated(&[&finished, other])["conditions"][0]["reason"].take();
        assert_eq!(reason(&finished), "NewReplicaSetAvailable");
        assert_eq!(reason(&member(2, "NewReplicaSetCreated")), "NewReplicaSetCreated");
        assert_eq!(reason(&member(1, "NewReplicaSetAvailable")), "ReplicaSetUpdated");
        assert_eq!(reason("null"), "NotReported");
    }

    #[test]
    fn health_needs_the_generation_the_counts_and_the_deadline() {
        let rolled_out = "observedGeneration: 2, updatedReplicas: 3, availableReplicas: 3";
        assert!(deployment(rolled_out).is_healthy());
        assert!(!deployment("observedGeneration: 1, updatedReplicas: 3, availableReplicas: 3").is_healthy());
        assert!(!deployment("observedGeneration: 2, updatedReplicas: 2, availableReplicas: 3").is_healthy());
        assert!(!deployment("observedGeneration: 2, updatedReplicas: 3, availableReplicas: 2").is_healthy());
        assert!(
            !deployment(&format!(
                "{rolled_out}, conditions: [{{type: Progressing, status: 'False', reason: ProgressDeadlineExceeded}}]"
            ))
            .is_healthy()
        );
    }

    #[test]
    fn a_pause_holds_old_pods_back_and_they_must_still_serve() {
        let healthy = |available: i32| {
            let status = format!("{{replicas: 3, availableReplicas: {available}}}");
            TestRequest::new(
                "apps/v1",
                "Deployment",
                &format!("{{spec: {{replicas: 3, paused: true}}, status: {status}}}"),
            )
            .is_healthy()
        };
        assert!(healthy(3) && !healthy(2));
    }
}
