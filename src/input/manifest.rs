//! One Kubernetes object of the input.

use std::{fmt, ops::Deref};

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Fault, Parsed, fragment::Fragment};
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
///
/// A fleet has too many to keep as values. What identifies and selects it is at hand, and all else is parsed each time.
#[derive(Clone, Debug)]
pub(crate) struct Manifest {
    fragment: Fragment,
    api_version: String,
    kind: String,
    name: String,
    /// The object's own namespace, or else the one that the user gave. Empty for a cluster-scoped object.
    pub namespace: String,
    /// Sorted by key.
    labels: Box<[(String, String)]>,
}

impl Manifest {
    pub(super) fn new(fragment: Fragment, namespace: &str) -> Result<Self, Fault> {
        let value = fragment.to_value()?;
        let document = Document::of(&value);
        let root = document.root();
        let identity = || {
            let required = |key| root.get(key).name()?.ok_or_else(|| root.missing(key));
            let (api_version, kind) = (required("apiVersion")?, required("kind")?);
            let name = root.at("metadata.name").str()?.filter(|name| !name.is_empty());
            let name = name.or(root.at("metadata.generateName").as_str()).unwrap_or_default();
            let fallback = if CLUSTER_SCOPED.contains(&kind) { "" } else { namespace };
            Ok([api_version, kind, name, root.at("metadata.namespace").name()?.unwrap_or(fallback)].map(str::to_owned))
        };
        let [api_version, kind, name, namespace] = identity().map_err(|error| fragment.locate(&error))?;
        let labels = value["metadata"]["labels"].as_object().into_iter().flatten();
        let mut labels: Box<[_]> =
            labels.filter_map(|(key, value)| Some((key.clone(), value.as_str()?.to_owned()))).collect();
        labels.sort();
        Ok(Self { fragment, api_version, kind, name, namespace, labels })
    }

    pub fn api_version(&self) -> &str {
        &self.api_version
    }

    pub fn gvk(&self) -> Gvk<'_> {
        Gvk::new(&self.api_version, &self.kind)
    }

    pub fn name(&self) -> &str {
        &self.name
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

    pub fn labels(&self) -> &[(String, String)] {
        &self.labels
    }

    /// The value of one of its labels.
    pub fn label(&self, key: &str) -> Option<&str> {
        let position = self.labels.binary_search_by_key(&key, |(key, _)| key).ok()?;
        Some(&self.labels.get(position)?.1)
    }

    pub fn value(&self) -> Value {
        // It has been parsed once already.
        self.fragment.to_value().unwrap_or_default()
    }

    /// The value at a JSON pointer.
    pub fn at(&self, pointer: &str) -> Option<Value> {
        self.value().pointer_mut(pointer).map(Value::take)
    }

    /// The string at a JSON pointer; an empty one if there is none.
    pub fn text(&self, pointer: &str) -> String {
        self.value().pointer(pointer).and_then(Value::as_str).unwrap_or_default().to_owned()
    }

    pub fn parsed(&self) -> Parsed {
        Parsed { value: self.value(), fragment: self.fragment.clone() }
    }

    /// See [`Parsed::without_nulls`].
    pub fn without_nulls(&self) -> Parsed {
        self.parsed().without_nulls()
    }

    /// See [`Parsed::decode`].
    pub fn decode<T: DeserializeOwned>(&self) -> Result<T, Fault> {
        self.parsed().decode()
    }

    /// Reads the object as a handler does, and locates any error in the file.
    pub fn read<T>(&self, read: impl FnOnce(&Object<'_>) -> Result<T>) -> Result<T, Fault> {
        let value = self.value();
        let document = Document::of(&value);
        Object::new(document.root(), &self.namespace)
            .and_then(|object| read(&object))
            .map_err(|error| self.locate(&error))
    }
}

impl Deref for Manifest {
    type Target = Fragment;

    fn deref(&self) -> &Fragment {
        &self.fragment
    }
}

/// `Kind namespace/name`.
impl fmt::Display for Manifest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.gvk().kind, self.namespaced_name())
    }
}
