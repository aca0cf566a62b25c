//! The example's CRD, changed for a test.

use serde_json::{Value, json};

use crate::command::read;

pub fn renderer_crd(change: Value) -> Value {
    let mut crd: Value = serde_saphyr::from_str(&read("examples/profiles/crd.yaml")).unwrap();
    json_patch::merge(&mut crd["spec"]["versions"][0], &change);
    crd
}

pub fn with_fields(part: &str, fields: Value) -> Value {
    renderer_crd(json!({"schema": {"openAPIV3Schema": {"properties": {part: {"properties": fields}}}}}))
}
