//! How many pods serve, of how many, wherever a status says so.

use std::collections::BTreeSet;

use crate::Field;

/// Deep enough for `status.ROLE.statefulSet` and `status.pools[].status`.
const MAX_DEPTH: usize = 3;
/// What a status calls the things that it counts.
const UNITS: [&str; 7] = ["replicas", "members", "instances", "nodes", "pods", "size", "count"];

pub(super) struct Tally {
    serving: i64,
    wanted: i64,
    updated: Option<i64>,
}

impl Tally {
    /// That of the whole object, whose count is `replicas`, those of its parts, and those in its messages.
    pub fn all(status: Field<'_>, conditions: &[Field<'_>], replicas: Option<i32>) -> Vec<Self> {
        let mut parts = Vec::new();
        add_parts(status, MAX_DEPTH, &mut parts);
        // Go leaves out a 0, so none serves in a part that has only a total, if other parts have one of that name.
        let totals: BTreeSet<_> =
            parts.iter().filter(|part| serving(**part, 0).is_some()).filter_map(|part| Some(total(*part)?.0)).collect();
        let of_parts = parts.into_iter().filter_map(|part| {
            let (_, wanted) = total(part).filter(|(name, _)| totals.contains(name))?;
            Some(Self::of(part, serving(part, wanted).unwrap_or(0), wanted))
        });
        let mut tallies: Vec<_> = of_parts.collect();

        let wanted = replicas.filter(|count| *count > 0).map(i64::from).or_else(|| Some(total(status)?.1));
        tallies.extend(wanted.and_then(|wanted| Some(Self::of(status, serving(status, wanted)?, wanted))));

        let unmet = conditions.iter().filter(|condition| condition.get("status").as_str() != Some("True"));
        let holders = [status].into_iter().chain(status.children().map(|(_, part)| part)).chain(unmet.copied());
        let texts = holders.flat_map(Field::children);
        tallies.extend(texts.filter_map(|(name, field)| Some(Self::in_text(name, field.as_str()?))).flatten());
        tallies.retain(|tally| tally.wanted > 0);
        tallies
    }

    fn of(part: Field<'_>, serving: i64, wanted: i64) -> Self {
        Self { serving, wanted, updated: number(part, "updated").map(|(_, updated)| updated) }
    }

    /// Ratios such as "2/3 replicas are ready".
    fn in_text<'t>(field: &str, text: &'t str) -> impl Iterator<Item = Self> + 't {
        let about = format!("{field} {text}").to_lowercase();
        let is_about_pods = about.contains("ready") || about.contains("available");
        let words = text.split([' ', ':', ',', '(', ')']).filter(move |_| is_about_pods);
        words.filter_map(|word| {
            let (serving, wanted) = word.trim_end_matches('.').split_once('/')?;
            Some(Self { serving: serving.parse().ok()?, wanted: wanted.parse().ok()?, updated: None })
        })
    }

    /// An update may take a quarter of the pods away, or one, but never the last.
    pub fn keeps_its_floor(&self) -> bool {
        self.serving >= (self.wanted - (self.wanted / 4).max(1)).max(1)
    }

    /// Whether some pods are of an earlier spec, or else whether one is away.
    pub fn is_rolling(&self) -> bool {
        self.updated.unwrap_or(self.serving) < self.wanted
    }
}

fn add_parts<'a>(holder: Field<'a>, depth: usize, parts: &mut Vec<Field<'a>>) {
    for (_, part) in holder.children().filter(|_| depth > 0) {
        parts.extend(part.is_object().then_some(part));
        add_parts(part, depth - 1, parts);
    }
}

/// The whole number whose name is this word and perhaps a unit, as in `readyReplicas`, with that name.
fn number<'a>(part: Field<'a>, word: &str) -> Option<(&'a str, i64)> {
    let is_named_so = |name: &str| {
        name.to_lowercase().strip_prefix(word).is_some_and(|unit| unit.is_empty() || UNITS.contains(&unit))
    };
    part.children().find_map(|(name, field)| Some((name, field.as_int().filter(|_| is_named_so(name))?)))
}

fn total(part: Field<'_>) -> Option<(&str, i64)> {
    ["desired", "expected", "total", ""].into_iter().find_map(|word| number(part, word))
}

fn serving(part: Field<'_>, wanted: i64) -> Option<i64> {
    let stated = ["ready", "available"].into_iter().find_map(|word| Some(number(part, word)?.1));
    stated.or_else(|| Some(wanted.saturating_sub(number(part, "unavailable")?.1)))
}
