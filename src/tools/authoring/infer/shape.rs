//! A schema for a spec or a status that the CRD does not spell out, from what the examples have there.

use serde_json::{Value, json};

use super::examples::{Example, items};
use crate::tools::authoring::crd::Version;

/// The version's definition, with such schemas in it.
pub(super) fn spelt_out(version: Version<'_>, examples: &[Example<'_>]) -> Value {
    let (mut definition, root) = (version.definition.clone(), version.schema());
    for part in ["spec", "status"] {
        if root.property(part).is_opaque() || root.is_open() && !root.has(part) {
            for value in examples.iter().map(|example| &example.object[part]).filter(|value| value.is_object()) {
                json_patch::merge(
                    &mut definition,
                    &json!({"schema": {"openAPIV3Schema": {"properties": {part: shape(value)}}}}),
                );
            }
        }
    }
    definition
}

fn shape(value: &Value) -> Value {
    match value {
        Value::Object(fields) => {
            let fields = fields.iter().filter(|(_, field)| !field.is_null()).map(|(name, field)| (name, shape(field)));
            json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true, "properties": fields.collect::<Value>()})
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
