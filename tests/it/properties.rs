//! What must hold for every kind, through the library's public surface.

use std::sync::LazyLock;

use base64::{Engine, engine::general_purpose::STANDARD};
use dragoman::{Handler, Registry};
use proptest::{
    collection::{btree_map, vec},
    prelude::*,
    sample::select,
    test_runner::RngSeed,
};
use serde_json::{Value, json};

use crate::{
    command::run,
    support::{envelope, replica_request},
};

static REGISTRY: LazyLock<Registry> = LazyLock::new(|| Registry::builtin().unwrap());
static KINDS: LazyLock<Value> = LazyLock::new(|| run("kinds -o json").json());

fn respond(registry: &Registry, request: &Value) -> Value {
    serde_json::from_slice::<Value>(&registry.respond(request.to_string().as_bytes()).unwrap()).unwrap()["response"]
        .take()
}

/// The object after the answer's patch, which must apply.
pub fn patched(operation: &str, object: &Value, more: &Value) -> Value {
    let response = respond(&REGISTRY, &envelope(operation, object.clone(), more.clone()));
    assert_eq!(response["successful"], true, "{response}");
    let mut object = object.clone();
    if let Some(patch) = response["patch"].as_str() {
        json_patch::patch(
            &mut object,
            &serde_json::from_slice::<json_patch::Patch>(&STANDARD.decode(patch).unwrap()).unwrap(),
        )
        .unwrap();
    }
    object
}

/// An empty object of any kind that offers the operation.
fn offering(operation: &str) -> impl Strategy<Value = Value> + use<> {
    let kinds = KINDS
        .as_array()
        .unwrap()
        .iter()
        .filter(|kind| kind["operations"].as_array().unwrap().contains(&json!(operation)));
    let objects = kinds.map(|kind| {
        let api_version = format!("{}/{}", kind["group"].as_str().unwrap(), kind["versions"][0].as_str().unwrap());
        json!({"apiVersion": api_version.trim_start_matches('/'), "kind": kind["kind"], "metadata": {"generation": 2}})
    });
    select(objects.collect::<Vec<_>>())
}

/// Fields that no kind knows, with keys that a pointer must escape.
fn unknown() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        any::<i64>().prop_map(Value::from),
        any::<bool>().prop_map(Value::from),
        "\\PC{0,4}".prop_map(Value::from),
        Just(json!(0.1))
    ];
    let object = |inner| btree_map("x[~/0 é]{0,2}", inner, 0..3).prop_map(|fields| json!(fields));
    object(
        leaf.prop_recursive(3, 12, 3, move |inner| {
            prop_oneof![vec(inner.clone(), 0..3).prop_map(Value::from), object(inner)]
        })
        .boxed(),
    )
}

fn status() -> impl Strategy<Value = Value> {
    let time = || (10..28).prop_map(|day| format!("2026-01-{day}T00:00:00Z"));
    let condition = (
        select(vec!["Ready", "Progressing", "Complete", "Failed", "Stalled"]),
        select(vec!["True", "False", "Unknown"]),
        time(),
        proptest::option::of(0..4),
    );
    let condition = condition.prop_map(|(name, state, time, seen)| json!({"type": name, "status": state, "reason": "NewReplicaSetAvailable", "lastTransitionTime": time, "observedGeneration": seen}));
    let phase = select(vec!["Running", "Failed", "Bound", "Pending"]);
    let reported = (vec(condition, 0..3), 0..9, 1..4, 1..4, phase, time()).prop_map(|(conditions, count, seen, template, phase, time)| {
        json!({"conditions": conditions, "replicas": count, "failed": count, "generation": 2, "observedGeneration": seen, "resourceTemplateGeneration": template, "phase": phase, "startTime": time})
    });
    prop_oneof![1 => Just(Value::Null), 1 => Just(json!({})), 6 => reported]
}

