//! What the usual names of phases mean.

use regex::Regex;

/// The names of fields that hold a phase, the most telling first.
pub(super) const FIELDS: [&str; 5] = ["health", "phase", "state", "status", "stage"];

/// From worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Meaning {
    Failed,
    Starting,
    Unclear,
    Changing,
    Stopped,
    Serving,
    Done,
}

/// The first pattern that fits a name gives its meaning.
const PATTERNS: [(Meaning, &str); 6] = [
    (
        Meaning::Failed,
        "fail|error|degraded|invalid|unhealthy|unavailable|unready|unrecoverable|not.?(ready|running)|^red$",
    ),
    (
        Meaning::Starting,
        "unknown|pending|waiting|queued|creating|initiali[sz](ing|ation)|provisioning|starting|to.?start|^new$",
    ),
    (Meaning::Changing, "updating|upgrading|rolling|scaling|resizing|expanding|progress|promoting|reconciling"),
    (Meaning::Stopped, "paused|suspended|stopped|halted|^hold|hibernat|cancel"),
    (
        Meaning::Serving,
        "running|^active|available|ready|healthy|green|yellow|operational|^(started|ok|valid|bound|deployed|synced|online)$",
    ),
    (Meaning::Done, "succe|^complete|finished|^done$"),
];

impl Meaning {
    pub fn of(phase: &str) -> Self {
        let phase = phase.to_lowercase();
        let fits = |pattern: &str| Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(&phase));
        PATTERNS.into_iter().find(|(_, pattern)| fits(pattern)).map_or(Self::Unclear, |(meaning, _)| meaning)
    }
}
