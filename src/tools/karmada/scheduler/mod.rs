//! Where karmada-scheduler puts a new object. It follows `pkg/scheduler/core` of Karmada at commit f8fdd02.
//!
//! The scheduler filters the clusters, selects some by the spread constraints, and gives out the replicas. Each step
//! here ends early with an outcome if it fails, or if it would need something that the input does not hold.

mod decision;
mod spread;

use std::collections::{BTreeMap, BTreeSet};

use k8s_openapi::api::core::v1::Taint;

pub(crate) use self::decision::{Demand, Doubt, Outcome};
use self::decision::{FREE_RESOURCES, UNKNOWN_CLUSTERS};
use super::{
    division::Weights,
    inventory::{Cluster, Inventory},
    policy::{ClusterAffinity, Placement, PropagationSpec, SpreadField, StaticWeight, Strategy},
};
use crate::karmada_alone::Release;

/// Before 1.15, Karmada's webhook has every policy tolerate these, with the effect NoExecute.
const ONCE_TOLERATED: [&str; 2] = ["cluster.karmada.io/not-ready", "cluster.karmada.io/unreachable"];

struct Scheduler<'a> {
    inventory: &'a Inventory<'a>,
    placement: &'a Placement,
    demand: Demand<'a>,
    release: Release,
}

/// The outcome, with the name of the affinity that gave it.
pub(crate) fn schedule<'a>(
    spec: &'a PropagationSpec,
    inventory: &'a Inventory<'a>,
    demand: Demand<'a>,
    release: Release,
) -> (Outcome, Option<&'a str>) {
    let placement = &spec.placement;
    if spec.other_scheduler().is_some() {
        return (Outcome::unknown(&[], None, "its policy names another scheduler"), None);
    }
    let scheduler = Scheduler { inventory, placement, demand, release };
    let Some((last, earlier)) = placement.cluster_affinities.split_last() else {
        return (scheduler.within(placement.cluster_affinity.as_ref()), None);
    };
    for (position, affinity) in earlier.iter().enumerate() {
        match scheduler.within(Some(affinity)) {
            Outcome::Unschedulable(_) => {}
            first if scheduler.may_lack_room() => {
                return (scheduler.or_else(first, placement.cluster_affinities.iter().skip(position + 1)), None);
            }
            outcome => return (outcome, affinity.affinity_name.as_deref()),
        }
    }
    (scheduler.within(Some(last)), last.affinity_name.as_deref())
}

impl<'a> Scheduler<'a> {
    fn within(&self, affinity: Option<&'a ClusterAffinity>) -> Outcome {
        let steps = || {
            let tiers = self.tiers(affinity);
            let candidates = self.filter(&tiers)?;
            if self.placement.groups(self.demand.manifest) {
                return Err(Outcome::unknown(&candidates, None, "it depends on where other workloads are"));
            }
            self.assign(&self.first_to_fill(&tiers, spread::select(self.placement, candidates, self.demand)?))
        };
        steps().map_or_else(|early| early, Outcome::Placed)
    }

    /// Whether an affinity can fail for lack of room, so that the scheduler goes on to the next.
    fn may_lack_room(&self) -> bool {
        let looks_at_room = match self.placement.strategy() {
            Strategy::Duplicated => false,
            Strategy::StaticWeight(_) => self.most().is_some(),
            Strategy::DynamicWeight => self.inventory.list.is_none(),
            Strategy::Aggregated => true,
        };
        looks_at_room && self.demand.takes_room
    }

    /// `first`, unless that has no room and one of the `fallbacks` takes it.
    fn or_else(&self, first: Outcome, fallbacks: impl Iterator<Item = &'a ClusterAffinity>) -> Outcome {
        let later: Vec<_> = fallbacks.map(|affinity| self.within(Some(affinity))).collect();
        if later.iter().all(|outcome| matches!(outcome, Outcome::Unschedulable(_))) {
            return first;
        }
        let all = || later.iter().chain([&first]);
        if all().any(|outcome| matches!(outcome, Outcome::Unknown(doubt) if doubt.candidates.is_empty())) {
            return Outcome::unknown(&[], self.most(), UNKNOWN_CLUSTERS);
        }
        let candidates: BTreeSet<_> = all().flat_map(Outcome::clusters).map(str::to_owned).collect();
        Outcome::Unknown(Doubt {
            candidates: candidates.into_iter().collect(),
            most: self.most(),
            cause: FREE_RESOURCES,
        })
    }

