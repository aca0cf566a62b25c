//! The Karmada API server, through kube-rs. Each call blocks, since the commands do one thing at a time.

mod error;
mod members;
#[cfg(test)]
mod mock;
mod names;
mod paced;
mod progress;

use std::{cell::RefCell, collections::HashMap, path::PathBuf, time::Duration};

use futures_util::{StreamExt, stream};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::APIResource;
use kube::{
    Client, Config,
    config::{KubeConfigOptions, Kubeconfig},
    core::{
        Request,
        params::{DeleteParams, GetParams, ListParams, Patch, PatchParams},
    },
};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, value::RawValue};
use tokio::runtime::Runtime;

pub(crate) use self::error::ApiError;
pub(super) use self::error::root_cause;
use self::progress::Progress;
use crate::gvk::{Gvk, qualified};

const PAGE: u32 = 500;
const CALLS_AT_ONCE: usize = 16;
const PATIENCE: Duration = Duration::from_secs(60);
/// Discovery is quick, unless an aggregated API is down. The client would then go on trying for minutes.
const DISCOVERY_PATIENCE: Duration = Duration::from_secs(5);
const FIELD_MANAGER: &str = "dragoman";

/// Which API server to talk to, as kubectl chooses it.
#[derive(Clone, clap::Args)]
pub(crate) struct Connection {
    /// The kubeconfig of the Karmada API server [default: $KUBECONFIG, ~/.kube/config, or the pod's own account]
    #[arg(long, value_name = "FILE")]
    pub kubeconfig: Option<PathBuf>,
    /// The kubeconfig's context to use
    #[arg(long, value_name = "NAME")]
    pub context: Option<String>,
}

pub(crate) struct Api {
    client: Client,
    pub(super) runtime: Runtime,
    pub(super) server: String,
    /// What each `apiVersion` that has been asked for serves.
    discovered: RefCell<HashMap<String, Result<Vec<APIResource>, ApiError>>>,
}

/// A kind as the API server serves it.
#[derive(Clone, Debug)]
pub(super) struct Resource {
    api_version: String,
    pub plural: String,
    is_namespaced: bool,
    pub has_status: bool,
    /// What narrows a list of it.
    selectors: ListParams,
    /// The way to a member through Karmada's cluster proxy, or nothing.
    proxy: String,
}

/// How much of each object a list brings.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    Whole,
    Metadata,
}

type Call = Result<hyper::Request<Vec<u8>>, kube::core::request::Error>;

impl Resource {
    fn request(&self, namespace: &str) -> Request {
        let root = if self.api_version.contains('/') { "apis" } else { "api" };
        let scope = if self.is_namespaced && !namespace.is_empty() {
            format!("/namespaces/{namespace}")
        } else {
            String::new()
        };
        Request::new(format!("{}/{root}/{}{scope}/{}", self.proxy, self.api_version, self.plural))
    }

    pub fn with_labels(&self, selector: &str) -> Self {
        Self { selectors: self.selectors.clone().labels(selector), ..self.clone() }
    }

    pub fn with_fields(&self, selector: &str) -> Self {
        Self { selectors: self.selectors.clone().fields(selector), ..self.clone() }
    }

    /// As kubectl and roles name it.
    pub fn name(&self) -> String {
        qualified(&self.plural, Gvk::new(&self.api_version, "").group)
    }
}

