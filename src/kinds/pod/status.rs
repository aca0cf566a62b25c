//! A Pod's status.
//!
//! Once the API server has stored a container as terminated, it refuses a status in which one of that name has not. It
//! takes all nameless entries for one container.

use std::{collections::BTreeSet, sync::LazyLock};

use serde_json::{Value, json};

use crate::{Combine, Field, Member, Object, Result, Status, StatusExt, StatusRules};

const INIT_CONTAINERS: &str = "initContainerStatuses";

pub(super) static RULES: LazyLock<StatusRules> = LazyLock::new(|| {
    StatusRules::default()
        .with(Combine::Phase(&["Failed", "Pending", "Running", "Succeeded", "Unknown"]), &["phase"])
        .with(Combine::Lone, &["podIP", "podIPs", "hostIP", "hostIPs", "reason", "message"])
        .with(Combine::Earliest, &["startTime"])
        .with(Combine::Conditions, &["conditions"])
        .with_observed_generation()
        .reflecting_all()
});

pub(super) fn aggregate(template: &Object<'_>, members: &[Member<'_>]) -> Result<Status> {
    let mut status = RULES.aggregate(template, members)?;
    let stored = template.get("status");
    let phase = status.get("phase").and_then(Value::as_str);
    let has_ended = matches!(phase, Some("Succeeded" | "Failed"));
    let is_same_phase = stored.get("phase").str()? == phase;
    let restart_policy = template.at("spec.restartPolicy").str()?;

    for key in ["containerStatuses", INIT_CONTAINERS] {
        let mut list = List { containers: Vec::new(), are_init: key == INIT_CONTAINERS, has_ended };
        for member in members {
            list.containers.extend(member.status.get(key).items()?);
        }
        let mut entries = if members.len() == 1 { list.of_lone_member(restart_policy)? } else { list.pooled()? };
        if let Some(are_named) = names_without_states(stored.get(key), &entries, is_same_phase)? {
            entries = list.without_states(are_named)?;
        }
        status.put(key, Some(entries).filter(|entries| !entries.is_empty()));
    }
    Ok(status)
}

/// The members' containers, or their init containers.
struct List<'a> {
    containers: Vec<Field<'a>>,
    are_init: bool,
    /// The Pod has.
    has_ended: bool,
}

impl List<'_> {
    /// The member's own entries. One that has terminated and will run again shows as waiting.
    fn of_lone_member(&self, restart_policy: Option<&str>) -> Result<Vec<Value>> {
        let own = |container: &Field<'_>| {
            let mut entry = entry("", *container, Status::new())?;
            json_patch::merge(&mut entry, &container.to_value()?);
            // The API server checks these against the spec, which lacks what the member has injected.
            json_patch::merge(&mut entry, &json!({"allocatedResourcesStatus": null}));
            let end = container.at("state.terminated");
            let has_succeeded = end.get("exitCode").int()?.unwrap_or(0) == 0;
            let is_done = self.has_ended
                || restart_policy == Some("Never")
                || has_succeeded && (self.are_init || restart_policy == Some("OnFailure"));
            if end.exists() && !is_done {
                let waiting = json!({"reason": end.get("reason").name()?.unwrap_or("Restarting")});
                json_patch::merge(&mut entry, &json!({"state": {"terminated": null, "waiting": waiting}}));
            }
            Ok(entry)
        };
        self.containers.iter().map(own).collect()
    }

    /// Several members' containers share their names, so they have none, as Karmada lists them.
    fn pooled(&self) -> Result<Vec<Value>> {
        if self.has_ended && self.containers.iter().copied().all(is_terminated) {
            return self.containers.iter().map(|it| entry("", *it, it.get("state").to_map()?)).collect();
        }
        let live_state = |it: Field<'_>| if is_terminated(it) { Ok(Status::new()) } else { it.get("state").to_map() };
        self.unfinished().map(|container| entry("", container, live_state(container)?)).collect()
    }

    fn without_states(&self, are_named: bool) -> Result<Vec<Value>> {
        let stateless = |container: Field<'_>| {
            let name = if are_named { container.get("name").name()?.unwrap_or("container") } else { "" };
            entry(name, container, Status::new())
        };
        self.unfinished().map(stateless).collect()
    }

    /// kubectl reads an init container without a state as one that has yet to run.
    fn unfinished(&self) -> impl Iterator<Item = Field<'_>> {
        self.containers.iter().copied().filter(|container| !self.are_init || !is_terminated(*container))
    }
}

