//! Selecting clusters by spread constraints.

use std::{cmp::Reverse, collections::BTreeMap};

use super::decision::{Demand, FREE_RESOURCES, Outcome, UNKNOWN_CLUSTERS};
use crate::tools::karmada::{
    inventory::Cluster,
    policy::{Placement, SpreadConstraint, SpreadField, Strategy},
};

/// The scheduler tries every set of regions, and so do we, up to this many.
const MAX_TRIES: usize = 100_000;

/// `candidates` are in the order of their names.
pub(super) fn select<'f>(
    placement: &Placement,
    mut candidates: Vec<Cluster<'f>>,
    demand: Demand<'_>,
) -> Result<Vec<Cluster<'f>>, Outcome> {
    if placement.spread_constraints.is_empty() || placement.ignores_spread() {
        return Ok(candidates);
    }
    let Some(by_cluster) = placement.spread_by(SpreadField::Cluster) else {
        return Err(Outcome::Unschedulable("Karmada cannot spread by a label".to_owned()));
    };
    let (count, fewest, most) = (candidates.len(), by_cluster.min_groups(), by_cluster.max_groups);
    if count < fewest {
        return Err(Outcome::Unschedulable(format!(
            "its policy asks for {fewest} clusters, and only {count} can take it"
        )));
    }
    if let Some(by_region) = placement.spread_by(SpreadField::Region) {
        let favours_large_regions = matches!(placement.strategy(), Strategy::Duplicated);
        return select_by_region(&candidates, by_region, by_cluster, favours_large_regions, demand);
    }
    if most == 0 {
        return Err(Outcome::Unschedulable("a spread constraint without maxGroups selects no cluster".to_owned()));
    }
    if demand.takes_room && count > most {
        return Err(Outcome::unknown(&candidates, Some(most), FREE_RESOURCES));
    }
    candidates.truncate(most);
    Ok(candidates)
}

struct Region<'f> {
    name: &'f str,
    clusters: Vec<Cluster<'f>>,
    score: usize,
}

fn select_by_region<'f>(
    candidates: &[Cluster<'f>],
    by_region: &SpreadConstraint,
    by_cluster: &SpreadConstraint,
    favours_large_regions: bool,
    demand: Demand<'_>,
) -> Result<Vec<Cluster<'f>>, Outcome> {
    // Each region gets a cluster, even if that makes more than the constraint by cluster allows.
    let unknown = |cause| Outcome::unknown(candidates, Some(by_cluster.max_groups.max(by_region.max_groups)), cause);
    let mut by_name: BTreeMap<&str, Vec<_>> = BTreeMap::new();
    for cluster in candidates {
        by_name
            .entry(&cluster.description.ok_or_else(|| unknown(UNKNOWN_CLUSTERS))?.spec.region)
            .or_default()
            .push(*cluster);
    }
    let regions = by_name.into_iter().map(|(name, clusters)| Region {
        name,
        score: if favours_large_regions { clusters.len() } else { 0 },
        clusters,
    });
    let mut regions: Vec<_> = regions.collect();
    regions.sort_by_key(|region| region.clusters.len());

    let mut search = Search { by_region, clusters_wanted: by_cluster.min_groups(), found: Vec::new(), tries: 0 };
    search.extend(&mut Vec::new(), &regions);
    if search.tries > MAX_TRIES {
        return Err(unknown("there are too many sets of regions to try"));
    }
    let has_a_choice = search.found.len() > 1;
    let Some(chosen) = best(search.found) else {
        return Err(Outcome::Unschedulable("no set of regions meets its spread constraints".to_owned()));
    };
    let mut selected: Vec<_> = chosen.iter().filter_map(|region| region.clusters.first().copied()).collect();
    let mut others: Vec<_> = chosen.iter().flat_map(|region| region.clusters.iter().skip(1).copied()).collect();
    let room = by_cluster.max_groups.saturating_sub(selected.len());
    if demand.takes_room && (has_a_choice || others.len() > room) {
        return Err(unknown(FREE_RESOURCES));
    }
    others.sort_by_key(|cluster| cluster.name);
    selected.extend(others.into_iter().take(room));
    selected.sort_by_key(|cluster| cluster.name);
    Ok(selected)
}

/// Finds the sets of regions that meet the constraints. A set is not grown once it does.
struct Search<'r, 'f> {
    by_region: &'r SpreadConstraint,
    clusters_wanted: usize,
    found: Vec<Vec<&'r Region<'f>>>,
    tries: usize,
}

impl<'r, 'f> Search<'r, 'f> {
    fn extend(&mut self, set: &mut Vec<&'r Region<'f>>, mut rest: &'r [Region<'f>]) {
        self.tries += 1;
        let may_grow = set.len() < self.by_region.max_groups;
        if set.len() >= self.by_region.min_groups() && size(set) >= self.clusters_wanted {
            return self.found.push(set.clone());
        }
        while let Some(next) = rest.split_off_first().filter(|_| may_grow && self.tries <= MAX_TRIES) {
            set.push(next);
            self.extend(set, rest);
            set.pop();
        }
    }
}

fn size(set: &[&Region<'_>]) -> usize {
    set.iter().map(|region| region.clusters.len()).sum()
}

/// The set with the best score and then the most clusters, cut down to its best regions if those suffice.
fn best<'r, 'f>(mut sets: Vec<Vec<&'r Region<'f>>>) -> Option<Vec<&'r Region<'f>>> {
    sets.iter_mut().for_each(|set| set.sort_by_key(|region| (Reverse(region.score), region.name)));
    sets.sort_by_key(|set| Reverse((set.iter().map(|region| region.score).sum::<usize>(), size(set))));
    sets.into_iter().reduce(|best, other| {
        let starts_best = other.len() < best.len() && other.iter().zip(&best).all(|(a, b)| a.name == b.name);
        if starts_best { other } else { best }
    })
}
