//! Kueue in a member decides when a queued job runs, and on which nodes.

use crate::{Keep, Object, Patch, Result};

/// On admitting a job, it writes the flavor's node selector and tolerations into the pod templates.
pub(super) const MANAGER: &str = "kueue";

/// Where the kinds that Kueue knows have the field. Kubeflow's jobs use the second, and a RayService the third.
const SUSPEND: [&str; 3] = ["spec.suspend", "spec.runPolicy.suspend", "spec.rayClusterConfig.suspend"];

/// Kueue queues a CronJob's Jobs, and never the CronJob, whose `suspend` is its user's.
pub(super) fn is_queued(object: &Object<'_>) -> bool {
    !object.label("kueue.x-k8s.io/queue-name").is_empty() && object.get("kind").as_str() != Some("CronJob")
}

/// Keeps the member's `suspend`. To reset it would start a job that has no quota, or stop one that was admitted.
pub(super) fn keep_suspension(desired: &Object<'_>, observed: &Object<'_>, patch: &mut Patch) -> Result<()> {
    patch.because("the member's Kueue decides when it runs").unnoted();
    SUSPEND.iter().try_for_each(|path| patch.keep(path, Keep::Exactly, desired, observed))
}

#[cfg(test)]
mod tests {
    use crate::testing::{KARMADA, TestRequest, yaml};

    fn queued(spec: &str) -> String {
        format!("{{metadata: {{labels: {{kueue.x-k8s.io/queue-name: team}}}}, spec: {spec}}}")
    }

    #[test]
    fn a_queued_object_of_any_kind_stays_suspended_or_admitted() {
        for (desired, observed) in [
            ("{}", "{suspend: true}"),
            ("{suspend: true}", "{suspend: false}"),
            ("{suspend: true}", "{}"),
            ("{}", "{runPolicy: {suspend: true}}"),
        ] {
            let spec = |body: &str| TestRequest::widget("", body).retained(&format!("spec: {observed}"))["spec"].take();
            assert_eq!(spec(&queued(desired)), yaml(observed));
            assert_eq!(spec(&format!("spec: {desired}")), yaml(desired));
        }
    }

    #[test]
    fn a_cron_job_with_the_label_can_still_be_suspended() {
        let cron_job = TestRequest::new("batch/v1", "CronJob", &queued("{suspend: true}"));
        assert_eq!(cron_job.retained("spec: {suspend: false}")["spec"]["suspend"], true);
    }

    #[test]
    fn an_admitted_job_stays_on_the_nodes_of_its_flavor() {
        let managers = [(KARMADA, "spec: {pod: {image: {}}}"), ("kueue", "spec: {pod: {nodeSelector: {}}}")];
        let observed = "spec: {pod: {image: a, nodeSelector: {pool: spot}}}";
        let retained = TestRequest::widget("", &queued("{pod: {image: a}}")).retained_from(observed, &managers);
        assert_eq!(retained["spec"], yaml(observed)["spec"]);
    }
}
