//! Changes to an object, turned into the smallest RFC 6902 patch.

mod diff;

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
};

use json_patch::{
    AddOperation, PatchOperation, RemoveOperation, ReplaceOperation,
    jsonptr::{Pointer, PointerBuf},
};
use serde::Serialize;
use serde_json::{Map, Value};

use super::{Field, Path};
use crate::{Error, Result};

/// The values that an answer sets in an object. Everything else stays as it is.
#[derive(Debug)]
pub struct Patch {
    root: Edit,
    cause: Cause,
    pub(crate) remarks: Remarks,
}

/// What the rules of a Retain tell those that come after them, besides their changes.
#[derive(Debug, Default)]
pub(crate) struct Remarks {
    /// The decisions that the member is sent, by their places, and whether the member made each.
    pub decisions: BTreeMap<String, bool>,
    /// The member's fields at which a rule's condition was false, each by the start of its [`Field::span`].
    pub declined: BTreeSet<usize>,
}

type Reason = Cow<'static, str>;

/// What was said of a change when it was made.
#[derive(Clone, Debug, Default)]
struct Cause {
    reason: Option<Reason>,
    is_unnoted: bool,
    is_immutable: bool,
}

#[derive(Debug)]
enum Edit {
    Set(Value, Cause),
    Remove(Cause),
    Within(Parts),
}

#[derive(Debug, Default)]
struct Parts {
    /// A list's items go by the positions that they have before any insertion.
    edits: BTreeMap<String, Edit>,
    /// New items of a list, by their positions in the list that they come from.
    insertions: BTreeMap<usize, Insertion>,
}

#[derive(Debug)]
struct Insertion {
    /// The position of the existing item that it goes before.
    before: usize,
    item: Value,
    cause: Cause,
}

/// Why a patch changes a field.
#[derive(Debug, Serialize)]
pub(crate) struct Explanation {
    pub path: PointerBuf,
    pub reason: Reason,
    /// The member would refuse any other value.
    #[serde(skip)]
    pub is_immutable: bool,
}

/// A patch as Karmada takes it.
#[derive(Debug, Default)]
pub(crate) struct Operations {
    pub list: Vec<PatchOperation>,
    pub explanations: Vec<Explanation>,
    /// For each operation, whether a Retain must be able to take it back.
    pub are_noted: Vec<bool>,
}

impl Patch {
    pub(crate) fn new() -> Self {
        Self { root: Edit::default(), cause: Cause::default(), remarks: Remarks::default() }
    }

    /// Sets the value under `keys`, adding any parent objects that are missing. In a list, a key
    /// is the position of an existing item. A value that is already there costs nothing.
    pub fn set(&mut self, keys: &[impl AsRef<str>], value: impl Into<Value>) {
        self.root.put(keys, Edit::Set(value.into(), self.cause.clone()));
    }

    /// Says why the changes that follow are made. `dragoman interpret` shows it beside them.
    pub fn because(&mut self, reason: impl Into<Cow<'static, str>>) -> &mut Self {
        self.cause = Cause { reason: Some(reason.into()), ..Cause::default() };
        self
    }

    /// Leaves the changes up to the next [`because`](Self::because) out of the note in which Retain records what it
    /// took from the member. Use it where the template's value never matters again, as for an immutable field.
    pub fn unnoted(&mut self) -> &mut Self {
        self.cause.is_unnoted = true;
        self
    }

    /// Says that the member would refuse the template's values, up to the next [`because`](Self::because). Where those
    /// differ, `dragoman explain` shows that an edit was not applied.
    pub fn immutable(&mut self) -> &mut Self {
        self.cause.is_immutable = true;
        self
    }

    /// Removes an entry of an object, if it is there.
    pub(crate) fn remove(&mut self, keys: &[impl AsRef<str>]) {
        self.root.put(keys, Edit::Remove(self.cause.clone()));
    }

    /// Adds the item at position `from` of another list to the list under `keys`, before an existing item or at the end.
    /// To add the same one again changes nothing.
    pub(crate) fn insert(&mut self, keys: &[impl AsRef<str>], before: usize, from: usize, item: Value) {
        let list = keys.iter().try_fold(&mut self.root, |edit, key| match edit {
            Edit::Within(parts) => Some(parts.edits.entry(key.as_ref().to_owned()).or_default()),
            Edit::Set(..) | Edit::Remove(_) => None,
        });
        if let Some(Edit::Within(parts)) = list {
            parts.insertions.entry(from).or_insert(Insertion { before, item, cause: self.cause.clone() });
        }
    }

    /// Whether the field under `keys`, or a parent of it, has been set or removed whole.
    pub(crate) fn replaces(&self, keys: &[String]) -> bool {
        let mut edit = &self.root;
        for key in keys {
            match edit {
                Edit::Within(parts) if let Some(inner) = parts.edits.get(key) => edit = inner,
                _ => break,
            }
        }
        !matches!(edit, Edit::Within(_))
    }

    pub(crate) fn operations(self, object: Field<'_>) -> Result<Operations> {
        let mut operations = Operations::default();
        operations.write(self.root, object, &mut PointerBuf::new())?;
        Ok(operations)
    }
}

