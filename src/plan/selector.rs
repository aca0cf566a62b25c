//! Label selectors, and the resource selectors of Karmada's policies.

use crate::{Field, Object, Result, input::Manifest};

/// Whether a label selector matches. An empty one matches all, and an absent one nothing.
pub(super) fn matches_labels(selector: Field<'_>, labels: Field<'_>) -> Result<bool> {
    let mut matches = selector.reachable()?.exists();
    for (key, wanted) in selector.get("matchLabels").entries()? {
        matches &= labels.get(key).as_str() == wanted.str()?;
    }
    for expression in selector.get("matchExpressions").items()? {
        let label = labels.get(expression.get("key").str()?.unwrap_or_default()).as_str();
        let is_listed = label.is_some() && expression.get("values").items()?.any(|value| value.as_str() == label);
        matches &= match expression.get("operator").str()? {
            Some("In") => is_listed,
            Some("NotIn") => !is_listed,
            Some("Exists") => label.is_some(),
            Some("DoesNotExist") => label.is_none(),
            _ => return Err(expression.invalid("the operator must be In, NotIn, Exists or DoesNotExist")),
        };
    }
    Ok(matches)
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{json::Document, testing::yaml};

    #[test]
    fn label_selectors_match_as_in_kubernetes() {
        let labels = yaml("{app: web}");
        let matches =
            |selector| matches_labels(Document::of(&yaml(selector)).root(), Document::of(&labels).root()).unwrap();
        assert!(matches("{}") && !matches("null"));
        assert!(matches("matchLabels: {app: web}") && !matches("matchLabels: {app: web, tier: a}"));
        assert!(matches(
            "matchExpressions: [{key: app, operator: In, values: [web]}, {key: tier, operator: NotIn, values: [a]}, {key: tier, operator: DoesNotExist}]"
        ));
        assert!(!matches("matchExpressions: [{key: tier, operator: Exists}]"));
    }
}
