//! Changes to an object, turned into the smallest RFC 6902 patch.

mod diff;

use std::{borrow::Cow, collections::BTreeMap};

use json_patch::{AddOperation, PatchOperation, RemoveOperation, ReplaceOperation, jsonptr::PointerBuf};
use serde::Serialize;
use serde_json::{Map, Value};

use super::Field;
use crate::{Error, Result};

/// The values that an answer sets in an object. Everything else stays as it is.
#[derive(Debug)]
pub struct Patch {
    root: Edit,
    reason: Option<Reason>,
}

type Reason = Cow<'static, str>;

#[derive(Debug)]
enum Edit {
    Set(Value, Option<Reason>),
    Remove(Option<Reason>),
    Within(Parts),
}

#[derive(Debug, Default)]
struct Parts {
    /// A list's items go by the positions that they have before any insertion.
    edits: BTreeMap<String, Edit>,
    /// New items of a list, by the positions that they will have.
    insertions: BTreeMap<usize, (Value, Option<Reason>)>,
}

/// Why a patch changes a field.
#[derive(Debug, Serialize)]
pub(crate) struct Explanation {
    pub path: PointerBuf,
    pub reason: Reason,
}

/// A patch as Karmada takes it.
#[derive(Debug, Default)]
pub(crate) struct Operations {
    pub list: Vec<PatchOperation>,
    pub explanations: Vec<Explanation>,
}

impl Patch {
    pub(crate) fn new() -> Self {
        Self { root: Edit::default(), reason: None }
    }

    /// Sets the value under `keys`, adding any parent objects that are missing. In a list, a key
    /// is the position of an existing item. A value that is already there costs nothing.
    pub fn set(&mut self, keys: &[impl AsRef<str>], value: impl Into<Value>) {
        self.root.put(keys, Edit::Set(value.into(), self.reason.clone()));
    }

    /// Says why the changes that follow are made. `dragoman interpret` shows it beside them.
    pub fn because(&mut self, reason: impl Into<Cow<'static, str>>) -> &mut Self {
        self.reason = Some(reason.into());
        self
    }

    /// Removes an entry of an object, if it is there.
    pub(crate) fn remove(&mut self, keys: &[impl AsRef<str>]) {
        self.root.put(keys, Edit::Remove(self.reason.clone()));
    }

    /// Adds an item to the list under `keys`, where it is to end up at `position`.
    pub(crate) fn insert(&mut self, keys: &[impl AsRef<str>], position: usize, item: Value) {
        let list = keys.iter().try_fold(&mut self.root, |edit, key| match edit {
            Edit::Within(parts) => Some(parts.edits.entry(key.as_ref().to_owned()).or_default()),
            Edit::Set(..) | Edit::Remove(_) => None,
        });
        if let Some(Edit::Within(parts)) = list {
            parts.insertions.insert(position, (item, self.reason.clone()));
        }
    }

    pub(crate) fn operations(self, object: Field<'_>) -> Result<Operations> {
        let mut operations = Operations::default();
        operations.write(self.root, object, &mut PointerBuf::new())?;
        Ok(operations)
    }
}

impl Default for Edit {
    fn default() -> Self {
        Self::Within(Parts::default())
    }
}

impl Edit {
    fn put(&mut self, keys: &[impl AsRef<str>], later: Self) {
        match (keys.split_first(), self, later) {
            (None, edit, later) => *edit = later,
            (Some((key, rest)), Self::Within(parts), later) => {
                parts.edits.entry(key.as_ref().to_owned()).or_default().put(rest, later);
            }
            (Some(_), Self::Set(earlier, _), Self::Set(value, _)) => {
                *keys.iter().fold(earlier, |parent, key| slot(parent, key.as_ref())) = value
            }
            (Some(_), Self::Set(earlier, _), _) => {
                PointerBuf::from_tokens(keys.iter().map(AsRef::as_ref)).delete(earlier);
            }
            (Some(_), removal @ Self::Remove(_), Self::Set(value, reason)) => {
                *removal = Self::Set(Value::Null, reason);
                removal.put(keys, Self::Set(value, None));
            }
            (Some(_), Self::Remove(_), _) => {}
        }
    }
}

