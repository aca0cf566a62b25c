//! One operation of a JSON patch, as Karmada's patch library performs it.

use json_patch::{
    AddOperation, PatchOperation, RemoveOperation, ReplaceOperation,
    jsonptr::{PointerBuf, Token},
};
use serde::Deserialize;
use serde_json::Value;

use crate::tools::karmada::policy::validation::Validation;

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Operator {
    Add,
    Remove,
    Replace,
}

impl Operator {
    /// None if the document lacks the path.
    pub fn apply(self, path: &str, value: &Value, document: &mut Value) -> Option<()> {
        let (path, value) = (resolved(path, document)?, value.clone());
        let operation = match self {
            Self::Add => PatchOperation::Add(AddOperation { path, value }),
            Self::Remove => PatchOperation::Remove(RemoveOperation { path }),
            Self::Replace => PatchOperation::Replace(ReplaceOperation { path, value }),
        };
        json_patch::patch(document, &[operation]).ok()
    }
}

/// The library drops whatever comes before the first slash, and counts a negative index from the end of its list.
fn resolved(path: &str, document: &Value) -> Option<PointerBuf> {
    let mut resolved = PointerBuf::new();
    for token in path.split('/').skip(1) {
        let from_end = || {
            let length = document.pointer(resolved.as_str())?.as_array()?.len();
            length.checked_sub(token.strip_prefix('-')?.parse().ok()?)
        };
        match from_end() {
            Some(index) => resolved.push_back(index),
            None => resolved.push_back(Token::from_encoded(token).unwrap_or_else(|_| Token::new(token))),
        }
    }
    (path.is_empty() || path.contains('/')).then_some(resolved)
}

/// Whether the API server may fill in what a path misses, before Karmada overrides it. It adds no list items and no
/// metadata, and an object that has a UID has been through it already.
pub(super) fn may_be_defaulted(path: &str, object: &Value) -> bool {
    let Some(path) = resolved(path, object) else { return false };
    let mut parent = Some(object);
    let mut missing = path.tokens().skip_while(|token| {
        parent = parent.and_then(|parent| parent.pointer(&format!("/{}", token.encoded())));
        parent.is_some()
    });
    let is_in_spec = path.as_str().starts_with("/spec/") && !path.as_str().contains("/metadata/");
    is_in_spec && object["metadata"]["uid"].is_null() && missing.all(|token| token.to_index().is_err())
}

pub(super) fn require_pointer(path: &str, field: &str, validation: &mut Validation) {
    validation.require(path.is_empty() || path.starts_with('/'), field, "it must start with a slash");
}
