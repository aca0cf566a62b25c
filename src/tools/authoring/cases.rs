//! Test cases for profiles. Each goes through the same code as a request to the server.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    Component, Operation, Registry, Replicas, Result, Status, StatusExt,
    handler::Answer,
    input::{Fault, Source, yaml},
    json::Path,
    profile::{format::FormatVersion, loaded::CASES_KIND},
    rules::retain::remove_note,
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Suite {
    #[serde(rename = "apiVersion")]
    _api_version: FormatVersion,
    #[serde(rename = "kind")]
    _kind: String,
    /// What every case starts from.
    #[serde(default)]
    object: Value,
    cases: Vec<Case>,
}

/// `object`, `observed`, `revised` and `retained` are JSON merge patches over the suite's object.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    name: String,
    object: Option<Value>,
    /// The member's object, for `retained`.
    observed: Option<Value>,
    /// The member's replicas, for `revised`.
    share: Option<i32>,
    /// Each member's status, or null before it reports, for `status`.
    #[serde(default)]
    members: BTreeMap<String, Value>,
    expect: BTreeMap<Aspect, Value>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, serde::Serialize)]
#[serde(rename_all = "camelCase")]
enum Aspect {
    Replicas,
    Requests,
    Nodes,
    Components,
    Dependencies,
    Healthy,
    Status,
    Revised,
    Retained,
}

pub(crate) struct Verdict {
    /// The case's file, line and name.
    pub case: Fault,
    /// What was expected and what was answered, as YAML. They are equal if the case passes.
    pub expected: String,
    pub actual: String,
    /// Why it is healthy or not, if the case expects the other.
    pub reason: Option<String>,
}

/// Runs every case in `sources`.
pub(crate) fn run(registry: &Registry, sources: &[Source]) -> Result<Vec<Verdict>, Fault> {
    let mut verdicts = Vec::new();
    for source in sources {
        for parsed in source.documents()?.iter().filter(|parsed| parsed.kind() == Some(CASES_KIND)) {
            let suite: Suite = parsed.decode()?;
            for (position, case) in suite.cases.iter().enumerate() {
                let fault = |cause: &str| parsed.fault_at(&Path::dotted(&format!("cases.{position}")), cause);
                if case.expect.is_empty() {
                    return Err(fault("the case expects nothing, so it cannot fail"));
                }
                let trial = Trial { registry, case, object: merged(&suite.object, case.object.as_ref()) };
                let (expected, actual): (BTreeMap<_, _>, BTreeMap<_, _>) = case
                    .expect
                    .iter()
                    .map(|(aspect, expected)| {
                        let (expected, actual) = trial.compare(*aspect, expected);
                        ((*aspect, expected), (*aspect, actual))
                    })
                    .unzip();
                let as_yaml = |outcome| yaml::to_string(&outcome).map_err(|error| fault(&error.to_string()));
                verdicts.push(Verdict {
                    reason: trial.unexpected_reason(),
                    case: fault(&case.name),
                    expected: as_yaml(expected)?,
                    actual: as_yaml(actual)?,
                });
            }
        }
    }
    Ok(verdicts)
}

struct Trial<'a> {
    registry: &'a Registry,
    case: &'a Case,
    object: Value,
}