fn items(statuses: &[Value]) -> Value {
    json!({"aggregatedStatus": statuses.iter().enumerate().map(|(at, status)| json!({"clusterName": format!("m{at}"), "status": status})).collect::<Value>()})
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(20_261_225), failure_persistence: None, cases: 600, ..ProptestConfig::default() })]

    #[test]
    fn revising_changes_the_count_and_nothing_else(mut object in offering("ReviseReplica"), spec in unknown(), share in 1..i32::MAX) {
        object["spec"] = spec;
        [object["spec"]["replicas"], object["spec"]["parallelism"]] = [json!(3), json!(3)];
        let revised = patched("ReviseReplica", &object, &json!({"replicas": share}));
        let count = if revised["spec"]["replicas"] == 3 { "parallelism" } else { "replicas" };
        object["spec"][count] = share.into();
        prop_assert_eq!(revised, object);
    }

    #[test]
    fn retaining_takes_the_annotated_value_and_no_other_unknown_one(mut desired in offering("Retain"), ours in unknown(), theirs in unknown(), kept in unknown()) {
        desired["metadata"]["annotations"] = json!({"dragoman/retain": "/extra/a~1b/kept"});
        let mut observed = desired.clone();
        (desired["extra"], observed["extra"]) = (ours, theirs);
        observed["extra"]["a/b"] = json!({"kept": kept, "not": 1});
        let mut retained = patched("Retain", &desired, &json!({"observedObject": observed}));
        json_patch::merge(&mut retained, &json!({"metadata": {"selfLink": null, "annotations": {"dragoman/note": null}}}));
        desired["extra"]["a/b"] = json!({"kept": kept});
        prop_assert_eq!(retained, desired);
    }

    #[test]
    fn aggregation_is_idempotent_and_touches_only_the_status_fields_that_it_knows(
        mut template in offering("AggregateStatus"), extra in unknown(), earlier in vec(status(), 0..4), later in vec(status(), 0..4)
    ) {
        (template["spec"], template["status"]) = (extra.clone(), json!({"extra": extra}));
        let stored = patched("AggregateStatus", &template, &items(&earlier));
        let mut aggregated = patched("AggregateStatus", &stored, &items(&later));
        prop_assert_eq!(&patched("AggregateStatus", &aggregated, &items(&later)), &aggregated);
        aggregated["status"].as_object_mut().unwrap().retain(|key, _| key == "extra");
        // A custom kind shows a lone member's whole status, so every field is then that member's.
        if template["apiVersion"].as_str().unwrap().contains('.') && [earlier.len(), later.len()].contains(&1) {
            aggregated["status"] = template["status"].clone();
        }
        prop_assert_eq!(aggregated, template);
    }

    #[test]
    fn health_is_never_an_error_without_a_status(object in offering("InterpretHealth"), empty in select(vec![Value::Null, json!({})])) {
        let mut object = object;
        (object["spec"], object["status"]) = (json!({"replicas": 1}), empty);
        let has_nothing_to_wait_for = object["apiVersion"] == "v1" && object["kind"] == "Service";
        prop_assert_eq!(&respond(&REGISTRY, &envelope("InterpretHealth", object, json!({})))["healthy"], has_nothing_to_wait_for);
    }
}

#[test]
fn a_programs_own_handler_answers_and_its_panic_fails_that_request_alone() {
    let mut registry = Registry::default();
    let handler = Handler::new("example.org", &[], "Widget").interpret_replica(|widget| {
        Ok(dragoman::Replicas::new(widget.at("spec.size").count()?.expect("a size"), dragoman::Requirements::default()))
    });
    registry.register(handler).unwrap();
    let ask = |spec| respond(&registry, &replica_request("example.org/v9", "Widget", spec));
    let failure = ask(json!({}));
    assert_eq!(
        [&failure["uid"], &failure["successful"], &failure["status"]["code"]],
        [&json!("c0ffee"), &json!(false), &json!(500)]
    );
    assert_eq!(ask(json!({"size": 2}))["replicas"], 2);
}
