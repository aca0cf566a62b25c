use serde::{Serialize, Serializer};
use serde_json::Value;

/// A value kept as text, where a fleet would have too many. Even the smallest object takes 640 bytes as a [`Value`].
pub(crate) struct Packed(Box<str>);

impl Packed {
    pub fn value(&self) -> Value {
        serde_json::from_str(&self.0).unwrap_or_default()
    }
}

impl From<Value> for Packed {
    fn from(value: Value) -> Self {
        Self(value.to_string().into())
    }
}

impl Serialize for Packed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.value().serialize(serializer)
    }
}
