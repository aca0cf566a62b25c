//! Requests of the size and shape that a control plane sends.

use serde_json::{Value, json};

use super::envelope;

/// A request with its name.
pub type Input = (String, String);

pub fn typical() -> Vec<Input> {
    let deployment = || workload("apps/v1", "Deployment", 1, 1);
    let clone_set = || workload("apps.kruise.io/v1alpha1", "CloneSet", 1, 1);
    let requests = [
        ("aggregate-cloneset", envelope("AggregateStatus", clone_set(), members(2))),
        ("aggregate-deployment", envelope("AggregateStatus", deployment(), members(2))),
        ("aggregate-deployment-500", envelope("AggregateStatus", deployment(), members(500))),
        (
            "dependency-statefulset",
            envelope("InterpretDependency", workload("apps/v1", "StatefulSet", 1, 4), json!({})),
        ),
        ("health-cloneset", envelope("InterpretHealth", clone_set(), json!({}))),
        ("health-deployment", envelope("InterpretHealth", deployment(), json!({}))),
        ("replica-deployment", envelope("InterpretReplica", deployment(), json!({}))),
        ("retain-deployment", envelope("Retain", deployment(), json!({"observedObject": deployment()}))),
        ("retain-injected", retain_injected(4)),
        ("revise-deployment", envelope("ReviseReplica", deployment(), json!({"replicas": 2}))),
        ("status-deployment", envelope("InterpretStatus", deployment(), json!({}))),
    ];
    requests.into_iter().map(|(name, request)| (name.to_owned(), request.to_string())).collect()
}

/// Requests about a SparkApplication with 500 settings, of which a few name Secrets and nodes.
pub fn spark() -> Vec<Input> {
    let setting = |at: usize| match at % 50 {
        0 => (format!("spark.kubernetes.executor.secrets.keys{at}"), format!("/keys/{at}")),
        25 => (format!("spark.kubernetes.node.selector.label{at}"), "true".to_owned()),
        _ => (format!("spark.sql.catalog.lake.option{at}"), at.to_string()),
    };
    let role = json!({"cores": 2, "memory": "4g", "serviceAccount": "spark", "instances": 8});
    let spec = json!({"type": "Scala", "driver": role, "executor": role, "sparkConf": (0..500).map(setting).collect::<Value>()});
    let metadata = json!({"name": "report", "namespace": "shop"});
    let application = json!({"apiVersion": "sparkoperator.k8s.io/v1beta2", "kind": "SparkApplication", "metadata": metadata, "spec": spec});
    ["InterpretComponent", "InterpretDependency"]
        .map(|operation| (operation.to_owned(), envelope(operation, application.clone(), json!({})).to_string()))
        .into()
}

/// What a large fleet sends besides the typical requests: up to 1.4 MB, and up to 1,000 members.
pub fn large() -> Vec<Input> {
    let reporting = |count| {
        let mut members = members(count);
        let condition = |name| json!({"type": name, "status": "True", "reason": "Done", "message": "m".repeat(500), "lastTransitionTime": "2026-01-01T00:00:00Z"});
        for member in list(&mut members, "/aggregatedStatus") {
            member["status"]["conditions"] = json!([condition("Available"), condition("Progressing")]);
        }
        envelope("AggregateStatus", workload("apps/v1", "Deployment", 1, 1), members)
    };
    let bulky = workload("apps/v1", "StatefulSet", 10, 300);
    let requests = [
        ("100 members", reporting(100)),
        ("1000 members", reporting(1000)),
        ("bulky dependencies", envelope("InterpretDependency", bulky.clone(), json!({}))),
        ("bulky retain", envelope("Retain", bulky.clone(), json!({"observedObject": bulky}))),
        ("1000 owned variables", retain_injected(1000)),
    ];
    requests.into_iter().map(|(name, request)| (name.to_owned(), request.to_string())).chain(spark()).collect()
}

/// Pairs in which the second has ten times as much of something.
pub fn tenfold() -> Vec<[Input; 2]> {
    let pair = |what: &str, small: usize, request: fn(usize) -> Value| {
        [small, 10 * small].map(|count| (format!("{count} {what}"), request(count).to_string()))
    };
    vec![
        pair("members", 500, |count| {
            envelope("AggregateStatus", workload("apps/v1", "Deployment", 1, 1), members(count))
        }),
        pair("volumes", 100, |count| {
            envelope("InterpretDependency", workload("apps/v1", "StatefulSet", 1, count), json!({}))
        }),
        pair("owned variables", 100, retain_injected),
        pair("containers", 50, |count| {
            envelope("InterpretReplica", workload("apps/v1", "Deployment", count, 1), json!({}))
        }),
    ]
}

