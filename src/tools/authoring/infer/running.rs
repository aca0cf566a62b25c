//! One replica of an example, as its pods show it.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{
    examples::{Example, Sort, items},
    place::Words,
    replica::Pod,
    text::literal,
};
use crate::{Field, Requirements, rules::requirements::Resources};

/// Stands for the name of a main container that differs from one pod to the next.
pub(super) const UNNAMED: &str = "";

pub(super) struct Running<'e> {
    pub example: &'e Example<'e>,
    pods: Vec<Sort<'e>>,
    /// What each container requests, under CEL for its name.
    pub containers: Vec<(String, Resources)>,
}

impl<'e> Running<'e> {
    /// The pods of which there is one for each replica are a group, unless their numbers agree only by chance.
    /// None if no example has pods.
    pub fn all(count: impl Fn(&Example<'_>) -> i64, examples: &'e [Example<'e>]) -> Option<Vec<Self>> {
        let matching = |example: &'e Example<'e>| {
            let mut sorts = example.sorts.clone();
            let is_in_any_number = sorts.len() == 1 && example.is_autoscaled();
            sorts.retain(|sort| sort.numbers(count(example)) || is_in_any_number);
            Some((example, sorts)).filter(|(_, sorts)| !sorts.is_empty())
        };
        let all: Vec<_> = examples.iter().filter_map(matching).collect();
        let names: Vec<Vec<_>> = all.iter().map(|(_, sorts)| sorts.iter().flat_map(Sort::names).collect()).collect();
        let is_usual = |name: &str| names.iter().all(|names| names.contains(&name));
        let endings = all.iter().zip(&names).filter_map(|((example, _), names)| {
            let name = names.first()?;
            Some(name.strip_prefix(example.name()).filter(|_| !is_usual(name)).unwrap_or(name))
        });
        let main_names_differ =
            endings.collect::<BTreeSet<_>>().len() > 1 && all.iter().all(|(_, sorts)| sorts.len() == 1);
        let running = all.into_iter().map(|(example, sorts)| {
            let own = example.name();
            let is_named_after_it = |name: &str| !is_usual(name) && name.starts_with(own);
            let (mut pods, mut seen) = (Vec::new(), BTreeSet::new());
            for sort in sorts {
                let belongs = sort.names().any(|name| is_usual(name) || is_named_after_it(name));
                pods.push((!(belongs && sort.names().take(1).all(|name| seen.insert(name))), sort));
            }
            let least_odd = pods.iter().map(|(is_odd, _)| *is_odd).min();
            let pods: Vec<_> =
                pods.into_iter().filter(|(is_odd, _)| Some(*is_odd) == least_odd).map(|(_, sort)| sort).collect();
            let containers = pods.iter().flat_map(Sort::containers).enumerate().map(|(position, container)| {
                let name = container["name"].as_str().unwrap_or_default();
                let name = match name.strip_prefix(own).filter(|_| is_named_after_it(name)) {
                    Some("") => "metadata.name".to_owned(),
                    _ if position == 0 && main_names_differ => UNNAMED.to_owned(),
                    Some(rest) => format!("metadata.name + {}", literal(rest)),
                    None => literal(name),
                };
                (name, requested(&container["resources"]))
            });
            Self { example, containers: containers.collect(), pods }
        });
        examples.iter().any(|example| !example.sorts.is_empty()).then(|| running.collect())
    }

    pub fn container(&self, name: &str) -> Option<&Resources> {
        self.containers.iter().find(|(other, _)| other == name).map(|(_, requests)| requests)
    }

    /// What the spec states for a container, if it has it in a list.
    pub fn listed(&self, name: &str) -> Option<Resources> {
        let position = self.containers.iter().position(|(other, _)| other == name)?;
        let name = &self.pods.iter().flat_map(Sort::containers).nth(position)?["name"];
        let lists =
            self.example.fields.iter().filter(|(path, _)| Words::of_field(path).ends_with(&["containers", "sidecars"]));
        lists.flat_map(|(_, list)| items(list)).find(|it| it["name"] == *name).map(|it| requested(&it["resources"]))
    }

    pub fn is_stated_in(&self, pod: &Pod) -> bool {
        let runs = |container: &Value| self.pods.iter().flat_map(Sort::names).any(|name| container["name"] == name);
        items(&self.example.at(&pod.spec())["containers"]).any(runs)
    }

    pub fn requests(&self) -> Resources {
        let pods: Vec<_> =
            self.pods.iter().filter_map(|sort| Field::reading(sort.spec, Requirements::of_pod).ok()).collect();
        Resources::of_pods(pods.iter().map(|pod| (pod, 1)))
    }

    /// Without what the pods need only while they start.
    pub fn steady(&self) -> Resources {
        let each = self
            .containers
            .iter()
            .map(|(_, it)| Requirements { resource_request: it.clone(), ..Requirements::default() });
        Resources::of_pods(each.collect::<Vec<_>>().iter().map(|container| (container, 1)))
    }
}

/// Nothing, if it is not a container's `resources`. Some operators take the size of a claim from the same field.
pub(super) fn requested(resources: &Value) -> Resources {
    let mut requested = Field::reading(resources, Resources::requested).unwrap_or_default();
    requested.0.remove("storage");
    requested
}

/// Whether it is a container's `resources`, and not a claim's.
pub(super) fn are_resources(field: &Value) -> bool {
    ["cpu", "memory"].iter().any(|name| requested(field).0.contains_key(*name))
}
