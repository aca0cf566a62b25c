//! A Pod's status.
//!
//! The members' containers are listed together and without names, as Karmada lists them. The API server takes all
//! nameless entries for one container. Once that has terminated, it refuses every status in which it has not.

use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::{Combine, Field, Member, Object, Result, Status, StatusExt, StatusRules};

const INIT_CONTAINERS: &str = "initContainerStatuses";

pub(super) static RULES: LazyLock<StatusRules> = LazyLock::new(|| {
    StatusRules::default()
        .with(Combine::Phase(&["Failed", "Pending", "Running", "Succeeded", "Unknown"]), &["phase"])
        .with(Combine::Lone, &["podIP", "podIPs", "hostIP", "hostIPs"])
        .with(Combine::Earliest, &["startTime"])
        .with(Combine::Conditions, &["conditions"])
        .with_observed_generation()
        .reflecting_all()
});

pub(super) fn aggregate(template: &Object<'_>, members: &[Member<'_>]) -> Result<Status> {
    let mut status = RULES.aggregate(template, members)?;
    let stored = template.get("status");
    let phase = status.get("phase").and_then(Value::as_str);
    let is_final = matches!(phase, Some("Succeeded" | "Failed"));
    let is_same_phase = stored.get("phase").str()? == phase;

    for list in ["containerStatuses", INIT_CONTAINERS] {
        let mut containers = Vec::new();
        for member in members {
            containers.extend(member.status.get(list).items()?);
        }
        let mut stored = stored.get(list).items()?;
        let shown = if is_final && containers.iter().copied().all(is_terminated) {
            Shown::EveryState
        } else if stored.clone().any(is_terminated) || is_same_phase && stored.any(has_name_only) {
            Shown::Names
        } else {
            Shown::LiveStates
        };
        // kubectl reads an init container without a state as one that has yet to run.
        containers
            .retain(|container| shown == Shown::EveryState || list != INIT_CONTAINERS || !is_terminated(*container));
        let entries = containers.into_iter().map(|container| shown.entry(container)).collect::<Result<Vec<_>>>()?;
        status.put(list, Some(entries).filter(|entries| !entries.is_empty()));
    }
    Ok(status)
}

/// What a list shows of its containers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shown {
    /// The Pod has ended, and so has every container.
    EveryState,
    /// A terminated state is left out, since its container or another may yet run.
    LiveStates,
    /// The Pod runs again after a terminated state was stored, as after a failover. The entries now get names, so the
    /// API server takes them for other containers and accepts them. The names stay until the phase changes, to spare a
    /// second write.
    Names,
}

impl Shown {
    fn entry(self, container: Field<'_>) -> Result<Value> {
        let (name, state) = match self {
            Self::Names => (container.get("name").name()?.unwrap_or("container"), Status::new()),
            Self::LiveStates if is_terminated(container) => ("", Status::new()),
            Self::LiveStates | Self::EveryState => ("", container.get("state").to_map()?),
        };
        let ready = container.get("ready").bool()?.unwrap_or(false);
        // The API server stores the empty fields too, so without them every pass would differ.
        Ok(
            json!({"ready": ready, "state": state, "name": name, "image": "", "imageID": "", "restartCount": 0, "lastState": {}}),
        )
    }
}

fn is_terminated(container: Field<'_>) -> bool {
    container.at("state.terminated").exists()
}

fn has_name_only(container: Field<'_>) -> bool {
    !container.get("name").is_empty() && container.get("state").is_empty()
}

#[cfg(test)]
mod tests {
    use crate::testing::{TestRequest, yaml};

    fn pod(body: &str) -> TestRequest {
        TestRequest::new("v1", "Pod", body)
    }

    const ENDED: &str = "{phase: Succeeded, containerStatuses: [{name: app, state: {terminated: {exitCode: 0}}}]}";
    const RUNNING: &str = "{phase: Running, containerStatuses: [{name: app, ready: true, state: {running: {}}}]}";

    #[test]
    fn the_worst_phase_wins_and_silence_is_pending() {
        let phase = |members: &[&str]| pod("{}").aggregated(members)["phase"].take();
        assert_eq!(phase(&["phase: Succeeded", "phase: Running"]), "Running");
        assert_eq!(phase(&["phase: Running", "{}"]), "Pending");
        assert_eq!(phase(&["null", "phase: Failed"]), "Failed");
    }

    #[test]
    fn a_terminated_state_shows_only_when_the_pod_and_all_its_containers_have_ended() {
        let first_state = |members: &[&str]| pod("{}").aggregated(members)["containerStatuses"][0]["state"].take();
        assert_eq!(first_state(&[ENDED, ENDED]), yaml("terminated: {exitCode: 0}"));
        let (crashed, failed) = (ENDED.replace("Succeeded", "Running"), ENDED.replace("Succeeded", "Failed"));
        for members in [&[ENDED, RUNNING][..], &[ENDED, "null"], &[&crashed], &[&failed, RUNNING]] {
            assert_eq!(first_state(members), yaml("{}"), "{members:?}");
        }
    }

    #[test]
    fn an_init_container_that_is_done_is_left_out_until_the_end() {
        let init = "initContainerStatuses: [{state: {terminated: {}}}, {state: {running: {}}}]";
        let status = pod("{}").aggregated(&[&format!("{{phase: Running, {init}}}")]);
        assert_eq!(status["initContainerStatuses"].as_array().unwrap().len(), 1);
    }

    #[test]
    fn it_runs_again_after_a_stored_termination_and_shows_states_from_its_next_phase() {
        let after = |stored: &serde_json::Value, member: &str| pod(&format!("status: {stored}")).aggregated(&[member]);
        let starting = after(&pod("{}").aggregated(&[ENDED]), &RUNNING.replace("Running", "Pending"));
        let container = &starting["containerStatuses"][0];
        assert_eq!([&container["name"], &container["state"]], [&yaml("app"), &yaml("{}")]);
        assert_eq!(after(&starting, RUNNING), pod("{}").aggregated(&[RUNNING]));
    }

    #[test]
    fn it_has_the_addresses_of_a_lone_member_only() {
        let member = "{podIP: 192.0.2.1, podIPs: [{ip: 192.0.2.1}], hostIP: 192.0.2.9}";
        let alone = pod("{}").aggregated(&[member]);
        assert_eq!(
            [&alone["podIP"], &alone["podIPs"][0]["ip"], &alone["hostIP"]],
            ["192.0.2.1", "192.0.2.1", "192.0.2.9"]
        );
        assert_eq!(pod(&format!("status: {alone}")).aggregated(&[member, "null"]), yaml("phase: Pending"));
    }
}