impl Connection {
    pub fn open(&self) -> Result<Api, ApiError> {
        let bad = |error: &(dyn std::error::Error + 'static)| ApiError::Kubeconfig(error.to_string());
        let runtime =
            tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(|error| bad(&error))?;
        let options = KubeConfigOptions { context: self.context.clone(), ..KubeConfigOptions::default() };
        let mut config = runtime.block_on(async {
            match &self.kubeconfig {
                Some(file) => {
                    let kubeconfig = Kubeconfig::read_from(file).map_err(|error| bad(&error))?;
                    Config::from_custom_kubeconfig(kubeconfig, &options).await.map_err(|error| bad(&error))
                }
                None if self.context.is_some() => Config::from_kubeconfig(&options).await.map_err(|error| bad(&error)),
                None => Config::infer().await.map_err(|error| bad(&error)),
            }
        })?;
        (config.connect_timeout, config.read_timeout) = (Some(Duration::from_secs(10)), Some(PATIENCE));
        let server = config.cluster_url.to_string().trim_end_matches('/').to_owned();
        let client = runtime.block_on(async { Client::try_from(config) });
        let client = client.map_err(|error| ApiError::new(error, &server, "set up a client"))?;
        Ok(Api { client, runtime, server, discovered: RefCell::default() })
    }
}

impl Api {
    /// None if the kind is not served.
    pub(super) fn resource(&self, api_version: &str, kind: &str) -> Result<Option<Resource>, ApiError> {
        let mut discovered = self.discovered.borrow_mut();
        let served = discovered
            .entry(api_version.to_owned())
            .or_insert_with(|| self.runtime.block_on(self.discover(api_version)));
        let served = served.as_ref().map_err(ApiError::clone)?;
        let found = served.iter().find(|resource| resource.kind == kind && !resource.name.contains('/'));
        Ok(found.map(|resource| Resource {
            api_version: api_version.to_owned(),
            plural: resource.name.clone(),
            is_namespaced: resource.namespaced,
            has_status: served.iter().any(|other| other.name.strip_suffix("/status") == Some(&resource.name)),
            selectors: ListParams::default(),
            proxy: String::new(),
        }))
    }

    async fn discover(&self, api_version: &str) -> Result<Vec<APIResource>, ApiError> {
        let listing = async {
            match api_version.contains('/') {
                true => self.client.list_api_group_resources(api_version).await,
                false => self.client.list_core_api_resources(api_version).await,
            }
        };
        let listed = self.within(DISCOVERY_PATIENCE, &format!("discover {api_version}"), listing).await;
        Ok(if_found(listed)?.map(|list| list.resources).unwrap_or_default())
    }

    /// The version at which a kind is served: the preferred one of its group, if that has it.
    pub(super) fn served_version(&self, group: &str, kind: &str) -> Option<String> {
        let listing = self.within(DISCOVERY_PATIENCE, "discover the API groups", self.client.list_api_groups());
        let group = self.runtime.block_on(listing).ok()?.groups.into_iter().find(|listed| listed.name == group)?;
        let mut versions = group.preferred_version.into_iter().chain(group.versions);
        Some(versions.find(|version| matches!(self.resource(&version.group_version, kind), Ok(Some(_))))?.version)
    }

    /// One of the kinds that every Karmada serves.
    pub(super) fn required_resource(&self, api_version: &str, kind: &str) -> Result<Resource, ApiError> {
        self.resource(api_version, kind)?
            .ok_or_else(|| ApiError::NotKarmada { server: self.server.clone(), kind: kind.to_owned() })
    }

    /// Visits every object, a page at a time. An empty namespace stands for all.
    pub(super) fn list(
        &self,
        resource: &Resource,
        namespace: &str,
        detail: Detail,
        mut visit: impl FnMut(Box<RawValue>) -> serde_json::Result<()>,
    ) -> Result<(), ApiError> {
        #[derive(Deserialize)]
        struct Page {
            metadata: kube::core::ListMeta,
            items: Option<Vec<Box<RawValue>>>,
        }
        let action = format!("list {}", resource.name());
        let (request, mut progress) = (resource.request(namespace), Progress::start(&action));
        let mut params = resource.selectors.clone().limit(PAGE);
        loop {
            let call = if detail == Detail::Whole { request.list(&params) } else { request.list_metadata(&params) };
            let Page { metadata, items } = self.runtime.block_on(self.call(call, &action))?;
            let items = items.unwrap_or_default();
            progress.advance(items.len());
            let visited = items.into_iter().try_for_each(&mut visit);
            visited.map_err(|error| ApiError::Refused { action: action.clone(), cause: error.to_string() })?;
            match metadata.continue_.filter(|token| !token.is_empty()) {
                Some(token) => params = params.continue_token(&token),
                None => return Ok(()),
            }
        }
    }

