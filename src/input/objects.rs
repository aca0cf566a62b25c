//! The Kubernetes objects in a set of files.

use std::{fmt, ops::Deref, path::PathBuf};

use serde_json::Value;

use super::{Fault, Parsed, Source, read_sources};
use crate::{
    Object, Result,
    gvk::Gvk,
    json::{Document, Path},
};

/// Common kinds that have no namespace. kubectl asks the API server, and we have none to ask.
const CLUSTER_SCOPED: [&str; 15] = [
    "APIService",
    "ClusterOverridePolicy",
    "ClusterPolicy",
    "ClusterPropagationPolicy",
    "ClusterRole",
    "ClusterRoleBinding",
    "CustomResourceDefinition",
    "IngressClass",
    "MutatingWebhookConfiguration",
    "Namespace",
    "PersistentVolume",
    "PriorityClass",
    "SidecarSet",
    "StorageClass",
    "ValidatingWebhookConfiguration",
];

/// A document that has an `apiVersion` and a `kind`.
#[derive(Clone, Debug)]
pub(crate) struct Manifest {
    parsed: Parsed,
    /// The object's own namespace, or else the one that the user gave. Empty for a cluster-scoped object.
    pub namespace: String,
}

/// Reads objects as `kubectl apply -f` does. A list stands for its items.
pub(crate) fn read_manifests(paths: &[PathBuf], namespace: &str) -> Result<Vec<Manifest>, Fault> {
    let manifests = manifests_of(&read_sources(paths)?, namespace)?;
    if manifests.is_empty() {
        let names: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
        return Err(Fault::in_file(&names.join(", "), "holds no objects"));
    }
    Ok(manifests)
}

pub(crate) fn manifests_of(sources: &[Source], namespace: &str) -> Result<Vec<Manifest>, Fault> {
    let mut manifests = Vec::new();
    for source in sources {
        source.manifests()?.into_iter().try_for_each(|parsed| add(parsed, namespace, &mut manifests))?;
    }
    Ok(manifests)
}

fn add(parsed: Parsed, namespace: &str, manifests: &mut Vec<Manifest>) -> Result<(), Fault> {
    if !parsed.value.is_object() {
        return Err(parsed.fault("expected a Kubernetes object, with apiVersion and kind"));
    }
    if let Some(item_kind) = parsed.kind().and_then(|kind| kind.strip_suffix("List"))
        && let Some(items) = parsed.part("items").filter(|items| items.value.is_array() || items.value.is_null())
    {
        for mut item in items.items() {
            // In a typed list, as an API server returns it, the items have no `apiVersion` and no `kind`.
            if let Some(fields) = item.value.as_object_mut().filter(|_| !item_kind.is_empty()) {
                fields.entry("kind").or_insert(item_kind.into());
                fields.entry("apiVersion").or_insert(parsed.value.get("apiVersion").cloned().unwrap_or_default());
            }
            add(item, namespace, manifests)?;
        }
        return Ok(());
    }

    let document = Document::of(&parsed.value);
    let root = document.root();
    let checked = || {
        for key in ["apiVersion", "kind"] {
            root.get(key).name()?.ok_or_else(|| root.missing(key))?;
        }
        root.at("metadata.name").str()?;
        let fallback = if parsed.kind().is_some_and(|kind| CLUSTER_SCOPED.contains(&kind)) { "" } else { namespace };
        Ok(root.at("metadata.namespace").name()?.unwrap_or(fallback).to_owned())
    };
    let namespace = checked().map_err(|error| parsed.locate(&error))?;
    manifests.push(Manifest { parsed, namespace });
    Ok(())
}

impl Manifest {
    pub fn api_version(&self) -> &str {
        self.text("/apiVersion")
    }

    pub fn gvk(&self) -> Gvk<'_> {
        Gvk::new(self.api_version(), self.text("/kind"))
    }

    pub fn name(&self) -> &str {
        Some(self.text("/metadata/name")).filter(|name| !name.is_empty()).unwrap_or(self.text("/metadata/generateName"))
    }

    /// For an object that others know by its name.
    pub fn required_name(&self) -> Result<&str, Fault> {
        let nameless = || self.fault_at(&Path::dotted("metadata"), "metadata.name: is required");
        Some(self.name()).filter(|name| !name.is_empty()).ok_or_else(nameless)
    }

    /// `namespace/name`, or the name alone for a cluster-scoped object.
    pub fn namespaced_name(&self) -> String {
        if self.namespace.is_empty() { self.name().to_owned() } else { format!("{}/{}", self.namespace, self.name()) }
    }

    pub fn is_being_deleted(&self) -> bool {
        !self.text("/metadata/deletionTimestamp").is_empty()
    }

    /// The value of one of its labels.
    pub fn label(&self, key: &str) -> Option<&str> {
        self.value["metadata"]["labels"][key].as_str()
    }

    /// The string at a JSON pointer; an empty one if there is none.
    pub fn text(&self, pointer: &str) -> &str {
        self.value.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
    }

    /// Reads the object as a handler does, and locates any error in the file.
    pub fn read<T>(&self, read: impl FnOnce(&Object<'_>) -> Result<T>) -> Result<T, Fault> {
        let document = Document::of(&self.value);
        Object::new(document.root(), &self.namespace)
            .and_then(|object| read(&object))
            .map_err(|error| self.locate(&error))
    }
}

impl Deref for Manifest {
    type Target = Parsed;

    fn deref(&self) -> &Parsed {
        &self.parsed
    }
}

/// `Kind namespace/name`.
impl fmt::Display for Manifest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.gvk().kind, self.namespaced_name())
    }
}
