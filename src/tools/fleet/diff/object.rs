//! One propagated object, while its answers are compared.

use serde_json::{Value, json};

use super::{
    answers::{self, Answers, Reply, Unanswered},
    comparison::Comparison,
    observed::Sight,
    versions,
};
use crate::{
    Object,
    Operation::{
        self, AggregateStatus, InterpretComponent, InterpretDependency, InterpretHealth, InterpretReplica,
        InterpretStatus, Retain, ReviseReplica,
    },
    gvk::Gvk,
    json::Document,
    karmada_alone::BuiltIn,
    tools::{
        fleet::{
            findings::{Cause, Consequence, Finding},
            source::Source,
        },
        karmada::{
            binding::{Binding, Work},
            interpreters::{Interpreter, Interpreters, Lineup},
        },
    },
};

/// The operations whose comparison takes the template. Retain would take the member's own object.
pub(super) const OF_TEMPLATES: [Operation; 7] = [
    InterpretReplica,
    InterpretComponent,
    ReviseReplica,
    AggregateStatus,
    InterpretStatus,
    InterpretHealth,
    InterpretDependency,
];
/// Those whose comparison takes each member's copy.
pub(super) const OF_MEMBERS: [Operation; 5] =
    [InterpretReplica, InterpretComponent, ReviseReplica, InterpretStatus, InterpretHealth];

/// Who answers for a kind before a change, and who after it.
#[derive(Clone, Copy)]
pub(super) struct Transition<'a> {
    interpreters: &'a Interpreters,
    next: Lineup<'a>,
    pub gvk: Gvk<'a>,
}

pub(super) struct Compared<'c, 'a> {
    pub comparison: &'c Comparison<'a>,
    pub binding: &'a Binding,
    /// Null if it was not read.
    pub template: Value,
    pub works: &'a [Work],
    pub transition: Transition<'a>,
    pub answers: Answers<'c>,
    pub found: Vec<Finding>,
    /// Whether any member's count has been found to change.
    pub is_resized: bool,
}

impl<'a> Transition<'a> {
    pub fn new(interpreters: &'a Interpreters, next: Lineup<'a>, gvk: Gvk<'a>) -> Self {
        Self { interpreters, next, gvk }
    }

    pub fn before(self, operation: Operation) -> Option<Interpreter<'a>> {
        self.interpreters.today().who(self.gvk, operation)
    }

    pub fn after(self, operation: Operation) -> Option<Interpreter<'a>> {
        self.next.who(self.gvk, operation)
    }

    pub fn changes_hands(self, operation: Operation) -> bool {
        self.before(operation) != self.after(operation)
    }

    pub fn asks_dragoman(self, operation: Operation) -> bool {
        self.next.asks_dragoman(self.gvk, operation)
    }

    /// Whether the answer may differ from the one in force. Dragoman's may, under another version, profile or flag.
    pub fn moves(self, operation: Operation) -> bool {
        self.changes_hands(operation) || self.asks_dragoman(operation)
    }

    /// Karmada's own interpreter, if that takes the operation over.
    pub fn returns_to(self, operation: Operation) -> Option<&'static BuiltIn> {
        let returns = self.changes_hands(operation) && self.after(operation) == Some(Interpreter::Karmada);
        self.interpreters.built_in(self.gvk, operation).filter(|_| returns)
    }

    /// Says where the comparison rests on Karmada's release.
    pub fn doubts(self) -> impl Iterator<Item = String> {
        let involves_karmada = move |operation: &Operation| {
            self.changes_hands(*operation)
                && [self.before(*operation), self.after(*operation)].contains(&Some(Interpreter::Karmada))
        };
        let doubted = Operation::ALL.into_iter().filter(involves_karmada);
        doubted.filter_map(move |operation| self.interpreters.doubt(self.gvk, operation))
    }
}

