//! Where the scheduler would put an object that it has placed before.

use std::collections::BTreeSet;

use super::{demand::Demand, object::Compared};
use crate::{
    karmada_alone::Release,
    tools::karmada::{
        binding::Shares,
        division::{Division, Tiebreak},
        inventory::Cluster,
        policy::{SpreadField, StaticWeight, Strategy},
        scheduler::static_weights,
    },
};

pub(super) enum Placed {
    In(Shares),
    /// The count is divided by what only the scheduler knows.
    Divided,
    /// Whole copies go to further clusters, which cannot be named.
    Further,
}

pub(super) fn foresee(object: &Compared<'_, '_>, demand: Demand) -> Placed {
    let (scheduled, count) = (object.binding.scheduled(), demand.count);
    let division = object.binding.division().filter(|_| demand.has_shares());
    // The scheduler divides again only when the shares no longer add up. Anything else it always places again, but
    // the same demand has the same outcome, be that a failure.
    let adds_up = scheduled.values().copied().map(i64::from).sum::<i64>() == i64::from(count);
    if division.is_some() && adds_up || demand == Demand::recorded(object.binding) {
        return Placed::In(scheduled);
    }
    let each = |clusters: BTreeSet<String>| clusters.into_iter().map(|cluster| (cluster, count)).collect();
    let shares: Option<Shares> = match (division, selected(object)) {
        (_, None) if demand.has_shares() && count == 0 => Some(each(scheduled.into_keys().collect())),
        (None, None) => return Placed::Further,
        (None, Some(selected)) => Some(each(selected)),
        (Some(_), Some(selected)) if count == 0 || selected.len() == 1 => Some(each(selected)),
        (Some(Strategy::StaticWeight(rules)), Some(selected)) => divided(object, rules, &selected, count),
        (Some(_), _) => None,
    };
    let Some(mut shares) = shares else { return Placed::Divided };
    let keeps_empty = !demand.has_shares() || object.comparison.registry.options.empty_workload_propagation;
    shares.retain(|_, share| *share > 0 || keeps_empty);
    Placed::In(shares)
}

/// The clusters among which the scheduler gives out replicas.
fn selected(object: &Compared<'_, '_>) -> Option<BTreeSet<String>> {
    let (binding, placement) = (object.binding, object.binding.spec.placement.as_ref()?);
    let spread = placement.spread_by(SpreadField::Cluster).filter(|_| !placement.ignores_spread());
    let most = spread.map_or(usize::MAX, |constraint| constraint.max_groups);
    let mut clusters: BTreeSet<_> = binding.scheduled().into_keys().collect();
    // A binding lists all that were selected, unless a share of 0 has taken some out. The scheduler favours those.
    let lists_all = !Demand::recorded(binding).has_shares() || binding.division().is_none() && !clusters.is_empty();
    let named = binding.affinity().map_or(&[][..], |affinity| &affinity.cluster_names);
    if lists_all || clusters.len() >= most || !named.is_empty() && named.iter().all(|name| clusters.contains(name)) {
        return Some(clusters);
    }

    let inventory = object.comparison.inventory();
    let by_name = || (!named.is_empty()).then(|| named.iter().map(|name| inventory.cluster(name)).collect());
    let template = binding.template();
    for cluster in inventory.all().or_else(by_name)? {
        let takes_it = cluster.description.is_none_or(|described| {
            described.serves(&template.api_version, &template.kind)
                && described.spec.taints.iter().all(|taint| placement.tolerates(taint))
        });
        if binding.affinity().map_or(Some(true), |affinity| affinity.matches(cluster))? && takes_it {
            clusters.insert(cluster.name.to_owned());
        }
    }
    Some(clusters).filter(|clusters| clusters.len() <= most)
}

fn divided(
    object: &Compared<'_, '_>,
    rules: &[StaticWeight],
    selected: &BTreeSet<String>,
    count: i32,
) -> Option<Shares> {
    let by_name: Vec<_> = selected.iter().map(|name| Cluster { name, description: None }).collect();
    let weights = static_weights(rules, &by_name).or_else(|| {
        let inventory = object.comparison.inventory();
        static_weights(rules, &selected.iter().map(|name| inventory.cluster(name)).collect::<Vec<_>>())
    })?;
    let tiebreak = Tiebreak::of(&object.binding.spec.resource.uid);
    let release = object.comparison.fleet.interpreters.release.unwrap_or(Release::LATEST);
    let division = Division::in_release(release, count, &weights, tiebreak);
    let unweighted = selected.iter().map(|cluster| (cluster.clone(), 0));
    Some(unweighted.chain(division.shares.into_iter().map(|share| (share.cluster, share.replicas))).collect())
}
