//! All that a handler says about an object before it is placed.

use crate::{
    Component, Dependencies, Handler, Object, Operation, Replicas, Result,
    cost::Meter,
    handler::{Answer, Question},
    options::Options,
    rules::requirements::Resources,
};

/// Each part is there if the kind offers its operation.
#[derive(Default)]
pub(crate) struct Footprint {
    pub replicas: Option<Replicas>,
    pub components: Option<Vec<Component>>,
    pub dependencies: Option<Dependencies>,
}

impl Footprint {
    pub fn of(handler: &Handler, object: &Object<'_>, options: &Options, meter: Meter) -> Result<Self> {
        let questions = [
            (Operation::InterpretReplica, Question::InterpretReplica),
            (Operation::InterpretComponent, Question::InterpretComponent),
            (Operation::InterpretDependency, Question::InterpretDependency),
        ];
        let mut footprint = Self::default();
        for (_, question) in questions.iter().filter(|(operation, _)| handler.offers(*operation)) {
            match handler.answer(object, question, options, meter)? {
                Answer::Replicas(replicas) => footprint.replicas = Some(replicas),
                Answer::Components(components) => footprint.components = Some(components),
                Answer::Dependencies(dependencies) => footprint.dependencies = Some(dependencies),
                Answer::Patch(_) | Answer::Status(_) | Answer::Health(_) => {}
            }
        }
        Ok(footprint)
    }

    /// The replicas, or those of all components together.
    pub fn replica_count(&self) -> Option<i64> {
        let of_components =
            self.components.as_ref().map(|all| all.iter().map(|component| i64::from(component.replicas.count)).sum());
        of_components.or(self.replicas.as_ref().map(|replicas| replicas.count.into()))
    }

    /// What a cluster needs for `count` replicas. With components, that is all of them or none.
    pub fn resources(&self, count: i64) -> Resources {
        let parts: Vec<(&Replicas, i64)> = match &self.components {
            _ if count == 0 => Vec::new(),
            Some(components) => {
                components.iter().map(|component| (&component.replicas, component.replicas.count.into())).collect()
            }
            None => self.replicas.iter().map(|replicas| (replicas, count)).collect(),
        };
        Resources::of_pods(parts.into_iter().map(|(replicas, count)| (&replicas.requirements, count)))
    }
}
