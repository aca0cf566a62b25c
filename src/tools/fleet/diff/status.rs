//! The template's status.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::{
    answers::Reply,
    members::{Member, OBSERVED_GENERATION},
    object::Compared,
};
use crate::{
    Operation::{AggregateStatus, InterpretStatus},
    json::patched,
    rules::members::TEMPLATE_GENERATION,
    tools::{
        fleet::findings::Consequence::{Change, Unknown},
        karmada::interpreters::Interpreter,
    },
};

pub(super) fn compare(object: &mut Compared<'_, '_>, members: &[Member<'_>]) {
    let transition = object.transition;
    if !transition.asks_dragoman(AggregateStatus) {
        return;
    }
    let (reflects, is_partial) = (transition.asks_dragoman(InterpretStatus), object.is_reflected_in_part());
    let mut items = Vec::new();
    for Member { item, reflected, object: copy, is_seen } in members {
        let is_whole = reflects && !is_partial && reflected.is_object() && reflected[TEMPLATE_GENERATION].is_null();
        let ours = copy
            .as_ref()
            .filter(|_| is_whole || reflects && *is_seen && item.applied)
            .and_then(|copy| object.ask_about(copy, InterpretStatus, json!({})));
        let status = ours.map_or_else(|| reflected.clone(), |reply| reply.raw_status);
        items.push(
            json!({"clusterName": item.cluster_name, "applied": item.applied, "health": item.health, "status": status}),
        );
    }
    let items = json!({"aggregatedStatus": items});
    let Some(change) = object.ask(AggregateStatus, items.clone()) else { return };
    let (before, after) = (object.template["status"].clone(), status_after(&object.template, &change));
    if transition.before(AggregateStatus).is_some_and(|interpreter| interpreter != Interpreter::Dragoman) {
        find_frozen(object, items, &after);
    }

    let keys = [&before, &after].into_iter().filter_map(Value::as_object).flat_map(|status| status.keys());
    let mut changed: BTreeSet<&str> =
        keys.filter(|key| !is_alike(&before[key], &after[key])).map(String::as_str).collect();
    // If no one has an `observedGeneration`, the schema probably lacks it, and the API server would prune ours.
    if before[OBSERVED_GENERATION].is_null()
        && members.iter().all(|member| member.reflected[OBSERVED_GENERATION].is_null())
    {
        changed.remove(OBSERVED_GENERATION);
    }
    // The members' counts are about to change, and with them every number.
    let is_settled = |key: &&&str| !(object.is_resized && after[**key].is_number());
    let details: Vec<_> =
        changed.iter().filter(is_settled).flat_map(|key| described(key, &before[key], &after[key])).collect();
    if !changed.is_empty() {
        let summary = format!("its status changes in {}", Vec::from_iter(changed).join(", "));
        object.report(AggregateStatus, Change, summary, details.join(", "));
    }

    if reflects && is_partial && members.iter().any(|member| member.reflected.is_object() && !member.is_seen) {
        let is_karmadas = transition.before(InterpretStatus) == Some(Interpreter::Karmada);
        let built_in = object.comparison.fleet.interpreters.built_in(transition.gvk, InterpretStatus);
        match built_in.filter(|built_in| is_karmadas && !built_in.is_script) {
            Some(native) => {
                let gained: Vec<_> =
                    native.unreflected.iter().filter(|key| before[key].is_null()).map(String::as_str).collect();
                let is_due =
                    |key: &String| members.iter().any(|member| !is_alike(&member.reflected[key], &Value::Null));
                if !gained.is_empty() && native.unreflected_while.as_ref().is_none_or(is_due) {
                    let summary = format!("its status gains what members report of {}", gained.join(", "));
                    object.report(InterpretStatus, Change, summary, "");
                }
            }
            None => {
                let summary =
                    "its health and status are judged here by the part of each member's status that a script reflects";
                object.report(InterpretStatus, Unknown, summary, "");
            }
        }
    }
}

fn status_after(template: &Value, change: &Reply) -> Value {
    patched(template, &change.patch).map(|mut template| template["status"].take()).unwrap_or_default()
}

/// A stored field that Dragoman has no rule for stays as it is, though the present interpreter keeps it up.
fn find_frozen(object: &mut Compared<'_, '_>, items: Value, after: &Value) {
    let mut blank = object.template.clone();
    json_patch::merge(&mut blank, &json!({"status": null}));
    let Ok(change) = object.answers.ask(AggregateStatus, &blank, items) else { return };
    let written = status_after(&blank, &change);
    let stored = after.as_object().into_iter().flatten();
    let frozen = stored
        .filter(|(key, value)| *key != OBSERVED_GENERATION && written[key].is_null() && !is_alike(value, &Value::Null));
    let frozen: Vec<_> = frozen.map(|(key, _)| key.as_str()).collect();
    if !frozen.is_empty() {
        object.report(AggregateStatus, Change, format!("its status is no longer updated in {}", frozen.join(", ")), "");
    }
}

/// Kubernetes leaves out what is zero or empty.
pub(super) fn is_alike(before: &Value, after: &Value) -> bool {
    let is_empty =
        |value: &Value| [Value::Null, json!(0), json!(false), json!(""), json!([]), json!({})].contains(value);
    before == after || is_empty(before) && is_empty(after)
}

/// The changes that can be said in a few words: of a number or a word that is there now, and of each condition.
fn described(key: &str, before: &Value, after: &Value) -> Vec<String> {
    let word = |value: &Value| match value {
        Value::Null => Some("none".to_owned()),
        Value::String(text) => (text.len() <= 40).then(|| text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        Value::Array(_) | Value::Object(_) => None,
    };
    let change = |name: &str, before: &Value, after: &Value| {
        Some(format!("{name} {} → {}", word(before)?, word(after)?)).filter(|_| before != after)
    };
    if key != "conditions" {
        return change(key, before, after).filter(|_| !before.is_null()).into_iter().collect();
    }
    let [before, after] = [before, after].map(|conditions| -> BTreeMap<&str, &Value> {
        let conditions = conditions.as_array().into_iter().flatten();
        conditions.filter_map(|condition| Some((condition["type"].as_str()?, &condition["status"]))).collect()
    });
    let state =
        |states: &BTreeMap<&str, &Value>, name: &str| states.get(name).map_or(Value::Null, |state| (*state).clone());
    let types: BTreeSet<_> = before.keys().chain(after.keys()).collect();
    types.into_iter().filter_map(|name| change(name, &state(&before, name), &state(&after, name))).collect()
}
