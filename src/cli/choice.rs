//! Which kinds and operations to register.

use serde_json::json;

use super::{failure::Failure, flags::operation};
use crate::{
    Handler, Operation, Registry,
    error::suggestion,
    gvk::Gvk,
    handler::{Answer, Origin},
    json::patched,
    karmada_alone::BuiltIn,
    tools::karmada::webhook_rules::{RuleWithOperations, WebhookRules},
};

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
    /// Register ReviseReplica for these kinds although Karmada writes their shares alike. A template of 0 that follows another workload then stays at 0, but an object that moves during an outage runs nowhere
    #[arg(long, value_name = "KIND,...", value_delimiter = ',')]
    also_revise: Vec<String>,
    /// Include ConfigMap, Secret and the cluster-scoped native kinds
    #[arg(long)]
    all: bool,
    /// Leave out Retain, InterpretStatus and InterpretHealth, which pull-mode agents call
    #[arg(long)]
    hub_only: bool,
}

impl Choice {
    pub fn names_kinds(&self) -> bool {
        !self.kinds.is_empty()
    }

    pub fn rules(&self, registry: &Registry) -> Result<WebhookRules, Failure> {
        let is_skipped = |operation: &Operation| {
            self.skip_operations.contains(operation) || self.hub_only && operation.is_called_by_agents()
        };
        let revised = resolve_all(&self.also_revise, &registry.handlers())?;
        let mut rules = Vec::new();
        for handler in self.handlers(registry)? {
            let operations = || handler.operations().filter(|operation| !is_skipped(operation));
            let (left, ours): (Vec<_>, Vec<_>) = handler.versions.iter().cloned().partition(|version| {
                !revised.contains(&handler.name())
                    && operations().any(|operation| operation == Operation::ReviseReplica)
                    && revises_like_karmada(registry, handler, version)
            });
            if left.is_empty() {
                rules.push(RuleWithOperations::of(handler, operations()));
                continue;
            }
            let others = operations().filter(|operation| *operation != Operation::ReviseReplica);
            rules.push(RuleWithOperations { api_versions: left, ..RuleWithOperations::of(handler, others) });
            if !ours.is_empty() {
                rules.push(RuleWithOperations { api_versions: ours, ..RuleWithOperations::of(handler, operations()) });
            }
        }
        rules.retain(|rule| !rule.operations.is_empty());
        Ok(WebhookRules(not_empty(rules)?))
    }

    pub fn handlers<'r>(&self, registry: &'r Registry) -> Result<Vec<&'r Handler>, Failure> {
        let mut handlers = registry.handlers();
        let (wanted, skipped) = (resolve_all(&self.kinds, &handlers)?, resolve_all(&self.skip_kinds, &handlers)?);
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

/// Whether the handler writes a share where Karmada does, and nothing else. Karmada removes the old copy of an object
/// that moves before it asks for the new one, so an answer that adds nothing is better not waited for.
///
/// A profile may have replaced or extended the kind, so the handler is asked. A program's own function can be anything.
fn revises_like_karmada(registry: &Registry, handler: &Handler, version: &str) -> bool {
    let gvk = Gvk { group: &handler.group, version, kind: &handler.kind };
    let Some(field) = BuiltIn::share_field(gvk).filter(|_| handler.origin != Origin::Program) else { return false };
    let api_version = format!("{}/{version}", handler.group);
    let sized = |count: i32| json!({"apiVersion": api_version, "kind": handler.kind, "spec": {field: count}});
    let template = sized(6);
    [1, 5, 1000].into_iter().all(|share| {
        let answer = registry.ask(Operation::ReviseReplica, &template, json!({"replicas": share}));
        let Ok(Answer::Patch(change)) = answer else { return false };
        patched(&template, &change.operations).is_ok_and(|revised| revised == sized(share))
    })
}

pub(super) fn resolve_all(names: &[String], handlers: &[&Handler]) -> Result<Vec<String>, Failure> {
    names.iter().map(|name| resolve(name.trim(), handlers)).collect()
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
