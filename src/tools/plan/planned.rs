//! What is reported of one object.

use serde::Serialize;

use super::{remedy::OverridePolicy, rollout::Rollout, share::Share};
use crate::{
    review::{Code, Warning},
    rules::dependencies::Dependency,
};

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Planned {
    pub api_version: String,
    pub kind: String,
    pub namespace: String,
    pub name: String,
    /// The policy that Karmada would choose, by its kind and name.
    pub policy: Option<String>,
    /// Which of the policy's `clusterAffinities` gives the clusters.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub affinity: Option<String>,
    pub placement: Certainty,
    /// Why the placement is not simply known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The clusters that it may get, where `clusters` cannot say.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub candidates: Vec<String>,
    /// How many of those a spread constraint allows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub most_clusters: Option<usize>,
    /// None for a kind that has no replicas.
    pub replicas: Option<i64>,
    pub divided: bool,
    pub tie_depends_on_uid: bool,
    /// Before 1.16, Karmada breaks a tie at random.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub tie_is_random: bool,
    pub clusters: Vec<Share>,
    pub dependencies: Vec<Dependency>,
    pub dependencies_follow: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rollout: Option<Rollout>,
    pub notes: Vec<String>,
    pub warnings: Vec<Warning>,
    /// It runs no set amount of work, so there is little to say of its copies.
    #[serde(skip)]
    pub is_plain: bool,
    /// Before the Webster method, Karmada gave it other shares.
    #[serde(skip)]
    pub once_rounded_otherwise: bool,
    /// What mends the warning of this code, or why nothing can.
    #[serde(skip)]
    pub remedy: Option<(Code, Result<OverridePolicy, String>)>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Certainty {
    Known,
    Unknown,
    Unschedulable,
    /// No policy selects it, and it goes along with objects that depend on it.
    Follows,
    #[default]
    NotPropagated,
}

impl Planned {
    pub(super) fn warn(&mut self, code: Code, message: String) {
        self.warnings.push(Warning::new(code, message));
    }

    /// The clusters that get any replicas, whichever way a tie falls.
    pub(super) fn running(&self) -> impl Iterator<Item = &Share> {
        self.clusters.iter().filter(|share| share.replicas.max(share.or_replicas.unwrap_or(0)) > 0)
    }
}
