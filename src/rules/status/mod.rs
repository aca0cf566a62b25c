//! Status aggregation. A kind states each field once, with how it combines, and the rest follows.

mod aggregation;
mod combine;
mod copies;
mod layer;
mod merge_conditions;
mod polarity;
mod rule;

use std::{collections::BTreeMap, fmt, sync::Arc};

pub use combine::Combine;
pub(crate) use copies::Desired;
pub(crate) use merge_conditions::put_in_order;
pub(crate) use polarity::Polarity;
pub(crate) use rule::{FieldRule, RuleConflict};
use serde::Serialize;
use serde_json::{Value, json};

use self::aggregation::{Aggregation, Report};
use super::{
    generation,
    members::{ADDED_KEYS, SPEC_REPLICAS},
};
use crate::{Field, Member, Object, Result, Status, StatusExt, json::Path};

/// How one kind's status adds up. Stored fields that it does not name are left as they are.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct StatusRules {
    pub(crate) fields: Vec<(String, FieldRule)>,
    pub(crate) polarity: Polarity,
    /// Condition types that name a state. Of those that are True, the last is the object's.
    pub(crate) condition_order: Vec<String>,
    /// Fields without a rule are those of the only member, and are dropped once there are more.
    pub(crate) copies_lone_member: bool,
    pub(crate) observed_generation: ObservedGeneration,
    /// Set for a workload.
    pub(crate) desired: Option<Desired>,
    /// Karmada's own interpreter may reflect this kind without its conditions. Ours always has the key, so an item
    /// without it says nothing about them.
    pub(crate) karmada_drops_conditions: bool,
    pub(crate) reflected: Reflected,
    /// Top-level fields, each with the one whose deciding member it comes from.
    pub(crate) follow: Vec<(String, Path)>,
    pub(crate) finish: Option<Finish>,
}

/// A kind's last word on its aggregate.
#[derive(Clone)]
pub(crate) struct Finish(Arc<EditStatus>);

type EditStatus = dyn Fn(&Object<'_>, &[Member<'_>], &mut Status) -> Result<()> + Send + Sync;

impl fmt::Debug for Finish {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Finish")
    }
}

/// Which fields of a member's status Karmada is to keep.
#[derive(Clone, Debug)]
pub(crate) enum Reflected {
    /// Those that have a rule, and these.
    Also(Vec<String>),
    AllBut(Vec<String>),
}

impl Default for Reflected {
    fn default() -> Self {
        Self::Also(Vec::new())
    }
}

/// One value of a reflected status.
#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Reflection<'a> {
    Field(Field<'a>),
    Added(Value),
}

/// How the template's `status.observedGeneration` is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum ObservedGeneration {
    #[default]
    Omitted,
    Integer,
    String,
}

impl StatusRules {
    /// Adds top-level fields that combine alike.
    pub fn with(mut self, combine: Combine, keys: &[&str]) -> Self {
        self.fields.extend(keys.iter().map(|key| ((*key).to_owned(), FieldRule::Combine(combine.clone()))));
        self
    }

    /// Adds an object, whose fields combine as those of `inner` do.
    pub fn within(mut self, key: &str, inner: Self) -> Self {
        self.fields.push((key.to_owned(), FieldRule::Fields(inner.fields)));
        self
    }

    /// Adds a map of such objects, or a list in which they are told apart by `name`.
    pub fn within_each(mut self, key: &str, inner: Self) -> Self {
        self.fields.push((key.to_owned(), FieldRule::named_entries(FieldRule::Fields(inner.fields))));
        self
    }

    /// Takes top-level fields from the member whose value was chosen for `leader`, a dotted path that has a rule.
    pub fn following(mut self, leader: &str, keys: &[&str]) -> Self {
        self.follow.extend(keys.iter().map(|key| ((*key).to_owned(), Path::dotted(leader))));
        self
    }

    /// Adds condition types that mean trouble, and so are True on the template if they are in any member.
    pub fn with_bad_when_true(mut self, types: &[&str]) -> Self {
        self.polarity.bad_when_true.extend(types.iter().map(|name| (*name).to_owned()));
        self
    }

