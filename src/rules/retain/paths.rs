//! Keeping a member's values at the paths that a kind or a user names.

use std::collections::BTreeSet;

use json_patch::jsonptr::PointerBuf;

use super::{
    decision::Evidence,
    owners::Owners,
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
    /// What must hold at each field that the path leads to.
    pub condition: Option<Condition<'p>>,
}

pub(crate) type Condition<'p> = &'p dyn Fn(Found<'_>) -> Result<bool>;

/// A field that a path has led to.
pub(crate) struct Found<'a> {
    /// The entry at the path's last wildcard or pick: the template's, or else the member's.
    pub item: Field<'a>,
    /// That entry's key or position.
    pub key: &'a str,
    /// The member's value.
    pub value: Field<'a>,
}

impl<'p> Kept<'p> {
    pub fn new(path: &'p Path, when: Keep) -> Self {
        Self { path, when, key: &[], condition: None }
    }

    pub fn apply(self, desired: &Object<'_>, observed: &Object<'_>, patch: &mut Patch) -> Result<()> {
        let evidence = (self.when == Keep::WhereDecided).then(|| Evidence::of(desired, observed));
        let mut walk = Walk { kept: self, evidence, patch, keys: Vec::new(), place: Vec::new() };
        let root = Pair {
            desired: **desired,
            observed: **observed,
            owners: Owners::of(observed),
            item: (desired.absent(), 0),
        };
        walk.descend(self.path.steps(), &root)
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

/// One field of both objects.
struct Pair<'a> {
    desired: Field<'a>,
    observed: Field<'a>,
    /// Those of `observed`, if they are known.
    owners: Option<Owners<'a>>,
    /// [`Found::item`], and how many keys lead to its parent.
    item: (Field<'a>, usize),
}

impl Walk<'_> {
    fn descend(&mut self, steps: &[Step], here: &Pair<'_>) -> Result<()> {
        let Some((step, rest)) = steps.split_first() else { return self.arrive(here) };
        let is_in_list = here.desired.is_list() || here.observed.is_list();
        let takes_all = self.kept.when == Keep::Exactly && rest.is_empty();
        let mut enter = |key: &str| {
            let owners =
                here.owners.as_ref().filter(|owners| owners.records_parts()).map(|owners| owners.of_field(key));
            let entry = Pair { desired: here.desired.get(key), observed: here.observed.get(key), owners, ..*here };
            self.enter(step, [key.to_owned(), key.to_owned()], entry, |walk, entry| walk.descend(rest, entry))
        };
        match step {
            Step::Key(key) if !is_in_list => enter(key),
            Step::Every if !is_in_list => {
                let members_own = here.observed.children().filter(|_| takes_all);
                let mut keys: BTreeSet<_> = members_own.map(|(key, _)| key).collect();
                keys.extend(here.desired.children().map(|(key, _)| key));
                keys.into_iter().try_for_each(enter)
            }
            _ => self.descend_list(step, rest, here),
        }
    }

    fn descend_list(&mut self, step: &Step, rest: &[Step], list: &Pair<'_>) -> Result<()> {
        let Pair { desired, observed, .. } = *list;
        // The template's positions mean nothing in a list that an earlier rule has replaced.
        let is_replaced = step.key().is_none() && self.patch.replaces(&self.keys);
        if is_replaced || !observed.is_list() || desired.exists() && !desired.is_list() {
            return Ok(());
        }
        let owners = list.owners.as_ref().and_then(Owners::of_items);
        let (key, partners) = match step {
            Step::Key(_) => {
                (None, (0..desired.len()).map(|position| (position < observed.len()).then_some(position)).collect())
            }
            Step::Every => {
                let stated = Some(ItemKey::of(self.kept.key)).filter(|key| !key.0.is_empty() && key.fits(observed));
                let key = stated.or_else(|| owners.as_ref().map(|owners| owners.key.clone()));
                let key = key.unwrap_or_else(|| ItemKey::guess([desired, observed], rest.first().and_then(Step::key)));
                (Some(key.clone()), key.pair(desired, observed)?)
            }
            Step::Pick(pick) => (Some(ItemKey::of(&[&pick.field])), pair_around(pick, desired, observed)?),
        };
        let key = key.filter(|_| self.evidence.is_some());
        let mut order = Order::new(partners, observed);
        for (from, (_, theirs)) in observed.children().enumerate() {
            let partner = order.partner(from);
            let is_named = match step {
                Step::Key(position) => position.parse() == Ok(from),
                Step::Every => true,
                Step::Pick(pick) => theirs.is_picked_by(pick),
            };
            // Only an item that the path itself picks has a place to go if the template lacks it.
            let ours = partner.map_or(desired.absent(), |position| desired.item(position));
            if !is_named || !(ours.exists() || rest.is_empty() && matches!(step, Step::Pick(_))) {
                if partner.is_none() {
                    order.pass();
                }
                continue;
            }
            let position = partner.unwrap_or(from).to_string();
            let identity =
                key.as_ref().filter(|key| key.is_stated(theirs)).map(|key| key.identity(theirs)).transpose()?;
            let keys = [position.clone(), identity.unwrap_or(position)];
            let owners = owners.as_ref().map(|owners| owners.of(theirs)).transpose()?;
            let item = Pair { desired: ours, observed: theirs, owners, ..*list };
            if partner.is_some() {
                self.enter(step, keys, item, |walk, item| walk.descend(rest, item))?;
            } else if self.enter(step, keys, item, Self::is_kept)? {
                self.patch.insert(&self.keys, order.place(), from, theirs.to_value()?);
            }
        }
        Ok(())
    }

    fn enter<T: Default>(
        &mut self,
        step: &Step,
        [key, identity]: [String; 2],
        mut inner: Pair<'_>,
        then: impl FnOnce(&mut Self, &Pair<'_>) -> Result<T>,
    ) -> Result<T> {
        if !inner.observed.exists() && !matches!(self.kept.when, Keep::Exactly | Keep::WhereDecided) {
            return Ok(T::default());
        }
        if step.key().is_none() {
            inner.item = (if inner.desired.exists() { inner.desired } else { inner.observed }, self.keys.len());
        }
        self.keys.push(key);
        self.place.push(identity);
        let outcome = then(self, &inner);
        self.keys.pop();
        self.place.pop();
        outcome
    }

    fn arrive(&mut self, here: &Pair<'_>) -> Result<()> {
        match here.observed.exists() {
            _ if !self.is_kept(here)? => {}
            true => self.patch.set(&self.keys, here.observed.to_value()?),
            false => self.patch.remove(&self.keys),
        }
        Ok(())
    }

    fn is_kept(&mut self, here: &Pair<'_>) -> Result<bool> {
        let Pair { desired, observed, ref owners, item: (item, depth) } = *here;
        let key = self.keys.get(depth).map_or("", String::as_str);
        if !self.kept.condition.map_or(Ok(true), |holds| holds(Found { item, key, value: observed }))? {
            self.patch.remarks.declined.extend(observed.span().next());
            return Ok(false);
        }
        // What Karmada wrote came from an earlier template, and the present one has dropped it.
        let may_be_members = || !owners.as_ref().is_some_and(Owners::include_karmada);
        Ok(match self.kept.when {
            Keep::Always | Keep::Exactly => true,
            Keep::Assigned => !observed.is_empty(),
            Keep::WhereUnset => !desired.exists() && may_be_members(),
            Keep::WhereEmpty => desired.is_empty() && may_be_members(),
            Keep::Over(placeholder) => desired.as_str() == Some(placeholder),
            Keep::WhereDecided => {
                let place = PointerBuf::from_tokens(&self.place).to_string();
                let is_members = |evidence: &Evidence| evidence.is_members(&place, desired, observed, owners.as_ref());
                let is_members = self.evidence.as_ref().is_some_and(is_members);
                if is_members || desired.exists() {
                    self.patch.remarks.decisions.insert(place, is_members);
                }
                is_members
            }
        })
    }
}

/// Pairs a list's items by the field that picks some of them. One that is picked never pairs with one that is not.
fn pair_around(pick: &Pick, desired: Field<'_>, observed: Field<'_>) -> Result<Vec<Option<usize>>> {
    let partners = ItemKey::of(&[&pick.field]).pair(desired, observed)?.into_iter().zip(desired.children());
    let are_alike =
        |ours: Field<'_>, theirs: usize| ours.is_picked_by(pick) == observed.item(theirs).is_picked_by(pick);
    Ok(partners.map(|(theirs, (_, ours))| theirs.filter(|theirs| are_alike(ours, *theirs))).collect())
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
