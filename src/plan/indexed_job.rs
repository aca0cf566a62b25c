//! Dividing a Job's completions, and giving each member of an Indexed Job its own range.

use serde_json::{Value, json};

use super::{
    overrides::{OverridePolicy, set},
    planned::Planned,
};
use crate::{
    Object, Result,
    input::Manifest,
    kinds::job::INDEX_OFFSET,
    review::{divide::webster, warnings::Code},
};

const OFFSET_VARIABLE: &str = "JOB_COMPLETION_INDEX_OFFSET";

pub(super) fn review(manifest: &Manifest, job: &Object<'_>, has_offsets: bool, planned: &mut Planned) -> Result<()> {
    let Some((division, completions)) =
        planned.division.as_ref().filter(|_| planned.divided).zip(job.at("spec.completions").count()?)
    else {
        return Ok(());
    };
    // Karmada weighs completions by the assigned replicas, and not by the policy's weights.
    let replicas: Vec<u32> = division.shares.iter().map(|share| share.replicas.unsigned_abs()).collect();
    let shares = webster(completions, &replicas, division.tiebreak);
    planned.clusters.iter_mut().zip(&shares).for_each(|(cluster, share)| cluster.completions = Some(*share));

    if has_offsets {
        planned.warnings.retain(|warning| warning.code != Code::IndexesOverlap);
    }
    if !planned.warnings.iter().any(|warning| warning.code == Code::IndexesOverlap) {
        return Ok(());
    }
    if division.shares.iter().any(|share| (share.replicas == 0) != (share.otherwise == 0)) {
        let cause = "which clusters run it depends on its UID, so no ranges are sure to cover it; raise its parallelism, or name fewer clusters";
        planned.remedy = Some(Err(cause.to_owned()));
        return Ok(());
    }
    let mut offset = 0;
    let mut rules = Vec::new();
    for (portion, share) in division.shares.iter().zip(shares).filter(|(_, share)| *share > 0) {
        rules.push((portion.cluster.as_str(), overriders(job, offset, share)?));
        offset += share;
    }
    planned.remedy = Some(OverridePolicy::new(manifest, "index-offsets", rules.into_iter()));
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
