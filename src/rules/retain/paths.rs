//! Keeping a member's values at the paths that a kind or a user names.

use json_patch::jsonptr::PointerBuf;

use super::{
    decision::Evidence,
    owners::{ItemOwners, Owners},
    pairing::{ItemKey, Order},
};
use crate::{
    Field, Object, Patch, Result,
    json::{Path, Pick, Step},
};

/// When the member's value is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Keep {
    /// Whenever it has one.
    Always,
    /// Whenever it has one that is not zero or empty.
    Assigned,
    /// Only where the template has none, and never one that Karmada is known to have written. This suits a default.
    WhereUnset,
    /// Only where the template has none or an empty one, and never one that Karmada is known to have written.
    WhereEmpty,
    /// Only where the template has this text in place of a value.
    Over(&'static str),
    /// Always, and where the member has none, the template's is removed. This suits a field that cannot change.
    Exactly,
    /// Only where the template has none, and the value is known to have been set in the member. This suits a suspension.
    WhereDecided,
}

impl Patch {
    /// Keeps the member's values at a path such as `spec.clusterIP` or `webhooks.*.clientConfig.caBundle`.
    ///
    /// A wildcard pairs the entries that both objects have: a map's by key, and a list's by the field that tells them
    /// apart, which is usually `name`. An item that the path names, as in `containers[name=mesh]`, is put back in its
    /// place if the template lacks it.
    pub fn keep(&mut self, path: &str, when: Keep, desired: &Object<'_>, observed: &Object<'_>) -> Result<()> {
        let path = path.parse().map_err(|bad| desired.invalid(bad))?;
        Kept::new(&path, when).apply(desired, observed, self)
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

impl<'p> Kept<'p> {
    pub fn new(path: &'p Path, when: Keep) -> Self {
        Self { path, when, key: &[] }
    }

    pub fn apply(self, desired: &Object<'_>, observed: &Object<'_>, patch: &mut Patch) -> Result<()> {
        let evidence = (self.when == Keep::WhereDecided).then(|| Evidence::of(desired, observed));
        let mut walk = Walk { kept: self, evidence, patch, keys: Vec::new(), place: Vec::new() };
        walk.descend(self.path.steps(), **desired, **observed, Owners::of(observed).as_ref())
    }
}

struct Walk<'p> {
    kept: Kept<'p>,
    /// For a decision.
    evidence: Option<Evidence>,
    patch: &'p mut Patch,
    /// The way from the root of the desired object to here.
    keys: Vec<String>,
    /// The same, with each item's identity for its position, so that it stays when a list is reordered.
    place: Vec<String>,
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
        let is_in_list = desired.is_list() || observed.is_list();
        let mut enter = |key: &str| {
            let owners = owners.filter(|owners| owners.records_parts()).map(|owners| owners.of_field(key));
            self.enter([key.to_owned(), key.to_owned()], rest, desired.get(key), observed.get(key), owners.as_ref())
        };
        match step {
            Step::Key(key) if !is_in_list => enter(key),
            Step::Every if !is_in_list => desired.children().try_for_each(|(key, _)| enter(key)),
            _ => self.descend_list(step, rest, desired, observed, owners.and_then(Owners::of_items).as_ref()),
        }
    }

    fn descend_list(
        &mut self,
        step: &Step,
        rest: &[Step],
        desired: Field<'_>,
        observed: Field<'_>,
        items: Option<&ItemOwners<'_>>,
    ) -> Result<()> {
        // The template's positions mean nothing in a list that an earlier rule has replaced.
        let is_replaced = step.key().is_none() && self.patch.replaces(&self.keys);
        if is_replaced || !observed.is_list() || desired.exists() && !desired.is_list() {
            return Ok(());
        }
        let (key, pairs): (_, Vec<(usize, usize)>) = match step {
            Step::Key(key) => (None, key.parse().ok().map(|position| (position, position)).into_iter().collect()),
            Step::Every => {
                let stated = Some(ItemKey::of(self.kept.key)).filter(|key| !key.0.is_empty() && key.fits(observed));
                let key = stated.or_else(|| items.map(|items| items.key.clone()));
                let key = key.unwrap_or_else(|| ItemKey::guess([desired, observed], rest.first().and_then(Step::key)));
                let partners = key.pair(desired, observed)?;
                (Some(key), paired(partners).collect())
            }
            Step::Pick(pick) => {
                let partners = pair_around(pick, desired, observed)?;
                if rest.is_empty() {
                    self.put_back(pick, Order::new(partners.clone(), observed), observed, items)?;
                }
                let picked = paired(partners).filter(|(ours, _)| desired.item(*ours).is_picked_by(pick));
                (Some(ItemKey::of(&[&pick.field])), picked.collect())
            }
        };
        for (position, theirs) in pairs {
            let (ours, theirs) = (desired.item(position), observed.item(theirs));
            if ours.exists() && theirs.exists() {
                let owners = items.map(|items| items.of(theirs)).transpose()?;
                let key = key.as_ref().filter(|key| self.evidence.is_some() && key.is_stated(ours));
                let identity = key.map_or(Ok(position.to_string()), |key| key.identity(ours))?;
                self.enter([position.to_string(), identity], rest, ours, theirs, owners.as_ref())?;
            }
        }
        Ok(())
    }

