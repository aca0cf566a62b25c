//! Which field counts the replicas.

mod line;

use std::collections::BTreeSet;

use serde_json::Value;

pub(super) use self::line::{FULL_COPY, write};
use super::{
    examples::{Example, Sort},
    place::{SchemaPlace, Words, holder_of, mentions},
    pods::{COUNT_ENDINGS, HELPERS, Pods},
};
use crate::{
    error::counted,
    json::Path,
    tools::authoring::crd::{Schema, Version},
};

const NAMES: [&str; 6] = ["replicas", "replicaCount", "instances", "numberOfInstances", "clusterSize", "nodeCount"];
/// These count replicas only if their description says so.
const VAGUE_NAMES: [&str; 3] = ["size", "count", "nodes"];
const PRIMARIES: [&str; 5] = ["shards", "shard", "masters", "nodes", "size"];
const STANDBYS: [&str; 4] = ["replicas", "replica", "standbys", "slaves"];
/// A whole number of the status with one of these words in its name counts what runs.
const COUNTED: [&str; 7] = ["replicas", "instances", "nodes", "pods", "members", "size", "ready"];
pub(super) const NOT_RUNNING: [&str; 6] = ["unavailable", "unready", "not", "terminating", "failed", "pending"];

/// Objects in which a status groups the numbers of its own replicas, and not those of some part.
pub(super) const GROUPINGS: [&str; 6] = ["replicas", "scale", "pods", "instances", "nodes", "workers"];

#[derive(Clone)]
pub(super) struct Count {
    pub path: Path,
    /// What an unset count is, if the CRD or an example tells.
    default: Option<u64>,
    /// The field that says how many shards there are, each with that many replicas. 0 shards are one.
    shards: Option<Path>,
    /// Where the count is one of primaries, the field that says how many copies each has besides, with its default.
    standbys: Option<(Path, u64)>,
    /// An autoscaler's minimum, which an unset count starts at.
    minimum: Option<Path>,
    /// The spec offers an autoscaler, in a part of its own.
    has_autoscaler: bool,
    /// A field with those of its values under which nodes or other pods decide how many run.
    uncounted: Option<(Path, Vec<String>)>,
    /// The part that has the count runs only where the spec has that part.
    needs_its_holder: bool,
    has_scale: bool,
    /// Nothing speaks of pods, so the count may be one of machines.
    is_podless: bool,
    /// What bears it out, if the examples do.
    pub basis: Option<String>,
}

