//! The Kubernetes objects in a set of files.

use std::path::PathBuf;

use serde_json::Value;

use super::{
    Fault, Fragment, Manifest, Source,
    companions::{Content, sort_out},
    files::{Found, find, read_file},
};
use crate::terminal::inform;

/// How deep lists may lie within lists.
const MOST_NESTED_LISTS: usize = 32;

/// Reads objects as `kubectl apply -f` does. A list stands for its items, and may have none.
///
/// Each file of a folder that is passed over is named on stderr.
pub(crate) fn read_manifests(paths: &[PathBuf], namespace: &str) -> Result<Vec<Manifest>, Fault> {
    let (mut manifests, mut is_blank) = (Vec::new(), true);
    for Found { path, is_in_folder } in find(paths)? {
        let source = read_file(&path)?;
        match if is_in_folder { sort_out(&path, &source)? } else { Content::Manifests(source.fragments()?) } {
            Content::Manifests(documents) => {
                drop(source);
                is_blank &= documents.is_empty();
                documents.into_iter().try_for_each(|document| add(document, namespace, 0, &mut manifests))?;
            }
            Content::Other(reason) => inform(format_args!("Skipped {}, which {reason}", source.name)),
        }
    }
    // A command that fails leaves nothing in a pipe, while one that finds nothing prints an empty list.
    if is_blank {
        let names: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
        return Err(Fault::in_file(&names.join(", "), "holds no objects"));
    }
    Ok(manifests)
}

pub(crate) fn manifests_of(sources: &[Source], namespace: &str) -> Result<Vec<Manifest>, Fault> {
    let mut manifests = Vec::new();
    for source in sources {
        source.fragments()?.into_iter().try_for_each(|document| add(document, namespace, 0, &mut manifests))?;
    }
    Ok(manifests)
}

fn add(fragment: Fragment, namespace: &str, depth: usize, manifests: &mut Vec<Manifest>) -> Result<(), Fault> {
    if depth > MOST_NESTED_LISTS {
        return Err(fragment.fault("lists are nested too deeply"));
    }
    let Some(fields) = fragment.fields() else {
        let mut items =
            fragment.items().ok_or_else(|| fragment.fault("expected a Kubernetes object, with apiVersion and kind"))?;
        return items.try_for_each(|item| add(item, namespace, depth + 1, manifests));
    };
    let text = |key| fields.get(key).map(|raw| raw.get());
    let kind: String = text("kind").and_then(|kind| serde_json::from_str(kind).ok()).unwrap_or_default();
    let has_items = text("items").is_some_and(|items| items.starts_with('[') || items == "null");
    let Some(item_kind) = kind.strip_suffix("List").filter(|_| has_items) else {
        manifests.push(Manifest::new(fragment, namespace)?);
        return Ok(());
    };
    let list = fragment.part("items");
    for mut item in list.iter().filter_map(Fragment::items).flatten() {
        // In a typed list, as an API server returns it, the items have no `apiVersion` and no `kind`. Where one has, its
        // own come later, and so they count.
        if let Some(own) = item.json.strip_prefix('{').filter(|_| !item_kind.is_empty()) {
            let (api_version, kind) = (text("apiVersion").unwrap_or("null"), Value::from(item_kind));
            let comma = if own.trim_start() == "}" { "" } else { "," };
            item.json = format!(r#"{{"apiVersion":{api_version},"kind":{kind}{comma}{own}"#).into();
        }
        add(item, namespace, depth + 1, manifests)?;
    }
    Ok(())
}
