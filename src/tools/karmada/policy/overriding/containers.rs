//! The containers that Karmada finds by itself, and the overriders of their commands and arguments.

use serde::Deserialize;
use serde_json::{Map, Value};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct WordsOverrider {
    container_name: String,
    operator: WordsOperator,
    #[serde(default)]
    value: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum WordsOperator {
    Add,
    Remove,
}

/// Where an object has its containers. Karmada goes by the kind alone, whatever its group.
pub(super) fn pointer(object: &Value) -> Option<&'static str> {
    match object["kind"].as_str()? {
        "Pod" => Some("/spec/containers"),
        "Deployment" | "ReplicaSet" | "DaemonSet" | "StatefulSet" | "Job" => Some("/spec/template/spec/containers"),
        _ => None,
    }
}

impl WordsOverrider {
    /// `list` is `command` or `args`.
    pub fn apply(&self, list: &str, object: &mut Value) {
        let containers = pointer(object).and_then(|pointer| object.pointer_mut(pointer)?.as_array_mut());
        let is_named =
            |container: &&mut Map<_, _>| container.get("name").is_some_and(|name| *name == self.container_name);
        for container in containers.into_iter().flatten().filter_map(Value::as_object_mut).filter(is_named) {
            let mut words = container.get(list).and_then(Value::as_array).cloned().unwrap_or_default();
            match self.operator {
                WordsOperator::Add => words.extend(self.value.iter().cloned().map(Value::from)),
                WordsOperator::Remove => words.retain(|word| self.value.iter().all(|removed| word != removed)),
            }
            container.insert(list.to_owned(), words.into());
        }
    }
}
