//! Dividing a PodDisruptionBudget, whose whole number Karmada would copy to every member.

use std::{cmp::Reverse, collections::BTreeMap};

use super::{entry::Entry, planned::Certainty, remedy::OverridePolicy, workloads::Workloads};
use crate::{
    input::Fault,
    review::{BudgetLimit, Code, Warning, dividing::Spread, warning::OVERRIDES},
    rules::selector::LabelSelector,
    tools::karmada::division::{Tiebreak, webster},
};

/// Each cluster's number, given its pods. They add up to the template's.
fn shares(limit: BudgetLimit, pods: &[i32]) -> Vec<i32> {
    let total = pods.iter().fold(0_i32, |total, pods| total.saturating_add(*pods));
    let weights: Vec<u32> = pods.iter().map(|pods| pods.unsigned_abs()).collect();
    match limit {
        BudgetLimit::MaxUnavailable(count) => evictions(count, pods),
        BudgetLimit::MinAvailable(count) if count > total => webster(count, &weights, Tiebreak::FirstName),
        BudgetLimit::MinAvailable(count) => {
            pods.iter().zip(evictions(total - count, pods)).map(|(pods, evictions)| pods - evictions).collect()
        }
    }
}

/// Shares out the allowed evictions: first one each, since a member without any cannot be drained.
fn evictions(allowed: i32, pods: &[i32]) -> Vec<i32> {
    let mut largest_first: Vec<usize> = (0..pods.len()).filter(|at| pods.get(*at) > Some(&0)).collect();
    largest_first.sort_by_key(|at| Reverse(pods.get(*at)));
    largest_first.truncate(allowed.unsigned_abs() as usize);
    let others: Vec<u32> = pods.iter().map(|pods| pods.unsigned_abs().saturating_sub(1)).collect();
    let rest = webster(allowed - i32::try_from(largest_first.len()).unwrap_or(allowed), &others, Tiebreak::FirstName);
    rest.into_iter().enumerate().map(|(at, share)| share + i32::from(largest_first.contains(&at))).collect()
}

/// The pods that a budget selects in one cluster.
#[derive(Clone, Copy, Default)]
struct Pods {
    expected: i32,
    /// However the ties fall.
    at_least: i32,
}

