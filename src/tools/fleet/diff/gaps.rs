//! Where Dragoman would not be asked, though it could help.

use std::collections::BTreeMap;

use super::Proposal;
use crate::{
    Operation,
    error::counted,
    gvk::{Gvk, qualified},
    tools::fleet::{
        findings::{Consequence, Finding},
        propagated::Fleet,
        source::Source,
    },
};

pub(super) fn find(fleet: &Fleet<'_>, proposal: Proposal<'_>) -> Vec<Finding> {
    let (Proposal { registry, rules, .. }, after) = (proposal, fleet.interpreters.registering(proposal.rules));
    // An object that only follows others is neither counted nor asked for its dependencies.
    let mut propagated: BTreeMap<_, usize> = BTreeMap::new();
    for binding in fleet.bindings_of(|gvk| proposal.concerns(gvk)) {
        let kind = (binding.template().api_version.as_str(), binding.template().kind.as_str());
        *propagated.entry(kind).or_default() += usize::from(binding.spec.placement.is_some());
    }
    let mut findings = Vec::new();
    for ((api_version, kind), count) in &propagated {
        let gvk = Gvk::new(api_version, kind);
        let has_interpreter = registry.find(gvk).is_ok()
            || Operation::ALL.into_iter().any(|operation| after.who(gvk, operation).is_some());
        if *count > 0 && !has_interpreter && is_custom(gvk.group) {
            let summary = format!("nothing interprets {gvk}, with {} propagated", counted(*count, "object"));
            let name = fleet.source.resource_name(api_version, kind);
            let command = format!("dragoman profile infer --kind {name} > {}.yaml", kind.to_lowercase());
            findings.push(Finding::general(Consequence::Gap, summary).with_detail(command));
        }
    }

    let mut kinds: Vec<_> = propagated.keys().map(|(api_version, kind)| Gvk::new(api_version, kind)).collect();
    kinds.extend(fleet.interpreters.customized().filter(|gvk| !kinds.contains(gvk)).collect::<Vec<_>>());
    let mut shadowed: BTreeMap<_, Vec<&str>> = BTreeMap::new();
    for gvk in kinds {
        for operation in Operation::ALL.into_iter().filter(|operation| rules.cover(gvk, *operation)) {
            if let Some(interpreter) = after.who(gvk, operation).filter(|interpreter| interpreter.is_foreign()) {
                let operations = shadowed.entry((interpreter, qualified(gvk.kind, gvk.group))).or_default();
                operations.extend(Some(operation.as_str()).filter(|name| !operations.contains(name)));
            }
        }
    }
    for ((interpreter, kind), operations) in shadowed {
        let summary = format!("{interpreter} answers for {kind} in Dragoman's place");
        findings.push(Finding::general(Consequence::Gap, summary).with_detail(operations.join(", ")));
    }

    if matches!(fleet.source, Source::Files(_)) && fleet.interpreters.is_empty() {
        let summary =
            "the input has no interpreter customization and no webhook configuration, so none is taken to exist";
        findings.push(Finding::general(Consequence::Unknown, summary));
    }
    findings
}

/// Kubernetes' own groups have no dot, or are among a few under k8s.io. Their kinds have no CRD to infer from.
fn is_custom(group: &str) -> bool {
    const NATIVE: [&str; 13] = [
        "admissionregistration",
        "apiextensions",
        "apiregistration",
        "certificates",
        "coordination",
        "discovery",
        "flowcontrol.apiserver",
        "networking",
        "node",
        "rbac.authorization",
        "resource",
        "scheduling",
        "storage",
    ];
    group.contains('.') && !group.strip_suffix(".k8s.io").is_some_and(|name| NATIVE.contains(&name))
}
