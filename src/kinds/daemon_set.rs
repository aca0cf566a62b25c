use k8s_openapi::api::apps::v1::DaemonSet;

use super::{
    checks::{at_least, status_count},
    native::native,
    workload,
};
use crate::{Combine, Handler, Health, Object, Result, StatusRules};

const COUNTS: [&str; 7] = [
    "currentNumberScheduled",
    "desiredNumberScheduled",
    "updatedNumberScheduled",
    "numberAvailable",
    "numberUnavailable",
    "numberMisscheduled",
    "numberReady",
];

pub(super) fn handler() -> Handler {
    let rules = StatusRules::default().with(Combine::Count, &COUNTS).with_observed_generation();
    native::<DaemonSet>().interpret_dependency(workload::dependencies).status(rules).interpret_health(health)
}

fn health(set: &Object<'_>) -> Result<Health> {
    let desired = status_count(set, "desiredNumberScheduled")?;
    let updated = status_count(set, "updatedNumberScheduled")?;
    let available = status_count(set, "numberAvailable")?;
    let rollout = match workload::updates_on_delete(set)? {
        true => at_least(available, desired, "available"),
        false => at_least(updated, desired, "updated").and(at_least(available, updated, "available")),
    };
    Ok(Health::observed(set)?.and(rollout))
}

#[cfg(test)]
mod tests {
    use crate::testing::TestRequest;

    fn set(strategy: &str, counts: &str) -> TestRequest {
        TestRequest::new(
            "apps/v1",
            "DaemonSet",
            &format!(
                "{{spec: {{updateStrategy: {{type: {strategy}}}}}, status: {{desiredNumberScheduled: 2, {counts}}}}}"
            ),
        )
    }

    #[test]
    fn only_a_rolling_update_waits_for_updated_pods() {
        assert!(set("RollingUpdate", "updatedNumberScheduled: 2, numberAvailable: 2").is_healthy());
        assert!(!set("RollingUpdate", "numberAvailable: 2").is_healthy());
        assert!(set("OnDelete", "numberAvailable: 2").is_healthy());
        assert!(!set("OnDelete", "numberAvailable: 1").is_healthy());
    }

    #[test]
    fn counts_are_summed() {
        let status =
            set("OnDelete", "").aggregated(&["{numberReady: 1, desiredNumberScheduled: 3}", "{numberReady: 4}"]);
        assert_eq!([&status["numberReady"], &status["desiredNumberScheduled"]], [5, 3]);
    }
}
