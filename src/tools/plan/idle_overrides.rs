//! Override policies that select nothing, of which Karmada says no word.

use std::collections::HashSet;

use super::entry::Entry;
use crate::{
    Registry,
    review::Code,
    tools::karmada::policy::{OverrideSpec, Policies},
};

/// Warns of each object that a selector just misses. Any other idle policy may be meant for an object that the input
/// lacks, so this gives only a note on it.
pub(super) fn review(
    entries: &mut [Entry<'_>],
    policies: &Policies<'_, OverrideSpec>,
    used: HashSet<String>,
    registry: &Registry,
) -> Vec<String> {
    if policies.all().is_empty() {
        return Vec::new();
    }
    let present = entries.iter().map(|entry| entry.manifest.gvk()).map(|gvk| (gvk.group, gvk.version, gvk.kind));
    let present: HashSet<_> = present.collect();
    let mut accounted_for = used;
    for Entry { manifest, planned, .. } in entries {
        let selecting = policies.in_order(manifest, manifest.labels());
        let mut seen: HashSet<_> = selecting.iter().map(|policy| policy.manifest.to_string()).collect();
        for (policy, named) in policies.missing(manifest) {
            let means_another = present.contains(&(named.group, named.version, named.kind))
                || named.group != manifest.gvk().group && registry.find(named).is_ok();
            if !means_another && seen.insert(policy.manifest.to_string()) {
                let message = format!(
                    "{} does not select it, since it names {named} and not {}",
                    policy.manifest,
                    manifest.gvk()
                );
                planned.warn(Code::OverrideSelectsNothing, message);
            }
        }
        accounted_for.extend(seen);
    }
    let idle =
        policies.all().iter().map(|policy| policy.manifest.to_string()).filter(|name| !accounted_for.contains(name));
    idle.map(|name| format!("{name} selects nothing in the input.")).collect()
}
