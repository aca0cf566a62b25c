use k8s_openapi::api::policy::v1::PodDisruptionBudget;
use serde_json::Value;

use super::native::native;
use crate::{
    Handler, Result, Status,
    rules::{
        health::{at_least, observed, status_count},
        members::Report,
        status::{Combine, StatusRules},
    },
};

pub(super) fn handler() -> Handler {
    let rules = StatusRules::default()
        .with(Combine::Count, &["currentHealthy", "desiredHealthy", "disruptionsAllowed", "expectedPods"])
        .with(Combine::With(disrupted_pods), &["disruptedPods"])
        .with_observed_generation();
    native::<PodDisruptionBudget>().status(rules).interpret_health(|budget| {
        let (current, desired) = (status_count(budget, "currentHealthy")?, status_count(budget, "desiredHealthy")?);
        Ok(observed(budget)?.and(at_least(current, desired, "needed pods healthy")))
    })
}

/// Keyed `cluster/pod`, since pods of two members may share a name.
fn disrupted_pods(reports: &[Report<'_>]) -> Result<Option<Value>> {
    let mut pods = Status::new();
    for report in reports {
        for (pod, evicted_at) in report.value.entries()? {
            pods.insert(format!("{}/{pod}", report.cluster), evicted_at.to_value()?);
        }
    }
    Ok((!pods.is_empty()).then_some(pods.into()))
}

#[cfg(test)]
mod tests {
    use crate::testing::{TestRequest, yaml};

    fn budget(status: &str) -> TestRequest {
        TestRequest::new(
            "policy/v1",
            "PodDisruptionBudget",
            &format!("{{metadata: {{generation: 1}}, status: {{{status}}}}}"),
        )
    }

    #[test]
    fn disrupted_pods_are_keyed_by_cluster() {
        let member = "{expectedPods: 2, disruptedPods: {web-0: t}}";
        assert_eq!(
            budget("").aggregated(&[member, member]),
            yaml("{expectedPods: 4, disruptedPods: {m1/web-0: t, m2/web-0: t}}")
        );
    }

    #[test]
    fn zeros_that_no_controller_wrote_are_not_healthy() {
        assert!(!budget("currentHealthy: 0, desiredHealthy: 0").is_healthy());
        assert!(budget("observedGeneration: 1, currentHealthy: 2, desiredHealthy: 2").is_healthy());
        assert!(!budget("observedGeneration: 1, currentHealthy: 1, desiredHealthy: 2").is_healthy());
    }
}
