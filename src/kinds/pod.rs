use std::collections::HashMap;

use k8s_openapi::api::core::v1::Pod;
use serde_json::{Value, json};

use super::native;
use crate::{
    Field, Handler, Health, Member, Object, Patch, Replicas, Requirements, Result, Status,
    rules::{
        conditions, health,
        status::{Combine, StatusRules, copy_object, put, reflect_whole},
    },
};

pub(super) fn handler() -> Handler {
    let phase = Combine::phase(&["Failed", "Pending", "Running", "Succeeded", "Unknown"]);
    let rules = StatusRules::default().with(phase, &["phase"]).with_conditions();
    native::<Pod>()
        .interpret_replica(|pod| Ok(Replicas::new(1, Requirements::of_pod(pod.get("spec"))?)))
        .interpret_dependency(|pod, dependencies| dependencies.add_pod(pod.get("spec")))
        .interpret_status(reflect_whole)
        .aggregate_status(move |template, members| {
            with_containers(rules.aggregate(template, members)?, template, members)
        })
        .interpret_health(health)
        .retain(retain)
}

fn with_containers(mut status: Status, template: &Object<'_>, members: &[Member<'_>]) -> Result<Status> {
    let restarts = template.at("spec.restartPolicy").str()?.is_none_or(|policy| policy == "Always");
    for list in ["containerStatuses", "initContainerStatuses"] {
        let mut containers = Vec::new();
        for member in members {
            containers.extend(member.status.get(list).items()?);
        }
        // The joined containers have no names, so the API server takes them for one, and refuses
        // a status in which it runs again after it has terminated.
        let is_terminated = |container: &Field<'_>| container.at("state.terminated").exists();
        let all_terminated =
            containers.iter().all(is_terminated) && members.iter().all(|member| !member.status.get(list).is_empty());
        let joined = containers.iter().map(|container| {
            container.charge_copy()?;
            let withheld = !restarts && !all_terminated && is_terminated(container);
            let state = if withheld { Status::new() } else { copy_object(container.get("state"))? };
            let ready = container.get("ready").bool()?.unwrap_or(false);
            // The API server stores the empty fields too, so without them every pass would differ.
            Ok(json!({"ready": ready, "state": state, "name": "", "image": "", "imageID": "", "restartCount": 0, "lastState": {}}))
        });
        let joined = joined.collect::<Result<Vec<_>>>()?;
        put(&mut status, list, Some(joined).filter(|joined| !joined.is_empty()));
    }
    Ok(status)
}

fn health(pod: &Object<'_>) -> Result<Health> {
    if !pod.at("spec.schedulingGates").is_empty() {
        return Ok(Health::held("it has scheduling gates"));
    }
    let status = pod.get("status");
    Ok(match status.get("phase").name()? {
        Some("Running") => {
            health::described(conditions::find(status, "Ready")?, "Ready", conditions::is_true(status, "Ready")?)
        }
        phase => health::phase_is(phase, "Succeeded"),
    })
}

/// A Pod's spec is immutable but for its images, its deadline and added tolerations.
fn retain(desired: &Object<'_>, observed: &Object<'_>, patch: &mut Patch) -> Result<()> {
    let (desired, observed) = (desired.get("spec"), observed.get("spec"));
    if !observed.exists() {
        return Ok(());
    }
    patch.set(&["spec"], copy_object(observed)?);

    for list in ["containers", "initContainers"] {
        let mut images = HashMap::new();
        for container in desired.get(list).items()? {
            images.extend(container.get("name").str()?.zip(container.get("image").str()?));
        }
        for (position, container) in observed.get(list).items()?.enumerate() {
            if let Some(image) = container.get("name").str()?.and_then(|name| images.get(name)) {
                patch.set(&["spec", list, &position.to_string(), "image"], *image);
            }
        }
    }
    if let Some(deadline) = desired.get("activeDeadlineSeconds").int()? {
        patch.set(&["spec", "activeDeadlineSeconds"], deadline);
    }
    if !desired.get("tolerations").is_empty() {
        patch.set(&["spec", "tolerations"], tolerations(desired.get("tolerations"), observed.get("tolerations"))?);
    }
    Ok(())
}

