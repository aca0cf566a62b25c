use std::ops::Deref;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{fault::Fault, fragment::Fragment};
use crate::{
    error::suggestion,
    json::{Path, Step},
};

/// A document's value, with the text in which its faults are located.
#[derive(Clone, Debug)]
pub(crate) struct Parsed {
    pub value: Value,
    pub(super) fragment: Fragment,
}

impl Parsed {
    pub(super) fn new(fragment: Fragment) -> Result<Self, Fault> {
        Ok(Self { value: fragment.to_value()?, fragment })
    }

    /// The part under a key or position.
    pub fn part(&self, key: &str) -> Option<Self> {
        let value = self.value.get(key).or_else(|| self.value.get(key.parse::<usize>().ok()?))?;
        Some(Self { value: value.clone(), fragment: self.fragment.part(key)? })
    }

    /// The items of a list.
    pub fn items(&self) -> impl Iterator<Item = Self> {
        let values = self.value.as_array().into_iter().flatten().cloned();
        values.zip(self.fragment.items().into_iter().flatten()).map(|(value, fragment)| Self { value, fragment })
    }

    pub fn kind(&self) -> Option<&str> {
        self.value.get("kind")?.as_str()
    }

    /// The document as an API server stores it, which drops a field that is null.
    pub fn without_nulls(mut self) -> Self {
        fn drop_nulls(value: &mut Value) {
            value.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, field| !field.is_null()));
            match value {
                Value::Object(fields) => fields.values_mut().for_each(drop_nulls),
                Value::Array(items) => items.iter_mut().for_each(drop_nulls),
                _ => {}
            }
        }
        drop_nulls(&mut self.value);
        self
    }

    /// Decodes the document, naming the line and the key of any fault.
    pub fn decode<T: DeserializeOwned>(&self) -> Result<T, Fault> {
        serde_path_to_error::deserialize(&self.value).map_err(|error| {
            let steps = error.path().iter().filter_map(|segment| match segment {
                serde_path_to_error::Segment::Seq { index } => Some(Step::Key(index.to_string())),
                serde_path_to_error::Segment::Map { key } => Some(Step::Key(key.clone())),
                _ => None,
            });
            let path = Path::from(steps.collect::<Vec<_>>());
            let cause = with_suggestion(error.inner().to_string());
            if path.steps().is_empty() {
                self.fault(cause)
            } else {
                self.fault_at(&path, format_args!("{path}: {cause}"))
            }
        })
    }
}

impl Deref for Parsed {
    type Target = Fragment;

    fn deref(&self) -> &Fragment {
        &self.fragment
    }
}

/// Turns serde's list of every known name into the one that was probably meant.
fn with_suggestion(message: String) -> String {
    let what = [("unknown field `", "key"), ("unknown variant `", "value")]
        .into_iter()
        .find(|(start, _)| message.starts_with(start));
    let mut quoted = message.split('`').skip(1).step_by(2);
    match what.zip(quoted.next()) {
        Some(((_, what), word)) => format!("unknown {what} `{word}`{}", suggestion(word, quoted)),
        None => message,
    }
}