    /// Adds the picked items that the template's list lacks.
    fn put_back(
        &mut self,
        pick: &Pick,
        mut order: Order,
        list: Field<'_>,
        items: Option<&ItemOwners<'_>>,
    ) -> Result<()> {
        for (from, (_, item)) in list.children().enumerate() {
            if order.partner(from).is_some() {
                continue;
            }
            if !item.is_picked_by(pick) {
                order.pass();
                continue;
            }
            self.place.push(ItemKey::of(&[&pick.field]).identity(item)?);
            if self.is_kept(item.absent(), item, items.map(|items| items.of(item)).transpose()?.as_ref()) {
                self.patch.insert(&self.keys, order.place(), from, item.to_value()?);
            }
            self.place.pop();
        }
        Ok(())
    }

    fn enter(
        &mut self,
        [key, identity]: [String; 2],
        steps: &[Step],
        desired: Field<'_>,
        observed: Field<'_>,
        owners: Option<&Owners<'_>>,
    ) -> Result<()> {
        if observed.exists() || matches!(self.kept.when, Keep::Exactly | Keep::WhereDecided) {
            self.keys.push(key);
            self.place.push(identity);
            self.descend(steps, desired, observed, owners)?;
            self.keys.pop();
            self.place.pop();
        }
        Ok(())
    }

    fn arrive(&mut self, desired: Field<'_>, observed: Field<'_>, owners: Option<&Owners<'_>>) -> Result<()> {
        match observed.exists() {
            _ if !self.is_kept(desired, observed, owners) => {}
            true => self.patch.set(&self.keys, observed.to_value()?),
            false => self.patch.remove(&self.keys),
        }
        Ok(())
    }

    fn is_kept(&mut self, desired: Field<'_>, observed: Field<'_>, owners: Option<&Owners<'_>>) -> bool {
        // What Karmada wrote came from an earlier template, and the present one has dropped it.
        let is_members_own = || !owners.is_some_and(Owners::include_karmada);
        match self.kept.when {
            Keep::Always | Keep::Exactly => true,
            Keep::Assigned => !observed.is_empty(),
            Keep::WhereUnset => !desired.exists() && is_members_own(),
            Keep::WhereEmpty => desired.is_empty() && is_members_own(),
            Keep::Over(placeholder) => desired.as_str() == Some(placeholder),
            Keep::WhereDecided => {
                let place = PointerBuf::from_tokens(&self.place).to_string();
                let is_members =
                    self.evidence.iter().any(|evidence| evidence.is_members(&place, desired, observed, owners));
                if is_members || desired.exists() {
                    self.patch.remarks.decisions.insert(place, is_members);
                }
                is_members
            }
        }
    }
}

/// Pairs a list's items by the field that picks some of them. One that is picked never pairs with one that is not.
fn pair_around(pick: &Pick, desired: Field<'_>, observed: Field<'_>) -> Result<Vec<Option<usize>>> {
    let partners = ItemKey::of(&[&pick.field]).pair(desired, observed)?.into_iter().zip(desired.children());
    let are_alike =
        |ours: Field<'_>, theirs: usize| ours.is_picked_by(pick) == observed.item(theirs).is_picked_by(pick);
    Ok(partners.map(|(theirs, (_, ours))| theirs.filter(|theirs| are_alike(ours, *theirs))).collect())
}

fn paired(partners: Vec<Option<usize>>) -> impl Iterator<Item = (usize, usize)> {
    partners.into_iter().enumerate().filter_map(|(ours, theirs)| Some((ours, theirs?)))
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

    #[test]
    fn a_named_item_is_put_back_in_its_place_once_however_many_paths_name_it() {
        let names = |desired: &str| {
            let list = |names: &str| {
                format!("[{}]", names.chars().map(|name| format!("{{name: {name}}},")).collect::<String>())
            };
            let rule = "'spec.pools[name=Q]', 'spec.pools[name=X]', 'spec.pools[name=Z]', 'spec.pools[name=X]'";
            let sent = pools(rule, &list(desired), &list("XaZbQu"));
            sent.as_array().unwrap().iter().map(|item| item["name"].as_str().unwrap()).collect::<String>()
        };
        for (desired, expected) in [("ab", "XaZbQ"), ("a", "XaZQ"), ("", "XZQ"), ("abc", "XaZbQc"), ("aZb", "XaZbQ")] {
            assert_eq!(names(desired), expected, "{desired}");
        }
    }

    #[test]
    fn a_named_item_is_the_members_unless_the_rule_lets_the_template_state_it() {
        let sent = |rule| pools(rule, "[{name: a, size: 1}]", "[{name: b}, {name: a, size: 2}]");
        assert_eq!(sent("'spec.pools[name=a]'"), yaml("[{name: a, size: 2}]"));
        assert_eq!(sent("{path: 'spec.pools[name=a]', unlessSet: true}"), yaml("[{name: a, size: 1}]"));
    }

    #[test]
    fn a_field_of_a_named_item_needs_that_item_and_the_item_needs_no_list() {
        let observed = "[{name: a, env: [{name: x}, {name: w}]}, {name: b, env: [{name: x}]}]";
        assert_eq!(pools("'spec.pools[name=b].env'", "[{name: a}]", observed), yaml("[{name: a}]"));
        assert_eq!(pools("'spec.pools.*.env[name=x]'", "[{name: a}]", observed), yaml("[{name: a, env: [{name: x}]}]"));
    }

    #[test]
    fn an_item_without_the_field_is_never_taken_for_the_named_one() {
        let observed = "[{key: spot}, {operator: Exists}]";
        assert_eq!(pools("'spec.pools[key=spot]'", "[{operator: Exists}]", observed), yaml(observed));
    }

    #[test]
    fn a_list_that_is_kept_whole_is_not_edited_by_the_templates_positions() {
        let observed = "[{name: b, size: 2}, {name: a, size: 1}]";
        assert_eq!(pools("spec.pools, spec.pools.*.size", "[{name: a}, {name: b}]", observed), yaml(observed));
    }
}
