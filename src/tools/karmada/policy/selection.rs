//! Which policies select an object. Each selector is filed under what it names, so that no object meets every policy.

use std::collections::HashMap;

use serde::Deserialize;

use super::labels::Selector;
use crate::{gvk::Gvk, input::Manifest};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct ResourceSelector {
    api_version: String,
    kind: String,
    #[serde(default)]
    namespace: String,
    #[serde(default)]
    pub(super) name: String,
    label_selector: Option<Selector>,
}

/// How closely a selector names an object. Karmada prefers the closest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Closeness {
    Kind,
    Labels,
    Name,
}

/// What every object that a selector picks must have. An empty text stands for any.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Key {
    lowercase_kind: String,
    namespace: String,
    name: String,
    label: Option<(String, String)>,
}

pub(super) struct Filed {
    /// The policy's position.
    pub policy: usize,
    pub closeness: Closeness,
    /// The `apiVersion` and the kind, unless it is for all.
    kind: Option<(String, String)>,
    labels: Option<Selector>,
}

pub(super) struct Selection(HashMap<Key, Vec<Filed>>);

impl ResourceSelector {
    pub(super) fn names_kind(&self, api_version: &str, kind: &str) -> bool {
        self.api_version == api_version && self.kind == kind
    }

    /// Whether a policy in that namespace can select anything with it.
    pub(super) fn lies_within(&self, namespace: Option<&str>) -> bool {
        self.namespace.is_empty() || namespace.is_none_or(|own| own == self.namespace)
    }
}

impl Filed {
    pub fn gvk(&self) -> Option<Gvk<'_>> {
        self.kind.as_ref().map(|(api_version, kind)| Gvk::new(api_version, kind))
    }

    pub fn is_for(&self, gvk: Gvk<'_>) -> bool {
        self.gvk().is_none_or(|own| own == gvk)
    }
}

impl Selection {
    /// Takes each policy's namespace, if it has one, and its selectors. Without any selector it selects everything.
    pub fn of<'p>(policies: impl Iterator<Item = (Option<&'p str>, &'p [ResourceSelector])>) -> Self {
        let mut files: HashMap<Key, Vec<Filed>> = HashMap::new();
        for (policy, (own_namespace, selectors)) in policies.enumerate() {
            if selectors.is_empty() {
                let key = Key { namespace: own_namespace.unwrap_or_default().to_owned(), ..Key::default() };
                files.entry(key).or_default().push(Filed {
                    policy,
                    closeness: Closeness::Kind,
                    kind: None,
                    labels: None,
                });
            }
            for selector in selectors.iter().filter(|selector| selector.lies_within(own_namespace)) {
                // Beside a name, Karmada ignores the labels.
                let labels = selector.label_selector.clone().filter(|_| selector.name.is_empty());
                let closeness = match (selector.name.is_empty(), &labels) {
                    (false, _) => Closeness::Name,
                    (true, Some(_)) => Closeness::Labels,
                    (true, None) => Closeness::Kind,
                };
                let key = Key {
                    lowercase_kind: selector.kind.to_lowercase(),
                    namespace: own_namespace.unwrap_or(&selector.namespace).to_owned(),
                    name: selector.name.clone(),
                    label: labels.as_ref().and_then(Selector::required_label),
                };
                let kind = Some((selector.api_version.clone(), selector.kind.clone()));
                files.entry(key).or_default().push(Filed { policy, closeness, kind, labels });
            }
        }
        Self(files)
    }

    /// The selectors that select an object with these labels, whatever their `apiVersion` and their kind's letter case.
    pub fn resembling(&self, target: &Manifest, labels: &[(String, String)]) -> impl Iterator<Item = &Filed> {
        let of_kind = Key { lowercase_kind: target.gvk().kind.to_lowercase(), ..Key::default() };
        let mut keys: Vec<_> =
            labels.iter().map(|label| Key { label: Some(label.clone()), ..of_kind.clone() }).collect();
        keys.extend([Key { name: target.name().to_owned(), ..of_kind.clone() }, of_kind, Key::default()]);
        let in_namespace: Vec<_> =
            keys.iter().map(|key| Key { namespace: target.namespace.clone(), ..key.clone() }).collect();
        let label = |key: &str| labels.iter().find(|label| label.0 == key).map(|label| label.1.as_str());
        let filed = keys.into_iter().chain(in_namespace).filter_map(|key| self.0.get(&key)).flatten();
        filed.filter(move |filed| filed.labels.as_ref().is_none_or(|labels| labels.matches(label)))
    }
}
