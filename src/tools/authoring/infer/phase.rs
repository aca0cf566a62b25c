//! What the usual names of phases mean. Each pattern serves here for a schema's `enum`, and in CEL where it has none.

use regex::Regex;

const FAILED: &str =
    "(?i)fail|error|degraded|invalid|unhealthy|unavailable|unready|unrecoverable|not.?(ready|running)|^red$";
const STARTING: &str = "(?i)unknown|pending|waiting|creating|initiali[sz](ing|ation)|provisioning|starting|^new$";
const SERVING: &str = "(?i)running|^active|available|ready|healthy|green";
const DONE: &str = "(?i)succe|^complete|finished|^done$";

/// The names of fields that hold a phase, the most telling first.
pub(super) const FIELDS: [&str; 5] = ["health", "phase", "state", "status", "stage"];

/// The patterns with their ranks, from worst to best. A phase that fits none ranks in between.
const RANKS: [(&str, u8); 4] = [(FAILED, 0), (STARTING, 1), (SERVING, 3), (DONE, 4)];
const UNNAMED: u8 = 2;

pub(super) fn rank(phase: &str) -> u8 {
    let fits = |pattern: &str| Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(phase));
    RANKS.into_iter().find(|(pattern, _)| fits(pattern)).map_or(UNNAMED, |(_, rank)| rank)
}

pub(super) fn is_starting(phase: &str) -> bool {
    rank(phase) == 1
}

/// One that we do not know counts as healthy, since unhealthy starts a failover.
pub(super) fn is_healthy(phase: &str) -> bool {
    !phase.is_empty() && rank(phase) >= UNNAMED
}

/// The same in CEL, of the optional value `phase`.
pub(super) fn are_healthy(phase: &str) -> [String; 2] {
    [FAILED, STARTING].map(|pattern| format!("!{phase}.orValue('').matches('{pattern}')"))
}

/// CEL that gives the worst of the members' phases. `phase` reads the optional one of the member `m`.
pub(super) fn worst(phase: &str) -> String {
    let ranks: String = RANKS.iter().map(|(pattern, rank)| format!("\n  p.matches('{pattern}') ? {rank} :")).collect();
    format!("optional.ofNonZeroValue(members.map(m, {phase}.orValue('')).sortBy(p,{ranks} {UNNAMED})[0])")
}
