//! Which objects follow others into the members. One object may follow several, so this looks at all together.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde_json::{Value, json};

use super::object::Compared;
use crate::{
    Operation::{InterpretDependency, InterpretReplica},
    Registry,
    handler::Answer,
    rules::{
        dependencies::{Dependency, Target},
        selector::LabelSelector,
    },
    tools::{
        fleet::{
            findings::{
                Consequence::{self, Change, Gap, Harm, Unknown},
                Finding,
            },
            propagated::{Fleet, Lookup, Store},
            source::SourceError,
        },
        karmada::binding::{Binding, Reference},
    },
};

const RECORDED: &str = "resourcebinding.karmada.io/dependencies";

type Clusters = BTreeSet<String>;

/// What an object would take along, and where.
pub(super) struct Followers {
    clusters: Clusters,
    /// None where its dependencies stay as they are.
    named: Option<BTreeSet<Dependency>>,
}

impl Followers {
    pub fn of(object: &mut Compared<'_>, clusters: Clusters) -> Self {
        // Karmada distributes no dependencies of a cluster-scoped object.
        let is_namespaced = !object.binding.template().namespace.is_empty();
        let is_asked = is_namespaced && object.binding.spec.propagate_deps && object.registers(InterpretDependency);
        let named = match is_asked.then(|| object.ask(InterpretDependency, json!({}))).flatten() {
            Some(Answer::Dependencies(dependencies)) => Some(dependencies.followed),
            _ => None,
        };
        Self { clusters, named }
    }
}

/// An object under any of its versions.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Identity {
    kind: String,
    namespace: String,
    name: String,
}

fn identity(object: &Reference) -> Identity {
    Identity { kind: object.qualified_kind(), namespace: object.namespace.clone(), name: object.name.clone() }
}

fn reference(dependency: &Dependency) -> Option<Reference> {
    let Target::Name(name) = &dependency.target else { return None };
    let (api_version, kind, namespace) =
        (dependency.api_version.clone(), dependency.kind.clone(), dependency.namespace.clone());
    Some(Reference { api_version, kind, namespace, name: name.clone() })
}

fn listed<'c>(clusters: impl IntoIterator<Item = &'c String>) -> String {
    clusters.into_iter().map(String::as_str).collect::<Vec<_>>().join(", ")
}

/// One object that takes others along, as it is and as it would be.
struct Leader<'a> {
    binding: &'a Binding,
    clusters: Clusters,
    /// The bindings of those that follow it now, with the clusters that they follow it to.
    attached: Vec<(&'a Binding, Clusters)>,
    named: Option<&'a BTreeSet<Dependency>>,
    shadowed_by: Option<String>,
}

pub(super) fn compare(
    fleet: &Fleet<'_>,
    registry: &Registry,
    followers: &HashMap<&Reference, Followers>,
    store: &mut Store,
) -> Result<Vec<Finding>, SourceError> {
    let leaders = leaders(fleet, followers);
    let bindings: HashMap<_, _> =
        fleet.bindings.iter().map(|binding| (identity(binding.template()), binding)).collect();
    let named: Vec<_> = leaders.iter().flat_map(Leader::references).collect();
    let has_dependencies =
        |object: &Reference| registry.find(object.gvk()).is_ok_and(|handler| handler.offers(InterpretDependency));
    let unbound = named.iter().filter(|object| !bindings.contains_key(&identity(object)) || has_dependencies(object));
    let selecting = leaders.iter().filter(|leader| leader.selectors().next().is_some());
    fleet.fetch(
        store,
        unbound.chain(selecting.flat_map(|leader| leader.attached.iter().map(|(binding, _)| binding.template()))),
    )?;

    let mut comparison =
        Comparison { store, bindings, placed: HashMap::new(), placed_unshadowed: HashMap::new(), findings: Vec::new() };
    for binding in &fleet.bindings {
        let own = followers
            .get(binding.template())
            .map_or_else(|| scheduled(binding), |followers| followers.clusters.clone());
        comparison.placed.insert(identity(binding.template()), own);
    }
    comparison.placed_unshadowed = comparison.placed.clone();
    leaders.iter().for_each(|leader| comparison.place_followers(leader));
    for leader in &leaders {
        comparison.find_dropped(leader);
        comparison.find_new(leader);
    }
    let mut followed: BTreeMap<_, Clusters> = BTreeMap::new();
    for leader in leaders.iter().filter(|leader| leader.shadowed_by.is_none()) {
        for object in leader.references().filter(has_dependencies) {
            followed.entry(object).or_default().extend(leader.clusters.iter().cloned());
        }
    }
    followed.iter().for_each(|(object, clusters)| comparison.find_left_behind(registry, object, clusters));
    Ok(comparison.findings)
}

