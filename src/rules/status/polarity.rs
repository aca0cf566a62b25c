//! Which state of a condition is the one to worry about, going by the name of its type.

/// Kubernetes' own types that the words below do not cover.
const TYPES: [&str; 4] = ["DisruptionTarget", "FailureTarget", "PodResizePending", "ScalingLimited"];

/// Trouble or unfinished work, at either end of a type, as in FailedScale and FetchFailed.
const STATES: [&str; 19] = [
    "Degraded",
    "Deleting",
    "Drifted",
    "Failed",
    "Failing",
    "InProgress",
    "Invalid",
    "Missing",
    "Paused",
    "Reconciling",
    "Restarting",
    "Stalled",
    "Suspended",
    "Terminating",
    "Unavailable",
    "Unhealthy",
    "Unreachable",
    "Unready",
    "Unschedulable",
];

/// Trouble only at the end of a type: ErrorBudgetMet is good news.
const NOUNS: [&str; 8] = ["Drift", "Error", "Errors", "Failure", "Failures", "Pressure", "Warning", "Warnings"];

/// The types whose meaning a kind states, whatever their names say.
#[derive(Clone, Debug, Default)]
pub(crate) struct Polarity {
    pub bad_when_true: Vec<String>,
    /// These win, so that an extension can overrule its kind.
    pub good_when_true: Vec<String>,
}

impl Polarity {
    /// Whether True is bad, if that is stated.
    pub fn stated(&self, name: &str) -> Option<bool> {
        let is_among = |types: &[String]| types.iter().any(|stated| stated == name);
        if is_among(&self.good_when_true) { Some(false) } else { is_among(&self.bad_when_true).then_some(true) }
    }

    pub fn states_any(&self) -> bool {
        !self.bad_when_true.is_empty() || !self.good_when_true.is_empty()
    }

    pub(super) fn is_bad_when_true(&self, name: &str) -> bool {
        self.stated(name).unwrap_or_else(|| is_bad_when_true(name))
    }
}

/// A negation turns the meaning round, so NotReady is bad when True, and NoWarnings is not.
fn is_bad_when_true(name: &str) -> bool {
    // A type may have a domain before it, as in example.org/Degraded.
    let name = name.rsplit('/').next().unwrap_or(name);
    let has_word = |word: &str| {
        let mut rests = name.match_indices(word).filter_map(|(at, _)| name.get(at + word.len()..));
        rests.any(|rest| rest.starts_with(char::is_uppercase))
    };
    let names_trouble = STATES.iter().any(|state| name.starts_with(state) || name.ends_with(state))
        || NOUNS.iter().any(|noun| name.ends_with(noun));
    TYPES.contains(&name) || names_trouble != (has_word("Not") || has_word("No"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_words_of_a_type_say_whether_true_is_bad() {
        for bad in [
            "NotReady",
            "Warning",
            "UpgradeInProgress",
            "PodsNotReady",
            "FailedScale",
            "FetchFailed",
            "ReplicaFailure",
            "example.org/Degraded",
        ] {
            assert!(is_bad_when_true(bad), "{bad}");
        }
        for good in
            ["Ready", "NoDrift", "NoWarnings", "NotPaused", "NodeReady", "Notified", "ErrorBudgetMet", "FailoverReady"]
        {
            assert!(!is_bad_when_true(good), "{good}");
        }
    }
}
