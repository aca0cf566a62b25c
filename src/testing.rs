//! Asks about objects written as YAML, through the same code as the server.

use std::sync::{Arc, LazyLock};

use base64::{Engine, engine::general_purpose::STANDARD};
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::{
    Handler, Registry,
    cost::{Allowance, Meter},
    input::Source,
    json::ParseLimits,
    options::Options,
    profile,
    rules::retain::remove_note,
};

static BUILTIN: LazyLock<Arc<Registry>> = LazyLock::new(|| Arc::new(Registry::builtin().unwrap()));

pub(crate) const KARMADA: &str = "karmada-controller-manager";

pub(crate) fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(20_261_225), failure_persistence: None, ..Config::default() }
}

pub(crate) fn yaml(text: &str) -> Value {
    Source::new("test", text).manifests().unwrap().pop().map_or(Value::Null, |parsed| parsed.value)
}

/// An object, and the rest of a request about it.
#[derive(Clone)]
pub(crate) struct TestRequest {
    registry: Arc<Registry>,
    request: Value,
    allowance: Allowance,
}

impl TestRequest {
    pub fn new(api_version: &str, kind: &str, body: &str) -> Self {
        let mut object = yaml(body);
        object["apiVersion"] = api_version.into();
        object["kind"] = kind.into();
        Self { registry: BUILTIN.clone(), request: json!({"uid": "1", "object": object}), allowance: Allowance::FULL }
    }

    /// A Widget, answered for by the given lines of a profile.
    pub fn widget(profile: &str, body: &str) -> Self {
        let header = "apiVersion: dragoman/v1alpha1\nkind: Profile\ntarget: {group: example.org, kind: Widget}\n";
        let source = Source::new("profile.yaml", format!("{header}{}", unindented(profile)));
        let registry = profile::overlay(&Registry::default(), &[source]).unwrap_or_else(|error| panic!("{error}"));
        Self { registry: Arc::new(registry), ..Self::new("example.org/v1", "Widget", body) }
    }

    /// A Widget, answered for by a program's own handler.
    pub fn handled_by(handler: Handler, body: &str) -> Self {
        let mut registry = Registry::default();
        registry.register(handler).unwrap();
        Self { registry: Arc::new(registry), ..Self::new("example.org/v1", "Widget", body) }
    }

    pub fn with_profiles(&self, sources: &[Source]) -> Self {
        let registry = profile::overlay(&self.registry, sources).unwrap_or_else(|error| panic!("{error}"));
        Self { registry: Arc::new(registry), ..self.clone() }
    }

    pub fn under(&self, options: Options) -> Self {
        let mut changed = self.clone();
        Arc::make_mut(&mut changed.registry).options = options;
        changed
    }

    pub fn within(&self, allowance: Allowance) -> Self {
        Self { allowance, ..self.clone() }
    }

    pub fn with_spec(mut self, spec: Value) -> Self {
        self.request["object"]["spec"] = spec;
        self
    }

    pub fn with(&self, field: &str, value: &str) -> Self {
        self.with_value(field, yaml(value))
    }

    pub fn with_value(&self, field: &str, value: Value) -> Self {
        let mut changed = self.clone();
        changed.request[field] = value;
        changed
    }

    /// Members m1, m2 and so on, with these reflected statuses.
    pub fn members(&self, statuses: &[&str]) -> Self {
        let mut changed = self.clone();
        let items = (1..)
            .zip(statuses)
            .map(|(number, status)| json!({"clusterName": format!("m{number}"), "status": yaml(status)}));
        changed.request["aggregatedStatus"] = items.collect();
        changed
    }

    pub fn response(&self, operation: &str) -> Value {
        self.exchange("config.karmada.io/v1alpha1", "ResourceInterpreterContext", operation)
    }

    /// What admission says as the object is created.
    pub fn warnings(&self) -> String {
        self.exchange("admission.k8s.io/v1", "AdmissionReview", "CREATE")["warnings"].to_string()
    }

    fn exchange(&self, api_version: &str, kind: &str, operation: &str) -> Value {
        let mut body = json!({"apiVersion": api_version, "kind": kind, "request": self.request});
        body["request"]["operation"] = operation.into();
        let (body, limits) = (body.to_string(), ParseLimits::default());
        let response = self
            .registry
            .exchange(body.as_bytes(), limits, Meter::start(self.allowance), |mut done| done.response_body());
        serde_json::from_slice::<Value>(&response.unwrap()).unwrap()["response"].take()
    }

