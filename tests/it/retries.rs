//! After a conflict, Karmada asks Retain about the object that it has already patched.

use std::{fs, sync::LazyLock};

use proptest::{prelude::*, sample::select, test_runner::RngSeed};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::properties::patched;

const GENERATION: &str = "resourcetemplate.karmada.io/generation";

#[derive(Debug, Deserialize)]
struct Kind {
    object: Value,
    #[serde(default)]
    templates: Vec<Value>,
    always: Option<Value>,
    members: Vec<Value>,
    /// Whether any field of a member may also change or vanish.
    #[serde(skip)]
    is_volatile: bool,
}

/// The kinds of `retries.yaml`, and each built-in profile that has cases for Retain.
static KINDS: LazyLock<Vec<Kind>> = LazyLock::new(|| {
    let mut kinds: Vec<Kind> = serde_saphyr::from_str(include_str!("retries.yaml")).unwrap();
    let folders = |parent| {
        let mut paths: Vec<_> = fs::read_dir(parent).unwrap().map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        paths.into_iter().filter(|path| path.is_dir())
    };
    for folder in folders(concat!(env!("CARGO_MANIFEST_DIR"), "/profiles").into()).flat_map(folders) {
        let text = fs::read_to_string(folder.join("cases.yaml")).unwrap();
        for suite in serde_saphyr::from_str_multiple::<Value, Vec<_>>(&text).unwrap() {
            let cases = suite["cases"].as_array().unwrap().iter().filter(|case| case["expect"]["retained"].is_object());
            let [templates, members] = ["object", "observed"]
                .map(|key| cases.clone().filter_map(|case| case.get(key).cloned()).collect::<Vec<_>>());
            if !members.is_empty() {
                kinds.push(Kind {
                    object: suite["object"].clone(),
                    templates,
                    always: None,
                    members,
                    is_volatile: true,
                });
            }
        }
    }
    kinds
});

fn varied(base: &Value, patches: &[Value], dice: &mut fastrand::Rng) -> Value {
    let mut object = base.clone();
    patches.iter().filter(|_| dice.bool()).for_each(|patch| json_patch::merge(&mut object, patch));
    object
}

fn disturb(value: &mut Value, dice: &mut fastrand::Rng) {
    match value {
        Value::Object(entries) => {
            entries.retain(|_, _| dice.u8(..12) > 0);
            entries.values_mut().for_each(|value| disturb(value, dice));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| disturb(item, dice)),
        Value::Number(number) => *number = (number.as_i64().unwrap() + dice.i64(0..2)).into(),
        Value::Bool(flag) => *flag ^= dice.bool(),
        _ => {}
    }
}

fn record_of(map: &str) -> String {
    format!("resourcetemplate.karmada.io/managed-{map}")
}

/// What Karmada does to the object in a Work.
fn list_own_keys(template: &mut Value) {
    template["metadata"]["labels"]["karmada.io/managed"] = "true".into();
    for map in ["labels", "annotations"] {
        let keys: Vec<_> = template["metadata"][map].as_object().unwrap().keys().cloned().collect();
        template["metadata"]["annotations"][record_of(map)] = keys.join(",").into();
    }
}

/// What Karmada does to its object before each call.
fn with_members_metadata(object: &Value, member: &Value) -> Value {
    let mut object = object.clone();
    for map in ["labels", "annotations"] {
        let listed = member["metadata"]["annotations"][record_of(map)].as_str().unwrap();
        let entries = member["metadata"][map].as_object().into_iter().flatten();
        for (key, value) in entries.filter(|(key, _)| !listed.split(',').any(|listed| listed == *key)) {
            let ours = &mut object["metadata"][map][key];
            *ours = if ours.is_null() { value.clone() } else { ours.take() };
        }
    }
    object
}

fn retained(object: &Value, member: &Value) -> Value {
    patched("Retain", &with_members_metadata(object, member), &json!({"observedObject": member}))
}

fn member(kind: &Kind, template: &Value, generation: &str, dice: &mut fastrand::Rng) -> Value {
    let mut member = varied(&kind.object, &kind.templates, dice);
    // An annotation that members write is theirs throughout one update, and never an earlier template's.
    for written in kind.members.iter().filter_map(|patch| patch["metadata"]["annotations"].as_object()) {
        let removals: Value = written.keys().map(|key| (key.clone(), Value::Null)).collect();
        json_patch::merge(&mut member, &json!({"metadata": {"annotations": removals}}));
    }
    list_own_keys(&mut member);
    kind.always.iter().for_each(|always| json_patch::merge(&mut member, always));
    member = varied(&member, &kind.members, dice);
    if kind.is_volatile {
        disturb(&mut member["spec"], dice);
    }
    json_patch::merge(&mut member, &json!({"metadata": {"generation": 2, "annotations": {GENERATION: generation}}}));
    for map in ["labels", "annotations"] {
        let phase = dice.choice([None, Some("starting"), Some("stopping")]);
        json_patch::merge(&mut member, &json!({"metadata": {map: {"example.org/phase": phase}}}));
    }
    if dice.bool() {
        let note = retained(template, &member)["metadata"]["annotations"]["dragoman/note"].take();
        json_patch::merge(&mut member, &json!({"metadata": {"annotations": {"dragoman/note": note}}}));
    }
    member
}

/// One way back to the template can be written in several ways. A second conflict puts it to the test.
fn without_undo(mut answer: Value) -> Value {
    if let Some(note) = answer["metadata"]["annotations"].get_mut("dragoman/note") {
        *note = serde_json::from_str(note.as_str().unwrap()).unwrap();
        note["undo"] = Value::Null;
    }
    answer["metadata"]["selfLink"] = Value::Null;
    answer
}

fn without_empty_values(value: &Value) -> Value {
    match value {
        Value::Object(entries) => {
            let entries = entries.iter().map(|(key, value)| (key.clone(), without_empty_values(value)));
            entries.filter(|(_, value)| ![json!({}), json!([]), json!(""), Value::Null].contains(value)).collect()
        }
        Value::Array(items) => items.iter().map(without_empty_values).collect(),
        other => other.clone(),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(20_261_226), failure_persistence: None, cases: 1500, max_shrink_iters: 0, ..ProptestConfig::default() })]

    #[test]
    fn retaining_against_several_members_in_turn_equals_retaining_against_the_last(
        kind in 0..KINDS.len(), seed: u64, conflicts in 1..3, made_from in select(vec!["1", "2"])
    ) {
        let (kind, dice) = (&KINDS[kind], &mut fastrand::Rng::with_seed(seed));
        let mut template = varied(&kind.object, &kind.templates, dice);
        template["metadata"]["annotations"][GENERATION] = "2".into();
        list_own_keys(&mut template);
        let earlier: Vec<_> = (0..conflicts).map(|_| member(kind, &template, made_from, dice)).collect();
        let last = member(kind, &template, made_from, dice);

        let patched = earlier.iter().fold(template.clone(), |object, member| retained(&object, member));
        let [mut retried, mut once] = [&patched, &template].map(|object| without_undo(retained(object, &last)));
        if made_from == "2" && kind.object["apiVersion"].as_str().unwrap().contains('.') {
            // An empty value that an earlier member had may stay. No note records it, since that would be an update.
            [retried, once] = [&retried, &once].map(without_empty_values);
        }
        prop_assert_eq!(retried, once, "from {}\nthrough {}\nto {}", template, json!(earlier), last);
    }
}
