//! Workloads that run at full size in several members, as under Karmada's default placement, Duplicated.
//!
//! The request does not hold the placement. It shows in the count that each member was given.

use std::{cmp::Reverse, collections::BTreeSet, fmt, sync::Arc};

use crate::{Member, Object, Result, options::Counts};

const ANNOTATION: &str = "dragoman/counts";

/// Reads how many replicas a workload's spec asks for.
#[derive(Clone)]
pub(crate) struct Desired(Arc<ReadCount>);

type ReadCount = dyn Fn(&Object<'_>) -> Result<i32> + Send + Sync;

impl Desired {
    pub fn new(read: impl Fn(&Object<'_>) -> Result<i32> + Send + Sync + 'static) -> Self {
        Self(Arc::new(read))
    }

    /// None if it cannot be read, which InterpretReplica reports. A status can do without it.
    pub fn of(&self, workload: &Object<'_>) -> Option<i32> {
        (self.0)(workload).ok()
    }
}

impl fmt::Debug for Desired {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Desired")
    }
}

/// The position of the one member whose counts the template shows, if it does not show their sums.
pub(super) fn member_to_count(template: &Object<'_>, count: i32, members: &[Member<'_>]) -> Result<Option<usize>> {
    let annotation = template.annotation(ANNOTATION);
    let counts = match annotation.name()? {
        None => template.default_counts,
        Some("sum") => Counts::Sum,
        Some("per-copy") => Counts::PerCopy,
        Some(_) => return Err(annotation.expected("sum or per-copy")),
    };
    // Where members keep their own counts, those say nothing of the placement, and Karmada scales the template by their
    // sum.
    if counts == Counts::Sum || template.keeps_replicas()? {
        return Ok(None);
    }
    let is_duplicated = count > 0 && members.iter().any(|member| member.replicas() == Some(count));
    // Kubernetes leaves a zero out, so a count that any member has is one that all have.
    let fields = members.iter().flat_map(|member| member.status.children());
    let progress =
        fields.filter(|(key, value)| counts_progress(key) && value.as_int().is_some()).map(|(key, _)| key).collect();
    let copies = members.iter().enumerate().filter(|(_, member)| member.replicas() != Some(0));
    let least_advanced = copies.min_by_key(|(_, member)| advancement(member, count, &progress));
    Ok(least_advanced.filter(|_| is_duplicated).map(|(position, _)| position))
}

/// Orders copies from the least advanced: by their largest shortfall, then all their shortfalls, then their extra pods.
/// Of copies that are done, one that has the template's own count comes first, since that is what tools wait for.
fn advancement(member: &Member<'_>, template_count: i32, progress: &BTreeSet<&str>) -> impl Ord + use<> {
    let desired = member.replicas().unwrap_or(template_count);
    let count = |key: &str| member.status.get(key).count().ok().flatten().unwrap_or(0);
    let shortfalls = || progress.iter().map(|key| i64::from((desired - count(key)).max(0)));
    let behind = (shortfalls().max(), shortfalls().sum::<i64>(), count("replicas") - desired);
    (member.status.exists(), Reverse(behind), desired != template_count)
}

