//! Kueue in a member decides when a queued job runs, and on which nodes.

use std::collections::BTreeMap;

use super::{
    note::{Hold, Note},
    paths::Kept,
};
use crate::{
    Field, Health, Keep, Object, Patch, Result, conditions,
    json::{Path, Pick, Step},
};

/// Where the kinds that Kueue knows have the field. Kubeflow's jobs use the second, and a RayService the third.
const SUSPEND: [&str; 3] = ["spec.suspend", "spec.runPolicy.suspend", "spec.rayClusterConfig.suspend"];
/// Its webhook sets this at creation for a queue that dispatches to other clusters, and it cannot change.
const MANAGED_BY: [&str; 2] = ["spec.managedBy", "spec.runPolicy.managedBy"];
/// What it writes into each pod template on admitting a job, and takes back on stopping it. See `podset.Merge`.
const ASSIGNED: [[&str; 2]; 5] = [
    ["metadata", "labels"],
    ["metadata", "annotations"],
    ["spec", "nodeSelector"],
    ["spec", "tolerations"],
    ["spec", "schedulingGates"],
];
/// Its webhook gates the pod templates of an elastic job, at creation only.
const ELASTIC_GATE: &str = "kueue.x-k8s.io/elastic-job";

/// Kueue queues a CronJob's Jobs, and never the CronJob, whose `suspend` is its user's.
pub(super) fn is_queued(object: &Object<'_>) -> bool {
    !object.label("kueue.x-k8s.io/queue-name").is_empty() && object.get("kind").as_str() != Some("CronJob")
}

