//! One propagated object, while its answers are compared.

use serde_json::{Value, json};

use crate::{
    Error, Object, Operation, Registry,
    gvk::Gvk,
    handler::Answer,
    json::Document,
    tools::{
        fleet::findings::{Consequence, Finding},
        karmada::{
            binding::{Binding, Work},
            interpreters::Interpreters,
            webhook_rules::WebhookRules,
        },
    },
};

/// The operations whose comparison takes each member's copy.
pub(super) const OF_MEMBERS: [Operation; 4] =
    [Operation::InterpretReplica, Operation::ReviseReplica, Operation::InterpretStatus, Operation::InterpretHealth];

pub(super) struct Compared<'a> {
    pub binding: &'a Binding,
    pub template: Value,
    pub works: &'a [Work],
    /// False for files, from which a Work may have been left out.
    pub has_all_works: bool,
    pub registry: &'a Registry,
    /// What is to be registered.
    pub rules: &'a WebhookRules,
    pub interpreters: &'a Interpreters,
    pub found: Vec<Finding>,
    /// Whether any member's count has been found to change.
    pub is_resized: bool,
}

impl<'a> Compared<'a> {
    pub fn gvk(&self) -> Gvk<'a> {
        self.binding.template().gvk()
    }

    /// Whether the registration is to name the operation. It is compared even where another interpreter comes first.
    pub fn registers(&self, operation: Operation) -> bool {
        self.rules.cover(self.gvk(), operation)
    }

    /// Whether Karmada would get an answer from anyone, once it is registered.
    pub fn has_interpreter(&self, operation: Operation) -> bool {
        self.registers(operation) || self.has_other_interpreter(operation)
    }

    pub fn has_other_interpreter(&self, operation: Operation) -> bool {
        self.interpreters.has_other(self.gvk(), operation)
    }

    /// Whether the reflected statuses may lack fields that Dragoman reads. That is so only if another interpreter wrote
    /// them, since Karmada reflects the whole status where nothing interprets it.
    pub fn is_reflected_in_part(&self) -> bool {
        self.has_other_interpreter(Operation::InterpretStatus)
            && !self.interpreters.asks_us(self.gvk(), Operation::InterpretStatus)
    }

    /// Whether the members keep their own counts, whatever they are sent.
    pub fn keeps_replicas(&self) -> bool {
        let document = Document::of(&self.template);
        Object::new(document.root(), "").and_then(|template| template.keeps_replicas()).unwrap_or(false)
    }

    pub fn work_in(&self, cluster: &str) -> Option<&'a Work> {
        self.works.iter().find(|work| work.cluster() == cluster)
    }

    /// Dragoman's answer about the template.
    pub fn ask(&mut self, operation: Operation, more: Value) -> Option<Answer> {
        let answer = self.registry.ask(operation, &self.template, more);
        self.unless_refused(operation, answer)
    }

    /// Dragoman's answer about a member's object.
    pub fn ask_about(&mut self, member: &Value, operation: Operation) -> Option<Answer> {
        let answer = self.registry.ask(operation, member, json!({}));
        self.unless_refused(operation, answer)
    }

    /// Karmada has no fallback, so a refusal is harm.
    fn unless_refused(&mut self, operation: Operation, answer: Result<Answer, Error>) -> Option<Answer> {
        if let Err(error) = &answer
            && !matches!(error, Error::SharesNotAssigned)
            && !self.found.iter().any(|found| found.detail == error.to_string())
        {
            let summary = format!("Dragoman would refuse {operation}, and Karmada has no fallback");
            self.report(operation, Consequence::Harm, summary, error.to_string());
        }
        answer.ok()
    }

    pub fn report(
        &mut self,
        operation: Operation,
        consequence: Consequence,
        summary: impl Into<String>,
        detail: impl Into<String>,
    ) {
        self.report_from(&[operation], consequence, summary, detail);
    }

    /// For a finding that follows from several answers.
    pub fn report_from(
        &mut self,
        operations: &[Operation],
        consequence: Consequence,
        summary: impl Into<String>,
        detail: impl Into<String>,
    ) {
        let Some(operation) = operations.first() else { return };
        let shadowed_by = operations.iter().find_map(|operation| self.interpreters.shadowing(self.gvk(), *operation));
        let finding = Finding::about(self.binding.template(), *operation, consequence, summary).with_detail(detail);
        self.found.push(Finding { shadowed_by, operations: operations.to_vec(), ..finding });
    }

    /// Reports, once, that the input lacks a member's Work. When all Works were read, a missing one only means that
    /// nothing runs in that member, and is not reported.
    pub fn lacks_work(&mut self, operation: Operation, cluster: &str) {
        const SUMMARY: &str = "the input lacks its Works; add `kubectl get works -A -o yaml`";
        if !self.has_all_works && self.found.iter().all(|found| found.summary != SUMMARY) {
            self.report(operation, Consequence::Unread, SUMMARY, format!("none is in karmada-es-{cluster}"));
        }
    }
}
