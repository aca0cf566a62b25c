//! What Kubernetes' schema says of the fields that admission often fills. `managedFields` tells whether a map is atomic,
//! and what a list's key is, only once a manager owns something inside.

use super::pairing::ItemKey;

/// Whether a map of this name has entries that stand alone, so that some can stay while others go.
pub(super) fn is_granular_map(name: &str) -> bool {
    ["annotations", "binaryData", "data", "labels", "limits", "requests"].contains(&name) || is_written_when_empty(name)
}

/// Go clients always send these granular maps, so a manager may own an empty one, which looks atomic.
pub(super) fn is_written_when_empty(name: &str) -> bool {
    ["metadata", "resources", "securityContext"].contains(&name)
}

pub(super) fn key_of_list(name: &str) -> Option<ItemKey> {
    Some(ItemKey::of(match name {
        "containers" | "env" | "imagePullSecrets" | "initContainers" | "resourceClaims" | "schedulingGates"
        | "volumes" => &["name"][..],
        "hostAliases" => &["ip"],
        "topologySpreadConstraints" => &["topologyKey", "whenUnsatisfiable"],
        "volumeDevices" => &["devicePath"],
        "volumeMounts" => &["mountPath"],
        _ => return None,
    }))
}
