//! The files that share a folder with manifests and are none: Helm's, Kustomize's, and other tools' settings.

use std::{ffi::OsStr, path::Path};

use super::{Fault, Fragment, Source};

/// A document that has one of these was meant as an object, even if it is broken.
const KEYS_OF_OBJECTS: [&str; 4] = ["apiVersion", "kind", "metadata", "spec"];

/// What a file in a folder turns out to hold.
pub(super) enum Content {
    Manifests(Vec<Fragment>),
    /// Why it is passed over.
    Other(&'static str),
}

pub(super) fn sort_out(path: &Path, source: &Source) -> Result<Content, Fault> {
    if is_in_templates_of_a_chart(path) && source.text.contains("{{") {
        return Ok(Content::Other("is a Helm template; to include it, pass what `helm template` prints"));
    }
    let documents = source.fragments()?;
    // These have an `apiVersion` or a `kind` of their own, or any keys that a chart's author likes.
    let is_settings = path.file_stem().and_then(OsStr::to_str).is_some_and(|stem| {
        ["Chart", "kustomization"].contains(&stem) || stem.split(['-', '_', '.']).any(|word| word == "values")
    });
    let is_meant_as_object = |document: &Fragment| {
        document.fields().is_some_and(|fields| {
            let has = |key| fields.contains_key(key);
            if is_settings { has("apiVersion") && has("kind") } else { KEYS_OF_OBJECTS.into_iter().any(has) }
        })
    };
    let holds_objects = |document: &Fragment| match document.items() {
        Some(items) => {
            let mut items = items.peekable();
            items.peek().is_none() || items.any(|item| is_meant_as_object(&item))
        }
        None => is_meant_as_object(document),
    };
    if documents.is_empty() || documents.iter().any(holds_objects) {
        Ok(Content::Manifests(documents))
    } else {
        Ok(Content::Other("holds no Kubernetes object"))
    }
}

fn is_in_templates_of_a_chart(path: &Path) -> bool {
    path.ancestors().any(|folder| folder.ends_with("templates") && folder.with_file_name("Chart.yaml").is_file())
}
