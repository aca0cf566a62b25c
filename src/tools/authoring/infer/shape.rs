//! A schema for whatever the CRD does not spell out, from what the examples have there.

use serde_json::{Value, json};

use super::{
    examples::{Example, items},
    place::Words,
    spec::is_spec,
};
use crate::tools::authoring::crd::{SEEN, Schema, Version};

/// What lies within these is handed on to some program, and the operator does not read it.
const HANDED_ON: [&str; 7] = ["values", "config", "configuration", "parameters", "params", "manifest", "data"];

/// The version's definition, with such schemas in it.
pub(super) fn spelt_out(version: Version<'_>, examples: &[Example<'_>]) -> Value {
    let mut definition = version.definition.clone();
    if let Some(root) = definition.pointer_mut("/schema/openAPIV3Schema") {
        for Example { object, .. } in examples {
            let parts = object.as_object().into_iter().flatten().filter(|(name, _)| is_spec(name) || *name == "status");
            graft(root, &parts.map(|(name, part)| (name, part.clone())).collect());
        }
    }
    definition
}

fn graft(schema: &mut Value, value: &Value) {
    let known = Schema::new(Some(schema));
    let is_open = known.is_open();
    if known.is_opaque() && !value.is_null() {
        return json_patch::merge(schema, &shape(value));
    }
    for (name, field) in fields(value) {
        if let Some(property) = schema.get_mut("properties").and_then(|properties| properties.get_mut(name)) {
            graft(property, field);
        } else if let Some(entry) = schema.get_mut("additionalProperties") {
            graft(entry, field);
        } else if is_open {
            json_patch::merge(schema, &json!({"properties": {name: shape(field)}}));
        }
    }
    if let Some(entry) = schema.get_mut("items") {
        items(value).for_each(|item| graft(entry, item));
    }
}

fn fields(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    let fields = value.as_object().into_iter().flatten();
    fields.filter(|(name, field)| !field.is_null() && !Words::of(name).ends_with(&HANDED_ON))
}

fn shape(value: &Value) -> Value {
    match value {
        Value::Object(_) => {
            let properties: Value = fields(value).map(|(name, field)| (name, shape(field))).collect();
            json!({"type": "object", SEEN: true, "properties": properties})
        }
        Value::Array(_) => {
            let mut entry = json!({});
            items(value).for_each(|item| json_patch::merge(&mut entry, &shape(item)));
            json!({"type": "array", "items": entry})
        }
        Value::Number(number) => json!({"type": if number.is_f64() { "number" } else { "integer" }}),
        Value::Bool(_) => json!({"type": "boolean"}),
        Value::String(_) | Value::Null => json!({"type": "string"}),
    }
}
