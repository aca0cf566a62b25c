//! Comparisons that can never be true.

use serde_json::Value;

use super::{
    fields::{described, schemas},
    uses::Comparison,
};
use crate::{
    error::suggestion,
    json::{Path, Step},
    profile::check::Mistake,
    tools::authoring::crd::Schema,
};

const STATES: [&str; 3] = ["True", "False", "Unknown"];

/// A value needs to be possible in only one of the `roots`.
pub(super) fn mistakes(comparisons: &[Comparison], roots: &[Schema<'_>], ignored: &[String]) -> Vec<Mistake> {
    let is_excused = |value: &Value| value == "" || ignored.iter().any(|name| value == name);
    let compared = comparisons.iter().filter(|comparison| !is_excused(&comparison.value));
    let problem = |Comparison { fields, value, .. }: &Comparison| match fields {
        None => of_condition(value),
        Some(fields) if fields.first().is_some_and(is_a_conditions_state) => of_condition(value),
        Some(fields) => {
            let schemas: Vec<_> = fields.iter().flat_map(|field| schemas(roots, field)).collect();
            let problems = schemas.iter().map(|schema| of_field(fields.first()?, *schema, value));
            problems.collect::<Option<Vec<_>>>()?.into_iter().next()
        }
    };
    compared.filter_map(|comparison| Some(Mistake::at_path(comparison.key.clone(), problem(comparison)?))).collect()
}

fn is_a_conditions_state(field: &Path) -> bool {
    matches!(field.steps(), [.., Step::Key(list), _, Step::Key(key)] if list == "conditions" && key == "status")
}

/// A kind may have further states, such as Degraded.
fn of_condition(value: &Value) -> Option<String> {
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let meant = STATES.into_iter().find(|state| state.eq_ignore_ascii_case(&text) && value != state)?;
    Some(format!("a condition's status is never {value}; compare it with '{meant}'"))
}

fn of_field(field: &Path, schema: Schema<'_>, value: &Value) -> Option<String> {
    let allowed = schema.texts("enum");
    let is_of_type = schema.text("type").is_empty() || schema.is(if value.is_string() { "string" } else { "boolean" });
    match value.as_str() {
        // A loop over a map runs over its keys, and its variable is taken for the values.
        _ if field.steps().last() == Some(&Step::Every) => None,
        _ if !is_of_type => Some(format!("`{field}` is {}, so it is never {value}", described(schema))),
        Some(text) if !allowed.is_empty() && !allowed.contains(&text) => {
            Some(format!("the CRD does not allow {value} in `{field}`{}", suggestion(text, allowed)))
        }
        _ => None,
    }
}
