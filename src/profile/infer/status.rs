//! How a status adds up and what healthy means, going by the schema.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{
    schema::Schema,
    text::{Text, flow, quoted},
};
use crate::json::{Path, Step};

const COUNTERS: [&str; 14] = [
    "replicas",
    "instances",
    "ready",
    "available",
    "active",
    "failed",
    "failures",
    "succeeded",
    "number",
    "nodes",
    "pods",
    "shards",
    "restarts",
    "attached",
];
/// Words of a phase, from worst to best. A phase that has none of them goes between the two lists.
const BAD_PHASES: [&str; 6] = ["fail", "error", "degraded", "unknown", "delet", "terminating"];
const GOOD_PHASES: [&str; 7] = ["running", "active", "available", "ready", "healthy", "succeeded", "complete"];

#[derive(Default)]
struct Fields {
    /// Paths by the key that says how they combine.
    combined: BTreeMap<&'static str, Vec<Path>>,
    conditions: Vec<Path>,
    /// Entries of `worst`, `keys`, `maxItems` and `required`, as YAML.
    settings: BTreeMap<&'static str, Vec<String>>,
}

pub(super) fn write(version: &Value, status: Schema<'_>, count: Option<&(Path, u64)>, text: &mut Text) {
    text.gap();
    if !status.exists() {
        text.comment("The kind has no status, so Karmada takes it for healthy.");
        return text.line("skip: [AggregateStatus, InterpretStatus, InterpretHealth]");
    }
    if status.is_opaque() {
        text.comment("GUESS: the CRD does not spell out the status. Its conditions and observedGeneration are merged.");
    } else {
        write_rules(version, status, text);
    }

    text.gap();
    let mut skipped = Vec::new();
    if !write_health(version, status, count, text) {
        text.comment("Nothing in the CRD says what healthy means, so Karmada takes the kind for healthy.\nTo change that, write `healthy:` and stop skipping InterpretHealth.");
        skipped.push("InterpretHealth");
    }
    if version.pointer("/subresources/status").is_none() {
        text.comment("Karmada writes an aggregate through the status subresource, and this CRD has none.");
        skipped.push("AggregateStatus");
    }
    if !skipped.is_empty() {
        text.line(format_args!("skip: {}", flow(skipped)));
    }
}

fn write_rules(version: &Value, status: Schema<'_>, text: &mut Text) {
    let scaled =
        version.pointer("/subresources/scale/statusReplicasPath").and_then(|path| path.as_str()?.parse::<Path>().ok());
    let mut fields = Fields::default();
    for (name, field) in status.properties().filter(|(name, _)| !["observedGeneration", "generation"].contains(name)) {
        let path = Path::default().join(name);
        // The scale subresource says that this field counts replicas, whatever its name.
        if scaled.as_ref().is_some_and(|scaled| *scaled == Path::dotted("status").join(name)) {
            fields.combined.entry(addition(field)).or_default().push(path);
        } else {
            fields.add(path, name, field);
        }
    }
    for name in status.texts("required") {
        fields.set("required", name, placeholder(status.property(name)));
    }

    let mut rules = Text::default();
    fields.combined.iter().for_each(|(key, paths)| rules.list(&format!("  {key}"), paths));
    fields.settings.iter().for_each(|(key, entries)| rules.line(format_args!("  {key}: {{{}}}", entries.join(", "))));
    match fields.conditions.as_slice() {
        [] => rules.line("  conditions: false"),
        [usual] if usual.to_string() == "conditions" => {}
        lists => rules.list("  conditions", lists),
    }
    match status.property("observedGeneration") {
        generation if generation.is("string") => rules.line("  observedGeneration: string"),
        generation if !generation.exists() => rules.line("  observedGeneration: false"),
        _ => {}
    }
    if !rules.0.is_empty() {
        text.comment("GUESS: how each field adds up, going by its name and type. A `same` field shows only while the members agree.");
        text.line(format_args!("status:\n{}", rules.0.trim_end()));
    }
}

impl Fields {
    fn add(&mut self, path: Path, name: &str, field: Schema<'_>) {
        let entry = field.entry();
        let is_top_level = path.steps().len() == 1;
        let is_keyed_list = is_top_level
            && name != "status"
            && field.is("array")
            && entry.properties().any(|(name, field)| is_conditions(name, field) || is_counter(name, field));
        let keys = list_keys(field);
        if is_conditions(name, field) {
            self.limit(&path, field);
            self.conditions.push(path);
        } else if is_keyed_list && !keys.is_empty() {
            self.limit(&path, field);
            if keys != ["name"] {
                self.set("keys", &path, flow(keys));
            }
            for (name, field) in
                entry.properties().filter(|(name, field)| is_conditions(name, *field) || is_counter(name, *field))
            {
                self.add(path.then(Step::Every).join(name), name, field);
            }
        } else if ["phase", "state"].contains(&name) && !field.texts("enum").is_empty() {
            let mut phases = field.texts("enum");
            phases.sort_by_key(|phase| phase_rank(phase));
            self.set("worst", &path, flow(phases));
        } else {
            self.combined.entry(combination(name, field)).or_default().push(path);
        }
    }

