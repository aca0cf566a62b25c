//! What `kubectl get` prints of a fleet, in the shapes that people pass to the offline commands.

use serde_json::{Value, json};

const CLUSTERS: [&str; 3] = ["ams", "fra", "lon"];
const CREATED: &str = "2026-01-01T00:00:00Z";

/// The objects of the application that has this number.
pub type Application = fn(usize) -> Vec<Value>;

/// Writes objects as one file.
pub type Shape = fn(Vec<Value>) -> String;

pub const SHAPES: [(&str, Shape); 5] = [
    ("a List in YAML", |items| yaml(&list(items))),
    ("YAML documents", |items| items.iter().map(|item| format!("---\n{}", yaml(item))).collect()),
    ("a List in indented JSON", |items| format!("{:#}", list(items))),
    ("a List in compact JSON", |items| list(items).to_string()),
    ("an array in compact JSON", |items| Value::from(items).to_string()),
];

/// As many applications as make about so many bytes.
pub fn dump(application: Application, shape: Shape, bytes: usize) -> String {
    let written = |applications: usize| shape((0..applications).flat_map(application).collect());
    written(bytes * 10 / written(10).len())
}

fn list(items: Vec<Value>) -> Value {
    let mut list = json!({"apiVersion": "v1", "kind": "List", "metadata": {"resourceVersion": ""}});
    list["items"] = items.into();
    list
}

fn yaml(value: &Value) -> String {
    serde_saphyr::to_string(value).unwrap()
}

fn name(number: usize) -> String {
    format!("app-{number:05}")
}

fn uid(number: usize) -> String {
    format!("5f0c1d2e-3a4b-4c5d-8e6f-{number:012}")
}

fn object(api_version: &str, kind: &str, number: usize, fields: Value) -> Value {
    let metadata = json!({
        "name": name(number), "namespace": format!("team-{}", number % 40), "labels": {"app": name(number)},
        "uid": uid(number), "generation": 1, "resourceVersion": "7452", "creationTimestamp": CREATED,
    });
    let mut object = json!({"apiVersion": api_version, "kind": kind, "metadata": metadata});
    json_patch::merge(&mut object, &fields);
    object
}

fn status(replicas: usize) -> Value {
    json!({"observedGeneration": 1, "replicas": replicas, "updatedReplicas": replicas, "readyReplicas": replicas, "availableReplicas": replicas})
}

fn deployment(number: usize, replicas: usize) -> Value {
    let container = json!({
        "name": "app", "image": "example.org/app:1", "ports": [{"containerPort": 8080, "protocol": "TCP"}],
        "env": [{"name": "MODE", "value": "live"}], "envFrom": [{"configMapRef": {"name": name(number)}}],
        "resources": {"requests": {"cpu": "100m", "memory": "128Mi"}},
        "readinessProbe": {"httpGet": {"path": "/ready", "port": 8080}},
    });
    let labels = json!({"app": name(number)});
    let template = json!({"metadata": {"labels": labels}, "spec": {"containers": [container]}});
    let spec = json!({"replicas": replicas, "selector": {"matchLabels": labels}, "template": template});
    object("apps/v1", "Deployment", number, json!({"spec": spec}))
}

fn settings(number: usize) -> Value {
    object("v1", "ConfigMap", number, json!({"data": {"LEVEL": "info"}}))
}

fn placement() -> Value {
    let scheduling = json!({"replicaSchedulingType": "Divided", "replicaDivisionPreference": "Weighted"});
    json!({"clusterAffinity": {"clusterNames": CLUSTERS}, "replicaScheduling": scheduling})
}

/// For `plan`: a workload, its settings, its budget, its policy, and an override that changes it in every cluster.
pub fn planned(number: usize) -> Vec<Value> {
    let selector = |api_version, kind| json!({"apiVersion": api_version, "kind": kind, "name": name(number)});
    let (workload, budget) = (selector("apps/v1", "Deployment"), selector("policy/v1", "PodDisruptionBudget"));
    let policy = |kind, spec| object("policy.karmada.io/v1alpha1", kind, number, json!({"spec": spec}));
    let overriders = json!({"labelsOverrider": [{"operator": "add", "value": {"tier": "member"}}]});
    let limit = json!({"minAvailable": 3, "selector": {"matchLabels": {"app": name(number)}}});
    vec![
        deployment(number, 6),
        settings(number),
        object("policy/v1", "PodDisruptionBudget", number, json!({"spec": limit})),
        policy(
            "PropagationPolicy",
            json!({"resourceSelectors": [workload, budget], "placement": placement(), "propagateDeps": true}),
        ),
        policy(
            "OverridePolicy",
            json!({"resourceSelectors": [workload], "overrideRules": [{"overriders": overriders}]}),
        ),
    ]
}

/// For `diff`: a workload, its settings, its binding and its Works. The binding's count is stale, so there is a finding.
pub fn propagated(number: usize) -> Vec<Value> {
    let labels = json!({"resourcebinding.karmada.io/permanent-id": uid(number)});
    let mut template = deployment(number, 9);
    template["status"] = status(6);
    let resource = json!({"apiVersion": "apps/v1", "kind": "Deployment", "namespace": template["metadata"]["namespace"], "name": name(number), "uid": uid(number)});
    let spec = json!({
        "resource": resource, "replicas": 6, "placement": placement(), "propagateDeps": true,
        "replicaRequirements": {"resourceRequest": {"cpu": "100m", "memory": "128Mi"}},
        "clusters": CLUSTERS.map(|cluster| json!({"name": cluster, "replicas": 2})),
    });
    let reports = CLUSTERS
        .map(|cluster| json!({"clusterName": cluster, "applied": true, "health": "Healthy", "status": status(2)}));
    let conditions =
        |name| json!([{"type": name, "status": "True", "reason": "Success", "lastTransitionTime": CREATED}]);
    let binding = json!({
        "metadata": {"labels": labels, "annotations": {"policy.karmada.io/applied-placement": placement().to_string()}},
        "spec": spec, "status": {"aggregatedStatus": reports, "conditions": conditions("Scheduled")},
    });
    let works = CLUSTERS.map(|cluster| {
        let work = json!({
            "metadata": {"namespace": format!("karmada-es-{cluster}"), "labels": labels},
            "spec": {"workload": {"manifests": [deployment(number, 2)]}},
            "status": {"conditions": conditions("Applied"), "manifestStatuses": [{"identifier": resource, "health": "Healthy", "status": status(2)}]},
        });
        object("work.karmada.io/v1alpha1", "Work", number, work)
    });
    let binding = object("work.karmada.io/v1alpha2", "ResourceBinding", number, binding);
    [template, settings(number), binding].into_iter().chain(works).collect()
}
