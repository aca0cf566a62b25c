//! What a member adds to a spec, and may refuse an update without.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{count::Count, examples::Example, text::Text};
use crate::{
    json::{Path, Step},
    tools::authoring::crd::{Schema, Version},
};

pub(super) fn write(version: Version<'_>, count: Option<&Count>, examples: &[Example<'_>], text: &mut Text) {
    let (spec, schema) = (Path::dotted("spec"), version.schema().property("spec"));
    let additions = examples.iter().filter_map(|example| {
        let (sent, mut added) = (example.sent.as_ref()?, BTreeSet::new());
        collect(&spec, schema, &sent["spec"], &example.object["spec"], &mut added);
        Some((example, added))
    });
    let additions: Vec<_> = additions.collect();
    // What only some have got was added by a person or an autoscaler. One that states the field tells nothing.
    let all_have =
        |path: &&Path| additions.iter().all(|(example, _)| example.fields.iter().any(|(field, _)| field == *path));
    let added: BTreeSet<_> = additions.iter().flat_map(|(_, added)| added).filter(all_have).collect();
    let added: Vec<_> = added.into_iter().filter(|path| count.is_none_or(|count| count.path != **path)).collect();
    if !added.is_empty() {
        text.gap();
        text.comment("The objects have these, although they were not sent them and the schema has no such defaults.");
        text.line("retain:\n  - unlessSet: default");
        text.list("    path", &added);
    }
}

fn collect(path: &Path, schema: Schema<'_>, sent: &Value, present: &Value, added: &mut BTreeSet<Path>) {
    match (sent, present) {
        (Value::Null, _) if schema.get("default").is_some() => {}
        (Value::Null | Value::Object(_), Value::Object(fields)) => {
            fields
                .iter()
                .for_each(|(key, field)| collect(&path.join(key), schema.property(key), &sent[key], field, added));
        }
        (Value::Array(sent), Value::Array(present)) if sent.len() == present.len() => {
            let item = path.then(Step::Every);
            sent.iter().zip(present).for_each(|(sent, present)| collect(&item, schema.entry(), sent, present, added));
        }
        // Typed clients write empty values back, and those mean nothing.
        (Value::Null, _) if !present.is_null() && *present != "" && *present != Value::Array(Vec::new()) => {
            added.insert(path.clone());
        }
        _ => {}
    }
}
