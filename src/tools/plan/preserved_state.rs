//! The paths by which a failover takes state from a member's status. If one finds nothing, Karmada does not evict.

use serde_json::{Value, json};

use super::entry::Entry;
use crate::{Operation, Registry, handler::Answer, review::Code, tools::karmada::policy::PropagationSpec};

pub(super) fn review(entry: &mut Entry<'_>, spec: &PropagationSpec, registry: &Registry) {
    for state in spec.failover.preserved() {
        let (failover, path) = (state.failover, state.json_path);
        if let Some(cause) = flaw(path, entry, registry) {
            entry.planned.warn(Code::StateNotFound, format!("the {failover} failover's path {path} {cause}"));
        }
        let note = format!("Its {failover} failover passes no state on, since it does not purge directly.");
        if !state.is_passed_on && !entry.planned.notes.contains(&note) {
            entry.planned.notes.push(note);
        }
    }
}

fn flaw(template: &str, entry: &Entry<'_>, registry: &Registry) -> Option<String> {
    let never = |cause: &str| Some(format!("{cause}, so that failover never happens"));
    // Only the first expression is sure to start at the top, since `range` moves the others.
    let Some((_, opened)) = template.split_once('{') else {
        return template
            .starts_with(['.', '$'])
            .then(|| "lacks its braces, so Karmada takes it for plain text".to_owned());
    };
    let Some((expression, _)) = opened.split_once('}') else { return never("lacks its closing brace") };
    let (key, is_last) = first_key(expression)?;
    if ["status", "spec", "metadata"].contains(&key) && !is_last {
        never(&format!("starts inside the status, which has no `{key}`"))
    } else if !entry.planned.is_plain && is_dropped(key, entry, registry) {
        never(&format!("names `{key}`, which is not collected from a {}", entry.planned.kind))
    } else {
        None
    }
}

/// The field with which an expression starts, and whether it ends there. None if it starts with anything else.
fn first_key(expression: &str) -> Option<(&str, bool)> {
    let path = expression.trim().trim_start_matches("range ").trim_start_matches(['$', '@']);
    let (key, rest) = match path.strip_prefix("['") {
        Some(quoted) => quoted.split_once("']")?,
        None => {
            let path = path.strip_prefix('.')?;
            path.split_at_checked(path.find(['.', '[', ' ']).unwrap_or(path.len()))?
        }
    };
    (!key.is_empty() && key.chars().all(char::is_alphanumeric)).then_some((key, rest.is_empty()))
}

/// Whether InterpretStatus leaves this field out, whatever a member has in it.
fn is_dropped(key: &str, entry: &Entry<'_>, registry: &Registry) -> bool {
    let mut copy = entry.manifest.value();
    let generations = json!({"generation": 1, "annotations": {"resourcetemplate.karmada.io/generation": "1"}});
    json_patch::merge(&mut copy, &json!({"metadata": generations, "status": {"observedGeneration": 1}}));
    [json!(1), json!("a"), json!(true), json!({"a": 1}), json!([{"type": "a"}])].into_iter().all(|sample| {
        json_patch::merge(&mut copy, &json!({"status": {key: sample}}));
        let Ok(Answer::Status(status)) = registry.ask(Operation::InterpretStatus, &copy, Value::Null) else {
            return false;
        };
        serde_json::from_str::<Value>(status.get()).is_ok_and(|status| status.get(key).is_none())
    })
}
