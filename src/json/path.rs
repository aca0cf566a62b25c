//! Paths such as `spec.workers[*].template` and `metadata.labels["app.kubernetes.io/name"]`.

use std::{fmt, str::FromStr};

use json_patch::jsonptr::{Pointer, PointerBuf};
use serde_json::Value;

use crate::{Result, error::excerpt};

/// Deep enough for any CRD, and shallow enough for the functions that recurse on steps.
const MAX_STEPS: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Step {
    /// A key of an object, or in a list a position.
    Key(String),
    /// Every item of a list or every value of an object.
    Every,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Path(Vec<Step>);

#[derive(Debug, thiserror::Error)]
#[error("bad path `{path}`: {problem}")]
pub(crate) struct BadPath {
    path: String,
    problem: &'static str,
}

impl BadPath {
    fn new(path: &str, problem: &'static str) -> Self {
        Self { path: excerpt(path, 200).into_owned(), problem }
    }
}

impl Path {
    /// A path of plain dotted keys and `*`, as the native kinds write them.
    pub fn dotted(path: &str) -> Self {
        Self(path.split('.').map(|key| if key == "*" { Step::Every } else { Step::Key(key.to_owned()) }).collect())
    }

    /// Reads an RFC 6901 pointer.
    pub fn from_pointer(pointer: &str) -> Option<Self> {
        let pointer = Pointer::parse(pointer).ok()?;
        let steps: Vec<Step> = pointer.tokens().map(|token| Step::Key(token.decoded().into_owned())).collect();
        (1..=MAX_STEPS).contains(&steps.len()).then_some(Self(steps))
    }

    /// As an RFC 6901 pointer, for a path without wildcards.
    pub fn to_pointer(&self) -> String {
        PointerBuf::from_tokens(self.0.iter().filter_map(Step::key)).to_string()
    }

    pub fn steps(&self) -> &[Step] {
        &self.0
    }

    pub fn join(&self, key: &str) -> Self {
        self.then(Step::Key(key.to_owned()))
    }

    pub fn then(&self, step: Step) -> Self {
        Self(self.0.iter().cloned().chain([step]).collect())
    }

    pub fn followed_by(&self, steps: &[Step]) -> Self {
        Self([&self.0, steps].concat())
    }

    /// The path to the parent, and the last key; nothing if the path ends in a wildcard.
    pub fn split_key(&self) -> Option<(Self, &str)> {
        match self.0.split_last()? {
            (Step::Key(key), parent) => Some((parent.to_vec().into(), key)),
            (Step::Every, _) => None,
        }
    }

    /// The keys, unless there is a wildcard among them.
    pub fn keys(&self) -> Option<Vec<&str>> {
        self.0.iter().map(Step::key).collect()
    }

    pub fn starts_with(&self, key: &str) -> bool {
        self.0.first().and_then(Step::key) == Some(key)
    }

    /// Takes the value at a path without wildcards out of `from`.
    pub fn remove(&self, from: &mut Value) -> Option<Value> {
        PointerBuf::from_tokens(self.keys()?).delete(from)
    }

    /// Every value in `root` at this path.
    pub fn find_mut<'v>(&self, root: &'v mut Value) -> Vec<&'v mut Value> {
        let children = |(step, parent): (&Step, &'v mut Value)| -> Vec<&'v mut Value> {
            match (step, parent) {
                (Step::Every, Value::Object(entries)) => entries.values_mut().collect(),
                (Step::Every, Value::Array(items)) => items.iter_mut().collect(),
                (Step::Key(key), Value::Array(items)) => {
                    key.parse::<usize>().ok().and_then(|position| items.get_mut(position)).into_iter().collect()
                }
                (Step::Key(key), parent) => parent.get_mut(key).into_iter().collect(),
                (Step::Every, _) => Vec::new(),
            }
        };
        self.0
            .iter()
            .fold(vec![root], |found, step| found.into_iter().flat_map(|parent| children((step, parent))).collect())
    }

    /// Removes every field in `root` at this path.
    pub fn remove_all(&self, root: &mut Value) {
        let Some((last, parents)) = self.0.split_last() else { return };
        for parent in Self(parents.to_vec()).find_mut(root) {
            match (last, parent) {
                (Step::Key(key), Value::Object(entries)) => drop(entries.remove(key)),
                (Step::Every, Value::Object(entries)) => entries.clear(),
                (Step::Every, Value::Array(items)) => items.clear(),
                _ => {}
            }
        }
    }

    /// Gives `value` to every field at this path that has none. It makes the objects on the way, but no entry for a
    /// wildcard.
    pub fn fill(&self, root: &mut Value, value: &Value) {
        let plain = self.0.iter().rev().take_while(|step| **step != Step::Every).count();
        let (entries, keys) = self.0.split_at(self.0.len() - plain);
        let pointer = PointerBuf::from_tokens(keys.iter().filter_map(Step::key));
        for entry in Self(entries.to_vec()).find_mut(root) {
            if pointer.resolve(&*entry).is_err() {
                // It fails only on a position beyond the end of a list, where there is no field to fill.
                let _ = pointer.assign(entry, value.clone());
            }
        }
    }
}

