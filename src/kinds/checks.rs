//! Checks of health that several kinds share.

use crate::{Health, Object, Result};

/// Healthy when `count` reaches `wanted`.
pub(super) fn at_least(count: i32, wanted: i32, what: &str) -> Health {
    Health::new(count >= wanted, format!("{count} of {wanted} {what}"))
}

/// A count in the status, where Kubernetes omits zeros.
pub(super) fn status_count(object: &Object<'_>, key: &str) -> Result<i32> {
    Ok(object.get("status").get(key).count()?.unwrap_or(0))
}

/// Like [`Health::observed`], for a kind whose status need not name a generation.
pub(super) fn not_stale(object: &Object<'_>) -> Result<Health> {
    match object.at("status.observedGeneration").int()? {
        Some(1..) => Health::observed(object),
        _ => Ok(Health::new(true, "its status names no generation")),
    }
}

/// Healthy when `phase` is the wanted one.
pub(super) fn phase_is(phase: Option<&str>, wanted: &str) -> Health {
    phase.map_or_else(Health::no_status, |phase| Health::new(phase == wanted, format!("its phase is {phase}")))
}
