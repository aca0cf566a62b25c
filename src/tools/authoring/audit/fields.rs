//! Whether the fields that a profile names exist, and are what it takes them for.

use super::uses::{Use, Wanted};
use crate::{
    error::suggestion,
    json::{Path, Step},
    profile::check::Mistake,
    tools::authoring::crd::Schema,
};

enum Lookup<'a> {
    /// Each schema that the path reaches. There is none where the CRD does not spell the field out.
    Found(Vec<Schema<'a>>),
    /// `parent` has nothing for the step at this position.
    Missing { parent: Schema<'a>, position: usize },
}

/// `roots` are the schemas of all the kinds and versions that the profile is for. A field needs to be in only one.
pub(super) fn mistakes(uses: &[Use], roots: &[Schema<'_>], ignored: &[String]) -> Vec<Mistake> {
    let mut mistakes = Vec::new();
    for one in uses {
        let alike = uses.iter().filter(|other| other.written == one.written).flat_map(|other| &other.fields);
        let existing: Vec<_> = alike.filter(|field| matches!(look_up_in(roots, field), Lookup::Found(_))).collect();
        // Not every choice within braces has every field, so a key is wrong only if it is found under none.
        let is_excused = |step: &Step| {
            existing.iter().any(|field| field.steps().contains(step))
                || step.key().is_some_and(|key| ignored.iter().any(|name| name == key))
        };
        for field in &one.fields {
            let problem = match look_up_in(roots, field) {
                Lookup::Missing { position, .. } if field.steps().get(position).is_some_and(is_excused) => None,
                Lookup::Missing { parent, position } => Some(missing(field, position, parent)),
                Lookup::Found(schemas) => misread(field, &schemas, one.wanted),
            };
            mistakes.extend(problem.map(|problem| Mistake::at_path(one.key.clone(), problem)));
        }
    }
    mistakes
}

/// Each schema that the field has.
pub(super) fn schemas<'a>(roots: &[Schema<'a>], field: &Path) -> Vec<Schema<'a>> {
    match look_up_in(roots, field) {
        Lookup::Found(schemas) => schemas,
        Lookup::Missing { .. } => Vec::new(),
    }
}

pub(super) fn exists(root: Schema<'_>, field: &Path) -> bool {
    matches!(look_up(root, field.steps(), 0), Lookup::Found(_))
}

fn look_up_in<'a>(roots: &[Schema<'a>], field: &Path) -> Lookup<'a> {
    // The API server knows these itself, and a CRD need not list them.
    if ["metadata", "apiVersion", "kind"].iter().any(|key| field.starts_with(key)) {
        return Lookup::Found(Vec::new());
    }
    any_of(roots.iter().map(|root| look_up(*root, field.steps(), 0)))
}

fn look_up<'a>(schema: Schema<'a>, steps: &[Step], position: usize) -> Lookup<'a> {
    let Some(step) = steps.get(position) else { return Lookup::Found(vec![schema]) };
    let below = |child| look_up(child, steps, position + 1);
    match step {
        Step::Key(key) if schema.has(key) => below(schema.property(key)),
        Step::Key(key) if schema.is("array") && key.parse::<usize>().is_err() => {
            Lookup::Missing { parent: schema, position }
        }
        Step::Pick(pick) if schema.is("array") => match look_up(schema.entry(), &[Step::Key(pick.field.clone())], 0) {
            Lookup::Found(_) => below(schema.entry()),
            Lookup::Missing { parent, .. } => Lookup::Missing { parent, position },
        },
        Step::Pick(_) if !schema.text("type").is_empty() => Lookup::Missing { parent: schema, position },
        _ if schema.entry().exists() => below(schema.entry()),
        _ if !schema.exists() || schema.is_open() || schema.get("additionalProperties").is_some() => {
            Lookup::Found(Vec::new())
        }
        Step::Every if schema.get("properties").is_some() => any_of(schema.properties().map(|(_, child)| below(child))),
        _ => Lookup::Missing { parent: schema, position },
    }
}

/// All that is found, or else the miss that got furthest.
fn any_of<'a>(lookups: impl Iterator<Item = Lookup<'a>>) -> Lookup<'a> {
    let better = |one, other| match (one, other) {
        (Lookup::Found(one), Lookup::Found(other)) => Lookup::Found([one, other].concat()),
        (found @ Lookup::Found(_), _) | (_, found @ Lookup::Found(_)) => found,
        (Lookup::Missing { position: near, .. }, far @ Lookup::Missing { position, .. }) if position > near => far,
        (first, _) => first,
    };
    lookups.reduce(better).unwrap_or(Lookup::Found(Vec::new()))
}