impl Cause {
    fn explaining(&self, path: &Pointer) -> Option<Explanation> {
        Some(Explanation { path: path.to_buf(), reason: self.reason.clone()?, is_immutable: self.is_immutable })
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
            (Some(_), Self::Set(earlier, cause), Self::Set(value, later)) => {
                cause.is_unnoted &= later.is_unnoted;
                *keys.iter().fold(earlier, |parent, key| slot(parent, key.as_ref())) = value
            }
            (Some(_), Self::Set(earlier, _), _) => {
                PointerBuf::from_tokens(keys.iter().map(AsRef::as_ref)).delete(earlier);
            }
            (Some(_), removal @ Self::Remove(_), Self::Set(value, cause)) => {
                *removal = Self::Set(Value::Null, cause.clone());
                removal.put(keys, Self::Set(value, cause));
            }
            (Some(_), Self::Remove(_), _) => {}
        }
    }
}

impl Parts {
    /// Each insertion with the position that it will have.
    fn placed(insertions: BTreeMap<usize, Insertion>) -> impl Iterator<Item = (usize, Insertion)> {
        let mut insertions: Vec<_> = insertions.into_values().collect();
        insertions.sort_by_key(|insertion| insertion.before);
        insertions.into_iter().enumerate().map(|(earlier, insertion)| (insertion.before + earlier, insertion))
    }
}

impl Operations {
    /// Applies an edit to a field that exists.
    fn write(&mut self, edit: Edit, current: Field<'_>, at: &mut PointerBuf) -> Result<()> {
        match edit {
            Edit::Set(value, cause) => {
                diff::between(current, value, at).into_iter().for_each(|operation| self.push(operation, &cause));
            }
            Edit::Remove(cause) => self.push(PatchOperation::Remove(RemoveOperation { path: at.clone() }), &cause),
            Edit::Within(Parts { edits, insertions }) => {
                for (key, edit) in edits {
                    let item = key.parse().ok().filter(|position| current.is_list() && *position < current.len());
                    let child =
                        item.map_or_else(|| current.get(&key), |position| current.item(position)).reachable()?;
                    at.push_back(key.as_str());
                    let mut whole = Cause { is_unnoted: true, ..Cause::default() };
                    if child.exists() {
                        self.write(edit, child, at)?;
                    } else if let Some(value) = self.build(edit, at, &mut whole) {
                        let path = at.clone();
                        // In a list, `add` would insert before the null and not overwrite it.
                        let operation = match item {
                            Some(_) => PatchOperation::Replace(ReplaceOperation { path, value }),
                            None => PatchOperation::Add(AddOperation { path, value }),
                        };
                        self.push(operation, &whole);
                    }
                    at.pop_back();
                }
                for (position, Insertion { item, cause, .. }) in Parts::placed(insertions) {
                    let path = at.with_trailing_token(position);
                    self.push(PatchOperation::Add(AddOperation { path, value: item }), &cause);
                }
            }
        }
        Ok(())
    }

    /// What an edit makes of a field that is not there. The `whole` is noted if any part of it is.
    fn build(&mut self, edit: Edit, at: &PointerBuf, whole: &mut Cause) -> Option<Value> {
        let mut explained = |path: PointerBuf, value: Value, cause: Cause| {
            whole.is_unnoted &= cause.is_unnoted;
            self.explanations.extend(cause.explaining(&path));
            value
        };
        match edit {
            Edit::Set(value, cause) => Some(explained(at.clone(), value, cause)),
            Edit::Remove(_) => None,
            Edit::Within(Parts { insertions, .. }) if !insertions.is_empty() => Some(
                Parts::placed(insertions)
                    .map(|(position, new)| explained(at.with_trailing_token(position), new.item, new.cause))
                    .collect(),
            ),
            Edit::Within(Parts { edits, .. }) => {
                let entries = edits.into_iter().filter_map(|(key, edit)| {
                    let value = self.build(edit, &at.with_trailing_token(key.as_str()), whole)?;
                    Some((key, value))
                });
                Some(entries.collect::<Map<_, _>>()).filter(|entries| !entries.is_empty()).map(Value::Object)
            }
        }
    }

    fn push(&mut self, operation: PatchOperation, cause: &Cause) {
        self.explanations.extend(cause.explaining(operation.path()));
        self.list.push(operation);
        self.are_noted.push(!cause.is_unnoted);
    }
}

/// The object as Karmada would have it after applying `operations`.
pub(crate) fn patched(object: &Value, operations: &[PatchOperation]) -> Result<Value> {
    let mut object = object.clone();
    apply(&mut object, operations)?;
    Ok(object)
}

pub(crate) fn apply(object: &mut Value, operations: &[PatchOperation]) -> Result<()> {
    json_patch::patch(object, operations)
        .map_err(|error| Error::field(&Path::from_pointer(error.path.as_str()).unwrap_or_default(), error))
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
    fn edits_and_insertions_go_by_the_old_positions() {
        let object = json!({"a": [{"x": 1}, {"x": 2}], "gone": 1});
        let mut patch = Patch::new();
        patch.because("one").insert(&["a"], 1, 5, json!("third"));
        patch.insert(&["a"], 0, 7, json!("first"));
        patch.insert(&["a"], 2, 7, json!("first"));
        patch.insert(&["new", "b"], 0, 0, json!("only"));
        patch.because("two").set(&["a", "1", "x"], 3);
        patch.remove(&["gone"]);
        patch.remove(&["never", "there"]);
        let Operations { list, explanations, .. } = patch.operations(Document::of(&object).root()).unwrap();
        assert_eq!(
            patched(&object, &list).unwrap(),
            json!({"a": ["first", {"x": 1}, "third", {"x": 3}], "new": {"b": ["only"]}})
        );
        let explained: Vec<_> = explanations.iter().map(|why| format!("{} {}", why.path, why.reason)).collect();
        assert_eq!(explained, ["/a/1/x two", "/a/0 one", "/a/2 one", "/gone two", "/new/b/0 one"]);
    }
}
