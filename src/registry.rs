//! Which handler answers for which group, version and kind.

use std::collections::BTreeMap;

use crate::{Error, Handler, Operation, Result, error::excerpt, gvk::Gvk, input::Source, options::Options};

/// Every kind that is answered for. Registration rules, metric labels and `dragoman kinds` all
/// derive from it.
#[derive(Clone, Debug, Default)]
pub struct Registry {
    by_kind: BTreeMap<String, Vec<Handler>>,
    pub(crate) options: Options,
    /// The user's profiles, as they were read.
    pub(crate) profiles: Vec<Source>,
    /// What is doubtful in the user's profiles.
    pub(crate) warnings: Vec<String>,
}

/// Why a handler cannot be registered.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RegistryError {
    /// Karmada would place the object whole and then revise it to zero replicas.
    #[error("{0} can be revised, so it cannot have components: Karmada would scale it to zero")]
    ComponentsOnRevisable(String),
    /// The kind has a handler at one of the same versions.
    #[error("{0} already has a handler")]
    Duplicate(String),
    /// No handler answers for the kind.
    #[error("{0} has no handler; `dragoman kinds` lists those that do")]
    Unknown(String),
    /// A built-in profile does not load.
    #[error("{0}")]
    BuiltInProfile(String),
}

impl Registry {
    /// Adds a kind that has no handler yet.
    pub fn register(&mut self, handler: Handler) -> Result<(), RegistryError> {
        if self.overlapping(&handler).next().is_some() {
            return Err(RegistryError::Duplicate(handler.name()));
        }
        self.replace(handler)
    }

    /// Adds a kind, taking over from any handler at the versions that this one names.
    ///
    /// If the kind has a handler for every version, that one goes on answering for the other versions. It also answers
    /// any operation that the new handler lacks, since a registration cannot leave one version out of `*`.
    pub fn replace(&mut self, handler: Handler) -> Result<(), RegistryError> {
        let is_wider = |earlier: &Handler| earlier.versions.is_empty() && !handler.versions.is_empty();
        let whole = match self.overlapping(&handler).find(|earlier| is_wider(earlier)) {
            Some(wider) => handler.clone().or(wider),
            None => handler.clone(),
        };
        let is_revisable = whole.is_divisible() || self.overlapping(&whole).any(Handler::is_divisible);
        if is_revisable && whole.offers(Operation::InterpretComponent) {
            return Err(RegistryError::ComponentsOnRevisable(whole.name()));
        }
        let handlers = self.by_kind.entry(handler.kind.clone()).or_default();
        handlers.retain_mut(|earlier| {
            if !overlap(earlier, &handler) || is_wider(earlier) {
                return true;
            }
            earlier.versions.retain(|version| !handler.versions.is_empty() && !handler.versions.contains(version));
            !earlier.versions.is_empty()
        });
        // The first that serves a version answers for it.
        handlers.insert(0, whole);
        Ok(())
    }

    /// A copy of the handler that answers for a kind, such as `("apps/v1", "Deployment")`. Change an operation, and
    /// give it to [`replace`](Self::replace).
    pub fn handler(&self, api_version: &str, kind: &str) -> Result<Handler, RegistryError> {
        let gvk = Gvk::new(api_version, kind);
        let mut handler = self.find(gvk).map_err(|_| RegistryError::Unknown(gvk.to_string()))?.clone();
        // The caller is about to change it.
        handler.profile = None;
        Ok(handler)
    }

    /// The handlers that `handler` would take over from.
    pub(crate) fn overlapping<'a>(&'a self, handler: &'a Handler) -> impl Iterator<Item = &'a Handler> {
        self.by_kind.get(&handler.kind).into_iter().flatten().filter(|earlier| overlap(earlier, handler))
    }

    pub(crate) fn find(&self, gvk: Gvk<'_>) -> Result<&Handler> {
        let serves = |handler: &&Handler| {
            handler.group == gvk.group
                && (handler.versions.is_empty() || handler.versions.iter().any(|v| v == gvk.version))
        };
        let found = self.by_kind.get(gvk.kind).and_then(|handlers| handlers.iter().find(serves));
        found.ok_or_else(|| Error::UnknownKind { kind: excerpt(&gvk.to_string(), 200).into_owned() })
    }