/// Whether the entries have names, if they must do without states. That is so when the Pod runs again, as after a
/// failover. They then take the names that the terminated ones lack, or the other way round, so that the API server
/// takes them for other containers. They stay so until the phase changes, to spare a second write.
fn names_without_states(stored: Field<'_>, entries: &[Value], is_same_phase: bool) -> Result<Option<bool>> {
    let live: BTreeSet<_> =
        entries.iter().filter(|entry| entry["state"]["terminated"].is_null()).map(name_of).collect();
    if live.is_empty() {
        return Ok(None);
    }
    for ended in stored.items()?.filter(|container| is_terminated(*container)) {
        let name = ended.get("name").name()?;
        if name.is_none_or(|name| live.contains(name)) {
            return Ok(Some(name.is_none()));
        }
    }
    let Some(first) = stored.items()?.next().filter(|_| is_same_phase) else { return Ok(None) };
    let are_named = !first.get("name").is_empty();
    // A pooled list also lacks states while all its containers wait to run again.
    let were_hidden = stored.items()?.all(|it| it.get("state").is_empty()) && (are_named || !live.contains(""));
    Ok(were_hidden.then_some(are_named))
}

fn name_of(entry: &Value) -> &str {
    entry["name"].as_str().unwrap_or_default()
}

/// The API server stores the empty fields too, so without them every pass would differ.
fn entry(name: &str, container: Field<'_>, state: Status) -> Result<Value> {
    let ready = container.get("ready").bool()?.unwrap_or(false);
    Ok(
        json!({"ready": ready, "state": state, "name": name, "image": "", "imageID": "", "restartCount": 0, "lastState": {}}),
    )
}

fn is_terminated(container: Field<'_>) -> bool {
    container.at("state.terminated").exists()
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
        for members in [&[ENDED, RUNNING][..], &[ENDED, "null"], &[&crashed, RUNNING], &[&failed, RUNNING]] {
            assert_eq!(first_state(members), yaml("{}"), "{members:?}");
        }
    }

    #[test]
    fn an_init_container_that_is_done_is_left_out_until_the_end() {
        let init = "initContainerStatuses: [{state: {terminated: {}}}, {state: {running: {}}}]";
        let status = pod("{}").aggregated(&[&format!("{{phase: Running, {init}}}"), "null"]);
        assert_eq!(status["initContainerStatuses"].as_array().unwrap().len(), 1);
    }

    #[test]
    fn it_runs_again_after_a_stored_termination_and_shows_states_from_its_next_phase() {
        let after = |stored: &serde_json::Value, member: &str| pod(&format!("status: {stored}")).aggregated(&[member]);
        for (ended, name) in [(&[ENDED, ENDED][..], "app"), (&[ENDED], "")] {
            let starting = after(&pod("{}").aggregated(ended), &RUNNING.replace("Running", "Pending"));
            let container = &starting["containerStatuses"][0];
            assert!(container["name"] == name && container["state"] == yaml("{}"), "{container}");
            assert_eq!(after(&starting, RUNNING), pod("{}").aggregated(&[RUNNING]));
        }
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

    #[test]
    fn a_lone_members_containers_are_its_own_and_one_that_will_run_again_waits() {
        let container = |policy: &str, code: i32| {
            let own =
                format!("{{name: app, restartCount: 2, state: {{terminated: {{exitCode: {code}, reason: Why}}}}}}");
            let member = format!("{{phase: Running, containerStatuses: [{own}]}}");
            pod(&format!("spec: {{restartPolicy: {policy}}}")).aggregated(&[&member])["containerStatuses"][0].take()
        };
        for done in [container("Never", 1), container("OnFailure", 0)] {
            assert!(
                done["name"] == "app" && done["restartCount"] == 2 && done["state"]["terminated"]["reason"] == "Why"
            );
        }
        for restarting in [container("Always", 0), container("OnFailure", 1)] {
            assert_eq!(restarting["state"], yaml("waiting: {reason: Why}"));
        }
    }
}
