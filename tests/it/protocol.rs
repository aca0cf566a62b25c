use std::{collections::BTreeSet, fs};

use serde_json::{Value, json};

use crate::{
    command::{in_repository, read},
    support::{Client, Server, envelope, replica_request},
};

fn deployment(spec: Value) -> Value {
    replica_request("apps/v1", "Deployment", spec)
}

fn admission(operation: &str, mut request: Value) -> Value {
    json_patch::merge(
        &mut request,
        &json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {"operation": operation}}),
    );
    request
}

#[test]
fn every_sample_request_is_answered_in_its_own_envelope() {
    let server = Server::start(&[]);
    let mut operations = BTreeSet::new();
    for file in fs::read_dir(in_repository("examples/requests")).unwrap() {
        let text = fs::read_to_string(file.unwrap().path()).unwrap();
        let sent: Value = serde_json::from_str(&text).unwrap();
        let answer: Value = serde_json::from_str(&server.client().post(&text).unwrap().body).unwrap();
        assert_eq!(
            [&answer["apiVersion"], &answer["kind"], &answer["response"]["uid"]],
            [&sent["apiVersion"], &sent["kind"], &sent["request"]["uid"]]
        );
        assert_eq!(
            answer["response"][if sent["kind"] == "AdmissionReview" { "allowed" } else { "successful" }],
            true,
            "{answer}"
        );
        operations.insert(sent["request"]["operation"].to_string());
    }
    assert_eq!(operations.len(), 9, "eight operations and CREATE");
}

#[test]
fn a_readable_envelope_with_bad_content_is_refused_under_its_uid() {
    let server = Server::start(&[]);
    let changed = |change: Value| {
        let mut request = deployment(json!({}));
        json_patch::merge(&mut request, &json!({"request": change}));
        request
    };
    for (request, cause) in [
        (deployment(json!({"replicas": "three"})), "spec.replicas: "),
        (
            deployment(json!({"template": {"spec": {"containers": [{"resources": {"limits": {"memory": "2GB"}}}]}}})),
            "2GB",
        ),
        (replica_request("example.org/v1", "Gadget", json!({})), "unknown kind Gadget (example.org/v1)"),
        (changed(json!({"operation": "InterpretComponent"})), "Deployment.apps does not offer InterpretComponent"),
        (changed(json!({"operation": "Prune"})), "\"Prune\""),
        (changed(json!({"operation": "CREATE"})), "\"CREATE\""),
        (changed(json!({"operation": "ReviseReplica", "replicas": null})), "replicas: is required"),
        (changed(json!({"operation": "ReviseReplica", "replicas": -1})), "found -1"),
        (changed(json!({"operation": "Retain"})), "observedObject: is required"),
        (
            changed(json!({"operation": "AggregateStatus", "aggregatedStatus": [{"clusterName": 2}]})),
            "aggregatedStatus[0].clusterName: ",
        ),
        (changed(json!({"object": null})), "object: is required"),
        (changed(json!({"object": {"kind": "StatefulSet"}})), "but the object is StatefulSet"),
    ] {
        let response = server.client().post(&request).unwrap().response();
        assert_eq!((&response["uid"], &response["successful"]), (&json!("c0ffee"), &json!(false)), "{cause}");
        assert!(response["status"]["message"].as_str().unwrap().contains(cause), "{response}");
    }
}

