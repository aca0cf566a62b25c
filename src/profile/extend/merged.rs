//! Extending a profile, by merging the two as they were written.

use serde_json::{Map, Value, json};

use crate::{
    Handler, Operation,
    input::{Fault, Parsed},
    profile::{compile::Compiled, format::Profile},
};

/// The keys that hold one setting. All others hold lists, which add up, or maps of settings.
const SETTINGS: [&str; 8] =
    ["replicas", "rolledOut", "healthy", "held", "lastGood", "lone", "from", "observedGeneration"];

/// `written` is the profile of `base`.
pub(super) fn extend(mut base: Handler, written: &str, extension: &Parsed) -> Result<Handler, Fault> {
    let mut merged: Value = serde_json::from_str(written).map_err(|error| extension.fault(error))?;
    let mut added = extension.value.clone();
    if let Some(keys) = added.as_object_mut() {
        keys.retain(|key, _| !["apiVersion", "kind", "target", "extend"].contains(&key.as_str()));
    }
    if let Some(profile) = merged.as_object_mut() {
        profile.entry("status").or_insert_with(|| Value::Object(Map::new()));
    }
    let divides = added["replicas"]["divisible"] == true && added["components"].is_null();
    merge(&mut merged, added);
    if divides {
        // What is divided is not placed whole. Its components still say where its pods are.
        merge(&mut merged, json!({"skip": [Operation::InterpretComponent]}));
    }
    base.profile = Some(merged.to_string().into());
    let mut profile: Profile = serde_json::from_value(merged).map_err(|error| extension.fault(error))?;
    // The kind's own rule gives way to an extension that leaves it no place for its record.
    let is_displaced = !profile.status.can_hold_a_record() && extension.value.get("rolledOut").is_none();
    profile.rolled_out.take_if(|_| is_displaced);
    Ok(Compiled::new(profile).map_err(|mistake| mistake.located(extension))?.answering(base))
}

fn merge(profile: &mut Value, added: Value) {
    let (Value::Object(profile), Value::Object(added)) = (profile, added) else { return };
    for (key, added) in added {
        if key == "conditions" && !added.is_boolean() && profile.get(&key).is_none_or(|stated| *stated == true) {
            // The usual list has a rule without being named.
            profile.insert(key.clone(), "conditions".into());
        }
        match (profile.get_mut(&key), added) {
            (Some(switch), added) if key == "conditions" && (switch.is_boolean() || added == false) => *switch = added,
            // The profile's own lists already have their rules.
            (Some(_), Value::Bool(true)) if key == "conditions" => {}
            (Some(status), added) if key == "status" => merge(status, added),
            (Some(Value::Object(settings)), Value::Object(added))
                if !SETTINGS.contains(&key.as_str()) && key != "podSpec" =>
            {
                settings.extend(added);
            }
            (Some(list), added) if !SETTINGS.contains(&key.as_str()) => {
                let (mut united, added) = (items(list.take()), items(added));
                united.retain(|item| !added.contains(item));
                united.extend(added);
                *list = united.into();
            }
            (_, added) => drop(profile.insert(key, added)),
        }
    }
}

/// A lone item needs no brackets.
fn items(list: Value) -> Vec<Value> {
    match list {
        Value::Array(items) => items,
        Value::Null => Vec::new(),
        lone => vec![lone],
    }
}
