//! Health verdicts, and the checks that many kinds share.
//!
//! Karmada moves an unhealthy object to another cluster, and removes the old copy once the new one
//! is healthy. So unhealthy has one meaning here: another cluster might do better.

use std::borrow::Cow;

use super::{conditions, generation};
use crate::{Field, Object, Result};

/// Whether an object is healthy, and why. Karmada gets the verdict; `dragoman interpret` shows both.
#[derive(Clone, Debug)]
pub struct Health {
    pub(crate) healthy: bool,
    pub(crate) reason: Cow<'static, str>,
}

impl Health {
    /// A verdict with its reason.
    pub fn new(healthy: bool, reason: impl Into<Cow<'static, str>>) -> Self {
        Self { healthy, reason: reason.into() }
    }

    pub(crate) fn no_status() -> Self {
        Self::new(false, "it has no status yet")
    }

    /// Every cluster would hold the object in the same way, so to move it would not help.
    pub(crate) fn held(how: &str) -> Self {
        Self::new(true, format!("it is held on purpose: {how}"))
    }

    pub(crate) fn scaled_to_zero() -> Self {
        Self::held("its count is 0")
    }

    /// The first verdict that is unhealthy, else the last.
    pub(crate) fn and(self, next: Self) -> Self {
        if self.healthy { next } else { self }
    }
}

/// The verdict on an object that is suspended in the usual way, whether by its user or by a queue such as Kueue.
pub(crate) fn suspended(object: &Object<'_>) -> Option<Health> {
    (object.at("spec.suspend").as_bool() == Some(true)).then(|| Health::held("it is suspended"))
}

/// Healthy when the status describes the current spec.
pub(crate) fn observed(object: &Object<'_>) -> Result<Health> {
    let status = object.get("status");
    let observed = status.get("observedGeneration").int()?.unwrap_or(0);
    Ok(if status.is_empty() { Health::no_status() } else { generation_is(observed, object.generation()?) })
}

pub(crate) fn generation_is(observed: i64, generation: i64) -> Health {
    if observed >= generation {
        Health::new(true, "its generation is observed")
    } else {
        Health::new(false, format!("generation {generation} is not observed yet"))
    }
}

/// Healthy when `count` reaches `wanted`.
pub(crate) fn at_least(count: i32, wanted: i32, what: &str) -> Health {
    Health::new(count >= wanted, format!("{count} of {wanted} {what}"))
}

/// A count in the status, where Kubernetes omits zeros.
pub(crate) fn status_count(object: &Object<'_>, key: &str) -> Result<i32> {
    Ok(object.get("status").get(key).count()?.unwrap_or(0))
}

/// Healthy when `phase` is the wanted one.
pub(crate) fn phase_is(phase: Option<&str>, wanted: &str) -> Health {
    phase.map_or_else(Health::no_status, |phase| Health::new(phase == wanted, format!("its phase is {phase}")))
}

/// The convention of kstatus: Ready, neither Reconciling nor Stalled, and of the current generation.
pub(crate) fn ready(object: &Object<'_>) -> Result<Health> {
    let status = object.get("status").reachable()?;
    if status.is_empty() {
        return Ok(Health::no_status());
    }
    for abnormal in ["Stalled", "Reconciling"] {
        if conditions::is_true(status, abnormal)? {
            return Ok(described(conditions::find(status, abnormal)?, abnormal, false));
        }
    }
    let condition = conditions::find(status, "Ready")?;
    let verdict = described(condition, "Ready", conditions::is_true(status, "Ready")?);
    Ok(match generation::observed(status).or_else(|| generation::observed(condition)) {
        Some(observed) => generation_is(observed, object.generation()?).and(verdict),
        None => verdict,
    })
}

/// Whether the controller says that it is working on the current spec, and has not failed at it.
///
/// `observed` is the generation that the status describes. Flux raises that only when it has finished, so a
/// condition's own generation counts first.
pub(crate) fn is_reconciling(object: &Object<'_>, observed: Option<i64>) -> Result<bool> {
    let status = object.get("status");
    let (ready, reconciling) = (conditions::find(status, "Ready")?, conditions::find(status, "Reconciling")?);
    let is = |condition: Field<'_>, state| condition.get("status").as_str() == Some(state);
    if is(ready, "False") || conditions::is_true(status, "Stalled")? {
        return Ok(false);
    }
    let current = object.generation()?;
    let is_current = |condition| generation::observed(condition).or(observed).is_none_or(|seen| seen >= current);
    Ok(is(reconciling, "True") && is_current(reconciling) || is(ready, "Unknown") && is_current(ready))
}

/// A verdict whose reason is the state of a condition.
pub(crate) fn described(condition: Field<'_>, name: &str, healthy: bool) -> Health {
    let reason = match (condition.get("status").as_str(), condition.get("reason").as_str()) {
        (Some(state), Some(reason)) => format!("{name} is {state} ({reason})"),
        (Some(state), None) => format!("{name} is {state}"),
        (None, _) => format!("it has no {name} condition"),
    };
    Health::new(healthy, reason)
}
