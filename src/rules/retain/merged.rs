//! Before each Retain, Karmada copies the member's labels and annotations into the object that it asks about.
//! A retry uses that object again, so it would write back an entry that the member has changed or removed meanwhile.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::note;
use crate::{Object, Patch, Result, json::apply};

/// Each map, with the annotation in which Karmada lists the template's own keys of it.
const MAPS: [(&str, &str); 2] = [
    ("labels", "resourcetemplate.karmada.io/managed-labels"),
    ("annotations", "resourcetemplate.karmada.io/managed-annotations"),
];

/// The object with the member's present entries, if it holds any from an earlier object of the member.
pub(super) fn renewed(asked: &Object<'_>, observed: &Object<'_>) -> Result<Option<Value>> {
    let mut patch = Patch::new();
    let mut is_stale = false;
    for (map, record) in MAPS {
        if !asked.annotation(record).exists() {
            continue;
        }
        let own_keys: BTreeSet<_> = asked.annotation_list(record)?.collect();
        let mut present: BTreeMap<_, _> = observed.get("metadata").get(map).entries()?.collect();
        for key_of_earlier_template in observed.annotation_list(record)? {
            present.remove(key_of_earlier_template);
        }
        for (key, value) in asked.get("metadata").get(map).entries()? {
            let present = present.get(key).and_then(|value| value.as_str());
            if value.as_str() == present || own_keys.contains(key) || is_karmadas(key) || key == note::ANNOTATION {
                continue;
            }
            is_stale = true;
            match present {
                Some(present) => patch.set(&["metadata", map, key], present),
                None => patch.remove(&["metadata", map, key]),
            }
        }
    }
    if !is_stale {
        return Ok(None);
    }
    let mut object = asked.to_value()?;
    apply(&mut object, &patch.operations(**asked)?.list)?;
    Ok(Some(object))
}

/// Karmada finds its copies by these, so they stay even if a list should lack one.
fn is_karmadas(key: &str) -> bool {
    key.split_once('/').is_some_and(|(domain, _)| domain.ends_with("karmada.io"))
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use crate::testing::{TestRequest, yaml};

    const LISTS: &str = "resourcetemplate.karmada.io/managed-labels: 'app,tier', resourcetemplate.karmada.io/managed-annotations: owner";

    fn sent(desired: &str, observed: &str) -> Value {
        let request = TestRequest::widget("", &format!("metadata: {desired}"));
        request.retained(&format!("metadata: {observed}"))["metadata"].take()
    }

    #[test]
    fn a_retry_does_not_mark_a_job_as_stopping_again() {
        let desired = format!("{{annotations: {{{LISTS}, owner: a, kueue.x-k8s.io/stopping: 'true'}}}}");
        for observed in ["{annotations: {owner: b}}", "{name: a}"] {
            assert_eq!(sent(&desired, observed)["annotations"], yaml(&format!("{{{LISTS}, owner: a}}")));
        }
    }

    #[test]
    fn a_retry_has_the_members_present_labels_beside_the_templates_and_karmadas() {
        let labels = "{app: new, tier: new, karmada.io/managed: 'true', revision: '1', draining: 'true'}";
        let desired = format!("{{annotations: {{{LISTS}}}, labels: {labels}}}");
        assert_eq!(
            sent(&desired, "{labels: {app: old, revision: '2'}}")["labels"],
            yaml("{app: new, tier: new, karmada.io/managed: 'true', revision: '2'}")
        );
    }

    #[test]
    fn an_entry_that_the_member_has_from_an_earlier_template_goes() {
        let desired = format!("{{annotations: {{{LISTS}}}, labels: {{app: new, team: a}}}}");
        let observed = "{annotations: {resourcetemplate.karmada.io/managed-labels: team}, labels: {team: a}}";
        assert_eq!(sent(&desired, observed)["labels"], yaml("{app: new}"));
    }

    #[test]
    fn without_karmadas_lists_every_entry_is_the_templates() {
        assert_eq!(
            sent("{labels: {app: new, tier: new}}", "{labels: {app: old}}")["labels"],
            yaml("{app: new, tier: new}")
        );
    }
}
