//! UnitedDeployment, whose template wraps one workload that runs in each of several subsets.
//!
//! This follows uniteddeployment_controller.go, allocator.go and adapter/ of Kruise v1.9.0. v1beta1 is newer than that
//! release, and follows commit 07169cfac.

mod subsets;

use serde_json::{Value, json};

use super::{
    super::{
        checks::{at_least, not_stale, status_count},
        workload::divided_by_replicas,
    },
    pod,
    settings::first,
};
use crate::{
    Combine, Dependencies, Field, Handler, Health, ListMerge, Object, Requirements, Result, StatusRules,
    availability_floor, overlay,
};

pub(super) fn handler() -> Handler {
    divided_by_replicas(Handler::new("apps.kruise.io", &["v1beta1", "v1alpha1"], "UnitedDeployment"))
        .replicas(count, requirements)
        .revise_replica(|united, share, patch| subsets::revise(united, count(united)?, share, patch))
        .interpret_dependency(dependencies)
        .status(status())
        .interpret_health(health)
}

/// The spec of the wrapped workload, under its key in the template.
fn workloads<'a>(united: &Object<'a>) -> Result<impl Iterator<Item = (&'a str, Field<'a>)> + use<'a>> {
    let templates = united.at("spec.template").entries()?.filter(|(_, template)| template.exists());
    Ok(templates.map(|(key, template)| (key, template.get("spec"))))
}

/// Without a count, every subset states its own.
fn count(united: &Object<'_>) -> Result<i32> {
    let subsets = united.at("spec.topology.subsets");
    match united.at("spec.replicas").count()? {
        None if subsets.exists() => {
            let sizes: Option<Vec<_>> =
                subsets.items()?.map(|subset| subset.get("replicas").count()).collect::<Result<_>>()?;
            Ok(sizes.map_or(1, |sizes| sizes.into_iter().fold(0, i32::saturating_add)))
        }
        count => Ok(count.unwrap_or(1)),
    }
}

/// Each subset adds tolerations and a patch to the workload's pod. The largest pod is counted.
fn requirements(united: &Object<'_>) -> Result<Requirements> {
    let mut pods = Vec::new();
    for (_, workload) in workloads(united)? {
        let outline = outline(workload.at("template.spec"))?;
        for subset in united.at("spec.topology.subsets").items()? {
            let mut pod = outline.clone();
            let added =
                json!({"tolerations": subset.get("tolerations"), "containers": subset.at("patch.spec.containers")});
            overlay(&mut pod, added, &[ListMerge::Name, ListMerge::Append]);
            pods.push(pod::read(&pod, subset, Requirements::of_pod)?);
        }
        pods.push(Requirements::of_pod(workload.at("template.spec"))?);
    }
    Ok(Requirements::largest(pods))
}

/// A pod without its bulk, since there may be hundreds of subsets to copy it for.
fn outline(pod: Field<'_>) -> Result<Value> {
    let mut outline = pod.to_map()?;
    outline.remove("volumes");
    let lists = outline.iter_mut().filter(|(key, _)| matches!(key.as_str(), "containers" | "initContainers"));
    for container in lists.filter_map(|(_, list)| list.as_array_mut()).flatten().filter_map(Value::as_object_mut) {
        container.retain(|key, _| matches!(key.as_str(), "name" | "resources" | "restartPolicy"));
    }
    Ok(outline.into())
}

fn dependencies(united: &Object<'_>, dependencies: &mut Dependencies) -> Result<()> {
    for (_, workload) in workloads(united)? {
        let patches = united.at("spec.topology.subsets").items()?.map(|subset| subset.at("patch.spec"));
        for pod in patches.chain([workload.at("template.spec")]) {
            dependencies.add_pod_with_claims(pod, workload.get("volumeClaimTemplates"))?;
        }
    }
    Ok(())
}