    fn limit(&mut self, list: &Path, field: Schema<'_>) {
        if let Some(limit) = field.get("maxItems").and_then(Value::as_u64) {
            self.set("maxItems", list, limit);
        }
    }

    fn set(&mut self, setting: &'static str, key: impl std::fmt::Display, value: impl std::fmt::Display) {
        self.settings.entry(setting).or_default().push(format!("{}: {value}", quoted(key)));
    }
}

fn mentions(name: &str, words: &[&str]) -> bool {
    let name = name.to_ascii_lowercase();
    words.iter().any(|word| name.contains(word))
}

fn is_conditions(name: &str, field: Schema<'_>) -> bool {
    name == "conditions" && (field.entry().has("type") && field.entry().has("status") || field.entry().is_opaque())
}

fn is_counter(name: &str, field: Schema<'_>) -> bool {
    field.is("integer")
        && mentions(name, &COUNTERS)
        && !mentions(name, &["generation", "revision", "seconds", "port", "percent"])
        && field.get("maximum").is_none()
}

fn combination(name: &str, field: Schema<'_>) -> &'static str {
    match field.text("format") {
        _ if is_counter(name, field) => addition(field),
        "date-time" if mentions(name, &["complet", "finish"]) => "completed",
        "date-time" if mentions(name, &["start", "creat", "first", "expir", "notafter", "renewal"]) => "earliest",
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
        keys if !keys.is_empty() => keys,
        _ if entry.has("name") => vec!["name"],
        _ => entry
            .texts("required")
            .into_iter()
            .filter(|name| *name != "conditions" && !entry.property(name).is("integer"))
            .collect(),
    }
}

fn phase_rank(phase: &str) -> usize {
    let position = |words: &[&str]| words.iter().position(|word| mentions(phase, &[word]));
    let good = position(&GOOD_PHASES)
        .filter(|_| !["not", "un", "in"].iter().any(|negation| phase.to_ascii_lowercase().starts_with(negation)));
    position(&BAD_PHASES).unwrap_or(BAD_PHASES.len() + good.map_or(0, |position| position + 1))
}

/// The emptiest value that a required field may have.
fn placeholder(field: Schema<'_>) -> Value {
    let stated = field.get("default").or_else(|| field.get("enum")?.get(0));
    stated.cloned().unwrap_or_else(|| match field.text("type") {
        "array" => json!([]),
        "object" => field.texts("required").into_iter().map(|name| (name, placeholder(field.property(name)))).collect(),
        "string" => json!(""),
        "boolean" => json!(false),
        _ => json!(0),
    })
}

/// Says whether the CRD gave any evidence of what healthy means.
fn write_health(version: &Value, status: Schema<'_>, count: Option<&(Path, u64)>, text: &mut Text) -> bool {
    let columns = version.get("additionalPrinterColumns").and_then(Value::as_array).into_iter().flatten();
    let mut evidence: Vec<_> = columns
        .filter_map(|column| column.get("jsonPath")?.as_str())
        .filter(|path| path.contains("conditions"))
        .collect();
    evidence.extend([
        status.property("conditions").text("description"),
        status.property("conditions").entry().property("type").text("description"),
    ]);
    let has_conditions = status.is_opaque() || is_conditions("conditions", status.property("conditions"));
    let is_shown = |name: &str| {
        has_conditions
            && evidence.iter().any(|text| text.split(|c: char| !c.is_alphanumeric()).any(|word| word == name))
    };

    let counter = ["availableReplicas", "readyReplicas", "readyInstances"].into_iter().find(|name| status.has(name));
    let wanted = count.and_then(|(path, default)| {
        let keys = path.keys()?.into_iter().map(|key| format!("[?{}]", Value::from(key)));
        let plain = path.to_string().chars().all(|c| c.is_ascii_alphanumeric() || c == '.')
            && path.to_string().starts_with("spec.");
        let field =
            if plain { path.to_string().replace('.', ".?") } else { format!("object{}", keys.collect::<String>()) };
        Some(format!("{field}.orValue({default})"))
    });
    let check =
        match (["Ready", "Available", "Programmed"].into_iter().find(|name| is_shown(name)), counter.zip(wanted)) {
            (Some("Ready"), _) => {
                text.comment(
                    "GUESS: it is healthy when Ready, and neither Reconciling nor Stalled. That needs no line.",
                );
                return true;
            }
            (Some(name), _) => format!("status.condition('{name}') == 'True'"),
            (None, Some((counter, wanted))) => format!("status.?{counter}.orValue(0) >= {wanted}"),
            (None, None) => return false,
        };
    text.comment("GUESS: what healthy means. Application failover acts on this, where a policy asks for it.");
    text.line(format_args!("healthy: {}", quoted(check)));
    true
}
