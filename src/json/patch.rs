//! Changes to an object, turned into the smallest RFC 6902 patch.

use std::collections::BTreeMap;

use json_patch::{
    AddOperation, PatchOperation, RemoveOperation, ReplaceOperation,
    jsonptr::{Pointer, PointerBuf},
};
use serde_json::{Map, Value};

use super::Field;
use crate::{Error, Result};

/// The values that an answer sets in an object. Everything else stays as it is.
#[derive(Debug)]
pub struct Patch(Edit);

#[derive(Debug)]
enum Edit {
    Set(Value),
    Within(BTreeMap<String, Edit>),
}

impl Patch {
    pub(crate) fn new() -> Self {
        Self(Edit::Within(BTreeMap::new()))
    }

    /// Sets the value under `keys`, adding any parent objects that are missing. In a list, a key
    /// is the position of an existing item. A value that is already there costs nothing.
    pub fn set(&mut self, keys: &[impl AsRef<str>], value: impl Into<Value>) {
        self.0.set(keys, value.into());
    }

    pub(crate) fn operations(self, object: Field<'_>) -> Result<Vec<PatchOperation>> {
        let mut operations = Vec::new();
        self.0.write(object, &mut PointerBuf::new(), &mut operations)?;
        Ok(operations)
    }
}

impl Edit {
    fn set(&mut self, keys: &[impl AsRef<str>], value: Value) {
        match (keys.split_first(), self) {
            (None, edit) => *edit = Self::Set(value),
            (Some(_), Self::Set(earlier)) => {
                *keys.iter().fold(earlier, |parent, key| slot(parent, key.as_ref())) = value
            }
            (Some((key, rest)), Self::Within(edits)) => {
                edits.entry(key.as_ref().to_owned()).or_insert(Self::Within(BTreeMap::new())).set(rest, value);
            }
        }
    }

    fn into_value(self) -> Value {
        match self {
            Self::Set(value) => value,
            Self::Within(edits) => edits.into_iter().map(|(key, edit)| (key, edit.into_value())).collect(),
        }
    }

    fn write(self, current: Field<'_>, at: &mut PointerBuf, operations: &mut Vec<PatchOperation>) -> Result<()> {
        match self {
            Self::Set(value) => {
                let mut diff = Diff { operations: Vec::new(), path_bytes_left: MAX_PATH_BYTES };
                match diff.compare(current, &value, &mut at.clone()) {
                    Some(()) => operations.extend(diff.filled_from(value, at)),
                    None => operations.push(PatchOperation::Replace(ReplaceOperation { path: at.clone(), value })),
                }
            }
            Self::Within(edits) => {
                for (key, edit) in edits {
                    let item = key.parse().ok().filter(|position| current.is_list() && *position < current.len());
                    let child =
                        item.map_or_else(|| current.get(&key), |position| current.item(position)).reachable()?;
                    at.push_back(key.as_str());
                    if child.exists() {
                        edit.write(child, at, operations)?;
                    } else {
                        let (path, value) = (at.clone(), edit.into_value());
                        // In a list, `add` would insert before the null and not overwrite it.
                        operations.push(match item {
                            Some(_) => PatchOperation::Replace(ReplaceOperation { path, value }),
                            None => PatchOperation::Add(AddOperation { path, value }),
                        });
                    }
                    at.pop_back();
                }
            }
        }
        Ok(())
    }
}

/// The object as Karmada would have it after applying `operations`.
pub(crate) fn patched(object: &Value, operations: &[PatchOperation]) -> Result<Value> {
    let mut object = object.clone();
    json_patch::patch(&mut object, operations)
        .map_err(|error| Error::Field { field: error.path.to_string(), problem: error.to_string() })?;
    Ok(object)
}

/// The place of `key` in a value that is itself being set.
fn slot<'a>(parent: &'a mut Value, key: &str) -> &'a mut Value {
    let length = parent.as_array().map_or(0, Vec::len);
    match (key.parse::<usize>().ok().filter(|position| *position < length), parent) {
        (Some(position), list) => &mut list[position],
        (None, Value::Object(entries)) => entries.entry(key).or_insert(Value::Null),
        (None, other) => {
            *other = Value::Object(Map::new());
            slot(other, key)
        }
    }
}

/// Each operation repeats its whole path, so a diff can be far larger than the value that it
/// changes. Beyond this many bytes of paths, the value is replaced whole.
const MAX_PATH_BYTES: usize = 64 << 10;

/// The operations that turn a field into a value, found without copying either.
struct Diff {
    /// Still without their values.
    operations: Vec<PatchOperation>,
    path_bytes_left: usize,
}

