//! Between fields and owned values.

use serde::{Serialize, Serializer, de::DeserializeOwned};
use serde_json::{Map, Value};

use super::Field;
use crate::{
    Result,
    error::excerpt,
    json::{Document, document::Content},
};

impl Field<'_> {
    /// Reads a value that you have built, such as a pod that an operator gathers from several places.
    pub fn reading<T>(value: &Value, read: impl FnOnce(Field<'_>) -> T) -> T {
        read(Document::of(value).root())
    }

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

    /// Compares with another field, whatever the order of their keys. Null is as good as absent.
    pub(crate) fn same_as(self, other: Field<'_>) -> bool {
        let set = |object: Field<'_>| object.children().filter(|(_, value)| value.exists()).count();
        match (self.content(), other.content()) {
            (None, None) => true,
            (Some(Content::Bool(ours)), Some(Content::Bool(theirs))) => ours == theirs,
            (Some(Content::Number(ours)), Some(Content::Number(theirs))) => ours == theirs,
            (Some(Content::String(_)), Some(Content::String(_))) => self.as_str() == other.as_str(),
            (Some(Content::List { .. }), Some(Content::List { .. })) => {
                self.len() == other.len()
                    && self.children().zip(other.children()).all(|((_, ours), (_, theirs))| ours.same_as(theirs))
            }
            (Some(Content::Object { .. }), Some(Content::Object { .. })) => {
                set(self) == set(other) && self.children().all(|(key, ours)| ours.same_as(other.get(key)))
            }
            _ => false,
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
