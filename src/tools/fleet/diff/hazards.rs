//! The objects that are exposed to a fault which no answer can prevent.

use std::collections::HashMap;

use super::{comparison::Comparison, dependencies::reference};
use crate::{
    Object, Operation, Result,
    cost::Meter,
    json::Document,
    review::{Footprint, Warning, hazards, silence},
    tools::{
        fleet::findings::{Consequence, Finding},
        karmada::binding::{Binding, Reference},
    },
};

pub(super) fn find(comparison: &Comparison<'_>, bindings: &[&Binding]) -> Vec<Finding> {
    let all = comparison.fleet.bindings.iter().map(|binding| (binding.template(), binding)).collect();
    let mut findings = Vec::new();
    for binding in bindings {
        // What cannot be read is reported as a refusal.
        for warning in warnings(comparison, binding, &all).unwrap_or_default() {
            let finding = Finding::general(Consequence::Gap, warning.to_string());
            findings.push(Finding { object: Some(binding.template().clone()), ..finding });
        }
    }
    findings
}

fn warnings(
    comparison: &Comparison<'_>,
    binding: &Binding,
    all: &HashMap<&Reference, &Binding>,
) -> Result<Vec<Warning>> {
    let (registry, clusters) = (comparison.registry, binding.scheduled());
    let Some(template) = comparison.store.template(binding.template()) else { return Ok(Vec::new()) };
    let (handler, document) = (registry.find(binding.template().gvk())?, Document::of(&template));
    let object = Object::new(document.root(), "")?;

    let mut warnings = Vec::from_iter(hazards::runs_again(handler, &object));
    if binding.division().is_some() && clusters.len() > 1 && handler.offers(Operation::ReviseReplica) {
        warnings.extend(hazards::state_lost(handler, &object));
    }
    if binding.spec.propagate_deps {
        let footprint = Footprint::of(handler, &object, &registry.options, Meter::full())?;
        for dependency in footprint.dependencies.iter().flat_map(|dependencies| &dependencies.followed) {
            let own = reference(dependency).and_then(|object| Some(all.get(&object)?.scheduled())).unwrap_or_default();
            if clusters.keys().any(|cluster| !own.contains_key(cluster)) {
                warnings.extend(hazards::arrives_late(handler, dependency, &format!("its {}", dependency.kind)));
            }
        }
    }
    silence(&mut warnings, &object, &registry.options)?;
    Ok(warnings)
}
