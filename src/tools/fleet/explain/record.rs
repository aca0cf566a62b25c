//! One object's binding, with the parts that no comparison needs.

use std::time::SystemTime;

use serde::Deserialize;
use serde_json::{Value, value::RawValue};

use super::problem::{Cause, Problem};
use crate::tools::{
    fleet::{
        api::{Api, ApiError},
        source::SourceError,
    },
    karmada::binding::{BINDING_KINDS, Binding, Reference, WORK_GROUP, parsed},
};

pub(super) struct Record {
    whole: Value,
    pub evictions: Vec<Eviction>,
}

/// An eviction that is under way.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Eviction {
    pub from_cluster: String,
    pub reason: String,
    pub purge_mode: String,
    pub grace_period_seconds: Option<i64>,
    pub suppress_deletion: Option<bool>,
    pub creation_timestamp: Value,
}

pub(super) fn read(api: &Api, object: &Reference) -> Result<Option<(Binding, Record)>, SourceError> {
    let found = bindings(api, &object.namespace, &[binding_name(object)])?.pop();
    // Kinds of one name in two groups would have the same binding.
    let found = found.filter(|(binding, _)| binding.template().qualified_kind() == object.qualified_kind());
    Ok(found.map(|(binding, whole)| (binding, Record::new(whole))))
}

pub(super) fn binding_name(object: &Reference) -> String {
    format!("{}-{}", object.name.replace(':', "."), object.kind).to_lowercase()
}

/// Those that exist of the bindings with these names.
pub(super) fn bindings(api: &Api, namespace: &str, names: &[String]) -> Result<Vec<(Binding, Value)>, SourceError> {
    let [namespaced, cluster_scoped] = BINDING_KINDS;
    let kind = if namespace.is_empty() { cluster_scoped } else { namespaced };
    let resource = api.required_resource(&format!("{WORK_GROUP}/v1alpha2"), kind)?;
    let names: Vec<_> = names.iter().map(|name| (namespace, name.as_str())).collect();
    let decode = |raw: Box<RawValue>| match serde_json::from_str(raw.get()) {
        Ok(binding) => Ok((binding, parsed(&raw))),
        Err(error) => Err(ApiError::Refused { action: format!("read a {kind}"), cause: error.to_string() }.into()),
    };
    api.get_each(&resource, None, &names)?.into_iter().flatten().map(decode).collect()
}

pub(super) fn condition<'a>(object: &'a Value, name: &str) -> Option<&'a Value> {
    object["status"]["conditions"].as_array()?.iter().find(|condition| condition["type"] == name)
}

pub(super) fn time(value: &Value) -> Option<SystemTime> {
    humantime::parse_rfc3339(value.as_str()?).ok()
}

impl Record {
    pub fn new(whole: Value) -> Self {
        let evictions = Vec::deserialize(&whole["spec"]["gracefulEvictionTasks"]).unwrap_or_default();
        Self { whole, evictions }
    }

    /// Since when the binding has been as it is.
    pub fn last_written(&self) -> Option<SystemTime> {
        self.whole["metadata"]["managedFields"].as_array()?.iter().filter_map(|entry| time(&entry["time"])).max()
    }

    pub fn scheduling_problem(&self, binding: &Binding) -> Option<Problem> {
        binding.spec.placement.as_ref()?;
        let (summary, remedy) = match condition(&self.whole, "Scheduled") {
            _ if self.whole["spec"]["suspension"]["scheduling"] == true => (
                "its scheduling is suspended".to_owned(),
                "see the queue or controller that set spec.suspension.scheduling in its binding",
            ),
            None => ("it has not been scheduled".to_owned(), "check that karmada-scheduler is running"),
            Some(condition) if condition["status"] == "True" => return None,
            Some(condition) => (
                format!("the scheduler cannot place it: {}", condition["message"].as_str().unwrap_or_default()),
                "widen its policy's placement, or make room in a member",
            ),
        };
        Some(Problem::new(Cause::Unscheduled, summary, remedy))
    }
}
