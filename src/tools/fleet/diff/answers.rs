//! Getting an interpreter's answer, in the form in which Karmada reads it.

use std::{collections::BTreeSet, sync::LazyLock};

use base64::{Engine, engine::general_purpose::STANDARD};
use json_patch::PatchOperation;
use serde::{Deserialize, Deserializer, de::Error as _};
use serde_json::{Value, json};

use crate::{
    Error, Health, Operation, Registry,
    handler::Answer,
    json::Explanation,
    karmada_alone::BuiltIn,
    rules::dependencies::Dependency,
    tools::{fleet::probe::Running, karmada::binding::parsed},
    webhook::request_about,
};

/// Without profiles and flags, Dragoman counts and judges Karmada's own kinds as Karmada does.
pub(super) static PLAIN: LazyLock<Registry> = LazyLock::new(|| Registry::builtin().unwrap_or_default());

/// Where Dragoman's answers come from.
#[derive(Clone, Copy)]
pub(super) enum Answers<'a> {
    Of(&'a Registry),
    Running(&'a Running<'a>),
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Reply {
    pub replicas: i32,
    pub replica_requirements: Value,
    pub components: Vec<Value>,
    #[serde(deserialize_with = "decoded")]
    pub patch: Vec<PatchOperation>,
    pub raw_status: Value,
    pub healthy: bool,
    pub dependencies: BTreeSet<Dependency>,
    /// The wire has no reasons.
    #[serde(skip)]
    pub verdict: Option<Health>,
    #[serde(skip)]
    pub explanations: Vec<Explanation>,
}

pub(super) enum Unanswered {
    /// The running webhook's error is not read.
    Refused(Option<Error>),
    NotKnown,
}

impl Answers<'_> {
    pub fn ask(self, operation: Operation, object: &Value, more: Value) -> Result<Reply, Unanswered> {
        match self {
            Self::Of(registry) => {
                registry.ask(operation, object, more).map(Reply::from).map_err(|error| Unanswered::Refused(Some(error)))
            }
            Self::Running(webhook) => {
                let response = webhook.post(&request_about(operation, object, more)).ok_or(Unanswered::NotKnown)?;
                if response["response"]["successful"] == false {
                    return Err(Unanswered::Refused(None));
                }
                Reply::deserialize(&response["response"]).map_err(|_| Unanswered::NotKnown)
            }
        }
    }
}

/// What Karmada would answer by itself.
pub(super) fn of_karmada(built_in: &BuiltIn, operation: Operation, object: &Value, more: Value) -> Option<Reply> {
    if let Some(follows) = built_in.follows.as_ref().filter(|_| operation == Operation::InterpretDependency) {
        let dependencies = follows.of(object, object["metadata"]["namespace"].as_str()?).ok()?;
        return Some(Reply { dependencies, ..Reply::default() });
    }
    let mut unannotated = object.clone();
    json_patch::merge(&mut unannotated, &json!({"metadata": {"annotations": null}}));
    Answers::Of(&PLAIN).ask(operation, &unannotated, more).ok()
}

impl From<Answer> for Reply {
    fn from(answer: Answer) -> Self {
        let none = Self::default();
        match answer {
            Answer::Replicas(replicas) => Self::deserialize(json!(replicas)).unwrap_or(none),
            Answer::Components(list) => Self { components: list.iter().map(|one| json!(one)).collect(), ..none },
            Answer::Patch(change) => Self { patch: change.operations, explanations: change.explanations, ..none },
            Answer::Status(status) => Self { raw_status: parsed(&status), ..none },
            Answer::Health(health) => Self { healthy: health.healthy, verdict: Some(health), ..none },
            Answer::Dependencies(dependencies) => Self { dependencies: dependencies.followed, ..none },
        }
    }
}

fn decoded<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<PatchOperation>, D::Error> {
    let patch = STANDARD.decode(String::deserialize(deserializer)?).map_err(D::Error::custom)?;
    serde_json::from_slice(&patch).map_err(D::Error::custom)
}
