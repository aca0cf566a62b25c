//! The objects that must follow an object into a member cluster.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use serde::{Deserialize, Serialize};

use super::selector::LabelSelector;
use crate::{
    Error, Field, Object, Result,
    error::excerpt,
    gvk::{is_group, is_kind, is_version, qualified},
    options::ApiVersions,
};

const EXTRA_DEPENDENCIES: &str = "dragoman/dependencies";
pub(crate) const API_VERSIONS: &str = "dragoman/api-versions";

/// The dependencies of one object: sorted, without repeats, and all in its namespace.
#[derive(Clone, Debug, Default)]
pub struct Dependencies {
    namespace: String,
    versions: ApiVersions,
    pub(crate) followed: BTreeSet<Dependency>,
    /// Those of them that the object can do without.
    pub(crate) optional: BTreeSet<Dependency>,
    /// References into other namespaces. Following one would let a tenant pull another's Secret.
    pub(crate) elsewhere: BTreeSet<String>,
    /// Claims that pods really mount, though they are named like a claim template.
    pub(crate) lookalike_claims: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Dependency {
    pub api_version: String,
    pub kind: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub namespace: String,
    #[serde(flatten)]
    pub target: Target,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Target {
    Name(String),
    LabelSelector(LabelSelector),
}

impl Dependencies {
    pub(crate) fn of(object: &Object<'_>, configured: &ApiVersions) -> Result<Self> {
        let annotation = object.annotation(API_VERSIONS);
        let annotated: ApiVersions =
            annotation.str()?.unwrap_or_default().parse().map_err(|bad| annotation.invalid(bad))?;
        let mut versions = configured.clone();
        versions.0.extend(annotated.0);
        Ok(Self { namespace: object.namespace().to_owned(), versions, ..Self::default() })
    }

    /// Adds an object of the same namespace. An empty name is skipped.
    pub fn add(&mut self, api_version: &str, kind: &str, name: &str) {
        if !name.is_empty() {
            self.follow(api_version, kind, Target::Name(name.to_owned()));
        }
    }

    /// Like [`add`](Self::add), where the object does not state the version. `--api-versions` and the annotation
    /// `dragoman/api-versions` can give the kind another.
    pub fn add_supposing(&mut self, api_version: &str, kind: &str, name: &str) {
        self.add(&self.api_version_or(api_version.to_owned(), kind), kind, name);
    }

    /// Adds a ServiceAccount, but not `default`: every namespace has its own.
    pub fn add_service_account(&mut self, name: &str) {
        if name != "default" {
            self.add("v1", "ServiceAccount", name);
        }
    }

    /// Adds the objects of the same namespace that have all these labels. Without any, it adds none.
    pub fn add_selected(&mut self, api_version: &str, kind: &str, labels: &[(&str, &str)]) {
        let match_labels = labels.iter().map(|(key, value)| ((*key).to_owned(), (*value).to_owned())).collect();
        self.add_matching(api_version, kind, LabelSelector { match_labels, ..LabelSelector::default() });
    }

    /// An empty selector adds nothing, since it would take every such object of the namespace along.
    pub(crate) fn add_matching(&mut self, api_version: &str, kind: &str, selector: LabelSelector) {
        if selector != LabelSelector::default() {
            self.follow(api_version, kind, Target::LabelSelector(selector));
        }
    }

    fn dependency(&self, api_version: &str, kind: &str, target: Target) -> Dependency {
        Dependency {
            api_version: api_version.to_owned(),
            kind: kind.to_owned(),
            namespace: self.namespace.clone(),
            target,
        }
    }

    /// The object of this namespace that an `apiVersion/Kind/name` stands for.
    pub(super) fn parsed(&self, entry: &str) -> Option<Dependency> {
        let (api_version, kind, name) = annotated_entry(entry)?;
        Some(self.dependency(api_version, kind, Target::Name(name.to_owned())))
    }

    fn follow(&mut self, api_version: &str, kind: &str, target: Target) {
        let dependency = self.dependency(api_version, kind, target);
        self.optional.remove(&dependency);
        self.followed.insert(dependency);
    }

    /// Adds what a spec refers to. `reference` is the object that holds the name, and may say `optional: true`.
    pub(crate) fn add_referenced(&mut self, api_version: &str, kind: &str, name: &str, reference: Field<'_>) {
        if (api_version, kind) == ("v1", "ServiceAccount") {
            return self.add_service_account(name);
        }
        if name.is_empty() || reference.get("optional").as_bool() != Some(true) {
            return self.add(api_version, kind, name);
        }
        let dependency = self.dependency(api_version, kind, Target::Name(name.to_owned()));
        if self.followed.insert(dependency.clone()) {
            self.optional.insert(dependency);
        }
    }

    pub(crate) fn namespace(&self) -> &str {
        &self.namespace
    }

    /// Notes a reference that cannot be followed.
    pub(crate) fn add_elsewhere(&mut self, kind: &str, namespace: &str, name: &str) {
        self.elsewhere.insert(format!("{kind} {namespace}/{name}"));
    }

    /// The `apiVersion` of a reference that has only a group: from the object's annotation, else
    /// from the flag, else from `known`.
    pub(crate) fn api_version_of(&self, group: &str, kind: &str, known: &BTreeMap<String, String>) -> Result<String> {
        let name = qualified(kind, group);
        match self.versions.0.get(&name).or_else(|| known.get(&name)) {
            Some(version) => Ok(format!("{group}/{version}")),
            None => Err(Error::UnknownVersion { kind: excerpt(&name, 200).into_owned() }),
        }
    }

    /// The `apiVersion` that a profile supposes, unless the annotation or the flag gives the kind another.
    pub(crate) fn api_version_or(&self, supposed: String, kind: &str) -> String {
        let stated =
            supposed.rsplit_once('/').and_then(|(group, _)| self.api_version_of(group, kind, &BTreeMap::new()).ok());
        stated.unwrap_or(supposed)
    }

    /// Adds the `apiVersion/Kind/name` entries of the annotation.
    pub(crate) fn finish(mut self, object: &Object<'_>) -> Result<Self> {
        for entry in object.annotation_list(EXTRA_DEPENDENCIES)? {
            let (api_version, kind, name) = annotated_entry(entry).ok_or_else(|| {
                let entry = excerpt(entry, 100);
                object
                    .annotation(EXTRA_DEPENDENCIES)
                    .invalid(format_args!("{entry:?} is not apiVersion/Kind/name, as in v1/Service/web"))
            })?;
            self.add(api_version, kind, name);
        }
        Ok(self)
    }
}

fn annotated_entry(entry: &str) -> Option<(&str, &str, &str)> {
    let (rest, name) = entry.rsplit_once('/')?;
    let (api_version, kind) = rest.rsplit_once('/')?;
    // Karmada retries for ever on a kind that is not served, so catch `v1/Secret/namespace/name` and the like here.
    let (group, version) = api_version.split_once('/').unwrap_or(("core", api_version));
    let well_formed = is_group(group)
        && is_version(version)
        && is_kind(kind)
        && !name.is_empty()
        && !name.contains(char::is_whitespace);
    well_formed.then_some((api_version, kind, name))
}

impl Dependency {
    pub fn group(&self) -> &str {
        self.api_version.rsplit_once('/').map_or("", |(group, _)| group)
    }

    /// `apiVersion/Kind/name`, as in the annotation.
    pub fn as_annotated(&self) -> String {
        format!("{}/{self}", self.api_version)
    }
}

/// `Kind/name`, or `Kind/label=value` for a selector.
impl fmt::Display for Dependency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/", self.kind)?;
        match &self.target {
            Target::Name(name) => f.write_str(name),
            Target::LabelSelector(selector) => selector.fmt(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        json::Document,
        testing::{TestRequest, yaml},
    };

    fn annotated(list: &str) -> TestRequest {
        TestRequest::new("v1", "Pod", &format!("metadata: {{annotations: {{dragoman/dependencies: '{list}'}}}}"))
    }

    #[test]
    fn the_annotation_adds_sorted_entries_once() {
        let pod = annotated("v1/Service/web, policy/v1/PodDisruptionBudget/web,v1/Service/web,");
        assert_eq!(pod.dependencies(), ["PodDisruptionBudget/web", "Service/web"]);
    }

    #[test]
    fn a_malformed_entry_is_named() {
        for entry in
            ["web", "Service/web", "v1/Secret/other/token", "v1/service/web", "v1/Service/", "a/b/v1/Service/web"]
        {
            let refusal = annotated(entry).refusal("InterpretDependency");
            assert!(refusal.contains("dragoman/dependencies") && refusal.contains(entry), "{refusal}");
        }
    }

    #[test]
    fn a_version_comes_from_the_annotation_then_the_flag_then_the_profile() {
        let object = yaml("metadata: {annotations: {dragoman/api-versions: A.example.org=v1}}");
        let document = Document::of(&object);
        let flag = "A.example.org=v2, B.example.org=v2".parse().unwrap();
        let known = ["A", "B", "C"].map(|kind| (format!("{kind}.example.org"), "v3".to_owned())).into();
        let dependencies = Dependencies::of(&Object::new(document.root(), "").unwrap(), &flag).unwrap();
        let version = |kind| dependencies.api_version_of("example.org", kind, &known);
        assert_eq!(
            ["A", "B", "C"].map(|kind| version(kind).unwrap()),
            ["example.org/v1", "example.org/v2", "example.org/v3"]
        );
        assert!(version("D").unwrap_err().to_string().contains("D.example.org=VERSION"));
    }
}
