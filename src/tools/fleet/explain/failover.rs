//! What Karmada's two kinds of failover will do about a copy, and when.

use std::time::{Duration, SystemTime};

use k8s_openapi::api::core::v1::Taint;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::record::{Eviction, Record, time};
use crate::tools::karmada::binding::Binding;

/// The default of the controller manager's `--graceful-eviction-timeout`.
const GRACE_SECONDS: i64 = 600;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Failover {
    pub summary: String,
    /// The time by which its next step happens, if that is known.
    pub deadline: Option<String>,
    #[serde(skip)]
    pub(super) remedy: &'static str,
}

/// None if nothing will be done. `cluster` is the Cluster object, or null.
pub(super) fn foresee(
    binding: &Binding,
    record: &Record,
    name: &str,
    cluster: &Value,
    now: SystemTime,
) -> Option<Failover> {
    if let Some(eviction) = record.evictions.iter().find(|eviction| eviction.from_cluster == name) {
        return Some(under_way(eviction, now));
    }
    binding.scheduled().get(name)?;
    of_application(binding, record, name, now).or_else(|| of_cluster(binding, cluster, now))
}

fn under_way(eviction: &Eviction, now: SystemTime) -> Failover {
    let began = eviction.creation_timestamp.as_str().map(|time| format!(" at {time}")).unwrap_or_default();
    let why = match eviction.reason.as_str() {
        "ApplicationFailure" => "it stayed unhealthy",
        "TaintUntolerated" => "it does not tolerate a taint of the member",
        other => other,
    };
    let evicted = format!("it was evicted{began}, because {why}");
    let failover = |fate: &str, deadline, remedy| Failover { summary: format!("{evicted}; {fate}"), deadline, remedy };
    if eviction.suppress_deletion == Some(true) {
        return failover(
            "its copy stays",
            None,
            "set suppressDeletion to false in the binding's task to remove the copy",
        );
    }
    let remedy = "see that the members which take over become healthy";
    if ["Directly", "Immediately"].contains(&eviction.purge_mode.as_str()) {
        return failover("its copy is removed at once", None, remedy);
    }
    let due = after(time(&eviction.creation_timestamp), eviction.grace_period_seconds.unwrap_or(GRACE_SECONDS));
    let default = if eviction.grace_period_seconds.is_none() { " by default" } else { "" };
    let latest = due.map(|due| format!(", or{default} {}", by(due, now))).unwrap_or_default();
    failover(&format!("its copy is removed once all scheduled members are healthy{latest}"), due.map(written), remedy)
}

/// Karmada keeps its timer in memory. It started no later than the last write of a binding that says `Unhealthy`.
fn of_application(binding: &Binding, record: &Record, name: &str, now: SystemTime) -> Option<Failover> {
    binding.status_in(name).filter(|item| item.health == "Unhealthy" && binding.fails_over())?;
    let application = &binding.spec.failover["application"];
    let seconds = application["decisionConditions"]["tolerationSeconds"].as_i64()?;
    let due = after(record.last_written(), seconds);
    let when = due.map(|due| format!(", which is {}", by(due, now))).unwrap_or_default();
    let fate = match application["purgeMode"].as_str() {
        Some("Never") => "stays",
        Some("Directly" | "Immediately") => "is removed at once",
        _ => "stays until the other members are healthy or its grace period ends",
    };
    Some(Failover {
        summary: format!("Karmada evicts it after {seconds}s of being unhealthy{when}; its copy then {fate}"),
        deadline: due.map(written),
        remedy: "to stop that, make it healthy, or take failover.application out of its policy",
    })
}

fn of_cluster(binding: &Binding, cluster: &Value, now: SystemTime) -> Option<Failover> {
    let placement = binding.spec.placement.as_ref()?;
    let taints = cluster["spec"]["taints"].as_array()?.iter().filter(|taint| taint["effect"] == "NoExecute");
    let ends = taints.filter_map(|recorded| {
        let taint = Taint::deserialize(recorded).ok()?;
        let due = match placement.toleration_seconds(&taint) {
            _ if !placement.tolerates(&taint) => now,
            seconds => after(time(&recorded["timeAdded"]), seconds?)?,
        };
        Some((due, taint.key))
    });
    let (due, key) = ends.min()?;
    Some(Failover {
        summary: format!(
            "Karmada evicts it for the member's taint {key} {}, if it has the gate Failover and --enable-no-execute-taint-eviction",
            by(due, now)
        ),
        deadline: Some(written(due)),
        remedy: "to stop that, remove the taint, or tolerate it in its policy's clusterTolerations",
    })
}

/// None for a time too far off to be written.
fn after(start: Option<SystemTime>, seconds: i64) -> Option<SystemTime> {
    start?.checked_add(Duration::from_secs(u32::try_from(seconds.max(0)).ok()?.into()))
}

fn written(time: SystemTime) -> String {
    humantime::format_rfc3339_seconds(time).to_string()
}

fn by(due: SystemTime, now: SystemTime) -> String {
    match due.duration_since(now).map(|left| Duration::from_secs(left.as_secs())) {
        Ok(left) if !left.is_zero() => format!("by {} (in {})", written(due), humantime::format_duration(left)),
        _ => "any moment now".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::testing::yaml;

    /// At noon, of a binding that was last written ten seconds before.
    fn foreseen(spec: &str, health: &str, taints: &str) -> Option<Failover> {
        let mut whole = yaml(&format!(
            "spec: {{resource: {{apiVersion: v1, kind: K, name: x}}, clusters: [{{name: ams}}], {spec}}}"
        ));
        whole["metadata"] =
            json!({"managedFields": [{"time": "2026-01-01T11:00:00Z"}, {"time": "2026-01-01T11:59:50Z"}]});
        whole["status"] = json!({"aggregatedStatus": [{"clusterName": "ams", "health": health}]});
        let (binding, now) = (serde_json::from_str(&whole.to_string()).unwrap(), time(&json!("2026-01-01T12:00:00Z")));
        foresee(&binding, &Record::new(whole), "ams", &yaml(&format!("spec: {{taints: {taints}}}")), now.unwrap())
    }

    #[test]
    fn only_an_unhealthy_copy_is_evicted_and_within_its_toleration_of_the_last_write() {
        let spec = "failover: {application: {decisionConditions: {tolerationSeconds: 70}, purgeMode: Never}}";
        let summary = foreseen(spec, "Unhealthy", "[]").unwrap().summary;
        assert!(summary.ends_with("by 2026-01-01T12:01:00Z (in 1m); its copy then stays"), "{summary}");
        assert!(foreseen(spec, "Unknown", "[]").is_none() && foreseen("", "Unhealthy", "[]").is_none());
    }

    #[test]
    fn a_taint_evicts_at_once_or_when_its_toleration_ends() {
        let deadline = |toleration: &str| {
            let taints =
                "[{key: a, effect: NoExecute, timeAdded: '2026-01-01T11:59:00Z'}, {key: b, effect: NoSchedule}]";
            foreseen(&format!("placement: {{clusterTolerations: [{toleration}]}}"), "Healthy", taints)?.deadline
        };
        assert_eq!(deadline("").unwrap(), "2026-01-01T12:00:00Z");
        assert_eq!(deadline("{key: a, operator: Exists, tolerationSeconds: 300}").unwrap(), "2026-01-01T12:04:00Z");
        assert_eq!(deadline("{operator: Exists}"), None);
    }
}