pub(super) fn review(entries: &mut [Entry<'_>], workloads: &Workloads) -> Result<(), Fault> {
    for position in 0..entries.len() {
        let is_budget =
            |entry: &&Entry<'_>| entry.manifest.gvk().is("policy", "PodDisruptionBudget") && !entry.reach.is_empty();
        let Some(budget) = entries.get(position).filter(is_budget) else { continue };
        let (limit, selector) = budget
            .manifest
            .read(|budget| Ok((BudgetLimit::of(budget)?, LabelSelector::read(budget.at("spec.selector"))?)))?;
        let Some((limit, selector)) = limit.zip(selector) else { continue };
        let finding = judge(budget, limit, &workloads.selected(&budget.manifest.namespace, &selector, entries));
        if let Some((Finding { consequence, remedy, note, only_overrides }, budget)) =
            finding.zip(entries.get_mut(position))
        {
            let warning = limit.copied(&consequence);
            budget.planned.warnings.push(if only_overrides {
                Warning { remedy: OVERRIDES, ..warning }
            } else {
                warning
            });
            budget.planned.remedy = Some((Code::BudgetCopied, remedy));
            budget.planned.notes.extend(note);
        }
    }
    Ok(())
}

struct Finding {
    consequence: String,
    remedy: Result<OverridePolicy, String>,
    note: Option<String>,
    /// Any percentage of a member's only pod rounds up to that pod.
    only_overrides: bool,
}

fn judge(budget: &Entry<'_>, limit: BudgetLimit, workloads: &[&Entry<'_>]) -> Option<Finding> {
    let (key, count) = limit.parts();
    let pointer = format!("/spec/{key}");
    let without_shares = |cause: &str| {
        let is_copied = budget.copies().any(|copy| copy.pointer(&pointer) == budget.manifest.at(&pointer).as_ref());
        is_copied.then(|| Finding {
            consequence: String::new(),
            remedy: Err(cause.to_owned()),
            note: None,
            only_overrides: false,
        })
    };
    if workloads.is_empty() {
        return without_shares("no workload in the input has the pods that it selects; add that workload")
            .filter(|_| budget.spread != Spread::Intended);
    }
    if workloads.iter().any(|workload| workload.is_split() && workload.planned.placement == Certainty::Unknown) {
        return without_shares("the shares of the pods that it selects are not known; use a percentage");
    }

    let mut pods: BTreeMap<&str, Pods> = BTreeMap::new();
    for share in workloads
        .iter()
        .flat_map(|workload| workload.planned.running())
        .filter(|share| budget.reach.may_have(&share.name))
    {
        let narrow = |count: i64| i32::try_from(count).unwrap_or(i32::MAX);
        let pods = pods.entry(&share.name).or_default();
        pods.expected = pods.expected.saturating_add(narrow(share.replicas));
        pods.at_least = pods
            .at_least
            .saturating_add(narrow(share.or_replicas.map_or(share.replicas, |other| other.min(share.replicas))));
    }
    let copied: Vec<i64> = pods.keys().map(|cluster| budget.number_in(cluster, &pointer).unwrap_or(0)).collect();
    let total = copied.iter().fold(0_i64, |total, number| total.saturating_add(*number));
    if !workloads.iter().any(|workload| workload.planned.divided) || pods.len() < 2 || total <= count.into() {
        return None;
    }

    let blocked = |shares: &[i32]| {
        let stuck =
            pods.iter().zip(shares).filter(|((_, pods), share)| !limit.allows_eviction(**share, pods.at_least.max(1)));
        stuck.map(|((cluster, _), _)| *cluster).collect::<Vec<_>>().join(", ")
    };
    let copied: Vec<i32> = copied.into_iter().map(|number| i32::try_from(number).unwrap_or(i32::MAX)).collect();
    let consequence = match (limit, blocked(&copied).as_str()) {
        (BudgetLimit::MinAvailable(_), "") => format!(", which holds {total} pods in all"),
        (BudgetLimit::MinAvailable(_), clusters) => format!(", which blocks every eviction in {clusters}"),
        (BudgetLimit::MaxUnavailable(_), _) => format!(", which lets {total} pods go at once"),
    };

    // A share above a member's pods would be a promise that no one keeps, so count on the sure ones if they suffice.
    let sure: Vec<i32> = pods.values().map(|pods| pods.at_least).collect();
    let suffice = sure.iter().map(|pods| i64::from(*pods)).sum::<i64>() >= count.into();
    let shares = shares(limit, &if suffice { sure.clone() } else { pods.values().map(|pods| pods.expected).collect() });
    let note = Some(blocked(&shares)).filter(|stuck| !stuck.is_empty()).map(|stuck| {
        format!("Even with its own share of the budget, {stuck} could not be drained. Add replicas, or loosen {key}.")
    });
    let remedy = OverridePolicy::sharing(budget.manifest, "budget-shares", &pointer, pods.keys().copied().zip(shares));
    Some(Finding { consequence, remedy, note, only_overrides: sure.contains(&1) })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn shares_are_never_weaker_in_total_and_drainable_wherever_they_can_be(count in 1..40, pods in prop::collection::vec(1..12, 2..6)) {
            let (total, clusters) = (pods.iter().sum::<i32>(), pods.len() as i32);
            for (limit, evictions) in [(BudgetLimit::MinAvailable(count), total - count), (BudgetLimit::MaxUnavailable(count), count)] {
                let shares = shares(limit, &pods);
                let sum = shares.iter().sum::<i32>();
                prop_assert!(shares.iter().all(|share| *share >= 0));
                prop_assert!(sum == count || limit == BudgetLimit::MaxUnavailable(count) && sum < count && sum >= total);
                let drainable = shares.iter().zip(&pods).filter(|(share, pods)| limit.allows_eviction(**share, **pods)).count() as i32;
                prop_assert_eq!(drainable, evictions.clamp(0, clusters));
            }
        }
    }
}
