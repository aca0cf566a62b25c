//! A Pod's spec is immutable but for its images, its deadline and added tolerations. While it has scheduling gates,
//! those can be removed and its nodes narrowed down.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use crate::{Field, Object, Patch, Result};

pub(super) fn retain(desired: &Object<'_>, observed: &Object<'_>, patch: &mut Patch) -> Result<()> {
    let (member, desired, observed) = (observed, desired.get("spec"), observed.get("spec"));
    if !observed.exists() {
        return Ok(());
    }
    patch.because("most of a Pod's spec is immutable").immutable();
    if !has_mutable_additions(desired, observed)? {
        patch.unnoted();
    }
    patch.set(&["spec"], observed.to_map()?);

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
    if !observed.get("schedulingGates").is_empty() {
        patch.set(&["spec", "schedulingGates"], gates(desired.get("schedulingGates"), member)?);
        narrow_nodes(desired, observed, patch)?;
    }
    Ok(())
}

/// Whether the member has added something that it can still change, which a retry would take for the template's wish.
fn has_mutable_additions<'a>(desired: Field<'a>, observed: Field<'a>) -> Result<bool> {
    for (list, key) in [("containers", "name"), ("initContainers", "name"), ("tolerations", "key")] {
        let [ours, theirs] = [desired, observed]
            .map(|spec| spec.get(list).items()?.map(|item| item.get(key).str()).collect::<Result<HashSet<_>>>());
        if !theirs?.is_subset(&ours?) {
            return Ok(true);
        }
    }
    Ok(observed.get("activeDeadlineSeconds").exists() && !desired.get("activeDeadlineSeconds").exists())
}

/// The member's gates, but for those that the template has removed. None can be added, and one that the member's
/// admission put there is for the member's controller to remove. Without `managedFields`, only Kueue's are known as such.
fn gates(desired: Field<'_>, member: &Object<'_>) -> Result<Vec<Value>> {
    let wanted = desired.items()?.map(|gate| gate.get("name").str()).collect::<Result<HashSet<_>>>()?;
    let stays = |(position, gate): &(usize, Field<'_>)| {
        gate.get("name")
            .str()
            .is_ok_and(|name| wanted.contains(&name) || name.is_some_and(|name| name.starts_with("kueue.x-k8s.io/")))
            || member.written_by_karmada(&format!("spec.schedulingGates[{position}]")) == Some(false)
    };
    member.at("spec.schedulingGates").items()?.enumerate().filter(stays).map(|(_, gate)| gate.to_value()).collect()
}

fn narrow_nodes(desired: Field<'_>, observed: Field<'_>, patch: &mut Patch) -> Result<()> {
    for (label, value) in desired.get("nodeSelector").entries()? {
        if !observed.get("nodeSelector").get(label).exists() {
            patch.set(&["spec", "nodeSelector", label], value.to_value()?);
        }
    }
    for (kind, ours) in desired.at("affinity.nodeAffinity").entries()? {
        let theirs = observed.at("affinity.nodeAffinity").get(kind);
        if !kind.starts_with("required") || narrows(ours.get("nodeSelectorTerms"), theirs.get("nodeSelectorTerms"))? {
            patch.set(&["spec", "affinity", "nodeAffinity", kind], ours.to_value()?);
        }
    }
    Ok(())
}

/// Terms are alternatives, so once there are any, each may only gain requirements at its end.
fn narrows(new: Field<'_>, old: Field<'_>) -> Result<bool> {
    let requirements = |term: Field<'_>, key| term.get(key).items()?.map(Field::to_value).collect::<Result<Vec<_>>>();
    for (new, old) in new.items()?.zip(old.items()?) {
        for key in ["matchExpressions", "matchFields"] {
            if !requirements(new, key)?.starts_with(&requirements(old, key)?) {
                return Ok(false);
            }
        }
    }
    Ok(old.is_empty() || new.items()?.count() == old.items()?.count())
}

/// The member's tolerations, then the template's new ones. Only the seconds of one may change.
fn tolerations(desired: Field<'_>, observed: Field<'_>) -> Result<Vec<Value>> {
    let identity = |toleration: Field<'_>| {
        ["key", "operator", "value", "effect"]
            .map(|key| toleration.get(key).str().ok().flatten().unwrap_or_default().to_owned())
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
    use crate::testing::{KARMADA, TestRequest, yaml};

    fn pod(body: &str) -> TestRequest {
        TestRequest::new("v1", "Pod", body)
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
    fn a_scheduling_gate_can_be_removed_on_either_side_and_is_never_put_back() {
        let gates = |desired: &str, observed: &str| {
            pod(&format!("spec: {{schedulingGates: {desired}}}"))
                .retained(&format!("spec: {{schedulingGates: {observed}}}"))["spec"]["schedulingGates"]
                .take()
        };
        assert_eq!(gates("[{name: b}, {name: c}]", "[{name: a}, {name: b}]"), yaml("[{name: b}]"));
        assert_eq!(gates("null", "[{name: a}]"), yaml("[]"));
        assert!(gates("[{name: a}]", "null").is_null());
    }

    #[test]
    fn a_gate_that_the_members_admission_added_stays() {
        let owned = "spec: {schedulingGates: {name=ours: {name: {}}}}";
        let retained = pod("spec: {}")
            .retained_from("spec: {schedulingGates: [{name: ours}, {name: quota}]}", &[(KARMADA, owned)]);
        assert_eq!(retained["spec"], yaml("schedulingGates: [{name: quota}]"));
    }

    #[test]
    fn only_a_gated_pods_nodes_can_be_narrowed_and_never_widened() {
        let spec = |gates: &str, selector: &str, keys: &str| {
            let affinity = format!(
                "{{requiredDuringSchedulingIgnoredDuringExecution: {{nodeSelectorTerms: [{{matchExpressions: {keys}}}]}}}}"
            );
            format!(
                "spec: {{schedulingGates: {gates}, nodeSelector: {selector}, affinity: {{nodeAffinity: {affinity}}}}}"
            )
        };
        let sent = |gates, selector, keys| {
            pod(&spec(gates, selector, keys)).retained(&spec(gates, "{pool: a}", "[{key: a}]"))["spec"].take()
        };
        let expected = |gates, selector, keys| yaml(&spec(gates, selector, keys))["spec"].take();
        let (gated, narrower) = ("[{name: quota}]", "[{key: a}, {key: b}]");
        assert_eq!(sent(gated, "{pool: b, zone: z}", narrower), expected(gated, "{pool: a, zone: z}", narrower));
        assert_eq!(sent(gated, "{}", "[{key: b}]"), expected(gated, "{pool: a}", "[{key: a}]"));
        assert_eq!(sent("[]", "{zone: z}", narrower), expected("[]", "{pool: a}", "[{key: a}]"));
    }

    #[test]
    fn a_pod_that_waits_for_kueues_quota_stays_gated() {
        let gated = "spec: {schedulingGates: [{name: kueue.x-k8s.io/admission}]}";
        assert_eq!(pod("spec: {}").retained(gated)["spec"], yaml(gated)["spec"]);
    }
}
