//! The predictor, the transformer, the explainer and the workers, each of which is a pod spec with more fields.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::super::pod;
use crate::{Component, Field, ListMerge, Object, Replicas, Requirements, Result, overlay};

pub(super) const PARTS: [&str; 3] = ["predictor", "transformer", "explainer"];

/// The keys under which a part may have the container that serves its model.
const SERVERS: [&str; 12] = [
    "model",
    "sklearn",
    "xgboost",
    "tensorflow",
    "pytorch",
    "triton",
    "onnx",
    "huggingface",
    "pmml",
    "lightgbm",
    "paddle",
    "art",
];

pub(super) fn servers(part: Field<'_>) -> impl Iterator<Item = Field<'_>> {
    SERVERS.into_iter().map(move |key| part.get(key)).filter(|server| server.exists())
}

pub(super) fn pod_of(part: Field<'_>) -> Result<Value> {
    let (mut pod, servers) = (part.to_map()?, servers(part).collect::<Vec<_>>());
    // Beside a model's server, `resources` are not those of the whole pod.
    pod.retain(|key, _| key != "resources" || servers.is_empty());
    let mut pod = pod.into();
    overlay(&mut pod, json!({"containers": servers}), &[ListMerge::Append]);
    Ok(pod)
}

pub(super) fn components(service: &Object<'_>) -> Result<Vec<Component>> {
    let component = |name, part, count| {
        Ok(Component::new(name, Replicas::new(count, pod::read(&pod_of(part)?, part, Requirements::of_pod)?)))
    };
    let (spec, mut components) = (service.get("spec"), Vec::new());
    for (name, part) in PARTS.map(|name| (name, spec.get(name))).into_iter().filter(|(_, part)| part.exists()) {
        // An autoscaler owns the count, so this is the least that it needs to serve.
        components.push(component(name, part, part.get("minReplicas").count()?.unwrap_or(1).max(1))?);
    }
    let predictor = spec.get("predictor");
    if predictor.get("workerSpec").exists() {
        components.push(component("worker", predictor.get("workerSpec"), workers(predictor)?)?);
    }
    Ok(components)
}

/// A model that spans nodes needs a GPU for each tensor slice of each pipeline stage. Workers make up what the head
/// lacks, and a pod that names no GPUs gets one.
fn workers(predictor: Field<'_>) -> Result<i32> {
    let worker = predictor.get("workerSpec");
    let size = |key| Ok(worker.get(key).count()?.unwrap_or(1));
    let needed = i32::saturating_mul(size("pipelineParallelSize")?, size("tensorParallelSize")?);
    let of_head = gpus(predictor.get("model"))?;
    Ok(match worker.get("containers").items()?.next().map_or(Ok(0), gpus)? {
        _ if of_head >= needed => 0,
        of_worker @ 1.. => (needed - 1) / of_worker,
        _ => needed - of_head.max(1),
    })
}

fn gpus(container: Field<'_>) -> Result<i32> {
    let mut amounts: BTreeMap<_, _> = container.at("resources.limits").entries()?.collect();
    amounts.extend(container.at("resources.requests").entries()?);
    amounts.retain(|name, _| name.ends_with("/gpu") || name.ends_with("/gaudi"));
    let total: Result<f64> = amounts.into_values().map(|amount| Ok(amount.amount()?.unwrap_or(0.0).max(0.0))).sum();
    Ok(total? as i32)
}
