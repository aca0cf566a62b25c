//! The convention of kstatus, which most controllers follow: Ready, Reconciling and Stalled.

use super::{conditions, generation, health::generation_is};
use crate::{Field, Health, Object, Result, json::Path};

/// Where a kind keeps what the convention reads.
#[derive(Clone, Debug)]
pub(crate) struct Readiness {
    /// Inside the status. Under a wildcard there are several lists, and all count.
    pub conditions: Path,
    /// Whether the status's own `observedGeneration` means anything.
    pub keeps_generation: bool,
}

impl Default for Readiness {
    fn default() -> Self {
        Self { conditions: Path::dotted("conditions"), keeps_generation: true }
    }
}

impl Readiness {
    /// Ready, neither Reconciling nor Stalled, and of the current generation.
    pub fn ready(&self, object: &Object<'_>) -> Result<Health> {
        let status = object.get("status").reachable()?;
        if status.is_empty() {
            return Ok(Health::no_status());
        }
        for abnormal in ["Stalled", "Reconciling"] {
            if let Some(condition) = self.conditions(object, abnormal)?.into_iter().find(|found| is(*found, "True")) {
                return Ok(Health::because_of(false, condition, abnormal));
            }
        }
        let own = generation::observed(status).filter(|_| self.keeps_generation);
        let mut verdict = Health::new(true, "");
        for ready in self.conditions(object, "Ready")? {
            if let Some(observed) = own.or_else(|| generation::observed(ready)) {
                verdict = verdict.and(generation_is(observed, object.generation()?));
            }
            verdict = verdict.and(Health::because_of(ready.get("status").str()? == Some("True"), ready, "Ready"));
        }
        Ok(verdict)
    }

    /// Whether Ready is True, whatever else is.
    pub fn says_ready(&self, object: &Object<'_>) -> Result<bool> {
        Ok(self.conditions(object, "Ready")?.into_iter().all(|ready| is(ready, "True")))
    }

    /// Whether the controller says that it is working on the current spec, and has not failed at it.
    ///
    /// `observed` is the generation that the status describes. Flux raises that only when it has finished, so a
    /// condition's own generation counts first.
    pub fn is_reconciling(&self, object: &Object<'_>, observed: Option<i64>) -> Result<bool> {
        let has_failed = !(self.in_state(object, "Ready", "False")?.is_empty()
            && self.in_state(object, "Stalled", "True")?.is_empty());
        let current = object.generation()?;
        let is_current = |found| generation::observed(found).or(observed).is_none_or(|seen| seen >= current);
        Ok(!has_failed && self.signs_of_work(object)?.into_iter().any(is_current))
    }

    /// The conditions that say that the controller is at work.
    pub fn signs_of_work<'a>(&self, object: &Object<'a>) -> Result<Vec<Field<'a>>> {
        Ok([self.in_state(object, "Reconciling", "True")?, self.in_state(object, "Ready", "Unknown")?].concat())
    }

    fn in_state<'a>(&self, object: &Object<'a>, name: &str, state: &str) -> Result<Vec<Field<'a>>> {
        Ok(self.conditions(object, name)?.into_iter().filter(|found| is(*found, state)).collect())
    }

    /// Each list's condition of one type, absent or not. There is always at least one.
    fn conditions<'a>(&self, object: &Object<'a>, name: &str) -> Result<Vec<Field<'a>>> {
        let lists = object.get("status").find(&self.conditions)?;
        if lists.is_empty() {
            return Ok(vec![object.absent()]);
        }
        lists.into_iter().map(|(_, list)| conditions::among(list, name)).collect()
    }
}

fn is(condition: Field<'_>, state: &str) -> bool {
    condition.get("status").as_str() == Some(state)
}
