//! The members of an AggregateStatus request.

use crate::{Field, Result};

// The keys that reflection adds to a member's status: its object's generation, that of the template which it was made
// from, and the count that its spec asks for.
pub(crate) const GENERATION: &str = "generation";
pub(crate) const TEMPLATE_GENERATION: &str = "resourceTemplateGeneration";
pub(crate) const SPEC_REPLICAS: &str = "specReplicas";
pub(crate) const ADDED_KEYS: [&str; 3] = [GENERATION, TEMPLATE_GENERATION, SPEC_REPLICAS];

/// A member cluster's entry in an AggregateStatus request.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Member<'a> {
    /// The cluster's name.
    pub cluster: &'a str,
    /// What InterpretStatus made of the member's object. It is absent until the member reports.
    pub status: Field<'a>,
}

impl<'a> Member<'a> {
    pub(crate) fn new(item: Field<'a>) -> Result<Self> {
        let status = item.get("status");
        // A status that holds nothing but what reflection added says nothing.
        let has_reported = status.entries()?.any(|(key, _)| !ADDED_KEYS.contains(&key));
        Ok(Self {
            cluster: item.get("clusterName").identifier()?.unwrap_or_default(),
            status: if has_reported { status } else { status.absent() },
        })
    }

    /// The count that the member was given, if the kind's status rules reflect it. Karmada's own interpreter does not.
    pub fn replicas(&self) -> Option<i32> {
        self.status.get(SPEC_REPLICAS).count().ok().flatten()
    }
}
