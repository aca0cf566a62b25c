//! A status that is being built.

use serde_json::{Map, Value};

/// The fields of a status.
pub type Status = Map<String, Value>;

/// A shorthand for building a [`Status`].
pub trait StatusExt {
    /// Sets a field, or removes it where there is no value.
    fn put(&mut self, key: &str, value: Option<impl Into<Value>>);
}

impl StatusExt for Status {
    fn put(&mut self, key: &str, value: Option<impl Into<Value>>) {
        match value {
            Some(value) => self.insert(key.to_owned(), value.into()),
            None => self.remove(key),
        };
    }
}
