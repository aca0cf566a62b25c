//! Dividing a PodDisruptionBudget, whose whole number Karmada would copy to every member.

use std::{cmp::Reverse, collections::BTreeMap};

use serde_json::json;

use super::{
    overrides::{OverridePolicy, set},
    placement::Placement,
    planned::Planned,
    selector::matches_labels,
};
use crate::{
    Result,
    input::{Fault, Manifest},
    review::{
        BudgetLimit, Warning,
        divide::{Division, Tiebreak, webster},
    },
};

/// What an override of a budget sets.
pub(super) const PATHS: [&str; 2] = ["/spec/minAvailable", "/spec/maxUnavailable"];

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

pub(super) fn review(
    budget: &Manifest,
    placement: Option<&Placement>,
    workloads: &[(&Manifest, Division)],
    planned: &mut Planned,
) -> Result<(), Fault> {
    let Some(limit) = budget.read(BudgetLimit::of)? else { return Ok(()) };
    let mut pods: BTreeMap<&str, Pods> = BTreeMap::new();
    let mut is_divided = false;
    for (workload, division) in workloads.iter().filter(|(workload, _)| workload.namespace == budget.namespace) {
        let selected = workload.read(|workload| {
            Ok(budget.read(|budget| {
                matches_labels(budget.at("spec.selector"), workload.at("spec.template.metadata.labels"))
            }))
        })??;
        is_divided |= selected && division.is_divided;
        for share in division.shares.iter().filter(|share| selected && share.replicas.max(share.otherwise) > 0) {
            let pods = pods.entry(&share.cluster).or_default();
            pods.expected = pods.expected.saturating_add(share.replicas);
            pods.at_least = pods.at_least.saturating_add(share.replicas.min(share.otherwise));
        }
    }
    if pods.is_empty() && placement.is_some_and(|placement| placement.divides && placement.weights.len() > 1) {
        planned.warnings.push(Warning::budget_copied(limit, ""));
        planned.remedy =
            Some(Err("no workload in the input has the pods that it selects; add that workload".to_owned()));
    }
    if !is_divided || pods.len() < 2 {
        return Ok(());
    }

    let (key, count) = limit.parts();
    let blocked = |shares: &[i32]| {
        let stuck =
            pods.iter().zip(shares).filter(|((_, pods), share)| !limit.allows_eviction(**share, pods.at_least.max(1)));
        stuck.map(|((cluster, _), _)| *cluster).collect::<Vec<_>>().join(", ")
    };
    planned.warnings.push(Warning::budget_copied(
        limit,
        &match (limit, blocked(&vec![count; pods.len()]).as_str()) {
            (BudgetLimit::MinAvailable(_), "") => {
                format!(", which holds {} pods in all", i64::from(count) * pods.len() as i64)
            }
            (BudgetLimit::MinAvailable(_), clusters) => format!(", which blocks every eviction in {clusters}"),
            (BudgetLimit::MaxUnavailable(_), _) => {
                format!(", which lets {} pods go at once", i64::from(count) * pods.len() as i64)
            }
        },
    ));

    // A share above a member's pods would be a promise that no one keeps, so count on the sure ones if they suffice.
    let sure: Vec<i32> = pods.values().map(|pods| pods.at_least).collect();
    let suffice = sure.iter().map(|pods| i64::from(*pods)).sum::<i64>() >= count.into();
    let shares = shares(limit, &if suffice { sure } else { pods.values().map(|pods| pods.expected).collect() });
    let rules = pods
        .keys()
        .zip(&shares)
        .map(|(cluster, share)| (*cluster, json!({"plaintext": [set(&format!("/spec/{key}"), *share)]})));
    planned.remedy = Some(OverridePolicy::new(budget, "budget-shares", rules));
    let stuck = blocked(&shares);
    if !stuck.is_empty() {
        planned.notes.push(format!(
            "Even with its own share of the budget, {stuck} could not be drained. Add replicas, or loosen {key}."
        ));
    }
    Ok(())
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
