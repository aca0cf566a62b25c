//! Health verdicts, and the checks that many kinds share.
//!
//! Karmada moves an unhealthy object to another cluster, and removes the old copy once the new one
//! is healthy. So unhealthy has one meaning here: another cluster might do better.

use std::borrow::Cow;

use super::conditions;
use crate::{Field, Object, Result};

/// Whether an object is healthy, and why. Karmada gets the verdict; `dragoman interpret` shows both.
#[derive(Clone, Debug)]
pub struct Health {
    pub(crate) healthy: bool,
    pub(crate) is_held: bool,
    pub(crate) reason: Cow<'static, str>,
}

impl Health {
    /// A verdict with its reason.
    pub fn new(healthy: bool, reason: impl Into<Cow<'static, str>>) -> Self {
        Self { healthy, is_held: false, reason: reason.into() }
    }

    /// Unhealthy, since no controller has reported yet.
    pub fn no_status() -> Self {
        Self::new(false, "it has no status yet")
    }

    /// Healthy, since it is stopped on purpose. It would be just as stopped in any other cluster, so moving it would
    /// not help.
    pub fn held(how: &str) -> Self {
        Self { is_held: true, ..Self::new(true, format!("it is held on purpose: {how}")) }
    }

    /// Healthy, since it is meant to run nothing.
    pub fn scaled_to_zero() -> Self {
        Self::held("its count is 0")
    }

    /// The verdict on an object that is suspended in the usual way. Where a queue has done that, the answer is
    /// still that it is unhealthy.
    pub fn suspended(object: &Object<'_>) -> Option<Self> {
        (object.at("spec.suspend").as_bool() == Some(true)).then(|| Self::held("it is suspended"))
    }

    /// Healthy when the status describes the current spec.
    pub fn observed(object: &Object<'_>) -> Result<Self> {
        let status = object.get("status");
        let observed = status.get("observedGeneration").int()?.unwrap_or(0);
        Ok(if status.is_empty() { Self::no_status() } else { generation_is(observed, object.generation()?) })
    }

    /// A verdict whose reason is the state of one of a status's conditions.
    pub fn of_condition(healthy: bool, status: Field<'_>, name: &str) -> Result<Self> {
        Ok(Self::because_of(healthy, conditions::find(status, name)?, name))
    }

    pub(crate) fn because_of(healthy: bool, condition: Field<'_>, name: &str) -> Self {
        let reason = match (condition.get("status").as_str(), condition.get("reason").as_str()) {
            (Some(state), Some(reason)) => format!("{name} is {state} ({reason})"),
            (Some(state), None) => format!("{name} is {state}"),
            (None, _) => format!("it has no {name} condition"),
        };
        Self::new(healthy, reason)
    }

    /// The first verdict that is unhealthy, else the last.
    #[must_use]
    pub fn and(self, next: Self) -> Self {
        if self.healthy { next } else { self }
    }
}

pub(crate) fn generation_is(observed: i64, generation: i64) -> Health {
    if observed >= generation {
        Health::new(true, "its generation is observed")
    } else {
        Health::new(false, format!("generation {generation} is not observed yet"))
    }
}