impl Count {
    /// The first candidate that the examples bear out, or else the likeliest.
    pub fn find(version: Version<'_>, pods: &Pods, examples: &[Example<'_>]) -> Option<Self> {
        let has_pods = pods.are_likely || examples.iter().any(|example| !example.sorts.is_empty());
        let candidates = Self::candidates(version, has_pods);
        let as_the_schema_says =
            || candidates.iter().find_map(|count| Self { is_podless: !has_pods, ..count.clone() }.borne_out(examples));
        Self::of_primaries(version, examples)
            .or_else(as_the_schema_says)
            .or_else(|| Self::unusual(version, has_pods, examples))
            .or_else(|| candidates.into_iter().next())
    }

    /// In some databases, `replicas` leaves out the primary. Only pods can show that.
    fn of_primaries(version: Version<'_>, examples: &[Example<'_>]) -> Option<Self> {
        let numbers = |words: &'static [&str]| {
            let fields = version.schema().property("spec").properties();
            let named = fields.filter(|(name, field)| field.is("integer") && Words::of(name).has(words));
            named.map(|(name, _)| Path::dotted("spec").join(name))
        };
        let with_standbys = |primaries: Path| {
            numbers(&STANDBYS).map(move |path| Self {
                standbys: Some((path.clone(), default(version.schema().at(&path)).unwrap_or(0))),
                ..Self::at(version, primaries.clone())
            })
        };
        let explains_all = |count: &Self| {
            examples.iter().all(|example| own_pods(example) == count.of(example))
                && examples
                    .iter()
                    .any(|example| count.per_shard(example) > 1 && count.of(example) > count.per_shard(example))
        };
        numbers(&PRIMARIES).flat_map(with_standbys).filter(explains_all).find_map(|count| count.borne_out(examples))
    }

    fn at(version: Version<'_>, path: Path) -> Self {
        let has_scale = version.scale("specReplicasPath").as_ref() == Some(&path);
        let holder = holder_of(&path);
        let (root, minimum, mode) = (version.schema(), holder.join("minReplicas"), holder.join("mode"));
        let modes = root.at(&mode).texts("enum").into_iter().filter(|mode| mentions(mode, &["daemonset", "sidecar"]));
        let modes: Vec<_> = modes.map(str::to_owned).collect();
        let default = default(root.at(&path));
        let has_minimum = |part: Schema<'_>| part.has("minReplicas") || part.has("min");
        Self {
            has_autoscaler: root
                .at(&holder)
                .properties()
                .any(|(name, part)| mentions(name, &["scal", "hpa"]) && has_minimum(part)),
            minimum: Some(minimum).filter(|path| root.at(path).is("integer") && default.is_none()),
            uncounted: (!modes.is_empty()).then_some((mode, modes)),
            default,
            path,
            shards: None,
            standbys: None,
            needs_its_holder: false,
            has_scale,
            is_podless: false,
            basis: None,
        }
    }

    /// A topic or a volume has replicas too, but no pods.
    fn candidates(version: Version<'_>, has_pods: bool) -> Vec<Self> {
        let (spec, scale) = (version.schema().property("spec"), version.scale("specReplicasPath"));
        let counts_pods = |name: &&str| {
            let description = spec.property(name).description();
            description.is_empty()
                || mentions(&description, &["pod", "replica", "instance", "node", "member", "server"])
        };
        let names = NAMES.into_iter().chain(VAGUE_NAMES.into_iter().filter(counts_pods));
        let named = names.filter(|name| spec.property(name).is("integer") && has_pods);
        let is_shards = |field: &SchemaPlace<'_>| {
            field.name.has(&["shard", "shards"])
                && field.name.ends_with(&["shards", "count"])
                && field.schema.is("integer")
        };
        let fields: Vec<_> = SchemaPlace::new(Path::dotted("spec"), spec).fields().map(|(_, field)| field).collect();
        let of_sharding = fields.iter().filter(|field| field.name.has(&["sharding"])).flat_map(SchemaPlace::fields);
        let shards =
            fields.iter().cloned().chain(of_sharding.map(|(_, field)| field)).find(is_shards).map(|field| field.path);
        let paths = scale.into_iter().chain(named.map(|name| Path::dotted("spec").join(name)));
        let plain: Vec<_> =
            paths.filter(|path| Some(path) != shards.as_ref()).map(|path| Self::at(version, path)).collect();
        let sharded = shards
            .iter()
            .flat_map(|shards| plain.iter().map(|count| Self { shards: Some(shards.clone()), ..count.clone() }));
        sharded.collect::<Vec<_>>().into_iter().chain(plain).collect()
    }

    /// The likeliest field that the examples' pods or statuses bear out, among those that the schema does not point to.
    fn unusual(version: Version<'_>, has_pods: bool, examples: &[Example<'_>]) -> Option<Self> {
        let numbers = examples
            .iter()
            .flat_map(|example| &example.fields)
            .filter(|(path, value)| value.is_i64() && path.keys().is_some());
        let shows_how_many = examples.iter().any(|example| !example.sorts.is_empty() || !counters(example).is_empty());
        let paths: BTreeSet<_> = numbers.map(|(path, _)| path).filter(|_| has_pods && shows_how_many).collect();
        let fits = |count: &Self| {
            let name = Words::of_field(&count.path);
            let stated: BTreeSet<_> = examples.iter().filter_map(|example| example.at(&count.path).as_i64()).collect();
            let is_the_objects =
                name.ends_with(&COUNT_ENDINGS) && name.0.len() == 1 && count.holder() == Path::dotted("spec");
            // The count of one part says too little, unless the other parts only help it.
            let leaves_out = |example: &Example<'_>| !example.is_autoscaled() && own_pods(example) != count.of(example);
            (stated.len() > 1 || name.ends_with(&["replicas"]))
                && !name.has(&["max"])
                && (is_the_objects || !examples.iter().any(leaves_out))
        };
        let learnt =
            paths.into_iter().filter_map(|path| Self::at(version, path.clone()).borne_out(examples)).filter(fits);
        learnt.min_by_key(|count| (!mentions(&count.path.to_string(), &COUNT_ENDINGS), count.path.steps().len()))
    }

    /// What it gives for an example.
    pub fn of(&self, example: &Example<'_>) -> i64 {
        let shards = self.shards.as_ref().and_then(|shards| example.at(shards).as_i64()).unwrap_or(1).max(1);
        let standbys =
            self.standbys.as_ref().map(|(path, unset)| example.at(path).as_i64().unwrap_or(unset.cast_signed()));
        let factor = shards.saturating_mul(standbys.unwrap_or(0).saturating_add(1));
        if self.applies_to(example) { self.per_shard(example).saturating_mul(factor) } else { 0 }
    }

    fn applies_to(&self, example: &Example<'_>) -> bool {
        let is_uncounted =
            self.uncounted.as_ref().is_some_and(|(path, modes)| modes.iter().any(|it| example.at(path) == it));
        let is_absent = self.needs_its_holder && example.at(&self.holder()).is_null();
        !is_uncounted && !is_absent
    }

    fn per_shard(&self, example: &Example<'_>) -> i64 {
        let minimum = || self.minimum.as_ref().map(|minimum| example.at(minimum).as_i64().unwrap_or(1).max(1));
        example.at(&self.path).as_i64().or_else(minimum).unwrap_or(i64::try_from(self.unset()).unwrap_or(0))
    }

    /// With why it can be trusted. A default of 0 may mean anything.
    fn borne_out(mut self, examples: &[Example<'_>]) -> Option<Self> {
        let mut without_holder = examples.iter().filter(|example| example.at(&self.holder()).is_null());
        self.needs_its_holder = self.holder() != Path::dotted("spec") && without_holder.all(|it| it.sorts.is_empty());
        let mut examples: Vec<_> = examples.iter().filter(|it| self.applies_to(it) && !it.is_autoscaled()).collect();
        if self.default == Some(0) || !examples.iter().any(|example| example.at(&self.path).as_i64() > Some(0)) {
            return None;
        }
        if self.minimum.is_none() && !self.is_podless {
            let mut unset = examples.iter().filter(|example| example.at(&self.path).is_null());
            self.default = self.default.or_else(|| unset.find_map(|example| how_many_run(example)));
        }
        examples.retain(|example| self.of(example) > 0);
        let with_pods: Vec<_> = examples.iter().filter(|example| !example.sorts.is_empty()).collect();

        let reports_so_many = examples.iter().all(|example| {
            [self.of(example), self.per_shard(example)].iter().any(|count| counters(example).contains(count))
        });
        let basis = if !with_pods.is_empty() {
            let runs_so_many = with_pods.iter().all(|example| {
                let (sorts, count) = (&example.sorts, self.of(example));
                let all = sorts.iter().map(Sort::count).fold(0, i64::saturating_add);
                // A replica may be a group of pods.
                sorts.iter().any(|sort| sort.numbers(count))
                    || all == count
                    || self.has_scale && reports_so_many && all.checked_rem(count) == Some(0)
            });
            // Where several sorts of pod run once each, a count of 1 fits by chance.
            let is_telling = with_pods.iter().any(|example| self.of(example) > 1 || own_pods(example) == 1);
            (runs_so_many && is_telling)
                .then(|| format!("The pods of {} bear this count out.", counted(with_pods.len(), "object")))
        } else if examples.iter().any(|example| self.leaves_out_another(example)) {
            None
        } else if examples.iter().any(|example| !counters(example).is_empty()) {
            reports_so_many.then(|| "Each object's status reports this count.".to_owned())
        } else {
            (!self.is_podless)
                .then(|| "The objects state this count. No pod was seen that could bear it out.".to_owned())
        };
        Some(Self { basis: Some(basis?), ..self })
    }

    /// Whether another count is set: that of another part, or beside it one that it may have to be multiplied by.
    fn leaves_out_another(&self, example: &Example<'_>) -> bool {
        let is_another = |(path, value): &(Path, &Value)| {
            let (name, is_of_a_part) = (Words::of_field(path), self.holder() != Path::dotted("spec"));
            let may_multiply = holder_of(path) == self.holder()
                && Words::of_field(&self.path).has(&PRIMARIES)
                && name.starts_with(&STANDBYS);
            *path != self.path
                && (is_of_a_part && name.0 == ["replicas"] || may_multiply)
                && value.as_i64() > Some(0)
                && !mentions(&path.to_string(), &HELPERS)
        };
        example.fields.iter().any(is_another)
    }

    /// The object that has the count, and so the fields of one replica.
    pub fn holder(&self) -> Path {
        holder_of(&self.path)
    }

    /// Operators take an unset count for 0, 1, 3 or "as many as needed". With 0 and no needs, Karmada does as it did
    /// without a count.
    fn unset(&self) -> u64 {
        self.default.map_or(0, |default| default.max(1))
    }

    fn has_no_default(&self) -> bool {
        self.default.is_none() && self.minimum.is_none()
    }
}

