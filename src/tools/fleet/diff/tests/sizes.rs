//! Copies that are deleted, and workloads that grow or shrink.

use super::*;

const NEEDY: &str = "template: {spec: {containers: [{resources: {requests: {cpu: 50m}}}]}}";

#[test]
fn a_draft_that_counts_zero_deletes_every_copy_that_is_not_preserved() {
    let draft = |more: &str| {
        let dump =
            Dump::default().with(POOL, &format!("spec: {{{NEEDY}}}"), &format!("placement: {{}}, {UNCOUNTED}, {more}"));
        harms(&dump.profiled("replicas: {path: spec.shards, default: 0}, podTemplate: spec.template"))
    };
    assert_eq!(draft(""), ["ams, fra"]);
    assert!(draft("preserveResourcesOnDeletion: true").is_empty());
    // Suspension holds back no deletion, but a copy that was never sent cannot be deleted.
    assert_eq!(draft("suspension: {dispatching: true}, members: [{clusterName: fra, applied: true}]"), ["fra"]);
}

#[test]
fn a_script_that_revises_is_asked_for_zero_once_components_are_registered() {
    const JOB_SET: &str = "jobset.x-k8s.io/v1alpha2/JobSet";
    let jobs = |count| format!("{{replicatedJobs: [{{name: a, replicas: {count}, template: {{spec: {{}}}}}}]}}");
    let clusters = ["ams", "fra"].map(|name| format!("{{name: {name}, replicas: 3, sent: {}}}", jobs(3))).join(", ");
    let beside = |other: &str| {
        let dump = Dump::default()
            .with(JOB_SET, &format!("spec: {}", jobs(6)), &format!("replicas: 6, clusters: [{clusters}], {DIVIDED}"))
            .with_lua(JOB_SET, &["replicaResource", "replicaRevision"])
            .with("batch.volcano.sh/v1alpha1/Job", "spec: {}", other);
        dump.says(Consequence::Harm, "")
    };
    assert_eq!(beside("placement: {}, components: [{name: b}]"), ["ams 3 → 0, fra 3 → 0"]);
    assert!(beside("placement: {}").is_empty());
    assert_eq!(beside(""), ["ams 3 → 0, fra 3 → 0"]);
}

#[test]
fn a_profile_that_reads_the_wrong_field_is_measured_by_the_one_that_has_been_divided() {
    let dump = Dump::default()
        .with(POOL, "spec: {replicas: 6}", &format!("replicas: 6, {HALVES}, {DIVIDED}"))
        .with_webhook("dragoman", "[InterpretReplica, ReviseReplica]");
    for default in [2, 6] {
        let misspelt = dump.profiled(&format!("replicas: {{path: spec.replica, default: {default}, divisible: true}}"));
        assert_eq!(harms(&misspelt), ["ams 3 → 6, fra 3 → 6"]);
    }
    assert!(harms(&dump.profiled("replicas: {path: spec.replicas, divisible: true}")).is_empty());
}

#[test]
fn a_resize_that_is_not_dispatched_is_no_harm() {
    let members = "members: [{clusterName: ams, applied: true}, {clusterName: fra, applied: true}]";
    let binding = format!("{UNCOUNTED}, {DIVIDED}, {members}, suspension: {{dispatching: true}}");
    let findings = Dump::default().with(ROLLOUT, "spec: {replicas: 6}", &binding).registering();
    assert!(harms(&findings).is_empty());
    assert_eq!(said(&findings, Consequence::Change, "dispatching resumes"), ["ams 6 → 3, fra 6 → 3"]);
}

#[test]
fn a_member_loses_its_own_count_when_nobody_retains_it() {
    let body = "metadata: {labels: {resourcetemplate.karmada.io/retain-replicas: 'true'}}, spec: {replicas: 6}";
    let binding =
        format!("replicas: 6, {HALVES}, {DIVIDED}, members: [{{clusterName: ams, status: {{specReplicas: 9}}}}]");
    let leave = |kind| {
        harms(
            &Dump::default()
                .with(kind, body, &binding)
                .with_webhook("dragoman", "[Retain, InterpretReplica]")
                .leaving(),
        )
    };
    assert_eq!(leave("apps/v1/StatefulSet"), ["ams 9 → 3"]);
    assert!(leave("apps/v1/Deployment").is_empty());
}

#[test]
fn a_count_of_zero_without_requirements_sends_a_divided_workload_to_every_candidate() {
    let binding = format!("replicas: 1, clusters: [{{name: ams, replicas: 1}}], {DIVIDED}");
    let dump =
        Dump::default().with(POOL, "spec: {replicas: 1}", &binding).with_webhook("dragoman", "[InterpretReplica]");
    assert_eq!(harms(&dump.profiled("replicas: {path: spec.replica, default: 0}")), ["fra 0 → 1"]);
}

#[test]
fn a_script_that_revises_obeys_the_stale_share_of_a_newly_counted_object() {
    let dump = || Dump::default().with(ROLLOUT, "spec: {replicas: 6}", &format!("{UNCOUNTED}, placement: {{}}"));
    assert_eq!(dump().with_lua(ROLLOUT, &["replicaRevision"]).says(Consequence::Harm, "scaled to 0").len(), 1);
    assert!(dump().says(Consequence::Harm, "").is_empty());
}

#[test]
fn an_older_karmada_rounds_shares_down_and_keeps_a_workload_of_zero_in_its_members() {
    let registry = Registry::builtin().unwrap();
    let handler = registry.handler("argoproj.io/v1alpha1", "Rollout").unwrap();
    let rules = WebhookRules(vec![RuleWithOperations::of(&handler, handler.operations())]);
    let on_each_release = |count: i32, placement: &str| {
        let dump = Dump::default().with(
            ROLLOUT,
            &format!("spec: {{replicas: {count}, {NEEDY}}}"),
            &format!("{UNCOUNTED}, placement: {{{placement}}}"),
        );
        ["1.15", "1.16"].map(|release| {
            let proposal = Proposal { registry: &registry, rules: &rules, is_partial: false };
            harms(&super::super::compare(&dump.fleet_on(Some(release)), proposal, Also::Nothing).unwrap()).concat()
        })
    };
    let weights = "replicaScheduling: {weightPreference: {staticWeightList: [
        {targetCluster: {clusterNames: [ams]}, weight: 3}, {targetCluster: {clusterNames: [fra]}, weight: 2}]}}";
    assert_eq!(on_each_release(4, weights), ["ams 4 → 3, fra 4 → 1", "ams 4 → 2, fra 4 → 2"]);
    assert_eq!(on_each_release(0, ""), ["", "ams, fra"]);
}

#[test]
fn what_the_scheduler_cannot_place_today_is_not_resized_by_the_same_count() {
    let stuck = |binding: &str| {
        harms(&Dump::default().with("apps/v1/Deployment", "spec: {replicas: 99}", binding).registering())
    };
    assert!(stuck(&format!("replicas: 99, {HALVES}, {DIVIDED}")).is_empty());
    assert!(stuck("replicas: 99, placement: {clusterAffinity: {clusterNames: [absent]}}").is_empty());
}
