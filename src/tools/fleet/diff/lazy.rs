//! Lazy policies that wait for their objects to change. Whatever makes Karmada ask an interpreter also activates them.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value;

use super::{Proposal, status::is_alike};
use crate::{
    gvk::Gvk,
    tools::{
        fleet::{
            findings::{Consequence, Finding},
            propagated::{Fleet, read_bindings},
            source::SourceError,
        },
        karmada::{
            binding::{Metadata, Reference},
            policy::POLICY_GROUP,
        },
    },
};

/// What Karmada copies from a policy into a binding.
const TERMS: [&str; 7] = [
    "/placement",
    "/propagateDeps",
    "/failover",
    "/conflictResolution",
    "/preserveResourcesOnDeletion",
    "/suspension/dispatching",
    "/suspension/dispatchingOnClusters",
];
const PENDING: &str =
    "is Lazy and pending: an object's next change or a restart activates it, which is not compared here";

/// A policy or a binding.
#[derive(Deserialize)]
struct Terms {
    metadata: Metadata,
    #[serde(default)]
    spec: Value,
}

pub(super) fn pending(fleet: &Fleet<'_>, proposal: Proposal<'_>) -> Result<Vec<Finding>, SourceError> {
    let mut findings = Vec::new();
    for (kind, namespace) in [("PropagationPolicy", &*fleet.namespace), ("ClusterPropagationPolicy", "")] {
        let mut policies = match fleet.source.all::<Terms>(&format!("{POLICY_GROUP}/v1alpha1"), kind, namespace) {
            Err(error) if error.is_forbidden() => {
                let summary = format!("a Lazy policy may be pending: {error}");
                return Ok(vec![Finding::general(Consequence::Unknown, summary)]);
            }
            Err(error) if error.is_unserved() => continue,
            policies => policies?,
        };
        policies.retain(|policy| policy.spec["activationPreference"] == "Lazy" && selects_any(policy, proposal));
        if policies.is_empty() {
            continue;
        }
        let claimed = bindings_by_policy(fleet, kind)?;
        for Terms { metadata, spec } in policies {
            let name = Reference {
                kind: kind.to_owned(),
                namespace: metadata.namespace,
                name: metadata.name,
                ..Reference::default()
            };
            let detail = match claimed.get(&(name.namespace.clone(), name.name.clone())) {
                None => "no binding has come from it yet".to_owned(),
                Some(bindings) => {
                    let behind = bindings.iter().filter(|binding| !has_terms(binding, &spec));
                    let objects = behind.filter_map(|binding| Reference::deserialize(&binding["resource"]).ok());
                    let objects = objects.filter(|object| proposal.concerns(object.gvk()));
                    objects.map(|object| object.to_string()).collect::<Vec<_>>().join(", ")
                }
            };
            if !detail.is_empty() {
                findings.push(Finding::general(Consequence::Change, format!("{name} {PENDING}")).with_detail(detail));
            }
        }
    }
    Ok(findings)
}

fn selects_any(policy: &Terms, proposal: Proposal<'_>) -> bool {
    let mut selectors = policy.spec["resourceSelectors"].as_array().into_iter().flatten();
    selectors.any(|selector| {
        let [api_version, kind] = ["apiVersion", "kind"].map(|key| selector[key].as_str().unwrap_or_default());
        proposal.concerns(Gvk::new(api_version, kind))
    })
}

fn has_terms(binding: &Value, policy: &Value) -> bool {
    TERMS.iter().all(|pointer| {
        let [bound, wanted] = [binding, policy].map(|spec| spec.pointer(pointer).unwrap_or(&Value::Null));
        is_alike(bound, wanted)
    })
}

/// The bindings' whole specs, which only this needs, by the namespace and name of their policy.
fn bindings_by_policy(fleet: &Fleet<'_>, kind: &str) -> Result<HashMap<(String, String), Vec<Value>>, SourceError> {
    let (mut claimed, prefix): (HashMap<_, Vec<_>>, _) = (HashMap::new(), kind.to_lowercase());
    for Terms { metadata, spec } in read_bindings(&fleet.source, &fleet.namespace)? {
        let annotation = |key: &str| metadata.annotations.get(&format!("{prefix}.karmada.io/{key}")).cloned();
        if let Some(name) = annotation("name") {
            claimed.entry((annotation("namespace").unwrap_or_default(), name)).or_default().push(spec);
        }
    }
    Ok(claimed)
}
