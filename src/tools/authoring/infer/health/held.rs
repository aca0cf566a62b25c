//! What stops an object on purpose.

use serde_json::Value;

use super::evidence::{Evidence, Sign};
use crate::{
    json::Path,
    tools::authoring::infer::{
        count::own_pods,
        examples::{Example, types},
        meaning::Meaning,
        place::SchemaPlace,
        text::{is_among, is_identifier},
    },
};

const BY_DEFAULT: &str = "spec.suspend";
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
const SAYS_PAUSED: &str = "status.condition('Suspended') == 'True' || \
    status.?conditions.orValue([]).exists(c, c.type.endsWith('Paused') && c.status == 'True')";

impl Evidence<'_> {
    /// None where the default will do.
    pub(super) fn held(self) -> Option<Sign> {
        let holds = self.holds();
        let by_spec = (!holds.is_empty()).then(|| {
            let basis =
                "By the schema, this stops it on purpose, and it would then be stopped in any other cluster too.";
            Sign::new(holds.join(" || "), basis)
        });
        // A controller that reports conditions or runs pods does not wait for the schedule.
        let is_idle = self.serving_conditions().is_empty() && self.all(|example| example.sorts.is_empty());
        if is_idle && self.may_await_a_first_run() {
            let waits = Sign::new("size(status) == 0".to_owned(), "It may have no status before its first run.");
            let basis = "A stop on purpose is no failure either.";
            return Some(waits.or(by_spec.map(|sign| sign.check), basis));
        }
        if holds == [BY_DEFAULT] { None } else { by_spec.or_else(|| self.by_annotation()).or_else(|| self.by_pause()) }
    }

    /// A kind of one pod has no count that could be set to 0.
    fn by_annotation(self) -> Option<Sign> {
        let is_marked = |example: &Example<'_>| {
            let mut keys = example.object["metadata"]["annotations"].as_object().into_iter().flatten();
            keys.any(|(key, _)| key.ends_with("stopped"))
        };
        let has_no_count = !self.version.schema().property("spec").has("replicas");
        let runs_one = !self.examples.is_empty() && self.all(|example| own_pods(example) == 1 && !is_marked(example));
        (has_no_count && runs_one).then(|| {
            let check = "metadata.?annotations.orValue({}).exists(key, key.endsWith('stopped'))";
            Sign::new(check.to_owned(), "Some operators stop their one pod for such an annotation.")
                .or(self.by_pause().map(|sign| sign.check), "A pause is no failure either.")
        })
    }

    fn by_pause(self) -> Option<Sign> {
        let works_while_paused = self.examples.iter().any(|example| {
            types(&example.object["status"])
                .any(|name| (name.ends_with("Paused") || name == "Suspended") && example.condition(name) == "True")
        });
        let basis = "An operator that is paused may say only that, and a pause is no reason to move an object.";
        (!works_while_paused && !self.serving_conditions().is_empty()).then(|| Sign::new(SAYS_PAUSED.to_owned(), basis))
    }

    /// CEL for each field that does so, but for one that is set in an object that works.
    fn holds(self) -> Vec<String> {
        let spec = SchemaPlace::new(Path::dotted("spec"), self.version.schema().property("spec"));
        let fields = spec
            .fields()
            .chain(["lifecycle", "runPolicy"].into_iter().flat_map(|part| Vec::from_iter(spec.field(part).fields())));
        let plain = fields.filter(|(name, _)| is_identifier(name));
        // A `held` replaces the default, and an open spec may have that field although no example does.
        let unseen = (spec.schema.is_open() && !spec.schema.has("suspend")).then(|| BY_DEFAULT.to_owned());
        plain.filter_map(|(name, field)| self.hold(name, &field)).chain(unseen).collect()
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
