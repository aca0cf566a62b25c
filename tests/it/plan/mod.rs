mod overriders;
mod overrides;
mod placement;
mod policies;
mod refusals;
mod releases;
mod rollouts;
mod warnings;

use serde_json::{Value, json};

use crate::command::{Folder, Ran};

const DEPLOYMENTS: &str = "{apiVersion: apps/v1, kind: Deployment}";
const COPIED: &str = "clusterAffinity: {clusterNames: [a, b]}";
const DIVIDED: &str = "clusterAffinity: {clusterNames: [a, b]}, replicaScheduling: {replicaSchedulingType: Divided}";
const DYNAMIC: &str = "replicaScheduling: {weightPreference: {dynamicWeight: AvailableReplicas}}";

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

/// Divided between a and b.
fn weighted(a: u64, b: u64) -> String {
    let rule = |name, weight| format!("{{targetCluster: {{clusterNames: [{name}]}}, weight: {weight}}}");
    format!("replicaScheduling: {{weightPreference: {{staticWeightList: [{}, {}]}}}}", rule("a", a), rule("b", b))
}

/// The same policy for the whole cluster.
fn cluster_wide(policy: &str) -> String {
    policy.replace("v1alpha1, kind: ", "v1alpha1, kind: Cluster")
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

/// Two clusters in the west and one in the east, a tainted one, and one that serves no Deployments.
fn fleet() -> String {
    let served = "status: {apiEnablements: [{groupVersion: v1, resources: [{kind: ConfigMap}]}]}";
    [
        ("a, labels: {env: prod}", "spec: {region: west, provider: p, zones: [w1]}".to_owned()),
        ("b, labels: {env: test}", "spec: {region: west, zones: [w1, w2]}".to_owned()),
        ("c, labels: {env: prod}", "spec: {region: east, provider: q}".to_owned()),
        ("sick, labels: {env: prod}", "spec: {taints: [{key: drain, effect: NoSchedule}]}".to_owned()),
        ("bare, labels: {env: prod}", served.to_owned()),
    ]
    .map(|(metadata, rest)| object("cluster.karmada.io/v1alpha1/Cluster", metadata, &rest))
    .concat()
}

fn placed(placement: &str) -> Value {
    planned(&(web("") + &policy("p", DEPLOYMENTS, placement) + &fleet()), "")
}
