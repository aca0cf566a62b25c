//! The walk over a spec's schema, which finds pods and references wherever they lie.

use super::{
    place::{Read, SchemaPlace},
    pods::Pods,
    references::References,
};
use crate::{json::Path, profile::meant_root, tools::authoring::crd::Schema};

/// Deeper than any real CRD, and within what a path can hold.
const MAX_DEPTH: usize = 40;

/// An ephemeral volume's claim template holds no state, and the others name no object that could follow.
const PASSED_OVER: [&str; 4] = ["ephemeral", "metadata", "affinity", "securityContext"];

/// Whether a top-level field is of what a user asks for. Some kinds have that beside a `spec`, or in its place.
pub(super) fn is_spec(field: &str) -> bool {
    let has_no_path = field == "item" || meant_root(field).is_some();
    !["apiVersion", "kind", "metadata", "status"].contains(&field) && !has_no_path
}

#[derive(Default)]
pub(super) struct Findings {
    pub pods: Pods,
    pub references: References,
}

impl Findings {
    pub fn in_spec(root: Schema<'_>) -> Self {
        let root = SchemaPlace::new(Path::default(), root);
        Self::within(root.fields().filter(|(name, _)| is_spec(name)).map(|(_, field)| field))
    }

    pub fn within<'a>(places: impl IntoIterator<Item = SchemaPlace<'a>>) -> Self {
        let mut found = Self::default();
        places.into_iter().for_each(|place| found.visit(&place));
        found
    }

    fn visit(&mut self, place: &SchemaPlace<'_>) {
        if place.path.steps().len() > MAX_DEPTH {
            return;
        }
        if place.schema.entry().exists() {
            return self.visit(&place.entry());
        }
        // An operator may add a container's fields to a pod spec, or any of its own.
        let read = match self.pods.add(place) {
            Some(Read::Whole) => return,
            Some(Read::Fields(of_a_pod)) => [of_a_pod, self.references.add_environment(place)].concat(),
            None => match self.references.add(place) {
                Some(Read::Whole) => return,
                Some(Read::Fields(read)) => read.to_vec(),
                None => Vec::new(),
            },
        };
        // A map or a list that has such a name is something else.
        let is_passed_over =
            |name, field: &SchemaPlace<'_>| PASSED_OVER.contains(&name) && !field.schema.entry().exists();
        for (_, field) in place.fields().filter(|(name, field)| !read.contains(name) && !is_passed_over(*name, field)) {
            self.visit(&field);
        }
    }
}