fn scheduled(binding: &Binding) -> Clusters {
    binding.spec.clusters.iter().map(|cluster| cluster.name.clone()).collect()
}

fn leaders<'a>(fleet: &'a Fleet<'_>, followers: &'a HashMap<&Reference, Followers>) -> Vec<Leader<'a>> {
    let mut attached: HashMap<_, Vec<_>> = HashMap::new();
    for binding in &fleet.bindings {
        for requirer in &binding.spec.required_by {
            let clusters = requirer.clusters.iter().map(|cluster| cluster.name.clone()).collect();
            attached.entry((&binding.metadata.namespace, &requirer.name)).or_default().push((binding, clusters));
        }
    }
    let leader = |binding: &'a Binding| {
        let followers = followers.get(binding.template());
        Leader {
            binding,
            clusters: followers.map_or_else(|| scheduled(binding), |followers| followers.clusters.clone()),
            attached: attached.remove(&(&binding.metadata.namespace, &binding.metadata.name)).unwrap_or_default(),
            named: followers.and_then(|followers| followers.named.as_ref()),
            shadowed_by: fleet.interpreters.shadowing(binding.template().gvk(), InterpretDependency),
        }
    };
    fleet.bindings.iter().map(leader).filter(|leader| leader.named.is_some() || !leader.attached.is_empty()).collect()
}

impl Leader<'_> {
    /// The objects that Dragoman's answer names one by one.
    fn references(&self) -> impl Iterator<Item = Reference> {
        self.named.into_iter().flatten().filter_map(reference)
    }

    fn selectors(&self) -> impl Iterator<Item = (&Dependency, &LabelSelector)> {
        self.named.into_iter().flatten().filter_map(|dependency| match &dependency.target {
            Target::LabelSelector(selector) => Some((dependency, selector)),
            Target::Name(_) => None,
        })
    }

    /// Whether Karmada's record of the answer in force has this entry.
    fn has_recorded(&self, dependency: &Dependency) -> bool {
        let recorded = self
            .binding
            .metadata
            .annotations
            .get(RECORDED)
            .and_then(|text| serde_json::from_str::<Vec<Value>>(text).ok());
        recorded.is_some_and(|recorded| recorded.contains(&json!(dependency)))
    }

    fn finding(&self, consequence: Consequence, summary: String, detail: String) -> Finding {
        let finding =
            Finding::about(self.binding.template(), InterpretDependency, consequence, summary).with_detail(detail);
        Finding { shadowed_by: self.shadowed_by.clone(), ..finding }
    }
}

struct Comparison<'a> {
    store: &'a Store,
    bindings: HashMap<Identity, &'a Binding>,
    /// Where each object would be.
    placed: HashMap<Identity, Clusters>,
    /// The same, once no other interpreter answers in Dragoman's place.
    placed_unshadowed: HashMap<Identity, Clusters>,
    findings: Vec<Finding>,
}

