//! Karmada's division by static weights: the Webster method, and the rounding down that came before it.

use std::{
    cmp::{Ordering, Reverse},
    collections::BTreeMap,
    ops::Deref,
    str::FromStr,
};

use crate::{karmada_alone::Release, rules::replicas::fnv1a};

/// The first release that divides by the Webster method.
pub(crate) const WEBSTER_SINCE: Release = Release::v1(16);

/// Each cluster's weight, by name.
#[derive(Clone, Debug, Default)]
pub(crate) struct Weights(pub(crate) BTreeMap<String, u32>);

impl Deref for Weights {
    type Target = BTreeMap<String, u32>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl FromStr for Weights {
    type Err = String;

    /// `ams=2,fra=1`. A name alone has weight 1.
    fn from_str(list: &str) -> Result<Self, String> {
        let mut weights = BTreeMap::new();
        for entry in list.split(',').map(str::trim).filter(|entry| !entry.is_empty()) {
            let (name, weight) = entry.split_once('=').unwrap_or((entry, "1"));
            let name = name.trim();
            let is_name =
                !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '.' | '_'));
            let weight = weight.trim().parse().ok().filter(|weight| is_name && *weight > 0);
            let weight = weight
                .ok_or_else(|| format!("{entry:?} is not NAME=WEIGHT with a whole weight of 1 or more, as in ams=2"))?;
            if weights.insert(name.to_owned(), weight).is_some() {
                return Err(format!("{name} is named twice"));
            }
        }
        if weights.is_empty() {
            Err("name at least one cluster, as in ams=2,fra=1".to_owned())
        } else {
            Ok(Self(weights))
        }
    }
}

/// Which way ties fall. The hash of the template's UID decides, and an object gets that only when it is created.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tiebreak {
    FirstName,
    LastName,
    Unknown,
}

impl Tiebreak {
    pub fn of(uid: &str) -> Self {
        match uid {
            "" => Self::Unknown,
            _ if fnv1a(uid).is_multiple_of(2) => Self::FirstName,
            _ => Self::LastName,
        }
    }
}

/// A count divided over clusters, in the order of their names.
#[derive(Clone, Debug)]
pub(crate) struct Division {
    pub shares: Vec<Portion>,
    /// A release before the Webster method may give some cluster another share.
    pub once_differed: bool,
    release: Release,
    tiebreak: Tiebreak,
}

#[derive(Clone, Debug)]
pub(crate) struct Portion {
    pub cluster: String,
    pub replicas: i32,
    /// The replicas if an open tie falls the other way.
    pub otherwise: i32,
}

impl Division {
    pub fn in_release(release: Release, count: i32, weights: &Weights, tiebreak: Tiebreak) -> Self {
        let votes: Vec<u32> = weights.values().copied().collect();
        let older = rounded_down(count, &votes);
        let both = if release < WEBSTER_SINCE {
            older.clone()
        } else {
            let other_way = if tiebreak == Tiebreak::Unknown { Tiebreak::LastName } else { tiebreak };
            webster(count, &votes, tiebreak).into_iter().zip(webster(count, &votes, other_way)).collect()
        };
        let range = |&(one, other): &(i32, i32)| (one.min(other), one.max(other));
        let once_differed = both.iter().map(range).ne(older.iter().map(range));
        let shares = weights.keys().zip(both).map(|(cluster, (replicas, otherwise))| Portion {
            cluster: cluster.clone(),
            replicas,
            otherwise,
        });
        Self { shares: shares.collect(), once_differed, release, tiebreak }
    }

    /// The whole count in every cluster.
    pub fn copies(count: i32, weights: &Weights) -> Self {
        let shares =
            weights.keys().map(|cluster| Portion { cluster: cluster.clone(), replicas: count, otherwise: count });
        Self { shares: shares.collect(), once_differed: false, release: Release::LATEST, tiebreak: Tiebreak::Unknown }
    }

    /// Another count, weighed by these shares, as Karmada divides a Job's completions.
    pub fn weighing(&self, count: i32) -> Self {
        let weights = self.shares.iter().map(|share| (share.cluster.clone(), share.replicas.unsigned_abs()));
        Self::in_release(self.release, count, &Weights(weights.collect()), self.tiebreak)
    }

    fn has_open_tie(&self) -> bool {
        self.shares.iter().any(|share| share.replicas != share.otherwise)
    }

    pub fn depends_on_uid(&self) -> bool {
        self.release >= WEBSTER_SINCE && self.has_open_tie()
    }

    pub fn depends_on_chance(&self) -> bool {
        self.release < WEBSTER_SINCE && self.has_open_tie()
    }

    /// How many clusters get anything.
    pub fn selected(&self) -> usize {
        self.shares.iter().filter(|share| share.replicas > 0).count()
    }
}

