//! The answers to InterpretReplica and InterpretComponent.

use std::collections::HashSet;

use serde::Serialize;

use super::requirements::Resources;
use crate::{Error, Requirements, Result, json::Path};

/// How many replicas an object has, and what each needs.
#[derive(Clone, Debug, Serialize)]
pub struct Replicas {
    #[serde(rename = "replicas")]
    pub(crate) count: i32,
    /// Left out when empty: at zero replicas, any requirements at all take the object out of every member.
    #[serde(rename = "replicaRequirements", skip_serializing_if = "Requirements::is_empty")]
    pub(crate) requirements: Requirements,
}

impl Replicas {
    /// `count` replicas that each need `requirements`.
    pub fn new(count: i32, requirements: Requirements) -> Self {
        // As in Karmada, a priority alone does not take an object at zero out of its members.
        let is_void = count == 0 && requirements.needs_nothing();
        Self { count, requirements: if is_void { Requirements::default() } else { requirements } }
    }

    /// All the components' replicas as one workload, in which each needs as much as the largest.
    pub fn total(components: impl IntoIterator<Item = Component>) -> Result<Self> {
        let (counts, pods): (Vec<_>, Vec<_>) =
            components.into_iter().map(|component| (component.replicas.count, component.replicas.requirements)).unzip();
        let total = counts.into_iter().try_fold(0, i32::checked_add);
        let total =
            total.ok_or_else(|| Error::field(&Path::dotted("spec"), "the components' replicas overflow when added"))?;
        Ok(Self::new(total, Requirements::largest(pods)))
    }

    /// What all the components' pods request together, with the nodes and the priority of the first to name any.
    pub(crate) fn together(components: impl IntoIterator<Item = Component>) -> Requirements {
        let parts: Vec<_> = components.into_iter().map(|part| part.replicas).filter(|part| part.count > 0).collect();
        let resource_request = Resources::of_pods(parts.iter().map(|part| (&part.requirements, part.count.into())));
        Requirements { resource_request, ..Requirements::largest(parts.into_iter().map(|part| part.requirements)) }
    }
}

/// One part of an object that is placed whole.
#[derive(Clone, Debug, Serialize)]
pub struct Component {
    pub(crate) name: String,
    #[serde(flatten)]
    pub(crate) replicas: Replicas,
}

impl Component {
    /// A name beyond Karmada's 32 characters is shortened, and ends in a hash of the whole.
    pub fn new(name: &str, replicas: Replicas) -> Self {
        let name = match name.chars().count() {
            ..=32 => name.to_owned(),
            _ => format!("{}-{:08x}", name.chars().take(23).collect::<String>(), fnv1a(name)),
        };
        Self { name, replicas }
    }

    pub(crate) fn check_unique(components: &[Self]) -> Result<()> {
        let mut names = HashSet::new();
        match components.iter().find(|component| !names.insert(&component.name)) {
            Some(repeated) => Err(Error::field(
                &Path::dotted("spec"),
                format_args!("two components are named {:?}, and Karmada needs the names to differ", repeated.name),
            )),
            None => Ok(()),
        }
    }
}

/// The 32-bit FNV-1a hash, which is stable across releases and is the one that Karmada uses.
pub(crate) fn fnv1a(text: &str) -> u32 {
    text.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn component(name: &str) -> Component {
        Component::new(name, Replicas::new(1, Requirements::default()))
    }

    #[test]
    fn long_names_are_shortened_and_stay_distinct() {
        let components = ["a", "b"].map(|end| component(&format!("{}{end}", "é".repeat(40))));
        assert!(components.iter().all(|component| component.name.chars().count() == 32));
        assert!(Component::check_unique(&components).is_ok());
    }

    #[test]
    fn a_repeated_name_is_refused() {
        let error = Component::check_unique(&[component("worker"), component("worker")]).unwrap_err();
        assert!(error.to_string().contains(r#"two components are named "worker""#));
    }

    #[test]
    fn the_hash_is_fnv1a() {
        assert_eq!(fnv1a("foobar"), 0xbf9c_f968);
    }
}
