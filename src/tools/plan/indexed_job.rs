//! Dividing a Job's completions, and giving each member of an Indexed Job its own range.

use serde_json::{Value, json};

use super::{
    entry::Entry,
    remedy::{OverridePolicy, UNKNOWN_SHARES, set},
};
use crate::{Object, Result, kinds::job::INDEX_OFFSET, review::Code};

const OFFSET_VARIABLE: &str = "JOB_COMPLETION_INDEX_OFFSET";

pub(super) fn review(entry: &mut Entry<'_>, job: &Object<'_>) -> Result<()> {
    let overlaps = entry.planned.warnings.iter().any(|warning| warning.code == Code::IndexesOverlap);
    let Some((division, completions)) = entry.division.clone().zip(job.at("spec.completions").count()?) else {
        entry.planned.remedy = overlaps.then(|| (Code::IndexesOverlap, Err(UNKNOWN_SHARES.to_owned())));
        return Ok(());
    };
    // Karmada weighs completions by the assigned replicas, and not by the policy's weights.
    let weighed = division.weighing(completions);
    entry.planned.once_rounded_otherwise |= overlaps && weighed.once_differed;
    let shares: Vec<_> = weighed.shares.iter().map(|share| share.replicas).collect();
    for (cluster, share) in entry.planned.clusters.iter_mut().zip(&shares) {
        let overridden =
            entry.overridden.get(&cluster.name).and_then(|copy| copy.value()["spec"]["completions"].as_i64());
        let overridden = overridden.and_then(|own| i32::try_from(own).ok()).filter(|own| *own != completions);
        cluster.completions = Some(overridden.unwrap_or(*share));
    }

    if !overlaps {
        return Ok(());
    }
    if division.shares.iter().any(|share| (share.replicas == 0) != (share.otherwise == 0)) {
        let decider = if division.depends_on_chance() { "chance" } else { "its UID" };
        let cause = format!(
            "which clusters run it depends on {decider}, so no ranges are sure to cover it; raise its parallelism, or name fewer clusters"
        );
        entry.planned.remedy = Some((Code::IndexesOverlap, Err(cause)));
        return Ok(());
    }
    let mut offset = 0;
    let mut rules = Vec::new();
    for (portion, share) in division.shares.iter().zip(shares).filter(|(_, share)| *share > 0) {
        rules.push((portion.cluster.as_str(), overriders(job, offset, share)?));
        offset += share;
    }
    entry.planned.remedy =
        Some((Code::IndexesOverlap, OverridePolicy::new(entry.manifest, "index-offsets", rules.into_iter())));
    Ok(())
}

/// The completions are pinned, so that the ranges hold however Karmada breaks a tie.
fn overriders(job: &Object<'_>, offset: i32, completions: i32) -> Result<Value> {
    let variable = json!({"name": OFFSET_VARIABLE, "value": offset.to_string()});
    let mut plaintext = vec![set("/spec/completions", completions)];
    for list in ["initContainers", "containers"] {
        for (position, container) in job.at("spec.template.spec").get(list).items()?.enumerate() {
            let env = format!("/spec/template/spec/{list}/{position}/env");
            let existing =
                container.get("env").items()?.position(|entry| entry.get("name").as_str() == Some(OFFSET_VARIABLE));
            plaintext.push(match existing {
                Some(at) => json!({"operator": "replace", "path": format!("{env}/{at}"), "value": variable}),
                // The API server stores no empty list.
                None if container.get("env").is_empty() => set(&env, [variable.clone()]),
                // First, so that the other variables can refer to it.
                None => set(&format!("{env}/0"), variable.clone()),
            });
        }
    }
    Ok(
        json!({"annotationsOverrider": [{"operator": "add", "value": {INDEX_OFFSET: offset.to_string()}}], "plaintext": plaintext}),
    )
}
