//! Changing an owned value at a path that picks no item by a field.

use json_patch::jsonptr::PointerBuf;
use serde_json::Value;

use super::{Path, Step};

impl Path {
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
                (Step::Every | Step::Pick(_), _) => Vec::new(),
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
