//! Files as people have them: any common encoding, YAML or JSON, with faults located by line.

mod files;
mod objects;
pub(crate) mod text;
pub(crate) mod yaml;

use std::{fmt, sync::Arc};

pub(crate) use files::{read_file, read_sources};
pub(crate) use objects::{Manifest, read_manifests};
use serde::de::DeserializeOwned;
use serde_json::Value;
use yaml::{Lines, RepeatedKeys};

use crate::{
    Error,
    error::suggestion,
    json::{Path, Step},
};

/// Something wrong in a file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) struct Fault {
    pub file: Arc<str>,
    pub line: Option<u64>,
    pub cause: String,
}

impl Fault {
    pub fn in_file(file: &str, cause: impl fmt::Display) -> Self {
        Self { file: file.into(), line: None, cause: cause.to_string() }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file, self.cause),
            None => write!(f, "{}: {}", self.file, self.cause),
        }
    }
}

/// The text of one file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Source {
    pub name: Arc<str>,
    pub text: String,
}

impl Source {
    pub fn new(name: &str, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }

    /// The documents as kubectl reads them: of a repeated key, the last counts.
    pub fn manifests(&self) -> Result<Vec<Parsed>, Fault> {
        yaml::parse(self, RepeatedKeys::LastWins)
    }

    /// The documents of one of our own formats, in which a repeated key is a mistake.
    pub fn documents(&self) -> Result<Vec<Parsed>, Fault> {
        yaml::parse(self, RepeatedKeys::Refuse)
    }
}

/// A document, with the line of each of its values.
#[derive(Clone, Debug)]
pub(crate) struct Parsed {
    pub value: Value,
    pub file: Arc<str>,
    lines: Lines,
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
        match error {
            Error::Field { field, .. } => self.fault_at(&field.parse().unwrap_or_default(), error),
            _ => self.fault(error),
        }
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
