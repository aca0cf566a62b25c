//! Lazy policies that wait for their objects to change. Whatever makes Karmada ask an interpreter also activates them.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::Value;

use super::{Proposal, status::is_alike};
use crate::{
    gvk::Gvk,
    tools::{
        fleet::{
            findings::{Cause, Consequence, Finding},
            propagated::{Fleet, Store, read_bindings},
            source::SourceError,
        },
        karmada::{
            binding::{Metadata, Reference},
            policy::POLICY_GROUP,
        },
    },
};

const KINDS: [&str; 2] = ["PropagationPolicy", "ClusterPropagationPolicy"];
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
    "is Lazy and pending, so the next change or restart activates it, with effects that are not compared";

/// A policy or a binding.
#[derive(Deserialize)]
struct Terms {
    metadata: Metadata,
    #[serde(default)]
    spec: Value,
}

pub(super) fn pending(fleet: &Fleet<'_>, proposal: Proposal<'_>, store: &Store) -> Result<Vec<Finding>, SourceError> {
    let finding = |consequence, summary| Finding { cause: Cause::LazyPolicy, ..Finding::general(consequence, summary) };
    let policies = match lazy_policies(fleet, proposal) {
        Err(error) if error.is_forbidden() => {
            return Ok(vec![finding(Consequence::Unknown, format!("a Lazy policy may be pending: {error}"))]);
        }
        policies => policies?,
    };
    // Only this needs the bindings' whole specs, so they are read again.
    let bindings: Vec<Terms> =
        if policies.is_empty() { Vec::new() } else { read_bindings(&fleet.source, &fleet.namespace)? };
    let (mut findings, mut unused): (_, BTreeSet<_>) = (Vec::new(), policies.keys().collect());
    for Terms { metadata, spec } in bindings {
        let Ok(object) = Reference::deserialize(&spec["resource"]) else { continue };
        // A policy that takes an object over marks its template at once, and its binding only when it is activated.
        let template = store.template(&object).and_then(|template| Metadata::deserialize(&template["metadata"]).ok());
        let claim = template.as_ref().and_then(claimant).or_else(|| claimant(&metadata));
        let Some((name, terms)) = claim.and_then(|name| policies.get_key_value(&name)) else { continue };
        unused.remove(name);
        if proposal.concerns(object.gvk()) && !has_terms(&spec, terms) {
            findings.push(Finding {
                object: Some(object),
                ..finding(Consequence::Change, format!("its {name} {PENDING}"))
            });
        }
    }
    let unbound = |name| {
        finding(Consequence::Change, format!("{name} has placed nothing yet; if it selects anything, it {PENDING}"))
    };
    findings.extend(unused.into_iter().map(unbound));
    Ok(findings)
}

/// Each one's spec.
fn lazy_policies(fleet: &Fleet<'_>, proposal: Proposal<'_>) -> Result<BTreeMap<Reference, Value>, SourceError> {
    let mut lazy = BTreeMap::new();
    for (kind, namespace) in KINDS.into_iter().zip([&*fleet.namespace, ""]) {
        let policies = match fleet.source.all::<Terms>(&format!("{POLICY_GROUP}/v1alpha1"), kind, namespace) {
            Err(error) if error.is_unserved() => continue,
            policies => policies?,
        };
        for policy in policies
            .into_iter()
            .filter(|policy| policy.spec["activationPreference"] == "Lazy" && selects_any(policy, proposal))
        {
            lazy.insert(policy_named(kind, policy.metadata.namespace, policy.metadata.name), policy.spec);
        }
    }
    Ok(lazy)
}

fn policy_named(kind: &str, namespace: String, name: String) -> Reference {
    Reference { kind: kind.to_owned(), namespace, name, ..Reference::default() }
}

/// The policy that Karmada's annotations name.
fn claimant(metadata: &Metadata) -> Option<Reference> {
    KINDS.into_iter().find_map(|kind| {
        let annotation = |key| metadata.annotations.get(&format!("{}.karmada.io/{key}", kind.to_lowercase())).cloned();
        Some(policy_named(kind, annotation("namespace").unwrap_or_default(), annotation("name")?))
    })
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
