//! What the examples' fields name: objects that follow them, or that their operator makes.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{
    examples::Example,
    references::{KINDS, References},
};
use crate::{
    Dependencies, Field,
    json::{Path, Step},
    rules::dependencies::Target,
};

const IS_OWNED: &str = "The objects own what these name, so their operator makes it in each member.";
/// The shared rules read the references within these.
const POD_FIELDS: [&str; 7] =
    ["containers", "initContainers", "volumes", "imagePullSecrets", "env", "envFrom", "serviceAccountName"];

/// The fields that name an object, each with that object's kind.
#[derive(Default)]
struct Naming {
    owned: BTreeSet<(Path, &'static str)>,
    /// It lies beside the example, which may be by chance.
    present: BTreeSet<(Path, &'static str)>,
    /// The example's pods use it.
    used: BTreeSet<(Path, &'static str)>,
}

impl Naming {
    fn add(&mut self, example: &Example<'_>) {
        let mut used = Dependencies::default();
        for sort in example.sorts() {
            // A pod that cannot be read is evidence of nothing.
            let _ = Field::reading(sort.spec, |pod| used.add_pod(pod));
        }
        for (path, name) in example.fields().into_iter().filter(|(_, value)| value.is_string()) {
            for (kind, _) in KINDS {
                let is_it = |object: &&Value| object["kind"] == kind && object["metadata"]["name"] == *name;
                let is_used = used
                    .followed
                    .iter()
                    .any(|it| it.kind == kind && matches!(&it.target, Target::Name(used) if name == used));
                let sets = match example.owned.iter().any(is_it) {
                    true => vec![&mut self.owned],
                    // Operators name what they make after the object, and any field may hold that name.
                    false if is_used && example.object["metadata"]["name"] != *name => {
                        vec![&mut self.used, &mut self.present]
                    }
                    false if example.beside.iter().any(is_it) => vec![&mut self.present],
                    false => Vec::new(),
                };
                for set in sets {
                    set.insert((path.clone(), kind));
                }
            }
        }
    }
}

impl References {
    pub fn learn(&mut self, examples: &[Example<'_>]) {
        let mut naming = Naming::default();
        examples.iter().for_each(|example| naming.add(example));
        let entry = |(path, kind): &(Path, &str)| (path.clone(), vec![format!("kind: {kind}")]);

        // A field may name the operator's own object in one example, and its user's in another.
        for (path, lines) in naming.owned.difference(&naming.present).map(entry) {
            if let Some(paths) = self.sure.get_mut(&lines).filter(|paths| paths.contains(&path)) {
                paths.retain(|other| *other != path);
                self.unsure.entry(IS_OWNED).or_default().push((path, lines));
            }
        }
        for named in &naming.present {
            let found = entry(named);
            let was_suspected = self.unsure.values().flatten().any(|other| *other == found);
            if was_suspected || naming.used.contains(named) && !self.covers(&found.0) {
                self.unsure.values_mut().for_each(|entries| entries.retain(|other| *other != found));
                self.learnt.entry(found.1).or_default().push(found.0);
            }
        }
    }

    /// Whether the field is a reference already, or lies within a pod. A schema has `*` for the keys of a map.
    fn covers(&self, field: &Path) -> bool {
        let is_it = |path: &Path| {
            path.steps().len() == field.steps().len()
                && path.steps().iter().zip(field.steps()).all(|(ours, theirs)| *ours == Step::Every || ours == theirs)
        };
        field.steps().iter().skip(2).filter_map(Step::key).any(|key| POD_FIELDS.contains(&key))
            || self.sure.values().flatten().any(is_it)
    }
}