    /// Lets `edit` change what the rules have made of the template's status.
    pub fn finished_by(
        self,
        edit: impl Fn(&Object<'_>, &[Member<'_>], &mut Status) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        Self { finish: Some(Finish(Arc::new(edit))), ..self }
    }

    /// Merges `conditions`, for a kind whose conditions Karmada's own interpreter does not reflect. An item that it
    /// wrote then turns none of them Unknown.
    pub fn with_conditions_that_karmada_drops(self) -> Self {
        Self { karmada_drops_conditions: true, ..self.with(Combine::Conditions, &["conditions"]) }
    }

    /// Advances `observedGeneration` once every member [is current](Self::is_current).
    pub fn with_observed_generation(self) -> Self {
        Self { observed_generation: ObservedGeneration::Integer, ..self }
    }

    /// Says how many replicas a workload's spec asks for, which gives [`Member::replicas`] and per-copy counts.
    pub fn with_replicas(self, read: impl Fn(&Object<'_>) -> Result<i32> + Send + Sync + 'static) -> Self {
        Self { desired: Some(Desired::new(read)), ..self }
    }

    /// With one member, copies the fields of its status that have no rule. It reflects the whole status for that.
    pub fn copying_lone_member(self) -> Self {
        Self { copies_lone_member: true, ..self.reflecting_all() }
    }

    /// Reflects these fields besides those that have a rule, for an aggregation of your own.
    pub fn reflecting(self, keys: &[&str]) -> Self {
        Self { reflected: Reflected::Also(keys.iter().map(|key| (*key).to_owned()).collect()), ..self }
    }

    /// Reflects a member's whole status.
    pub fn reflecting_all(self) -> Self {
        Self { reflected: Reflected::AllBut(Vec::new()), ..self }
    }

    /// The generation that a status describes: its `observedGeneration`, or else the newest of its conditions'.
    pub(crate) fn observed(&self, status: Field<'_>) -> Option<i64> {
        let own = generation::observed(status).filter(|_| self.observed_generation != ObservedGeneration::Omitted);
        own.or_else(|| rule::newest_condition(&self.fields, status))
    }

    /// Whether a member's status describes this generation of the template.
    pub fn is_current(&self, member: &Member<'_>, template_generation: i64) -> bool {
        generation::is_current(member, self.observed(member.status), template_generation)
    }

    /// The template's new status.
    pub fn aggregate(&self, template: &Object<'_>, members: &[Member<'_>]) -> Result<Status> {
        let stored = template.get("status");
        let generation = template.generation()?;
        let reports = members.iter().enumerate().filter(|(_, member)| member.status.exists());
        let reports: Vec<_> = reports
            .map(|(index, member)| Report { member: index, cluster: member.cluster, value: member.status })
            .collect();
        let count = self.desired.as_ref().and_then(|desired| desired.of(template));
        // Karmada also asks before it has listed any member, and only a workload at 0 is done without one.
        let is_current = match members {
            [] => count == Some(0),
            _ => members.iter().all(|member| self.is_current(member, generation)),
        };
        let unreported = members.iter().filter(|member| !member.status.exists()).map(|member| member.cluster);
        let unreported: Vec<_> = unreported.collect();
        let aggregation = Aggregation {
            listing: &[],
            having: &[],
            members,
            unreported: &unreported,
            advanced_generation: is_current.then_some(generation),
            stored_generation: generation::observed(stored),
            polarity: &self.polarity,
            condition_order: &self.condition_order,
            copies_lone_member: self.copies_lone_member,
            karmada_drops_conditions: self.karmada_drops_conditions,
            counted_member: count.map_or(Ok(None), |count| copies::member_to_count(template, count, members))?,
        };

        let mut status = aggregation.unruled(|key| self.has_rule(key), &reports, stored)?;
        if self.copies_lone_member {
            // A member's generations are not the template's, and its conditions carry them too.
            status.retain(|key, _| !ADDED_KEYS.contains(&key.as_str()));
            for key in ["observedGeneration", "conditions"] {
                status.put(key, stored.get(key).decode::<Value>()?);
            }
        }
        rule::merge_fields(&self.fields, &reports, stored, &aggregation, &mut status)?;
        let members_write_strings =
            reports.first().is_some_and(|report| report.value.get("observedGeneration").as_str().is_some());
        let observed = aggregation.advanced_generation.filter(|generation| *generation > 0).and_then(|generation| {
            match self.observed_generation {
                ObservedGeneration::Omitted => None,
                ObservedGeneration::Integer if !members_write_strings => Some(generation.into()),
                ObservedGeneration::Integer | ObservedGeneration::String => Some(generation.to_string().into()),
            }
        });
        status.extend(observed.map(|observed| ("observedGeneration".to_owned(), observed)));
        self.take_followers(members, &mut status)?;
        self.finish.iter().try_for_each(|Finish(edit)| edit(template, members, &mut status))?;
        Ok(status)
    }

    fn take_followers(&self, members: &[Member<'_>], status: &mut Status) -> Result<()> {
        for (field, leader) in &self.follow {
            let decided = lookup(status, leader);
            let decider =
                decided.and_then(|decided| members.iter().find(|member| member.status.follow(leader).equals(decided)));
            // No member decided a value that stands in for a silent one, and that must not go with its parent.
            if decider.is_none() && leader.starts_with(field) && decided.is_some() {
                continue;
            }
            let value = decider.map(|member| member.status.get(field)).filter(|value| value.exists());
            status.put(field, value.map(Field::to_value).transpose()?);
        }
        Ok(())
    }

    /// What Karmada is to keep of a member's status, with what aggregation needs besides.
    pub fn reflect(&self, object: &Object<'_>) -> Result<Status> {
        Ok(self.reflection(object)?.into_iter().map(|(key, value)| (key.to_owned(), json!(value))).collect())
    }

    /// Like `reflect`, but it borrows the values from the object.
    pub(crate) fn reflection<'a>(&self, object: &Object<'a>) -> Result<BTreeMap<&'a str, Reflection<'a>>> {
        let status = object.get("status");
        let fields = status.entries()?.filter(|(key, _)| self.reflects(key));
        let mut reflected: BTreeMap<_, _> = fields.map(|(key, value)| (key, Reflection::Field(value))).collect();
        if !status.exists() {
            return Ok(reflected);
        }
        reflected
            .extend(generation::reflect(object)?.map(|(key, generation)| (key, Reflection::Added(generation.into()))));
        if self.karmada_drops_conditions && !status.is_empty() {
            reflected.entry("conditions").or_insert(Reflection::Added(Value::Array(Vec::new())));
        }
        if let Some(count) = self.desired.as_ref().and_then(|desired| desired.of(object)) {
            reflected.entry(SPEC_REPLICAS).or_insert(Reflection::Added(count.into()));
        }
        Ok(reflected)
    }

    fn reflects(&self, key: &str) -> bool {
        match &self.reflected {
            Reflected::Also(others) => {
                key == "observedGeneration" || self.has_rule(key) || others.iter().any(|other| other == key)
            }
            Reflected::AllBut(omitted) => omitted.iter().all(|omitted| omitted != key),
        }
    }

    /// Whether the aggregate's value at this path comes from these rules, and not from the stored status.
    pub(crate) fn covers(&self, path: &Path) -> bool {
        path.starts_with("observedGeneration")
            || rule::covers(&self.fields, path.steps())
            || self.follow.iter().any(|(key, _)| path.starts_with(key))
    }

    fn has_rule(&self, key: &str) -> bool {
        self.fields.iter().any(|(name, _)| name == key)
    }
}

