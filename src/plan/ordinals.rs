//! Workloads that number their pods. Each member counts from the start, and holds a whole partition back.

use super::{
    entry::Entry,
    planned::Certainty,
    remedy::{OverridePolicy, UNKNOWN_SHARES},
};
use crate::{
    input::Fault,
    review::{
        Code,
        divide::{Tiebreak, webster},
        dividing::strategy_amounts,
    },
    rules::rolling::Amount,
};

const START: &str = "/spec/ordinals/start";

pub(super) fn review(entry: &mut Entry<'_>) -> Result<(), Fault> {
    if !entry.is_split() {
        return Ok(());
    }
    for (path, amount) in entry.manifest.read(|workload| Ok(strategy_amounts(workload, "partition")))? {
        // One that holds every replica back means the same in every member.
        if let Amount::Whole(partition @ 1..) = amount
            && Some(partition.into()) < entry.planned.replicas
        {
            review_partition(entry, &path.to_pointer(), partition);
        }
    }
    let has_claims = entry.manifest.value.pointer("/spec/volumeClaimTemplates/0").is_some();
    if entry.planned.kind == "StatefulSet" && has_claims && ordinals_repeat(entry) {
        let name = &entry.planned.name;
        let message =
            format!("each member numbers its pods alike, so there are several {name}-0, each with claims of its own");
        entry.planned.warn(Code::OrdinalsRepeat, message);
    }
    Ok(())
}

fn review_partition(entry: &mut Entry<'_>, pointer: &str, partition: u32) {
    let (consequence, remedy) = if entry.planned.placement == Certainty::Unknown {
        if !entry.copies().any(|copy| copy.pointer(pointer) == entry.manifest.value.pointer(pointer)) {
            return;
        }
        (String::new(), Err(UNKNOWN_SHARES.to_owned()))
    } else {
        let shares: Vec<_> = entry.planned.running().collect();
        let held =
            shares.iter().map(|share| entry.number_in(&share.name, pointer).unwrap_or(0).clamp(0, share.replicas));
        let (held, total) = (held.sum::<i64>(), shares.iter().map(|share| share.replicas).sum::<i64>());
        if held <= partition.into() {
            return;
        }
        let sizes: Vec<_> = shares.iter().map(|share| share.size()).collect();
        let own = webster(i32::try_from(partition).unwrap_or(i32::MAX), &sizes, Tiebreak::FirstName);
        let own = shares.iter().map(|share| share.name.as_str()).zip(own);
        let consequence = match total - held {
            0 => ", so no pod ever updates".to_owned(),
            updated => format!(", so {updated} of the pods update, and not {}", total - i64::from(partition)),
        };
        (consequence, OverridePolicy::sharing(entry.manifest, "partition-shares", pointer, own))
    };
    entry
        .planned
        .warn(Code::PartitionCopied, format!("partition {partition} is copied whole to every member{consequence}"));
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
