//! A queue that also holds the jobs which name none, as Kueue does under `manageJobsWithoutQueueName`.
//!
//! It leaves no mark on them, and a Job's template always states `suspend: false`. So it shows only in what it does: it
//! suspends a job at creation, and again whenever that is resumed.

use std::collections::BTreeSet;

use super::{
    note::{Hold, Note},
    queue::suspension,
};
use crate::{Keep, Object, Patch, Result, gvk::Gvk, rules::generation};

/// The groups of the kinds that Kueue suspends.
const GROUPS: [&str; 7] = [
    "batch",
    "jobset.x-k8s.io",
    "kubeflow.org",
    "ray.io",
    "sparkoperator.k8s.io",
    "trainer.kubeflow.org",
    "workload.codeflare.dev",
];

/// What becomes of a suspension that the member has and the template lacks, if a queue may have made it.
pub(super) fn hold(desired: &Object<'_>, observed: &Object<'_>) -> Result<Option<Hold>> {
    let [api_version, kind] = ["apiVersion", "kind"].map(|key| desired.get(key).as_str().unwrap_or_default());
    let may_be_queued = GROUPS.contains(&Gvk::new(api_version, kind).group) && kind != "CronJob";
    if !may_be_queued || suspension(observed).is_none() || suspension(desired).is_some() {
        return Ok(None);
    }
    let is_as_created = observed.at("metadata.generation").as_int() == Some(1);
    let is_same_template = generation::is_same_template(desired, observed) == Some(true);
    let is_held = Note::of(observed).hold.is_some()
        || observed.annotation("kueue.x-k8s.io/stopping").exists()
        // If nothing else explains this update, an override that suspended it may just have been removed.
        || is_as_created && is_same_template && gains_metadata(desired, observed)?;
    Ok(if is_held { Some(Hold::Kept) } else { (is_as_created || is_same_template).then_some(Hold::Lifted) })
}

pub(super) fn retain(desired: &Object<'_>, observed: &Object<'_>, patch: &mut Patch) -> Result<()> {
    patch.because("a queue in the member holds it");
    suspension(observed).map_or(Ok(()), |path| patch.keep(path, Keep::Always, desired, observed))
}

fn gains_metadata(desired: &Object<'_>, observed: &Object<'_>) -> Result<bool> {
    for map in ["labels", "annotations"] {
        let present: BTreeSet<_> = observed.get("metadata").get(map).entries()?.map(|(key, _)| key).collect();
        if desired.get("metadata").get(map).entries()?.any(|(key, _)| !present.contains(key)) {
            return Ok(true);
        }
    }
    Ok(false)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::testing::TestRequest;

    /// A Job that was suspended as it was created, and its template.
    struct Propagated {
        template: Value,
        member: Value,
    }

    impl Propagated {
        fn new() -> Self {
            let metadata = json!({"annotations": {"resourcetemplate.karmada.io/generation": "1"}});
            let template =
                json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": metadata, "spec": {"suspend": false}});
            let mut member = template.clone();
            json_patch::merge(&mut member, &json!({"metadata": {"generation": 1}, "spec": {"suspend": true}}));
            Self { template, member }
        }

        /// Whether the copy is suspended after this change to its template.
        fn update(&mut self, change: Value) -> bool {
            json_patch::merge(&mut self.template, &change);
            let mut desired = json!({"metadata": {"annotations": self.member["metadata"]["annotations"]}});
            json_patch::merge(&mut desired, &self.template);
            self.member = about(desired).with_value("observedObject", self.member.clone()).patched("Retain");
            json_patch::merge(&mut self.member, &json!({"metadata": {"generation": 2, "selfLink": null}}));
            self.member["spec"]["suspend"] == true
        }

        fn stays_suspended_by_the_member(&mut self) -> bool {
            self.member["spec"]["suspend"] = true.into();
            self.update(json!({}))
        }
    }

    fn about(job: Value) -> TestRequest {
        TestRequest::new("batch/v1", "Job", "{}").with_value("object", job)
    }

    fn spec(generation: &str, suspend: bool) -> Value {
        let metadata = json!({"annotations": {"resourcetemplate.karmada.io/generation": generation}});
        json!({"metadata": metadata, "spec": {"suspend": suspend}})
    }

    #[test]
    fn a_job_that_admission_suspended_stays_so_and_then_counts_as_waiting() {
        let mut job = Propagated::new();
        assert!(job.update(json!({"metadata": {"labels": {"team": "a"}}})) && job.update(spec("2", false)));
        assert!(!about(job.member).is_healthy());
    }

    #[test]
    fn a_suspension_that_may_be_the_templates_or_an_overrides_is_lifted_once() {
        for change in [json!({}), spec("2", false)] {
            let mut job = Propagated::new();
            assert!(!job.update(change) && job.stays_suspended_by_the_member());
        }
    }

    #[test]
    fn the_template_ends_a_hold_by_suspending_and_resuming_and_then_wins_against_the_member() {
        let mut job = Propagated::new();
        assert!(job.update(json!({"metadata": {"labels": {"team": "a"}}})) && job.update(spec("2", true)));
        assert!(!job.update(spec("3", false)) && !job.stays_suspended_by_the_member());
    }
}
