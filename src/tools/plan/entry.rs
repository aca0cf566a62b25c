//! One object of the input, on its way through the plan.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::{
    planned::{Certainty, Planned},
    share::Share,
};
use crate::{
    Dependencies, Handler, Operation,
    input::Manifest,
    json::Packed,
    karmada_alone::{BuiltIn, Release},
    review::{
        Code, Footprint,
        dividing::{Spread, runs_pods},
    },
    tools::karmada::{
        division::{Division, Tiebreak, Weights},
        policy::{Policy, PropagationSpec},
        scheduler::{Demand, Doubt, Outcome},
    },
};

pub(super) struct Entry<'a> {
    pub manifest: &'a Manifest,
    /// None for a kind that we do not interpret, which still takes part as another's dependency.
    pub handler: Option<&'a Handler>,
    pub footprint: Footprint,
    release: Release,
    pub policy: Option<&'a Policy<'a, PropagationSpec>>,
    /// Where its own placement takes it.
    pub scheduled: Reach,
    /// The same, with where it follows others.
    pub reach: Reach,
    pub spread: Spread,
    /// The scheduler's shares, if they are known and are written into the copies.
    pub division: Option<Division>,
    /// The copies that overrides change, by cluster.
    pub overridden: BTreeMap<String, Overridden>,
    pub planned: Planned,
}

/// The clusters that get an object, or may.
#[derive(Clone, Default)]
pub(super) struct Reach {
    pub clusters: BTreeSet<String>,
    /// It also goes to clusters that we cannot name.
    pub is_open: bool,
}

pub(super) struct Overridden {
    pub packed: Packed,
    /// None where it refers to the same objects as the template.
    pub dependencies: Option<Box<Dependencies>>,
}

impl Overridden {
    pub fn value(&self) -> Value {
        self.packed.value()
    }
}

impl Reach {
    pub fn is_empty(&self) -> bool {
        self.clusters.is_empty() && !self.is_open
    }

    pub fn may_have(&self, cluster: &str) -> bool {
        self.is_open || self.clusters.contains(cluster)
    }

    pub fn extend(&mut self, other: &Self) {
        self.clusters.extend(other.clusters.iter().cloned());
        self.is_open |= other.is_open;
    }
}

impl<'a> Entry<'a> {
    pub fn new(manifest: &'a Manifest, handler: Option<&'a Handler>, footprint: Footprint, release: Release) -> Self {
        let planned = Planned {
            api_version: manifest.api_version().to_owned(),
            kind: manifest.gvk().kind.to_owned(),
            namespace: manifest.namespace.clone(),
            name: manifest.name().to_owned(),
            replicas: footprint.replica_count(),
            dependencies: footprint.dependencies.iter().flat_map(|found| found.followed.iter().cloned()).collect(),
            is_plain: footprint.replica_count().is_none()
                && !handler.is_some_and(|handler| runs_pods(handler, &footprint)),
            ..Planned::default()
        };
        let (scheduled, reach, overridden) = Default::default();
        Self {
            manifest,
            handler,
            footprint,
            release,
            policy: None,
            scheduled,
            reach,
            spread: Spread::Intended,
            division: None,
            overridden,
            planned,
        }
    }

    /// The count that the scheduler divides. An object with components is placed whole, where we can be asked for them.
    fn count(&self) -> Option<i32> {
        let is_whole = self.footprint.components.is_some() && self.release >= Release::v1(16);
        self.footprint.replicas.as_ref().filter(|_| !is_whole).map(|replicas| replicas.count)
    }

    /// Whether we or Karmada write a share into its copies.
    pub fn is_divisible(&self) -> bool {
        let built_in = BuiltIn::of(self.manifest.gvk(), Operation::ReviseReplica);
        self.handler.is_some_and(|handler| handler.offers(Operation::ReviseReplica))
            || built_in.is_some_and(|(_, since)| since <= self.release)
    }

