//! Pods that an operator gathers from several places.

use serde_json::{Map, Value, json};

use crate::{Field, ListMerge, Result, overlay};

pub(super) const MEBIBYTE: f64 = 1_048_576.0;

/// Reads a pod that was built from `spec`. Its own paths would mean nothing to the user, so an error names that too.
pub(super) fn read<T>(pod: &Value, spec: Field<'_>, read: impl FnOnce(Field<'_>) -> Result<T>) -> Result<T> {
    Field::reading(pod, read).map_err(|error| spec.invalid(format_args!("in a pod that is made from it, {error}")))
}

/// The position of a container in a pod.
pub(super) fn container_named(pod: &Value, name: &str) -> Option<usize> {
    pod["containers"].as_array()?.iter().position(|container| container["name"] == name)
}

/// Gives the operator's own container its `requests`. If the pod has a draft of it at `position`, they override the draft's.
pub(super) fn request(pod: &mut Value, position: Option<usize>, requests: Map<String, Value>) {
    let container = json!({"resources": {"requests": requests}});
    match position.and_then(|position| pod.get_mut("containers")?.get_mut(position)) {
        Some(draft) => overlay(draft, container, &[]),
        None => overlay(pod, json!({"containers": [container]}), &[ListMerge::Append]),
    }
}

/// A copy of a quantity, which is checked here so that an error names its own field.
pub(super) fn amount(quantity: Field<'_>) -> Result<Option<Value>> {
    quantity.amount()?.map(|_| quantity.to_value()).transpose()
}

pub(super) fn memory(bytes: f64) -> Value {
    // Six places of a mebibyte are about a byte.
    if bytes >= MEBIBYTE { format!("{:.6}Mi", bytes / MEBIBYTE).into() } else { bytes.into() }
}
