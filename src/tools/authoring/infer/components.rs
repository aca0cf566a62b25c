//! The parts of a kind that has several counts, such as the pools of a database.

use std::{cmp::Reverse, collections::BTreeSet};

use serde_json::{Value, json};

use super::{
    count,
    examples::{Example, Sort},
    needs,
    place::{SchemaPlace, Words, holder_of},
    pods::Pods,
    running::{Running, are_resources, requested},
    spec::Findings,
    text::{Text, literal, optional, quoted},
};
use crate::{
    json::{Path, Step},
    rules::requirements::Resources,
    tools::authoring::crd::Schema,
};

/// An object in the spec, or each of a list or a map, with a count and pods of its own. Its fields lie under `item`.
pub(super) struct Part<'e> {
    path: Path,
    /// That of an object that has only the `item`.
    schema: Value,
    pods: Pods,
    count: Path,
    /// What tells its fields from those of other parts in the same object, as in `controllerReplicas`.
    role: Option<String>,
    /// What an unset count is taken for.
    default: u64,
    switches: Vec<Switch>,
    /// Where the objects around it state resources, from the inside out.
    inherited: Vec<Path>,
    /// Each item that runs, as an object of its own, with its pods if those were seen.
    seen: Vec<(Value, Vec<Sort<'e>>)>,
}

/// A flag that turns a part on or off.
struct Switch {
    flag: Path,
    default: bool,
    /// The value under which the part runs.
    runs_if: bool,
}

/// Pods of one size, and how many of them no part accounts for yet.
type Unclaimed<'e> = Vec<(Sort<'e>, i64)>;

/// With what bears them out.
pub(super) fn find<'e>(
    root: Schema<'_>,
    pods: &Pods,
    examples: &[Example<'e>],
) -> Option<(Vec<Part<'e>>, &'static str)> {
    if examples.is_empty() {
        return None;
    }
    // A limit may equal the number of pods by chance.
    let is_plain = |name: Words| {
        name.0.len() <= 2 + usize::from(name.ends_with(&["replicas"])) && !name.has(&["max", "parallelism"])
    };
    let counts = pods.counts.iter().filter(|count| is_plain(Words::of_field(count)));
    let candidates = counts.filter_map(|count| Part::around(root, count, pods, examples));
    let (parts, basis) = if examples.iter().all(|example| example.sorts.is_empty()) {
        (as_stated(candidates, examples), "The objects state a count and resources for these parts. No pod was seen.")
    } else {
        (accounting_for_pods(candidates, examples), "The counts of these parts account for the objects' pods.")
    };
    // Counts of 1 fit by chance.
    let is_telling = parts.iter().any(|part| part.items().iter().any(|item| part.replicas(item) > 1));
    is_telling.then_some((parts, basis))
}