    pub fn demand(&self) -> Demand<'a> {
        // Before 1.16, the scheduler takes whatever has no replicas for a plain object.
        let has_requirements = self.release >= Release::v1(16)
            && self.footprint.replicas.as_ref().is_some_and(|replicas| !replicas.requirements.is_empty());
        let has_shares = self.count().is_some_and(|count| count > 0 || has_requirements);
        Demand { manifest: self.manifest, has_shares, takes_room: self.planned.replicas.is_some_and(|count| count > 0) }
    }

    /// Takes the scheduler's outcome. `divides` is false where each cluster is meant to get a whole copy.
    pub fn place(&mut self, outcome: Outcome, divides: bool) {
        self.planned.divided = divides && self.count().is_some() && self.is_divisible();
        match outcome {
            Outcome::Placed(weights) => self.share_out(&weights, divides),
            Outcome::Unknown(Doubt { candidates, most, cause }) => {
                let is_one_cluster = most == Some(1) || self.count() == Some(1);
                self.spread = if divides && !is_one_cluster { Spread::Unknown } else { Spread::Intended };
                self.scheduled =
                    Reach { clusters: candidates.iter().cloned().collect(), is_open: candidates.is_empty() };
                let planned = &mut self.planned;
                (planned.placement, planned.reason) = (Certainty::Unknown, Some(cause.to_owned()));
                (planned.candidates, planned.most_clusters) = (candidates, most);
            }
            Outcome::Unschedulable(cause) => {
                self.planned.warn(Code::Unschedulable, format!("Karmada would not place it: {cause}"));
                (self.planned.placement, self.planned.reason) = (Certainty::Unschedulable, Some(cause));
            }
        }
        self.reach = self.scheduled.clone();
    }

    fn share_out(&mut self, weights: &Weights, divides: bool) {
        let tiebreak = Tiebreak::of(&self.manifest.text("/metadata/uid"));
        let count = self.count().filter(|_| self.demand().has_shares);
        let division = count.map(|count| match divides {
            true => Division::in_release(self.release, count, weights, tiebreak),
            false => Division::copies(count, weights),
        });
        let whole = self.planned.replicas.unwrap_or(0);
        for (position, (name, weight)) in weights.iter().enumerate() {
            // The scheduler divides even what cannot be revised, and a cluster with no share is not selected.
            let size = |share: i32| if self.planned.divided || share == 0 { share.into() } else { whole };
            let shares = division.as_ref().and_then(|division| division.shares.get(position));
            let (replicas, otherwise) =
                shares.map_or((whole, whole), |share| (size(share.replicas), size(share.otherwise)));
            self.scheduled.clusters.extend((shares.is_none() || replicas.max(otherwise) > 0).then(|| name.clone()));
            self.planned.clusters.push(Share {
                name: name.clone(),
                weight: *weight,
                replicas,
                or_replicas: (otherwise != replicas).then_some(otherwise),
                completions: None,
                resources: self.footprint.resources(replicas).into(),
            });
        }
        self.planned.clusters.shrink_to_fit();
        if count == Some(0) {
            self.planned.notes.push("At 0 replicas that have requirements, Karmada gives it to no member.".to_owned());
        }
        let selected = division.as_ref().map_or(weights.len(), Division::selected);
        self.spread = if divides && selected > 1 && self.planned.replicas != Some(0) {
            Spread::Over(selected)
        } else {
            Spread::Intended
        };
        self.planned.placement = Certainty::Known;
        self.planned.tie_depends_on_uid = division.as_ref().is_some_and(Division::depends_on_uid);
        self.planned.tie_is_random = division.as_ref().is_some_and(Division::depends_on_chance);
        self.planned.once_rounded_otherwise = division.as_ref().is_some_and(|division| division.once_differed);
        self.division = division.filter(|_| self.planned.divided);
    }

    /// Whether its replicas are divided over several clusters, or may be.
    pub fn is_split(&self) -> bool {
        self.planned.divided && self.spread != Spread::Intended
    }

    /// The object in one member, but for its share of the replicas.
    pub fn copy_in(&self, cluster: &str) -> Value {
        self.overridden.get(cluster).map_or_else(|| self.manifest.value(), Overridden::value)
    }

    /// The whole number at a JSON pointer in one member's copy.
    pub fn number_in(&self, cluster: &str, pointer: &str) -> Option<i64> {
        self.copy_in(cluster).pointer(pointer)?.as_i64()
    }

    /// Each different form that the object takes in the members.
    pub fn copies(&self) -> impl Iterator<Item = Value> {
        let is_somewhere_unchanged = self.reach.is_open || self.overridden.len() < self.reach.clusters.len();
        self.overridden.values().map(Overridden::value).chain(is_somewhere_unchanged.then(|| self.manifest.value()))
    }
}
