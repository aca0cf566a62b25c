//! What the object needs in its members, where that has arrived, and why not.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::{
    account::{Account, Needed},
    delivery, events, members,
    problem::{Cause, Problem},
    record,
    subject::Subject,
};
use crate::{
    Operation::InterpretDependency,
    Registry,
    handler::Answer,
    rules::dependencies::{Dependencies, Dependency},
    tools::{
        fleet::{
            api::Api,
            diff::{Observed, Sight, recorded_dependencies, reference},
            propagated::{Lookup, read_bindings},
            source::{Source, SourceError},
        },
        karmada::{
            binding::{Binding, Reference},
            interpreters::Interpreter,
        },
    },
};

/// The dependencies that Karmada has on record, and those that Dragoman finds today.
pub(super) struct Named {
    recorded: BTreeSet<Dependency>,
    today: Dependencies,
}

impl Named {
    pub fn of(registry: &Registry, binding: &Binding, template: &Value) -> Self {
        let today = match registry.ask(InterpretDependency, template, json!({})) {
            Ok(Answer::Dependencies(today)) => today,
            _ => Dependencies::default(),
        };
        Self { recorded: recorded_dependencies(binding).into_iter().collect(), today }
    }

    fn all(&self) -> impl Iterator<Item = &Dependency> {
        self.recorded.union(&self.today.followed)
    }

    /// Their bindings, and those of whatever else holds a dependency that is no longer named.
    pub fn bindings(&self, api: &Api, leader: &Binding) -> Result<Vec<Binding>, SourceError> {
        let (namespace, own) = (&leader.metadata.namespace, &leader.metadata.name);
        let get = |names: BTreeSet<String>| {
            let names: Vec<_> = names.into_iter().filter(|name| name != own).collect();
            record::bindings(api, namespace, &names).map(|found| found.into_iter().map(|(binding, _)| binding))
        };
        if namespace.is_empty() {
            return Ok(Vec::new());
        }
        // Only a list finds what a selector has matched.
        if self.all().any(|dependency| reference(dependency).is_none()) {
            let mut all: Vec<Binding> = read_bindings(&Source::Live(api), namespace)?;
            all.retain(|binding| binding.metadata.name != *own);
            return Ok(all);
        }
        let name = |dependency| reference(dependency).as_ref().map(record::binding_name);
        let (named, dropped): (BTreeSet<_>, BTreeSet<_>) = (
            self.all().filter_map(name).collect(),
            self.recorded.difference(&self.today.followed).filter_map(name).collect(),
        );
        let mut bindings: Vec<_> = get(named.clone())?.collect();
        let dropped = bindings.iter().filter(|binding| dropped.contains(&binding.metadata.name));
        let holders = dropped.flat_map(|binding| &binding.spec.required_by).map(|requirer| requirer.name.clone());
        let holders = get(holders.filter(|holder| !named.contains(holder)).collect())?;
        bindings.extend(holders);
        Ok(bindings)
    }