/// A Retain that must read `managedFields`: admission has added a container and a variable, and the template has
/// dropped one of its own.
fn retain_injected(variables: usize) -> Value {
    let mut observed = workload("apps/v1", "Deployment", 1, 1);
    let variable = |name: String| json!({"name": name, "value": "set"});
    let containers = "/spec/template/spec/containers";
    let env = format!("{containers}/0/env");
    observed["spec"]["template"]["spec"]["containers"][0]["env"] =
        (0..variables).map(|at| variable(format!("V{at}"))).collect();
    let karmada = owner("karmada-controller-manager", "apps/v1", json!({"spec": observed["spec"]}));
    let controller = owner("kube-controller-manager", "apps/v1", json!({"status": status()}));
    observed["metadata"]["managedFields"] = json!([karmada, controller]);

    let mut desired = observed.clone();
    let metadata = json!({"managedFields": null, "annotations": {"dragoman/retain-unowned": "true"}});
    json_patch::merge(&mut desired, &json!({"metadata": metadata, "status": null}));
    list(&mut desired, &env).remove(0);
    list(&mut observed, &env).push(variable("REGION".to_owned()));
    list(&mut observed, containers).push(json!({"name": "mesh", "image": "example.org/mesh:1"}));
    envelope("Retain", desired, json!({"observedObject": observed}))
}

fn list<'a>(object: &'a mut Value, pointer: &str) -> &'a mut Vec<Value> {
    object.pointer_mut(pointer).and_then(Value::as_array_mut).unwrap()
}

fn owner(manager: &str, api_version: &str, owned: Value) -> Value {
    json!({"manager": manager, "operation": "Update", "apiVersion": api_version, "time": "2026-01-01T00:00:00Z", "fieldsType": "FieldsV1", "fieldsV1": field_set(&owned)})
}

fn status() -> Value {
    json!({"observedGeneration": 3, "replicas": 4, "updatedReplicas": 4, "readyReplicas": 4, "availableReplicas": 4})
}

fn members(count: usize) -> Value {
    let mut status = status();
    json_patch::merge(&mut status, &json!({"generation": 3, "resourceTemplateGeneration": 3}));
    let items = (0..count).map(|number| json!({"clusterName": format!("member{number:04}"), "status": status, "applied": true, "health": "Healthy"}));
    json!({"aggregatedStatus": items.collect::<Value>()})
}

fn workload(api_version: &str, kind: &str, containers: usize, volumes: usize) -> Value {
    let containers = (0..containers).map(|number| {
        json!({
            "name": format!("app{number}"),
            "image": "example.org/app:1",
            "imagePullPolicy": "IfNotPresent",
            "envFrom": [{"secretRef": {"name": "credentials"}}],
            "resources": {"requests": {"cpu": "100m", "memory": "128Mi"}},
            "volumeMounts": (0..volumes).map(|at| json!({"name": format!("v{at}"), "mountPath": format!("/v{at}")})).collect::<Value>(),
            "terminationMessagePath": "/dev/termination-log",
        })
    });
    let volumes = (0..volumes).map(
        |at| json!({"name": format!("v{at}"), "configMap": {"name": format!("settings{at}"), "defaultMode": 420}}),
    );
    let pod = json!({"containers": containers.collect::<Value>(), "volumes": volumes.collect::<Value>(), "restartPolicy": "Always", "tolerations": [{"key": "spot", "operator": "Exists"}]});
    let mut spec = json!({"replicas": 4, "selector": {"matchLabels": {"app": "web"}}, "template": {"metadata": {"labels": {"app": "web"}}, "spec": pod}});
    if kind == "StatefulSet" {
        spec["volumeClaimTemplates"] =
            json!([{"metadata": {"name": "v0"}, "spec": {"accessModes": ["ReadWriteOnce"]}}]);
    }
    let owner = |manager, owned| owner(manager, api_version, owned);
    let metadata = json!({
        "name": "web",
        "namespace": "shop",
        "generation": 3,
        "annotations": {"resourcetemplate.karmada.io/generation": "3", "kubectl.kubernetes.io/last-applied-configuration": json!({"spec": spec}).to_string()},
        "managedFields": [owner("kubectl", json!({"spec": spec})), owner("karmada", json!({"spec": spec})), owner("controller", json!({"status": status()}))],
    });
    json!({"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec, "status": status()})
}

/// The shape in which `managedFields` lists a value's fields.
fn field_set(value: &Value) -> Value {
    match value {
        Value::Object(fields) => fields.iter().map(|(key, value)| (format!("f:{key}"), field_set(value))).collect(),
        Value::Array(items) => {
            items.iter().map(|item| (format!("k:{}", json!({"name": item["name"]})), field_set(item))).collect()
        }
        _ => json!({}),
    }
}
