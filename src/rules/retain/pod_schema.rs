//! What Kubernetes' schema says of the fields that admission often fills. `managedFields` tells whether a map is
//! atomic, and what a list's key is, only once a manager owns something inside.

use super::pairing::ItemKey;

/// Whether the map under these keys has entries that stand alone, so that some can stay while others go.
pub(super) fn is_granular_map(keys: &[String]) -> bool {
    const NAMES: [&str; 7] =
        ["annotations", "labels", "limits", "metadata", "requests", "resources", "securityContext"];
    match keys {
        [top] => top == "data" || top == "binaryData",
        _ => keys.last().is_some_and(|name| NAMES.contains(&name.as_str())),
    }
}

/// The API server copies `serviceAccountName` into this field and back, so to keep it would restore a dropped account.
pub(super) fn is_alias(name: &str) -> bool {
    name == "serviceAccount"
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
