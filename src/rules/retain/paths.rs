//! Keeping a member's values at the paths that a kind or a user names.

use super::{owners::Owners, pairing::ItemKey};
use crate::{
    Field, Object, Patch, Result,
    json::{Path, Step},
};

/// When the member's value is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Keep {
    /// Whenever it has one.
    Always,
    /// Whenever it has one that is not zero or empty.
    Assigned,
    /// Only where the template has none, and never one that Karmada wrote.
    WhereUnset,
    /// Only where the template has none or an empty one, and never one that Karmada wrote.
    WhereEmpty,
    /// Only where the template has this text in place of a value.
    Over(&'static str),
    /// Always, and where the member has none, the template's is removed. This suits a field that cannot change.
    Exactly,
}

impl Patch {
    /// Keeps the member's values at a path such as `spec.clusterIP` or `webhooks.*.clientConfig.caBundle`.
    ///
    /// A wildcard pairs the entries that both objects have: a map's by key, and a list's by the field that tells them
    /// apart, which is usually `name`.
    pub fn keep(&mut self, path: &str, when: Keep, desired: &Object<'_>, observed: &Object<'_>) -> Result<()> {
        let path = path.parse().map_err(|bad| desired.invalid(bad))?;
        Kept { path: &path, when, key: &[] }.apply(desired, observed, self)
    }
}

/// A path at which a member's values are kept.
#[derive(Clone, Copy)]
pub(crate) struct Kept<'p> {
    pub path: &'p Path,
    pub when: Keep,
    /// The fields that tell apart the items under a wildcard, if they are stated.
    pub key: &'p [String],
}

impl Kept<'_> {
    pub fn apply(self, desired: &Object<'_>, observed: &Object<'_>, patch: &mut Patch) -> Result<()> {
        let mut walk = Walk { kept: self, patch, keys: Vec::new() };
        walk.descend(self.path.steps(), **desired, **observed, Owners::of(observed).as_ref())
    }
}

struct Walk<'p> {
    kept: Kept<'p>,
    patch: &'p mut Patch,
    /// The way from the root of the desired object to here.
    keys: Vec<String>,
}

