//! The fields of a spec that stop an object on purpose.

use super::{Evidence, phase::Meaning};
use crate::{
    json::Path,
    tools::authoring::infer::{place::SchemaPlace, text::literal},
};

const FLAGS: [&str; 6] = ["suspend", "suspended", "paused", "pause", "stopped", "hibernate"];
/// The last words of fields that say what state is wanted.
const STATES: [&str; 5] = ["state", "status", "phase", "strategy", "mode"];

impl Evidence<'_> {
    /// CEL for each such field, but for one that is set in an object that works.
    pub(super) fn holds(self) -> Vec<String> {
        let spec = SchemaPlace::new(Path::dotted("spec"), self.version.schema().property("spec"));
        let fields = spec.fields().chain(spec.field("lifecycle").fields().collect::<Vec<_>>());
        let plain = fields.filter(|(name, _)| name.chars().all(|c| c.is_ascii_alphabetic()));
        plain.filter_map(|(name, field)| self.hold(name, &field)).collect()
    }

    fn hold(self, name: &str, field: &SchemaPlace<'_>) -> Option<String> {
        let path = &field.path;
        if field.schema.is("boolean") {
            return (FLAGS.contains(&name) && self.all(|example| example.at(path) != true)).then(|| path.to_string());
        }
        if !field.schema.is("string") || !field.name.ends_with(&STATES) {
            return None;
        }
        let stops = field.schema.texts("enum").into_iter().filter(|state| Meaning::of(state) == Meaning::Stopped);
        let stops: Vec<_> = stops.filter(|state| self.all(|example| example.at(path) != state)).map(literal).collect();
        let only_cancels = field.description.contains("for cancel") && self.all(|example| example.at(path).is_null());
        match stops.is_empty() {
            true => only_cancels.then(|| format!("{path} != ''")),
            false => Some(format!("{path} in [{}]", stops.join(", "))),
        }
    }
}
