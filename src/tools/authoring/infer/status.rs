//! How a status adds up, going by the names and the types of its fields.

use std::{collections::BTreeMap, fmt};

use serde_json::{Value, json};

use super::{
    examples::Example,
    health::{Evidence, Phase},
    meaning::{self, Meaning},
    place::{SchemaPlace, Words, holder_of, mentions},
    text::{Text, flow, quoted},
};
use crate::{json::Path, rules::updating::ERRORS, tools::authoring::crd::Schema};

/// Words that make a whole number a counter, as any plural does.
const COUNTERS: [&str; 20] = [
    "number",
    "num",
    "count",
    "total",
    "size",
    "capacity",
    "desired",
    "current",
    "updated",
    "ready",
    "available",
    "unavailable",
    "allocated",
    "attached",
    "pending",
    "active",
    "running",
    "succeeded",
    "completed",
    "failed",
];
const NO_COUNTERS: [&str; 24] = [
    "max",
    "min",
    "limit",
    "generation",
    "revision",
    "version",
    "index",
    "step",
    "id",
    "collision",
    "port",
    "percent",
    "percentage",
    "weight",
    "code",
    "status",
    "progress",
    "time",
    "timestamp",
    "ms",
    "millis",
    "seconds",
    "minutes",
    "days",
];
const EXPLANATIONS: [&str; 4] = ["message", "reason", "error", "description"];
/// Counters that lie deeper belong to copies of specs and the like.
const MAX_DEPTH: usize = 4;

#[derive(Default)]
struct Fields {
    /// Paths by the key that says how they combine.
    combined: BTreeMap<&'static str, Vec<Path>>,
    conditions: Vec<Path>,
    /// Entries of `worst`, `follow`, `keys`, `maxItems` and `required`, as YAML.
    settings: BTreeMap<&'static str, Vec<String>>,
    /// The fields that hold a phase, with the values that were learnt to be good.
    phases: BTreeMap<Path, Vec<String>>,
    /// The first field that says how an object fares.
    leading: Option<Path>,
    /// The scale subresource says that this field counts replicas, whatever its name.
    scaled: Option<Path>,
}

pub(super) fn write(evidence: Evidence<'_>, text: &mut Text) {
    let Evidence { version, examples } = evidence;
    let status = version.schema().property("status");
    if !status.exists() || status.is_open() && status.properties().next().is_none() {
        text.comment("The CRD does not spell out the status. Its conditions and observedGeneration are merged.");
        return text.line("status: {}");
    }
    let inside = |path: &Path| Path::from(path.steps().iter().skip(1).cloned().collect::<Vec<_>>());
    let phases = if examples.is_empty() { Vec::new() } else { Phase::all(evidence) };
    let mut fields = Fields {
        scaled: version.scale("statusReplicasPath").as_ref().map(inside),
        phases: phases.iter().map(|phase| (inside(&phase.path), phase.good())).collect(),
        ..Fields::default()
    };
    fields.add_fields(&SchemaPlace::new(Path::default(), status));
    fields.follow_the_worst();

    let mut rules = Text::default();
    fields.combined.iter().for_each(|(key, paths)| rules.list(&format!("  {key}"), paths));
    fields.settings.iter().for_each(|(key, entries)| rules.line(format_args!("  {key}: {{{}}}", entries.join(", "))));
    match fields.conditions.as_slice() {
        [] if status.is_open() && !status.has("conditions") => {}
        [] => rules.line("  conditions: false"),
        [usual] if usual.to_string() == "conditions" => {}
        lists => rules.list("  conditions", lists),
    }
    // What is False in every object that works is news when it is True in any member.
    let mut bad_when_true = evidence.conditions_that_are("False");
    if version.columns().any(|(_, path)| path == ".status.conditions[-1:].type") {
        bad_when_true = vec!["Created", "Running"];
        rules.line("  conditionOrder: [Created, Running, Suspended, Complete, Succeeded, Failed]");
    }
    if !bad_when_true.is_empty() {
        rules.line(format_args!("  badWhenTrue: {}", flow(bad_when_true)));
    }
    // An operator may have the field, and not keep it up.
    let lags = |example: &Example<'_>| {
        let observed = example.object["status"]["observedGeneration"].as_i64().unwrap_or(0);
        example.has_status() && observed < example.object["metadata"]["generation"].as_i64().unwrap_or(0)
    };
    // Beside a desired one, the observed generation is that which runs, and stays behind until a restart.
    let is_kept_up = !examples.iter().any(lags) && !status.has("desiredGeneration");
    match status.property("observedGeneration") {
        generation if generation.is("string") => rules.line("  observedGeneration: string"),
        generation if !generation.exists() || !is_kept_up => rules.line("  observedGeneration: false"),
        _ => {}
    }
    if rules.0.is_empty() {
        return text.line("status: {}");
    }
    text.comment("How each field adds up, by its name and type in the schema. A `same` field shows only while the members agree.");
    text.line(format_args!("status:\n{}", rules.0.trim_end()));
}

