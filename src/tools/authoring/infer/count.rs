//! Which field counts the replicas, and whether Karmada may divide them.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{
    examples::Example,
    place::{Words, mentions},
    pods::{Pods, Replica},
    text::{Text, optional, quoted},
};
use crate::{
    error::counted,
    json::Path,
    tools::authoring::crd::{Schema, Version},
};

const FULL_COPY: &str = "\
So it is not divided, and each selected cluster runs a full copy. For just one copy, give the policy a spread constraint \
by cluster whose minGroups and maxGroups are 1.";

const NAMES: [&str; 6] = ["replicas", "replicaCount", "instances", "numberOfInstances", "clusterSize", "nodeCount"];
/// These count replicas only if their description says so.
const VAGUE_NAMES: [&str; 3] = ["size", "count", "nodes"];
/// A whole number of the status with one of these words in its name counts what runs.
const COUNTED: [&str; 7] = ["replicas", "instances", "nodes", "pods", "members", "size", "ready"];
pub(super) const NOT_RUNNING: [&str; 6] = ["unavailable", "unready", "not", "terminating", "failed", "pending"];

#[derive(Clone)]
pub(super) struct Count {
    pub path: Path,
    /// What an unset count is, if the CRD tells.
    default: Option<u64>,
    /// The field that says how many shards there are, each with that many replicas. 0 shards are one.
    shards: Option<Path>,
    has_scale: bool,
    /// What bears it out, if the examples do.
    pub basis: Option<String>,
}

impl Count {
    /// The first candidate that the examples bear out, or else the likeliest.
    pub fn find(version: Version<'_>, pods: &Pods, examples: &[Example<'_>]) -> Option<Self> {
        let candidates = Self::candidates(version, pods.are_likely || examples.iter().any(|it| !it.sorts().is_empty()));
        let learnt = candidates.iter().find_map(|count| Some((count.clone(), count.basis(pods, examples)?)));
        match learnt.or_else(|| Self::unusual(version, examples)) {
            Some((count, basis)) => Some(Self { basis: Some(basis), ..count }),
            None => candidates.into_iter().next(),
        }
    }

    fn at(version: Version<'_>, path: Path) -> Self {
        let has_scale = version.scale("specReplicasPath").as_ref() == Some(&path);
        Self { default: default(version.schema().at(&path)), path, shards: None, has_scale, basis: None }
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
        let is_shards = |name: &str| {
            let words = Words::of(name);
            words.has(&["shard", "shards"])
                && words.ends_with(&["shards", "count"])
                && spec.property(name).is("integer")
        };
        let shards =
            spec.properties().find(|(name, _)| is_shards(name)).map(|(name, _)| Path::dotted("spec").join(name));
        let paths = scale.into_iter().chain(named.map(|name| Path::dotted("spec").join(name)));
        let plain: Vec<_> =
            paths.filter(|path| Some(path) != shards.as_ref()).map(|path| Self::at(version, path)).collect();
        let sharded = shards
            .iter()
            .flat_map(|shards| plain.iter().map(|count| Self { shards: Some(shards.clone()), ..count.clone() }));
        sharded.collect::<Vec<_>>().into_iter().chain(plain).collect()
    }

    /// A field of any name, which differs between the examples and is always the number of their pods.
    fn unusual(version: Version<'_>, examples: &[Example<'_>]) -> Option<(Self, String)> {
        let sizes: Vec<_> =
            examples.iter().map(|example| example.sorts().iter().map(|sort| sort.count).sum::<i64>()).collect();
        let fields =
            examples.first().filter(|_| BTreeSet::from_iter(&sizes).len() > 1 && !sizes.contains(&0))?.fields();
        let fits = |path: &Path| examples.iter().zip(&sizes).all(|(example, size)| example.at(path) == size);
        let (path, _) = fields.into_iter().find(|(path, _)| fits(path))?;
        Some((
            Self::at(version, path),
            format!("The pods of {} bear this count out.", counted(examples.len(), "object")),
        ))
    }

    /// What it gives for an example.
    pub fn of(&self, example: &Example<'_>) -> i64 {
        let shards = self.shards.as_ref().and_then(|shards| example.at(shards).as_i64()).unwrap_or(1).max(1);
        self.per_shard(example).saturating_mul(shards)
    }

    fn per_shard(&self, example: &Example<'_>) -> i64 {
        example.at(&self.path).as_i64().unwrap_or(i64::try_from(self.default.unwrap_or(1)).unwrap_or(1))
    }

    /// Why it can be trusted. A default of 0 may mean anything, and without pods so may an unset count.
    fn basis(&self, pods: &Pods, examples: &[Example<'_>]) -> Option<String> {
        let with_pods: Vec<_> = examples.iter().filter(|example| !example.sorts().is_empty()).collect();
        let has_pods = pods.are_likely || !with_pods.is_empty();
        let is_stated = |example: &Example<'_>| example.at(&self.path).as_i64().is_some_and(|count| count > 0);
        if self.default == Some(0) || self.default.is_none() && !has_pods || !examples.iter().any(is_stated) {
            return None;
        }
        if !with_pods.is_empty() {
            let runs_so_many = |example: &&Example<'_>| {
                let sizes: Vec<_> = example.sorts().iter().map(|sort| sort.count).collect();
                sizes.contains(&self.of(example)) || sizes.iter().sum::<i64>() == self.of(example)
            };
            let basis = format!("The pods of {} bear this count out.", counted(with_pods.len(), "object"));
            return with_pods.iter().all(runs_so_many).then_some(basis);
        }
        if examples.iter().any(|example| !counters(example).is_empty()) {
            let reports_so_many = |example: &Example<'_>| {
                let counters = counters(example);
                self.of(example) == 0
                    || [self.of(example), self.per_shard(example)].iter().any(|it| counters.contains(it))
            };
            return examples.iter().all(reports_so_many).then(|| "Each object's status reports this count.".to_owned());
        }
        (has_pods && examples.iter().all(is_stated))
            .then(|| "Each object states this count. No pod was seen that could bear it out.".to_owned())
    }

    /// The object that has the count, and so the fields of one replica.
    pub fn holder(&self) -> Path {
        self.path.split_key().map(|(holder, _)| holder).unwrap_or_default()
    }

    /// CEL that gives it.
    pub fn expression(&self) -> String {
        let each = format!("{}.orValue({})", optional(&self.path), self.unset());
        match &self.shards {
            Some(shards) => format!("math.greatest(1, {}.orValue(1)) * {each}", optional(shards)),
            None if self.default == Some(0) => format!("math.greatest(1, {each})"),
            None => each,
        }
    }

    fn unset(&self) -> u64 {
        self.default.unwrap_or(1).max(1)
    }
}

