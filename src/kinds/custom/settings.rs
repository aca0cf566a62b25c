//! An application's own settings, in which numbers and switches are usually text.

use std::str::FromStr;

use serde_json::Value;

use crate::{Field, Result};

/// The first of these that is set.
pub(super) fn first<'a>(preferred: Field<'a>, others: &[Field<'a>]) -> Field<'a> {
    others.iter().fold(preferred, |found, other| if found.exists() { found } else { *other })
}

/// Empty if it is not set.
pub(super) fn text(setting: Field<'_>) -> Result<String> {
    Ok(match setting.to_value()? {
        Value::Null => String::new(),
        Value::String(text) => text.trim().to_owned(),
        other => other.to_string(),
    })
}

pub(super) fn number<T: FromStr>(setting: Field<'_>) -> Result<Option<T>> {
    let text = text(setting)?;
    (!text.is_empty()).then(|| text.parse().map_err(|_| setting.expected("a number"))).transpose()
}

pub(super) fn is_on(setting: Field<'_>) -> Result<bool> {
    Ok(text(setting)?.eq_ignore_ascii_case("true"))
}