/// Rounds each share down, and gives one more to each of the heaviest until none is left. Equal weights are in random
/// order, so each share comes with what it is if chance has it otherwise.
fn rounded_down(count: i32, weights: &[u32]) -> Vec<(i32, i32)> {
    let total: i128 = weights.iter().copied().map(i128::from).sum();
    let floor = |weight: u32| i32::try_from((i128::from(weight) * i128::from(count)).checked_div(total)?).ok();
    let floors: Vec<i32> = weights.iter().map(|weight| floor(*weight).unwrap_or(0)).collect();
    let rest = usize::try_from(count - floors.iter().sum::<i32>()).ok().filter(|_| total > 0).unwrap_or(0);

    let rank = |&(position, weight): &(usize, &u32)| (Reverse(*weight), position);
    let mut heaviest_first: Vec<_> = weights.iter().enumerate().collect();
    heaviest_first.sort_by_key(rank);
    let (favoured, others) = heaviest_first.split_at(rest.min(weights.len()));
    let last = favoured.last();
    let tied = last.zip(others.first()).filter(|(last, next)| last.1 == next.1).map(|(last, _)| last.1);
    let shares = weights.iter().enumerate().zip(floors).map(|(cluster, floor)| {
        let gets_one_more = last.is_some_and(|last| rank(&cluster) <= rank(last));
        (floor + i32::from(gets_one_more), floor + i32::from(gets_one_more != (tied == Some(cluster.1))))
    });
    shares.collect()
}

/// Gives each unit to the largest `weight / (2 * units + 1)`; in a tie, to the one with fewer units, then by name.
pub(crate) fn webster(count: i32, weights: &[u32], tiebreak: Tiebreak) -> Vec<i32> {
    let total: i128 = weights.iter().copied().map(i128::from).sum();
    if total == 0 {
        return vec![0; weights.len()];
    }
    // Rounding a slightly smaller count settles all but the last few units, however large the count is.
    let settled = i128::from(count).saturating_sub(weights.len() as i128).max(0);
    let mut units: Vec<i128> =
        weights.iter().map(|weight| (2 * i128::from(*weight) * settled + total - 1) / (2 * total)).collect();
    for _ in units.iter().sum()..i128::from(count) {
        let next =
            units.iter_mut().zip(weights).enumerate().max_by(|(a, (a_units, a_weight)), (b, (b_units, b_weight))| {
                let priority = |weight: u32, rival_units: i128| i128::from(weight) * (2 * rival_units + 1);
                let by_name: Ordering = if tiebreak == Tiebreak::LastName { a.cmp(b) } else { b.cmp(a) };
                priority(**a_weight, **b_units)
                    .cmp(&priority(**b_weight, **a_units))
                    .then(b_units.cmp(a_units))
                    .then(by_name)
            });
        next.into_iter().for_each(|(_, (units, _))| *units += 1);
    }
    units.into_iter().map(|units| i32::try_from(units).unwrap_or(i32::MAX)).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn completions_divide_by_the_assigned_replicas() {
        assert_eq!(webster(800, &[2, 2], Tiebreak::FirstName), [400, 400]);
        assert_eq!(webster(800, &[2, 1], Tiebreak::FirstName), [533, 267]);
        assert_eq!(webster(i32::MAX, &[1, 1], Tiebreak::LastName), [i32::MAX / 2, i32::MAX / 2 + 1]);
    }

    #[test]
    fn only_a_tie_between_equals_depends_on_the_uid() {
        let depends = |count, weights: &str, uid| {
            Division::in_release(Release::LATEST, count, &weights.parse().unwrap(), Tiebreak::of(uid)).depends_on_uid()
        };
        assert!(depends(3, "a,b", ""));
        assert!(!depends(3, "a,b", "known") && !depends(4, "a,b", "") && !depends(2, "a=3,b=1", ""));
        assert_eq!([Tiebreak::of("a"), Tiebreak::of("b")], [Tiebreak::FirstName, Tiebreak::LastName]);
    }

    #[test]
    fn rounding_down_gives_the_rest_to_the_heaviest_one_each_and_leaves_equals_to_chance() {
        assert_eq!(rounded_down(3, &[1, 3]), [(0, 0), (3, 3)]);
        assert_eq!(rounded_down(5, &[1, 2, 3]), [(0, 0), (2, 2), (3, 3)]);
        assert_eq!(rounded_down(4, &[1, 1, 1]), [(2, 1), (1, 2), (1, 2)]);
        assert_eq!(rounded_down(3, &[1, 2, 1]), [(1, 0), (2, 2), (0, 1)]);
        assert_eq!(rounded_down(3, &[0, 0]), [(0, 0), (0, 0)]);
    }

    #[test]
    fn bad_weights_are_rejected() {
        for list in ["", "a=0", "a=-1", "a=1.5", "=1", "a=1,a=2", "a b=1", "a:1"] {
            assert!(list.parse::<Weights>().is_err(), "{list}");
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn the_shortcut_gives_what_handing_out_one_by_one_does(count in 0..200, weights in prop::collection::vec(1..7_u32, 1..6)) {
            let mut expected = vec![0; weights.len()];
            for _ in 0..count {
                let priority = |at: usize| (f64::from(weights[at]) / f64::from(2 * expected[at] + 1), -expected[at]);
                let next = (0..weights.len()).reduce(|best, at| if priority(at) > priority(best) { at } else { best }).unwrap();
                expected[next] += 1;
            }
            prop_assert_eq!(webster(count, &weights, Tiebreak::FirstName), expected);
        }
    }
}
