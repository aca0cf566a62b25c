//! Test cases from the examples.

use std::collections::BTreeMap;

use json_patch::jsonptr::PointerBuf;
use serde::Serialize;
use serde_json::{Value, json};

use super::{examples::Example, trial::Trial};
use crate::{
    Operation::{InterpretDependency, InterpretHealth, InterpretReplica},
    Status, StatusExt,
    error::counted,
    handler::Answer,
    input::{Source, yaml},
    tools::authoring::cases,
};

const MAX_EXAMPLES: usize = 3;

/// A map would sort these keys, and a reader looks for the name first.
#[derive(Serialize)]
struct Case {
    name: String,
    object: Value,
    expect: Status,
}

/// A document that pins the profile's answers, if it gives any that the examples bear on. A note says how they fare.
pub(super) fn write(trial: &Trial, examples: &[Example<'_>], notes: &mut Vec<String>) -> Option<String> {
    let mut all = Vec::<Case>::new();
    for example in examples {
        let mut object = essence(example.object);
        let expect = answers(trial, &object);
        if all.len() < MAX_EXAMPLES && !expect.is_empty() && all.iter().all(|other| other.expect != expect) {
            cut_parts_down(&mut object, &|object| answers(trial, object) == expect);
            let name = object["metadata"]["name"].as_str().unwrap_or("the example");
            all.push(Case { name: format!("{name} works"), object, expect });
        }
    }
    let mut unstarted = all.first()?.object.clone();
    json_patch::merge(&mut unstarted, &json!({"status": null}));
    let mut expect = answers(trial, &unstarted);
    expect.retain(|key, answer| key == "healthy" && *answer == false);
    if !expect.is_empty() {
        cut_parts_down(&mut unstarted, &|object| answers(trial, object).get("healthy") == expect.get("healthy"));
        all.push(Case { name: "it is unhealthy before it has a status".to_owned(), object: unstarted, expect });
    }
    let body = yaml::to_string(&BTreeMap::from([("cases", all)])).ok()?;
    let suite = format!(
        "# The objects, cut down to the fields that these answers depend on.\napiVersion: dragoman/v1alpha1\nkind: ProfileTest\n{body}"
    );
    let verdicts = cases::run(&trial.0, &[Source::new("cases", &suite)]).ok()?;
    let passed = verdicts.iter().filter(|verdict| verdict.expected == verdict.actual).count();
    let kind = examples.first()?.object["kind"].as_str().unwrap_or_default();
    notes.push(format!(
        "Learnt from {}, and {passed} of {} pass",
        counted(examples.len(), &format!("{kind} object")),
        counted(verdicts.len(), "case")
    ));
    Some(suite)
}

/// Without labels and annotations, which may repeat the whole spec.
fn essence(object: &Value) -> Value {
    let metadata = &object["metadata"];
    let mut essence = object.clone();
    json_patch::merge(&mut essence, &json!({"metadata": null}));
    json_patch::merge(&mut essence, &json!({"metadata": {"namespace": "default"}}));
    for key in ["name", "namespace", "generation"].into_iter().filter(|key| !metadata[key].is_null()) {
        json_patch::merge(&mut essence, &json!({"metadata": {key: metadata[key]}}));
    }
    essence
}

/// As a case expects them.
fn answers(trial: &Trial, object: &Value) -> Status {
    let mut expect = Status::new();
    for answer in
        [InterpretReplica, InterpretDependency, InterpretHealth].into_iter().filter_map(|it| trial.ask(it, object))
    {
        match answer {
            Answer::Replicas(replicas) => {
                expect.put("replicas", Some(replicas.count));
                expect.put("requests", Some(json!(replicas.requirements.resource_request)));
            }
            Answer::Dependencies(found) => {
                expect.put("dependencies", Some(Value::from_iter(found.followed.iter().map(|it| it.as_annotated()))))
            }
            Answer::Health(health) => expect.put("healthy", Some(health.healthy)),
            _ => {}
        }
    }
    expect
}

fn cut_parts_down(object: &mut Value, is_same: &dyn Fn(&Value) -> bool) {
    let parts = object
        .as_object()
        .into_iter()
        .flatten()
        .map(|(name, _)| name)
        .filter(|name| !["apiVersion", "kind", "metadata"].contains(&name.as_str()));
    for part in parts.map(|name| PointerBuf::from_tokens([name.as_str()])).collect::<Vec<_>>() {
        cut_down(object, &part, is_same);
    }
}

/// Removes every field from `at` down that makes no difference. A password in a spec goes with the rest.
fn cut_down(object: &mut Value, at: &PointerBuf, is_same: &dyn Fn(&Value) -> bool) {
    let mut without = object.clone();
    if at.delete(&mut without).is_some() && is_same(&without) {
        *object = without;
        return;
    }
    // A list's later items go first, so that the others keep their positions.
    let keys: Vec<String> = match object.pointer(at.as_str()) {
        Some(Value::Object(fields)) => fields.keys().cloned().collect(),
        Some(Value::Array(items)) => (0..items.len()).rev().map(|position| position.to_string()).collect(),
        _ => Vec::new(),
    };
    keys.iter().for_each(|key| cut_down(object, &at.with_trailing_token(key.as_str()), is_same));
}
