//! What Karmada answers by itself, where no customization and no webhook does.

mod dependencies;
mod release;

use std::{collections::BTreeMap, sync::LazyLock};

use serde::Deserialize;

use self::dependencies::Follows;
pub(crate) use self::release::Release;
use crate::{Operation, gvk::Gvk, input::Source};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct BuiltIn {
    api_version: String,
    kind: String,
    #[serde(default)]
    pub is_script: bool,
    operations: Vec<Operation>,
    since: Option<Release>,
    #[serde(default)]
    since_for: BTreeMap<Operation, Release>,
    share_field: Option<String>,
    #[serde(default)]
    ours: Vec<String>,
    writes: Option<Vec<String>>,
    #[serde(default)]
    pub unreflected: Vec<String>,
    pub unreflected_while: Option<String>,
    /// None where it names what Dragoman's handler for the kind does.
    pub follows: Option<Follows>,
}

static KINDS: LazyLock<Vec<BuiltIn>> = LazyLock::new(|| {
    let documents = Source::new("built_in.yaml", include_str!("built_in.yaml")).documents();
    documents.ok().and_then(|documents| documents.first()?.decode().ok()).unwrap_or_default()
});

impl BuiltIn {
    /// The interpreter that Karmada's latest release has for a kind and an operation, with the first release that has it.
    pub fn of(gvk: Gvk<'_>, operation: Operation) -> Option<(&'static Self, Release)> {
        let kind = KINDS.iter().find(|built_in| Gvk::new(&built_in.api_version, &built_in.kind) == gvk)?;
        let since = kind.since_for.get(&operation).copied().or(kind.since).unwrap_or(Release::OLDEST);
        kind.operations.contains(&operation).then_some((kind, since))
    }

    /// Whether Karmada writes a share into this kind, which it does whatever a webhook offers.
    pub fn revises(group: &str, kind: &str) -> bool {
        let is_it = |built_in: &&Self| Gvk::new(&built_in.api_version, &built_in.kind).is(group, kind);
        KINDS.iter().filter(is_it).any(|built_in| built_in.operations.contains(&Operation::ReviseReplica))
    }

    /// The field of the spec into which every release writes a share, if ReviseReplica does no more than that. A
    /// registration outlives the release that it was made for, and a printed one knows none.
    pub fn share_field(gvk: Gvk<'_>) -> Option<&'static str> {
        let (built_in, since) = Self::of(gvk, Operation::ReviseReplica)?;
        built_in.share_field.as_deref().filter(|_| since == Release::OLDEST)
    }

    /// Whether its aggregation would leave this field of the template's status as it finds it.
    pub fn leaves_alone(&self, field: &str) -> bool {
        let is_field = |listed: &String| listed == field;
        self.ours.iter().any(is_field) || self.writes.as_ref().is_some_and(|writes| !writes.iter().any(is_field))
    }

    pub fn may_leave_fields(&self) -> bool {
        !self.ours.is_empty() || self.writes.is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Registry;

    #[test]
    fn every_kind_that_karmada_knows_is_one_of_ours_and_we_divide_none_that_it_does_not() {
        let registry = Registry::builtin().unwrap();
        assert_eq!(KINDS.len(), 43);
        for built_in in KINDS.iter() {
            let handler = registry.handler(&built_in.api_version, &built_in.kind).unwrap();
            assert_eq!(handler.is_divisible(), built_in.operations.contains(&Operation::ReviseReplica), "{built_in:?}");
        }
    }
}
