//! The edits of a template that a member never gets, since it would refuse them.

use serde_json::Value;

use super::status::is_alike;
use crate::{
    Field,
    json::{Explanation, seconds},
};

/// The pointers at which the template states one thing, and the member keeps another that cannot change.
pub(super) fn fields(kept: &[Explanation], desired: &Value, update: &Value) -> Vec<String> {
    let is_overruled = |kept: &&Explanation| {
        let [stated, sent] = [desired, update].map(|object| kept.path.resolve(object).unwrap_or(&Value::Null));
        kept.is_immutable && !is_within(stated, sent)
    };
    kept.iter().filter(is_overruled).map(|kept| kept.path.to_string()).collect()
}

/// A member's object has defaults and injected items besides, and writes amounts in its own way.
fn is_within(stated: &Value, present: &Value) -> bool {
    let amount = |value: &Value| Field::reading(value, |field| field.amount().ok().flatten());
    let duration = |value: &Value| value.as_str().and_then(seconds);
    match (stated, present) {
        _ if stated == present || is_alike(stated, &Value::Null) => true,
        (Value::Object(entries), _) => entries.iter().all(|(key, value)| is_within(value, &present[key])),
        (Value::Array(ours), Value::Array(theirs)) => {
            ours.iter().all(|item| theirs.iter().any(|other| is_within(item, other)))
        }
        _ => {
            amount(stated).is_some_and(|stated| Some(stated) == amount(present))
                || duration(stated).is_some_and(|stated| Some(stated) == duration(present))
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::{Operation, Registry, handler::Answer, json::patched, testing::yaml};

    fn unapplied(desired: &str, observed: &str) -> Vec<String> {
        let [desired, observed] = [desired, observed]
            .map(|spec| yaml(&format!("{{apiVersion: tekton.dev/v1, kind: PipelineRun, spec: {spec}}}")));
        let answer = Registry::builtin().unwrap().ask(Operation::Retain, &desired, json!({"observedObject": observed}));
        let Ok(Answer::Patch(change)) = answer else { panic!("{answer:?}") };
        super::fields(&change.explanations, &desired, &patched(&desired, &change.operations).unwrap())
    }

    #[test]
    fn a_changed_or_an_added_value_is_not_applied() {
        assert_eq!(
            unapplied("{params: [{name: a, value: new}], managedBy: x}", "{params: [{name: a, value: old}]}"),
            ["/spec/managedBy", "/spec/params/0/value"]
        );
    }

    #[test]
    fn defaults_injected_items_and_other_spellings_are_no_edits() {
        let observed =
            "{timeouts: {pipeline: 30m0s, tasks: 1h}, podTemplate: {env: [{name: B}, {name: A}], cpu: 500m}}";
        assert!(
            unapplied("{timeouts: {pipeline: 30m}, podTemplate: {env: [{name: A}], cpu: '0.5'}}", observed).is_empty()
        );
    }
}
