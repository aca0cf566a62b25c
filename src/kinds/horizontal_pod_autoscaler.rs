use k8s_openapi::api::autoscaling::v2::HorizontalPodAutoscaler;

use super::native::native;
use crate::{Combine, Handler, StatusRules};

pub(super) fn handler() -> Handler {
    native::<HorizontalPodAutoscaler>().status(
        StatusRules::default()
            .with(Combine::Count, &["currentReplicas", "desiredReplicas"])
            .with(Combine::Latest, &["lastScaleTime"])
            .with(Combine::Lone, &["currentMetrics"])
            .with_conditions_that_karmada_drops(),
    )
}

#[cfg(test)]
mod tests {
    use crate::testing::{TestRequest, yaml};

    #[test]
    fn both_counts_are_summed() {
        let member = "{currentReplicas: 2, desiredReplicas: 3}";
        let status = TestRequest::new("autoscaling/v2", "HorizontalPodAutoscaler", "{}").aggregated(&[member, member]);
        assert_eq!(status, yaml("{currentReplicas: 4, desiredReplicas: 6}"));
    }
}