    #[track_caller]
    pub fn answer(&self, operation: &str) -> Value {
        let response = self.response(operation);
        assert_eq!(response["successful"], true, "{response}");
        response
    }

    #[track_caller]
    pub fn refusal(&self, operation: &str) -> String {
        let response = self.response(operation);
        assert_eq!(response["successful"], false, "{response}");
        response["status"]["message"].as_str().unwrap().to_owned()
    }

    pub fn patched(&self, operation: &str) -> Value {
        let mut object = self.request["object"].clone();
        if let Some(patch) = self.answer(operation)["patch"].as_str() {
            json_patch::patch(
                &mut object,
                &serde_json::from_slice::<json_patch::Patch>(&STANDARD.decode(patch).unwrap()).unwrap(),
            )
            .unwrap();
        }
        object
    }

    pub fn revised(&self, share: i32) -> Value {
        self.with("replicas", &share.to_string()).patched("ReviseReplica")
    }

    /// What the member is sent, but for the note.
    pub fn retained(&self, observed: &str) -> Value {
        self.retained_value(yaml(observed))
    }

    fn retained_value(&self, observed: Value) -> Value {
        let mut retained = self.with_value("observedObject", observed).patched("Retain");
        remove_note(&mut retained);
        retained
    }

    /// The request that Karmada makes when its update from this member's object has met a conflict.
    pub fn after_conflict_with(&self, observed: &str) -> Self {
        self.with_value("object", self.with("observedObject", observed).patched("Retain"))
    }

    /// Like `retained`, with what each manager owns. A key such as `name=a` stands for a list's item.
    pub fn retained_from(&self, observed: &str, managers: &[(&str, &str)]) -> Value {
        let api_version = &self.request["object"]["apiVersion"];
        let entries = managers.iter().map(|(manager, owned)| {
            json!({"manager": manager, "apiVersion": api_version, "fieldsV1": fields_v1(&yaml(owned))})
        });
        let mut observed = yaml(observed);
        observed["apiVersion"] = api_version.clone();
        observed["metadata"]["managedFields"] = entries.collect();
        self.retained_value(observed)
    }

    /// The aggregated status, which a second pass must leave alone.
    pub fn aggregated(&self, statuses: &[&str]) -> Value {
        let mut changed = self.members(statuses);
        changed.request["object"] = changed.patched("AggregateStatus");
        assert_eq!(changed.answer("AggregateStatus").get("patch"), None, "a second pass changed the status");
        changed.request["object"]["status"].take()
    }

    pub fn reflected(&self) -> Value {
        self.answer("InterpretStatus")["rawStatus"].take()
    }

    pub fn is_healthy(&self) -> bool {
        self.answer("InterpretHealth")["healthy"].as_bool().unwrap()
    }

    /// Each as `Kind/name`.
    pub fn dependencies(&self) -> Vec<String> {
        let answer = self.answer("InterpretDependency");
        let entries = answer["dependencies"].as_array().unwrap().iter();
        entries
            .map(|entry| format!("{}/{}", entry["kind"].as_str().unwrap(), entry["name"].as_str().unwrap()))
            .collect()
    }
}

fn fields_v1(owned: &Value) -> Value {
    let element = |key: &str| match key.split(',').map(|pair| pair.split_once('=')).collect::<Option<Vec<_>>>() {
        Some(keys) => format!("k:{}", keys.into_iter().map(|(name, value)| (name, yaml(value))).collect::<Value>()),
        None if key == "." || key.starts_with("v:") => key.to_owned(),
        None => format!("f:{key}"),
    };
    owned.as_object().unwrap().iter().map(|(key, inside)| (element(key), fields_v1(inside))).collect()
}

fn unindented(text: &str) -> String {
    let indent = text
        .lines()
        .filter(|line| !line.trim().is_empty())
        .map(|line| line.len() - line.trim_start().len())
        .min()
        .unwrap_or(0);
    text.lines().map(|line| format!("{}\n", line.get(indent..).unwrap_or_default())).collect()
}
