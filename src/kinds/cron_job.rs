use k8s_openapi::api::batch::v1::CronJob;

use super::native::native;
use crate::{Combine, Handler, StatusRules};

pub(super) fn handler() -> Handler {
    let rules = StatusRules::default()
        .with(Combine::Join, &["active"])
        .with(Combine::Latest, &["lastScheduleTime", "lastSuccessfulTime"]);
    native::<CronJob>()
        .status(rules.reflecting_all())
        .interpret_dependency(|job, dependencies| dependencies.add_pod(job.at("spec.jobTemplate.spec.template.spec")))
}

#[cfg(test)]
mod tests {
    use crate::testing::{TestRequest, yaml};

    fn cron_job() -> TestRequest {
        TestRequest::new(
            "batch/v1",
            "CronJob",
            "spec: {jobTemplate: {spec: {template: {spec: {serviceAccountName: robot}}}}}",
        )
    }

    #[test]
    fn active_jobs_are_joined_and_the_latest_time_wins() {
        let members = [
            "{active: [{name: a}], lastScheduleTime: '2026-05-02T00:00:00Z'}",
            "{active: [{name: a}], lastScheduleTime: '2026-05-01T00:00:00Z'}",
        ];
        assert_eq!(
            cron_job().aggregated(&members),
            yaml("{active: [{name: a}, {name: a}], lastScheduleTime: '2026-05-02T00:00:00Z'}")
        );
    }

    #[test]
    fn the_job_templates_references_follow() {
        assert_eq!(cron_job().dependencies(), ["ServiceAccount/robot"]);
    }
}
