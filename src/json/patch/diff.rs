//! The smallest operations that turn a field into a value.

use std::collections::BTreeMap;

use json_patch::{
    AddOperation, PatchOperation, RemoveOperation, ReplaceOperation,
    jsonptr::{Pointer, PointerBuf},
};
use serde_json::Value;

use crate::json::Field;

/// The operations that turn `current`, which lies at `at`, into `wanted`.
pub(super) fn between(current: Field<'_>, wanted: Value, at: &Pointer) -> Vec<PatchOperation> {
    let mut diff = Diff { operations: Vec::new(), path_bytes_left: MAX_PATH_BYTES };
    match diff.compare(current, &wanted, &mut at.to_buf()) {
        Some(()) => diff.filled_from(wanted, at),
        None => vec![PatchOperation::Replace(ReplaceOperation { path: at.to_buf(), value: wanted })],
    }
}

/// Each operation repeats its whole path, so a diff can be far larger than the value that it
/// changes. Beyond this many bytes of paths, the value is replaced whole.
const MAX_PATH_BYTES: usize = 64 << 10;

/// The operations that turn a field into a value, found without copying either.
struct Diff {
    /// The operations so far. Their values are filled in at the end.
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
