//! Most of a Job is immutable, and a member refuses the whole update if any of that differs.

use crate::{Keep, Object, Patch, Result};

const GENERATED_LABELS: [&str; 4] =
    ["controller-uid", "job-name", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-name"];
/// What may change in the pod spec of a Job that has never started, as each parent's path with its keys.
const SCHEDULING_DIRECTIVES: [(&str, &[&str]); 2] = [
    ("spec.template.spec", &["nodeSelector", "tolerations", "schedulingGates", "affinity"]),
    ("spec.template.spec.affinity", &["nodeAffinity"]),
];

pub(super) fn retain(desired: &Object<'_>, observed: &Object<'_>, patch: &mut Patch) -> Result<()> {
    patch.because("the member generated it from its own uid");
    patch.keep("spec.selector.matchLabels", Keep::Always, desired, observed)?;
    if !is_elastic(desired)? && observed.get("spec").exists() {
        // Karmada divides `completions` again whenever the shares move, and the member would refuse the new number.
        patch.because("a Job's completions are immutable").keep(
            "spec.completions",
            Keep::Exactly,
            desired,
            observed,
        )?;
    }

    patch.because("a Job's pod template is immutable");
    if observed.at("spec.suspend").bool()? != Some(true) || observed.at("status.startTime").exists() {
        return patch.keep("spec.template", Keep::Always, desired, observed);
    }
    for label in GENERATED_LABELS {
        patch.keep(&format!("spec.template.metadata.labels[{label:?}]"), Keep::Always, desired, observed)?;
    }
    for (parent, mutable) in SCHEDULING_DIRECTIVES {
        for (key, _) in desired.at(parent).entries()?.chain(observed.at(parent).entries()?) {
            if !mutable.contains(&key) {
                patch.keep(&format!("{parent}[{}]", serde_json::Value::from(key)), Keep::Exactly, desired, observed)?;
            }
        }
    }
    Ok(())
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
}
