//! What the statuses of working objects say in numbers and flags.

use super::evidence::{Evidence, Sign};
use crate::{
    json::Path,
    tools::authoring::infer::{
        count::{Count, GROUPINGS, NOT_RUNNING},
        examples::{Example, items},
        place::Words,
        text::optional,
    },
};

/// A replica that is in use may no longer count as ready.
const BUSY: [&str; 2] = ["allocatedReplicas", "reservedReplicas"];
/// A replica is ready before it is available, and some operators call available whatever they have made.
const READY: [&str; 3] = ["ready", "available", "healthy"];
/// What else the name of such a field may say.
const FILLERS: [&str; 17] = [
    "is",
    "to",
    "use",
    "num",
    "number",
    "count",
    "current",
    "total",
    "of",
    "replicas",
    "instances",
    "nodes",
    "pods",
    "members",
    "workers",
    "runners",
    "replica",
];

/// The field that says how many replicas serve.
pub(super) struct Counter {
    pub path: Path,
    /// CEL for it, together with the replicas that are in use.
    pub serving: String,
    /// CEL for how many there are, if the status says.
    pub total: Option<String>,
}

impl<'e> Evidence<'e> {
    /// The status's fields of this type whose names say one of these things and no more, in that order.
    fn saying(self, words: &[&str], type_name: &str) -> Vec<Path> {
        let root = self.version.schema();
        let holders = [Path::dotted("status")]
            .into_iter()
            .chain(GROUPINGS.iter().chain(&["health"]).map(|name| Path::dotted("status").join(name)));
        let fields: Vec<_> = holders
            .flat_map(|holder| {
                root.at(&holder).properties().map(move |(name, field)| (holder.join(name), Words::of(name), field))
            })
            .filter(|(_, name, field)| field.is(type_name) && !name.has(&NOT_RUNNING))
            .collect();
        let says = |name: &Words, word: &str| {
            name.has(&[word]) && name.0.iter().all(|it| it == word || FILLERS.contains(&it.as_str()))
        };
        let with = |word| fields.iter().filter(move |(_, name, _)| says(name, word)).map(|(path, ..)| path.clone());
        words.iter().copied().flat_map(with).collect()
    }

    /// The counter that reaches each example's count, or without one is never 0.
    pub(super) fn counter(self, count: Option<&Count>) -> Option<Counter> {
        let busy = BUSY.map(|name| Path::dotted("status").join(name));
        let busy: Vec<_> = busy.into_iter().filter(|path| self.version.schema().at(path).is("integer")).collect();
        let path = self.saying(&READY, "integer").into_iter().find(|ready| {
            let serving = |example: &Example<'_>| {
                busy.iter().chain([ready]).filter_map(|path| example.at(path).as_i64()).fold(0, i64::saturating_add)
            };
            self.all(|example| serving(example) >= count.map_or(1, |count| count.of(example)))
        })?;
        let terms: Vec<_> =
            [&path].into_iter().chain(&busy).map(|path| format!("{}.orValue(0)", optional(path))).collect();
        let totals = self.saying(&["replicas", "members", "instances", "nodes", "size"], "integer");
        let total = totals.into_iter().find(|total| self.all(|example| example.at(total).is_i64()));
        Some(Counter {
            serving: terms.join(" + "),
            total: total.map(|total| format!("{}.orValue(0)", optional(&total))),
            path,
        })
    }

    /// Many operators call an object ready once they have made its pods.
    pub(super) fn some_pod_serves(self, counter: Option<&Counter>, wanted: Option<&str>) -> Option<Sign> {
        let by_counter = || {
            let Counter { path, serving, total } = counter?;
            Some((format!("{serving} > 0 || {} == 0", total.as_deref().or(wanted)?), path.clone()))
        };
        let by_ratio = || {
            let printed =
                self.version.columns().filter(|(name, path)| Words::of(&format!("{name} {path}")).has(&READY));
            let is_full = |ratio: &str| {
                ratio.split_once('/').is_some_and(|(ready, all)| ready == all && all.parse::<u32>().is_ok())
            };
            let path = printed.filter_map(|(_, path)| path.parse::<Path>().ok()).find(|path| {
                path.keys().is_some()
                    && !self.examples.is_empty()
                    && self.all(|it| it.at(path).as_str().is_some_and(is_full))
            })?;
            Some((format!("!{0}.orValue('').startsWith('0/') || {0}.orValue('') == '0/0'", optional(&path)), path))
        };
        let (check, path) = by_counter().or_else(by_ratio)?;
        Some(Sign::new(check, format!("If it has pods, {path} must show that one serves.")))
    }

    /// By a list of the groups of its replicas, each with its own counter.
    pub(super) fn by_counters_of_entries(self) -> Option<Sign> {
        let lists =
            GROUPINGS.into_iter().flat_map(|list| ["availableReplicas", "readyReplicas"].map(|ready| (list, ready)));
        let some_serves = |(list, ready): &(&str, &str)| {
            self.all(|example| items(&example.object["status"][list]).any(|entry| entry[ready].as_i64() > Some(0)))
        };
        let (list, ready) = lists.filter(|_| !self.examples.is_empty()).find(some_serves)?;
        Some(Sign::new(
            format!("status.{list}.exists(entry, entry.?{ready}.orValue(0) > 0)"),
            format!("Each object has some {ready} in status.{list}."),
        ))
    }

    /// By a flag that says one of these things, in its own name or in that of its column.
    pub(super) fn by_flag(self, words: &[&str]) -> Option<Sign> {
        let columns = self.version.columns().filter(|(name, _)| Words::of(name).ends_with(words));
        let printed = columns.filter_map(|(_, path)| path.parse::<Path>().ok()).filter(|path| {
            path.starts_with("status") && path.keys().is_some() && self.version.schema().at(path).is("boolean")
        });
        let mut flags = self.saying(words, "boolean").into_iter().chain(printed);
        let path = flags.find(|path| self.all(|example| example.at(path) == true))?;
        Some(Sign::new(format!("{}.orValue(false)", optional(&path)), format!("Each object has {path} true.")))
    }

    pub(super) fn by_ready_flag(self) -> Option<Sign> {
        self.by_flag(&READY)
    }
}