/// The member's tolerations, then the template's new ones. Only the seconds of one may change.
fn tolerations(desired: Field<'_>, observed: Field<'_>) -> Result<Vec<Value>> {
    let identity = |toleration: Field<'_>| {
        ["key", "operator", "value", "effect"].map(|key| toleration.get(key).as_str().unwrap_or_default().to_owned())
    };
    let mut merged = observed.items()?.map(Field::to_value).collect::<Result<Vec<_>>>()?;
    let mut unmatched: HashMap<_, Vec<usize>> = HashMap::new();
    for (position, toleration) in observed.items()?.enumerate().collect::<Vec<_>>().into_iter().rev() {
        unmatched.entry(identity(toleration)).or_default().push(position);
    }
    for toleration in desired.items()? {
        match unmatched.get_mut(&identity(toleration)).and_then(Vec::pop).and_then(|position| merged.get_mut(position))
        {
            Some(existing) => *existing = toleration.to_value()?,
            None => merged.push(toleration.to_value()?),
        }
    }
    Ok(merged)
}

#[cfg(test)]
mod tests {
    use crate::testing::{Subject, yaml};

    fn pod(body: &str) -> Subject {
        Subject::new("v1", "Pod", body)
    }

    #[test]
    fn the_worst_phase_wins_and_silence_is_pending() {
        let phase = |members: &[&str]| pod("{}").aggregated(members)["phase"].take();
        assert_eq!(phase(&["phase: Succeeded", "phase: Running"]), "Running");
        assert_eq!(phase(&["phase: Running", "{}"]), "Pending");
        assert_eq!(phase(&["null", "phase: Failed"]), "Failed");
    }

    #[test]
    fn a_terminated_state_waits_for_the_others_unless_containers_restart() {
        let ended = "containerStatuses: [{name: app, state: {terminated: {exitCode: 0}}}]";
        let running = "containerStatuses: [{name: app, ready: true, state: {running: {}}}]";
        let first_state = |policy, other| {
            pod(&format!("spec: {{restartPolicy: {policy}}}")).aggregated(&[ended, other])["containerStatuses"][0]["state"].take()
        };
        assert_eq!(first_state("Never", running), yaml("{}"));
        assert_eq!(first_state("OnFailure", "null"), yaml("{}"));
        assert_eq!(first_state("Never", ended), yaml("terminated: {exitCode: 0}"));
        assert_eq!(first_state("Always", running), yaml("terminated: {exitCode: 0}"));
    }

    #[test]
    fn it_is_healthy_when_it_has_succeeded_or_runs_ready() {
        assert!(pod("status: {phase: Succeeded}").is_healthy());
        assert!(pod("status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}").is_healthy());
        assert!(!pod("status: {phase: Running}").is_healthy() && !pod("status: {phase: Pending}").is_healthy());
    }

    #[test]
    fn a_gated_pod_is_held_on_purpose() {
        assert!(pod("{spec: {schedulingGates: [{name: quota}]}, status: {phase: Pending}}").is_healthy());
    }

    #[test]
    fn only_the_mutable_fields_of_the_template_reach_the_member() {
        let desired = pod(
            "spec: {containers: [{name: app, image: new, args: [b]}], activeDeadlineSeconds: 5, tolerations: [{key: added}, {key: kept, tolerationSeconds: 1}]}",
        );
        let observed = "spec: {nodeName: n1, containers: [{name: proxy, image: p}, {name: app, image: old, args: [a]}], tolerations: [{key: kept, tolerationSeconds: 9}]}";
        let expected = "{nodeName: n1, containers: [{name: proxy, image: p}, {name: app, image: new, args: [a]}], activeDeadlineSeconds: 5, tolerations: [{key: kept, tolerationSeconds: 1}, {key: added}]}";
        assert_eq!(desired.retained(observed)["spec"], yaml(expected));
    }

    #[test]
    fn it_is_one_replica_and_is_never_revised() {
        assert_eq!(pod("{}").answer("InterpretReplica")["replicas"], 1);
        assert!(pod("{}").with("replicas", "2").refusal("ReviseReplica").contains("Pod does not offer ReviseReplica"));
    }
}
