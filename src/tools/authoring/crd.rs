//! Looking into a CRD, whose schema may lack any part.

use serde_json::Value;

use crate::{
    gvk::{is_group, is_kind_of_a_crd, is_version},
    input::{Fault, Parsed},
    json::{Path, Step},
};

/// Marks an object's schema whose fields are only those that some examples have.
pub(super) const SEEN: &str = "x-dragoman-seen";

pub(crate) struct Crd<'a> {
    pub group: &'a str,
    pub kind: &'a str,
    pub is_namespaced: bool,
    /// Those that are served.
    pub(super) versions: Vec<Version<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct Version<'a> {
    pub name: &'a str,
    pub definition: &'a Value,
}

impl<'a> Crd<'a> {
    pub fn read(crd: &'a Parsed) -> Result<Self, Fault> {
        let fault = |key: &str, cause: &str| crd.fault_at(&Path::dotted(key), format_args!("{key}: {cause}"));
        let text = |pointer| crd.value.pointer(pointer).and_then(Value::as_str).unwrap_or_default();
        if text("/apiVersion") != "apiextensions.k8s.io/v1" {
            return Err(fault(
                "apiVersion",
                "expected apiextensions.k8s.io/v1; `kubectl get crd NAME -o yaml` prints that",
            ));
        }
        let (group, kind) = (text("/spec/group"), text("/spec/names/kind"));
        if !is_group(group) {
            return Err(fault("spec.group", "expected an API group"));
        }
        if !is_kind_of_a_crd(kind) {
            return Err(fault("spec.names.kind", "expected a kind"));
        }
        let listed = crd.value.pointer("/spec/versions").and_then(Value::as_array).into_iter().flatten();
        let versions = listed.filter(|definition| definition["served"] != false).map(|definition| {
            let name = definition["name"].as_str().filter(|name| is_version(name));
            Ok(Version { name: name.ok_or_else(|| fault("spec.versions", "a version has no valid name"))?, definition })
        });
        let versions = versions.collect::<Result<Vec<_>, _>>()?;
        if versions.is_empty() {
            return Err(fault("spec.versions", "no version is served"));
        }
        Ok(Self { group, kind, is_namespaced: text("/spec/scope") != "Cluster", versions })
    }
}

impl<'a> Version<'a> {
    pub fn new(name: &'a str, definition: &'a Value) -> Self {
        Self { name, definition }
    }

    pub fn schema(self) -> Schema<'a> {
        Schema::new(self.definition.pointer("/schema/openAPIV3Schema"))
    }

    pub fn has_status_subresource(self) -> bool {
        self.definition.pointer("/subresources/status").is_some()
    }

    /// One of the paths of the scale subresource, such as `specReplicasPath`.
    pub fn scale(self, name: &str) -> Option<Path> {
        let path = self.definition["subresources"]["scale"][name].as_str()?.parse::<Path>().ok();
        path.filter(|path| path.keys().is_some())
    }

    /// The name and the JSONPath of each column that `kubectl get` prints.
    pub fn columns(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let columns = self.definition["additionalPrinterColumns"].as_array().into_iter().flatten();
        columns.filter_map(|column| Some((column["name"].as_str()?, column["jsonPath"].as_str()?)))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Schema<'a>(pub Option<&'a Value>);

impl<'a> Schema<'a> {
    pub fn new(schema: Option<&'a Value>) -> Self {
        Self(schema.filter(|schema| schema.is_object()))
    }

    pub fn exists(self) -> bool {
        self.0.is_some()
    }

    pub fn get(self, keyword: &str) -> Option<&'a Value> {
        self.0?.get(keyword)
    }

    pub fn text(self, keyword: &str) -> &'a str {
        self.get(keyword).and_then(Value::as_str).unwrap_or_default()
    }

    pub fn texts(self, keyword: &str) -> Vec<&'a str> {
        self.get(keyword).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str).collect()
    }

    pub fn is(self, type_name: &str) -> bool {
        self.text("type") == type_name
    }

    /// The description in lower case, on one line.
    pub fn description(self) -> String {
        self.text("description").split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
    }

    pub fn property(self, name: &str) -> Self {
        Self::new(self.get("properties").and_then(|properties| properties.get(name)))
    }

    pub fn has(self, name: &str) -> bool {
        self.property(name).exists()
    }

    pub fn properties(self) -> impl Iterator<Item = (&'a str, Self)> {
        self.get("properties")
            .and_then(Value::as_object)
            .into_iter()
            .flatten()
            .map(|(name, schema)| (name.as_str(), Self::new(Some(schema))))
    }

    /// The schema of a list's items or of a map's values.
    pub fn entry(self) -> Self {
        Self::new(self.get("items").or(self.get("additionalProperties")))
    }

    pub fn at(self, path: &Path) -> Self {
        path.steps().iter().fold(self, |schema, step| match step {
            Step::Key(key) => schema.property(key),
            Step::Every | Step::Pick(_) => schema.entry(),
        })
    }

    pub fn requires(self, name: &str) -> bool {
        self.texts("required").contains(&name)
    }

    /// An object that may have more fields than the CRD spells out.
    pub fn is_open(self) -> bool {
        self.get("x-kubernetes-preserve-unknown-fields") == Some(&Value::Bool(true)) || self.get(SEEN).is_some()
    }

    /// An object of whose fields the CRD spells out none.
    pub fn is_opaque(self) -> bool {
        self.is_open() && self.get("properties").is_none() || self.get(SEEN).is_some()
    }

    pub fn is_conditions(self) -> bool {
        self.is("array") && (self.entry().has("type") && self.entry().has("status") || self.entry().is_opaque())
    }
}
