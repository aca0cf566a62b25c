//! How large a copy is. The profile that is being judged may be wrong about that, so what Karmada has done comes first.

use json_patch::PatchOperation;
use serde_json::{Value, json};

use super::{
    answers::{Answers, PLAIN},
    object::Compared,
};
use crate::{Operation::InterpretReplica, Registry, tools::karmada::binding::Work};

pub(super) enum Gauge<'a> {
    /// The JSON pointer at which a share has been written.
    Field(String),
    Handler(&'a Registry),
}

impl<'a> Gauge<'a> {
    pub fn of(object: &Compared<'_, 'a>) -> Self {
        let (registry, count) = (object.comparison.registry, object.binding.spec.replicas);
        let counts = registry.find(object.transition.gvk).is_ok_and(|handler| handler.offers(InterpretReplica));
        let handler = Self::Handler(if counts { registry } else { &PLAIN });
        let mut parts = object.binding.spec.clusters.iter().filter(|cluster| cluster.replicas != count);
        let written = parts.find_map(|cluster| {
            let sent = object.work_in(&cluster.name)?.manifest();
            let is_misread = handler.size(&sent) != Some(cluster.replicas);
            is_misread.then(|| replacing(&object.template, count, &sent, cluster.replicas))?
        });
        written.map_or(handler, Self::Field)
    }

    pub fn size(&self, copy: &Value) -> Option<i32> {
        match self {
            Self::Field(pointer) => copy.pointer(pointer)?.as_i64()?.try_into().ok(),
            Self::Handler(registry) => {
                Some(Answers::Of(registry).ask(InterpretReplica, copy, json!({})).ok()?.replicas)
            }
        }
    }

    /// Whether an override policy decides the size of this copy.
    pub fn is_overridden(&self, work: &Work) -> bool {
        work.overridden().iter().any(|pointer| {
            let mut copy = work.manifest();
            let size = self.size(&copy);
            let Some(number) = copy.pointer_mut(pointer).filter(|value| value.is_i64()) else { return false };
            *number = i32::from(*number == 0).into();
            self.size(&copy) != size
        })
    }
}

/// Where the template has the count, and the copy has the share.
fn replacing(template: &Value, count: i32, copy: &Value, share: i32) -> Option<String> {
    json_patch::diff(template, copy).0.into_iter().find_map(|operation| match operation {
        PatchOperation::Replace(replaced) if replaced.value == share => {
            Some(replaced.path.to_string()).filter(|pointer| template.pointer(pointer).is_some_and(|old| old == count))
        }
        _ => None,
    })
}
