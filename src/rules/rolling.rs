//! The bounds of a rolling update.

use serde::Serialize;

use crate::{Field, Result};

/// A whole number, or a percentage of the replicas.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Amount {
    Whole(u32),
    /// It may have a fraction, which Kruise allows.
    Percent(f64),
}

impl Amount {
    pub fn read(field: Field<'_>) -> Result<Option<Self>> {
        let Some(text) = field.as_str() else {
            return Ok(field.count()?.map(|count| Self::Whole(count.unsigned_abs())));
        };
        let percent = text.strip_suffix('%').and_then(|digits| digits.parse::<f64>().ok());
        percent
            .filter(|percent| percent.is_finite() && *percent >= 0.0)
            .map(|percent| Some(Self::Percent(percent)))
            .ok_or_else(|| field.expected("a whole number, or a percentage such as 25%"))
    }

    pub fn rounded_up(self, replicas: i32) -> i64 {
        capped(self.of(replicas).ceil())
    }

    fn rounded_down(self, replicas: i32) -> i64 {
        capped(self.of(replicas).floor())
    }

    /// In floating point, as Kubernetes computes it, so that both round alike.
    fn of(self, replicas: i32) -> f64 {
        match self {
            Self::Whole(amount) => amount.into(),
            Self::Percent(percent) => percent * f64::from(replicas) / 100.0,
        }
    }
}

fn capped(amount: f64) -> i64 {
    (amount as i32).into()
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
        let max_unavailable = self.max_unavailable.rounded_down(replicas).max((max_surge == 0).into());
        Bounds { replicas: replicas.into(), max_surge, max_unavailable: max_unavailable.min(replicas.into()) }
    }
}

/// The fewest of `replicas` that must be available for an update to count as healthy.
///
/// Each of `settings` is an update strategy or its `rollingUpdate`, and a later one wins. Unless they say otherwise,
/// `maxSurge` is 0, and `maxUnavailable` is 1 and rounds down. `roundUp: true` rounds it up where there is no surge.
///
/// Some operators accept a bound
/// that their controller cannot read, and then update nothing. So such a bound is no error here, and makes the floor
/// all the replicas.
pub fn availability_floor(replicas: i32, settings: &[Field<'_>]) -> i64 {
    let setting = |key: &str| {
        let places = settings.iter().flat_map(|strategy| [strategy.get(key), strategy.get("rollingUpdate").get(key)]);
        places.rev().find(|value| value.exists())
    };
    let bound = |key, default| match setting(key) {
        None => Some(Amount::Whole(default)),
        // Argo Rollouts takes any string for a percentage, even one without the sign.
        Some(bound) => {
            Amount::read(bound).unwrap_or_else(|_| Some(Amount::Percent(bound.as_str()?.parse::<u32>().ok()?.into())))
        }
    };
    let is_rolling = setting("type").and_then(Field::as_str) != Some("OnDelete");
    let (Some(max_surge), Some(max_unavailable), true) = (bound("maxSurge", 0), bound("maxUnavailable", 1), is_rolling)
    else {
        return replicas.into();
    };
    let mut bounds = RollingUpdate { max_surge, max_unavailable }.bounds(replicas);
    if setting("roundUp").and_then(Field::as_bool) == Some(true) && bounds.max_surge == 0 {
        bounds.max_unavailable = max_unavailable.rounded_up(replicas);
    }
    // With none available nothing serves, whatever the bounds allow.
    bounds.floor().max(replicas.min(1).into())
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
        assert_eq!(resolved(Percent(25.0), Percent(25.0), 10), (3, 2));
        assert_eq!(resolved(Whole(0), Percent(10.0), 5), (0, 1));
        assert_eq!(resolved(Whole(0), Whole(10), 6), (0, 6));
        assert_eq!(resolved(Percent(1e30), Whole(0), i32::MAX), (i32::MAX.into(), 0));
    }
}
