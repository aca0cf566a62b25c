//! The tree of rules that mirrors a status: objects, lists and maps, down to the combined values.

use std::collections::HashMap;

use indexmap::IndexMap;
use serde_json::Value;

use super::{
    Combine,
    aggregation::{Aggregation, Report, is_among},
    combine::is_map,
};
use crate::{Field, Result, Status, StatusExt, json::Step, rules::generation};

#[derive(Clone, Debug)]
pub(crate) enum FieldRule {
    Combine(Combine),
    /// An object, whose named fields have rules.
    Fields(Vec<(String, FieldRule)>),
    /// A map, or a list whose items are told apart by the fields in `keys`.
    Entries {
        keys: Vec<String>,
        entry: Box<FieldRule>,
    },
}

/// A field was given two rules, or a rule beside one for its parent.
#[derive(Debug)]
pub(crate) struct RuleConflict;

impl FieldRule {
    /// Adds a rule at `steps` below `fields`.
    pub fn insert(fields: &mut Vec<(String, Self)>, steps: &[Step], combine: Combine) -> Result<(), RuleConflict> {
        let Some((Step::Key(key), rest)) = steps.split_first() else { return Err(RuleConflict) };
        match fields.iter_mut().find(|(name, _)| name == key) {
            Some((_, rule)) => rule.extend(rest, combine)?,
            None => fields.push((key.clone(), Self::leading_to(rest, combine))),
        }
        Ok(())
    }

    fn extend(&mut self, steps: &[Step], combine: Combine) -> Result<(), RuleConflict> {
        match (self, steps) {
            (Self::Fields(fields), _) => Self::insert(fields, steps, combine),
            (Self::Entries { entry, .. }, [Step::Every, rest @ ..]) => entry.extend(rest, combine),
            _ => Err(RuleConflict),
        }
    }

    fn leading_to(steps: &[Step], combine: Combine) -> Self {
        steps.iter().rev().fold(Self::Combine(combine), |inner, step| match step {
            Step::Key(key) => Self::Fields(vec![(key.clone(), inner)]),
            Step::Every | Step::Pick(_) => Self::named_entries(inner),
        })
    }

    pub fn named_entries(entry: Self) -> Self {
        Self::Entries { keys: vec!["name".to_owned()], entry: Box::new(entry) }
    }

    /// The rule at `steps` below `fields`.
    pub fn find<'r>(fields: &'r mut [(String, Self)], steps: &[Step]) -> Option<&'r mut Self> {
        let (first, rest) = steps.split_first()?;
        let (_, rule) = fields.iter_mut().find(|(name, _)| Some(name.as_str()) == first.key())?;
        rule.descend(rest)
    }

    fn descend(&mut self, steps: &[Step]) -> Option<&mut Self> {
        match (self, steps) {
            (rule, []) => Some(rule),
            (Self::Fields(fields), _) => Self::find(fields, steps),
            (Self::Entries { entry, .. }, [Step::Every, rest @ ..]) => entry.descend(rest),
            _ => None,
        }
    }

    fn counts(&self) -> bool {
        match self {
            Self::Combine(combine) => matches!(combine, Combine::Count | Combine::Sum | Combine::Sum32),
            Self::Fields(fields) => fields.iter().any(|(_, rule)| rule.counts()),
            Self::Entries { entry, .. } => entry.counts(),
        }
    }

    /// The fields of an object that this rule says nothing of.
    fn unruled(&self, object: Field<'_>) -> Result<Value> {
        let Self::Fields(fields) = self else { return Ok(Value::Null) };
        let mut unruled = object.to_map()?;
        unruled.retain(|key, _| fields.iter().all(|(name, _)| name != key));
        Ok(unruled.into())
    }

    /// The merged value, or none if the field is to be left out. `base` supplies the parts of an
    /// entry that have no rule.
    fn merge(
        &self,
        reports: &[Report<'_>],
        stored: Field<'_>,
        base: Option<Field<'_>>,
        aggregation: &Aggregation<'_>,
    ) -> Result<Option<Value>> {
        match self {
            Self::Combine(combine) => combine.apply(reports, stored, aggregation),
            // If no member has this object, remove all of it. The part without rules might lack a required field.
            Self::Fields(_) if reports.is_empty() => Ok(None),
            Self::Fields(fields) => {
                let is_ruled = |key: &str| fields.iter().any(|(name, _)| name == key);
                let mut merged = base.map_or_else(|| aggregation.unruled(is_ruled, reports, stored), Field::to_map)?;
                merge_fields(fields, reports, stored, aggregation, &mut merged)?;
                Ok((!merged.is_empty()).then_some(merged.into()))
            }
            Self::Entries { keys, entry } => merge_entries(keys, entry, reports, stored, aggregation),
        }
    }
}