impl Fields {
    fn add_fields(&mut self, object: &SchemaPlace<'_>) {
        let is_top = object.path.steps().is_empty();
        for (name, field) in object.fields() {
            if object.schema.requires(name) {
                self.set("required", &field.path, placeholder(field.schema));
            }
            // A rule's path cannot start with `status`, and the generations have rules of their own.
            let is_apart =
                ["observedGeneration", "generation"].contains(&name) || name == "status" && !field.schema.is("string");
            if !(is_top && is_apart) {
                self.add(&field);
            }
        }
    }

    fn add(&mut self, field: &SchemaPlace<'_>) {
        let (schema, path) = (field.schema, field.path.clone());
        let (keys, phases) = (list_keys(schema), schema.texts("enum"));
        let is_phase = field.name.ends_with(&meaning::FIELDS) && (field.name.0.len() == 1 || !phases.is_empty());
        if is_conditions(field) {
            self.limit(field);
            self.conditions.push(path);
        } else if is_counter(field) || self.scaled.as_ref() == Some(&path) {
            self.combined.entry(addition(schema)).or_default().push(path);
        } else if is_tally(field) {
            self.combined.entry(addition(schema.entry())).or_default().push(path);
        } else if adds_up(&field.entry()) && (schema.is("object") || !keys.is_empty()) {
            self.limit(field);
            if schema.is("array") && keys != ["name"] {
                self.set("keys", &path, flow(&keys));
            }
            // An entry's other fields come from the first member that has it.
            let fields = field
                .entry()
                .fields()
                .filter(|(name, field)| !keys.contains(name) && is_summed(field))
                .collect::<Vec<_>>();
            fields.iter().for_each(|(_, field)| self.add(field));
        } else if adds_up(field) || self.phases.keys().any(|phase| holder_of(phase) == path) {
            self.add_fields(field);
        } else if is_phase && !phases.is_empty() {
            let mut phases = phases;
            phases.sort_by_cached_key(|phase| Meaning::of(phase));
            self.rank(path, flow(phases));
        } else if let Some(good) = self.phases.get(&path) {
            let order = flow(["*"].into_iter().chain(good.iter().map(String::as_str)));
            self.rank(path, order);
        } else if schema.is("string") && phases.is_empty() && ERRORS.contains(&path.to_string().as_str()) {
            self.set("worst", &path, flow(["*", ""]));
        } else if schema.is("boolean")
            && field.name.has(&["ready", "available", "healthy"])
            && !field.name.has(&["not"])
        {
            self.rank(path, "[false, true]".to_owned());
        } else {
            self.combined.entry(combination(field)).or_default().push(path);
        }
    }

    fn rank(&mut self, path: Path, order: String) {
        self.set("worst", &path, order);
        self.leading = self.leading.take().or(Some(path).filter(|path| path.steps().len() == 1));
    }

    /// What explains a state comes from the member that is in it.
    fn follow_the_worst(&mut self) {
        let Some((leading, same)) = self.leading.clone().zip(self.combined.get_mut("same")) else { return };
        let explains =
            |path: &mut Path| path.steps().len() == 1 && Words::of(&path.to_string()).ends_with(&EXPLANATIONS);
        for path in same.extract_if(.., explains).collect::<Vec<_>>() {
            self.set("follow", &path, quoted(&leading));
        }
    }

