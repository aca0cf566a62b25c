//! The member clusters, as far as the input tells of them.

use std::{
    collections::{BTreeMap, HashSet},
    str::FromStr,
};

use k8s_openapi::api::core::v1::Taint;
use serde::Deserialize;

use super::division::Weights;
use crate::input::{Fault, Manifest};

pub(crate) const CLUSTER_VERSION: &str = "cluster.karmada.io/v1alpha1";

/// What `--clusters` says.
#[derive(Clone, Debug)]
pub(crate) struct ClusterList {
    pub(crate) weights: Weights,
    /// Whether any weight was written out.
    pub(crate) states_weights: bool,
}

impl FromStr for ClusterList {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        Ok(Self { weights: list.parse()?, states_weights: list.contains('=') })
    }
}

#[derive(Default)]
pub(crate) struct Inventory<'a> {
    described: BTreeMap<&'a str, Description>,
    pub list: Option<&'a ClusterList>,
}

#[derive(Clone, Copy)]
pub(crate) struct Cluster<'f> {
    pub name: &'f str,
    /// None where only the name is known.
    pub description: Option<&'f Description>,
}

/// What the scheduler reads of a Cluster object.
pub(crate) struct Description {
    pub labels: BTreeMap<String, String>,
    pub spec: Spec,
    /// Each `apiVersion` and kind. None for an object that was written by hand, and so has no status.
    served: Option<HashSet<(String, String)>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Spec {
    pub provider: String,
    pub region: String,
    pub zones: Vec<String>,
    /// The older spelling of one zone.
    zone: Option<String>,
    pub taints: Vec<Taint>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ClusterObject {
    metadata: Metadata,
    spec: Spec,
    status: Option<Status>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Metadata {
    labels: BTreeMap<String, String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Status {
    api_enablements: Vec<Enablement>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Enablement {
    group_version: String,
    #[serde(default)]
    resources: Vec<Resource>,
}

#[derive(Deserialize)]
struct Resource {
    kind: String,
}

pub(crate) fn is_cluster(manifest: &Manifest) -> bool {
    manifest.gvk().is("cluster.karmada.io", "Cluster")
}

impl<'a> Inventory<'a> {
    pub fn read(input: &'a [Manifest], list: Option<&'a ClusterList>) -> Result<Self, Fault> {
        let mut described = BTreeMap::new();
        for manifest in input.iter().filter(|manifest| is_cluster(manifest) && !manifest.is_being_deleted()) {
            let ClusterObject { metadata, mut spec, status } = manifest.without_nulls().decode()?;
            spec.zones.extend(spec.zone.take().filter(|zone| !zone.is_empty()));
            let served = status.map(|status| status.api_enablements.into_iter().flat_map(Enablement::kinds).collect());
            described.insert(manifest.required_name()?, Description { labels: metadata.labels, spec, served });
        }
        Ok(Self { described, list })
    }

    /// Every cluster in the order of their names, unless the input does not say which there are.
    pub fn all(&self) -> Option<Vec<Cluster<'_>>> {
        match self.list {
            Some(list) => Some(list.weights.keys().map(|name| self.cluster(name)).collect()),
            None if self.described.is_empty() => None,
            None => Some(self.described.keys().map(|name| self.cluster(name)).collect()),
        }
    }

    pub fn cluster<'f>(&'f self, name: &'f str) -> Cluster<'f> {
        Cluster { name, description: self.described.get(name) }
    }

    pub fn has_descriptions(&self) -> bool {
        !self.described.is_empty()
    }
}

impl Enablement {
    fn kinds(self) -> impl Iterator<Item = (String, String)> {
        self.resources.into_iter().map(move |resource| (self.group_version.clone(), resource.kind))
    }
}

impl Description {
    pub fn serves(&self, api_version: &str, kind: &str) -> bool {
        self.served.as_ref().is_none_or(|served| served.contains(&(api_version.to_owned(), kind.to_owned())))
    }
}
