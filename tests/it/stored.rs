//! What users have stored with a release must open in every later one.

use serde_json::json;

use crate::command::{Folder, in_repository, run};

#[test]
fn a_v1alpha1_profile_means_what_it_did() {
    assert_eq!(run("profile test tests/stored/profile-v1alpha1.yaml").ok(), "3 passed, 0 failed\n");
}

#[test]
fn reflected_statuses_aggregate_as_they_did() {
    let report = run("interpret -f examples/manifests/sweep.yaml --operation AggregateStatus --status-file tests/stored/reflected-job.yaml -o json").json();
    assert_eq!(report["objects"][0]["patched"]["status"], json!({"succeeded": 3, "completedIndexes": "0-1,400"}));
}

#[test]
fn reflected_statuses_of_different_releases_aggregate_together() {
    let report = run("interpret -f examples/manifests/shop.yaml --operation AggregateStatus --status-file tests/stored/reflected-workloads.yaml -o json").json();
    let status = &report["objects"][0]["patched"]["status"];
    assert_eq!([&status["replicas"], &status["conditions"][0]["message"]], [&json!(6), &json!("waiting for fra")]);
}

#[test]
fn a_record_of_version_1_still_has_earlier_dependencies_follow() {
    let report = run("interpret -f tests/stored/dependencies-v1.yaml --operation InterpretDependency -o json").json();
    let names = [0, 1].map(|at| report["objects"][0]["dependencies"][at]["name"].clone());
    assert_eq!(names, ["web-1", "web-2"]);
}

#[test]
fn a_note_of_version_1_still_says_who_suspended_a_copy() {
    let template = |name| {
        let metadata = json!({"name": name, "annotations": {"resourcetemplate.karmada.io/generation": "2"}});
        json!({"apiVersion": "helm.toolkit.fluxcd.io/v2", "kind": "HelmRelease", "metadata": metadata, "spec": {}})
    };
    let folder = Folder::new().with("templates.yaml", format!("{}\n---\n{}", template("podinfo"), template("redis")));
    let copies = in_repository("tests/stored/note-v1.yaml");
    let line = format!("interpret --operation Retain -f templates.yaml --observed-file {} -o json", copies.display());
    let report = folder.run(&line).json();
    assert_eq!(
        [0, 1].map(|at| report["objects"][at]["patched"]["spec"].clone()),
        [json!({"suspend": true}), json!({})]
    );
}

#[test]
fn a_note_of_version_1_still_says_that_a_queue_holds_a_job() {
    let metadata = json!({"name": "sweep", "annotations": {"resourcetemplate.karmada.io/generation": "2"}});
    let job = json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": metadata, "spec": {"suspend": false}});
    let copy = in_repository("tests/stored/note-v1-hold.yaml");
    let line = format!("interpret --operation Retain -f - --observed-file {} -o json", copy.display());
    assert_eq!(Folder::new().pipe(job.to_string(), &line).json()["objects"][0]["patched"]["spec"]["suspend"], true);
}
