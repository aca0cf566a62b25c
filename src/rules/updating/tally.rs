//! How many pods serve, of how many, wherever a status says so.

use crate::Field;

/// Deep enough for `status.ROLE.statefulSet` and `status.pools[].status`.
const MAX_DEPTH: usize = 3;
/// What a status calls the things that it counts.
const UNITS: [&str; 7] = ["replicas", "members", "instances", "nodes", "pods", "size", "count"];

pub(super) struct Tally {
    /// Go leaves out a number that is 0.
    serving: Option<i64>,
    wanted: i64,
    updated: Option<i64>,
}

impl Tally {
    /// That of the whole object, whose count is `replicas`, those of its parts, and those in its messages.
    pub fn all(status: Field<'_>, conditions: &[Field<'_>], replicas: Option<i32>) -> Vec<Self> {
        let mut tallies = Vec::new();
        Self::add_parts(status, MAX_DEPTH, &mut tallies);
        if tallies.iter().all(|part| part.serving.is_none()) {
            tallies.clear();
        }
        let count = replicas.filter(|count| *count > 0).map(i64::from);
        tallies.extend(Self::of(status, count).filter(|whole| whole.serving.is_some()));

        let unmet = conditions.iter().filter(|condition| condition.get("status").as_str() != Some("True"));
        let holders = [status].into_iter().chain(status.children().map(|(_, part)| part)).chain(unmet.copied());
        let texts = holders.flat_map(Field::children);
        tallies.extend(texts.flat_map(|(name, text)| Self::in_text(name, text.as_str().unwrap_or_default())));
        tallies.retain(|tally| tally.wanted > 0);
        tallies
    }

    fn add_parts(holder: Field<'_>, depth: usize, tallies: &mut Vec<Self>) {
        for (_, part) in holder.children().filter(|_| depth > 0) {
            tallies.extend(Self::of(part, None));
            Self::add_parts(part, depth - 1, tallies);
        }
    }

    fn of(part: Field<'_>, count: Option<i64>) -> Option<Self> {
        let number = |wanted: &str| {
            let is_named_so = |name: &str| {
                let name = name.to_lowercase();
                name.strip_prefix(wanted).is_some_and(|unit| UNITS.contains(&unit) || unit.is_empty())
            };
            part.children().find_map(|(name, field)| field.as_int().filter(|_| is_named_so(name)))
        };
        let wanted = count.or_else(|| ["desired", "expected", "total", ""].into_iter().find_map(number))?;
        let by_the_rest = || Some(wanted.saturating_sub(number("unavailable")?));
        let serving = number("ready").or_else(|| number("available")).or_else(by_the_rest);
        Some(Self { serving, wanted, updated: number("updated") })
    }

    /// Ratios such as "2/3 replicas are ready".
    fn in_text<'t>(field: &str, text: &'t str) -> impl Iterator<Item = Self> + 't {
        let about = format!("{field} {text}").to_lowercase();
        let is_about_pods = about.contains("ready") || about.contains("available");
        let words = text.split([' ', ':', ',', '(', ')']).filter(move |_| is_about_pods);
        words.filter_map(|word| {
            let (serving, wanted) = word.trim_end_matches('.').split_once('/')?;
            Some(Self { serving: Some(serving.parse().ok()?), wanted: wanted.parse().ok()?, updated: None })
        })
    }

    /// An update may take a quarter of the pods away, or one, but never the last.
    pub fn keeps_its_floor(&self) -> bool {
        self.serving.unwrap_or(0) >= (self.wanted - (self.wanted / 4).max(1)).max(1)
    }

    /// Whether some pods are of an earlier spec, or else whether one is away.
    pub fn is_rolling(&self) -> bool {
        self.updated.or(self.serving).unwrap_or(0) < self.wanted
    }
}
