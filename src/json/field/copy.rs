//! Between fields and owned values.

use serde::{Serialize, Serializer, de::DeserializeOwned};
use serde_json::{Map, Value};

use super::Field;
use crate::{Result, error::excerpt, json::document::Content};

impl Field<'_> {
    /// Copies the value out, unknown fields and all. An absent field gives null.
    pub fn to_value(self) -> Result<Value> {
        serde_json::to_value(self.reachable()?).map_err(|error| self.invalid(error))
    }

    /// Copies an object out. An absent field gives an empty one.
    pub fn to_map(self) -> Result<Map<String, Value>> {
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
                    && self.len() == items.len()
                    && self.children().zip(items).all(|((_, item), other)| item.equals(other))
            }
            Value::Object(entries) => {
                self.is_object()
                    && self.len() == entries.len()
                    && self.children().all(|(key, value)| entries.get(key).is_some_and(|other| value.equals(other)))
            }
        }
    }

    /// Decodes the value into a type of your own. Keep it to small subtrees.
    pub fn decode<T: DeserializeOwned>(self) -> Result<Option<T>> {
        serde_json::from_value(self.to_value()?).map_err(|error| self.invalid(excerpt(&error.to_string(), 200)))
    }
}

impl Serialize for Field<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.content() {
            None | Some(Content::Null | Content::Shadowed { .. }) => serializer.serialize_unit(),
            Some(Content::Bool(value)) => serializer.serialize_bool(*value),
            Some(Content::Number(number)) => number.serialize(serializer),
            Some(Content::String(_)) => serializer.serialize_str(self.as_str().unwrap_or_default()),
            Some(Content::List { .. }) => serializer.collect_seq(self.children().map(|(_, item)| item)),
            Some(Content::Object { .. }) => serializer.collect_map(self.children()),
        }
    }
}
