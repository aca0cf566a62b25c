//! Objects of our kinds about which Karmada would not ask us.

use std::collections::HashMap;

use super::entry::Entry;
use crate::{
    Registry,
    input::Manifest,
    review::Code,
    tools::karmada::interpreters::{CUSTOMIZATION, Customization},
};

pub(super) fn is_customization(manifest: &Manifest) -> bool {
    manifest.gvk().is("config.karmada.io", CUSTOMIZATION)
}

pub(super) fn review(entries: &mut [Entry<'_>], input: &[Manifest], registry: &Registry) {
    // One that does not decode is refused by the API server, and shadows nothing.
    let customizations: Vec<Customization> = input
        .iter()
        .filter(|found| is_customization(found))
        .filter_map(|found| found.without_nulls().decode().ok())
        .collect();
    let handlers = registry.handlers();
    let kinds: HashMap<_, _> =
        handlers.iter().map(|handler| ((handler.group.as_str(), handler.kind.to_lowercase()), &handler.kind)).collect();

    for Entry { manifest, handler, planned, reach, .. } in entries {
        let gvk = manifest.gvk();
        let Some(handler) = handler else {
            if let Some(ours) = kinds.get(&(gvk.group, gvk.kind.to_lowercase())).filter(|ours| **ours != gvk.kind) {
                planned.warn(Code::KindMisspelt, format!("there is no kind {}, but there is {ours}", gvk.kind));
            }
            continue;
        };
        for customization in customizations.iter().filter(|found| found.target() == gvk && !reach.is_empty()) {
            let shadowed = handler.operations().filter(|operation| customization.has_script(*operation));
            let shadowed = shadowed.map(|operation| operation.as_str()).collect::<Vec<_>>().join(", ");
            if !shadowed.is_empty() {
                let name = &customization.metadata.name;
                let message = format!(
                    "the customization {name} answers {shadowed} for {gvk} in Dragoman's place, so this plan may not hold"
                );
                planned.warn(Code::ShadowedByLua, message);
            }
        }
    }
}
