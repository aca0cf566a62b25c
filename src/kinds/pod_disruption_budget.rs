use k8s_openapi::api::policy::v1::PodDisruptionBudget;

use super::{
    checks::{at_least, status_count},
    native::native,
};
use crate::{Combine, Handler, Health, Member, Result, Status, StatusExt, StatusRules};

pub(super) fn handler() -> Handler {
    let rules = StatusRules::default()
        .with(Combine::Count, &["currentHealthy", "desiredHealthy", "disruptionsAllowed", "expectedPods"])
        .with_conditions_that_karmada_drops()
        .reflecting(&["disruptedPods"])
        .with_observed_generation();
    native::<PodDisruptionBudget>()
        .status(rules.clone())
        .aggregate_status(move |template, members| {
            let mut status = rules.aggregate(template, members)?;
            status.put("disruptedPods", disrupted_pods(members)?);
            Ok(status)
        })
        .interpret_health(|budget| {
            let (current, desired) = (status_count(budget, "currentHealthy")?, status_count(budget, "desiredHealthy")?);
            Ok(Health::observed(budget)?.and(at_least(current, desired, "needed pods healthy")))
        })
}

/// Keyed `cluster/pod`, since pods of two members may share a name.
fn disrupted_pods(members: &[Member<'_>]) -> Result<Option<Status>> {
    let mut pods = Status::new();
    for member in members {
        for (pod, evicted_at) in member.status.get("disruptedPods").entries()? {
            pods.insert(format!("{}/{pod}", member.cluster), evicted_at.to_value()?);
        }
    }
    Ok((!pods.is_empty()).then_some(pods))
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

    #[test]
    fn disruption_is_allowed_once_every_member_allows_it() {
        let [yes, no] = ["True", "False"].map(|state| {
            budget(&format!("conditions: [{{type: DisruptionAllowed, status: '{state}'}}]")).reflected().to_string()
        });
        let allowed = |members: &[&str]| budget("").aggregated(members)["conditions"][0]["status"].take();
        assert_eq!([allowed(&[&yes, &yes]), allowed(&[&yes, &no])], ["True", "False"]);
    }
}
