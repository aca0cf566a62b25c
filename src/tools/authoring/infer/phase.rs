//! What the usual names of phases mean.

use regex::Regex;

const FAILED: &str =
    "(?i)fail|error|degraded|invalid|unhealthy|unavailable|unready|unrecoverable|not.?(ready|running)|^red$";
const STARTING: &str = "(?i)unknown|pending|waiting|creating|initiali[sz](ing|ation)|provisioning|starting|^new$";
/// Another cluster would do no better at these.
const PASSING: &str = "(?i)updating|upgrading|scaling|resizing|paused|suspended|stopped|hibernat|cancel";
const SERVING: &str = "(?i)running|^active|available|ready|healthy|green|^started$";
const DONE: &str = "(?i)succe|^complete|finished|^done$";

/// The names of fields that hold a phase, the most telling first.
pub(super) const FIELDS: [&str; 5] = ["health", "phase", "state", "status", "stage"];

/// The patterns with their ranks, from worst to best. A phase that fits none ranks in between.
const RANKS: [(&str, u8); 5] = [(FAILED, 0), (STARTING, 1), (PASSING, 3), (SERVING, 4), (DONE, 5)];
const UNNAMED: u8 = 2;

pub(super) fn rank(phase: &str) -> u8 {
    let fits = |pattern: &str| Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(phase));
    RANKS.into_iter().find(|(pattern, _)| fits(pattern)).map_or(UNNAMED, |(_, rank)| rank)
}

pub(super) fn is_starting(phase: &str) -> bool {
    rank(phase) == 1
}

pub(super) fn is_bad(phase: &str) -> bool {
    rank(phase) < UNNAMED
}

/// The phases that are no reason to move an object, from worst to best: those that were `seen` in objects that serve, and
/// those of the schema's `enum` whose names say so. Where it has none, they are the usual names, spelt like those seen.
pub(super) fn good(seen: &[&str], listed: &[&str]) -> Vec<String> {
    let may_end = seen.iter().all(|phase| rank(phase) == 5 || phase.eq_ignore_ascii_case("running"));
    let ends = ["Running", "Succeeded", "Completed"].into_iter().filter(|_| may_end);
    let usual = ["Updating", "Upgrading", "Paused", "Suspended"].into_iter().chain(ends).filter(|_| listed.is_empty());
    let spelt = usual.map(|name| match seen.first() {
        Some(like) if *like == like.to_lowercase() => name.to_lowercase(),
        Some(like) if *like == like.to_uppercase() => name.to_uppercase(),
        _ => name.to_owned(),
    });
    let named = listed.iter().filter(|phase| rank(phase) > UNNAMED);
    let mut good: Vec<_> = seen.iter().chain(named).map(|phase| (*phase).to_owned()).chain(spelt).collect();
    // What was seen serves, whatever its name.
    good.sort_by_cached_key(|phase| (Some(rank(phase)).filter(|rank| *rank > UNNAMED).unwrap_or(4), phase.clone()));
    good.dedup();
    good
}