/// Whether `fields` has a rule for the value at `steps`, for a value around it, or for one inside it.
pub(super) fn covers(fields: &[(String, FieldRule)], steps: &[Step]) -> bool {
    let Some((first, rest)) = steps.split_first() else { return true };
    fields.iter().filter(|(name, _)| first.key() == Some(name)).any(|(_, rule)| match rule {
        FieldRule::Fields(inner) => covers(inner, rest),
        FieldRule::Combine(_) | FieldRule::Entries { .. } => true,
    })
}

/// Writes each field's merged value into `merged`.
pub(super) fn merge_fields(
    fields: &[(String, FieldRule)],
    reports: &[Report<'_>],
    stored: Field<'_>,
    aggregation: &Aggregation<'_>,
    merged: &mut Status,
) -> Result<()> {
    let mut values = Vec::with_capacity(reports.len());
    for (key, rule) in fields {
        values.clear();
        for report in reports {
            let value = report.value.get(key).reachable()?;
            if value.exists() {
                values.push(report.with(value));
            }
        }
        let stored = stored.get(key);
        merged.put(key, rule.merge(&values, stored, None, aggregation)?);
    }
    Ok(())
}

fn merge_entries(
    keys: &[String],
    rule: &FieldRule,
    reports: &[Report<'_>],
    stored: Field<'_>,
    aggregation: &Aggregation<'_>,
) -> Result<Option<Value>> {
    if reports.is_empty() {
        return Ok(None);
    }
    let is_list = !is_map(reports.iter().map(|report| report.value), stored);
    let identified = |entries| identified(entries, keys, rule, is_list);

    let mut by_identity: IndexMap<Identity, Vec<Report<'_>>> = IndexMap::new();
    for report in reports {
        let (fits, wanted) =
            if is_list { (report.value.is_list(), "a list") } else { (report.value.is_object(), "an object") };
        if !fits {
            return Err(report.value.expected(wanted));
        }
        for (identity, entry) in identified(report.value)? {
            by_identity.entry(identity).or_default().push(report.with(entry));
        }
    }
    let stored_entries: HashMap<_, _> = identified(stored)?.into_iter().collect();

    let listing: Vec<_> = reports.iter().copied().filter(|report| !report.value.is_empty()).collect();
    let mut merged = Vec::new();
    for (identity, group) in by_identity {
        // Where one copy's counts are shown, another's entry would count nothing, which a schema may forbid.
        if rule.counts() && aggregation.counted_member.is_some_and(|counted| !is_among(counted, &group)) {
            continue;
        }
        let aggregation = &Aggregation { listing: &listing, having: &group, ..*aggregation };
        let stored = stored_entries.get(&identity).copied().unwrap_or(stored.absent());
        // The first member's entry supplies the keys, and whatever else the schema requires.
        let first = group.first().map(|report| report.value);
        merged.extend(rule.merge(&group, stored, first, aggregation)?.map(|value| (identity.0, value)));
    }
    Ok((!merged.is_empty()).then(|| {
        if is_list { merged.into_iter().map(|(_, value)| value).collect() } else { merged.into_iter().collect() }
    }))
}

/// An entry's identity, and how many earlier entries of the same list have that identity too.
type Identity = (String, usize);

/// An item that has none of the `keys` is known by all its fields that `rule` does not combine.
fn identified<'a>(
    entries: Field<'a>,
    keys: &[String],
    rule: &FieldRule,
    is_list: bool,
) -> Result<Vec<(Identity, Field<'a>)>> {
    let mut repeats: HashMap<String, usize> = HashMap::new();
    let identify = |(key, entry): (&str, Field<'a>)| {
        let name = if !is_list {
            key.to_owned()
        } else if keys.iter().any(|key| entry.get(key).exists()) {
            keys.iter().map(|key| entry.get(key).to_value()).collect::<Result<Value>>()?.to_string()
        } else {
            rule.unruled(entry)?.to_string()
        };
        let earlier = *repeats.entry(name.clone()).and_modify(|count| *count += 1).or_default();
        Ok(((name, earlier), entry))
    };
    entries.children().filter(|(_, entry)| entry.exists()).map(identify).collect()
}

/// The newest `observedGeneration` of any condition that `fields` lead to.
pub(super) fn newest_condition(fields: &[(String, FieldRule)], status: Field<'_>) -> Option<i64> {
    fields.iter().filter_map(|(key, rule)| newest_under(rule, status.get(key))).max()
}

fn newest_under(rule: &FieldRule, field: Field<'_>) -> Option<i64> {
    match rule {
        FieldRule::Combine(Combine::Conditions) => {
            field.children().filter_map(|(_, condition)| generation::observed(condition)).max()
        }
        FieldRule::Combine(_) => None,
        FieldRule::Fields(fields) => newest_condition(fields, field),
        FieldRule::Entries { entry, .. } => field.children().filter_map(|(_, value)| newest_under(entry, value)).max(),
    }
}
