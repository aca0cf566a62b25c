//! Which kinds and operations to register.

use super::{failure::Failure, flags::operation};
use crate::{
    Handler, Operation, Registry,
    error::suggestion,
    handler::Origin,
    tools::karmada::webhook_rules::{RuleWithOperations, WebhookRules},
};

pub(super) const DEFAULT_NAME: &str = "dragoman";

#[derive(clap::Args)]
pub(super) struct Choice {
    /// Only these kinds, as Kind or Kind.group
    #[arg(long, value_name = "KIND,...", value_delimiter = ',')]
    kinds: Vec<String>,
    /// All but these kinds
    #[arg(long, value_name = "KIND,...", value_delimiter = ',')]
    skip_kinds: Vec<String>,
    /// Leave these operations to Karmada, for every kind. Karmada before 1.16 refuses InterpretComponent
    #[arg(long, value_name = "OPERATION,...", value_delimiter = ',', value_parser = operation)]
    skip_operations: Vec<Operation>,
    /// Include ConfigMap, Secret and the cluster-scoped native kinds
    #[arg(long)]
    all: bool,
    /// Leave out Retain, InterpretStatus and InterpretHealth, which pull-mode agents call
    #[arg(long)]
    hub_only: bool,
    /// The configuration's name
    #[arg(long, default_value = DEFAULT_NAME)]
    pub name: String,
}

impl Choice {
    pub fn names_kinds(&self) -> bool {
        !self.kinds.is_empty()
    }

    pub fn rules(&self, registry: &Registry) -> Result<WebhookRules, Failure> {
        let is_skipped = |operation: &Operation| {
            self.skip_operations.contains(operation) || self.hub_only && operation.is_called_by_agents()
        };
        let rule = |handler: &Handler| {
            RuleWithOperations::of(handler, handler.operations().filter(|operation| !is_skipped(operation)))
        };
        let rules = self.handlers(registry)?.into_iter().map(rule).filter(|rule| !rule.operations.is_empty());
        Ok(WebhookRules(not_empty(rules.collect())?))
    }

    pub fn handlers<'r>(&self, registry: &'r Registry) -> Result<Vec<&'r Handler>, Failure> {
        let mut handlers = registry.handlers();
        let resolve =
            |names: &[String]| names.iter().map(|name| resolve(name.trim(), &handlers)).collect::<Result<Vec<_>, _>>();
        let (wanted, skipped) = (resolve(&self.kinds)?, resolve(&self.skip_kinds)?);
        handlers.retain(|handler| {
            let is_wanted =
                if wanted.is_empty() { self.all || !handler.opt_in } else { wanted.contains(&handler.name()) };
            is_wanted && !skipped.contains(&handler.name())
        });
        Ok(handlers)
    }
}

pub(super) fn not_empty<T>(rules: Vec<T>) -> Result<Vec<T>, Failure> {
    if rules.is_empty() { Err(Failure::Usage("these flags leave nothing to register".to_owned())) } else { Ok(rules) }
}

/// The `Kind.group` that a user means. A bare name is the native kind, if there is one.
fn resolve(name: &str, handlers: &[&Handler]) -> Result<String, Failure> {
    let is_meant = |handler: &&&Handler| {
        handler.name().eq_ignore_ascii_case(name)
            || handler.origin == Origin::Native && handler.kind.eq_ignore_ascii_case(name)
    };
    if let Some(handler) = handlers.iter().find(is_meant) {
        return Ok(handler.name());
    }
    let mut candidates: Vec<_> = handlers
        .iter()
        .filter(|handler| handler.kind.eq_ignore_ascii_case(name))
        .map(|handler| handler.name())
        .collect();
    candidates.dedup();
    match candidates.as_slice() {
        [only] => Ok(only.clone()),
        [] => Err(Failure::Usage(format!(
            "unknown kind `{name}`, which `dragoman kinds` does not list{}",
            suggestion(name, handlers.iter().map(|handler| handler.kind.as_str()))
        ))),
        _ => Err(Failure::Usage(format!("`{name}` is ambiguous; write {}", candidates.join(" or ")))),
    }
}