impl Operations {
    /// Applies an edit to a field that exists.
    fn write(&mut self, edit: Edit, current: Field<'_>, at: &mut PointerBuf) -> Result<()> {
        match edit {
            Edit::Set(value, reason) => {
                diff::between(current, value, at).into_iter().for_each(|operation| self.push(operation, &reason));
            }
            Edit::Remove(reason) => self.push(PatchOperation::Remove(RemoveOperation { path: at.clone() }), &reason),
            Edit::Within(Parts { edits, insertions }) => {
                for (key, edit) in edits {
                    let item = key.parse().ok().filter(|position| current.is_list() && *position < current.len());
                    let child =
                        item.map_or_else(|| current.get(&key), |position| current.item(position)).reachable()?;
                    at.push_back(key.as_str());
                    if child.exists() {
                        self.write(edit, child, at)?;
                    } else if let Some(value) = self.build(edit, at) {
                        let path = at.clone();
                        // In a list, `add` would insert before the null and not overwrite it.
                        self.list.push(match item {
                            Some(_) => PatchOperation::Replace(ReplaceOperation { path, value }),
                            None => PatchOperation::Add(AddOperation { path, value }),
                        });
                    }
                    at.pop_back();
                }
                for (position, (value, reason)) in insertions {
                    let path = at.with_trailing_token(position);
                    self.push(PatchOperation::Add(AddOperation { path, value }), &reason);
                }
            }
        }
        Ok(())
    }

    /// What an edit makes of a field that is not there.
    fn build(&mut self, edit: Edit, at: &PointerBuf) -> Option<Value> {
        let mut explained = |path: PointerBuf, value: Value, reason: Option<Reason>| {
            self.explanations.extend(reason.map(|reason| Explanation { path, reason }));
            value
        };
        match edit {
            Edit::Set(value, reason) => Some(explained(at.clone(), value, reason)),
            Edit::Remove(_) => None,
            Edit::Within(Parts { insertions, .. }) if !insertions.is_empty() => {
                let items = insertions.into_iter();
                Some(
                    items
                        .map(|(position, (item, reason))| explained(at.with_trailing_token(position), item, reason))
                        .collect(),
                )
            }
            Edit::Within(Parts { edits, .. }) => {
                let entries = edits.into_iter().filter_map(|(key, edit)| {
                    let value = self.build(edit, &at.with_trailing_token(key.as_str()))?;
                    Some((key, value))
                });
                Some(entries.collect::<Map<_, _>>()).filter(|entries| !entries.is_empty()).map(Value::Object)
            }
        }
    }

    fn push(&mut self, operation: PatchOperation, reason: &Option<Reason>) {
        self.explanations.extend(reason.clone().map(|reason| Explanation { path: operation.path().to_buf(), reason }));
        self.list.push(operation);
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

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::json::Document;

    fn operations(object: Value, edits: &[(&[&str], Value)]) -> Result<Value> {
        let mut patch = Patch::new();
        edits.iter().for_each(|(keys, value)| patch.set(keys, value.clone()));
        Ok(json!(patch.operations(Document::of(&object).root())?.list))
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

    #[test]
    fn edits_go_by_the_old_positions_and_insertions_by_the_new() {
        let object = json!({"a": [{"x": 1}, {"x": 2}], "gone": 1});
        let mut patch = Patch::new();
        patch.because("one").insert(&["a"], 0, json!("first"));
        patch.insert(&["a"], 2, json!("third"));
        patch.insert(&["new", "b"], 0, json!("only"));
        patch.because("two").set(&["a", "1", "x"], 3);
        patch.remove(&["gone"]);
        patch.remove(&["never", "there"]);
        let Operations { list, explanations } = patch.operations(Document::of(&object).root()).unwrap();
        assert_eq!(
            patched(&object, &list).unwrap(),
            json!({"a": ["first", {"x": 1}, "third", {"x": 3}], "new": {"b": ["only"]}})
        );
        let explained: Vec<_> = explanations.iter().map(|why| format!("{} {}", why.path, why.reason)).collect();
        assert_eq!(explained, ["/a/1/x two", "/a/0 one", "/a/2 one", "/gone two", "/new/b/0 one"]);
    }
}
