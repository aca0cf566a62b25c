use serde::Serialize;

use crate::rules::requirements::Resources;

/// What one cluster gets.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Share {
    pub name: String,
    pub weight: u32,
    pub replicas: i64,
    /// What it gets instead if the UID breaks the tie the other way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub or_replicas: Option<i64>,
    /// A Job's completions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub completions: Option<i32>,
    pub resources: Resources,
}

impl Share {
    /// Its replicas, as a weight by which to share out something else.
    pub(super) fn size(&self) -> u32 {
        u32::try_from(self.replicas).unwrap_or(u32::MAX)
    }
}