/// If its pods, or else the counters of its status, agree on that.
fn how_many_run(example: &Example<'_>) -> Option<u64> {
    let numbers: BTreeSet<_> = match example.sorts.as_slice() {
        [] => counters(example).into_iter().collect(),
        sorts => sorts.iter().map(Sort::count).collect(),
    };
    let only = numbers.first().filter(|only| numbers.len() == 1 && **only > 0)?;
    u64::try_from(*only).ok()
}

/// How many pods it has, apart from those that only help the others.
pub(super) fn own_pods(example: &Example<'_>) -> i64 {
    let mut sorts = example.sorts.clone();
    if !sorts.iter().all(Sort::is_a_helper) {
        sorts.retain(|sort| !sort.is_a_helper());
    }
    sorts.iter().map(Sort::count).fold(0, i64::saturating_add)
}

/// The numbers in its status that may say how many run.
fn counters(example: &Example<'_>) -> Vec<i64> {
    let is_counting =
        |(name, _): &(&String, &Value)| Words::of(name).has(&COUNTED) && !Words::of(name).has(&NOT_RUNNING);
    let fields = example.object["status"].as_object().into_iter().flatten();
    let groups = fields.clone().filter(|(name, _)| GROUPINGS.contains(&name.as_str()));
    let grouped = groups.flat_map(|(_, group)| group.as_object().into_iter().flatten());
    fields.chain(grouped).filter(is_counting).filter_map(|(_, value)| value.as_i64()).collect()
}

/// The schema's default, or one that the description gives as in "Defaults to 3".
pub(super) fn default(field: Schema<'_>) -> Option<u64> {
    let described = || {
        let description = field.description();
        let mut after = description.split_once("default")?.1.split(|c: char| !c.is_alphanumeric());
        after.find(|word| !["", "s", "to", "is", "value"].contains(word))?.parse().ok()
    };
    field.get("default").and_then(Value::as_u64).or_else(described).filter(|default| i32::try_from(*default).is_ok())
}