/// Only a part that has resources of its own is sure to run pods.
fn as_stated<'e>(candidates: impl Iterator<Item = Part<'e>>, examples: &[Example<'e>]) -> Vec<Part<'e>> {
    let mut parts = Vec::<Part<'_>>::new();
    for mut part in candidates.filter(|part| Words::of_field(&part.count).0.len() == 1) {
        part.seen = examples.iter().flat_map(|example| part.running(example)).map(|item| (item, Vec::new())).collect();
        let has_resources = part.items().iter().any(|item| !part.stated(item).is_empty());
        if has_resources && parts.iter().all(|other| other.path != part.path) {
            parts.push(part);
        }
    }
    parts
}

/// Nothing, unless they account for all the pods of every example, apart from helpers.
fn accounting_for_pods<'e>(candidates: impl Iterator<Item = Part<'e>>, examples: &[Example<'e>]) -> Vec<Part<'e>> {
    let examples: Vec<_> = examples.iter().filter(|it| !it.sorts.is_empty() && !it.is_autoscaled()).collect();
    let sizes = |example: &&Example<'e>| {
        example.sorts.iter().flat_map(Sort::by_size).map(|sort| (sort.clone(), sort.count())).collect()
    };
    let (mut parts, mut unclaimed) =
        (Vec::<Part<'_>>::new(), examples.iter().map(sizes).collect::<Vec<Unclaimed<'_>>>());
    for mut part in candidates {
        let mut left = unclaimed.clone();
        let fits = examples.iter().zip(&mut left).all(|(example, left)| part.claim(example, left).is_some());
        if fits
            && part.is_borne_out()
            && parts.iter().all(|other| (&other.path, &other.role) != (&part.path, &part.role))
        {
            parts.push(part);
            unclaimed = left;
        }
    }
    let only_helps = |(sort, left): &(Sort<'_>, i64)| {
        let is_slight = *left == 1 && sort.containers().all(|it| requested(&it["resources"]).is_empty());
        *left == 0 || *left == sort.count() && (sort.is_a_helper() || is_slight)
    };
    if unclaimed.iter().flatten().all(only_helps) { parts } else { Vec::new() }
}

impl<'e> Part<'e> {
    /// None for the count of the whole object, and for one in nested lists.
    fn around(root: Schema<'_>, count: &Path, all: &Pods, examples: &[Example<'_>]) -> Option<Self> {
        let (path, name) = count.split_key()?;
        let (_, way) = path.steps().split_last()?;
        let role = Words::of(name).0.join("-");
        let role = role.strip_suffix("-replicas").filter(|role| *role != "min").map(str::to_owned);
        if way.is_empty() && role.is_none() || way.contains(&Step::Every) {
            return None;
        }
        let item = Path::dotted("item");
        let pods = Findings::within([SchemaPlace::new(item.clone(), root.at(&path))]).pods;
        let schema = json!({"properties": {"item": root.at(&path).0}});
        let default = count::default(root.at(count)).unwrap_or(0);
        let lies_around = |field: &&Path| way.starts_with(holder_of(field).steps());
        let mut inherited: Vec<_> = all.resources.iter().filter(lies_around).cloned().collect();
        inherited.sort_by_key(|field| Reverse(field.steps().len()));
        let stops = ["stopped", "disabled"].into_iter().filter(|name| root.at(&path).property(name).is("boolean"));
        let switches = stops.map(|name| Switch { flag: item.join(name), default: false, runs_if: false }).collect();
        let mut part =
            Self { path, schema, pods, count: item.join(name), default, role, inherited, switches, seen: Vec::new() };
        let enablers = part.enablers(root, examples);
        part.switches.splice(..0, enablers);
        Some(part)
    }

    /// A flag with no default that no example needs to set is taken to be on.
    fn enablers(&self, root: Schema<'_>, examples: &[Example<'_>]) -> Vec<Switch> {
        let objects: Vec<_> = examples.iter().flat_map(|example| self.running(example)).collect();
        let is_ever_set = |flag: &Path| objects.iter().any(|it| it.pointer(&flag.to_pointer()) == Some(&true.into()));
        let mut outer = Path::default();
        let holders = self.path.steps().iter().map(|step| {
            outer = outer.then(step.clone());
            (root.at(&outer), if outer == self.path { Path::dotted("item") } else { outer.clone() })
        });
        let flags = holders.flat_map(|(schema, at)| ["enabled", "enable"].map(|it| (schema.property(it), at.join(it))));
        let with_default = |(schema, flag): (Schema<'_>, Path)| {
            let default = schema.get("default").and_then(Value::as_bool).unwrap_or_else(|| !is_ever_set(&flag));
            Switch { flag, default, runs_if: true }
        };
        flags.filter(|(schema, _)| schema.is("boolean")).map(with_default).collect()
    }

    fn replicas(&self, item: &Example<'_>) -> i64 {
        item.at(&self.count).as_i64().unwrap_or(self.default.cast_signed())
    }

    /// Where nothing beside the count speaks of pods, it must have followed them through different numbers.
    fn is_borne_out(&self) -> bool {
        let counts: BTreeSet<_> = self.items().iter().map(|item| self.replicas(item)).collect();
        counts.len() > usize::from(!self.pods.are_likely && self.role.is_none())
    }

    /// Each of its items that an example runs.
    fn running(&self, example: &Example<'_>) -> Vec<Value> {
        let (metadata, spec) = (&example.object["metadata"], &example.object["spec"]);
        let objects = example.each(&self.path).map(|item| json!({"metadata": metadata, "spec": spec, "item": item}));
        let runs = |object: &Value| {
            let item = Example::of_item(object, Vec::new());
            self.replicas(&item) > 0
                && self.switches.iter().all(|it| item.at(&it.flag).as_bool().unwrap_or(it.default) == it.runs_if)
        };
        objects.filter(runs).collect()
    }

    /// The requests of each container that an item states for it.
    fn stated(&self, item: &Example<'_>) -> Vec<Resources> {
        let is_its =
            |field: &Path| self.role.as_ref().is_none_or(|role| Words::of_field(field).0.join("-").starts_with(role));
        let stated = item.fields.iter().filter(|(path, field)| are_resources(field) && is_its(path));
        stated.map(|(_, field)| requested(field)).collect()
    }

    fn items(&self) -> Vec<Example<'_>> {
        self.seen.iter().map(|(object, sorts)| Example::of_item(object, sorts.clone())).collect()
    }

    /// Takes the pods of each of its items in an example. None if they are not there.
    fn claim(&mut self, example: &Example<'_>, unclaimed: &mut Unclaimed<'e>) -> Option<()> {
        for object in self.running(example) {
            let item = Example::of_item(&object, Vec::new());
            let (count, stated) = (self.replicas(&item), self.stated(&item));
            let is_its = |sort: &Sort<'_>| {
                let mut actual = sort.containers().map(|container| requested(&container["resources"]));
                stated.is_empty() || actual.any(|actual| stated.iter().any(|stated| stated.0 == actual.0))
            };
            let fitting = unclaimed.iter_mut().filter(|(sort, left)| *left >= count && is_its(sort));
            let (sort, left) =
                fitting.min_by_key(|(sort, left)| (!sort.is_called(self.key()), !sort.numbers(count), *left))?;
            *left -= count;
            self.seen.push((object, vec![sort.numbering(count)]));
        }
        Some(())
    }

    fn key(&self) -> &str {
        self.role.as_deref().or_else(|| self.path.steps().iter().rev().find_map(Step::key)).unwrap_or_default()
    }

    /// Karmada refuses two components of one name, and the names in a list need not differ from those in another.
    fn name(&self) -> String {
        let keys = self.path.steps().iter().filter_map(Step::key).filter(|key| *key != "spec");
        let name = keys.chain(self.role.as_deref()).collect::<Vec<_>>().join("-");
        match self.path.keys() {
            Some(_) => quoted(name),
            None => format!("{{expr: {}}}", quoted(format!("{} + key", literal(&format!("{name}-"))))),
        }
    }

    /// A part of no replicas is left out, since Karmada deletes a workload that has none and needs something.
    pub fn write(&self, text: &mut Text) {
        let switches = self.switches.iter().map(|Switch { flag, default, runs_if }| {
            format!("{}{}.orValue({default})", if *runs_if { "" } else { "!" }, optional(flag))
        });
        let when: Vec<_> =
            switches.chain([format!("{}.orValue({}) > 0", optional(&self.count), self.default)]).collect();
        text.line(format_args!("  - each: {}\n    name: {}", quoted(&self.path), self.name()));
        text.line(format_args!("    when: {}", quoted(when.join(" && "))));
        text.line(format_args!("    replicas: {{path: {}, default: {}}}", quoted(&self.count), self.default));

        let (root, items) = (Schema::new(Some(&self.schema)), self.items());
        let running = Running::all(|item| self.replicas(item), &items);
        let replica = needs::find(root, &self.pods, &Path::dotted("item"), &self.inherited, &items, running);
        text.indented_comment("    ", &replica.basis);
        replica.lines().lines().for_each(|line| text.line(format_args!("    {line}")));
    }
}