fn counters(example: &Example<'_>) -> Vec<i64> {
    let fields = example.object["status"].as_object().into_iter().flatten();
    let counting = fields.filter(|(name, _)| Words::of(name).has(&COUNTED) && !Words::of(name).has(&NOT_RUNNING));
    counting.filter_map(|(_, value)| value.as_i64()).collect()
}

/// The schema's default, or one that the description gives as in "Defaults to 3".
fn default(field: Schema<'_>) -> Option<u64> {
    let described = || {
        let description = field.description();
        let mut after = description.split_once("default")?.1.split(|c: char| !c.is_alphanumeric());
        after.find(|word| !["", "s", "to", "is", "value"].contains(word))?.parse().ok()
    };
    field.get("default").and_then(Value::as_u64).or_else(described).filter(|default| i32::try_from(*default).is_ok())
}

pub(super) fn write(count: Option<&Count>, replica: &Replica, has_storage: bool, text: &mut Text) {
    text.gap();
    let Some(count) = count else { return text.comment(&format!("Nothing in it looks like a count. {FULL_COPY}")) };
    let obstacle = if count.shards.is_some() {
        Some("Each shard has its own replicas.")
    } else if !count.has_scale || count.default == Some(0) {
        Some("No scale subresource vouches for it.")
    } else if count.holder() != Path::dotted("spec") {
        Some("The scale subresource counts only one part of it.")
    } else if !replica.is_stamped_from_a_template() {
        Some("It has no one pod template, so its replicas may not be independent.")
    } else if has_storage {
        Some("It has storage, and a divided database is two databases.")
    } else {
        None
    };
    let source = match count.shards.is_some() || count.default == Some(0) {
        true => format!("expr: {}", quoted(count.expression())),
        false => format!("path: {}, default: {}", quoted(&count.path), count.unset()),
    };
    let line = format!(
        "replicas: {{{source}{}, staysAtZero: true}}",
        if obstacle.is_none() { ", divisible: true" } else { "" }
    );
    let Some(basis) = &count.basis else {
        text.comment("No object bears out a count, so Karmada sends each selected cluster a full copy. The schema suggests this one.");
        return text.suggestion(line);
    };
    let unset =
        if count.default.is_none() { " The CRD gives it no default, so an unset one is taken to be 1." } else { "" };
    let division = obstacle.map_or_else(
        || "With a scale subresource, a pod template and no storage, Karmada may divide it.".to_owned(),
        |obstacle| format!("{obstacle} {FULL_COPY}"),
    );
    text.comment(&format!("{basis}{unset} {division}"));
    text.line(line);
}