    /// The objects that exist of those with these namespaces and names, read through a subresource if one is given.
    pub(super) fn get_each<T: DeserializeOwned>(
        &self,
        resource: &Resource,
        subresource: Option<&str>,
        names: &[(&str, &str)],
    ) -> Result<Vec<Option<T>>, ApiError> {
        let calls = names.iter().map(|(namespace, name)| match subresource {
            Some(subresource) => resource.request(namespace).get_subresource(subresource, name),
            None => resource.request(namespace).get(name, &GetParams::default()),
        });
        self.call_each(calls, &format!("get {}", resource.name()), |_| false).into_iter().collect()
    }

    /// Sends a merge patch to the status of each object, by its namespace and name.
    pub(super) fn patch_statuses(
        &self,
        resource: &Resource,
        patches: &[(&str, &str, Value)],
        dry_run: bool,
    ) -> Vec<Result<(), ApiError>> {
        let params = PatchParams { dry_run, field_manager: Some(FIELD_MANAGER.to_owned()), ..PatchParams::default() };
        let calls = patches.iter().map(|(namespace, name, patch)| {
            resource.request(namespace).patch_subresource("status", name, &params, &Patch::Merge(patch))
        });
        let action = format!("patch {}/status", resource.name());
        let outcomes = self.call_each::<serde::de::IgnoredAny>(calls, &action, ApiError::may_be_for_one_object);
        outcomes.into_iter().map(|outcome| outcome.map(drop)).collect()
    }

    /// Creates or replaces a cluster-scoped object, in one write.
    pub(super) fn apply(&self, resource: &Resource, name: &str, object: &Value, dry_run: bool) -> Result<(), ApiError> {
        let params = PatchParams { dry_run, ..PatchParams::apply(FIELD_MANAGER).force() };
        let call = resource.request("").patch(name, &params, &Patch::Apply(object));
        self.runtime.block_on(self.call::<Value>(call, &format!("apply {} {name}", resource.name()))).map(drop)
    }

    pub(super) fn delete(&self, resource: &Resource, name: &str, dry_run: bool) -> Result<(), ApiError> {
        let call = resource.request("").delete(name, &DeleteParams { dry_run, ..DeleteParams::default() });
        if_found(self.runtime.block_on(self.call::<Value>(call, &format!("delete {} {name}", resource.name()))))
            .map(drop)
    }

    /// Gives None for what is not found, and stops at the first failure that is not to be passed over.
    fn call_each<T: DeserializeOwned>(
        &self,
        calls: impl Iterator<Item = Call>,
        action: &str,
        is_passed_over: fn(&ApiError) -> bool,
    ) -> Vec<Result<Option<T>, ApiError>> {
        let (mut progress, mut outcomes) = (Progress::start(action), Vec::new());
        let mut pending = stream::iter(calls).map(|call| self.call(call, action)).buffered(CALLS_AT_ONCE);
        while let Some(outcome) = self.runtime.block_on(pending.next()).map(if_found) {
            let is_hopeless = outcome.as_ref().is_err_and(|error| !is_passed_over(error));
            outcomes.push(outcome);
            progress.advance(1);
            if is_hopeless {
                break;
            }
        }
        outcomes
    }

    async fn call<T: DeserializeOwned>(&self, call: Call, action: &str) -> Result<T, ApiError> {
        self.call_within(PATIENCE, call, action).await
    }

    async fn call_within<T: DeserializeOwned>(
        &self,
        patience: Duration,
        call: Call,
        action: &str,
    ) -> Result<T, ApiError> {
        let answer = async { self.client.request(call.map_err(kube::Error::BuildRequest)?).await };
        self.within(patience, action, answer).await
    }

    async fn within<T>(
        &self,
        patience: Duration,
        action: &str,
        answer: impl Future<Output = kube::Result<T>>,
    ) -> Result<T, ApiError> {
        let unavailable = |_| ApiError::Unavailable { action: action.to_owned(), waited: patience };
        let answer = tokio::time::timeout(patience, answer).await.map_err(unavailable)?;
        answer.map_err(|error| ApiError::new(error, &self.server, action))
    }
}

fn if_found<T>(outcome: Result<T, ApiError>) -> Result<Option<T>, ApiError> {
    match outcome {
        Err(ApiError::NotFound { .. }) => Ok(None),
        other => other.map(Some),
    }
}