#[test]
fn an_unreadable_body_gets_a_4xx_with_its_cause() {
    let server = Server::start(&[]);
    for (body, cause) in [
        ("", "JSON"),
        ("{\"kind\": ", "line 1"),
        ("[]", "neither"),
        (r#"{"apiVersion": "v1", "kind": "Pod"}"#, "\"Pod\""),
        (r#"{"apiVersion": "admission.k8s.io/v1beta1", "kind": "AdmissionReview"}"#, "admission.k8s.io/v1,"),
        (
            r#"{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {}}"#,
            "request.uid: is required",
        ),
    ] {
        let reply = server.client().post(body).unwrap();
        assert!(reply.status == 400 && reply.body.contains(cause), "{reply:?}");
    }
    assert_eq!(["/interpret", "/metrics"].map(|path| server.client().get(path).unwrap().status), [405, 404]);
    assert_eq!(Client::plain(server.metrics_address).unwrap().post("{}").unwrap().status, 404);
}

#[test]
fn json_is_accepted_with_a_charset_under_curls_type_and_after_a_byte_order_mark() {
    let server = Server::start(&[]);
    let status = |content_type: &str, prefix: &str| {
        let body = format!("{prefix}{}", deployment(json!({})));
        server
            .client()
            .exchange(Client::head(body.len()).replace("application/json", content_type) + &body)
            .unwrap()
            .status
    };
    assert_eq!(
        [
            status("Application/JSON; charset=utf-8", ""),
            status("application/x-www-form-urlencoded", "\u{feff}"),
            status("application/yaml", "")
        ],
        [200, 200, 415]
    );
}

#[test]
fn a_flag_or_an_annotation_silences_a_warning_at_admission() {
    let budget = admission("CREATE", replica_request("policy/v1", "PodDisruptionBudget", json!({"minAvailable": 4})));
    let mut annotated = budget.clone();
    annotated["request"]["object"]["metadata"]["annotations"] = json!({"dragoman/ignore-warnings": "budget-copied"});
    let warns = |flags: &[&str], request| {
        Server::start(flags).client().post(request).unwrap().response()["warnings"].is_array()
    };
    assert!(warns(&["--ignore", "not-divisible"], &budget));
    assert!(!warns(&["--ignore", "budget-copied"], &budget) && !warns(&[], &annotated));
}

#[test]
fn admission_always_allows_and_says_what_it_found() {
    let server = Server::start(&[]);
    let review = |request: &Value| server.client().post(request).unwrap().response();
    let created: Value = serde_json::from_str(&read("examples/requests/admission-create.json")).unwrap();
    let found = json!({"replicas": "3", "dependencies": "v1/PersistentVolumeClaim/backups"});
    assert_eq!(review(&created), json!({"uid": "admission-create", "allowed": true, "auditAnnotations": found}));

    let mut deleted = admission("DELETE", created);
    deleted["request"]["oldObject"] = deleted["request"]["object"].take();
    assert_eq!(review(&deleted)["auditAnnotations"], found);

    for (request, warning) in [
        (admission("UPDATE", deployment(json!({"replicas": "a\nb"}))), "spec.replicas"),
        (admission("CONNECT", replica_request("v1", "PodExecOptions", json!({}))), "unknown kind"),
        (
            admission("CREATE", deployment(json!({"strategy": {"rollingUpdate": {"maxSurge": 2}}}))),
            "maxSurge 2 applies in each",
        ),
        (
            admission(
                "CREATE",
                replica_request("batch/v1", "Job", json!({"completionMode": "Indexed", "parallelism": 2})),
            ),
            "numbers its indexes from 0",
        ),
        (
            admission("CREATE", replica_request("policy/v1", "PodDisruptionBudget", json!({"minAvailable": 4}))),
            "copied whole",
        ),
    ] {
        let response = review(&request);
        assert!(
            response["allowed"] == true && response["warnings"][0].as_str().unwrap().contains(warning),
            "{response}"
        );
    }
    assert_eq!(review(&admission("InterpretReplica", deployment(json!({"replicas": "x"}))))["allowed"], false);
}

#[test]
fn requests_are_counted_by_kind_and_unknown_kinds_share_one_label() {
    let server = Server::start(&[]);
    let series = |labels: &str, outcome: &str| {
        format!(r#"dragoman_requests_total{{{labels},operation="InterpretReplica",outcome="{outcome}"}}"#)
    };
    let known = series(r#"group="apps",kind="Deployment""#, "success");
    assert_eq!(server.metric(&known), 0.0);
    for request in [
        deployment(json!({})),
        replica_request("a.org/v1", "Alpha\"\n", json!({})),
        replica_request("b.org/v1", "Beta", json!({})),
    ] {
        server.client().post(request).unwrap();
    }
    assert_eq!(server.metric(&known), 1.0);
    assert_eq!(server.metric(&series(r#"group="unknown",kind="unknown""#, "failure")), 2.0);
    assert_eq!(server.metric(r#"dragoman_request_duration_seconds_count{operation="InterpretReplica"}"#), 3.0);
    let metrics = server.metrics();
    assert!(
        metrics.contains(r#"le="0.00001""#) && metrics.contains("dragoman_build_info") && !metrics.contains("Beta")
    );
}

#[test]
fn a_failure_is_one_log_line_that_quotes_no_body() {
    let server = Server::start(&[]);
    let metadata = json!({"name": "token\nERROR forged", "namespace": "shop", "annotations": {"dragoman/retain": "data.password.first"}});
    let secret =
        json!({"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "data": {"password": "aHVudGVyMg=="}});
    let request = envelope("Retain", secret.clone(), json!({"observedObject": secret})).to_string();
    server.client().post(&request).unwrap();
    server.client().post(&request[..request.len() - 1]).unwrap();
    let [line] = <[Value; 1]>::try_from(server.awaited("Request failed", 1)).unwrap();
    assert_eq!([&line["uid"], &line["kind"], &line["object"]], ["c0ffee", "Secret", "shop/token\nERROR forged"]);
    assert!(
        line["cause"].as_str().unwrap().contains("dragoman/retain") && !server.read("stderr").contains("aHVudGVyMg")
    );
}

#[test]
fn a_revision_is_logged_only_when_it_changes_the_count() {
    let server = Server::start(&["--log-revisions"]);
    for share in [6, 2] {
        server
            .client()
            .post(envelope(
                "ReviseReplica",
                deployment(json!({"replicas": 6}))["request"]["object"].take(),
                json!({"replicas": share}),
            ))
            .unwrap();
    }
    let lines: Vec<_> = server
        .awaited("Replicas revised", 1)
        .iter()
        .map(|line| json!([line["object"], line["template"], line["share"]]))
        .collect();
    assert_eq!(lines, [json!(["shop/web", 6, 2])]);
}

#[test]
fn a_refused_share_of_zero_is_counted_apart_and_the_flag_lets_it_through() {
    let rollout = json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "Rollout", "spec": {"replicas": 6}});
    let request = envelope("ReviseReplica", rollout, json!({"replicas": 0}));
    let server = Server::start(&[]);
    assert_eq!(server.client().post(&request).unwrap().response()["status"]["code"], 409);
    let series = r#"dragoman_requests_total{group="argoproj.io",kind="Rollout",operation="ReviseReplica""#;
    assert_eq!(
        ["deferred", "failure"].map(|outcome| server.metric(&format!(r#"{series},outcome="{outcome}"}}"#))),
        [1.0, 0.0]
    );
    assert_eq!([server.awaited("Shares not assigned yet", 1).len(), server.logged("Request failed").len()], [1, 0]);

    let server = Server::start(&["--enable-empty-workload-propagation"]);
    assert_eq!(server.client().post(&request).unwrap().response()["patchType"], "JSONPatch");
}

#[test]
fn a_members_unreadable_field_is_logged_with_its_cluster() {
    let template = json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web"}});
    let items = json!([
        {"clusterName": "ams", "status": {"replicas": 1}},
        {"clusterName": "fra", "status": {"replicas": 1, "conditions": {}}},
    ]);
    let server = Server::start(&[]);
    let reply = server.client().post(envelope("AggregateStatus", template, json!({"aggregatedStatus": items})));
    assert_eq!(reply.unwrap().response()["successful"], true);
    let [line] = &server.awaited("A member's field is unreadable, and counts as not reported", 1)[..] else { panic!() };
    assert_eq!([&line["cluster"], &line["cause"]], ["fra", "status.conditions: expected a list, found an object"]);
}