    /// Every handler, by group and then kind.
    pub(crate) fn handlers(&self) -> Vec<&Handler> {
        let mut handlers: Vec<&Handler> = self.by_kind.values().flatten().collect();
        handlers.sort_by_key(|handler| (&handler.group, &handler.kind, &handler.versions));
        handlers
    }

    /// What this registry offers and `later` does not, a line for each kind and version.
    pub(crate) fn withdrawn_in(&self, later: &Self) -> Vec<String> {
        let mut withdrawn = Vec::new();
        for handler in self.handlers() {
            // Only a handler for every version is found under `*`.
            let every = handler.versions.is_empty().then_some("*");
            for version in handler.versions.iter().map(String::as_str).chain(every) {
                let successor = later.find(Gvk { group: &handler.group, version, kind: &handler.kind }).ok();
                let lost =
                    handler.operations().filter(|operation| !successor.is_some_and(|next| next.offers(*operation)));
                let lost: Vec<&str> = lost.map(Operation::as_str).collect();
                if !lost.is_empty() {
                    withdrawn.push(format!("{} {version}: {}", handler.name(), lost.join(", ")));
                }
            }
        }
        withdrawn
    }
}

fn overlap(a: &Handler, b: &Handler) -> bool {
    let share_a_version =
        a.versions.is_empty() || b.versions.is_empty() || a.versions.iter().any(|v| b.versions.contains(v));
    a.group == b.group && share_a_version
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_components(handler: Handler) -> Handler {
        handler.interpret_component(|_| Ok(Vec::new()))
    }

    fn revisable(versions: &[&str]) -> Handler {
        Handler::new("example.org", versions, "Widget").revise_replica(|_, _, _| Ok(()))
    }

    #[test]
    fn components_are_refused_wherever_anyone_can_revise() {
        let mut registry = Registry::default();
        let refused = |result| matches!(result, Err(RegistryError::ComponentsOnRevisable(_)));
        assert!(refused(registry.register(with_components(revisable(&[])))));
        assert!(refused(registry.register(with_components(Handler::new("ray.io", &["v1"], "RayService")))));
        registry.register(revisable(&["v1"])).unwrap();
        assert!(refused(registry.replace(with_components(Handler::new("example.org", &[], "Widget")))));
    }

    #[test]
    fn a_kind_is_registered_once() {
        let mut registry = Registry::default();
        registry.register(revisable(&["v1"])).unwrap();
        registry.register(revisable(&["v2"])).unwrap();
        assert!(matches!(registry.register(revisable(&[])), Err(RegistryError::Duplicate(_))));
    }

    #[test]
    fn a_replacement_takes_only_the_versions_that_it_names() {
        let mut before = Registry::default();
        before.register(revisable(&["v1", "v2"])).unwrap();
        let mut after = before.clone();
        after.replace(Handler::new("example.org", &["v2"], "Widget")).unwrap();
        assert!(after.find(Gvk::new("example.org/v1", "Widget")).unwrap().offers(Operation::ReviseReplica));
        assert_eq!(before.withdrawn_in(&after), ["Widget.example.org v2: ReviseReplica"]);
    }

    #[test]
    fn a_handler_for_every_version_keeps_the_others_and_all_that_is_registered_stays_answered() {
        let mut before = Registry::default();
        before.register(revisable(&[])).unwrap();
        let mut after = before.clone();
        after.replace(Handler::new("example.org", &["v2"], "Widget").retain(|_, _, _| Ok(()))).unwrap();
        let offered = |api_version| after.handler(api_version, "Widget").unwrap().operations().collect::<Vec<_>>();
        assert_eq!(offered("example.org/v1"), [Operation::ReviseReplica]);
        assert_eq!(offered("example.org/v2"), [Operation::ReviseReplica, Operation::Retain]);
        assert!(before.withdrawn_in(&after).is_empty());
    }

    #[test]
    fn one_version_cannot_be_revised_while_every_version_has_components() {
        let mut registry = Registry::default();
        registry.register(with_components(Handler::new("example.org", &[], "Widget"))).unwrap();
        assert!(matches!(registry.replace(revisable(&["v2"])), Err(RegistryError::ComponentsOnRevisable(_))));
    }
}
