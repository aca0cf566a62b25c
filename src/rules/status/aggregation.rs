//! What the rules of one aggregation know of the members.

use super::Polarity;
use crate::{Field, Member, Result, Status};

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
#[derive(Clone, Copy)]
pub(crate) struct Aggregation<'a> {
    pub members: &'a [Member<'a>],
    /// The clusters that have not reported.
    pub unreported: &'a [&'a str],
    /// The template's generation, if every member is current.
    pub advanced_generation: Option<i64>,
    pub stored_generation: Option<i64>,
    pub polarity: &'a Polarity,
    pub condition_order: &'a [String],
    pub copies_lone_member: bool,
    /// The one member whose counts are shown, if they are not summed.
    pub counted_member: Option<usize>,
    pub karmada_drops_conditions: bool,
    /// Within an entry of a list or a map: the members that list anything there, and those that list this entry.
    pub listing: &'a [Report<'a>],
    pub having: &'a [Report<'a>],
}

impl Aggregation<'_> {
    /// The fields of an object that have no rule: the only member's, or else those that are stored. A stored
    /// one that members report was a copy of one member's, and is true no longer.
    pub fn unruled(
        &self,
        is_ruled: impl Fn(&str) -> bool,
        reports: &[Report<'_>],
        stored: Field<'_>,
    ) -> Result<Status> {
        let (source, outdating) = match reports {
            _ if !self.copies_lone_member => (stored, &[][..]),
            [lone] if self.members.len() == 1 => (lone.value, &[][..]),
            _ => (stored, reports),
        };
        let stays = |key: &str| !is_ruled(key) && outdating.iter().all(|report| !report.value.get(key).exists());
        let fields = source.entries()?.filter(|(key, _)| stays(key));
        fields.map(|(key, value)| Ok((key.to_owned(), value.to_value()?))).collect()
    }

    /// Whether a member lists other entries and not the one in hand, as where an override has given it its own.
    pub fn has_other_entries(&self, member: usize) -> bool {
        is_among(member, self.listing) && !is_among(member, self.having)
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

pub(super) fn is_among(member: usize, reports: &[Report<'_>]) -> bool {
    reports.binary_search_by_key(&member, |report| report.member).is_ok()
}
