use k8s_openapi::api::apps::v1::ReplicaSet;

use super::{
    checks::{at_least, status_count},
    progress, workload,
};
use crate::{Combine, Handler, Health, Object, Result, StatusRules};

pub(super) fn handler() -> Handler {
    let rules = StatusRules::default()
        .with(
            Combine::Count,
            &["replicas", "readyReplicas", "availableReplicas", "fullyLabeledReplicas", "terminatingReplicas"],
        )
        .with(Combine::Lone, &["conditions"])
        .with_replicas(workload::replicas)
        .with_observed_generation();
    workload::scalable::<ReplicaSet>()
        .interpret_dependency(workload::dependencies)
        .status(rules.clone())
        .aggregate_status(move |template, members| {
            let mut status = rules.aggregate(template, members)?;
            progress::make_consistent(&mut status);
            progress::wait_for_lagging(&mut status, template, members, |counts, wanted| counts.available >= wanted)?;
            Ok(status)
        })
        .interpret_health(workload::held_at_zero(health))
}

fn health(set: &Object<'_>) -> Result<Health> {
    Ok(Health::observed(set)?.and(at_least(
        status_count(set, "availableReplicas")?,
        workload::replicas(set)?,
        "available",
    )))
}

#[cfg(test)]
mod tests {
    use crate::testing::TestRequest;

    fn set(available: i32) -> TestRequest {
        TestRequest::new(
            "apps/v1",
            "ReplicaSet",
            &format!(
                "{{metadata: {{generation: 1}}, spec: {{replicas: 2}}, status: {{observedGeneration: 1, availableReplicas: {available}}}}}"
            ),
        )
    }

    #[test]
    fn it_is_healthy_when_all_are_available() {
        assert!(set(2).is_healthy() && !set(1).is_healthy());
    }

    #[test]
    fn fully_labelled_and_terminating_replicas_are_summed() {
        let member = "{fullyLabeledReplicas: 2, terminatingReplicas: 1}";
        let status = set(0).aggregated(&[member, member]);
        assert_eq!([&status["fullyLabeledReplicas"], &status["terminatingReplicas"]], [4, 2]);
    }
}
