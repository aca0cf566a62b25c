//! Writing a first profile from a CRD's schema.

mod schema;
mod spec;
mod status;
mod text;

use serde_json::Value;

use self::{
    schema::Schema,
    spec::Findings,
    text::{Text, flow, quoted},
};
use crate::{
    gvk::{is_group, is_kind, is_version},
    input::{Fault, Manifest},
    json::Path,
};

const FULL_COPY: &str = "\
Not divided: each selected cluster runs a full copy. For just one copy, give the policy
`placement.spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}]`.";

/// A commented profile for each set of served versions that share one.
pub(crate) fn infer(crd: &Manifest) -> Result<Vec<String>, Fault> {
    let fault = |key: &str, cause: &str| crd.fault_at(&Path::dotted(key), format_args!("{key}: {cause}"));
    if crd.gvk().version != "v1" {
        return Err(fault(
            "apiVersion",
            "expected apiextensions.k8s.io/v1; `kubectl get crd NAME -o yaml` prints that",
        ));
    }
    let (group, kind) = (crd.text("/spec/group"), crd.text("/spec/names/kind"));
    if !is_group(group) {
        return Err(fault("spec.group", "expected an API group"));
    }
    if !is_kind(kind) {
        return Err(fault("spec.names.kind", "expected a kind"));
    }

    let mut bodies: Vec<(String, Vec<&str>)> = Vec::new();
    let versions = crd.value.pointer("/spec/versions").and_then(Value::as_array).into_iter().flatten();
    for version in versions.filter(|version| version.get("served") != Some(&Value::Bool(false))) {
        let name = version
            .get("name")
            .and_then(Value::as_str)
            .filter(|name| is_version(name))
            .ok_or_else(|| fault("spec.versions", "a version has no valid name"))?;
        let body = body(version, crd.text("/spec/scope") != "Cluster");
        match bodies.iter_mut().find(|(known, _)| *known == body) {
            Some((_, names)) => names.push(name),
            None => bodies.push((body, vec![name])),
        }
    }
    if bodies.is_empty() {
        return Err(fault("spec.versions", "no version is served"));
    }
    let profiles = bodies.into_iter().map(|(body, versions)| {
        let mut head = Text::default();
        head.comment("Inferred from the CRD. Check each line marked GUESS against the kind's documentation.");
        head.line("apiVersion: dragoman/v1alpha1\nkind: Profile");
        head.line(format_args!(
            "target: {{group: {}, kind: {}, versions: {}}}",
            quoted(group),
            quoted(kind),
            flow(versions)
        ));
        head.0 + &body
    });
    Ok(profiles.collect())
}

fn body(version: &Value, is_namespaced: bool) -> String {
    let root = Schema::new(version.pointer("/schema/openAPIV3Schema"));
    let found = Findings::in_spec(root.property("spec"));
    let mut text = Text::default();
    let count = replicas(version, root, &found, &mut text);
    found.write(is_namespaced, &mut text);
    status::write(version, root.property("status"), count.as_ref(), &mut text);
    text.0
}

/// Writes `replicas`, and returns the count's path and default.
fn replicas(version: &Value, root: Schema<'_>, found: &Findings, text: &mut Text) -> Option<(Path, u64)> {
    let scale = version
        .pointer("/subresources/scale/specReplicasPath")
        .and_then(Value::as_str)
        .and_then(|path| path.parse::<Path>().ok());
    let scale = scale.filter(|path| path.keys().is_some());
    let by_name = || Some(Path::dotted("spec.replicas")).filter(|path| root.at(path).is("integer"));
    text.gap();
    let Some(path) = scale.clone().or_else(by_name) else {
        text.comment(FULL_COPY);
        return None;
    };

    let default =
        root.at(&path).get("default").and_then(Value::as_u64).filter(|default| i32::try_from(*default).is_ok());
    let obstacle = match scale {
        None => Some("GUESS: the count, going by its name. There is no scale subresource."),
        Some(_) if !found.has_pods() => {
            Some("There is a scale subresource but no pod template, so the replicas may not be independent.")
        }
        Some(_) if found.has_claim_templates() => {
            Some("There is a scale subresource, but also claim templates: a divided database is two databases.")
        }
        Some(_) => None,
    };
    match obstacle {
        Some(obstacle) => text.comment(&format!("{obstacle}\n{FULL_COPY}")),
        None => text.comment("A scale subresource, a pod template and no claim templates: Karmada may divide it."),
    }
    if default.is_none() {
        text.comment("GUESS: an unset count is 1.");
    }
    let default = default.unwrap_or(1);
    let divisible = if obstacle.is_none() { ", divisible: true" } else { "" };
    text.line(format_args!("replicas: {{path: {}, default: {default}{divisible}}}", quoted(&path)));
    Some((path, default))
}
