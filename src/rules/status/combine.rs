//! The ways in which the members' values of one field combine.

use std::{
    cmp::Ordering,
    collections::{BTreeMap, HashSet},
};

use serde_json::{Number, Value};

use super::{
    aggregation::{Aggregation, Report},
    merge_conditions,
};
use crate::{
    Field, Result, Status,
    json::{Time, seconds},
    rules::quantity::Quantity,
};

/// How the members' values of one status field combine.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Combine {
    /// The sum of a native kind's counts, which leaves out a zero as Kubernetes does.
    Count,
    /// The sum of numbers or quantities, or key by key of maps of them.
    Sum,
    /// Like [`Sum`](Self::Sum), for whole numbers of 32 bits. It stops there, since typed clients could not decode
    /// more.
    Sum32,
    /// The largest number, or the longest duration.
    Max,
    /// The smallest number, or the shortest duration.
    Min,
    /// The earliest time.
    Earliest,
    /// The latest time.
    Latest,
    /// The latest time, once every member has one.
    Completed,
    /// The value on which all reporting members agree.
    Same,
    /// The value of the only member. With more, no one value is true of the whole.
    Lone,
    /// The value that comes first in a list that runs from worst to best. A value that is not in it ranks where the list
    /// has `*`, or else just worse than the best. So does a member without one, which then leaves the field out.
    Worst(Vec<Value>),
    /// Like [`Worst`](Self::Worst), but a member without a value counts as having the second.
    WorstOr(Vec<Value>, Value),
    /// Like [`Worst`](Self::Worst), but a member without a phase is Pending.
    Phase(&'static [&'static str]),
    /// The items of lists without repeats, or the entries of maps.
    Union,
    /// The items of lists, one after another.
    Join,
    /// One condition of each type, in the state of the worst member.
    Conditions,
    /// The conditions of one type alone. Stored ones of other types stay.
    Condition(&'static str),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Width {
    Int32,
    Int64,
}

impl Combine {
    /// The combined value, or none if the field is to be left out.
    pub(super) fn apply(
        &self,
        reports: &[Report<'_>],
        stored: Field<'_>,
        aggregation: &Aggregation<'_>,
    ) -> Result<Option<Value>> {
        let counted = || {
            let is_counted =
                |report: &&Report<'_>| aggregation.counted_member.is_none_or(|alone| alone == report.member);
            reports.iter().filter(is_counted).map(|report| report.value)
        };
        match self {
            Self::Count => {
                let sum =
                    counted().try_fold(0_i32, |sum, value| Ok(sum.saturating_add(value.count()?.unwrap_or(0))))?;
                // Kubernetes drops a zero that it does not require, so to add one would cost a write on every pass.
                Ok((sum > 0 || stored.exists()).then_some(sum.into()))
            }
            Self::Sum | Self::Sum32 => {
                let terms = counted().collect::<Vec<_>>();
                // An entry is valid as a member has it, and a zero in it may not be.
                if terms.is_empty() && !aggregation.having.is_empty() {
                    return Ok(None);
                }
                if terms.is_empty() {
                    return Ok(zeroed(stored).or_else(|| zeroed(reports.first()?.value)));
                }
                sum(&terms, stored, if matches!(self, Self::Sum32) { Width::Int32 } else { Width::Int64 }).map(Some)
            }
            Self::Max => extreme(reports, f64::total_cmp),
            Self::Min => extreme(reports, |a, b| b.total_cmp(a)),
            Self::Earliest => Ok(times(reports)?.into_iter().min().map(Value::from)),
            Self::Latest => Ok(times(reports)?.into_iter().max().map(Value::from)),
            Self::Completed => {
                let times = times(reports)?;
                Ok(times.iter().max().filter(|_| times.len() == aggregation.members.len()).map(|time| (*time).into()))
            }
            Self::Same => same(reports, aggregation),
            Self::Lone => {
                reports.first().filter(|_| aggregation.members.len() == 1).map(|lone| lone.value.to_value()).transpose()
            }
            Self::Worst(order) => worst(order, None, reports, aggregation),
            Self::WorstOr(order, unreported) => worst(order, Some(unreported), reports, aggregation),
            Self::Phase(order) => {
                let order: Vec<_> = order.iter().copied().map(Value::from).collect();
                worst(&order, Some(&"Pending".into()), reports, aggregation)
            }
            Self::Union => union(reports, stored),
            Self::Join => items(reports).map(non_empty),
            Self::Conditions => merge_conditions::merge(reports, stored, aggregation, |_| true),
            Self::Condition(name) => merge_conditions::merge(reports, stored, aggregation, |other| other == *name),
        }
    }
}

/// What a stored sum becomes when no member has the field. It turns to zero and is not removed, since the schema may
/// require it or its keys.
fn zeroed(stored: Field<'_>) -> Option<Value> {
    match stored {
        _ if stored.is_object() => {
            Some(stored.children().filter_map(|(key, part)| Some((key, zeroed(part)?))).collect())
        }
        _ if stored.as_str().is_some() => Some("0".into()),
        _ => stored.exists().then_some(0.into()),
    }
}

/// Whether a field is a map. Members may disagree, and then the stored value or the majority shows which are at fault.
pub(super) fn is_map<'a>(values: impl Iterator<Item = Field<'a>>, stored: Field<'_>) -> bool {
    let (maps, others) = values.fold((0, 0), |(maps, others), value| match value.is_object() {
        true => (maps + 1, others),
        false => (maps, others + 1),
    });
    if maps > 0 && others > 0 && stored.exists() { stored.is_object() } else { maps > others }
}

