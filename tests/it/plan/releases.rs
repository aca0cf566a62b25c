//! What `--karmada-version` changes.

use serde_json::json;

use super::*;
use crate::command::read;

fn sized(replicas: u32, pod: &str) -> String {
    web(pod).replace("replicas: 6", &format!("replicas: {replicas}"))
}

#[test]
fn shares_and_completions_round_as_the_release_rounds_them() {
    let replicas = |flags| column(&planned(&sized(3, ""), &format!("--clusters a=3,b=1 {flags}")), "replicas");
    assert_eq!(
        ["", "--karmada-version 1.16", "--karmada-version v1.15.9"].map(replicas),
        [json!([2, 1]), json!([2, 1]), json!([3, 0])]
    );

    let job = object("batch/v1/Job", "sweep", "spec: {parallelism: 4, completions: 7}");
    let completions = |flags| column(&planned(&job, &format!("--clusters a=3,b=1 {flags}")), "completions");
    assert_eq!(["", "--karmada-version 1.15"].map(completions), [json!([5, 2]), json!([6, 1])]);
}

#[test]
fn before_1_16_chance_breaks_a_tie_whatever_the_uid() {
    let (input, flags) =
        (sized(4, "").replace("name: web", "name: web, uid: b"), "--clusters a,b,c --karmada-version 1.15");
    let web = planned(&input, flags);
    let said =
        json!([column(&web, "replicas"), column(&web, "orReplicas"), web["tieIsRandom"], web["tieDependsOnUid"]]);
    assert_eq!(said, json!([[2, 1, 1], [1, 2, 2], true, false]));
    assert!(plan(&input, flags).ok().contains("Chance decides"));
}

#[test]
fn before_1_16_a_stopped_workload_goes_to_every_member() {
    let stopped = sized(0, "containers: [{resources: {requests: {cpu: 1}}}]");
    let stays_away =
        |release| plan(&stopped, &format!("--clusters a,b --karmada-version {release}")).ok().contains("to no member");
    assert_eq!(["1.15", "1.16"].map(stays_away), [false, true]);
}

#[test]
fn overrides_say_what_they_assume_only_where_the_release_matters_and_is_not_named() {
    let overrides = |flags| plan(&read("examples/manifests/shop.yaml"), &format!("--overrides --clusters {flags}"));
    let [assumed, new, old, even] =
        ["a=3,b=1", "a=3,b=1 --karmada-version 1.16", "a=3,b=1 --karmada-version 1.15", "a=2,b=1"].map(overrides);
    assert!(
        assumed.stderr.contains("assumes Karmada 1.16 or later") && assumed.stderr.contains("Deployment default/web")
    );
    assert!([&new, &old, &even].iter().all(|ran| !ran.stderr.contains("assumes")));
    let job = object("batch/v1/Job", "sweep", "spec: {completionMode: Indexed, parallelism: 4, completions: 7}");
    assert!(plan(&job, "--overrides --clusters a=3,b=1").stderr.contains("assumes"), "its completions differ");
    assert!(assumed.stdout == new.stdout && new.ok() != old.ok());
}

#[test]
fn a_field_or_a_value_is_refused_by_a_release_that_lacks_it() {
    let with = |more: &str| policy_with("p", DEPLOYMENTS, "", &format!("propagateDeps: true, {more}"));
    let application = |rest| with(&format!("failover: {{application: {{decisionConditions: {{}}, {rest}}}}}"));
    let overflow = format!(
        "clusterAffinities: [{{affinityName: a, exclude: [a], overflowAffinities: [{{affinityName: b}}]}}], {DYNAMIC}"
    );
    for (input, refusing, accepting) in [
        (application("purgeMode: Immediately"), "1.19", "1.18"),
        (application("purgeMode: Graciously, gracePeriodSeconds: 5"), "1.19", "1.11"),
        (application("purgeMode: Directly"), "1.14", "1.15"),
        (application("purgeMode: Gracefully"), "1.14", "1.15"),
        (application("statePreservation: {rules: []}"), "1.11", "1.12"),
        (with("failover: {cluster: {}}"), "1.14", "1.15"),
        (with("preserveResourcesOnDeletion: false"), "1.11", "1.12"),
        (with("schedulePriority: {priorityClassSource: KubePriorityClass, priorityClassName: a}"), "1.12", "1.13"),
        (policy("p", DEPLOYMENTS, "workloadAffinity: {}"), "1.16", "1.17"),
        (policy("p", DEPLOYMENTS, &overflow), "1.17", "1.18"),
        (policy("p", DEPLOYMENTS, "clusterTolerations: [{operator: Lt}]"), "1.18", "1.17"),
        (policy("p", "{apiVersion: v1, kind: Pod, namespace: other}", ""), "1.17", "1.16"),
        (override_in_b(DEPLOYMENTS, "fieldOverrider: [{fieldPath: /a}]"), "1.11", "1.12"),
    ] {
        plan(&input, &format!("--clusters a --karmada-version {refusing}")).fails(1, "spec.");
        plan(&input, &format!("--clusters a --karmada-version {accepting}")).ok();
    }
}

#[test]
fn a_kind_that_only_karmada_revises_is_divided_from_the_release_that_does() {
    let profile = "apiVersion: dragoman/v1alpha1\nkind: Profile\ntarget: {group: apps.kruise.io, kind: UnitedDeployment}\nreplicas: {path: spec.replicas}\nskip: [ReviseReplica]";
    let folder = Folder::new().with("profiles/united.yaml", profile);
    let input = object("apps.kruise.io/v1alpha1/UnitedDeployment", "web", "spec: {replicas: 6}");
    let replicas = |release| {
        let line = format!("plan -f - --profiles profiles --clusters a,b -o json --karmada-version {release}");
        column(&folder.pipe(&input, &line).json()["objects"][0], "replicas")
    };
    assert_eq!(["1.14", "1.15"].map(replicas), [json!([6, 6]), json!([3, 3])]);
}

#[test]
fn before_1_15_every_policy_tolerates_a_cluster_that_is_not_ready() {
    let taint = "spec: {taints: [{key: cluster.karmada.io/not-ready, effect: NoExecute}]}";
    let input = web("") + &policy("p", DEPLOYMENTS, "") + &object("cluster.karmada.io/v1alpha1/Cluster", "a", taint);
    let placement = |release| planned(&input, &format!("--karmada-version {release}"))["placement"].take();
    assert_eq!(["1.14", "1.15"].map(placement), ["known", "unschedulable"]);
}
