//! Trying a draft on the examples, through the same code as the server.

use serde_json::{Value, json};

use super::examples::Example;
use crate::{
    Operation, Registry,
    handler::Answer,
    input::{Fault, Source},
    profile,
    rules::requirements::Resources,
};

pub(super) struct Trial(pub Registry);

impl Trial {
    pub fn of(draft: &str) -> Result<Self, Fault> {
        profile::overlay(&Registry::default(), &[Source::new("draft", draft)]).map(Self)
    }

    /// What one pod of each example needs by these lines of a profile.
    pub fn requests(lines: &str, examples: &[&Example<'_>]) -> Option<Vec<Resources>> {
        // As those of a component, the lines can read an `item`.
        let head = "apiVersion: dragoman/v1alpha1\nkind: Profile\ntarget: {group: example.org, kind: Draft}\n\
                    replicas: {total: true}\ncomponents:\n- at: part\n";
        let lines: String = lines.lines().map(|line| format!("  {line}\n")).collect();
        let trial = Self::of(&format!("{head}{lines}")).ok()?;
        let requests = examples.iter().map(|Example { object, .. }| {
            let object = json!({
                "apiVersion": "example.org/v1", "kind": "Draft",
                "metadata": object["metadata"], "spec": object["spec"], "part": object["item"],
            });
            match trial.ask(Operation::InterpretReplica, &object)? {
                Answer::Replicas(replicas) => Some(replicas.requirements.resource_request),
                _ => None,
            }
        });
        requests.collect()
    }

    /// None if it is refused, or not offered.
    pub fn ask(&self, operation: Operation, object: &Value) -> Option<Answer> {
        self.0.ask(operation, object, json!({})).ok()
    }

    /// Whether it judges the kind, and does not find every example healthy.
    pub fn faults_any(&self, examples: &[Example<'_>]) -> bool {
        examples.iter().any(|example| match self.0.ask(Operation::InterpretHealth, example.object, json!({})) {
            Ok(answer) => !matches!(answer, Answer::Health(health) if health.healthy),
            Err(error) => !matches!(error, crate::Error::NotOffered { .. }),
        })
    }
}
