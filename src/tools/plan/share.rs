use serde::{Serialize, Serializer};

use crate::rules::{quantity::Quantity, requirements::Resources};

/// What one cluster gets.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Share {
    pub name: String,
    pub weight: u32,
    pub replicas: i64,
    /// What it gets instead if a tie falls the other way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub or_replicas: Option<i64>,
    /// A Job's completions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub completions: Option<i32>,
    pub resources: Amounts,
}

/// Amounts by resource name. A fleet has too many shares for each to have a map.
#[derive(Default)]
pub(crate) struct Amounts(Box<[(String, Quantity)]>);

impl Amounts {
    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.0.iter().map(|(name, _)| name)
    }

    pub fn of(&self, resource: &str) -> Quantity {
        self.0.iter().find(|(name, _)| name == resource).map(|(_, amount)| *amount).unwrap_or_default()
    }
}

impl From<Resources> for Amounts {
    fn from(resources: Resources) -> Self {
        Self(resources.0.into_iter().collect())
    }
}

impl Serialize for Amounts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, amount)| (name, amount)))
    }
}

impl Share {
    /// Its replicas, as a weight by which to share out something else.
    pub(super) fn size(&self) -> u32 {
        u32::try_from(self.replicas).unwrap_or(u32::MAX)
    }
}
