//! Which kinds and operations a registration names.

use serde::{Deserialize, Serialize};

use crate::{Handler, Operation, gvk::Gvk};

const EVERY: &str = "*";

/// A rule of a ResourceInterpreterWebhookConfiguration.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct RuleWithOperations {
    pub api_groups: Vec<String>,
    pub api_versions: Vec<String>,
    pub kinds: Vec<String>,
    pub operations: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct WebhookRules(pub Vec<RuleWithOperations>);

impl RuleWithOperations {
    /// No versions stand for every version.
    pub fn new(group: String, versions: Vec<String>, kind: String, operations: Vec<String>) -> Self {
        let api_versions = if versions.is_empty() { vec![EVERY.to_owned()] } else { versions };
        Self { api_groups: vec![group], api_versions, kinds: vec![kind], operations }
    }

    /// Operations are always spelt out: under `*`, Karmada would ask for components and then revise to zero.
    pub fn of(handler: &Handler, operations: impl Iterator<Item = Operation>) -> Self {
        let operations = operations.map(|operation| operation.as_str().to_owned()).collect();
        Self::new(handler.group.clone(), handler.versions.clone(), handler.kind.clone(), operations)
    }

    /// Each kind that it names, with `*` as a version or a name like any other.
    fn gvks(&self) -> impl Iterator<Item = Gvk<'_>> {
        self.api_groups.iter().flat_map(move |group| {
            self.kinds
                .iter()
                .flat_map(move |kind| self.api_versions.iter().map(move |version| Gvk { group, version, kind }))
        })
    }
}

impl WebhookRules {
    pub fn cover(&self, gvk: Gvk<'_>, operation: Operation) -> bool {
        self.0.iter().any(|rule| {
            names(&rule.kinds, gvk.kind)
                && names(&rule.api_groups, gvk.group)
                && names(&rule.api_versions, gvk.version)
                && names(&rule.operations, operation.as_str())
        })
    }

    /// Whether these name any version and any operation of a kind.
    pub fn mention(&self, gvk: Gvk<'_>) -> bool {
        self.0.iter().any(|rule| names(&rule.kinds, gvk.kind) && names(&rule.api_groups, gvk.group))
    }

    /// What these name and `other` does not.
    pub fn beyond<'r>(&'r self, other: &'r Self) -> impl Iterator<Item = (Gvk<'r>, Operation)> {
        let named = self.0.iter().flat_map(|rule| {
            let operations = Operation::ALL.into_iter().filter(|operation| names(&rule.operations, operation.as_str()));
            rule.gvks().flat_map(move |gvk| operations.clone().map(move |operation| (gvk, operation)))
        });
        named.filter(|(gvk, operation)| !other.cover(*gvk, *operation))
    }

    /// What both name.
    pub fn within(&self, other: &Self) -> Self {
        let pairs = self.0.iter().flat_map(|ours| other.0.iter().map(move |theirs| (ours, theirs)));
        let shared = pairs.map(|(ours, theirs)| RuleWithOperations {
            api_groups: common(&ours.api_groups, &theirs.api_groups),
            api_versions: common(&ours.api_versions, &theirs.api_versions),
            kinds: common(&ours.kinds, &theirs.kinds),
            operations: common(&ours.operations, &theirs.operations),
        });
        Self(shared.filter(|rule| !rule.operations.is_empty() && rule.gvks().next().is_some()).collect())
    }

    pub fn without(mut self, operation: Operation) -> Self {
        self.0.iter_mut().for_each(|rule| rule.operations.retain(|name| name != operation.as_str()));
        self.0.retain(|rule| !rule.operations.is_empty());
        self
    }
}

fn names(list: &[String], name: &str) -> bool {
    list.iter().any(|listed| listed == name || listed == EVERY)
}

fn common(ours: &[String], theirs: &[String]) -> Vec<String> {
    if names(ours, EVERY) { theirs.to_vec() } else { ours.iter().filter(|name| names(theirs, name)).cloned().collect() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::yaml;

    fn widgets(versions: &str, operations: &str) -> WebhookRules {
        let rule = format!(
            "[{{apiGroups: [example.org], kinds: [Widget], apiVersions: {versions}, operations: {operations}}}]"
        );
        serde_json::from_value(yaml(&rule)).unwrap()
    }

    #[test]
    fn a_wildcard_covers_a_version_and_no_list_of_versions_covers_a_wildcard() {
        let (every, some) = (widgets("['*']", "[Retain]"), widgets("[v1, v2]", "[Retain]"));
        assert_eq!(some.beyond(&every).count(), 0);
        assert_eq!(every.beyond(&some).map(|(gvk, _)| gvk.version).collect::<Vec<_>>(), ["*"]);
    }

    #[test]
    fn what_both_name_is_the_narrower_of_each() {
        let (old, new) = (widgets("['*']", "[Retain, InterpretHealth]"), widgets("[v2]", "[Retain, InterpretReplica]"));
        assert_eq!([old.within(&new), new.within(&old)], [widgets("[v2]", "[Retain]"), widgets("[v2]", "[Retain]")]);
        assert_eq!(new.within(&widgets("[v1]", "['*']")), WebhookRules::default());
    }
}