    pub fn add(&self, subject: &Subject<'_>, account: &mut Account) -> Result<(), SourceError> {
        let (targets, mut objects) = (members::targets(subject.binding), BTreeMap::new());
        for dependency in self.all() {
            let matched: Vec<_> =
                reference(dependency).map_or_else(|| self.selected(subject, dependency), |one| vec![one]);
            if matched.is_empty() {
                let why = self
                    .why_unsent(subject, dependency)
                    .map_or_else(|| "nothing matches it".to_owned(), |(why, _)| why);
                let missing = targets.iter().map(|cluster| (cluster.clone(), why.clone())).collect();
                account.dependencies.push(Needed {
                    name: dependency.to_string(),
                    optional: true,
                    arrived: Vec::new(),
                    missing,
                });
            }
            objects.extend(matched.into_iter().map(|object| (object, dependency)));
        }
        let is_applied = |object, cluster| {
            subject.binding_of(object).and_then(|bound| bound.status_in(cluster)).is_some_and(|item| item.applied)
        };
        let places = objects.keys().flat_map(|object| targets.iter().map(move |cluster| (object, cluster.as_str())));
        let unsent: Vec<_> = places.filter(|(object, cluster)| !is_applied(object, cluster)).collect();
        subject.fleet.fetch(subject.store, unsent.iter().map(|(object, _)| *object))?;
        // A member may have one of its own.
        let observed = Observed::read(subject.api, unsent.iter().copied())?;

        for (object, dependency) in &objects {
            let (name, optional) =
                (format!("{}/{}", object.kind, object.name), self.today.optional.contains(dependency));
            let mut needed = Needed { name, optional, arrived: Vec::new(), missing: BTreeMap::new() };
            for cluster in &targets {
                let sight = observed.of(object, cluster);
                let is_there = is_applied(object, cluster) || matches!(sight, Sight::Present(_));
                let obstacle = subject.binding_of(object).and_then(|bound| delivery::obstacle(bound, cluster));
                let (summary, remedy) = match obstacle {
                    Some(Problem { cause: Cause::Refused, summary, remedy, .. }) if is_there => {
                        needed.arrived.push(cluster.clone());
                        (format!("its {} is there, but {summary}", needed.name), remedy)
                    }
                    _ if is_there => {
                        needed.arrived.push(cluster.clone());
                        continue;
                    }
                    obstacle => {
                        let obstacle = obstacle.map(|obstacle| (obstacle.summary, obstacle.remedy));
                        let (why, remedy) = obstacle
                            .or_else(|| self.why_unsent(subject, dependency))
                            .unwrap_or_else(|| why_not_found(subject, object));
                        needed.missing.insert(cluster.clone(), why.clone());
                        let doubt = if matches!(sight, Sight::Absent) { "" } else { ", unless the member has its own" };
                        (format!("its {} is missing{doubt}: {why}", needed.name), remedy)
                    }
                };
                if !optional {
                    Problem::new(Cause::Dependency, summary, remedy).add_for(cluster, &mut account.problems);
                }
            }
            account.dependencies.push(needed);
        }
        for name in &self.today.elsewhere {
            let why = "it is in another namespace, so it never follows, and was not looked for";
            let missing = targets.iter().map(|cluster| (cluster.clone(), why.to_owned())).collect();
            account.dependencies.push(Needed { name: name.clone(), optional: false, arrived: Vec::new(), missing });
        }
        Ok(())
    }

    /// The objects that follow although no name leads to them.
    fn selected(&self, subject: &Subject<'_>, selector: &Dependency) -> Vec<Reference> {
        let follows = |bound: &&Binding| {
            bound.spec.required_by.iter().any(|requirer| requirer.name == subject.binding.metadata.name)
        };
        let is_named = |object: &Reference| self.all().any(|dependency| reference(dependency).as_ref() == Some(object));
        let followers = subject.fleet.bindings.iter().filter(follows).map(Binding::template);
        followers.filter(|object| object.kind == selector.kind && !is_named(object)).cloned().collect()
    }

    /// Why Karmada does not even try, with the remedy.
    fn why_unsent(&self, subject: &Subject<'_>, dependency: &Dependency) -> Option<(String, String)> {
        const OWN_POLICY: &str = "give it a policy of its own";
        let Binding { spec, .. } = subject.binding;
        let object = subject.binding.template();
        let (why, remedy) = match subject.fleet.interpreters.today().who(object.gvk(), InterpretDependency) {
            _ if object.namespace.is_empty() => {
                ("nothing follows a cluster-scoped object".to_owned(), OWN_POLICY.to_owned())
            }
            _ if spec.placement.is_none() => ("Karmada follows one step only".to_owned(), OWN_POLICY.to_owned()),
            _ if !spec.propagate_deps => {
                ("the policy does not set propagateDeps".to_owned(), format!("set propagateDeps, or {OWN_POLICY}"))
            }
            _ if self.recorded.contains(dependency) => return None,
            Some(Interpreter::Dragoman) => (
                format!("Karmada has no answer on record that names it{}", events::last_failure(subject.events)),
                subject.resync(),
            ),
            other => (
                other.map_or_else(
                    || "nobody answers InterpretDependency".to_owned(),
                    |other| format!("{other} does not name it"),
                ),
                format!("let Dragoman answer for {}, or {OWN_POLICY}", object.kind),
            ),
        };
        Some((why, remedy))
    }
}

/// Why a dependency that is on record has not arrived, with the remedy.
fn why_not_found(subject: &Subject<'_>, object: &Reference) -> (String, String) {
    const CREATE: &str = "create it in the control plane";
    let (why, remedy) = match (subject.binding_of(object), subject.store.look_up(object)) {
        (Some(_), _) | (_, Lookup::Found) => {
            ("it is still on its way".to_owned(), "if this lasts, explain that object")
        }
        (_, Lookup::NotServed) => (
            format!("the control plane does not serve it as {}", object.api_version),
            "install its CRD there, or give the version in the annotation dragoman/api-versions",
        ),
        (_, Lookup::Missing) => ("it does not exist in the control plane".to_owned(), CREATE),
        (_, Lookup::Unread(_)) => ("it has no binding, so the control plane seems to lack it".to_owned(), CREATE),
    };
    (why, remedy.to_owned())
}
