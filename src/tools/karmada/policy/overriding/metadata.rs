//! The overriders of labels and of annotations.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use super::patch::Operator;
use crate::{
    karmada_alone::Release,
    tools::karmada::policy::{labels, validation::Validation},
};

/// What Kubernetes allows for all of an object's annotations together.
const MOST_ANNOTATION_BYTES: usize = 256 << 10;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct MapOverrider {
    operator: Operator,
    value: Option<BTreeMap<String, String>>,
}

impl MapOverrider {
    fn entries(&self) -> impl Iterator<Item = (&String, &String)> {
        self.value.iter().flatten()
    }

    pub fn apply(&self, map: &str, object: &mut Value) {
        for (key, value) in self.entries() {
            let value = match self.operator {
                Operator::Remove | Operator::Replace if object["metadata"][map].get(key).is_none() => continue,
                Operator::Remove => None,
                Operator::Add | Operator::Replace => Some(value),
            };
            json_patch::merge(object, &json!({"metadata": {map: {key: value}}}));
        }
    }

    pub fn validate_schema(&self, validation: &mut Validation) {
        validation.require(self.value.is_some() || validation.release < Release::v1(12), "value", "is required");
    }

    pub fn validate_labels(&self, validation: &mut Validation) {
        for (key, value) in self.entries() {
            validation.require_label_key(key, "value");
            validation.require(
                labels::is_value(value),
                "value",
                format_args!("a label cannot have the value `{value}`"),
            );
        }
    }

    pub fn validate_annotations(&self, validation: &mut Validation) {
        self.entries().for_each(|(key, _)| validation.require_label_key(&key.to_lowercase(), "value"));
        let bytes: usize = self.entries().map(|(key, value)| key.len() + value.len()).sum();
        validation.require(bytes <= MOST_ANNOTATION_BYTES, "value", "annotations may take at most 256 KiB");
    }
}
