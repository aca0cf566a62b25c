//! A real server process and a real TLS client, for the tests and the benchmarks.

pub mod client;
mod server;

use std::{
    thread,
    time::{Duration, Instant},
};

pub use client::{Client, http2_post, tls_config, trusting};
use serde_json::{Value, json};
pub use server::{Server, chart_memory_limit, dragoman, make_certificates, memory, pair, publish};

/// A request as Karmada sends it. `more` holds the fields that the operation needs besides the object.
pub fn envelope(operation: &str, object: Value, more: Value) -> Value {
    let api_version = object["apiVersion"].as_str().unwrap_or_default();
    let (group, version) = api_version.rsplit_once('/').unwrap_or(("", api_version));
    let mut request = json!({
        "uid": "c0ffee",
        "kind": {"group": group, "version": version, "kind": object["kind"]},
        "name": object["metadata"]["name"],
        "namespace": object["metadata"]["namespace"],
        "operation": operation,
        "replicas": 0,
        "object": object,
    });
    request.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
    json!({"apiVersion": "config.karmada.io/v1alpha1", "kind": "ResourceInterpreterContext", "request": request})
}

/// Asks how many replicas an object with this spec has.
pub fn replica_request(api_version: &str, kind: &str, spec: Value) -> Value {
    let object = json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "web", "namespace": "shop"}, "spec": spec});
    envelope("InterpretReplica", object, json!({}))
}

/// A profile for Widget, with these lines.
pub fn widget_profile(lines: &str) -> String {
    format!("apiVersion: dragoman/v1alpha1\nkind: Profile\ntarget: {{group: example.org, kind: Widget}}\n{lines}\n")
}

/// Waits on a condition, for far longer than it should ever take.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(5));
    }
}