impl Trial<'_> {
    fn unexpected_reason(&self) -> Option<String> {
        let expected = self.case.expect.get(&Aspect::Healthy)?;
        match self.registry.ask(Operation::InterpretHealth, &self.object, json!({})) {
            Ok(Answer::Health(health)) if *expected != health.healthy => Some(health.reason.into_owned()),
            _ => None,
        }
    }

    /// The expectation and the answer in one form.
    fn compare(&self, aspect: Aspect, expected: &Value) -> (Value, Value) {
        let refusal = expected.get("refusal").and_then(Value::as_str);
        match (self.observe(aspect, expected), aspect) {
            (Err(error), _) if refusal.is_some_and(|words| error.to_string().contains(words)) => {
                (expected.clone(), expected.clone())
            }
            (Err(error), _) => (expected.clone(), json!({"refusal": error.to_string()})),
            (Ok(actual), _) if refusal.is_some() => (expected.clone(), actual),
            (Ok(actual), Aspect::Revised | Aspect::Retained) => (merged(&self.object, Some(expected)), actual),
            (Ok(actual), Aspect::Status) => (expected.clone(), projected(&actual, expected)),
            (Ok(actual), Aspect::Dependencies) => (sorted(expected.clone()), sorted(actual)),
            (Ok(actual), _) => (expected.clone(), actual),
        }
    }

    fn observe(&self, aspect: Aspect, expected: &Value) -> Result<Value> {
        let (operation, more) = match aspect {
            Aspect::Replicas | Aspect::Requests | Aspect::Nodes => (Operation::InterpretReplica, json!({})),
            Aspect::Components => (Operation::InterpretComponent, json!({})),
            Aspect::Dependencies => (Operation::InterpretDependency, json!({})),
            Aspect::Healthy => (Operation::InterpretHealth, json!({})),
            Aspect::Revised => (Operation::ReviseReplica, json!({"replicas": self.case.share})),
            Aspect::Retained => {
                (Operation::Retain, json!({"observedObject": merged(&self.object, self.case.observed.as_ref())}))
            }
            Aspect::Status => (Operation::AggregateStatus, json!({"aggregatedStatus": self.status_items()?})),
        };
        Ok(match self.registry.ask(operation, &self.object, more)? {
            Answer::Replicas(replicas) if aspect == Aspect::Requests => json!(replicas.requirements.resource_request),
            Answer::Replicas(replicas) if aspect == Aspect::Nodes => json!(replicas.requirements.node_claim),
            Answer::Replicas(replicas) => replicas.count.into(),
            Answer::Components(components) => components
                .iter()
                .map(|Component { name, replicas }| (name.clone(), summary(replicas, &expected[name])))
                .collect(),
            Answer::Dependencies(found) => found.followed.iter().map(|dependency| dependency.as_annotated()).collect(),
            Answer::Health(health) => health.healthy.into(),
            Answer::Status(status) => json!(status),
            Answer::Patch(change) => {
                let mut patched = crate::json::patched(&self.object, &change.operations)?;
                remove_note(&mut patched);
                if aspect == Aspect::Status { patched.get("status").cloned().unwrap_or_default() } else { patched }
            }
        })
    }

    /// Each member is a copy of the current template, reflected as Karmada would.
    fn status_items(&self) -> Result<Vec<Value>> {
        let generation = self.object.pointer("/metadata/generation").map(Value::to_string);
        let items = self.case.members.iter().map(|(cluster, status)| {
            let mut member = merged(&self.object, Some(&json!({"metadata": {"annotations": {"resourcetemplate.karmada.io/generation": generation}}, "status": null})));
            json_patch::merge(&mut member, &json!({"status": status}));
            Ok(match self.registry.ask(Operation::InterpretStatus, &member, json!({}))? {
                Answer::Status(reflected) => json!({"clusterName": cluster, "status": reflected}),
                _ => json!({"clusterName": cluster}),
            })
        });
        items.collect()
    }
}

/// A component as its count, with its requests if it has any, and its nodes if they are `expected`.
fn summary(Replicas { count, requirements }: &Replicas, expected: &Value) -> Value {
    let mut summary = Status::new();
    summary.put("requests", (!requirements.resource_request.is_empty()).then(|| json!(requirements.resource_request)));
    summary.put("nodes", expected.get("nodes").map(|_| json!(requirements.node_claim)));
    if summary.is_empty() {
        return (*count).into();
    }
    summary.put("replicas", Some(*count));
    summary.into()
}

fn merged(base: &Value, changes: Option<&Value>) -> Value {
    let mut merged = base.clone();
    changes.into_iter().for_each(|changes| json_patch::merge(&mut merged, changes));
    merged
}

fn sorted(mut list: Value) -> Value {
    list.as_array_mut().into_iter().for_each(|items| items.sort_by_key(Value::to_string));
    list
}

/// `actual`, cut down to the keys that `expected` names.
fn projected(actual: &Value, expected: &Value) -> Value {
    match (actual, expected) {
        (Value::Object(_) | Value::Null, Value::Object(wanted)) if !wanted.is_empty() => wanted
            .iter()
            .map(|(key, wanted)| (key.clone(), projected(actual.get(key).unwrap_or(&Value::Null), wanted)))
            .collect(),
        (Value::Array(items), Value::Array(wanted)) if items.len() == wanted.len() => {
            items.iter().zip(wanted).map(|(item, wanted)| projected(item, wanted)).collect()
        }
        _ => actual.clone(),
    }
}
