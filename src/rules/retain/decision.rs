//! Whoever suspends an object can resume it. So a member's `suspend` must be told from one that the template has dropped.

use super::{note::Note, owners::Owners};
use crate::{Field, Object, rules::generation};

/// What is known of who made the decisions in a member's object.
pub(super) struct Evidence {
    note: Note,
    /// Karmada asks right after anyone else changes a copy, and not after it has created one. So a value that no Retain
    /// has seen is the member's, unless the copy is as it was created, or may be older than a change to the template.
    is_news_from_member: bool,
}

impl Evidence {
    pub fn of(desired: &Object<'_>, observed: &Object<'_>) -> Self {
        let is_as_created = observed.at("metadata.generation").as_int() == Some(1);
        let is_news_from_member = !is_as_created && generation::is_same_template(desired, observed).unwrap_or(true);
        Self { note: Note::of(observed), is_news_from_member }
    }

    /// Whether the value that the member is to be sent at `place` is the member's own decision.
    pub fn is_members(
        &self,
        place: &str,
        desired: Field<'_>,
        observed: Field<'_>,
        owners: Option<&Owners<'_>>,
    ) -> bool {
        let is_noted = self.note.member.contains(place);
        if desired.exists() {
            // Where both have decided alike, the member's decision outlasts the template's.
            return is_noted && desired.same_as(observed);
        }
        if !observed.exists() || self.note.template.contains(place) {
            return false;
        }
        is_noted || owners.map_or(self.is_news_from_member, |owners| !owners.include_karmada())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::testing::{KARMADA, TestRequest};

    const PROFILE: &str = "retain: [{path: [spec.suspend, spec.jobs.*.suspend], unlessSet: decision}]";

    /// A template and its copy, between which Karmada 1.19 goes.
    struct Propagated {
        template: Value,
        member: Value,
    }

    impl Propagated {
        fn created(spec: Value) -> Self {
            let metadata = json!({"annotations": {"resourcetemplate.karmada.io/generation": "1"}});
            let template =
                json!({"apiVersion": "example.org/v1", "kind": "Widget", "metadata": metadata, "spec": spec});
            let mut member = template.clone();
            member["metadata"]["generation"] = 1.into();
            Self { template, member }
        }

        fn edit_template(&mut self, spec: Value) -> &mut Self {
            let generation = &mut self.template["metadata"]["annotations"]["resourcetemplate.karmada.io/generation"];
            *generation = format!("{}0", generation.as_str().unwrap()).into();
            self.edit_override(spec)
        }

        fn edit_override(&mut self, spec: Value) -> &mut Self {
            json_patch::merge(&mut self.template["spec"], &spec);
            self.update()
        }

        fn edit_member(&mut self, spec: Value) -> &mut Self {
            json_patch::merge(&mut self.member, &json!({"metadata": {"generation": 2}, "spec": spec}));
            self.update()
        }

        fn update(&mut self) -> &mut Self {
            let mut desired = json!({"metadata": {"annotations": self.member["metadata"]["annotations"]}});
            json_patch::merge(&mut desired, &self.template);
            let request = TestRequest::widget(PROFILE, "{}").with_value("object", desired);
            self.member = request.with_value("observedObject", self.member.clone()).patched("Retain");
            json_patch::merge(&mut self.member, &json!({"metadata": {"generation": 2, "selfLink": null}}));
            self
        }

        fn is_suspended(&self) -> bool {
            self.member["spec"]["suspend"] == true
        }

        fn note(&mut self) -> &mut Value {
            &mut self.member["metadata"]["annotations"]["dragoman/note"]
        }
    }

    fn suspend() -> Value {
        json!({"suspend": true})
    }

    fn resume() -> Value {
        json!({"suspend": null})
    }

    #[test]
    fn the_template_or_an_override_lifts_its_own_suspension_even_one_from_creation() {
        for edit in [Propagated::edit_template, Propagated::edit_override] {
            assert!(!edit(&mut Propagated::created(suspend()), resume()).is_suspended());
            let mut fleet = Propagated::created(json!({}));
            assert_eq!(*edit(&mut fleet, suspend()).note(), r#"{"v":1,"template":["/spec/suspend"]}"#);
            assert!(!edit(&mut fleet, resume()).is_suspended() && fleet.note().is_null());
        }
    }

    #[test]
    fn a_members_suspension_outlasts_updates_and_the_templates_own_until_the_member_resumes() {
        let mut fleet = Propagated::created(json!({}));
        assert!(fleet.edit_template(json!({"interval": 1})).note().is_null());
        fleet.edit_member(suspend()).edit_template(json!({"interval": 2}));
        assert!(fleet.edit_template(suspend()).edit_template(resume()).is_suspended());
        assert!(!fleet.edit_member(resume()).is_suspended() && fleet.note().is_null());
    }

    #[test]
    fn what_the_template_states_holds_against_the_member_and_is_then_the_templates() {
        let mut fleet = Propagated::created(json!({}));
        assert!(fleet.edit_member(suspend()).edit_template(suspend()).edit_member(resume()).is_suspended());
        assert!(!fleet.edit_template(resume()).is_suspended());
        assert!(!fleet.edit_member(suspend()).edit_template(json!({"suspend": false})).is_suspended());
    }

    #[test]
    fn a_decision_in_a_list_goes_with_its_item_when_the_list_is_reordered() {
        let mut fleet = Propagated::created(json!({"jobs": [{"name": "a", "suspend": true}, {"name": "b"}]}));
        fleet.update().edit_member(json!({"jobs": [{"name": "a", "suspend": true}, {"name": "b", "suspend": true}]}));
        fleet.edit_template(json!({"jobs": [{"name": "b"}, {"name": "a"}]}));
        assert_eq!(fleet.member["spec"]["jobs"], json!([{"name": "b", "suspend": true}, {"name": "a"}]));
    }

    #[test]
    fn a_damaged_note_or_one_of_a_later_version_is_read_as_absent() {
        for note in ["", "{", "[1]", r#"{"v":1,"member":7}"#, r#"{"v":2,"member":["/spec/suspend"]}"#] {
            for (edit, stays) in [
                (Propagated::edit_override as fn(&mut Propagated, Value) -> &mut Propagated, true),
                (Propagated::edit_template, false),
            ] {
                let mut fleet = Propagated::created(json!({}));
                *fleet.edit_member(suspend()).note() = note.into();
                assert_eq!(edit(&mut fleet, json!({"interval": 1})).is_suspended(), stays, "{note}");
            }
        }
    }

    #[test]
    fn without_a_note_the_owner_tells_where_karmada_sends_it() {
        let stays = |managers: &[(&str, &str)]| {
            let changed = "metadata: {annotations: {resourcetemplate.karmada.io/generation: '9'}}";
            TestRequest::widget(PROFILE, changed).retained_from("spec: {a: 1, suspend: true}", managers)["spec"]["suspend"]
                == true
        };
        assert!(stays(&[(KARMADA, "spec: {a: {}}"), ("flux", "spec: {suspend: {}}")]));
        assert!(!stays(&[(KARMADA, "spec: {suspend: {}}")]) && !stays(&[]));
    }
}