impl Diff {
    /// Gives up when the paths grow too long.
    fn compare(&mut self, current: Field<'_>, wanted: &Value, at: &mut PointerBuf) -> Option<()> {
        match wanted {
            Value::Object(entries) if current.is_object() => {
                let mut added: BTreeMap<&str, &Value> =
                    entries.iter().map(|(key, value)| (key.as_str(), value)).collect();
                for (key, field) in current.children() {
                    self.under(at, key, |diff, at| match added.remove(key) {
                        Some(value) => diff.compare(field, value, at),
                        // The API server writes an unset time as null, and would put it back.
                        None if !field.exists() => Some(()),
                        None => diff.push(at, |path| PatchOperation::Remove(RemoveOperation { path })),
                    })?;
                }
                added.into_keys().try_for_each(|key| {
                    self.under(at, key, |diff, at| {
                        diff.push(at, |path| PatchOperation::Add(AddOperation { path, value: Value::Null }))
                    })
                })
            }
            Value::Array(items) if current.is_list() && current.len() == items.len() => {
                let mut pairs = current.children().zip(items).enumerate();
                pairs.try_for_each(|(position, ((_, field), item))| {
                    self.under(at, &position.to_string(), |diff, at| diff.compare(field, item, at))
                })
            }
            _ if current.equals(wanted) => Some(()),
            _ => self.push(at, |path| PatchOperation::Replace(ReplaceOperation { path, value: Value::Null })),
        }
    }

    /// The operations, each with its part of `wanted`, which lies at `root`.
    fn filled_from(mut self, mut wanted: Value, root: &Pointer) -> Vec<PatchOperation> {
        for operation in &mut self.operations {
            if let PatchOperation::Add(AddOperation { path, value })
            | PatchOperation::Replace(ReplaceOperation { path, value }) = operation
                && let Some(part) = path.strip_prefix(root).and_then(|within| within.resolve_mut(&mut wanted).ok())
            {
                *value = part.take();
            }
        }
        self.operations
    }

    fn under(
        &mut self,
        at: &mut PointerBuf,
        key: &str,
        then: impl FnOnce(&mut Self, &mut PointerBuf) -> Option<()>,
    ) -> Option<()> {
        at.push_back(key);
        then(self, at)?;
        at.pop_back().map(drop)
    }

    fn push(&mut self, at: &PointerBuf, operation: impl FnOnce(PointerBuf) -> PatchOperation) -> Option<()> {
        self.path_bytes_left = self.path_bytes_left.checked_sub(at.as_str().len())?;
        self.operations.push(operation(at.clone()));
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::json::Document;

    fn operations(object: Value, edits: &[(&[&str], Value)]) -> Result<Value> {
        let mut patch = Patch::new();
        edits.iter().for_each(|(keys, value)| patch.set(keys, value.clone()));
        Ok(json!(patch.operations(Document::of(&object).root())?))
    }

    #[test]
    fn a_missing_parent_is_added_once_for_all_its_children() {
        let patch = operations(json!({}), &[(&["a/b", "x"], json!(1)), (&["a/b", "y"], json!(2))]);
        assert_eq!(patch.unwrap(), json!([{"op": "add", "path": "/a~1b", "value": {"x": 1, "y": 2}}]));
    }

    #[test]
    fn only_what_differs_is_written() {
        let patch =
            operations(json!({"a": {"x": 1, "y": 2}}), &[(&["a"], json!({"x": 1, "y": 0})), (&["a", "y"], json!(3))]);
        assert_eq!(patch.unwrap(), json!([{"op": "replace", "path": "/a/y", "value": 3}]));
    }

    #[test]
    fn many_changes_under_a_long_key_do_not_each_repeat_it() {
        let under_long_key = |count: i32| json!({"k".repeat(10_000): vec![count; 100]});
        let patch = operations(json!({"a": under_long_key(1)}), &[(&["a"], under_long_key(2))]);
        assert_eq!(patch.unwrap(), json!([{"op": "replace", "path": "/a", "value": under_long_key(2)}]));
    }

    #[test]
    fn a_null_item_is_replaced_and_not_pushed_aside() {
        let patch = operations(json!({"a": [null]}), &[(&["a", "0"], json!(1))]);
        assert_eq!(patch.unwrap(), json!([{"op": "replace", "path": "/a/0", "value": 1}]));
    }

    #[test]
    fn a_parent_of_the_wrong_type_is_named() {
        let error = operations(json!({"spec": 5}), &[(&["spec", "replicas"], json!(1))]).unwrap_err();
        assert_eq!(error.to_string(), "spec: expected an object");
    }

    #[test]
    fn a_null_that_the_new_value_lacks_is_no_difference() {
        assert_eq!(operations(json!({"a": {"x": 1, "at": null}}), &[(&["a"], json!({"x": 1}))]).unwrap(), json!([]));
    }
}
