//! What the scheduler is asked, and what can be known of its answer.

use crate::{
    input::Manifest,
    tools::karmada::{division::Weights, inventory::Cluster},
};

/// What the scheduler knows of an object.
#[derive(Clone, Copy)]
pub(crate) struct Demand<'a> {
    pub manifest: &'a Manifest,
    /// It has replicas or requirements to give out. Any other object goes whole to each selected cluster.
    pub has_shares: bool,
    /// The scheduler ranks clusters by their room for it. For any other object it ranks them by name.
    pub takes_room: bool,
}

#[derive(Clone)]
pub(crate) enum Outcome {
    /// The selected clusters. Their weights count only where replicas are divided.
    Placed(Weights),
    Unknown(Doubt),
    /// With the reason.
    Unschedulable(String),
}

#[derive(Clone)]
pub(crate) struct Doubt {
    /// Empty if even these are not known.
    pub candidates: Vec<String>,
    /// How many of them it may get, if a spread constraint says so.
    pub most: Option<usize>,
    pub cause: &'static str,
}

pub(super) const FREE_RESOURCES: &str = "it depends on the clusters' free resources";
pub(super) const UNKNOWN_CLUSTERS: &str =
    "it depends on clusters that the input lacks; add them, or pass --kubeconfig or --clusters";

impl Outcome {
    pub(super) fn unknown(candidates: &[Cluster<'_>], most: Option<usize>, cause: &'static str) -> Self {
        Self::Unknown(Doubt {
            candidates: candidates.iter().map(|cluster| cluster.name.to_owned()).collect(),
            most,
            cause,
        })
    }

    /// The clusters that it gets, or may get.
    pub fn clusters(&self) -> Vec<&str> {
        match self {
            Self::Placed(weights) => weights.keys().map(String::as_str).collect(),
            Self::Unknown(doubt) => doubt.candidates.iter().map(String::as_str).collect(),
            Self::Unschedulable(_) => Vec::new(),
        }
    }
}