fn lookup<'s>(status: &'s Status, path: &Path) -> Option<&'s Value> {
    let mut keys = path.keys()?.into_iter();
    let top = status.get(keys.next()?)?;
    keys.try_fold(top, |parent, key| parent.get(key))
}

#[cfg(test)]
mod tests {
    use crate::testing::{TestRequest, yaml};

    fn template() -> TestRequest {
        TestRequest::new(
            "apps/v1",
            "ReplicaSet",
            "{metadata: {generation: 5}, status: {observedGeneration: 4, replicas: 3, later: kept}}",
        )
    }

    #[test]
    fn the_generation_advances_only_when_every_listed_member_is_current() {
        let observed = |members: &[&str]| template().aggregated(members)["observedGeneration"].take();
        let current = "{generation: 8, observedGeneration: 8, resourceTemplateGeneration: 5}";
        assert_eq!(observed(&[current, current]), 5);
        assert_eq!(observed(&[current, "null"]), 4);
        assert_eq!(observed(&[current, "{generation: 8, observedGeneration: 7, resourceTemplateGeneration: 5}"]), 4);
        assert_eq!(observed(&[current, "{generation: 8, observedGeneration: 8, resourceTemplateGeneration: 4}"]), 4);
    }

    #[test]
    fn without_members_the_generation_advances_only_for_a_workload_at_zero() {
        let observed = |kind, spec| {
            TestRequest::new("apps/v1", kind, &format!("{{metadata: {{generation: 5}}, spec: {spec}}}")).aggregated(&[])
                ["observedGeneration"]
                .take()
        };
        assert_eq!(observed("ReplicaSet", "{replicas: 0}"), 5);
        assert!(observed("ReplicaSet", "{replicas: 2}").is_null() && observed("DaemonSet", "{}").is_null());
    }

    #[test]
    fn a_stored_count_falls_to_zero_and_unknown_fields_stay() {
        assert_eq!(template().aggregated(&["null"]), yaml("{observedGeneration: 4, replicas: 0, later: kept}"));
    }

    #[test]
    fn a_zero_that_is_not_stored_is_not_added() {
        assert_eq!(template().aggregated(&["readyReplicas: 0"]).get("readyReplicas"), None);
    }

    #[test]
    fn a_count_stops_at_the_largest_that_its_field_holds() {
        assert_eq!(template().aggregated(&["replicas: 2147483000", "replicas: 1000"])["replicas"], i32::MAX);
    }

    #[test]
    fn reflection_adds_both_generations_and_is_empty_without_a_status() {
        let metadata = "metadata: {generation: 8, annotations: {resourcetemplate.karmada.io/generation: '5'}}";
        let reflected = |status| {
            TestRequest::new("apps/v1", "ReplicaSet", &format!("{{{metadata}, status: {status}}}")).reflected()
        };
        assert_eq!(
            reflected("{observedGeneration: 7, replicas: 2, other: 1}"),
            yaml("{generation: 8, observedGeneration: 7, resourceTemplateGeneration: 5, replicas: 2, specReplicas: 1}")
        );
        assert_eq!(reflected("null"), yaml("{}"));
    }
}
