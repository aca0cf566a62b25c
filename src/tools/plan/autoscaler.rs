//! Dividing an autoscaler's minimum, which Karmada would copy to every member.

use super::{
    dependencies::Index,
    entry::Entry,
    planned::Certainty,
    remedy::{OverridePolicy, UNKNOWN_SHARES},
};
use crate::{
    gvk::Gvk,
    review::Code,
    tools::karmada::division::{Tiebreak, webster},
};

const RETAIN_REPLICAS: &str = "resourcetemplate.karmada.io/retain-replicas";

pub(super) fn review(entries: &mut [Entry<'_>], index: &Index) {
    for position in 0..entries.len() {
        let finding = entries.get(position).and_then(|autoscaler| {
            let workload = entries.get(scaled_by(autoscaler, index)?).filter(|workload| workload.is_split())?;
            Some((judge(autoscaler, workload), workload.manifest)).filter(|_| !autoscaler.reach.is_empty())
        });
        let Some(((multiplied, workload), Entry { planned, .. })) = finding.zip(entries.get_mut(position)) else {
            continue;
        };
        if let Some((message, remedy)) = multiplied {
            planned.warn(Code::MinimumMultiplied, message);
            planned.remedy = Some((Code::MinimumMultiplied, remedy));
        }
        if workload.label(RETAIN_REPLICAS) != Some("true") {
            planned.notes.push(format!("Label {workload} with {RETAIN_REPLICAS}=true, or Karmada undoes its scaling."));
        }
    }
}

/// The name of the field with the minimum, if this is an autoscaler.
fn minimum_key(gvk: Gvk<'_>) -> Option<&'static str> {
    match (gvk.group, gvk.kind) {
        ("autoscaling", "HorizontalPodAutoscaler") => Some("minReplicas"),
        ("keda.sh", "ScaledObject") => Some("minReplicaCount"),
        _ => None,
    }
}

fn scaled_by(Entry { manifest, .. }: &Entry<'_>, index: &Index) -> Option<usize> {
    minimum_key(manifest.gvk())?;
    let reference = manifest.at("/spec/scaleTargetRef")?;
    let field = |name: &str, default| reference[name].as_str().filter(|text| !text.is_empty()).unwrap_or(default);
    let target = Gvk::new(field("apiVersion", "apps/v1"), field("kind", "Deployment"));
    index.named(target.group, target.kind, &manifest.namespace, field("name", ""))
}

fn judge(autoscaler: &Entry<'_>, workload: &Entry<'_>) -> Option<(String, Result<OverridePolicy, String>)> {
    let key = minimum_key(autoscaler.manifest.gvk())?;
    let pointer = format!("/spec/{key}");
    let stated = autoscaler.manifest.at(&pointer)?;
    let minimum = i32::try_from(stated.as_i64()?).ok().filter(|minimum| *minimum > 1)?;
    if workload.planned.placement == Certainty::Unknown {
        let message = format!("{key} {minimum} applies in each cluster over which {} is divided", workload.manifest);
        let is_copied = autoscaler.copies().any(|copy| copy.pointer(&pointer) == Some(&stated));
        return is_copied.then(|| (message, Err(UNKNOWN_SHARES.to_owned())));
    }

    let shares: Vec<_> = workload.planned.running().filter(|share| autoscaler.reach.may_have(&share.name)).collect();
    let clusters = i32::try_from(shares.len()).ok()?;
    let minimums = shares.iter().filter_map(|share| autoscaler.number_in(&share.name, &pointer));
    // An autoscaler keeps at least one replica, so no override can do better than one in each cluster.
    let total = Some(minimums.fold(0, i64::saturating_add)).filter(|total| *total > minimum.max(clusters).into())?;
    let sizes: Vec<_> = shares.iter().map(|share| share.size()).collect();
    let beyond_one = webster((minimum - clusters).max(0), &sizes, Tiebreak::FirstName);
    let own = shares.iter().zip(beyond_one).map(|(share, more)| (share.name.as_str(), 1 + more));
    let message = format!(
        "{key} {minimum} applies in each of {clusters} clusters, so they ask for at least {total} replicas of {}",
        workload.manifest
    );
    Some((message, OverridePolicy::sharing(autoscaler.manifest, "minimum-shares", &pointer, own)))
}
