//! Workloads that number their pods. Each member counts from the start, and holds a whole partition back.

use std::collections::BTreeSet;

use super::{
    entry::Entry,
    overrides,
    planned::Certainty,
    remedy::{OverridePolicy, UNKNOWN_SHARES},
};
use crate::{
    Registry,
    review::{Code, dividing::strategy_amounts},
    tools::karmada::division::{Tiebreak, webster},
};

const START: &str = "/spec/ordinals/start";

pub(super) fn review(entry: &mut Entry<'_>, registry: &Registry) {
    if !entry.is_split() {
        return;
    }
    // An override may still hold a partition that the template no longer has.
    let partitions = |copy| overrides::read(&copy, entry, |workload| Ok(strategy_amounts(workload, "partition")));
    let forms = entry.copies().chain([entry.manifest.value()]).flat_map(partitions).flatten();
    for pointer in forms.map(|(path, _)| path.to_pointer()).collect::<BTreeSet<_>>() {
        // The kind's own ReviseReplica divides it.
        if entry.overridden.is_empty()
            && overrides::with_share(entry, 1, registry).pointer(&pointer) != entry.manifest.at(&pointer).as_ref()
        {
            continue;
        }
        // A percentage means the same in every member.
        if let Some(partition) = entry.manifest.at(&pointer).map_or(Some(0), |stated| stated.as_i64()) {
            review_partition(entry, &pointer, partition.clamp(0, entry.planned.replicas.unwrap_or(0).max(0)));
        }
    }
    let has_claims = entry.manifest.at("/spec/volumeClaimTemplates/0").is_some();
    if entry.planned.kind == "StatefulSet" && has_claims && ordinals_repeat(entry) {
        let name = &entry.planned.name;
        let message =
            format!("each member numbers its pods alike, so there are several {name}-0, each with claims of its own");
        entry.planned.warn(Code::OrdinalsRepeat, message);
    }
}

fn review_partition(entry: &mut Entry<'_>, pointer: &str, partition: i64) {
    let stated = entry.manifest.at(pointer);
    let is_copied = entry.copies().any(|copy| copy.pointer(pointer) == stated.as_ref());
    let copied = format!("partition {partition} is copied whole to every member");
    let (message, remedy) = if entry.planned.placement == Certainty::Unknown {
        // Holding back none or all means the same in every member.
        if !is_copied || partition == 0 || Some(partition) == entry.planned.replicas {
            return;
        }
        (copied, Err(UNKNOWN_SHARES.to_owned()))
    } else {
        let shares: Vec<_> = entry.planned.running().collect();
        let held =
            shares.iter().map(|share| entry.number_in(&share.name, pointer).unwrap_or(0).clamp(0, share.replicas));
        let (held, total) = (held.sum::<i64>(), shares.iter().map(|share| share.replicas).sum::<i64>());
        // An override in only some of the members is taken to be meant.
        if held == partition.min(total) || is_copied && (held < partition || partition == 0) {
            return;
        }
        let sizes: Vec<_> = shares.iter().map(|share| share.size()).collect();
        let own = webster(i32::try_from(partition).unwrap_or(i32::MAX), &sizes, Tiebreak::FirstName);
        let own = shares.iter().map(|share| share.name.as_str()).zip(own);
        let cause = if is_copied { copied } else { format!("overrides replace partition {partition} in every member") };
        let message = match total - held {
            0 => format!("{cause}, so no pod ever updates"),
            updated => format!("{cause}, so {updated} of the pods update, and not {}", total - partition),
        };
        (message, OverridePolicy::sharing(entry.manifest, "partition-shares", pointer, own))
    };
    entry.planned.warn(Code::PartitionCopied, message);
    entry.planned.remedy = Some((Code::PartitionCopied, remedy));
}

fn ordinals_repeat(entry: &Entry<'_>) -> bool {
    // Where the shares are not known, any cluster may get every replica.
    let most = |cluster: &str| {
        let share = entry.planned.running().find(|share| share.name == cluster);
        share.map_or(entry.planned.replicas.unwrap_or(0), |share| share.replicas.max(share.or_replicas.unwrap_or(0)))
    };
    let ranges =
        entry.scheduled.clusters.iter().map(|cluster| (entry.number_in(cluster, START).unwrap_or(0), most(cluster)));
    let mut ranges: Vec<_> = ranges.collect();
    ranges.sort_unstable();
    entry.scheduled.is_open || !ranges.is_sorted_by(|(start, count), (next, _)| start.saturating_add(*count) <= *next)
}
