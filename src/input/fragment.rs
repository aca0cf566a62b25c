//! A part of a file as JSON text, which takes a tenth of the memory of a [`Value`].

use std::{collections::BTreeMap, fmt, sync::Arc};

use serde_json::{Value, value::RawValue};

use super::{Fault, text::line_breaks};
use crate::{
    Error,
    json::{Path, Step, whole},
};

/// One JSON value. All within it stands on the same line as in the file, so a fault is located by counting line breaks.
#[derive(Clone, Debug)]
pub(crate) struct Fragment {
    pub file: Arc<str>,
    /// Where the text starts.
    pub(super) line: u64,
    pub(super) json: Box<str>,
}

impl Fragment {
    /// A fault at `path`, or at as much of it as the document has.
    pub fn fault_at(&self, path: &Path, cause: impl fmt::Display) -> Fault {
        let mut keys = path.steps().iter().map_while(Step::key);
        let reached = keys.try_fold(&*self.json, |json, key| child(json, key).ok_or(json));
        let line = self.line + breaks_between(&self.json, reached.unwrap_or_else(|nearest| nearest));
        Fault { file: self.file.clone(), line: Some(line), cause: cause.to_string() }
    }

    /// A fault in the document as a whole.
    pub fn fault(&self, cause: impl fmt::Display) -> Fault {
        self.fault_at(&Path::default(), cause)
    }

    /// A handler's error, at the line of the field that it names.
    pub fn locate(&self, error: &Error) -> Fault {
        self.fault_at(&error.path().unwrap_or_default(), error)
    }

    /// It fails on what is well formed and yet has no value, such as `1e999`.
    pub(super) fn to_value(&self) -> Result<Value, Fault> {
        let mut value = serde_json::from_str(&self.json).map_err(|error| json_fault(&self.file, self.line, &error))?;
        make_whole(&mut value);
        Ok(value)
    }

    /// The part under a key or position.
    pub(super) fn part(&self, key: &str) -> Option<Self> {
        Self::within(&self.file, self.line, &self.json, child(&self.json, key)).next()
    }

    /// None if it is not a list.
    pub(super) fn items(&self) -> Option<impl Iterator<Item = Self>> {
        let items: Vec<&RawValue> = serde_json::from_str(&self.json).ok()?;
        Some(Self::within(&self.file, self.line, &self.json, items.into_iter().map(RawValue::get)))
    }

    /// The text under each key. None if it is not an object.
    pub(super) fn fields(&self) -> Option<BTreeMap<String, &RawValue>> {
        serde_json::from_str(&self.json).ok()
    }

    /// The `slices` are of `text`, which starts at `line`, and they are in its order.
    pub(super) fn within<'a>(
        file: &Arc<str>,
        mut line: u64,
        mut text: &'a str,
        slices: impl IntoIterator<Item = &'a str>,
    ) -> impl Iterator<Item = Self> {
        slices.into_iter().map(move |slice| {
            line += breaks_between(text, slice);
            text = text.get(offset(text, slice)..).unwrap_or_default();
            Self { file: file.clone(), line, json: slice.into() }
        })
    }
}

/// kubectl sends `1e3` and `2.0` as integers.
fn make_whole(value: &mut Value) {
    match value {
        Value::Object(fields) => fields.values_mut().for_each(make_whole),
        Value::Array(items) => items.iter_mut().for_each(make_whole),
        Value::Number(number) if number.is_f64() => {
            if let Some(integer) = number.as_f64().and_then(whole) {
                *number = integer.into();
            }
        }
        _ => {}
    }
}

/// An error in a text that starts at `first_line`.
pub(super) fn json_fault(file: &str, first_line: u64, error: &serde_json::Error) -> Fault {
    let line = first_line + error.line().saturating_sub(1) as u64;
    Fault { line: Some(line), ..Fault::in_file(file, without_position(&error.to_string())) }
}

/// A parser's message, without the position that a [`Fault`] gives in its own way.
pub(super) fn without_position(message: &str) -> &str {
    message.rsplit_once(" at line ").map_or(message, |(cause, _)| cause)
}

fn child<'a>(json: &'a str, key: &str) -> Option<&'a str> {
    let child = match serde_json::from_str::<BTreeMap<String, &RawValue>>(json) {
        Ok(fields) => *fields.get(key)?,
        Err(_) => *serde_json::from_str::<Vec<&RawValue>>(json).ok()?.get(key.parse::<usize>().ok()?)?,
    };
    Some(child.get())
}

fn offset(text: &str, slice: &str) -> usize {
    slice.as_ptr().addr().saturating_sub(text.as_ptr().addr())
}

/// The line breaks from the start of a text to a slice of it.
fn breaks_between(text: &str, slice: &str) -> u64 {
    line_breaks(text.get(..offset(text, slice)).unwrap_or_default())
}
