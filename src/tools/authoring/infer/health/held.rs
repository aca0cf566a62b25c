//! What stops an object on purpose.

use serde_json::Value;

use super::evidence::Evidence;
use crate::{
    json::Path,
    tools::authoring::infer::{
        examples::types,
        meaning::Meaning,
        place::SchemaPlace,
        text::{is_among, is_identifier},
    },
};

const FLAGS: [&str; 11] = [
    "suspend",
    "suspended",
    "paused",
    "pause",
    "stop",
    "stopped",
    "shutdown",
    "offline",
    "halted",
    "hibernate",
    "hibernated",
];
/// Flags that stop it when they are false.
const SWITCHES: [&str; 2] = ["running", "active"];
/// The first and the last words of fields that say what state is wanted.
const WANTED: [&str; 9] = ["desired", "operating", "run", "stop", "power", "target", "state", "status", "phase"];
const STATES: [&str; 6] = ["state", "status", "phase", "mode", "strategy", "policy"];

/// An operator that an annotation pauses may report this in place of its other conditions, as Strimzi does.
const SAYS_PAUSED: &str = "status.?conditions.orValue([]).exists(c, c.type.endsWith('Paused') && c.status == 'True')";

impl Evidence<'_> {
    /// Where the spec has no way to pause the operator, and the rule goes by conditions.
    pub(super) fn pause(self, holds: &[String]) -> Option<String> {
        let is_paused = |name: &&str| name.ends_with("Paused");
        let may_be_told = holds.is_empty() && !self.version.schema().property("spec").is_open();
        let is_news = !self
            .examples
            .iter()
            .any(|it| types(&it.object["status"]).filter(is_paused).any(|name| it.condition(name) == "True"));
        (may_be_told && is_news && !self.serving_conditions().is_empty()).then(|| SAYS_PAUSED.to_owned())
    }

    /// CEL for each field that does so, but for one that is set in an object that works.
    pub(super) fn holds(self) -> Vec<String> {
        let spec = SchemaPlace::new(Path::dotted("spec"), self.version.schema().property("spec"));
        let fields = spec
            .fields()
            .chain(["lifecycle", "runPolicy"].into_iter().flat_map(|part| Vec::from_iter(spec.field(part).fields())));
        let plain = fields.filter(|(name, _)| is_identifier(name));
        plain.filter_map(|(name, field)| self.hold(name, &field)).collect()
    }

    fn hold(self, name: &str, field: &SchemaPlace<'_>) -> Option<String> {
        let path = &field.path;
        let is_never = |value: Value| self.all(|example| *example.at(path) != value);
        if field.schema.is("boolean") && SWITCHES.contains(&name) {
            return is_never(false.into()).then(|| format!("{path} == false"));
        }
        if field.schema.is("boolean") {
            return (FLAGS.contains(&name) && is_never(true.into())).then(|| path.to_string());
        }
        if FLAGS.contains(&name) && field.schema.is("string") {
            let mut yeses = field.schema.texts("enum");
            yeses.retain(|text| ["true", "yes"].contains(&text.to_lowercase().as_str()) && is_never((*text).into()));
            return is_among(path, &yeses);
        }
        // What is to happen after a failure, say, stops nothing now.
        if !field.schema.is("string") || !field.name.ends_with(&STATES) || !field.name.starts_with(&WANTED) {
            return None;
        }
        let mut stops = field.schema.texts("enum");
        stops.retain(|state| Meaning::of(state) == Meaning::Stopped && is_never((*state).into()));
        let only_cancels = field.description.contains("for cancel") && self.all(|example| example.at(path).is_null());
        is_among(path, &stops).or(only_cancels.then(|| format!("{path} != ''")))
    }
}
