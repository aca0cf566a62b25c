//! The parts of a kind that has several counts, such as the pools of a database.

use std::iter::successors;

use serde_json::{Value, json};

use super::{
    count,
    examples::{Example, Sort},
    needs,
    place::{SchemaPlace, Words},
    pods::Pods,
    running::{Running, are_resources, requested},
    spec::Findings,
    text::{Text, literal, optional, quoted},
};
use crate::{
    json::{Path, Step},
    tools::authoring::crd::Version,
};

/// An object in the spec, or each of a list or a map, with a count and pods of its own. Its fields lie under `item`.
pub(super) struct Part<'e> {
    path: Path,
    /// That of a version whose objects have only the `item`.
    definition: Value,
    count: Path,
    /// What an unset count is taken for.
    default: u64,
    /// The flags that turn it on, each with its default.
    switches: Vec<(Path, bool)>,
    /// Each item that runs, as an object of its own, with its pods.
    seen: Vec<(Value, Sort<'e>)>,
}

/// Pods of one size, and how many of them no part accounts for yet.
type Unclaimed<'e> = Vec<(Sort<'e>, i64)>;

/// Nothing, unless they account for all the pods of every example, apart from helpers.
pub(super) fn find<'e>(version: Version<'_>, pods: &Pods, examples: &[Example<'e>]) -> Vec<Part<'e>> {
    let examples: Vec<_> = examples.iter().filter(|it| !it.sorts.is_empty() && !it.is_autoscaled()).collect();
    let sizes = |example: &&Example<'e>| {
        example.sorts.iter().flat_map(Sort::by_size).map(|sort| (sort.clone(), sort.count())).collect()
    };
    let (mut parts, mut unclaimed) =
        (Vec::<Part<'_>>::new(), examples.iter().map(sizes).collect::<Vec<Unclaimed<'_>>>());
    // A `maxFailoverCount` may equal the `replicas` beside it.
    let counts =
        pods.counts.iter().filter(|count| Words::of_field(count).0.len() <= 2 && !Words::of_field(count).has(&["max"]));
    for mut part in counts.filter_map(|count| Part::around(version, count)) {
        let mut left = unclaimed.clone();
        let fits = examples.iter().zip(&mut left).all(|(example, left)| part.claim(example, left).is_some());
        if fits && !part.seen.is_empty() && parts.iter().all(|other| other.path != part.path) {
            parts.push(part);
            unclaimed = left;
        }
    }
    let only_helps = |(sort, left): &(Sort<'_>, i64)| {
        let is_slight = *left == 1 && sort.containers().all(|it| requested(&it["resources"]).is_empty());
        *left == 0 || *left == sort.count() && (sort.is_a_helper() || is_slight)
    };
    // Counts of 1 fit by chance.
    let is_telling = parts.iter().flat_map(|part| &part.seen).any(|(_, sort)| sort.count() > 1);
    if is_telling && unclaimed.iter().flatten().all(only_helps) { parts } else { Vec::new() }
}

impl<'e> Part<'e> {
    /// None unless the object that has the count speaks of pods too.
    fn around(version: Version<'_>, count: &Path) -> Option<Self> {
        let (root, (path, name)) = (version.schema(), count.split_key()?);
        let (_, way) = path.steps().split_last()?;
        if way.is_empty() || way.contains(&Step::Every) {
            return None;
        }
        let item = Path::dotted("item");
        let definition = json!({"schema": {"openAPIV3Schema": {"properties": {"item": root.at(&path).0}}}});
        let around =
            successors(Some(Path::default()), |outer| way.get(outer.steps().len()).map(|it| outer.then(it.clone())));
        let holders = around.map(|outer| (root.at(&outer), outer)).chain([(root.at(&path), item.clone())]);
        let flags =
            holders.flat_map(|(schema, at)| ["enabled", "enable"].map(|name| (schema.property(name), at.join(name))));
        let switches = flags.filter(|(flag, _)| flag.is("boolean"));
        let switches = switches.map(|(flag, at)| (at, flag.get("default") == Some(&Value::Bool(true)))).collect();
        let default = count::default(root.at(count)).unwrap_or(0);
        let part = Self { path, definition, count: item.join(name), default, switches, seen: Vec::new() };
        part.pods().are_likely.then_some(part)
    }

    fn pods(&self) -> Pods {
        let schema = Version::new("", &self.definition).schema().property("item");
        Findings::within([SchemaPlace::new(Path::dotted("item"), schema)]).pods
    }

    fn replicas(&self, item: &Example<'_>) -> i64 {
        item.at(&self.count).as_i64().unwrap_or(self.default.cast_signed())
    }

    /// Takes the pods of each of its items in an example. None if they are not there.
    fn claim(&mut self, example: &Example<'_>, unclaimed: &mut Unclaimed<'e>) -> Option<()> {
        for item in example.each(&self.path) {
            let object = json!({"metadata": example.object["metadata"], "spec": example.object["spec"], "item": item});
            let item = Example::of_item(&object, Vec::new());
            let count = self.replicas(&item);
            if count <= 0 || self.switches.iter().any(|(flag, default)| !item.at(flag).as_bool().unwrap_or(*default)) {
                continue;
            }
            let stated = item.fields.iter().map(|(_, field)| field).filter(|field| are_resources(field));
            let stated: Vec<_> = stated.map(|field| requested(field)).collect();
            let is_its = |sort: &Sort<'_>| {
                let mut actual = sort.containers().map(|container| requested(&container["resources"]));
                stated.is_empty() || actual.any(|actual| stated.iter().any(|stated| stated.0 == actual.0))
            };
            let fitting = unclaimed.iter_mut().filter(|(sort, left)| *left >= count && is_its(sort));
            let (sort, left) = fitting.min_by_key(|(_, left)| *left)?;
            *left -= count;
            self.seen.push((object, sort.numbering(count)));
        }
        Some(())
    }

    /// Karmada refuses two components of one name, and the names in a list need not differ from those in another.
    fn name(&self) -> String {
        let keys = self.path.steps().iter().filter_map(Step::key).filter(|key| *key != "spec");
        let name = keys.collect::<Vec<_>>().join("-");
        match self.path.keys() {
            Some(_) => quoted(name),
            None => format!("{{expr: {}}}", quoted(format!("{} + key", literal(&format!("{name}-"))))),
        }
    }

    /// A part of no replicas is left out, since Karmada deletes a workload that has none and needs something.
    pub fn write(&self, text: &mut Text) {
        let switches = self.switches.iter().map(|(flag, default)| format!("{}.orValue({default})", optional(flag)));
        let when: Vec<_> =
            switches.chain([format!("{}.orValue({}) > 0", optional(&self.count), self.default)]).collect();
        text.line(format_args!("  - each: {}\n    name: {}", quoted(&self.path), self.name()));
        text.line(format_args!("    when: {}", quoted(when.join(" && "))));
        text.line(format_args!("    replicas: {{path: {}, default: {}}}", quoted(&self.count), self.default));

        let items: Vec<_> =
            self.seen.iter().map(|(object, sort)| Example::of_item(object, vec![sort.clone()])).collect();
        let (root, running) =
            (Version::new("", &self.definition).schema(), Running::all(|it| self.replicas(it), &items));
        let replica = needs::find(root, &self.pods(), &Path::dotted("item"), &items, running);
        text.indented_comment("    ", &replica.basis);
        replica.lines().lines().for_each(|line| text.line(format_args!("    {line}")));
    }
}
