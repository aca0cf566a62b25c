use std::{collections::BTreeMap, fmt, sync::Arc};

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::fault::Fault;
use crate::{
    Error,
    error::suggestion,
    json::{Path, Step},
};

/// The line of a value, and of all within it.
#[derive(Clone, Debug, Default)]
pub(super) struct Lines {
    pub line: u64,
    pub children: BTreeMap<String, Lines>,
}

impl Lines {
    pub fn under(&self, key: &str) -> &Self {
        self.children.get(key).unwrap_or(self)
    }

    pub fn of(&self, path: &Path) -> u64 {
        let reached = path
            .steps()
            .iter()
            .try_fold(self, |lines, step| step.key().and_then(|key| lines.children.get(key)).ok_or(lines));
        reached.unwrap_or_else(|nearest| nearest).line
    }

    pub fn moved_down(mut self, by: u64) -> Self {
        self.line += by;
        self.children = self.children.into_iter().map(|(key, lines)| (key, lines.moved_down(by))).collect();
        self
    }
}

/// A document, with the line of each of its values.
#[derive(Clone, Debug)]
pub(crate) struct Parsed {
    pub value: Value,
    pub file: Arc<str>,
    pub(super) lines: Lines,
}

impl Parsed {
    /// A fault at `path`, or at as much of it as the document has.
    pub fn fault_at(&self, path: &Path, cause: impl fmt::Display) -> Fault {
        Fault { file: self.file.clone(), line: Some(self.lines.of(path)), cause: cause.to_string() }
    }

    /// A fault in the document as a whole.
    pub fn fault(&self, cause: impl fmt::Display) -> Fault {
        self.fault_at(&Path::default(), cause)
    }

    /// A handler's error, at the line of the field that it names.
    pub fn locate(&self, error: &Error) -> Fault {
        self.fault_at(&error.path().unwrap_or_default(), error)
    }

    /// The part under a key or position.
    pub fn part(&self, key: &str) -> Option<Self> {
        let value = self.value.get(key).or_else(|| self.value.get(key.parse::<usize>().ok()?))?;
        Some(Self { value: value.clone(), file: self.file.clone(), lines: self.lines.under(key).clone() })
    }

    /// The items of a list.
    pub fn items(&self) -> impl Iterator<Item = Self> {
        (0..self.value.as_array().map_or(0, Vec::len)).filter_map(|position| self.part(&position.to_string()))
    }

    pub fn kind(&self) -> Option<&str> {
        self.value.get("kind")?.as_str()
    }

    /// The document as an API server stores it, which drops a field that is null.
    pub fn without_nulls(&self) -> Self {
        fn drop_nulls(value: &mut Value) {
            value.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, field| !field.is_null()));
            match value {
                Value::Object(fields) => fields.values_mut().for_each(drop_nulls),
                Value::Array(items) => items.iter_mut().for_each(drop_nulls),
                _ => {}
            }
        }
        let mut stored = self.clone();
        drop_nulls(&mut stored.value);
        stored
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
