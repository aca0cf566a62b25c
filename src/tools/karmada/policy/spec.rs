//! What the specs of all policies have in common.

use serde::de::DeserializeOwned;

use super::selection::ResourceSelector;

/// A field inside `spec`, and what is wrong with it.
pub(crate) struct Invalid(pub String, pub &'static str);

pub(crate) trait PolicySpec: DeserializeOwned {
    const KIND: &str;

    fn selectors(&self) -> &[ResourceSelector];

    fn validate(&self) -> Result<(), Invalid>;
}

pub(super) fn require(holds: bool, field: impl Into<String>, problem: &'static str) -> Result<(), Invalid> {
    if holds { Ok(()) } else { Err(Invalid(field.into(), problem)) }
}