/// Whether a status field counts the replicas that have got somewhere, going by the names that Kubernetes made usual.
fn counts_progress(key: &str) -> bool {
    let key = key.to_ascii_lowercase();
    ["ready", "available", "updated", "uptodate"].iter().any(|word| key.starts_with(word))
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use crate::{
        options::{Counts, Options},
        testing::{TestRequest, yaml},
    };

    const DONE: &str = "{specReplicas: 4, replicas: 4, updatedReplicas: 4, readyReplicas: 4}";
    const PER_COPY: &str = "annotations: {dragoman/counts: per-copy}";

    fn deployment(metadata: &str) -> TestRequest {
        TestRequest::new("apps/v1", "Deployment", &format!("{{metadata: {{{metadata}}}, spec: {{replicas: 4}}}}"))
    }

    fn counts(template: &TestRequest, members: &[&str]) -> [Value; 3] {
        let status = template.aggregated(members);
        ["replicas", "updatedReplicas", "readyReplicas"].map(|key| status.get(key).cloned().unwrap_or(0.into()))
    }

    #[test]
    fn per_copy_counts_are_those_of_the_least_advanced_copy() {
        let beside_done = |other| counts(&deployment(PER_COPY), &[DONE, other]);
        assert_eq!(beside_done(DONE), [4, 4, 4]);
        assert_eq!(beside_done("{specReplicas: 4, replicas: 4, updatedReplicas: 4}"), [4, 4, 0]);
        assert_eq!(beside_done("{specReplicas: 4, replicas: 5, updatedReplicas: 1, readyReplicas: 5}"), [5, 1, 5]);
        assert_eq!(beside_done("{specReplicas: 4, replicas: 5, updatedReplicas: 4, readyReplicas: 5}"), [5, 4, 5]);
        assert_eq!(beside_done("null"), [0, 0, 0]);
    }

    #[test]
    fn a_copy_of_another_size_is_judged_by_its_own() {
        let before_done = |other| counts(&deployment(PER_COPY), &[other, DONE]);
        assert_eq!(before_done("{specReplicas: 1, replicas: 1, updatedReplicas: 1, readyReplicas: 1}"), [4, 4, 4]);
        assert_eq!(before_done("{specReplicas: 1, replicas: 1, updatedReplicas: 1}"), [1, 1, 0]);
        assert_eq!(before_done("{specReplicas: 0, replicas: 0}"), [4, 4, 4]);
    }

    #[test]
    fn divided_and_autoscaled_workloads_are_always_summed() {
        let half = "{specReplicas: 2, replicas: 2, updatedReplicas: 2, readyReplicas: 2}";
        assert_eq!(counts(&deployment(PER_COPY), &[half, half]), [4, 4, 4]);
        let autoscaled = format!("{PER_COPY}, labels: {{resourcetemplate.karmada.io/retain-replicas: 'true'}}");
        assert_eq!(counts(&deployment(&autoscaled), &[DONE, half]), [6, 6, 6]);
    }

    #[test]
    fn the_annotation_wins_over_the_flag_and_sum_is_the_default() {
        let flag = Options { counts: Counts::PerCopy, ..Options::default() };
        assert_eq!(counts(&deployment(""), &[DONE, DONE]), [8, 8, 8]);
        assert_eq!(counts(&deployment("").under(flag.clone()), &[DONE, DONE]), [4, 4, 4]);
        assert_eq!(counts(&deployment("annotations: {dragoman/counts: sum}").under(flag), &[DONE, DONE]), [8, 8, 8]);
        let refusal = deployment("annotations: {dragoman/counts: percopy}").refusal("AggregateStatus");
        assert!(refusal.contains("dragoman/counts") && refusal.contains("sum or per-copy"), "{refusal}");
    }

    #[test]
    fn a_profile_reflects_its_count_and_reports_per_copy_too() {
        let profile = "replicas: {path: spec.size}\nstatus: {sum: [size, ready], conditions: false}";
        let widget = TestRequest::widget(
            profile,
            &format!("{{metadata: {{{PER_COPY}}}, spec: {{size: 3}}, status: {{size: 1}}}}"),
        );
        assert_eq!(widget.reflected(), yaml("{size: 1, specReplicas: 3}"));
        let members = ["{specReplicas: 3, size: 3, ready: 3}", "{specReplicas: 3, size: 2}"];
        assert_eq!(widget.aggregated(&members), yaml("{size: 2, ready: 0}"));
    }

    #[test]
    fn an_entry_that_the_shown_copy_lacks_is_left_out_and_never_counts_zero() {
        let body = format!("{{metadata: {{{PER_COPY}}}, spec: {{replicas: 2}}}}");
        let machines = TestRequest::new("cluster.x-k8s.io/v1beta2", "MachineDeployment", &body);
        let at = |version, ready| {
            format!("{{specReplicas: 2, readyReplicas: {ready}, versions: [{{version: {version}, replicas: 2}}]}}")
        };
        assert_eq!(
            machines.aggregated(&[&at("new", 2), &at("old", 1)])["versions"],
            yaml("[{version: old, replicas: 2}]")
        );
    }
}