impl Step {
    pub fn key(&self) -> Option<&str> {
        match self {
            Self::Key(key) => Some(key),
            Self::Every => None,
        }
    }
}

impl From<Vec<Step>> for Path {
    fn from(steps: Vec<Step>) -> Self {
        Self(steps)
    }
}

fn is_plain(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '-')
}

fn is_position(key: &str) -> bool {
    !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_digit())
}

impl FromStr for Path {
    type Err = BadPath;

    fn from_str(text: &str) -> Result<Self, BadPath> {
        let bad = |problem| BadPath::new(text, problem);
        // kubectl and CRDs write a leading dot.
        let mut rest = text.strip_prefix('.').unwrap_or(text);
        let mut steps = Vec::new();
        loop {
            let (step, after) = match rest.strip_prefix('[') {
                Some(inside) => bracketed(inside).ok_or_else(|| {
                    bad(r#"brackets hold *, a position or a quoted key, as in a[*], a[0] and a["b.c"]"#)
                })?,
                None => plain(rest).ok_or_else(|| bad("a key is missing; write it as in spec.template.spec"))?,
            };
            steps.push(step);
            if steps.len() > MAX_STEPS {
                return Err(bad("it has more than 64 steps"));
            }
            rest = match after.strip_prefix('.') {
                Some(next) => next,
                None if after.is_empty() => return Ok(Self(steps)),
                None if after.starts_with('[') => after,
                None => return Err(bad(r#"quote a key that has more than letters, digits, - and _, as in a["b/c"]"#)),
            };
        }
    }
}

fn plain(text: &str) -> Option<(Step, &str)> {
    if let Some(rest) = text.strip_prefix('*') {
        return Some((Step::Every, rest));
    }
    let (key, rest) = text.split_at_checked(text.find(|c| !is_plain(c)).unwrap_or(text.len()))?;
    (!key.is_empty()).then(|| (Step::Key(key.to_owned()), rest))
}

fn bracketed(text: &str) -> Option<(Step, &str)> {
    if text.starts_with('"') {
        let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
        let key = strings.next()?.ok()?;
        return Some((Step::Key(key), text.get(strings.byte_offset()..)?.strip_prefix(']')?));
    }
    if let Some(quoted) = text.strip_prefix('\'') {
        return quoted.split_once("']").map(|(key, rest)| (Step::Key(key.to_owned()), rest));
    }
    match text.split_once(']')? {
        ("*" | "", rest) => Some((Step::Every, rest)),
        (position, rest) => is_position(position).then(|| (Step::Key(position.to_owned()), rest)),
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, step) in self.0.iter().enumerate() {
            let dot = if position == 0 { "" } else { "." };
            match step {
                Step::Every => write!(f, "{dot}*")?,
                Step::Key(key) if is_position(key) => write!(f, "[{key}]")?,
                Step::Key(key) if !key.is_empty() && key.chars().all(is_plain) => write!(f, "{dot}{key}")?,
                Step::Key(key) => write!(f, "[{}]", Value::from(key.as_str()))?,
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn every_spelling_reads_as_the_same_path() {
        for text in [
            r#"spec.num-masters.*["a.b/c"][0]"#,
            ".spec.num-masters[*]['a.b/c'].0",
            r#"spec["num-masters"][]["a.b/c"][0]"#,
        ] {
            assert_eq!(text.parse::<Path>().unwrap().to_string(), r#"spec.num-masters.*["a.b/c"][0]"#);
        }
    }

    #[test]
    fn malformed_paths_are_rejected() {
        for text in ["", "a..b", "a.", "a[", "a[x]", "a[0]b", "a b", "a/b", "{.spec}", "a*", r#"a["b]"#] {
            assert!(text.parse::<Path>().is_err(), "{text}");
        }
    }
}
