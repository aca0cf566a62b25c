//! Looking into an OpenAPI schema that may lack any part.

use serde_json::Value;

use crate::json::{Path, Step};

#[derive(Clone, Copy)]
pub(super) struct Schema<'a>(Option<&'a Value>);

impl<'a> Schema<'a> {
    pub fn new(schema: Option<&'a Value>) -> Self {
        Self(schema.filter(|schema| schema.is_object()))
    }

    pub fn exists(self) -> bool {
        self.0.is_some()
    }

    pub fn get(self, keyword: &str) -> Option<&'a Value> {
        self.0?.get(keyword)
    }

    pub fn text(self, keyword: &str) -> &'a str {
        self.get(keyword).and_then(Value::as_str).unwrap_or_default()
    }

    pub fn texts(self, keyword: &str) -> Vec<&'a str> {
        self.get(keyword).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str).collect()
    }

    pub fn is(self, type_name: &str) -> bool {
        self.text("type") == type_name
    }

    /// The description in lower case, on one line.
    pub fn description(self) -> String {
        self.text("description").split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
    }

    pub fn property(self, name: &str) -> Self {
        Self::new(self.get("properties").and_then(|properties| properties.get(name)))
    }

    pub fn has(self, name: &str) -> bool {
        self.property(name).exists()
    }

    pub fn properties(self) -> impl Iterator<Item = (&'a str, Self)> {
        self.get("properties")
            .and_then(Value::as_object)
            .into_iter()
            .flatten()
            .map(|(name, schema)| (name.as_str(), Self::new(Some(schema))))
    }

    /// The schema of a list's items or of a map's values.
    pub fn entry(self) -> Self {
        Self::new(self.get("items").or(self.get("additionalProperties")))
    }

    pub fn at(self, path: &Path) -> Self {
        path.steps().iter().fold(self, |schema, step| match step {
            Step::Key(key) => schema.property(key),
            Step::Every => schema.entry(),
        })
    }

    /// An object whose fields the CRD does not spell out.
    pub fn is_opaque(self) -> bool {
        self.get("x-kubernetes-preserve-unknown-fields") == Some(&Value::Bool(true)) && self.get("properties").is_none()
    }
}