impl Walk<'_> {
    /// `owners` are those of `observed`, if they are known.
    fn descend(
        &mut self,
        steps: &[Step],
        desired: Field<'_>,
        observed: Field<'_>,
        owners: Option<&Owners<'_>>,
    ) -> Result<()> {
        let Some((step, rest)) = steps.split_first() else { return self.arrive(desired, observed, owners) };
        if desired.is_list() || observed.is_list() {
            return self.descend_list(step, rest, desired, observed, owners);
        }
        let mut enter = |key: &str| {
            let owners = owners.filter(|owners| owners.records_parts()).map(|owners| owners.of_field(key));
            self.enter(key.to_owned(), rest, desired.get(key), observed.get(key), owners.as_ref())
        };
        match step {
            Step::Key(key) => enter(key),
            Step::Every => desired.children().try_for_each(|(key, _)| enter(key)),
            Step::Pick(_) => Ok(()),
        }
    }

    /// An item that the template's list lacks has no place to go.
    fn descend_list(
        &mut self,
        step: &Step,
        rest: &[Step],
        desired: Field<'_>,
        observed: Field<'_>,
        owners: Option<&Owners<'_>>,
    ) -> Result<()> {
        if !(desired.is_list() && observed.is_list()) {
            return Ok(());
        }
        let items = owners.and_then(Owners::of_items);
        let pairs: Vec<(usize, usize)> = match step {
            Step::Key(key) => key.parse().ok().map(|position| (position, position)).into_iter().collect(),
            Step::Pick(_) => Vec::new(),
            Step::Every => {
                let stated = Some(ItemKey::of(self.kept.key)).filter(|key| !key.0.is_empty() && key.fits(observed));
                let key = stated.or_else(|| items.as_ref().map(|items| items.key.clone()));
                let key = key.unwrap_or_else(|| ItemKey::guess([desired, observed], rest.first().and_then(Step::key)));
                let partners = key.pair(desired, observed)?.into_iter().enumerate();
                partners.filter_map(|(ours, theirs)| Some((ours, theirs?))).collect()
            }
        };
        for (position, theirs) in pairs {
            let (ours, theirs) = (desired.item(position), observed.item(theirs));
            if ours.exists() && theirs.exists() {
                let owners = items.as_ref().map(|items| items.of(theirs)).transpose()?;
                self.enter(position.to_string(), rest, ours, theirs, owners.as_ref())?;
            }
        }
        Ok(())
    }

    fn enter(
        &mut self,
        key: String,
        steps: &[Step],
        desired: Field<'_>,
        observed: Field<'_>,
        owners: Option<&Owners<'_>>,
    ) -> Result<()> {
        if observed.exists() || self.kept.when == Keep::Exactly {
            self.keys.push(key);
            self.descend(steps, desired, observed, owners)?;
            self.keys.pop();
        }
        Ok(())
    }

    fn arrive(&mut self, desired: Field<'_>, observed: Field<'_>, owners: Option<&Owners<'_>>) -> Result<()> {
        // What Karmada wrote came from an earlier template, and the present one has dropped it.
        let is_members_own = || !owners.is_some_and(|owners| owners.iter().any(|owner| owner.is_karmada));
        let is_kept = match self.kept.when {
            Keep::Always | Keep::Exactly => true,
            Keep::Assigned => !observed.is_empty(),
            Keep::WhereUnset => !desired.exists() && is_members_own(),
            Keep::WhereEmpty => desired.is_empty() && is_members_own(),
            Keep::Over(placeholder) => desired.as_str() == Some(placeholder),
        };
        match observed.exists() {
            _ if !is_kept => {}
            true => self.patch.set(&self.keys, observed.to_value()?),
            false => self.patch.remove(&self.keys),
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{KARMADA, TestRequest, yaml};

    fn pools(rule: &str, desired: &str, observed: &str) -> serde_json::Value {
        let widget = TestRequest::widget(&format!("retain: [{rule}]"), &format!("spec: {{pools: {desired}}}"));
        widget.retained(&format!("spec: {{pools: {observed}}}"))["spec"]["pools"].take()
    }

    #[test]
    fn items_pair_by_the_key_that_the_profile_names() {
        let observed = "[{name: a, zone: east, size: 200}, {name: a, zone: west, size: 2}]";
        assert_eq!(
            pools("{path: spec.pools.*.size, key: zone}", "[{name: a, zone: west}, {name: a, zone: south}]", observed),
            yaml("[{name: a, zone: west, size: 2}, {name: a, zone: south}]")
        );
    }

    #[test]
    fn without_a_stated_key_items_of_different_identities_still_never_pair() {
        for key in ["name", "groupName", "id", "poolID"] {
            let observed = format!("[{{{key}: cpu, size: 200}}, {{{key}: gpu, size: 2}}]");
            assert_eq!(
                pools("spec.pools.*.size", &format!("[{{{key}: gpu}}, {{{key}: new}}]"), &observed),
                yaml(&format!("[{{{key}: gpu, size: 2}}, {{{key}: new}}]"))
            );
        }
    }

    #[test]
    fn an_item_without_a_key_pairs_with_the_one_in_its_place_unless_the_template_names_that() {
        let observed = "[{name: made0, size: 1}, {name: b, size: 2}]";
        assert_eq!(
            pools("spec.pools.*.size", "[{}, {}, {name: b}]", observed),
            yaml("[{size: 1}, {}, {name: b, size: 2}]")
        );
        assert_eq!(pools("spec.pools.*.diskName", "[{diskName: a}]", "[{diskName: b}]"), yaml("[{diskName: b}]"));
    }

    #[test]
    fn an_unset_field_is_kept_unless_karmada_wrote_it() {
        let kept = |managers: &[(&str, &str)]| {
            let profile = "retain: [{path: [spec.suspend, spec.tasks.*.retries], unlessSet: true}]";
            let widget = TestRequest::widget(profile, "spec: {tasks: [{name: a}]}");
            widget.retained_from("spec: {suspend: true, tasks: [{name: a, retries: 3}]}", managers)["spec"].take()
        };
        let (resumed, suspended) =
            ("{tasks: [{name: a, retries: 3}]}", "{suspend: true, tasks: [{name: a, retries: 3}]}");
        assert_eq!(kept(&[(KARMADA, "spec: {suspend: {}, tasks: {}}")]), yaml(resumed));
        assert_eq!(kept(&[(KARMADA, "spec: {tasks: {}}"), ("flux", "spec: {suspend: {}}")]), yaml(suspended));
        assert_eq!(kept(&[]), yaml(suspended));
        assert_eq!(
            kept(&[(KARMADA, "spec: {suspend: {}, tasks: {name=a: {retries: {}}}}")]),
            yaml("tasks: [{name: a}]")
        );
    }
}
