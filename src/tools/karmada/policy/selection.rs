//! Which policies select an object. Each selector is filed under what it names, so that no object meets every policy.

use std::collections::HashMap;

use serde::Deserialize;

use crate::{input::Manifest, rules::selector::LabelSelector};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct ResourceSelector {
    api_version: String,
    pub(super) kind: String,
    namespace: Option<String>,
    pub(super) name: Option<String>,
    label_selector: Option<LabelSelector>,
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
    api_version: String,
    kind: String,
    namespace: String,
    name: String,
    label: Option<(String, String)>,
}

struct Filed {
    /// The policy's position.
    policy: usize,
    closeness: Closeness,
    labels: Option<LabelSelector>,
}

pub(super) struct Selection(HashMap<Key, Vec<Filed>>);

impl ResourceSelector {
    pub(super) fn namespace(&self) -> Option<&str> {
        self.namespace.as_deref().filter(|namespace| !namespace.is_empty())
    }
}

impl Selection {
    /// Takes each policy's namespace, if it has one, and its selectors. Without any selector it selects everything.
    pub fn of<'p>(policies: impl Iterator<Item = (Option<&'p str>, &'p [ResourceSelector])>) -> Self {
        let mut files: HashMap<Key, Vec<Filed>> = HashMap::new();
        for (policy, (own_namespace, selectors)) in policies.enumerate() {
            if selectors.is_empty() {
                let key = Key { namespace: own_namespace.unwrap_or_default().to_owned(), ..Key::default() };
                files.entry(key).or_default().push(Filed { policy, closeness: Closeness::Kind, labels: None });
            }
            for selector in selectors {
                let name = selector.name.clone().unwrap_or_default();
                // Beside a name, Karmada ignores the labels.
                let labels = selector.label_selector.clone().filter(|_| name.is_empty());
                let closeness = match (name.is_empty(), &labels) {
                    (false, _) => Closeness::Name,
                    (true, Some(_)) => Closeness::Labels,
                    (true, None) => Closeness::Kind,
                };
                let key = Key {
                    api_version: selector.api_version.clone(),
                    kind: selector.kind.clone(),
                    namespace: own_namespace.or(selector.namespace()).unwrap_or_default().to_owned(),
                    name,
                    label: labels.as_ref().and_then(|labels| labels.match_labels.clone().pop_first()),
                };
                files.entry(key).or_default().push(Filed { policy, closeness, labels });
            }
        }
        Self(files)
    }

    /// The position of each policy that selects the object, once for each of its selectors that does.
    pub fn selecting(&self, target: &Manifest) -> impl Iterator<Item = (usize, Closeness)> {
        let of_kind =
            Key { api_version: target.api_version().to_owned(), kind: target.gvk().kind.to_owned(), ..Key::default() };
        let labels = target.labels().iter().cloned();
        let mut keys: Vec<_> = labels.map(|label| Key { label: Some(label), ..of_kind.clone() }).collect();
        keys.extend([Key { name: target.name().to_owned(), ..of_kind.clone() }, of_kind, Key::default()]);
        let in_namespace: Vec<_> =
            keys.iter().map(|key| Key { namespace: target.namespace.clone(), ..key.clone() }).collect();
        let filed = keys.into_iter().chain(in_namespace).filter_map(|key| self.0.get(&key)).flatten();
        let matching =
            filed.filter(|filed| filed.labels.as_ref().is_none_or(|labels| labels.matches(|key| target.label(key))));
        matching.map(|filed| (filed.policy, filed.closeness))
    }
}
