//! The bounds of a rolling update.

use serde::Serialize;

use crate::{Field, Result};

/// A whole number, or a percentage of the replicas.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Amount {
    Whole(u32),
    Percent(u32),
}

impl Amount {
    pub fn read(field: Field<'_>) -> Result<Option<Self>> {
        let Some(text) = field.as_str() else {
            return Ok(field.count()?.map(|count| Self::Whole(count.unsigned_abs())));
        };
        let percent = text.strip_suffix('%').and_then(|digits| digits.parse().ok());
        percent
            .map(|percent| Some(Self::Percent(percent)))
            .ok_or_else(|| field.expected("a whole number, or a percentage such as 25%"))
    }

    pub fn rounded_up(self, replicas: i32) -> i64 {
        capped(self.hundredths_of(replicas).div_ceil(100))
    }

    fn hundredths_of(self, replicas: i32) -> u64 {
        match self {
            Self::Whole(amount) => 100 * u64::from(amount),
            Self::Percent(percent) => u64::from(percent) * u64::from(replicas.unsigned_abs()),
        }
    }
}

fn capped(amount: u64) -> i64 {
    i32::try_from(amount).unwrap_or(i32::MAX).into()
}

/// `maxSurge` and `maxUnavailable`, as written.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RollingUpdate {
    pub max_surge: Amount,
    pub max_unavailable: Amount,
}

/// The same, resolved for a number of replicas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Bounds {
    pub replicas: i64,
    pub max_surge: i64,
    pub max_unavailable: i64,
}

impl RollingUpdate {
    /// One more replica at a time, and none fewer.
    pub const ONE_BY_ONE: Self = Self { max_surge: Amount::Whole(1), max_unavailable: Amount::Whole(0) };

    /// Reads a `rollingUpdate` field, taking what it lacks from `self`.
    pub fn overridden_by(self, field: Field<'_>) -> Result<Self> {
        Ok(Self {
            max_surge: Amount::read(field.get("maxSurge"))?.unwrap_or(self.max_surge),
            max_unavailable: Amount::read(field.get("maxUnavailable"))?.unwrap_or(self.max_unavailable),
        })
    }

    /// Surge rounds up and unavailability down. If both come to 0, one may be unavailable, or nothing could move.
    pub fn bounds(self, replicas: i32) -> Bounds {
        let max_surge = self.max_surge.rounded_up(replicas);
        let max_unavailable = capped(self.max_unavailable.hundredths_of(replicas) / 100).max((max_surge == 0).into());
        Bounds { replicas: replicas.into(), max_surge, max_unavailable: max_unavailable.min(replicas.into()) }
    }
}

impl Bounds {
    /// The fewest that stay available.
    pub fn floor(self) -> i64 {
        self.replicas - self.max_unavailable
    }

    /// The most that exist at once. There are never more new ones than replicas.
    pub fn ceiling(self) -> i64 {
        self.replicas + self.max_surge.min(self.replicas)
    }
}

#[cfg(test)]
mod tests {
    use super::{Amount::*, *};

    #[test]
    fn percentages_round_apart_and_never_both_to_zero() {
        let resolved = |max_surge, max_unavailable, replicas| {
            let bounds = RollingUpdate { max_surge, max_unavailable }.bounds(replicas);
            (bounds.max_surge, bounds.max_unavailable)
        };
        assert_eq!(resolved(Percent(25), Percent(25), 10), (3, 2));
        assert_eq!(resolved(Whole(0), Percent(10), 5), (0, 1));
        assert_eq!(resolved(Whole(0), Whole(10), 6), (0, 6));
        assert_eq!(resolved(Percent(u32::MAX), Whole(0), i32::MAX), (i32::MAX.into(), 0));
    }
}
