//! What the usual names of phases mean.

use std::sync::LazyLock;

use regex::RegexSet;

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
        static SET: LazyLock<RegexSet> =
            LazyLock::new(|| RegexSet::new(PATTERNS.map(|(_, pattern)| pattern)).unwrap_or_default());
        let first = SET.matches(&phase.to_lowercase()).into_iter().find_map(|position| PATTERNS.get(position));
        first.map_or(Self::Unclear, |(meaning, _)| *meaning)
    }
}
