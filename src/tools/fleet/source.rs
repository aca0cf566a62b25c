//! Where a fleet's objects come from: the Karmada API server, or what kubectl printed of it.

use std::collections::{HashMap, HashSet};

use serde::de::DeserializeOwned;
use serde_json::value::{RawValue, to_raw_value};

use super::api::{Api, ApiError, Detail};
use crate::{
    gvk::{Gvk, plural, qualified},
    input::{Fault, Manifest},
    tools::karmada::binding::{BINDING_IDS, Metadata, Named, Reference, WORK_GROUP, Work},
};

pub(crate) enum Source<'a> {
    Live(&'a Api),
    Files(Files),
}

/// Objects by `apiVersion` and kind.
pub(crate) struct Files(HashMap<(String, String), Vec<Manifest>>);

/// Why a fleet cannot be read at all.
#[derive(Debug, thiserror::Error)]
pub(crate) enum SourceError {
    #[error(transparent)]
    Api(#[from] ApiError),
    #[error(transparent)]
    Fault(#[from] Fault),
}

/// How templates are read from a server.
#[derive(Clone, Copy)]
pub(super) enum Reach<'a> {
    /// By a list of this namespace, or of all if it is empty.
    Listing(&'a str),
    OneByOne,
}

/// What came of looking for templates of one kind.
pub(super) enum Templates {
    /// Those that exist.
    Found(HashMap<Reference, Box<RawValue>>),
    NotServed,
    /// They could not be read, for this reason.
    Unread(String),
}

impl Files {
    pub fn new(manifests: Vec<Manifest>) -> Self {
        let mut by_kind: HashMap<_, Vec<_>> = HashMap::new();
        for manifest in manifests.into_iter().filter(|manifest| !manifest.gvk().is("", "Secret")) {
            let key = (manifest.api_version().to_owned(), manifest.gvk().kind.to_owned());
            by_kind.entry(key).or_default().push(manifest);
        }
        Self(by_kind)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn of(&self, api_version: &str, kind: &str) -> &[Manifest] {
        self.0.get(&(api_version.to_owned(), kind.to_owned())).map_or(&[], Vec::as_slice)
    }
}

impl Source<'_> {
    /// All objects of one of Karmada's own kinds. An empty namespace stands for all.
    pub(super) fn all<T: DeserializeOwned>(
        &self,
        api_version: &str,
        kind: &str,
        namespace: &str,
    ) -> Result<Vec<T>, SourceError> {
        match self {
            Self::Live(api) => {
                let mut objects = Vec::new();
                let decode = |raw: Box<RawValue>| serde_json::from_str(raw.get()).map(|object| objects.push(object));
                api.list(&api.required_resource(api_version, kind)?, namespace, Detail::Whole, decode)?;
                Ok(objects)
            }
            Self::Files(files) => {
                let listed = files
                    .of(api_version, kind)
                    .iter()
                    .filter(|found| namespace.is_empty() || found.namespace == namespace);
                Ok(listed.map(|manifest| manifest.decode()).collect::<Result<_, _>>()?)
            }
        }
    }

    /// The Works of the bindings with these ids. No other is fetched, since it may hold a Secret.
    pub(super) fn works(&self, bindings: &HashSet<&str>) -> Result<Vec<Work>, SourceError> {
        let api_version = format!("{WORK_GROUP}/v1alpha1");
        let is_wanted = |metadata: &Metadata| {
            metadata.deleted_at.is_none() && metadata.binding_id().is_some_and(|id| bindings.contains(id))
        };
        let api = match self {
            _ if bindings.is_empty() => return Ok(Vec::new()),
            Self::Live(api) => api,
            Self::Files(_) => {
                return Ok(self
                    .all::<Work>(&api_version, "Work", "")?
                    .into_iter()
                    .filter(|work| is_wanted(&work.metadata))
                    .collect());
            }
        };
        let (resource, mut wanted) = (api.required_resource(&api_version, "Work")?, Vec::new());
        let selections = match Vec::from_iter(bindings).as_slice() {
            [only] => BINDING_IDS.map(|label| resource.with_labels(&format!("{label}={only}"))).to_vec(),
            _ => vec![resource.clone()],
        };
        for selection in selections {
            api.list(&selection, "", Detail::Metadata, |raw| {
                let Named { metadata } = serde_json::from_str(raw.get())?;
                wanted.extend(is_wanted(&metadata).then_some((metadata.namespace, metadata.name)));
                Ok(())
            })?;
        }
        let names: Vec<_> = wanted.iter().map(|(namespace, name)| (namespace.as_str(), name.as_str())).collect();
        Ok(api.get_each(&resource, None, &names)?.into_iter().flatten().collect())
    }

    /// `wanted` are all of one kind, which is not Secret.
    pub(super) fn templates(
        &self,
        api_version: &str,
        kind: &str,
        reach: Reach<'_>,
        wanted: &[&Reference],
    ) -> Result<Templates, SourceError> {
        let by_name: HashMap<_, _> =
            wanted.iter().map(|reference| ((&*reference.namespace, &*reference.name), *reference)).collect();
        let mut found = HashMap::new();
        let mut keep = |namespace: &str, name: &str, raw: Box<RawValue>| {
            found.extend(by_name.get(&(namespace, name)).map(|reference| ((*reference).clone(), raw)));
        };
        match self {
            Self::Files(files) if files.of(api_version, kind).is_empty() => {
                let resource = self.resource_name(api_version, kind);
                return Ok(Templates::Unread(format!(
                    "the input has no {kind} of {api_version}; add `kubectl get {resource} -A -o yaml`"
                )));
            }
            Self::Files(files) => {
                for manifest in files.of(api_version, kind) {
                    let raw = to_raw_value(&manifest.value()).map_err(|error| manifest.fault(error))?;
                    keep(&manifest.namespace, manifest.name(), raw);
                }
            }
            Self::Live(api) => {
                let Some(resource) = api.resource(api_version, kind)? else { return Ok(Templates::NotServed) };
                let names: Vec<_> = by_name.keys().copied().collect();
                let mut keep_named = |raw: Box<RawValue>| {
                    let Named { metadata } = serde_json::from_str(raw.get())?;
                    keep(&metadata.namespace, &metadata.name, raw);
                    Ok(())
                };
                let listed = match reach {
                    Reach::Listing(namespace) => api.list(&resource, namespace, Detail::Whole, keep_named),
                    Reach::OneByOne => api
                        .get_each(&resource, None, &names)
                        .map(|objects| objects.into_iter().flatten().for_each(|raw| drop(keep_named(raw)))),
                };
                if let Err(refusal @ ApiError::Forbidden { .. }) = listed {
                    // A role can grant `*/status` on every kind, present and future, and that leaves out Secrets.
                    match resource.has_status.then(|| api.get_each(&resource, Some("status"), &names)) {
                        None | Some(Err(ApiError::Forbidden { .. })) => {
                            return Ok(Templates::Unread(refusal.to_string()));
                        }
                        Some(objects) => {
                            let existing = names.iter().zip(objects?).filter_map(|(name, raw)| Some((name, raw?)));
                            existing.for_each(|((namespace, name), raw)| keep(namespace, name, raw));
                        }
                    }
                } else {
                    listed?;
                }
            }
        }
        Ok(Templates::Found(found))
    }

    /// `plural.group`, as kubectl takes it and as a CRD is named.
    pub(super) fn resource_name(&self, api_version: &str, kind: &str) -> String {
        let served = match self {
            Self::Live(api) => api.resource(api_version, kind).ok().flatten(),
            Self::Files(_) => None,
        };
        served.map_or_else(|| qualified(&plural(kind), Gvk::new(api_version, kind).group), |resource| resource.name())
    }
}