/// The path of the field that suspends it.
pub(super) fn suspension(object: &Object<'_>) -> Option<&'static str> {
    SUSPEND.into_iter().find(|path| object.at(path).as_bool() == Some(true))
}

/// What waits for quota is not held on purpose: another cluster may have some, and a copy that runs must not make way.
pub(crate) fn unless_waiting(health: Health, object: &Object<'_>) -> Health {
    let is_kueues =
        |(_, gate): (_, Field<'_>)| gate.get("name").as_str().is_some_and(|name| name.starts_with("kueue.x-k8s.io/"));
    let has_ended = |name| conditions::is_true(object.get("status"), name).unwrap_or(false);
    let is_waiting = health.is_held
        && (object.at("spec.schedulingGates").children().any(is_kueues)
            || suspension(object).is_some() && (is_queued(object) || Note::of(object).hold == Some(Hold::Kept)))
        && !["Complete", "Completed", "Succeeded"].into_iter().any(has_ended);
    if is_waiting { Health::new(false, "it waits for the member's queue to admit it") } else { health }
}

pub(super) fn retain(desired: &Object<'_>, observed: &Object<'_>, patch: &mut Patch) -> Result<()> {
    // To reset `suspend` would start a job that has no quota, or stop one that was admitted.
    patch.because("the member's Kueue decides when it runs").unnoted();
    SUSPEND.iter().try_for_each(|path| patch.keep(path, Keep::Exactly, desired, observed))?;
    MANAGED_BY.iter().try_for_each(|path| patch.keep(path, Keep::WhereUnset, desired, observed))?;

    let mut templates = BTreeMap::new();
    find_pod_templates(observed.get("spec"), &Path::dotted("spec"), &mut templates);
    let is_admitted = is_admitted(observed, templates.values().copied());
    patch.because("the member's Kueue assigned it");
    // Under partial admission, a Job runs with as many pods as there was quota for.
    if is_admitted && desired.annotation("kueue.x-k8s.io/job-min-parallelism").exists() {
        ["spec.parallelism", "spec.completions"]
            .iter()
            .try_for_each(|path| patch.keep(path, Keep::Exactly, desired, observed))?;
    }
    let mut keep = |path: &Path, when| Kept::new(path, when).apply(desired, observed, patch);
    for template in templates.keys() {
        if desired.find(template)?.is_empty() {
            // Kueue writes out a pod template that the job had left to its operator, such as a RayJob's submitter.
            is_admitted.then(|| keep(template, Keep::Always)).transpose()?;
        } else if is_admitted {
            ASSIGNED.iter().try_for_each(|[parent, key]| keep(&template.join(parent).join(key), Keep::Exactly))?;
        } else {
            let gate = Pick { field: "name".to_owned(), value: ELASTIC_GATE.to_owned() };
            keep(&template.join("spec").join("schedulingGates").then(Step::Pick(gate)), Keep::Always)?;
        }
    }
    Ok(())
}

/// A kind that omits a false `suspend` shows it by Kueue's label. A Deployment has neither, since Kueue gates its pods.
fn is_admitted<'a>(observed: &Object<'_>, mut templates: impl Iterator<Item = Field<'a>>) -> bool {
    match SUSPEND.iter().find_map(|path| observed.at(path).as_bool()) {
        Some(is_suspended) => !is_suspended,
        None => templates.any(|template| template.at("metadata.labels").get("kueue.x-k8s.io/podset").exists()),
    }
}

/// Finds the paths of the pod templates below a field, each with one template that is there.
fn find_pod_templates<'a>(field: Field<'a>, path: &Path, found: &mut BTreeMap<Path, Field<'a>>) {
    if field.at("spec.containers").is_list() {
        found.insert(path.clone(), field);
        return;
    }
    for (key, child) in field.children().filter(|(_, child)| !child.is_scalar()) {
        find_pod_templates(child, &if field.is_list() { path.then(Step::Every) } else { path.join(key) }, found);
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{TestRequest, yaml};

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

    fn jobs(suspend: &str, pod: &str) -> String {
        format!("{{suspend: {suspend}, jobs: [{{name: a, template: {{spec: {{containers: [], {pod}}}}}}}]}}")
    }

    #[test]
    fn an_admitted_job_stays_on_the_nodes_of_its_flavor_and_a_waiting_one_takes_the_templates() {
        let widget = TestRequest::widget("", &queued(&jobs("true", "nodeSelector: {arch: arm}")));
        let assigned = "nodeSelector: {pool: spot}, tolerations: [{key: spot}]";
        let sent = |request: &TestRequest, suspend| {
            request.retained(&format!("spec: {}", jobs(suspend, assigned)))["spec"].take()
        };
        assert_eq!(sent(&widget, "false"), yaml(&jobs("false", assigned)));
        let retry = widget.after_conflict_with(&format!("spec: {}", jobs("false", assigned)));
        assert_eq!(
            [sent(&widget, "true"), sent(&retry, "true")],
            [0, 1].map(|_| yaml(&jobs("true", "nodeSelector: {arch: arm}")))
        );
    }

    #[test]
    fn a_waiting_job_keeps_the_gate_and_the_manager_that_kueue_gave_it_at_creation() {
        let created =
            jobs("true, managedBy: kueue.x-k8s.io/multikueue", "schedulingGates: [{name: kueue.x-k8s.io/elastic-job}]");
        let widget = TestRequest::widget("", &queued(&jobs("true", "")));
        assert_eq!(widget.retained(&format!("spec: {created}"))["spec"], yaml(&created));
    }

    #[test]
    fn a_pod_template_that_kueue_wrote_out_stays_while_the_job_runs() {
        let observed = "{submitter: {metadata: {labels: {kueue.x-k8s.io/podset: submitter}}, spec: {containers: []}}}";
        assert_eq!(
            TestRequest::widget("", &queued("{}")).retained(&format!("spec: {observed}"))["spec"],
            yaml(observed)
        );
    }

    #[test]
    fn a_queued_deployment_still_takes_a_new_node_selector() {
        let spec = |pool: &str| format!("{{template: {{spec: {{containers: [], nodeSelector: {{pool: {pool}}}}}}}}}");
        let deployment = TestRequest::new("apps/v1", "Deployment", &queued(&spec("new")));
        assert_eq!(deployment.retained(&format!("spec: {}", spec("old")))["spec"], yaml(&spec("new")));
    }

    #[test]
    fn a_job_that_was_admitted_in_part_keeps_its_parallelism_until_it_is_stopped() {
        let body = queued("{parallelism: 8}")
            .replace("labels", "annotations: {kueue.x-k8s.io/job-min-parallelism: '2'}, labels");
        let parallelism = |suspend| {
            let observed = format!("spec: {{parallelism: 2, suspend: {suspend}}}");
            TestRequest::new("batch/v1", "Job", &body).retained(&observed)["spec"]["parallelism"].take()
        };
        assert_eq!([parallelism(false), parallelism(true)], [2, 8]);
    }

    #[test]
    fn what_waits_for_quota_is_unhealthy_in_every_kind_that_a_suspension_would_hold() {
        for (api_version, kind, spec) in [
            ("batch/v1", "Job", "{suspend: true}"),
            ("jobset.x-k8s.io/v1alpha2", "JobSet", "{suspend: true}"),
            ("kubeflow.org/v1", "PyTorchJob", "{runPolicy: {suspend: true}}"),
            ("ray.io/v1", "RayCluster", "{suspend: true}"),
            ("sparkoperator.k8s.io/v1beta2", "SparkApplication", "{suspend: true}"),
        ] {
            let is_healthy = |body: &str| TestRequest::new(api_version, kind, body).is_healthy();
            assert!(is_healthy(&format!("spec: {spec}")) && !is_healthy(&queued(spec)), "{kind}");
        }
        assert!(
            !TestRequest::new("v1", "Pod", "spec: {schedulingGates: [{name: kueue.x-k8s.io/admission}]}").is_healthy()
        );
    }

    #[test]
    fn a_job_that_completed_as_it_was_stopped_is_not_run_again() {
        let job = queued("{suspend: true}, status: {conditions: [{type: Complete, status: 'True'}]}");
        assert!(TestRequest::new("batch/v1", "Job", &job).is_healthy());
    }
}
