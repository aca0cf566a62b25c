//! Values that a profile takes from an object.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::{
    cel::Expression,
    paths::{OnePath, within_item},
    scope::Scope,
    shorthand::FromScalar,
};
use crate::{Error, Field, Result, json::Document};

/// A value from a field or an expression. A plain scalar stands for itself.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Operand {
    /// The field that holds the value.
    pub path: Option<OnePath>,
    /// CEL that gives the value.
    pub expr: Option<Expression>,
    /// The value where there is none.
    pub default: Option<Value>,
}

impl FromScalar for Operand {
    fn from_scalar(scalar: Value) -> Result<Self, String> {
        Ok(Self { default: Some(scalar), ..Self::default() })
    }
}

impl Operand {
    /// The value, if it does not depend on the object.
    pub fn literal(&self) -> Option<&Value> {
        self.default.as_ref().filter(|_| self.path.is_none() && self.expr.is_none())
    }

    /// Hands the value to `read`, so that one from a field, an expression or the default is checked alike.
    pub fn read<T>(&self, scope: &Scope<'_>, read: impl Fn(Field<'_>) -> Result<Option<T>>) -> Result<Option<T>> {
        let found = match (&self.expr, &self.path) {
            (Some(expr), _) => match expr.evaluate(scope)? {
                Some(value) => read(Document::of(&value).root()).map_err(|error| expr.failure(error.problem()))?,
                None => None,
            },
            (None, Some(path)) => read(scope.get(path))?,
            (None, None) => None,
        };
        match (found, &self.default) {
            (None, Some(default)) => read(Document::of(default).root()),
            (found, _) => Ok(found),
        }
    }

    pub fn text(&self, scope: &Scope<'_>) -> Result<Option<String>> {
        self.read(scope, |field| Ok(field.identifier()?.map(str::to_owned)))
    }

    /// A count, which must have a value: to guess 0 would scale the workload down.
    pub fn count(&self, scope: &Scope<'_>) -> Result<i32> {
        self.read(scope, |field| field.count())?.ok_or_else(|| self.absence(scope))
    }

    /// The error for a value that is needed and is not there.
    pub fn absence(&self, scope: &Scope<'_>) -> Error {
        const REMEDY: &str = "has no value, and the profile gives no default";
        match (&self.expr, &self.path) {
            (Some(expr), _) => expr.failure(format_args!("it {REMEDY}")),
            (None, Some(path)) => match within_item(path) {
                Some(rest) if scope.item.exists() => scope.item.invalid(format_args!("{rest} {REMEDY}")),
                _ => Error::field(path, REMEDY),
            },
            (None, None) => scope.object.invalid(REMEDY),
        }
    }
}
