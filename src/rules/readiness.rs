//! The convention of kstatus, which most controllers follow: Ready, Reconciling and Stalled.

use super::{conditions, generation, health::generation_is};
use crate::{
    Field, Health, Object, Result,
    json::{Path, Step},
};

/// How a phase, a reason or a condition's type ends if it speaks of an update, and cannot be one of a first start.
const UPDATES: [&str; 9] = [
    "updating",
    "updated",
    "upgrading",
    "modifying",
    "scaling",
    "rollingout",
    "rollingupdate",
    "updateinprogress",
    "upgradeinprogress",
];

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
        let in_state = |name, state| -> Result<Vec<_>> {
            Ok(self.conditions(object, name)?.into_iter().filter(|found| is(*found, state)).collect())
        };
        let has_failed = !(in_state("Ready", "False")?.is_empty() && in_state("Stalled", "True")?.is_empty());
        let mut at_work = in_state("Reconciling", "True")?.into_iter().chain(in_state("Ready", "Unknown")?);
        let current = object.generation()?;
        Ok(!has_failed
            && at_work.any(|found| generation::observed(found).or(observed).is_none_or(|seen| seen >= current)))
    }

    /// Whether the object was changed, and its status says that an update is under way. Many controllers take Ready
    /// away for that long.
    pub fn is_updating(&self, object: &Object<'_>) -> Result<bool> {
        let status = object.get("status");
        let mut words = Vec::from(["phase", "state", "status"].map(|name| status.get(name)));
        for (_, condition) in status.find(&self.conditions.then(Step::Every))? {
            words.extend(is(condition, "False").then(|| condition.get("reason")));
            // `Updated` is True once an update is over.
            let is_lasting = condition.get("type").as_str().is_some_and(|name| name.ends_with("Updated"));
            words.extend((is(condition, "True") && !is_lasting).then(|| condition.get("type")));
        }
        let is_stalled = self.conditions(object, "Stalled")?.into_iter().any(|found| is(found, "True"));
        Ok(object.generation()? > 1
            && !is_stalled
            && words.iter().filter_map(|word| word.as_str()).any(names_an_update))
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

fn names_an_update(text: &str) -> bool {
    let text = text.to_lowercase().replace(['_', '-', ' '], "");
    UPDATES.iter().any(|ending| text.ends_with(ending)) && !["fail", "error", "not"].iter().any(|it| text.contains(it))
}
