//! What the operator of the webhook has chosen for every kind.

use crate::rules::dependencies::ApiVersions;

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    pub api_versions: ApiVersions,
    pub counts: Counts,
    /// Karmada's scheduler runs with `--enable-empty-workload-propagation`, so it can mean a share of 0.
    pub empty_workload_propagation: bool,
}

/// Which counts a duplicated workload's template shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Counts {
    #[default]
    Sum,
    PerCopy,
}
