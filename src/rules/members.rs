//! The members of an AggregateStatus request, one by one and as a whole.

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

/// One member's value of a field.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Report<'a> {
    /// The member's position in the request. Reports are always in this order.
    pub member: usize,
    pub cluster: &'a str,
    pub value: Field<'a>,
}

impl<'a> Report<'a> {
    pub fn with(&self, value: Field<'a>) -> Self {
        Self { value, ..*self }
    }
}

/// What every field's rule may need to know about the members as a whole.
pub(crate) struct Aggregation<'a> {
    pub members: &'a [Member<'a>],
    /// The clusters that have not reported.
    pub unreported: Vec<&'a str>,
    /// The template's generation, if every member is current.
    pub advanced_generation: Option<i64>,
    pub stored_generation: Option<i64>,
    pub bad_when_true: &'a [String],
    pub condition_order: &'a [String],
    pub copies_lone_member: bool,
    /// The one member whose counts are shown, if they are not summed.
    pub counted_member: Option<usize>,
    pub karmada_drops_conditions: bool,
}

impl Aggregation<'_> {
    /// The object that supplies the fields which have no rule.
    pub fn base<'a>(&self, reports: &[Report<'a>], stored: Field<'a>) -> Field<'a> {
        match reports {
            _ if !self.copies_lone_member => stored,
            [lone] if self.members.len() == 1 => lone.value,
            _ => stored.absent(),
        }
    }

    pub fn reporting(&self) -> usize {
        self.members.len() - self.unreported.len()
    }

    /// Whether the member's item was reflected by Karmada's own interpreter, which drops this kind's conditions.
    pub fn has_dropped_conditions(&self, member: &Member<'_>) -> bool {
        self.karmada_drops_conditions
            && member.status.exists()
            && !member.status.get("conditions").exists()
            && member.replicas().is_none()
    }
}
