//! Whether the API server would accept every status that a profile can make. One that it refuses freezes the status.

use serde_json::Value;

use super::fields::described;
use crate::{
    error::suggestion,
    json::{Path, Step},
    profile::{
        check::Mistake,
        compile::Compiled,
        format::{GenerationType, StatusFields, Switch},
    },
    rules::status::{Combine, FieldRule},
    tools::authoring::crd::{Schema, Version},
};

struct Audit<'p> {
    status: &'p StatusFields,
    mistakes: Vec<Mistake>,
}

pub(super) fn mistakes(compiled: &Compiled, version: Version<'_>) -> Vec<Mistake> {
    if !version.has_status_subresource() {
        let problem = format!(
            "{} has no status subresource, so Karmada cannot write an aggregate; add AggregateStatus to `skip`",
            version.name
        );
        return vec![Mistake::at("skip", problem)];
    }
    let (schema, mut audit) =
        (version.schema().property("status"), Audit { status: &compiled.profile.status, mistakes: Vec::new() });
    audit.generation(schema);
    // With no member to report, no rule gives a value.
    audit.required(&Path::default(), schema, |_| false);
    audit.fields(&Path::default(), &compiled.status.rules.fields, schema, false);
    for (paths, value) in &audit.status.required {
        paths.0.iter().for_each(|path| audit.value("required", path, value, schema.at(path)));
    }
    audit.mistakes
}

impl Audit<'_> {
    fn add(&mut self, key: &str, problem: String) {
        self.mistakes.push(Mistake::at(&format!("status.{key}"), problem));
    }

    fn generation(&mut self, status: Schema<'_>) {
        let field = status.property("observedGeneration");
        let is_string = matches!(self.status.observed_generation, Switch::Set(GenerationType::String));
        if self.status.observed_generation.is_on() && is_string && field.is("integer") {
            self.add("observedGeneration", "the CRD has a whole number here; remove this line".to_owned());
        } else if self.status.observed_generation.is_on() && !is_string && field.is("string") {
            self.add("observedGeneration", "the CRD has a string here; write `observedGeneration: string`".to_owned());
        }
    }

    /// `is_certain` says whether a field of this object always has a value.
    fn required(&mut self, object: &Path, schema: Schema<'_>, is_certain: impl Fn(&str) -> bool) {
        for name in schema.texts("required").into_iter().filter(|name| !is_certain(name)) {
            let path = object.join(name);
            let is_given = self.status.required.keys().any(|paths| paths.0.contains(&path))
                || self.status.expr.keys().any(|field| **field == path);
            if !is_given && schema.property(name).get("default").is_none() {
                self.add(
                    "required",
                    format!("the CRD requires `{path}`, which an aggregate may lack; give it a value in `required`"),
                );
            }
        }
    }

    /// An entry of a list or a map starts as a copy of the first member's, and other objects start empty.
    fn fields(&mut self, object: &Path, rules: &[(String, FieldRule)], schema: Schema<'_>, is_entry: bool) {
        let is_followed = |path: &Path| self.status.follow.keys().any(|name| path.starts_with(name));
        if !object.steps().is_empty() && !is_followed(object) {
            let rule_of = |name: &str| rules.iter().find(|(ruled, _)| ruled == name).map(|(_, rule)| rule);
            self.required(object, schema, |name| rule_of(name).map_or(is_entry, always_gives_a_value));
        }
        rules.iter().for_each(|(name, rule)| self.rule(&object.join(name), rule, schema.property(name), false));
    }

    fn rule(&mut self, path: &Path, rule: &FieldRule, schema: Schema<'_>, is_entry: bool) {
        match rule {
            FieldRule::Fields(rules) => self.fields(path, rules, schema, is_entry),
            FieldRule::Entries { keys, entry } => {
                self.length(path, schema);
                self.keys(path, keys, schema);
                self.rule(&path.then(Step::Every), entry, schema.entry(), true);
            }
            FieldRule::Combine(Combine::Conditions) => self.length(path, schema),
            FieldRule::Combine(Combine::Union) => {
                self.length(path, schema);
                if schema.text("x-kubernetes-list-type") == "map" {
                    let problem = format!(
                        "members' items of `{path}` may share a key, which the CRD forbids; merge them with a rule such as `same: {path}.*.FIELD`"
                    );
                    self.add("union", problem);
                }
            }
            FieldRule::Combine(Combine::Sum)
                if schema.text("format") == "int32" || schema.entry().text("format") == "int32" =>
            {
                self.add("sum", format!("`{path}` has 32 bits, which a sum may pass; move it to `count`"));
            }
            FieldRule::Combine(Combine::Worst(order)) => {
                order.iter().for_each(|value| self.value("worst", path, value, schema))
            }
            FieldRule::Combine(Combine::WorstOr(order, silent)) => {
                order.iter().for_each(|value| self.value("worst", path, value, schema));
                self.value("silent", path, silent, schema);
            }
            FieldRule::Combine(_) => {}
        }
    }

    fn length(&mut self, list: &Path, schema: Schema<'_>) {
        let Some(allowed) = schema.get("maxItems").and_then(Value::as_u64) else { return };
        let mut limits = self.status.max_items.iter().filter(|(paths, _)| paths.0.contains(list));
        if !limits.any(|(_, limit)| *limit as u64 <= allowed) {
            let problem = format!(
                "the CRD allows {allowed} items in `{list}`, and members together may have more; add `{list}: {allowed}` to `maxItems`"
            );
            self.add("maxItems", problem);
        }
    }

    /// Items that differ in any of our keys stay apart, so those must be among the CRD's.
    fn keys(&mut self, list: &Path, ours: &[String], schema: Schema<'_>) {
        let theirs = schema.texts("x-kubernetes-list-map-keys");
        if !theirs.is_empty() && !ours.iter().all(|key| theirs.contains(&key.as_str())) {
            let theirs = theirs.join(", ");
            self.add(
                "keys",
                format!("the CRD tells the items of `{list}` apart by {theirs}; add `{list}: [{theirs}]` to `keys`"),
            );
        }
    }

    fn value(&mut self, key: &str, path: &Path, value: &Value, schema: Schema<'_>) {
        let is_of_type = match schema.text("type") {
            "array" => value.is_array(),
            "object" => value.is_object(),
            "string" => value.is_string(),
            "integer" | "number" => value.is_number(),
            "boolean" => value.is_boolean(),
            _ => true,
        };
        let allowed = schema.texts("enum");
        match value.as_str() {
            Some("*") => {}
            _ if !is_of_type => self.add(key, format!("`{path}` is {}, so it cannot be {value}", described(schema))),
            Some(text) if !allowed.is_empty() && !allowed.contains(&text) => {
                self.add(key, format!("the CRD does not allow {value} in `{path}`{}", suggestion(text, allowed)));
            }
            _ => {}
        }
    }
}

/// Whether a rule gives a value whenever any member has one.
fn always_gives_a_value(rule: &FieldRule) -> bool {
    !matches!(rule, FieldRule::Combine(Combine::Same | Combine::Completed | Combine::Worst(_) | Combine::Union))
}
