//! From a profile to its handlers.

use std::sync::Arc;

use super::{
    cel::holds,
    check::{self, Mistake},
    format::{Profile, Target},
    health::Inherited,
    scope::Scope,
    status,
};
use crate::{Handler, Operation, handler::RolledOut};

/// A profile that is free of mistakes.
#[derive(Clone)]
pub(crate) struct Compiled {
    pub profile: Arc<Profile>,
    pub status: Arc<status::Compiled>,
}

/// A closure that calls a method on its own clone of an `Arc`.
macro_rules! shared {
    ($owner:ident.$method:ident($($argument:ident),*)) => {{
        let $owner = Arc::clone(&$owner);
        move |$($argument),*| $owner.$method($($argument),*)
    }};
}

impl Compiled {
    pub fn new(profile: Profile) -> Result<Self, Mistake> {
        check::check(&profile)?;
        Ok(Self { status: Arc::new(status::Compiled::new(&profile)?), profile: Arc::new(profile) })
    }

    /// Gives `handler` the profile's answers in place of any that it has.
    pub fn answering(&self, mut handler: Handler) -> Handler {
        let Self { profile, status } = self;
        handler.retained_managers = profile.retain_managers.to_vec();
        let handler = match profile.replicas.as_ref().is_some_and(|count| count.total) {
            true => handler.interpret_replica(shared!(profile.total(object))),
            false => handler.replicas(shared!(profile.count(object)), shared!(profile.requirements(object))),
        };
        let handler = status
            .answering(handler)
            .interpret_component(shared!(profile.components(object)))
            .revise_replica(shared!(profile.revise(object, share, patch)))
            .retain(shared!(profile.retain(desired, observed, patch)))
            .interpret_dependency(shared!(profile.dependencies(object, dependencies)))
            .interpret_health({
                let Self { profile, status } = self.clone();
                move |object| profile.health(object, &status, Inherited::default())
            });
        let unoffered = Operation::ALL.into_iter().filter(|operation| !profile.offers(*operation));
        unoffered.fold(handler.rolled_out(self.rolled_out()), Handler::without)
    }

    pub fn rolled_out(&self) -> Option<RolledOut> {
        let rolled_out = self.profile.rolled_out.clone()?;
        Some(Arc::new(move |template, status| {
            holds(Some(&rolled_out), &Scope { status: Some(status), ..Scope::of(template) })
        }))
    }
}

impl Target {
    /// A handler that offers nothing yet, for each of its groups and kinds.
    pub fn handlers(&self) -> impl Iterator<Item = Handler> {
        let versions: Vec<&str> = self.versions.iter().map(String::as_str).collect();
        let names = self.group.iter().flat_map(|group| self.kind.iter().map(move |kind| (group, kind)));
        names.map(move |(group, kind)| Handler::new(group, &versions, kind))
    }
}

impl Profile {
    pub fn offers(&self, operation: Operation) -> bool {
        let has_what_it_takes = match operation {
            Operation::InterpretReplica => self.replicas.is_some(),
            Operation::InterpretComponent => {
                !self.components.is_empty() && !self.replicas.as_ref().is_some_and(|replicas| replicas.group)
            }
            Operation::ReviseReplica => self.replicas.as_ref().is_some_and(|replicas| replicas.divisible),
            Operation::InterpretHealth => !self.healthy.is_empty() || self.status.conditions.is_on(),
            Operation::InterpretDependency => {
                !self.references.is_empty()
                    || self.pods().has_references()
                    || self.components.iter().any(|part| part.pods().has_references())
            }
            Operation::Retain | Operation::AggregateStatus | Operation::InterpretStatus => true,
        };
        has_what_it_takes && !self.skip.contains(&operation)
    }
}