/// v1beta1 drops `subsetReplicas` and `updateStatus`, and has `updatedRevision` at the top.
fn status() -> StatusRules {
    let counting = |keys: &[&str]| StatusRules::default().with(Combine::Sum32, keys);
    let subset = counting(&["replicas", "readyReplicas", "partition", "reservedPods"]);
    counting(&[
        "replicas",
        "readyReplicas",
        "updatedReplicas",
        "updatedReadyReplicas",
        "reservedPods",
        "subsetReplicas",
    ])
    .with(Combine::Same, &["currentRevision", "updatedRevision", "labelSelector"])
    .within("updateStatus", counting(&["currentPartitions"]).with(Combine::Same, &["updatedRevision"]))
    .within_each("subsetStatuses", subset.with(Combine::Conditions, &["conditions"]))
    .with_conditions_that_karmada_drops()
    .with_replicas(count)
    .with_observed_generation()
    .copying_lone_member()
    .finished_by(|_, _, status| {
        // The schema requires these.
        for (key, value) in [("replicas", json!(0)), ("updatedReplicas", json!(0)), ("currentRevision", json!(""))] {
            status.entry(key).or_insert(value);
        }
        Ok(())
    })
}

fn health(united: &Object<'_>) -> Result<Health> {
    let replicas = count(united)?;
    if replicas == 0 {
        return Ok(Health::scaled_to_zero());
    }
    // An update creates its first pod at once. With none it is stuck, unless something holds it back.
    let moves = status_count(united, "updatedReplicas")? > 0 || is_held_back(united)?;
    // The first generation is a first start, which needs every pod.
    let floor = if united.generation()? > 1 { floor(united)? } else { None };
    let needed = floor.unwrap_or(replicas).clamp(1, replicas);
    let ready = at_least(status_count(united, "readyReplicas")?, needed, "needed pods ready");
    Ok(not_stale(united)?.and(Health::new(moves, "no pod is updated")).and(ready))
}

/// Every object is given an empty `manualUpdate`, so only its partitions count.
fn is_held_back(united: &Object<'_>) -> Result<bool> {
    let mut is_held =
        united.at("spec.updateStrategy.manualUpdate.partitions").entries()?.any(|(_, held)| !held.is_empty());
    for (_, workload) in workloads(united)? {
        let pauses = ["paused", "updateStrategy.paused", "updateStrategy.rollingUpdate.paused"];
        is_held |= pauses.into_iter().any(|path| !workload.at(path).is_empty());
        is_held |= workload.at("updateStrategy.type").str()? == Some("OnDelete");
    }
    Ok(is_held)
}

/// All subsets update at once, and each keeps the floor of the kind that the template wraps. None if their sizes are unknown.
fn floor(united: &Object<'_>) -> Result<Option<i32>> {
    let (by_name, listed) = (united.at("status.subsetReplicas"), united.at("status.subsetStatuses"));
    let sizes: Vec<_> = match by_name.exists() {
        true => by_name.entries()?.map(|(_, size)| size).collect(),
        false => listed.items()?.map(|subset| subset.get("replicas")).collect(),
    };
    let Some((key, workload)) = workloads(united)?.next().filter(|_| by_name.exists() || listed.exists()) else {
        return Ok(None);
    };
    let defaults = match key {
        "deploymentTemplate" => json!({"maxSurge": "25%", "maxUnavailable": "25%"}),
        "cloneSetTemplate" => json!({"maxUnavailable": "20%", "roundUp": true}),
        _ => json!({}),
    };
    let strategy = first(workload.get("updateStrategy"), &[workload.get("strategy")]);
    let total: Result<i64> = Field::reading(&defaults, |defaults| {
        sizes.into_iter().map(|size| Ok(availability_floor(size.count()?.unwrap_or(0), &[defaults, strategy]))).sum()
    });
    Ok(Some(total?.try_into().unwrap_or(i32::MAX)))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::{cost::Allowance, testing::TestRequest};

    #[test]
    fn hundreds_of_subsets_of_a_bulky_pod_take_little_memory() {
        let env: Value = (0..500).map(|at| json!({"name": format!("V{at}"), "value": "set"})).collect();
        let pod = json!({"containers": [{"name": "app", "env": env, "resources": {"requests": {"cpu": 1}}}]});
        let subsets: Value = (0..500).map(|at| json!({"name": format!("s{at}"), "replicas": 1})).collect();
        let spec = json!({"template": {"deploymentTemplate": {"spec": {"template": {"spec": pod}}}}, "topology": {"subsets": subsets}});
        let united = TestRequest::new("apps.kruise.io/v1beta1", "UnitedDeployment", "{}").with_spec(spec);
        assert_eq!(
            united.within(Allowance { memory: 4 << 20, ..Allowance::FULL }).answer("InterpretReplica")["replicas"],
            500
        );
    }
}
