//! What one Retain tells the next, in an annotation that reaches the member. This is a stored format.

use std::collections::BTreeSet;

use json_patch::jsonptr::PointerBuf;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Object;

pub(super) const ANNOTATION: &str = "dragoman/note";
const VERSION: u32 = 1;
const MAX_BYTES: usize = 4096;

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Note {
    /// The places of the decisions that were made in the member.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub member: BTreeSet<String>,
    /// The places of those that the template made.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub template: BTreeSet<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hold: Option<Hold>,
    /// The steps that turn the answer back into the template, from the last to the first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub undo: Vec<Undo>,
}

/// What was done about a suspension that a queue may have made.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Hold {
    Lifted,
    Kept,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Undo {
    /// The template had nothing here.
    Remove(PointerBuf),
    Restore(PointerBuf, Value),
}

#[derive(Serialize, Deserialize)]
struct Versioned<N> {
    v: u32,
    #[serde(flatten)]
    note: N,
}

impl Note {
    /// One that is damaged, or of another version, is as good as none.
    pub fn of(object: &Object<'_>) -> Self {
        let text = object.annotation(ANNOTATION).as_str().filter(|text| text.len() <= MAX_BYTES);
        let read = text.and_then(|text| serde_json::from_str::<Versioned<Self>>(text).ok());
        read.filter(|read| read.v == VERSION).map(|read| read.note).unwrap_or_default()
    }

    /// The annotation's text, if there is anything to say. What does not fit is given up, large values first.
    pub fn written(&mut self) -> Option<String> {
        let write = |note: &Self| {
            let text = serde_json::to_string(&Versioned { v: VERSION, note }).ok();
            text.filter(|text| text.len() <= MAX_BYTES)
        };
        let text = write(self).or_else(|| {
            self.forget_values(|value| value.to_string().len() > MAX_BYTES / 16);
            write(self)
        });
        let text = text.or_else(|| {
            self.undo.clear();
            write(self)
        });
        text.filter(|_| *self != Self::default())
    }

    pub fn forget_values(&mut self, is_unwanted: impl Fn(&Value) -> bool) {
        self.undo.retain(|step| !matches!(step, Undo::Restore(_, value) if is_unwanted(value)));
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::testing::TestRequest;

    fn note(kind: &str, ours: Value, theirs: Value) -> Value {
        let object = |data| json!({"apiVersion": "v1", "kind": kind, "metadata": {"annotations": {"dragoman/retain": "/data"}}, "data": data});
        let request = TestRequest::new("v1", kind, "{}").with_value("object", object(ours));
        request.with_value("observedObject", object(theirs)).patched("Retain")["metadata"]["annotations"][ANNOTATION]
            .take()
    }

    #[test]
    fn it_lists_what_was_added_and_what_the_template_had() {
        let written = note("ConfigMap", json!({"a": "ours"}), json!({"a": "theirs", "b": "added"}));
        assert_eq!(written, r#"{"v":1,"undo":[["/data/a","ours"],"/data/b"]}"#);
        assert_eq!(note("ConfigMap", json!({"a": "same"}), json!({"a": "same"})), Value::Null);
    }

    #[test]
    fn it_never_holds_a_secrets_data() {
        assert_eq!(
            note("Secret", json!({"a": "aHVi"}), json!({"a": "eA==", "b": "eA=="})),
            r#"{"v":1,"undo":["/data/b"]}"#
        );
    }

    #[test]
    fn it_stays_small_however_much_is_kept() {
        let written = note("ConfigMap", json!({"a": "x".repeat(5000), "b": "ours"}), json!({"a": "", "b": ""}));
        assert_eq!(written, r#"{"v":1,"undo":[["/data/b","ours"]]}"#);
        let many: Value = (0..1000).map(|key| (key.to_string(), "added")).collect();
        assert_eq!(note("ConfigMap", json!({}), many), Value::Null);
    }
}
