//! What a request may cost. Each server runs under the kernel's caps, so that a fault here cannot take the machine along.
#![cfg(target_os = "linux")]

use std::{
    fs,
    sync::{Mutex, MutexGuard, PoisonError},
};

use serde_json::{Value, json};

use crate::support::{
    Client, Server, chart_memory_limit, envelope, eventually, memory, replica_request, widget_profile,
};

/// Each of these tests keeps a core busy, so they take turns.
static TURN: Mutex<()> = Mutex::new(());

fn capped(profile: &str) -> (MutexGuard<'static, ()>, Server) {
    capped_with(profile, &[])
}

fn capped_with(profile: &str, flags: &[&str]) -> (MutexGuard<'static, ()>, Server) {
    let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("widget.yaml"), widget_profile(profile)).unwrap();
    let caps = r#"ulimit -d 2000000 && ulimit -t 120 && exec "$@""#;
    (turn, Server::start_in(home, &["sh", "-c", caps, "sh"], &[&["--profiles=widget.yaml"], flags].concat()))
}

fn named(count: usize) -> Value {
    (0..count).map(|at| json!({"name": format!("n{at}")})).collect()
}

fn about_widget(operation: &str, spec: Value) -> String {
    envelope(operation, json!({"apiVersion": "example.org/v1", "kind": "Widget", "spec": spec}), json!({})).to_string()
}

/// Sends without waiting for the answers.
fn in_flight(server: &Server, requests: &[String]) -> Vec<Client> {
    let send = |request: &String| {
        let mut client = server.client();
        client.send(Client::head(request.len()) + request).unwrap();
        client
    };
    let clients = requests.iter().map(send).collect();
    eventually("all are in flight", || server.metric("dragoman_requests_in_flight") == requests.len() as f64);
    clients
}

#[test]
fn answers_that_would_swell_are_refused_by_name_within_the_charts_memory() {
    let (_turn, server) = capped("healthy: size(spec.l.map(a, spec.l.map(b, spec.s + b.name))) > 0");
    let aggregating = |api_version: &str, kind: &str, status: Value| {
        let items = json!({"aggregatedStatus": [{"clusterName": "c".repeat(317), "status": status}]});
        envelope("AggregateStatus", json!({"apiVersion": api_version, "kind": kind}), items).to_string()
    };
    let pods: Value = (0..500_000).map(|at| (at.to_string(), 0)).collect();
    for request in [
        about_widget("InterpretHealth", json!({"l": named(1500), "s": "s".repeat(5000)})),
        aggregating("policy/v1", "PodDisruptionBudget", json!({"disruptedPods": pods})),
        aggregating("v1", "Pod", json!({"containerStatuses": vec![json!({}); 900_000]})),
    ] {
        let response = server.client().post(request).unwrap().response();
        let message = response["status"]["message"].as_str().unwrap();
        assert!(response["uid"] == "c0ffee" && message.contains("Dragoman's limit of"), "{message}");
    }
    let peak = memory(server.pid(), "VmHWM");
    assert!(peak < chart_memory_limit(), "{peak} MiB");
}