fn sum(terms: &[Field<'_>], stored: Field<'_>, width: Width) -> Result<Value> {
    if is_map(terms.iter().copied(), stored) {
        let mut by_key: BTreeMap<&str, Vec<Field<'_>>> = BTreeMap::new();
        for term in terms {
            term.entries()?
                .filter(|(_, value)| value.exists())
                .for_each(|(key, value)| by_key.entry(key).or_default().push(value));
        }
        return by_key.into_iter().map(|(key, terms)| Ok((key, sum(&terms, stored.absent(), width)?))).collect();
    }
    if width == Width::Int32 {
        terms.iter().try_for_each(|term| term.int().map(drop))?;
    }
    if let Some(numbers) = terms.iter().map(|term| term.as_int()).collect::<Option<Vec<_>>>() {
        let total = numbers.iter().fold(0_i64, |total, number| total.saturating_add(*number));
        // A term of exactly `i32::MAX` means "no limit" in a 32-bit field. So the sum stops there, even if the profile
        // did not say that the field has 32 bits.
        let is_narrow = width == Width::Int32 || numbers.iter().max() == Some(&i32::MAX.into());
        return Ok(if is_narrow { total.clamp(i32::MIN.into(), i32::MAX.into()) } else { total }.into());
    }
    let mut total = Quantity::default();
    for term in terms.iter().filter(|term| term.as_str() != Some("")) {
        total = total.saturating_add(Quantity::read(*term)?);
    }
    if let [lone] = terms {
        return lone.to_value();
    }
    let as_number =
        terms.iter().all(|term| term.as_number().is_some()).then(|| Number::from_f64(total.as_f64())).flatten();
    Ok(as_number.map_or_else(|| total.to_string().into(), Value::Number))
}

/// The value whose size comes last in this order.
fn extreme(reports: &[Report<'_>], order: fn(&f64, &f64) -> Ordering) -> Result<Option<Value>> {
    let size = |value: Field<'_>| match value.as_str() {
        Some(text) => seconds(text),
        None => value.as_number()?.as_f64(),
    };
    let sizes = reports.iter().map(|report| {
        size(report.value)
            .map(|size| (size, report.value))
            .ok_or_else(|| report.value.expected("a number, or a duration such as 2m30s"))
    });
    let last = sizes.collect::<Result<Vec<_>>>()?.into_iter().max_by(|(a, _), (b, _)| order(a, b));
    last.map(|(_, value)| value.to_value()).transpose()
}

fn times<'a>(reports: &[Report<'a>]) -> Result<Vec<Time<'a>>> {
    reports.iter().filter_map(|report| Time::read(report.value).transpose()).collect()
}

fn same(reports: &[Report<'_>], aggregation: &Aggregation<'_>) -> Result<Option<Value>> {
    let Some((first, others)) = reports.split_first().filter(|_| reports.len() == aggregation.reporting()) else {
        return Ok(None);
    };
    let value = first.value.to_value()?;
    Ok(others.iter().all(|other| other.value.equals(&value)).then_some(value))
}

fn worst(
    order: &[Value],
    unreported: Option<&Value>,
    reports: &[Report<'_>],
    aggregation: &Aggregation<'_>,
) -> Result<Option<Value>> {
    // Listed values get the odd ranks 1, 3, 5 and so on, so that an unlisted one can rank just before the best.
    let unlisted = 2 * order.iter().position(|value| value == "*").unwrap_or(order.len().saturating_sub(1));
    let rank = |position: Option<usize>| position.map_or(unlisted, |position| 2 * position + 1);
    let ranked =
        reports.iter().map(|report| (rank(order.iter().position(|value| report.value.equals(value))), report.value));
    let worst = ranked.min_by_key(|(rank, _)| *rank);
    let silence = (reports.len() < aggregation.members.len())
        .then(|| rank(order.iter().position(|value| Some(value) == unreported)));
    match worst {
        Some((rank, value)) if silence.is_none_or(|silence| rank <= silence) => value.to_value().map(Some),
        _ => Ok(unreported.cloned()),
    }
}

fn union(reports: &[Report<'_>], stored: Field<'_>) -> Result<Option<Value>> {
    if is_map(reports.iter().map(|report| report.value), stored) {
        let mut entries = Status::new();
        for report in reports {
            for (key, value) in report.value.entries()? {
                if !entries.contains_key(key) {
                    entries.insert(key.to_owned(), value.to_value()?);
                }
            }
        }
        return Ok((!entries.is_empty()).then_some(entries.into()));
    }
    let mut seen = HashSet::new();
    let mut items = items(reports)?;
    items.retain(|item| seen.insert(item.to_string()));
    Ok(non_empty(items))
}

fn items(reports: &[Report<'_>]) -> Result<Vec<Value>> {
    let mut items = Vec::new();
    for report in reports {
        for item in report.value.items()? {
            items.push(item.to_value()?);
        }
    }
    Ok(items)
}

fn non_empty(items: Vec<Value>) -> Option<Value> {
    (!items.is_empty()).then_some(items.into())
}
