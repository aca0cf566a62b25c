//! Operations that lose their interpreter, or go to one whose answers cannot be foreseen.

use super::object::Compared;
use crate::{
    Operation::{self, AggregateStatus, InterpretDependency, InterpretHealth, InterpretStatus, Retain},
    tools::{
        fleet::findings::Consequence::{Change, Unknown},
        karmada::interpreters::Interpreter::{Dragoman, Karmada},
    },
};

pub(super) fn report(object: &mut Compared<'_, '_>) {
    let (transition, binding) = (object.transition, object.binding);
    let mut unanswered = Vec::new();
    for operation in Operation::ALL.into_iter().filter(|operation| transition.changes_hands(*operation)) {
        let Some(before) = transition.before(operation) else { continue };
        let (consequence, summary) = match (transition.after(operation), operation) {
            (Some(Dragoman), _) => continue,
            (Some(after), _) if after.is_foreign() => (Unknown, format!("{after} takes over {operation}")),
            (_, Retain) => (Change, format!("its next update erases what only {before} keeps in the members")),
            (Some(Karmada), AggregateStatus | InterpretStatus) if before.is_foreign() => {
                (Change, format!("Karmada's own rule takes over {operation}"))
            }
            (Some(_), _) => continue,
            (None, InterpretDependency) if binding.spec.propagate_deps => {
                (Change, "what follows it stays as it is, whatever it names or wherever it moves".to_owned())
            }
            (None, InterpretHealth) if binding.fails_over() => {
                (Change, "it always counts as healthy, so it no longer fails over".to_owned())
            }
            (None, _) => {
                unanswered.push(operation);
                continue;
            }
        };
        object.report(operation, consequence, summary, "");
    }
    if let Some(first) = unanswered.first() {
        let names: Vec<_> = unanswered.iter().map(|operation| operation.as_str()).collect();
        let summary = format!("nothing answers {} any more", names.join(", "));
        object.report(*first, Change, summary, "").operations = unanswered.clone();
    }
}