impl<'a> Compared<'_, 'a> {
    /// Whether harm cannot be ruled out without the template.
    pub fn needs_template(&self) -> bool {
        let (transition, spec) = (self.transition, &self.binding.spec);
        let matters = |operation| match operation {
            InterpretReplica | InterpretComponent => spec.placement.is_some(),
            InterpretDependency => spec.propagate_deps,
            _ => false,
        };
        let is_asked = |operation| matters(operation) && transition.returns_to(operation).is_some();
        OF_TEMPLATES.into_iter().any(|operation| transition.asks_dragoman(operation) || is_asked(operation))
    }

    /// Whether the reflected statuses may lack fields that Dragoman reads. That is so only if another interpreter wrote
    /// them, since Karmada reflects the whole status where nothing interprets it.
    pub fn is_reflected_in_part(&self) -> bool {
        self.transition.before(InterpretStatus).is_some_and(|interpreter| interpreter != Interpreter::Dragoman)
    }

    /// Whether the members keep their own counts, whatever they are sent, while this interpreter answers Retain.
    pub fn keeps_replicas(&self, retaining: Option<Interpreter<'_>>) -> bool {
        let honours_label = match retaining {
            Some(Interpreter::Karmada) => self.transition.gvk.is("apps", "Deployment"),
            other => other.is_some(),
        };
        let document = Document::of(&self.template);
        honours_label && Object::new(document.root(), "").and_then(|object| object.keeps_replicas()).unwrap_or(false)
    }

    pub fn work_in(&self, cluster: &str) -> Option<&'a Work> {
        self.works.iter().find(|work| work.cluster() == cluster)
    }

    pub fn sight_in(&self, cluster: &str) -> Sight<'a> {
        self.comparison.observed.of(self.binding.template(), cluster)
    }

    /// The next interpreter's answer about the template.
    pub fn ask(&mut self, operation: Operation, more: Value) -> Option<Reply> {
        let reply = self.reply(&self.template, operation, more);
        self.unless_refused(operation, reply)
    }

    /// The next interpreter's answer about a member's object.
    pub fn ask_about(&mut self, copy: &Value, operation: Operation, more: Value) -> Option<Reply> {
        let reply = self.reply(copy, operation, more);
        self.unless_refused(operation, reply)
    }

    /// An answer is not known where it stays with another interpreter, or goes to a user's.
    fn reply(&self, object: &Value, operation: Operation, more: Value) -> Result<Reply, Unanswered> {
        if self.transition.asks_dragoman(operation) {
            return self.answers.ask(operation, object, more);
        }
        let built_in = self.transition.returns_to(operation);
        built_in.and_then(|built_in| answers::of_karmada(built_in, operation, object, more)).ok_or(Unanswered::NotKnown)
    }

    /// Karmada has no fallback, so a refusal is harm.
    fn unless_refused(&mut self, operation: Operation, reply: Result<Reply, Unanswered>) -> Option<Reply> {
        if let Err(Unanswered::Refused(error)) = &reply {
            let summary = format!("Dragoman would refuse {operation}, and Karmada has no fallback");
            if self.found.iter().all(|found| found.summary != summary) {
                let explained = |error| versions::explained(self.comparison, &self.template, error);
                let explanation = error.as_ref().map(explained).unwrap_or_default();
                let refusal = self.report(operation, Consequence::Harm, summary, "");
                refusal.explain(explanation);
                refusal.cause = Cause::Refusal;
            }
        }
        reply.ok()
    }

    pub fn report(
        &mut self,
        operation: Operation,
        consequence: Consequence,
        summary: impl Into<String>,
        detail: impl Into<String>,
    ) -> &mut Finding {
        let finding = Finding::about(self.binding.template(), operation, consequence, summary).with_detail(detail);
        self.found.push_mut(finding)
    }

    /// Reports, once, that files lack a member's Work. On a server, that only means that nothing runs in the member.
    pub fn lacks_work(&mut self, operation: Operation, cluster: &str) {
        const SUMMARY: &str = "the input lacks its Works; add `kubectl get works -A -o yaml`";
        let is_from_files = matches!(self.comparison.fleet.source, Source::Files(_));
        if is_from_files && self.found.iter().all(|found| found.summary != SUMMARY) {
            self.report(operation, Consequence::Unread, SUMMARY, format!("none is in karmada-es-{cluster}"));
        }
    }

    /// Where the members' objects are not read, a copy stands in for its own, which shows a refusal and no more.
    pub fn try_retain(&mut self) {
        if let Some(work) = self.works.first().filter(|_| self.transition.asks_dragoman(Retain)) {
            let copy = work.manifest();
            self.ask_about(&copy, Retain, json!({"observedObject": copy}));
        }
    }
}
