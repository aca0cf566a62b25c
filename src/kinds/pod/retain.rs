//! A Pod's spec is immutable but for its images, its deadline, added tolerations and removed scheduling gates.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use crate::{Field, Object, Patch, Result};

pub(super) fn retain(desired: &Object<'_>, observed: &Object<'_>, patch: &mut Patch) -> Result<()> {
    let (desired, observed) = (desired.get("spec"), observed.get("spec"));
    if !observed.exists() {
        return Ok(());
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
        patch
            .set(&["spec", "schedulingGates"], gates(desired.get("schedulingGates"), observed.get("schedulingGates"))?);
    }
    Ok(())
}

/// The gates that both still have. A gate can be removed on either side, and never added.
fn gates(desired: Field<'_>, observed: Field<'_>) -> Result<Vec<Value>> {
    let wanted = desired.items()?.map(|gate| gate.get("name").str()).collect::<Result<HashSet<_>>>()?;
    let is_wanted = |gate: &Field<'_>| gate.get("name").str().is_ok_and(|name| wanted.contains(&name));
    observed.items()?.filter(is_wanted).map(Field::to_value).collect()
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
    use crate::testing::{TestRequest, yaml};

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
}
