//! Which field counts the replicas, and whether Karmada may divide them.

use serde_json::Value;

use super::{
    place::mentions,
    pods::{Pods, Replica},
    text::{Text, optional, quoted},
};
use crate::{
    json::Path,
    tools::authoring::crd::{Schema, Version},
};

const FULL_COPY: &str = "\
Not divided: each selected cluster runs a full copy. For just one copy, give the policy
`placement.spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}]`.";

const NAMES: [&str; 6] = ["replicas", "replicaCount", "instances", "numberOfInstances", "clusterSize", "nodeCount"];
/// These count replicas only if their description says so.
const VAGUE_NAMES: [&str; 3] = ["size", "count", "nodes"];

pub(super) struct Count {
    /// The fields whose product it is, each with its default if the CRD tells that.
    factors: Vec<(Path, Option<u64>)>,
    has_scale: bool,
}

impl Count {
    pub fn find(version: Version<'_>, pods: &Pods) -> Option<Self> {
        let (root, scale) = (version.schema(), version.scale("specReplicasPath"));
        let spec = root.property("spec");
        let counts_pods = |name: &&str| {
            let description = spec.property(name).description();
            description.is_empty()
                || mentions(&description, &["pod", "replica", "instance", "node", "member", "server"])
        };
        let mut names = NAMES.into_iter().chain(VAGUE_NAMES.into_iter().filter(counts_pods));
        // A topic or a volume has replicas too, but no pods.
        let by_name = names.find(|name| spec.property(name).is("integer") && pods.are_likely);
        let by_name = by_name.map(|name| Path::dotted("spec").join(name));
        let paths = match (&scale, by_name) {
            (Some(shards), Some(of_each)) if *shards == Path::dotted("spec.shards") => vec![shards.clone(), of_each],
            (Some(path), _) => vec![path.clone()],
            (None, by_name) => vec![by_name?],
        };
        let factors = paths.into_iter().map(|path| (path.clone(), default(root.at(&path)))).collect();
        Some(Self { factors, has_scale: scale.is_some() })
    }

    /// The object that has the count, and so the fields of one replica.
    pub fn holder(&self) -> Path {
        self.factors.first().and_then(|(path, _)| Some(path.split_key()?.0)).unwrap_or_default()
    }
}

/// The schema's default, or one that the description gives as in "Defaults to 3".
fn default(field: Schema<'_>) -> Option<u64> {
    let described = || {
        let description = field.description();
        let mut after = description.split_once("default")?.1.split(|c: char| !c.is_alphanumeric());
        after.find(|word| !["", "s", "to", "is", "value"].contains(word))?.parse().ok()
    };
    field.get("default").and_then(Value::as_u64).or_else(described).filter(|default| i32::try_from(*default).is_ok())
}

pub(super) fn write(count: Option<&Count>, replica: Option<&Replica>, pods: &Pods, text: &mut Text) {
    text.gap();
    let Some(count @ Count { factors, has_scale }) = count else { return text.comment(FULL_COPY) };
    let obstacle = if !has_scale {
        Some("GUESS: the count, going by its name. There is no scale subresource.")
    } else if factors.len() > 1 {
        Some("GUESS: each shard has its own replicas.")
    } else if count.holder() != Path::dotted("spec") {
        Some("The scale subresource counts only one part of it.")
    } else if !replica.is_some_and(Replica::is_stamped_from_a_template) {
        Some("There is a scale subresource but no one pod template, so the replicas may not be independent.")
    } else if pods.has_storage {
        Some("There is a scale subresource, but also storage: a divided database is two databases.")
    } else {
        None
    };
    match obstacle {
        Some(obstacle) => text.comment(&format!("{obstacle}\n{FULL_COPY}")),
        None => text.comment("A scale subresource, a pod template and no storage: Karmada may divide it."),
    }
    if factors.iter().any(|(_, default)| default.is_none()) {
        text.comment("GUESS: an unset count is 1.");
    }
    if let [(path, default)] = factors.as_slice() {
        let divisible = if obstacle.is_none() { ", divisible: true" } else { "" };
        return text.line(format_args!(
            "replicas: {{path: {}, default: {}{divisible}}}",
            quoted(path),
            default.unwrap_or(1)
        ));
    }
    let terms = factors.iter().map(|(path, default)| format!("{}.orValue({})", optional(path), default.unwrap_or(1)));
    text.line(format_args!("replicas: {{expr: {}}}", quoted(terms.collect::<Vec<_>>().join(" * "))));
}
