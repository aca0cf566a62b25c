mod overrides;
mod placement;
mod rollouts;
mod warnings;

use serde_json::{Value, json};

use crate::command::{Folder, Ran};

const DEPLOYMENTS: &str = "{apiVersion: apps/v1, kind: Deployment}";
const COPIED: &str = "clusterAffinity: {clusterNames: [a, b]}";
const DIVIDED: &str = "clusterAffinity: {clusterNames: [a, b]}, replicaScheduling: {replicaSchedulingType: Divided}";

fn plan(input: &str, flags: &str) -> Ran {
    Folder::new().pipe(input, &format!("plan -f - {flags}"))
}

fn column(object: &Value, key: &str) -> Value {
    object["clusters"].as_array().unwrap().iter().map(|share| share[key].clone()).collect()
}

/// The first object of a plan.
fn planned(input: &str, flags: &str) -> Value {
    plan(input, &format!("{flags} -o json")).json()["objects"][0].take()
}

/// Each cluster's replicas.
fn shares(object: &Value) -> Value {
    let shares = object["clusters"].as_array().unwrap().iter();
    shares.map(|share| (share["name"].as_str().unwrap(), share["replicas"].clone())).collect()
}

fn found(input: &str, flags: &str, key: &str) -> Vec<Value> {
    let plan = plan(input, &format!("{flags} -o json")).json();
    let objects = plan["objects"].as_array().unwrap().iter();
    objects.flat_map(|object| object["warnings"].as_array().unwrap()).map(|warning| warning[key].clone()).collect()
}

fn codes(input: &str, flags: &str) -> Vec<Value> {
    found(input, flags, "code")
}

/// One more document. `kind` is an `apiVersion`, a slash and a kind.
fn object(kind: &str, name: &str, rest: &str) -> String {
    let (api_version, kind) = kind.rsplit_once('/').unwrap();
    format!("\n---\n{{apiVersion: {api_version}, kind: {kind}, metadata: {{name: {name}}}, {rest}}}\n")
}

/// A Deployment of six replicas.
fn web(pod: &str) -> String {
    let template = format!("{{metadata: {{labels: {{app: web}}}}, spec: {{{pod}}}}}");
    object("apps/v1/Deployment", "web, labels: {tier: front}", &format!("spec: {{replicas: 6, template: {template}}}"))
}

fn policy(name: &str, selectors: &str, placement: &str) -> String {
    policy_with(name, selectors, placement, "")
}

fn policy_with(name: &str, selectors: &str, placement: &str, more: &str) -> String {
    let spec = format!("spec: {{resourceSelectors: [{selectors}], placement: {{{placement}}}, {more}}}");
    object("policy.karmada.io/v1alpha1/PropagationPolicy", name, &spec)
}

/// Overrides what cluster b gets.
fn override_in_b(selector: &str, overriders: &str) -> String {
    let rule = format!("{{targetCluster: {{clusterNames: [b]}}, overriders: {{{overriders}}}}}");
    let spec = format!("spec: {{resourceSelectors: [{selector}], overrideRules: [{rule}]}}");
    object("policy.karmada.io/v1alpha1/OverridePolicy", "in-b", &spec)
}

fn set(path: &str, value: Value) -> String {
    format!("plaintext: [{}]", json!({"operator": "add", "path": path, "value": value}))
}
