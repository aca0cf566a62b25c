use serde_json::{Value, json};

use super::*;
use crate::command::read;

/// Each rule's object, after its plaintext overriders.
fn overridden(object: &Value, policy: &Value) -> Vec<Value> {
    let apply = |rule: &Value| {
        let mut object = object.clone();
        let patch: json_patch::Patch =
            serde_json::from_str(&rule["overriders"]["plaintext"].to_string().replace("\"operator\"", "\"op\""))
                .unwrap();
        json_patch::patch(&mut object, &patch).unwrap();
        object
    };
    policy["spec"]["overrideRules"].as_array().unwrap().iter().map(apply).collect()
}

#[test]
fn overrides_give_an_indexed_job_disjoint_ranges_in_every_container() {
    let containers = json!([{"name": "a"}, {"name": "b", "env": [{"name": "X"}]}, {"name": "c", "env": [{"name": "JOB_COMPLETION_INDEX_OFFSET", "value": "0"}]}]);
    let spec = json!({"completionMode": "Indexed", "completions": 800, "parallelism": 4, "template": {"spec": {"initContainers": [{"name": "i"}], "containers": containers}}});
    let job = json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "sweep"}, "spec": spec});
    let policy = plan(&job.to_string(), "--clusters ams,fra --overrides -o json").json();
    for (at, (member, offset)) in overridden(&job, &policy).iter().zip(["0", "400"]).enumerate() {
        assert_eq!(member["spec"]["completions"], 400);
        assert_eq!(
            policy["spec"]["overrideRules"][at]["overriders"]["annotationsOverrider"][0]["value"],
            json!({"dragoman/index-offset": offset})
        );
        assert_eq!(
            member
                .to_string()
                .matches(&json!({"name": "JOB_COMPLETION_INDEX_OFFSET", "value": offset}).to_string())
                .count(),
            4
        );
    }
}

#[test]
fn no_ranges_are_printed_while_the_uid_decides_which_clusters_run_the_job() {
    let job = read("examples/manifests/sweep.yaml").replace("parallelism: 100", "parallelism: 2");
    assert_eq!(plan(&job, "--clusters a,b,c --overrides").fails(1, "depends on its UID").stdout, "");
}

#[test]
fn a_budget_is_shared_out_and_a_member_that_cannot_be_drained_is_named() {
    let shares = |limit: &str| {
        let ran = plan(
            &read("examples/manifests/shop.yaml").replace("minAvailable: 4", limit),
            "--clusters ams=2,fra=1 --overrides -o json",
        );
        let stuck = ran.stderr.contains("fra could not be drained");
        (
            overridden(&json!({"spec": {}}), &ran.json())
                .iter()
                .map(|budget| budget["spec"].clone())
                .collect::<Value>(),
            stuck,
        )
    };
    assert_eq!(shares("minAvailable: 4"), (json!([{"minAvailable": 3}, {"minAvailable": 1}]), false));
    assert_eq!(shares("minAvailable: 5"), (json!([{"minAvailable": 3}, {"minAvailable": 2}]), true));
    assert_eq!(shares("maxUnavailable: 1"), (json!([{"maxUnavailable": 1}, {"maxUnavailable": 0}]), true));
}

#[test]
fn a_percentage_is_no_remedy_for_a_member_with_one_pod() {
    let remedy = |clusters| found(&read("examples/manifests/shop.yaml"), clusters, "remedy")[0].to_string();
    assert!(remedy("--clusters a,b").contains("percentage") && !remedy("--clusters a=5,b=1").contains("percentage"));
}

#[test]
fn the_printed_overrides_clear_the_warnings() {
    let input = read("examples/manifests/shop.yaml") + "---\n" + &read("examples/manifests/sweep.yaml");
    let overrides = plan(&input, "--clusters a,b --overrides").ok();
    assert_eq!(codes(&input, "--clusters a,b").len(), 2);
    plan(&format!("{input}---\n{overrides}"), "--clusters a,b --strict").ok();
}

/// What `--overrides` gives each cluster at a pointer, having checked that this clears the warning.
fn mended(input: &str, code: &str, template: Value, pointer: &str) -> Value {
    assert_eq!(codes(input, ""), [code]);
    plan(&format!("{input}---\n{}", plan(input, "--overrides").ok()), "--strict").ok();
    let copies = overridden(&template, &plan(input, "--overrides -o json").json());
    copies.iter().map(|copy| copy.pointer(pointer).unwrap().clone()).collect()
}

