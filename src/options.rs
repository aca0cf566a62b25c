//! What the operator of the webhook has chosen for every kind.

use std::{collections::BTreeMap, str::FromStr};

use crate::{
    error::excerpt,
    gvk::{is_group, is_kind, is_version},
};

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    pub api_versions: ApiVersions,
    pub counts: Counts,
    /// Karmada's scheduler runs with `--enable-empty-workload-propagation`, so a share of 0 may be a real one.
    pub empty_workload_propagation: bool,
    /// What nobody owns in a member is kept, unless the object is annotated.
    pub retains_unowned: bool,
    /// The codes of the warnings that are not to be given.
    pub ignored_warnings: Vec<String>,
}

/// Which counts a duplicated workload's template shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Counts {
    #[default]
    Sum,
    PerCopy,
}

/// The versions of kinds that references name by group alone, by `Kind.group`.
#[derive(Clone, Debug, Default)]
pub(crate) struct ApiVersions(pub BTreeMap<String, String>);

#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not Kind.group=version, as in AWSMachineTemplate.infrastructure.cluster.x-k8s.io=v1beta2")]
pub(crate) struct BadApiVersion(String);

impl FromStr for ApiVersions {
    type Err = BadApiVersion;

    fn from_str(list: &str) -> Result<Self, BadApiVersion> {
        let parse = |entry: &str| {
            let (name, version) = entry.split_once('=')?;
            let (name, version) = (name.trim(), version.trim());
            let (kind, group) = name.split_once('.')?;
            (is_kind(kind) && is_group(group) && is_version(version)).then(|| (name.to_owned(), version.to_owned()))
        };
        let entries = list.split(',').map(str::trim).filter(|entry| !entry.is_empty());
        let entries = entries.map(|entry| parse(entry).ok_or_else(|| BadApiVersion(excerpt(entry, 100).into_owned())));
        entries.collect::<Result<_, _>>().map(Self)
    }
}
