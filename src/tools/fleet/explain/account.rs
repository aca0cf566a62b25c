//! What is said about an object. Its keys are those of `-o json`.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{events::Event, failover::Failover, problem::Problem};
use crate::{
    Operation,
    tools::{
        fleet::{findings::Finding, source::SourceError},
        karmada::binding::Reference,
    },
};

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Account {
    pub object: Reference,
    /// The gravest first.
    pub problems: Vec<Problem>,
    pub policy: Option<String>,
    pub scheduling: Option<&'static str>,
    /// The bindings of the objects that it follows.
    pub follows: Vec<String>,
    /// None where nobody answers.
    pub interpreters: BTreeMap<Operation, Option<String>>,
    pub members: Vec<Member>,
    pub dependencies: Vec<Needed>,
    /// What would change if Karmada asked again.
    pub differences: Vec<Finding>,
    pub events: Vec<Event>,
    pub not_seen: Vec<String>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Member {
    pub cluster: String,
    /// `Push` or `Pull`.
    pub mode: Option<String>,
    /// The scheduler's count, the Work's and the member's own.
    pub share: Option<i32>,
    pub sent: Option<i32>,
    pub present: Option<i32>,
    /// Whether the member answered.
    pub seen: bool,
    /// As Karmada has recorded it.
    pub health: String,
    pub reason: Option<String>,
    pub failover: Option<Failover>,
    pub kept: Vec<Kept>,
    /// None if it is not known.
    pub erased: Option<Vec<String>>,
}

#[derive(Serialize)]
pub(crate) struct Kept {
    pub path: String,
    pub reason: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Needed {
    /// `Kind/name`, or a kind and a selector that nothing matches.
    pub name: String,
    pub optional: bool,
    pub arrived: Vec<String>,
    /// Why not, by member.
    pub missing: BTreeMap<String, String>,
}

impl Account {
    /// None, with a note, for what the caller may not read.
    pub(super) fn if_allowed<T>(&mut self, what: &str, read: Result<T, SourceError>) -> Result<Option<T>, SourceError> {
        match read {
            Err(error) if error.is_forbidden() => {
                self.not_seen.push(format!("{what}: {error}"));
                Ok(None)
            }
            read => read.map(Some),
        }
    }
}
