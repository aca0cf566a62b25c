//! What is wrong, and what to do about it.

use serde::Serialize;
use serde_json::Value;

use super::events::{self, Event};
use crate::tools::karmada::binding::Reference;

/// In the order in which they are shown, which puts a cause before its symptoms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Cause {
    Unbound,
    Unscheduled,
    Stale,
    ClusterNotReady,
    Refused,
    Suspended,
    Dependency,
    Overridden,
    NotApplied,
    Lagging,
    Eviction,
    Unhealthy,
    Erased,
}

#[derive(Debug, Serialize)]
pub(crate) struct Problem {
    pub cause: Cause,
    /// The members that it is about, if not the whole object.
    pub members: Vec<String>,
    pub summary: String,
    pub remedy: String,
}

impl Problem {
    pub(super) fn new(cause: Cause, summary: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { cause, members: Vec::new(), summary: summary.into(), remedy: remedy.into() }
    }

    /// Adds it as a member's, beside any other member that has the very same.
    pub(super) fn add_for(mut self, member: &str, problems: &mut Vec<Self>) {
        match problems.iter_mut().find(|other| (&other.summary, &other.remedy) == (&self.summary, &self.remedy)) {
            Some(same) => same.members.push(member.to_owned()),
            None => {
                self.members.push(member.to_owned());
                problems.push(self);
            }
        }
    }
}

/// Why an object has no binding.
pub(super) fn unbound(template: &Value, events: &[Event]) -> Problem {
    let failure = events::last_failure(events);
    match policy(|key| template["metadata"]["annotations"][key].as_str()) {
        Some(policy) => Problem::new(
            Cause::Unbound,
            format!("{policy} has claimed it, but Karmada has made no binding{failure}"),
            events::REMEDY,
        ),
        None => Problem::new(
            Cause::Unbound,
            format!(
                "{}no policy has claimed it, and it follows no other object{failure}",
                if template.is_null() { "if it exists, " } else { "" }
            ),
            "select it in a PropagationPolicy, or set propagateDeps in the policy of an object that needs it",
        ),
    }
}

/// The policy that has claimed a template or a binding with these annotations.
pub(super) fn policy<'a>(annotation: impl Fn(&str) -> Option<&'a str>) -> Option<String> {
    ["PropagationPolicy", "ClusterPropagationPolicy"].into_iter().find_map(|kind| {
        let of_policy = |key| annotation(&format!("{}.karmada.io/{key}", kind.to_lowercase())).map(str::to_owned);
        let (name, namespace) = (of_policy("name")?, of_policy("namespace").unwrap_or_default());
        Some(Reference { kind: kind.to_owned(), namespace, name, ..Reference::default() }.to_string())
    })
}
