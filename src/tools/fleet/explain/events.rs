//! Karmada's events about a template. They are the only record of a refused answer, and of an eviction that is over.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{
    error::excerpt,
    tools::{
        fleet::{
            api::{Api, Detail},
            source::SourceError,
        },
        karmada::binding::Reference,
    },
};

pub(super) const REMEDY: &str = "fix what its events name, and check that the interpreter's webhook is up";
const EVICTED: &str = "EvictWorkloadFromClusterSucceed";
const SHOWN: usize = 5;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Event {
    #[serde(rename(deserialize = "lastTimestamp"))]
    pub time: Option<String>,
    #[serde(rename = "type")]
    severity: String,
    pub reason: String,
    pub message: String,
}

/// The latest evictions and warnings, the oldest first.
pub(super) fn read(api: &Api, object: &Reference, uid: &str) -> Result<Vec<Event>, SourceError> {
    let resource = api.required_resource("v1", "Event")?.with_fields(&format!("involvedObject.uid={uid}"));
    let namespace = if object.namespace.is_empty() { "default" } else { &object.namespace };
    let mut all = Vec::<Event>::new();
    api.list(&resource, namespace, Detail::Whole, |raw| serde_json::from_str(raw.get()).map(|event| all.push(event)))?;
    all.sort_by(|a, b| a.time.cmp(&b.time));
    // Of one failure in many wordings, the last will do.
    let mut latest = BTreeMap::new();
    for event in all.into_iter().filter(|event| event.severity == "Warning" || event.reason == EVICTED) {
        let key = if event.reason == EVICTED { &event.message } else { &event.reason };
        latest.insert(key.clone(), Event { message: quoted(object, &event.message), ..event });
    }
    let mut events: Vec<_> = latest.into_values().collect();
    events.sort_by(|a, b| a.time.cmp(&b.time));
    Ok(events.split_off(events.len().saturating_sub(SHOWN)))
}

/// A clause to end a sentence with. It is empty if nothing has failed.
pub(super) fn last_failure(events: &[Event]) -> String {
    let last = events.iter().rfind(|event| event.reason != EVICTED);
    last.map(|event| format!("; its last warning was {}: {}", event.reason, event.message)).unwrap_or_default()
}

/// A message of Karmada's or a member's about an object. Whoever refuses an object may quote it.
pub(super) fn quoted(object: &Reference, message: &str) -> String {
    match object.is_secret() {
        true => "(withheld, since it may quote the Secret)".to_owned(),
        false => excerpt(message.trim(), 500).into_owned(),
    }
}
