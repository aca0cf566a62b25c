//! A PodDisruptionBudget's limit.

use super::warning::{Code, Warning};
use crate::{Object, Result, rules::rolling::Amount};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BudgetLimit {
    MinAvailable(i32),
    MaxUnavailable(i32),
}

impl BudgetLimit {
    /// The budget's limit if it is a whole number above 0. Any other means the same in every member.
    pub fn of(budget: &Object<'_>) -> Result<Option<Self>> {
        let whole = |path| {
            Ok(if let Some(Amount::Whole(count @ 1..)) = Amount::read(budget.at(path))? {
                i32::try_from(count).ok()
            } else {
                None
            })
        };
        Ok(whole("spec.minAvailable")?
            .map(Self::MinAvailable)
            .or(whole("spec.maxUnavailable")?.map(Self::MaxUnavailable)))
    }

    pub fn parts(self) -> (&'static str, i32) {
        match self {
            Self::MinAvailable(count) => ("minAvailable", count),
            Self::MaxUnavailable(count) => ("maxUnavailable", count),
        }
    }

    pub fn copied(self, consequence: &str) -> Warning {
        let (key, count) = self.parts();
        Warning::new(Code::BudgetCopied, format!("{key} {count} is copied whole to every member{consequence}"))
    }

    pub fn allows_eviction(self, share: i32, pods: i32) -> bool {
        match self {
            Self::MinAvailable(_) => share < pods,
            Self::MaxUnavailable(_) => share > 0,
        }
    }
}