    fn limit(&mut self, list: &SchemaPlace<'_>) {
        if let Some(limit) = list.schema.get("maxItems").and_then(Value::as_u64) {
            self.set("maxItems", &list.path, limit);
        }
    }

    fn set(&mut self, setting: &'static str, key: &Path, value: impl fmt::Display) {
        self.settings.entry(setting).or_default().push(format!("{}: {value}", quoted(key)));
    }
}

fn is_conditions(field: &SchemaPlace<'_>) -> bool {
    field.name.0 == ["conditions"] && field.schema.is_conditions()
}

fn is_counter(field: &SchemaPlace<'_>) -> bool {
    let is_described = field.description.split(". ").take(1).any(|sentence| sentence.contains("number of "));
    field.schema.is("integer")
        && (field.name.has(&COUNTERS) || field.name.0.iter().any(|word| word.ends_with('s')) || is_described)
        && !field.name.has(&NO_COUNTERS)
        && field.schema.get("maximum").is_none()
}

/// A map of counters, or of quantities such as the resources that are in use.
fn is_tally(field: &SchemaPlace<'_>) -> bool {
    let has_quantities = field.schema.entry().get("x-kubernetes-int-or-string").is_some();
    field.schema.is("object")
        && (is_counter(&field.entry())
            || has_quantities && field.name.has(&["allocated", "used", "total", "resources"]))
}

fn is_summed(field: &SchemaPlace<'_>) -> bool {
    is_conditions(field) || is_counter(field)
}

/// Whether an object has counters or conditions, in itself or in the objects within it.
fn adds_up(object: &SchemaPlace<'_>) -> bool {
    let is_a_copy = object.name.ends_with(&["spec", "template", "config", "history", "backup", "restore"]);
    let is_an_entry = object.path.keys().is_none();
    object.path.steps().len() < MAX_DEPTH
        && !is_a_copy
        && object.fields().any(|(_, field)| {
            is_summed(&field)
                || !is_an_entry && (adds_up(&field) || field.schema.is("object") && adds_up(&field.entry()))
        })
}

fn combination(field: &SchemaPlace<'_>) -> &'static str {
    let name = field.name.0.concat();
    match field.schema.text("format") {
        "date-time" if mentions(&name, &["complet", "finish"]) || field.name.starts_with(&["end"]) => "completed",
        "date-time" if mentions(&name, &["start", "creat", "first", "expir", "notafter", "renewal"]) => "earliest",
        "date-time" => "latest",
        _ => "same",
    }
}

fn addition(counter: Schema<'_>) -> &'static str {
    if counter.text("format") == "int32" { "count" } else { "sum" }
}

/// The fields that tell a list's items apart.
fn list_keys(list: Schema<'_>) -> Vec<&str> {
    let entry = list.entry();
    match list.texts("x-kubernetes-list-map-keys") {
        _ if !list.is("array") => Vec::new(),
        keys if !keys.is_empty() => keys,
        _ if entry.has("name") => vec!["name"],
        _ => entry
            .texts("required")
            .into_iter()
            .filter(|name| *name != "conditions" && !entry.property(name).is("integer"))
            .collect(),
    }
}

/// The emptiest value that a required field may have.
fn placeholder(field: Schema<'_>) -> Value {
    let earliest =
        field.texts("enum").into_iter().min_by_key(|phase| Meaning::of(phase) != Meaning::Starting).map(Value::from);
    field.get("default").cloned().or(earliest).unwrap_or_else(|| match field.text("type") {
        "array" => json!([]),
        "object" => field.texts("required").into_iter().map(|name| (name, placeholder(field.property(name)))).collect(),
        "string" if field.text("format") == "date-time" => json!("1970-01-01T00:00:00Z"),
        "string" => json!(""),
        "boolean" => json!(false),
        _ => json!(0),
    })
}