#[test]
fn a_list_that_is_named_in_its_own_loop_is_not_copied() {
    let (_turn, server) = capped(r#"healthy: "size(spec.l.map(a, {'name': a.name, 'all': spec.l})) == 1800""#);
    let response = server.client().post(about_widget("InterpretHealth", json!({"l": named(1800)}))).unwrap().response();
    assert!(response["healthy"] == true && memory(server.pid(), "VmHWM") < 100.0, "{response}");
}

#[test]
fn a_component_can_read_its_own_list_at_any_length() {
    let (_turn, server) =
        capped("components: [{each: spec.l.*, replicas: {expr: 'size(spec.?l.orValue([])) + size(spec.l[9].name)'}}]");
    let response =
        server.client().post(about_widget("InterpretComponent", json!({"l": named(12_000)}))).unwrap().response();
    assert_eq!(response["components"][11_999], json!({"name": "n11999", "replicas": 12_002}));
}

#[test]
fn the_densest_status_that_etcd_admits_is_retained_reflected_and_merged() {
    let (_turn, server) = capped("retain: [status]\nstatus: {same: nodes}");
    let status = json!({"nodes": vec![json!({"a": 1}); (3 << 19) / 8]});
    let template = json!({"apiVersion": "example.org/v1", "kind": "Widget"});
    let member = json!({"apiVersion": "example.org/v1", "kind": "Widget", "status": status});
    for request in [
        envelope("Retain", template.clone(), json!({"observedObject": member})),
        envelope("InterpretStatus", member.clone(), json!({})),
        envelope("AggregateStatus", template, json!({"aggregatedStatus": [{"status": status}]})),
    ] {
        let reply = server.client().post(request).unwrap();
        assert!(reply.body.len() > 3 << 19, "{reply:?}");
    }
}

#[test]
fn no_function_holds_up_probes_or_small_requests() {
    let (_turn, server) = capped(
        "healthy:
          - spec.?a.orValue([]).distinct().size() >= 0
          - spec.?b.orValue([]).all(item, item in spec.b)
          - spec.?conditions.orValue([]).all(item, spec.condition('Ready') == '')",
    );
    // More of each than the server has threads, and all small enough to be tried on those.
    let costly = ["a", "b", "conditions"].map(|key| about_widget("InterpretHealth", json!({key: named(7000)})));
    let _waiting =
        in_flight(&server, &[costly.clone(), costly.clone(), costly.clone(), costly.clone(), costly].concat());
    assert_eq!(server.client().get("/healthz").unwrap().status, 200);
    assert_eq!(
        server.client().post(replica_request("apps/v1", "Deployment", json!({}))).unwrap().response()["replicas"],
        1
    );
    assert!(server.metric("dragoman_requests_in_flight") > 10.0);
}

#[test]
fn a_large_object_overtakes_costly_requests_and_those_that_wait_too_long_get_a_503() {
    let (_turn, server) = capped("healthy: spec.l.all(a, spec.l.all(b, spec.l.all(c, true)))");
    let costly = in_flight(&server, &vec![about_widget("InterpretHealth", json!({"l": named(3000)})); 7]);
    let large = replica_request("apps/v1", "Deployment", json!({"replicas": 2, "padding": "x".repeat(140_000)}));
    assert_eq!(server.client().post(large).unwrap().response()["replicas"], 2);

    let mut replies: Vec<_> = costly.into_iter().map(|mut client| client.reply().unwrap()).collect();
    replies.sort_by_key(|reply| reply.status);
    assert_eq!(replies.iter().map(|reply| reply.status).collect::<Vec<_>>(), [200, 503, 503, 503, 503, 503, 503]);
    assert!(replies[0].body.contains("limit of 5s"), "{:?}", replies[0]);
}

#[test]
fn a_server_that_is_short_of_cpu_answers_503_and_blames_no_profile() {
    let (_turn, server) = capped("healthy: spec.l.all(a, spec.l.all(b, spec.l.all(c, true)))");
    let mut waiting = in_flight(&server, &[about_widget("InterpretHealth", json!({"l": named(3000)}))]);
    server.signal("STOP");
    std::thread::sleep(std::time::Duration::from_secs(9));
    server.signal("CONT");
    let reply = waiting[0].reply().unwrap();
    assert!(
        reply.status == 503 && reply.head.contains("retry-after: ") && !reply.body.contains("profile"),
        "{reply:?}"
    );
}

#[test]
fn small_but_costly_requests_leave_room_in_the_buffers_for_cheap_ones() {
    let costly = about_widget("InterpretHealth", json!({"l": named(3000)}));
    let (_turn, server) = capped_with(
        "healthy: spec.l.all(a, spec.l.all(b, spec.l.all(c, true)))",
        &[&format!("--max-body-bytes={}", costly.len()), &format!("--max-buffered-bytes={}", 3 * costly.len())],
    );
    let _waiting = in_flight(&server, &[costly.clone(), costly.clone()]);
    let refusal = server.client().post(costly).unwrap();
    assert!(refusal.status == 503 && refusal.body.contains("--max-buffered-bytes"), "{refusal:?}");
    assert_eq!(server.client().post(replica_request("apps/v1", "Deployment", json!({}))).unwrap().status, 200);
}
