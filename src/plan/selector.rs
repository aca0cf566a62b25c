//! Label selectors, and the resource selectors of Karmada's policies.

use crate::{Field, Object, Result, input::Manifest, rules::selector::LabelSelector};

/// Whether a label selector matches. An empty one matches all, and an absent one nothing.
pub(super) fn matches_labels(selector: Field<'_>, labels: Field<'_>) -> Result<bool> {
    Ok(LabelSelector::read(selector)?.is_some_and(|selector| selector.matches(|key| labels.get(key).as_str())))
}

/// How closely a resource selector names an object. Karmada prefers the closest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Closeness {
    Kind,
    Labels,
    Name,
}

/// The closest of a policy's resource selectors that picks `target`, whose content is `object`.
pub(super) fn selects(policy: &Object<'_>, target: &Manifest, object: &Object<'_>) -> Result<Option<Closeness>> {
    let is_cluster_wide = policy.get("kind").as_str().is_some_and(|kind| kind.starts_with("Cluster"));
    let mut closest = None;
    for selector in policy.at("spec.resourceSelectors").items()? {
        let namespace = if is_cluster_wide { selector.get("namespace").name()? } else { Some(policy.namespace()) };
        let is_of_kind = selector.get("apiVersion").str()? == Some(target.api_version())
            && selector.get("kind").str()? == Some(target.gvk().kind);
        let labels = selector.get("labelSelector");
        closest = closest.max(match selector.get("name").name()? {
            _ if !is_of_kind || namespace.is_some_and(|namespace| namespace != target.namespace) => None,
            Some(name) => (name == target.name()).then_some(Closeness::Name),
            None if labels.exists() => {
                matches_labels(labels, object.at("metadata.labels"))?.then_some(Closeness::Labels)
            }
            None => Some(Closeness::Kind),
        });
    }
    Ok(closest)
}
