//! The OverridePolicies that give each member its own part of an object.

use serde::Serialize;
use serde_json::{Value, json};

use crate::{input::Manifest, json::Packed, tools::karmada::policy::POLICY_GROUP};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct OverridePolicy {
    api_version: String,
    kind: &'static str,
    metadata: Metadata,
    spec: Spec,
}

#[derive(Serialize)]
struct Metadata {
    name: String,
    namespace: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Spec {
    resource_selectors: [Packed; 1],
    override_rules: Vec<ClusterOverride>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ClusterOverride {
    target_cluster: Packed,
    overriders: Packed,
}

impl OverridePolicy {
    /// A policy named after `target` and its `purpose`, with the overriders for each cluster.
    pub(super) fn new<'a>(
        target: &Manifest,
        purpose: &str,
        overriders: impl Iterator<Item = (&'a str, Value)>,
    ) -> Result<Self, String> {
        let name = Some(target.text("/metadata/name"))
            .filter(|name| !name.is_empty())
            .ok_or("it has no name for a policy to select; give it one")?;
        let rules = overriders.map(|(cluster, overriders)| ClusterOverride {
            target_cluster: json!({"clusterNames": [cluster]}).into(),
            overriders: overriders.into(),
        });
        Ok(Self {
            api_version: format!("{POLICY_GROUP}/v1alpha1"),
            kind: "OverridePolicy",
            metadata: Metadata { name: format!("{name}-{purpose}"), namespace: target.namespace.clone() },
            spec: Spec {
                resource_selectors: [
                    json!({"apiVersion": target.api_version(), "kind": target.gvk().kind, "name": name}).into(),
                ],
                override_rules: rules.collect(),
            },
        })
    }

    /// A policy that gives each cluster its own number at `pointer`.
    pub(super) fn sharing<'a>(
        target: &Manifest,
        purpose: &str,
        pointer: &str,
        shares: impl Iterator<Item = (&'a str, i32)>,
    ) -> Result<Self, String> {
        Self::new(
            target,
            purpose,
            shares.map(|(cluster, share)| (cluster, json!({"plaintext": [set(pointer, share)]}))),
        )
    }
}

/// Why there is no override for a placement that is not known.
pub(super) const UNKNOWN_SHARES: &str = "the shares are not known; give the policy static weights";

/// A plaintext overrider. `add` also replaces what is there.
pub(super) fn set(path: &str, value: impl Into<Value>) -> Value {
    json!({"operator": "add", "path": path, "value": value.into()})
}
