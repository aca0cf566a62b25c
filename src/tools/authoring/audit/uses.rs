//! Every field that a profile names, and what it takes that field to be.

use std::slice;

use serde_json::Value;

use crate::{
    json::{Path, Step},
    profile::{
        cel::Expression,
        format::{Part, PodSpec, Profile, Reference, StatusFields, Switch},
        operand::Operand,
        paths::Paths,
        shorthand::Short,
    },
    rules::members::ADDED_KEYS,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Anything,
    Count,
    Text,
    Object,
    PodTemplate,
    Amount,
    Int32,
    Size,
    Time,
    Collection,
    Conditions,
}

/// One path as it was written.
pub(super) struct Use {
    /// Where in the profile it stands.
    pub key: Path,
    /// What its braces stand for. Uses that are written alike, as through a YAML anchor, are judged together.
    pub written: Vec<Path>,
    /// The same from the object's root, for each `item` that there may be.
    pub fields: Vec<Path>,
    pub wanted: Wanted,
}

/// Where in the profile the walk is, and what `item` and `value` stand for there.
#[derive(Clone, Default)]
struct ProfilePlace {
    key: Path,
    items: Vec<Path>,
    values: Vec<Path>,
    /// What a path is relative to.
    root: Path,
}

/// A constant that an expression compares with something.
pub(super) struct Comparison {
    pub key: Path,
    /// None for the state of a condition.
    pub fields: Option<Vec<Path>>,
    pub value: Value,
}

#[derive(Default)]
pub(super) struct Uses {
    pub paths: Vec<Use>,
    pub comparisons: Vec<Comparison>,
}

pub(super) fn of(profile: &Profile) -> Uses {
    let (mut uses, top) = (Uses::default(), ProfilePlace::default());
    if let Some(count) = &profile.replicas {
        let wanted = if count.expr.is_some() || count.only_if_set { Wanted::Anything } else { Wanted::Count };
        uses.operand(&top.at("replicas"), Some(&count.operand()), wanted);
        for (path, expression) in &count.revise {
            let place = ProfilePlace { values: vec![Path::clone(path)], ..top.at("replicas").at("revise") };
            uses.add(&place, &place.values, Wanted::Anything);
            uses.expressions(&place, [expression]);
        }
    }
    uses.pods(&top, &profile.pod_template, &profile.pod_spec, &profile.containers);
    uses.paths(&top.at("claimTemplates"), &profile.claim_templates, Wanted::Collection);
    top.each("components", &profile.components).for_each(|(place, part)| uses.component(place, part));
    top.each("references", &profile.references).for_each(|(place, reference)| uses.reference(place, reference));
    uses.expressions(&top.at("rolledOut"), &profile.rolled_out);
    uses.status(&top.at("status"), &profile.status);
    top.each("healthy", &profile.healthy).for_each(|(place, check)| uses.expressions(&place, [check]));
    uses.expressions(&top.at("held"), &profile.held);
    uses.expressions(&top.at("lastGood"), &profile.last_good);
    for (mut place, retained) in top.each("retain", &profile.retain) {
        uses.paths(&place.at("path"), &retained.path, Wanted::Anything);
        place.values = retained.path.to_vec();
        place.items = retained.path.iter().filter_map(Path::up_to_last_item).collect();
        uses.expressions(&place.at("when"), &retained.when);
    }
    uses
}

impl ProfilePlace {
    fn at(&self, key: &str) -> Self {
        Self { key: self.key.join(key), ..self.clone() }
    }

    fn each<'t, T>(&self, key: &str, entries: &'t [T]) -> impl Iterator<Item = (Self, &'t T)> {
        entries.iter().enumerate().map(move |(position, entry)| (self.at(key).at(&position.to_string()), entry))
    }

    fn resolve(&self, path: &Path) -> Vec<Path> {
        let (bases, rest) = match path.steps() {
            [Step::Key(first), rest @ ..] if self.root.steps().is_empty() && first == "item" => {
                (self.items.as_slice(), rest)
            }
            steps => (slice::from_ref(&self.root), steps),
        };
        bases.iter().map(|base| base.followed_by(rest)).collect()
    }

    /// Like [`resolve`](Self::resolve), for a path that starts with a variable of CEL.
    fn resolve_read(&self, path: &Path) -> Vec<Path> {
        let Some((Step::Key(variable), rest)) = path.steps().split_first() else { return Vec::new() };
        match (variable.as_str(), rest) {
            ("spec" | "status", _) => vec![path.clone()],
            ("object" | "observed", _) => vec![rest.to_vec().into()],
            ("item", _) => self.items.iter().map(|item| item.followed_by(rest)).collect(),
            ("value", _) => self.values.iter().map(|value| value.followed_by(rest)).collect(),
            ("members", [_, Step::Key(part), Step::Key(field), ..])
                if part == "status" && !ADDED_KEYS.contains(&field.as_str()) =>
            {
                vec![rest.iter().skip(1).cloned().collect::<Vec<_>>().into()]
            }
            _ => Vec::new(),
        }
    }
}

impl Uses {
    fn add(&mut self, place: &ProfilePlace, written: &[Path], wanted: Wanted) {
        let fields = written.iter().flat_map(|path| place.resolve(path)).collect();
        let written = written.iter().map(|path| place.root.followed_by(path.steps())).collect();
        self.paths.push(Use { key: place.key.clone(), written, fields, wanted });
    }

