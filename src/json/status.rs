//! A status that is being built.

use serde_json::{Map, Value};

/// The fields of a status.
pub type Status = Map<String, Value>;

/// Sets a field, or removes it where there is no value.
pub(crate) fn put(status: &mut Status, key: &str, value: Option<impl Into<Value>>) {
    match value {
        Some(value) => status.insert(key.to_owned(), value.into()),
        None => status.remove(key),
    };
}
