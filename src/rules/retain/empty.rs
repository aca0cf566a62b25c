//! An operator that writes its object back through Go types leaves empty values in the spec, such as KEDA's `rollout: {}`.
//! An update that only dropped them would raise the generation, and KEDA would then replace its running Jobs.

use crate::{Field, Object, Patch, Result};

/// Takes the member's spec if empty values are all that it has more. It is right only while the template is unchanged,
/// since an empty value that a user removes may have had a meaning.
pub(super) fn retain(desired: &Object<'_>, observed: &Object<'_>, patch: &mut Patch) -> Result<()> {
    let (desired, observed) = (desired.get("spec"), observed.get("spec"));
    if observed.exists() && adds_only_empty_values(desired, observed) {
        patch
            .because("it is empty, and nothing else in the spec differs")
            .unnoted()
            .set(&["spec"], observed.to_value()?);
    }
    Ok(())
}

fn adds_only_empty_values(desired: Field<'_>, observed: Field<'_>) -> bool {
    if observed.is_object() && (desired.is_object() || !desired.exists()) {
        // An empty selector selects everything, and an absent one nothing.
        let is_new_selector = |key: &str| key.ends_with("Selector") && !desired.get(key).exists();
        desired.children().all(|(key, ours)| !ours.exists() || observed.get(key).exists())
            && observed
                .children()
                .all(|(key, theirs)| !is_new_selector(key) && adds_only_empty_values(desired.get(key), theirs))
    } else if observed.is_list() && desired.is_list() {
        let mut items = desired.children().zip(observed.children());
        desired.len() == observed.len() && items.all(|((_, ours), (_, theirs))| adds_only_empty_values(ours, theirs))
    } else if desired.exists() {
        desired.same_as(observed)
    } else {
        // A 0 or a false is often a choice.
        observed.is_empty() && observed.as_int().is_none() && observed.as_bool().is_none()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use crate::testing::{TestRequest, yaml};

    fn sent(generation: u32, desired: &str, observed: &str) -> Value {
        let object = |generation: u32, spec: &str| {
            format!(
                "{{metadata: {{annotations: {{resourcetemplate.karmada.io/generation: '{generation}'}}}}, spec: {spec}}}"
            )
        };
        TestRequest::widget("retain: [spec.kept]", &object(generation, desired)).retained(&object(1, observed))["spec"]
            .take()
    }

    #[test]
    fn empty_values_alone_cause_no_update() {
        let observed =
            "{kept: 1, rollout: {}, l: [{name: a, resources: {}, args: []}], pod: {metadata: {name: '', at: null}}}";
        assert_eq!(sent(1, "{l: [{name: a}]}", observed), yaml(observed));
    }

    #[test]
    fn they_go_with_any_other_change_and_whenever_the_template_has_changed() {
        assert_eq!(sent(2, "{a: 1}", "{a: 1, canary: {}}"), yaml("a: 1"));
        assert_eq!(sent(1, "{volume: {secret: a}}", "{volume: {emptyDir: {}}}"), yaml("volume: {secret: a}"));
        assert_eq!(sent(1, "{a: 1}", "{a: 2, rollout: {}}"), yaml("a: 1"));
    }

    #[test]
    fn a_zero_a_false_an_empty_selector_and_an_empty_item_are_not_empty_values() {
        for more in ["size: 0", "on: false", "namespaceSelector: {}", "steps: [{}]"] {
            assert_eq!(sent(1, "{a: 1}", &format!("{{a: 1, {more}}}")), yaml("a: 1"));
        }
    }
}
