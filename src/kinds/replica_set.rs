use k8s_openapi::api::apps::v1::ReplicaSet;

use super::{native, workload};
use crate::{
    Handler,
    rules::{
        health::{at_least, observed, status_count},
        status::{Combine, StatusRules},
    },
};

pub(super) fn handler() -> Handler {
    let rules = StatusRules::default()
        .with(Combine::Count, &["replicas", "readyReplicas", "availableReplicas", "fullyLabeledReplicas"])
        .with_desired(workload::replicas)
        .with_observed_generation();
    native::<ReplicaSet>().scalable().pod_template().status(rules).interpret_health(|set| {
        Ok(observed(set)?.and(at_least(status_count(set, "availableReplicas")?, workload::replicas(set)?, "available")))
    })
}

#[cfg(test)]
mod tests {
    use crate::testing::Subject;

    fn set(available: i32) -> Subject {
        Subject::new(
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
    fn fully_labelled_replicas_are_summed() {
        assert_eq!(
            set(0).aggregated(&["fullyLabeledReplicas: 2", "fullyLabeledReplicas: 5"])["fullyLabeledReplicas"],
            7
        );
    }
}