#[test]
fn a_partition_is_shared_out_so_that_as_many_pods_update_as_in_one_cluster() {
    let set = |partition| {
        let spec = format!("spec: {{replicas: 12, updateStrategy: {{rollingUpdate: {{partition: {partition}}}}}}}");
        object("apps/v1/StatefulSet", "db", &spec)
            + &policy("p", "{apiVersion: apps/v1, kind: StatefulSet}", &DIVIDED.replace("a, b", "a, b, c"))
    };
    assert!(plan(&set(9), "").ok().contains("no pod ever updates"));
    let (template, pointer) =
        (json!({"spec": {"updateStrategy": {"rollingUpdate": {}}}}), "/spec/updateStrategy/rollingUpdate/partition");
    assert_eq!(mended(&set(9), "partition-copied", template, pointer), json!([3, 3, 3]));
    assert!(codes(&set(0), "").is_empty() && codes(&set(12), "").is_empty());

    let of_nine = plan(&set(9), "--overrides").ok();
    for (partition, meant) in [(0, 12), (6, 6), (12, 0)] {
        let stale = found(&format!("{}---\n{of_nine}", set(partition)), "", "message");
        let message = format!(
            "overrides replace partition {partition} in every member, so 3 of the pods update, and not {meant}"
        );
        assert_eq!(stale, [message]);
    }
}

#[test]
fn an_autoscalers_minimum_is_shared_out_only_beside_a_divided_workload() {
    let scaled = |minimum: u32, placement| {
        let spec = format!(
            "spec: {{minReplicas: {minimum}, scaleTargetRef: {{apiVersion: apps/v1, kind: Deployment, name: web}}}}"
        );
        let selectors = format!("{DEPLOYMENTS}, {{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler}}");
        web("") + &object("autoscaling/v2/HorizontalPodAutoscaler", "web", &spec) + &policy("p", &selectors, placement)
    };
    assert_eq!(
        mended(&scaled(6, DIVIDED), "minimum-multiplied", json!({"spec": {}}), "/spec/minReplicas"),
        json!([3, 3])
    );
    assert!(codes(&scaled(6, COPIED), "").is_empty());
    assert!(codes(&scaled(1, DIVIDED), "").is_empty(), "no member can have less");
}

#[test]
fn the_budget_of_a_duplicated_workload_is_left_whole() {
    let selectors = format!("{DEPLOYMENTS}, {{apiVersion: policy/v1, kind: PodDisruptionBudget}}");
    let by_label = policy("p", &selectors, "clusterAffinity: {labelSelector: {matchLabels: {env: prod}}}");
    let input = read("examples/manifests/shop.yaml") + &by_label;
    assert_eq!(shares(&planned(&input, "--clusters a,b")), json!({"a": 6, "b": 6}));
    assert_eq!(plan(&input, "--clusters a,b --overrides").ok(), "");
}

#[test]
fn an_override_of_the_replicas_changes_that_members_share() {
    let input =
        web("") + &policy("p", DEPLOYMENTS, COPIED) + &override_in_b(DEPLOYMENTS, &set("/spec/replicas", json!(1)));
    assert_eq!(shares(&planned(&input, "")), json!({"a": 6, "b": 1}));
}

#[test]
fn what_only_an_override_names_is_needed_and_does_not_follow() {
    let input = web("volumes: [{name: v, configMap: {name: shared}}]")
        + &object("v1/ConfigMap", "shared", "")
        + &policy_with("p", DEPLOYMENTS, COPIED, "propagateDeps: true")
        + &override_in_b(DEPLOYMENTS, &set("/spec/template/spec/volumes/0/configMap/name", json!("own")));
    assert_eq!(found(&input, "", "message"), ["ConfigMap/own is not in the input"]);
    let input = input + &object("v1/ConfigMap", "own", "");
    assert_eq!(found(&input, "", "message"), ["ConfigMap/own does not reach b, since only an override names it"]);
    let selected =
        policy("own", "{apiVersion: v1, kind: ConfigMap, name: own}", "clusterAffinity: {clusterNames: [b]}");
    assert!(codes(&(input + &selected), "").is_empty());
}

#[test]
fn an_annotation_that_an_override_adds_is_judged_with_the_copy() {
    let annotated = "annotationsOverrider: [{operator: add, value: {dragoman/dependencies: v1/Secret/extra}}]";
    let input = web("") + &policy("p", DEPLOYMENTS, COPIED) + &override_in_b(DEPLOYMENTS, annotated);
    assert_eq!(found(&input, "", "message"), ["Secret/extra is not in the input"]);
}

#[test]
fn an_override_of_what_the_api_server_may_default_fails_only_for_an_object_that_it_has_stored() {
    let input = web("")
        + &policy("p", DEPLOYMENTS, COPIED)
        + &override_in_b(DEPLOYMENTS, &set("/spec/strategy/type", json!("Recreate")));
    assert!(plan(&input, "--strict").ok().contains("is not applied here at /spec/strategy/type"));
    assert_eq!(codes(&input.replace("name: web", "name: web, uid: u"), ""), ["override-fails"]);
}

#[test]
fn a_negative_index_counts_from_the_end() {
    let requests = set("/spec/template/spec/containers/-1/resources", json!({"requests": {"cpu": "2"}}));
    let pod = "containers: [{resources: {requests: {cpu: 3}}}, {resources: {requests: {cpu: 1}}}]";
    let input = web(pod) + &policy("p", DEPLOYMENTS, COPIED) + &override_in_b(DEPLOYMENTS, &requests);
    assert_eq!(column(&planned(&input, "--strict"), "resources"), json!([{"cpu": "24"}, {"cpu": "30"}]));
}
