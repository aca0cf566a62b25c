//! Most of a Job is immutable, and a member refuses the whole update if any of that differs.

use crate::{Keep, Object, Patch, Result};

const GENERATED_LABELS: [&str; 4] =
    ["controller-uid", "job-name", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-name"];
/// What may change in the pod template of a Job that has never started, as each parent's path with its keys.
const SCHEDULING_DIRECTIVES: [(&str, &[&str]); 3] = [
    ("spec.template.metadata", &["labels", "annotations"]),
    ("spec.template.spec", &["nodeSelector", "tolerations", "schedulingGates", "affinity"]),
    ("spec.template.spec.affinity", &["nodeAffinity"]),
];
const LABELS: &str = "spec.template.metadata.labels";

pub(super) fn retain(desired: &Object<'_>, observed: &Object<'_>, patch: &mut Patch) -> Result<()> {
    patch.because("the member generated it from its own uid").unnoted();
    patch.keep("spec.selector.matchLabels", Keep::Always, desired, observed)?;
    for label in GENERATED_LABELS {
        patch.keep(&format!("{LABELS}[{label:?}]"), Keep::Always, desired, observed)?;
    }
    if !is_elastic(desired)? && observed.get("spec").exists() {
        // Karmada divides `completions` again whenever the shares move, and the member would refuse the new number.
        patch.because("a Job's completions are immutable").immutable().unnoted();
        patch.keep("spec.completions", Keep::Exactly, desired, observed)?;
    }
    if observed.at("spec.template").exists() { keep_pod_template(desired, observed, patch) } else { Ok(()) }
}

fn keep_pod_template(desired: &Object<'_>, observed: &Object<'_>, patch: &mut Patch) -> Result<()> {
    let keep_entries = |parent: &str, is_kept: &dyn Fn(&str) -> bool, patch: &mut Patch| {
        let keys = desired.at(parent).entries()?.chain(observed.at(parent).entries()?).map(|(key, _)| key);
        keys.filter(|key| is_kept(key)).try_for_each(|key| {
            patch.keep(&format!("{parent}[{}]", serde_json::Value::from(key)), Keep::Exactly, desired, observed)
        })
    };
    let is_injected = listed_items(observed)? > listed_items(desired)?;
    patch.because("a Job's pod template is immutable").immutable();
    // A retry needs the template's own lists to tell that something was injected.
    if !is_injected {
        patch.unnoted();
    }
    for (parent, directives) in SCHEDULING_DIRECTIVES {
        keep_entries(parent, &|key| !directives.contains(&key), patch)?;
    }
    // Kueue clears the start time of a Job that it stops, so this can end, and the template's values then count again.
    if observed.at("spec.suspend").bool()? != Some(true) || observed.at("status.startTime").exists() {
        patch.because("the Job has started, so its pod template is immutable").immutable();
        for (parent, directives) in SCHEDULING_DIRECTIVES {
            keep_entries(parent, &|key| directives.contains(&key) && key != "labels", patch)?;
        }
        keep_entries(LABELS, &|label| !GENERATED_LABELS.contains(&label), patch)?;
    } else if is_injected {
        // An injector that misses its mark would add its container again, and the member would refuse that.
        patch.because("it may have been injected along with what cannot change");
        for parent in [LABELS, "spec.template.metadata.annotations", "spec.template.spec.nodeSelector"] {
            let is_added = |key: &str| !desired.at(parent).get(key).exists() && !GENERATED_LABELS.contains(&key);
            keep_entries(parent, &is_added, patch)?;
        }
    }
    Ok(())
}

/// Counts the items of the lists that admission adds to. The API server's defaults add none.
fn listed_items(job: &Object<'_>) -> Result<usize> {
    let pod = job.at("spec.template.spec");
    let mut count = pod.get("volumes").items()?.count();
    for container in pod.get("containers").items()?.chain(pod.get("initContainers").items()?) {
        count += 1 + container.get("env").items()?.count();
    }
    Ok(count)
}

/// An Indexed Job may be resized, as long as all its indexes then run at once.
fn is_elastic(job: &Object<'_>) -> Result<bool> {
    let is_indexed = job.at("spec.completionMode").str()? == Some("Indexed");
    Ok(is_indexed && job.at("spec.completions").count()? == Some(job.at("spec.parallelism").count()?.unwrap_or(1)))
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use crate::testing::{TestRequest, yaml};

    fn job(spec: &str) -> TestRequest {
        TestRequest::new("batch/v1", "Job", &format!("spec: {spec}"))
    }

    #[test]
    fn the_generated_selector_and_a_started_pod_template_are_the_members() {
        let spec = "{selector: {matchLabels: {uid: a}}, template: {metadata: {labels: {uid: a}}, spec: {nodeSelector: {pool: spot}}}}";
        let desired = job("{template: {spec: {hostNetwork: true}}}");
        assert_eq!(desired.retained(&format!("spec: {spec}"))["spec"], yaml(spec));
    }

    #[test]
    fn completions_change_only_in_an_elastic_indexed_job() {
        let completions =
            |spec, observed| job(spec).retained(&format!("spec: {observed}"))["spec"]["completions"].take();
        assert_eq!(completions("{parallelism: 2, completions: 533}", "{completions: 400}"), 400);
        assert_eq!(completions("{parallelism: 5, completions: 5}", "{completions: 4}"), 4);
        assert_eq!(completions("{parallelism: 2, completions: 5, completionMode: Indexed}", "{completions: 4}"), 4);
        assert_eq!(completions("{parallelism: 5, completions: 5, completionMode: Indexed}", "{completions: 4}"), 5);
        assert_eq!(completions("{completions: 5}", "{parallelism: 2}"), Value::Null);
    }

    #[test]
    fn only_a_job_that_has_never_started_takes_new_scheduling_directives() {
        let desired = job(
            "{template: {metadata: {labels: {tier: new}}, spec: {hostname: new, nodeSelector: {zone: b}, affinity: {nodeAffinity: {a: 2}, podAffinity: {a: 2}}}}}",
        );
        let template = "{metadata: {labels: {job-name: x, tier: old}}, spec: {subdomain: old, tolerations: [{key: a}], schedulingGates: [{name: added}]}}";
        let sent = |status: &str| {
            let observed = format!("{{spec: {{suspend: true, template: {template}}}, status: {status}}}");
            desired.retained(&observed)["spec"]["template"].take()
        };
        let expected = "{metadata: {labels: {job-name: x, tier: new}}, spec: {subdomain: old, nodeSelector: {zone: b}, affinity: {nodeAffinity: {a: 2}}}}";
        assert_eq!(sent("{}"), yaml(expected));
        assert_eq!(sent("{startTime: '2026-01-01T00:00:00Z'}"), yaml(template));
    }

    #[test]
    fn an_injectors_mark_stays_beside_its_container_while_the_job_waits() {
        let annotations = |containers: &str| {
            let desired = job("{template: {metadata: {annotations: {tier: new}}, spec: {containers: [{name: app}]}}}");
            let template =
                format!("{{metadata: {{annotations: {{tier: old, mesh: done}}}}, spec: {{containers: {containers}}}}}");
            let mut sent = desired.retained(&format!("spec: {{suspend: true, template: {template}}}"));
            sent["spec"]["template"]["metadata"]["annotations"].take()
        };
        assert_eq!(annotations("[{name: app}, {name: mesh}]"), yaml("{tier: new, mesh: done}"));
        assert_eq!(annotations("[{name: app}]"), yaml("{tier: new}"));
    }

    #[test]
    fn a_retry_does_not_write_back_the_node_selector_of_a_job_that_was_stopped_meanwhile() {
        let running = "spec: {template: {spec: {nodeSelector: {pool: spot}}}}";
        let retry = job("{template: {spec: {}}}").after_conflict_with(running);
        assert_eq!(retry.retained("spec: {suspend: true, template: {spec: {}}}")["spec"], yaml("template: {spec: {}}"));
    }
}