fn missing(field: &Path, position: usize, parent: Schema<'_>) -> String {
    let up_to = |count: usize| Path::from(field.steps().iter().take(count).cloned().collect::<Vec<_>>());
    let key = match field.steps().get(position) {
        Some(Step::Pick(pick)) => &pick.field,
        step => step.and_then(Step::key).unwrap_or_default(),
    };
    let remedy = match parent.text("type") {
        "array" => format!("; `{0}` is a list, so write `{0}.*.{key}`", up_to(position)),
        "object" | "" => suggestion(key, parent.properties().map(|(name, _)| name)),
        _ => format!("; `{}` is {}", up_to(position), described(parent)),
    };
    format!("the CRD has no field `{}`{remedy}", up_to(position + 1))
}

fn misread(field: &Path, schemas: &[Schema<'_>], wanted: Wanted) -> Option<String> {
    let first = *schemas.first().filter(|_| !schemas.iter().any(|schema| fits(*schema, wanted)))?;
    let remedy = match wanted {
        Wanted::Text if first.has("name") => format!("; did you mean `{field}.name`?"),
        Wanted::Text | Wanted::Object | Wanted::PodTemplate if first.is("array") => {
            format!("; did you mean `{field}.*`?")
        }
        Wanted::PodTemplate if first.has("containers") => "; for a pod spec, use `podSpec`".to_owned(),
        Wanted::Int32 if fits(first, Wanted::Amount) => "; use `sum`".to_owned(),
        Wanted::Count => "; compute the count with `expr`".to_owned(),
        Wanted::Amount | Wanted::Int32 | Wanted::Size | Wanted::Time | Wanted::Collection
            if field.starts_with("status") =>
        {
            "; `same` fits any field".to_owned()
        }
        _ => String::new(),
    };
    let expected = match wanted {
        Wanted::Anything => return None,
        Wanted::Count | Wanted::Int32 => "a whole number",
        Wanted::Text => "a string",
        Wanted::Object => "an object",
        Wanted::PodTemplate => "a pod template",
        Wanted::Amount => "a number or a quantity",
        Wanted::Size => "a number or a duration",
        Wanted::Time => "a time",
        Wanted::Collection => "a list or an object",
        Wanted::Conditions => "a list of conditions",
    };
    Some(format!("`{field}` is {}, and not {expected}{remedy}", described(first)))
}

fn fits(schema: Schema<'_>, wanted: Wanted) -> bool {
    let is_untyped = schema.text("type").is_empty();
    let is_free_text = schema.is("string") && schema.get("enum").is_none();
    let is_number = schema.is("integer") || schema.is("number");
    // Maps of amounts add up key by key.
    let parts_fit = || {
        let mut parts =
            schema.properties().map(|(_, part)| part).chain(Some(schema.entry()).filter(|entry| entry.exists()));
        schema.is("object") && parts.all(|part| fits(part, wanted))
    };
    match wanted {
        Wanted::Anything => true,
        // A number or a percentage is no count.
        Wanted::Count => schema.is("integer") || is_untyped && schema.is_open(),
        _ if is_untyped => true,
        Wanted::Text => schema.is("string"),
        Wanted::Object => schema.is("object"),
        Wanted::PodTemplate => schema.is("object") && (schema.has("spec") || schema.is_open()),
        Wanted::Int32 => schema.is("integer") || parts_fit(),
        Wanted::Amount => is_number || is_free_text && schema.get("format").is_none() || parts_fit(),
        Wanted::Size => is_number || is_free_text && schema.text("format") != "date-time",
        Wanted::Time => is_free_text,
        Wanted::Collection => schema.is("array") || schema.is("object"),
        Wanted::Conditions => schema.is_conditions(),
    }
}

pub(super) fn described(schema: Schema<'_>) -> &'static str {
    match schema.text("type") {
        "array" => "a list",
        "object" => "an object",
        "string" if schema.text("format") == "date-time" => "a time",
        "string" => "a string",
        "integer" => "a whole number",
        "number" => "a number",
        "boolean" => "true or false",
        _ => "a number or a string",
    }
}
