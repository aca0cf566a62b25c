//! What the targets in `fuzz/` check of our own parsers. Only cargo-fuzz and the tests build this.
#![allow(clippy::unwrap_used, clippy::expect_used, reason = "a panic is how a target reports a finding")]

use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::{
    Error, Operation, Registry,
    cost::Meter,
    handler::Answer,
    input::Source,
    json::{ParseLimits, Path, patched},
    kinds::job::indexes::Indexes,
    profile,
    rules::quantity::Quantity,
    webhook::Outcome,
};

/// No body makes a handler panic, and every patch applies to its object.
pub fn envelope(body: &[u8]) {
    static REGISTRY: LazyLock<Registry> = LazyLock::new(|| Registry::builtin().unwrap());
    let _ = REGISTRY.exchange(body, ParseLimits::default(), Meter::full(), |mut exchange| {
        assert!(!matches!(exchange.error(), Some(Error::Panicked)));
        serde_json::from_slice::<serde::de::IgnoredAny>(&exchange.response_body()).expect("the response is JSON");
        if let Outcome::Answered(Ok(Answer::Patch(patch))) = &exchange.outcome {
            patched(&exchange.request.object().unwrap().to_value().unwrap(), &patch.operations)
                .expect("the patch applies");
        }
    });
}

/// A quantity's canonical form reads back as the same amount.
pub fn quantity(text: &str) {
    if let Ok(quantity) = text.parse::<Quantity>() {
        assert_eq!(quantity.to_string().parse(), Ok(quantity));
    }
}

/// A list of indexes reads back as itself, and is its own union.
pub fn indexes(text: &str) {
    if let Ok(indexes) = text.parse::<Indexes>() {
        assert_eq!(indexes.to_string().parse().as_ref(), Ok(&indexes));
        assert_eq!(Indexes::union([(indexes.clone(), 0), (indexes.clone(), 0)]), indexes);
    }
}

/// A path or a pointer reads back as the same path.
pub fn path(text: &str) {
    for path in [text.parse().ok(), Path::from_pointer(text)].into_iter().flatten() {
        assert_eq!(path.to_string().parse::<Path>().unwrap(), path);
    }
}

/// A profile fails to load, or else answers every operation without a panic.
pub fn profile(text: &str) {
    let Ok(registry) = profile::overlay(&Registry::default(), &[Source::new("fuzz", text)]) else { return };
    let status = json!({"replicas": 2, "phase": "Running", "observedGeneration": 1, "conditions": [{"type": "Ready", "status": "True"}], "a": [{"name": "a", "b": 1}]});
    let pod = json!({"spec": {"containers": [{"resources": {"requests": {"cpu": "1"}}}]}});
    for handler in registry.handlers() {
        let api_version = format!("{}/{}", handler.group, handler.versions.first().map_or("v1", String::as_str));
        let spec = json!({"replicas": 2, "template": pod, "a": [{"name": "a", "kind": "Secret"}, Value::Null]});
        let object = json!({"apiVersion": api_version, "kind": handler.kind, "metadata": {"generation": 1}, "spec": spec, "status": status});
        let more = json!({"replicas": 1, "observedObject": object, "aggregatedStatus": [{"clusterName": "a", "status": status}, {"clusterName": "b"}]});
        for operation in Operation::ALL {
            match registry.ask(operation, &object, more.clone()) {
                Ok(Answer::Patch(patch)) => drop(patched(&object, &patch.operations).expect("the patch applies")),
                answer => assert!(!matches!(answer, Err(Error::Panicked))),
            }
        }
    }
}

/// What fuzzing has found, and a few inputs near the edges.
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_patch_applies_to_the_last_of_a_repeated_key() {
        let object = r#"{"apiVersion": "v1", "kind": "Pod", "spec": {"a": 1}, "spec": {"b": 1}}"#;
        let request =
            format!(r#"{{"uid": "1", "operation": "Retain", "object": {object}, "observedObject": {{"spec": {{}}}}}}"#);
        envelope(
            format!(r#"{{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {request}}}"#)
                .as_bytes(),
        );
    }

    #[test]
    fn inputs_at_the_edges_hold() {
        ["1e29", "-170141183460469231731687303715.884105727", "0.0000000001Ki"].into_iter().for_each(quantity);
        ["0-4294967295,4294967295", "1,1,0-1,"].into_iter().for_each(indexes);
        [r#"a[""]"#, "/*", "a.007"].into_iter().for_each(path);
        profile(include_str!("../examples/profiles/renderer.yaml"));
        envelope(include_bytes!("../examples/requests/retain.json"));
    }
}