    fn paths(&mut self, place: &ProfilePlace, paths: &Paths, wanted: Wanted) {
        for (position, written) in paths.as_written().enumerate() {
            self.add(&place.at(&position.to_string()), written, wanted);
        }
    }

    fn expressions<'e>(&mut self, place: &ProfilePlace, expressions: impl IntoIterator<Item = &'e Expression>) {
        for reads in expressions.into_iter().map(Expression::reads) {
            for path in reads.paths.iter().cloned() {
                let fields = place.resolve_read(&path);
                self.paths.push(Use { key: place.key.clone(), written: vec![path], fields, wanted: Wanted::Anything });
            }
            self.comparisons.extend(reads.comparisons.iter().cloned().map(|(path, value)| Comparison {
                key: place.key.clone(),
                fields: path.map(|path| place.resolve_read(&path)),
                value,
            }));
        }
    }

    fn operand(&mut self, place: &ProfilePlace, operand: Option<&Operand>, wanted: Wanted) {
        let Some(operand) = operand else { return };
        operand.path.iter().for_each(|path| self.add(&place.at("path"), slice::from_ref(path), wanted));
        self.expressions(&place.at("expr"), &operand.expr);
    }

    fn pods(&mut self, place: &ProfilePlace, templates: &Paths, specs: &[Short<PodSpec>], containers: &Paths) {
        self.paths(&place.at("podTemplate"), templates, Wanted::PodTemplate);
        self.paths(&place.at("containers"), containers, Wanted::Object);
        for (place, spec) in place.each("podSpec", specs) {
            self.paths(&place.at("path"), &spec.path, Wanted::Object);
            self.expressions(&place.at("expr"), &spec.expr);
        }
    }

    fn component(&mut self, mut place: ProfilePlace, part: &Part) {
        self.paths(&place.at("each"), &part.each, Wanted::Anything);
        self.paths(&place.at("at"), &part.at, Wanted::Anything);
        place.items = [&*part.each, &part.at].concat();
        self.expressions(&place.at("when"), &part.when);
        self.pods(&place, &part.pod_template, &part.pod_spec, &part.containers);
        for (key, operand, wanted) in [
            ("name", &part.name, Wanted::Text),
            ("replicas", &part.replicas, Wanted::Count),
            ("container", &part.container, Wanted::Text),
            ("resources", &part.resources, Wanted::Object),
        ] {
            self.operand(&place.at(key), operand.as_deref(), wanted);
        }
        for (name, amount) in &part.requests {
            self.operand(&place.at("requests").at(name), Some(amount), Wanted::Amount);
        }
    }

    fn reference(&mut self, mut place: ProfilePlace, reference: &Reference) {
        let wanted = match reference {
            Reference { shape: Some(_), .. } => Wanted::Collection,
            Reference { name: None, label_selector: None, .. } => Wanted::Text,
            _ => Wanted::Anything,
        };
        self.paths(&place.at("path"), &reference.path, wanted);
        place.values = reference.path.to_vec();
        place.items =
            reference.path.iter().filter_map(|path| Some(path.steps().split_last()?.1.to_vec().into())).collect();
        self.expressions(&place.at("when"), &reference.when);
        for (key, operand, wanted) in [
            ("name", &reference.name, Wanted::Anything),
            ("labelSelector", &reference.label_selector, Wanted::Object),
            ("kind", &reference.kind, Wanted::Text),
            ("apiVersion", &reference.api_version, Wanted::Text),
            ("group", &reference.group, Wanted::Text),
            ("namespace", &reference.namespace, Wanted::Text),
        ] {
            self.operand(&place.at(key), operand.as_deref(), wanted);
        }
    }

    fn status(&mut self, place: &ProfilePlace, status: &StatusFields) {
        let inside = ProfilePlace { root: Path::dotted("status"), ..place.clone() };
        for (key, paths, wanted) in [
            ("count", &status.count, Wanted::Int32),
            ("sum", &status.sum, Wanted::Amount),
            ("max", &status.max, Wanted::Size),
            ("min", &status.min, Wanted::Size),
            ("earliest", &status.earliest, Wanted::Time),
            ("latest", &status.latest, Wanted::Time),
            ("completed", &status.completed, Wanted::Time),
            ("same", &status.same, Wanted::Anything),
            ("union", &status.union, Wanted::Collection),
        ] {
            self.paths(&inside.at(key), paths, wanted);
        }
        if let Switch::Set(lists) = &status.conditions {
            self.paths(&inside.at("conditions"), lists, Wanted::Conditions);
        }
        self.expressions(&place.at("reflect"), status.reflect.values());
        let mut field = |key: &str, paths: &[Path]| {
            let first = paths.first().map(Path::to_string).unwrap_or_default();
            self.add(&inside.at(key).at(&first), paths, Wanted::Anything);
        };
        status.worst.keys().for_each(|path| field("worst", slice::from_ref(path)));
        status.expr.keys().for_each(|path| field("expr", slice::from_ref(path)));
        status.follow.keys().for_each(|name| field("follow", &[Path::default().join(name)]));
        status.max_items.keys().for_each(|paths| field("maxItems", &paths.0));
        status.required.keys().for_each(|paths| field("required", &paths.0));
        status.omit.iter().for_each(|paths| field("omit", &paths.0));
        for (list, keys) in &status.keys {
            keys.iter().for_each(|key| field("keys", &[list.then(Step::Every).join(key)]));
        }
        for (path, expr) in &status.expr {
            self.expressions(&place.at("expr").at(&path.to_string()), [expr]);
        }
    }
}
