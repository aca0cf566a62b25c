//! Between fields and owned values.

use serde::{Serialize, Serializer, de::DeserializeOwned};
use serde_json::{Map, Value};

use super::{Field, Place, TOO_MANY_VALUES};
use crate::{
    Result,
    error::excerpt,
    json::document::{Content, Node},
};

impl Field<'_> {
    /// Copies the value out, unknown fields and all. An absent field gives null.
    pub fn to_value(self) -> Result<Value> {
        self.charge_copy()?;
        serde_json::to_value(self).map_err(|error| self.invalid(error))
    }

    /// Copies an object out. An absent field gives an empty one.
    pub(crate) fn to_map(self) -> Result<Map<String, Value>> {
        match self.to_value()? {
            Value::Object(entries) => Ok(entries),
            Value::Null => Ok(Map::new()),
            _ => Err(self.expected("an object")),
        }
    }

    /// Compares with an owned value without copying.
    pub(crate) fn equals(self, other: &Value) -> bool {
        match other {
            Value::Null => !self.exists(),
            Value::Bool(value) => self.as_bool() == Some(*value),
            Value::Number(number) => self.as_number() == Some(number),
            Value::String(text) => self.as_str() == Some(text),
            Value::Array(items) => {
                self.is_list()
                    && self.children().count() == items.len()
                    && self.children().zip(items).all(|((_, item), other)| item.equals(other))
            }
            Value::Object(entries) => {
                self.is_object()
                    && self.children().count() == entries.len()
                    && self.children().all(|(key, value)| entries.get(key).is_some_and(|other| value.equals(other)))
            }
        }
    }

    /// Decodes the value into a type of your own. Keep it to small subtrees.
    pub fn decode<T: DeserializeOwned>(self) -> Result<Option<T>> {
        serde_json::from_value(self.to_value()?).map_err(|error| self.invalid(excerpt(&error.to_string(), 200)))
    }

    /// Takes the memory that an owned copy needs from the document's allowance.
    pub(crate) fn charge_copy(self) -> Result<()> {
        let Place::At(index) = self.reachable()?.place else { return Ok(()) };
        let nodes = self.document.nodes.get(index..self.end_of(index)).unwrap_or_default();
        let allowance = &self.document.copy_allowance;
        let left = allowance.get().checked_sub(nodes.iter().map(copy_size).sum());
        allowance.set(left.ok_or_else(|| self.invalid(TOO_MANY_VALUES))?);
        Ok(())
    }
}

/// Roughly what a node takes as a `serde_json::Value`, whose maps start with room for eleven entries.
fn copy_size(node: &Node<'_>) -> usize {
    node.key.len()
        + match &node.content {
            Content::Object { .. } => 704,
            Content::String(text) => 96 + text.len(),
            _ => 64,
        }
}

impl Serialize for Field<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.content() {
            None | Some(Content::Null | Content::Shadowed { .. }) => serializer.serialize_unit(),
            Some(Content::Bool(value)) => serializer.serialize_bool(*value),
            Some(Content::Number(number)) => number.serialize(serializer),
            Some(Content::String(text)) => serializer.serialize_str(text),
            Some(Content::List { .. }) => serializer.collect_seq(self.children().map(|(_, item)| item)),
            Some(Content::Object { .. }) => serializer.collect_map(self.children()),
        }
    }
}

#[cfg(test)]
mod tests {

    use crate::json::Document;

    #[test]
    fn a_subtree_that_would_swell_when_copied_is_refused() {
        let text = format!(r#"{{"status":[{}{{}}]}}"#, "{},".repeat(100_000));
        let document = Document::parse(&text, Default::default()).unwrap();
        assert!(
            document.root().get("status").to_value().unwrap_err().to_string().starts_with("status: holds too many")
        );
    }
}