    fn most(&self) -> Option<usize> {
        let by_cluster = self.placement.spread_by(SpreadField::Cluster).filter(|_| !self.placement.ignores_spread());
        by_cluster.map(|constraint| constraint.max_groups)
    }

    /// An affinity, and then those into which a workload overflows.
    fn tiers(&self, affinity: Option<&'a ClusterAffinity>) -> Vec<&'a ClusterAffinity> {
        let overflow =
            affinity.into_iter().flat_map(|affinity| &affinity.overflow_affinities).filter(|_| self.demand.takes_room);
        affinity.into_iter().chain(overflow).collect()
    }

    /// A tier gets replicas only when those before it are full. `--clusters` stands in for the clusters' room, so with
    /// it the first that has a cluster takes them all.
    fn first_to_fill(&self, tiers: &[&ClusterAffinity], mut selected: Vec<Cluster<'a>>) -> Vec<Cluster<'a>> {
        let has_room = matches!(self.placement.strategy(), Strategy::DynamicWeight) && !self.may_lack_room();
        let is_in = |tier: &ClusterAffinity, cluster: &Cluster<'_>| tier.matches(*cluster) != Some(false);
        let first = tiers.iter().find(|tier| selected.iter().any(|cluster| is_in(tier, cluster)));
        if let Some(first) = first.filter(|_| has_room && self.demand.has_shares) {
            selected.retain(|cluster| is_in(first, cluster));
        }
        selected
    }

    fn filter(&self, affinities: &[&'a ClusterAffinity]) -> Result<Vec<Cluster<'a>>, Outcome> {
        let all = self.inventory.all().or_else(|| self.named(affinities));
        let all = all.ok_or_else(|| Outcome::unknown(&[], self.most(), UNKNOWN_CLUSTERS))?;

        let (mut candidates, mut obstacles, mut is_sure) = (Vec::new(), BTreeSet::new(), true);
        for cluster in all {
            let verdicts: Vec<_> = affinities.iter().map(|affinity| affinity.matches(cluster)).collect();
            if !verdicts.is_empty() && verdicts.iter().all(|verdict| *verdict == Some(false)) {
                continue;
            }
            // What `--clusters` names stands in for what a selector would pick.
            is_sure &= verdicts.is_empty() || verdicts.contains(&Some(true)) || self.inventory.list.is_some();
            match self.obstacle(cluster) {
                Some(obstacle) => drop(obstacles.insert(obstacle)),
                None => candidates.push(cluster),
            }
        }
        match obstacles.into_iter().collect::<Vec<_>>().join(", or ") {
            _ if !is_sure => Err(Outcome::unknown(&candidates, self.most(), UNKNOWN_CLUSTERS)),
            _ if !candidates.is_empty() => Ok(candidates),
            obstacles if obstacles.is_empty() => {
                Err(Outcome::Unschedulable("no cluster matches its affinity".to_owned()))
            }
            obstacles => Err(Outcome::Unschedulable(format!("each cluster that its policy allows {obstacles}"))),
        }
    }

    /// The clusters that a policy lists by name, if no other could get the object.
    fn named(&self, affinities: &[&'a ClusterAffinity]) -> Option<Vec<Cluster<'a>>> {
        let listed = |affinities: &[&'a ClusterAffinity]| {
            let all_list_names = affinities.iter().all(|affinity| !affinity.cluster_names.is_empty());
            let names: BTreeSet<_> = affinities.iter().flat_map(|affinity| &affinity.cluster_names).collect();
            (all_list_names && !names.is_empty())
                .then(|| names.into_iter().map(|name| self.inventory.cluster(name)).collect())
        };
        listed(affinities).or_else(|| match self.placement.strategy() {
            Strategy::StaticWeight(rules) if self.demand.has_shares => {
                listed(&rules.iter().map(|rule| &rule.target_cluster).collect::<Vec<_>>())
            }
            _ => None,
        })
    }

    /// What keeps the object out of a cluster. Of one that is only named, nothing is known to.
    fn obstacle(&self, cluster: Cluster<'_>) -> Option<String> {
        let (described, manifest) = (cluster.description?, self.demand.manifest);
        let spec = &described.spec;
        let lacks = |field, is_unset: bool| is_unset && self.placement.spread_by(field).is_some();
        if !described.serves(manifest.api_version(), manifest.gvk().kind) {
            Some(format!("does not serve {}", manifest.gvk()))
        } else if let Some(taint) = spec.taints.iter().find(|taint| !self.tolerates(taint)) {
            Some(format!("has the taint {}", taint.key))
        } else {
            let lacks_one = lacks(SpreadField::Provider, spec.provider.is_empty())
                || lacks(SpreadField::Region, spec.region.is_empty())
                || lacks(SpreadField::Zone, spec.zones.is_empty());
            lacks_one.then(|| "lacks the field by which it is to be spread".to_owned())
        }
    }

    fn tolerates(&self, taint: &Taint) -> bool {
        let was_default = taint.effect == "NoExecute" && ONCE_TOLERATED.contains(&taint.key.as_str());
        was_default && self.release < Release::v1(15) || self.placement.tolerates(taint)
    }

    fn assign(&self, selected: &[Cluster<'_>]) -> Result<Weights, Outcome> {
        let weighing = |weight: &dyn Fn(Cluster<'_>) -> Option<u32>| {
            Weights(selected.iter().filter_map(|cluster| Some((cluster.name.to_owned(), weight(*cluster)?))).collect())
        };
        let given = self.inventory.list.map(|list| weighing(&|cluster| list.weights.get(cluster.name).copied()));
        match self.placement.strategy() {
            _ if !self.demand.has_shares || selected.len() == 1 => Ok(weighing(&|_| Some(1))),
            Strategy::Duplicated => Ok(weighing(&|_| Some(1))),
            Strategy::Aggregated | Strategy::DynamicWeight if !self.demand.takes_room => Ok(weighing(&|_| Some(1))),
            Strategy::Aggregated => Err(Outcome::unknown(selected, self.most(), FREE_RESOURCES)),
            Strategy::DynamicWeight => given.ok_or_else(|| Outcome::unknown(selected, self.most(), FREE_RESOURCES)),
            Strategy::StaticWeight(rules) => {
                let stated = given.clone().filter(|_| self.inventory.list.is_some_and(|list| list.states_weights));
                let weights = stated.or_else(|| static_weights(rules, selected)).or(given);
                weights.ok_or_else(|| Outcome::unknown(selected, None, UNKNOWN_CLUSTERS))
            }
        }
    }
}

/// Each cluster gets the largest weight of any rule that matches it. If none matches any, all weigh the same. This gives
/// None if a rule goes by what is not known of a cluster.
pub(crate) fn static_weights(rules: &[StaticWeight], clusters: &[Cluster<'_>]) -> Option<Weights> {
    let mut weights = BTreeMap::new();
    for (cluster, rule) in clusters.iter().flat_map(|cluster| rules.iter().map(move |rule| (cluster, rule))) {
        if rule.target_cluster.matches(*cluster)? {
            let weight: &mut u64 = weights.entry(cluster.name.to_owned()).or_default();
            *weight = rule.weight.get().max(*weight);
        }
    }
    if weights.is_empty() {
        weights.extend(clusters.iter().map(|cluster| (cluster.name.to_owned(), 1)));
    }
    // Only the proportions count, so weights that are too large for us lose their lowest bits.
    let excess = weights.values().map(|weight| u32::BITS.saturating_sub(weight.leading_zeros())).max().unwrap_or(0);
    let narrow = |weight: u64| u32::try_from(weight >> excess).unwrap_or(u32::MAX).max(1);
    Some(Weights(weights.into_iter().map(|(cluster, weight)| (cluster, narrow(weight))).collect()))
}
