//! Objects of our kinds about which Karmada would not ask us.

use std::collections::HashMap;

use super::entry::Entry;
use crate::{Registry, input::Manifest, review::Code};

pub(super) fn is_customization(manifest: &Manifest) -> bool {
    manifest.gvk().is("config.karmada.io", "ResourceInterpreterCustomization")
}

pub(super) fn review(entries: &mut [Entry<'_>], input: &[Manifest], registry: &Registry) {
    let mut customizations: HashMap<_, Vec<_>> = HashMap::new();
    for found in input.iter().filter(|manifest| is_customization(manifest)) {
        customizations
            .entry((found.text("/spec/target/apiVersion"), found.text("/spec/target/kind")))
            .or_default()
            .push(found);
    }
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
        for customization in
            customizations.get(&(manifest.api_version(), gvk.kind)).into_iter().flatten().filter(|_| !reach.is_empty())
        {
            let has_script = |key| !customization.text(&format!("/spec/customizations/{key}/luaScript")).is_empty();
            let shadowed = handler.operations().filter(|operation| has_script(operation.customization_key()));
            let shadowed = shadowed.map(|operation| operation.as_str()).collect::<Vec<_>>().join(", ");
            if !shadowed.is_empty() {
                let name = customization.name();
                let message = format!(
                    "the customization {name} answers {shadowed} for {gvk} in Dragoman's place, so this plan may not hold"
                );
                planned.warn(Code::ShadowedByLua, message);
            }
        }
    }
}
