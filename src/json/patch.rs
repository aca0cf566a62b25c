//! Changes to an object, turned into the smallest RFC 6902 patch.

use std::collections::BTreeMap;

use json_patch::{AddOperation, PatchOperation, ReplaceOperation, jsonptr::PointerBuf};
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
                let differences = json_patch::diff(&current.to_value()?, &value).0;
                operations.extend(differences.into_iter().map(|operation| moved_under(at, operation)));
            }
            Self::Within(edits) => {
                // Indexed once, so that many edits in one long list do not each walk it.
                let items: Vec<Field<'_>> = if current.is_list() { current.items()?.collect() } else { Vec::new() };
                for (key, edit) in edits {
                    let item = key.parse().ok().and_then(|position: usize| items.get(position).copied());
                    let child = item.unwrap_or_else(|| current.get(&key)).reachable()?;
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

fn moved_under(parent: &PointerBuf, mut operation: PatchOperation) -> PatchOperation {
    let path = match &mut operation {
        PatchOperation::Add(add) => &mut add.path,
        PatchOperation::Remove(remove) => &mut remove.path,
        PatchOperation::Replace(replace) => &mut replace.path,
        // A diff has none of these.
        PatchOperation::Move(_) | PatchOperation::Copy(_) | PatchOperation::Test(_) => return operation,
    };
    *path = parent.concat(path);
    operation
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
    fn a_null_item_is_replaced_and_not_pushed_aside() {
        let patch = operations(json!({"a": [null]}), &[(&["a", "0"], json!(1))]);
        assert_eq!(patch.unwrap(), json!([{"op": "replace", "path": "/a/0", "value": 1}]));
    }

    #[test]
    fn a_parent_of_the_wrong_type_is_named() {
        let error = operations(json!({"spec": 5}), &[(&["spec", "replicas"], json!(1))]).unwrap_err();
        assert_eq!(error.to_string(), "spec: expected an object");
    }
}