impl Comparison<'_> {
    fn place_followers(&mut self, leader: &Leader<'_>) {
        let attached = leader.attached.iter().map(|(binding, _)| binding.template());
        let staying = attached.clone().filter(|object| self.still_names(leader, object) != Some(false)).map(identity);
        let named = leader.references().map(|object| identity(&object));
        let ours: Vec<_> = staying.chain(named).collect();
        let in_force = if leader.shadowed_by.is_some() { attached.map(identity).collect() } else { ours.clone() };
        for (placed, followers) in [(&mut self.placed, in_force), (&mut self.placed_unshadowed, ours)] {
            for object in followers {
                placed.entry(object).or_default().extend(leader.clusters.iter().cloned());
            }
        }
    }

    /// None if that depends on labels that cannot be read.
    fn still_names(&self, leader: &Leader<'_>, object: &Reference) -> Option<bool> {
        let mut is_named =
            Some(leader.named.is_none() || leader.references().any(|named| identity(&named) == identity(object)));
        for (dependency, selector) in leader.selectors().filter(|(dependency, _)| dependency.kind == object.kind) {
            let selects = match self.store.template(object) {
                Some(template) => Some(selector.matches(|key| template["metadata"]["labels"][key].as_str())),
                None => leader.has_recorded(dependency).then_some(true),
            };
            if is_named != Some(true) && selects != Some(false) {
                is_named = selects;
            }
        }
        is_named
    }

    fn find_dropped(&mut self, leader: &Leader<'_>) {
        for (binding, clusters) in &leader.attached {
            let (object, is_named) = (binding.template(), self.still_names(leader, binding.template()));
            let is_held_back = leader.shadowed_by.is_some() && is_named == Some(false);
            let placed = if is_held_back { &self.placed_unshadowed } else { &self.placed };
            let lost = listed(clusters.difference(placed.get(&identity(object)).unwrap_or(&Clusters::new())));
            let (consequence, summary) = match is_named {
                None => (Unknown, "its {} is deleted from members unless a selector matches it"),
                _ if lost.is_empty() => continue,
                _ if binding.spec.preserve_resources_on_deletion == Some(true) => {
                    (Change, "its {} stays in members, and is no longer updated")
                }
                Some(true) => (Harm, "its {} would be deleted from the members that it leaves"),
                Some(false) => (Harm, "its {} no longer follows it, and would be deleted from members"),
            };
            let detail = if lost.is_empty() { object.name.clone() } else { format!("{} from {lost}", object.name) };
            let mut finding = leader.finding(consequence, summary.replace("{}", &object.kind), detail);
            if is_named == Some(true) {
                (finding.operations, finding.shadowed_by) = (vec![InterpretReplica], None);
            }
            self.findings.push(finding);
        }
    }

    fn find_new(&mut self, leader: &Leader<'_>) {
        for dependency in leader.named.into_iter().flatten().filter(|_| !leader.clusters.is_empty()) {
            let kind = &dependency.kind;
            let Some(object) = reference(dependency) else {
                if !leader.has_recorded(dependency) {
                    let summary = format!("any {kind} that a selector matches starts to follow it");
                    self.findings.push(leader.finding(Change, summary, dependency.to_string()));
                }
                continue;
            };
            let binding = self.bindings.get(&identity(&object));
            let mut present = binding.map(|binding| scheduled(binding)).unwrap_or_default();
            let requirers = binding.into_iter().flat_map(|binding| &binding.spec.required_by);
            present.extend(requirers.flat_map(|requirer| &requirer.clusters).map(|cluster| cluster.name.clone()));
            let reached = listed(leader.clusters.difference(&present));
            let (consequence, summary) = match self.store.look_up(&object) {
                _ if reached.is_empty() => continue,
                Lookup::NotServed => (
                    Gap,
                    format!(
                        "its {kind} is of {}, which is not served, so Karmada retries for ever",
                        object.api_version
                    ),
                ),
                // Karmada has this dependency on record and has not propagated it, so the object does not exist.
                _ if leader.has_recorded(dependency) => continue,
                Lookup::Missing if binding.is_none() => continue,
                Lookup::Unread(_) if binding.is_none() => {
                    (Change, format!("its {kind} starts to follow it, if that exists"))
                }
                Lookup::Found | Lookup::Missing | Lookup::Unread(_) => {
                    (Change, format!("its {kind} starts to follow it"))
                }
            };
            self.findings.push(leader.finding(consequence, summary, format!("{} to {reached}", object.name)));
        }
    }

    /// Karmada follows one step only.
    fn find_left_behind(&mut self, registry: &Registry, object: &Reference, clusters: &Clusters) {
        let Some(template) = self.store.template(object) else {
            if let Lookup::Unread(reason) = self.store.look_up(object) {
                let summary = format!("it follows another object, and what it needs in turn is not known: {reason}");
                self.findings.push(Finding::about(object, InterpretDependency, Unknown, summary));
            }
            return;
        };
        let Ok(Answer::Dependencies(own)) = registry.ask(InterpretDependency, &template, json!({})) else { return };
        for needed in own.followed.iter().filter_map(reference) {
            let absent = listed(clusters.difference(self.placed.get(&identity(&needed)).unwrap_or(&Clusters::new())));
            if !absent.is_empty() {
                let summary =
                    format!("it follows another object, and its own {} does not; give that a policy", needed.kind);
                let detail = format!("{} is not propagated to {absent}", needed.name);
                self.findings.push(Finding::about(object, InterpretDependency, Gap, summary).with_detail(detail));
            }
        }
    }
}
