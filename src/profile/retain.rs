//! What a profile has a member keep.

use super::{
    cel::holds,
    format::{Profile, Retained, Switch, Unset},
    scope::Scope,
};
use crate::{
    Keep, Object, Patch, Result,
    rules::retain::{Found, Kept},
};

impl Profile {
    pub fn retain(&self, desired: &Object<'_>, observed: &Object<'_>, patch: &mut Patch) -> Result<()> {
        if let Some(count) = self.replicas.as_ref().and_then(|replicas| replicas.path.as_ref())
            && desired.keeps_replicas()?
        {
            patch.because("the template has the label retain-replicas");
            Kept::new(count, Keep::Always).apply(desired, observed, patch)?;
        }
        self.retain.iter().try_for_each(|retained| retained.apply(desired, observed, patch))
    }
}

impl Retained {
    fn apply(&self, desired: &Object<'_>, observed: &Object<'_>, patch: &mut Patch) -> Result<()> {
        let scope = Scope { observed: **observed, ..Scope::of(desired) };
        let is_for_each = self.when.iter().any(|when| ["item", "key", "value"].iter().any(|name| when.uses(name)));
        let for_all = (!is_for_each).then(|| holds(self.when.as_ref(), &scope)).transpose()?;
        let condition = |Found { item, key, value }: Found<'_>| {
            for_all.map_or_else(|| holds(self.when.as_ref(), &Scope { item, key, value, ..scope }), Ok)
        };
        let (when, reason) = self.rule();
        patch.because(reason);
        if self.exactly {
            patch.immutable();
        }
        if self.exactly && self.when.is_none() {
            patch.unnoted();
        }
        let kept = |path| Kept { path, when, key: &self.key, condition: Some(&condition) };
        self.path.iter().try_for_each(|path| kept(path).apply(desired, observed, patch))
    }

    fn rule(&self) -> (Keep, &'static str) {
        match self.unless_set {
            _ if self.exactly => (Keep::Exactly, "its profile keeps it exactly as it is"),
            None | Some(Switch::Plain(false)) => (Keep::Always, "its profile keeps it"),
            Some(Switch::Plain(true) | Switch::Set(Unset::Default)) => {
                (Keep::WhereUnset, "its profile keeps it while the template leaves it unset")
            }
            Some(Switch::Set(Unset::Decision)) => (Keep::WhereDecided, "it was decided in the member"),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{TestRequest, yaml};

    #[test]
    fn a_member_keeps_what_the_profile_lists() {
        let profile = "
            retain:
            - spec.paused
            - {path: spec.class, unlessSet: true}
            - {path: spec.size, when: has(spec.autoscaler)}
            - spec.pools.*.{id,zone}";
        let observed = "spec: {paused: false, class: b, size: 9, pools: [{name: b, id: 2}, {name: a, id: 1, zone: z}]}";
        let spec = |desired| TestRequest::widget(profile, desired).retained(observed)["spec"].take();
        assert_eq!(spec("spec: {paused: true, class: a, size: 1}"), yaml("{paused: false, class: a, size: 1}"));
        assert_eq!(
            spec("spec: {autoscaler: {}, pools: [{name: a}]}"),
            yaml("{autoscaler: {}, paused: false, class: b, size: 9, pools: [{name: a, id: 1, zone: z}]}")
        );
    }

    #[test]
    fn when_judges_each_item_by_the_templates_entry_and_the_members_value() {
        let sizes = |rule: &str| {
            let widget =
                TestRequest::widget(&format!("retain: [{rule}]"), "spec: {pools: [{name: a, auto: true}, {name: b}]}");
            let sent = widget.retained("spec: {pools: [{name: b, size: 2}, {name: a, size: 1}, {name: c, size: 3}]}");
            sent["spec"]["pools"]
                .as_array()
                .unwrap()
                .iter()
                .filter_map(|pool| pool["size"].as_i64())
                .collect::<Vec<_>>()
        };
        assert_eq!(sizes("{path: spec.pools.*.size, when: item.auto}"), [1]);
        assert_eq!(sizes("{path: spec.pools.*.size, when: value > 1}"), [2]);
        assert_eq!(sizes("{path: spec.pools.*.size, when: key == '1'}"), [2]);
        assert_eq!(sizes("{path: 'spec.pools[name=c]', when: item.size == 3}"), [3]);
        assert_eq!(sizes("{path: 'spec.pools[name=c]', when: item.size == 4}"), [0; 0]);
    }

    #[test]
    fn a_field_that_is_kept_exactly_is_also_removed_where_the_member_lacks_it() {
        let widget = TestRequest::widget("retain: [{path: 'spec.{a,b}', exactly: true}]", "spec: {a: 1, b: 1}");
        let answer = widget.with("observedObject", "spec: {a: 2}").patched("Retain");
        assert!(answer["spec"] == yaml("a: 2") && answer["metadata"].is_null(), "{answer}");
    }

    #[test]
    fn a_last_wildcard_that_keeps_exactly_covers_the_keys_of_both() {
        let profile = "retain: [{path: spec.*, exactly: true, when: key != 'stop'}]";
        let widget = TestRequest::widget(profile, "spec: {stop: true, edited: 2, added: 1}");
        assert_eq!(
            widget.retained("spec: {edited: 1, dropped: 1}")["spec"],
            yaml("{stop: true, edited: 1, dropped: 1}")
        );
    }
}
