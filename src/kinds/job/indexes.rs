//! An Indexed Job's lists of indexes, such as `0-3,5,7-9`.

use std::{fmt, str::FromStr};

use crate::{Object, Result};

/// The annotation that says which of the template's indexes a member's index 0 stands for.
pub(crate) const INDEX_OFFSET: &str = "dragoman/index-offset";

pub(crate) fn is_indexed(job: &Object<'_>) -> Result<bool> {
    Ok(job.at("spec.completionMode").str()? == Some("Indexed"))
}

/// Inclusive ranges, sorted and apart. A long range costs no more than a short one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Indexes(Vec<(u64, u64)>);

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct NotIndexes;

impl Indexes {
    /// The union of several lists, each moved up by its offset.
    pub fn union(lists: impl IntoIterator<Item = (Self, u32)>) -> Self {
        let shift = |index: u64, offset: u32| index.saturating_add(offset.into());
        let moved = lists.into_iter().flat_map(|(list, offset)| {
            list.0.into_iter().map(move |(first, last)| (shift(first, offset), shift(last, offset)))
        });
        Self::joined(moved.collect())
    }

    fn joined(mut ranges: Vec<(u64, u64)>) -> Self {
        ranges.sort_unstable();
        ranges.dedup_by(|(first, last), (_, end)| {
            let touches = *first <= end.saturating_add(1);
            if touches {
                *end = (*last).max(*end);
            }
            touches
        });
        Self(ranges)
    }

    pub fn last(&self) -> Option<u64> {
        self.0.last().map(|(_, last)| *last)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.0.iter().any(|(first, last)| {
            let next = other.0.partition_point(|(_, end)| end < first);
            other.0.get(next).is_some_and(|(start, _)| start <= last)
        })
    }
}

impl FromStr for Indexes {
    type Err = NotIndexes;

    fn from_str(text: &str) -> Result<Self, NotIndexes> {
        let index = |digits: &str| digits.parse::<u32>().ok().filter(|_| !digits.starts_with('+')).map(u64::from);
        let range = |text: &str| {
            let (first, last) = text.split_once('-').unwrap_or((text, text));
            index(first).zip(index(last)).filter(|(first, last)| first <= last)
        };
        text.split_terminator(',').map(range).collect::<Option<_>>().map(Self::joined).ok_or(NotIndexes)
    }
}

impl fmt::Display for Indexes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, (first, last)) in self.0.iter().enumerate() {
            let comma = if position == 0 { "" } else { "," };
            // The API server refuses a range such as 3-3.
            if first == last { write!(f, "{comma}{first}") } else { write!(f, "{comma}{first}-{last}") }?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::{collection::btree_set, prelude::*};

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn a_huge_range_stays_one_pair() {
        let union = Indexes::union([("0-2000000000".parse().unwrap(), 5), ("0-4".parse().unwrap(), 0)]);
        assert_eq!(union.0, [(0, 2_000_000_005)]);
    }

    #[test]
    fn malformed_lists_are_rejected() {
        for text in ["a", "5-3", "1,,2", "-1", "1-", "1-2-3", " 1", "+1", "99999999999"] {
            assert_eq!(text.parse::<Indexes>(), Err(NotIndexes), "{text}");
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn lists_behave_as_the_sets_that_they_stand_for(a in btree_set(0..40_u64, 0..20), b in btree_set(0..40_u64, 0..20), offset in 0..50_u32) {
            let list = |set: &BTreeSet<u64>| set.iter().map(u64::to_string).collect::<Vec<_>>().join(",").parse::<Indexes>().unwrap();
            let union: Indexes = Indexes::union([(list(&a), 0), (list(&b), offset)]).to_string().parse().unwrap();
            let expected: BTreeSet<u64> = a.iter().copied().chain(b.iter().map(|index| index + u64::from(offset))).collect();
            prop_assert_eq!(union.0.iter().flat_map(|(first, last)| *first..=*last).collect::<Vec<_>>(), Vec::from_iter(expected));
            prop_assert_eq!(list(&a).overlaps(&list(&b)), !a.is_disjoint(&b));
        }
    }
}
