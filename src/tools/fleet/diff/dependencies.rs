//! Which objects follow others into the members. One object may follow several, so this looks at all together.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde_json::json;

use super::{comparison::Comparison, object::Compared};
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
            propagated::{Lookup, Store},
            source::SourceError,
        },
        karmada::binding::{Binding, Reference, Shares},
    },
};

const RECORDED: &str = "resourcebinding.karmada.io/dependencies";

type Clusters = BTreeSet<String>;

/// What an object would take along, and where.
pub(super) struct Followers {
    clusters: Clusters,
    /// None where its dependencies stay as they are.
    named: Option<BTreeSet<Dependency>>,
    /// Without an answer, Karmada leaves them in their clusters, wherever the object moves.
    is_frozen: bool,
}

impl Followers {
    pub fn of(object: &mut Compared<'_, '_>, clusters: Clusters) -> Self {
        // Karmada distributes no dependencies of a cluster-scoped object.
        let is_asked = !object.binding.template().namespace.is_empty() && object.binding.spec.propagate_deps;
        let named =
            is_asked.then(|| object.ask(InterpretDependency, json!({}))).flatten().map(|reply| reply.dependencies);
        let transition = object.transition;
        let is_refused = named.is_none() && transition.asks_dragoman(InterpretDependency);
        Self { clusters, named, is_frozen: is_refused || transition.after(InterpretDependency).is_none() }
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

/// Karmada's record of the answer in force.
pub(in crate::tools::fleet) fn recorded_dependencies(binding: &Binding) -> Vec<Dependency> {
    binding.metadata.annotations.get(RECORDED).and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default()
}

pub(in crate::tools::fleet) fn reference(dependency: &Dependency) -> Option<Reference> {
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
    /// Karmada's record of the answer in force.
    recorded: Vec<Dependency>,
    is_frozen: bool,
}

pub(super) fn compare(
    comparison: &Comparison<'_>,
    followers: &HashMap<&Reference, Followers>,
) -> Result<Vec<Finding>, SourceError> {
    let Comparison { fleet, registry, store, .. } = *comparison;
    let leaders = leaders(&fleet.bindings, followers);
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

    let own = |binding: &Binding| (identity(binding.template()), next_clusters(binding, followers));
    let mut outlook =
        Outlook { store, bindings, placed: fleet.bindings.iter().map(own).collect(), findings: Vec::new() };
    leaders.iter().for_each(|leader| outlook.place_followers(leader));
    let mut followed: BTreeMap<_, Clusters> = BTreeMap::new();
    for leader in &leaders {
        outlook.find_dropped(leader);
        outlook.find_new(leader);
        for object in leader.references().filter(has_dependencies) {
            followed.entry(object).or_default().extend(leader.clusters.iter().cloned());
        }
    }
    followed.iter().for_each(|(object, clusters)| outlook.find_left_behind(registry, object, clusters));
    Ok(outlook.findings)
}

fn next_clusters(binding: &Binding, followers: &HashMap<&Reference, Followers>) -> Clusters {
    let foreseen = followers.get(binding.template()).map(|followers| followers.clusters.clone());
    foreseen.unwrap_or_else(|| binding.scheduled().into_keys().collect())
}

fn leaders<'a>(bindings: &'a [Binding], followers: &'a HashMap<&Reference, Followers>) -> Vec<Leader<'a>> {
    let mut attached: HashMap<_, Vec<_>> = HashMap::new();
    for binding in bindings {
        for requirer in &binding.spec.required_by {
            let clusters = requirer.clusters.iter().map(|cluster| cluster.name.clone()).collect();
            attached.entry((&binding.metadata.namespace, &requirer.name)).or_default().push((binding, clusters));
        }
    }
    let leader = |binding: &'a Binding| {
        let compared = followers.get(binding.template());
        Leader {
            binding,
            clusters: next_clusters(binding, followers),
            attached: attached.remove(&(&binding.metadata.namespace, &binding.metadata.name)).unwrap_or_default(),
            named: compared.and_then(|compared| compared.named.as_ref()),
            recorded: compared.map(|_| recorded_dependencies(binding)).unwrap_or_default(),
            is_frozen: compared.is_none_or(|compared| compared.is_frozen),
        }
    };
    bindings.iter().map(leader).filter(|leader| leader.named.is_some() || !leader.attached.is_empty()).collect()
}

impl Leader<'_> {
    /// The objects that its next answer names one by one.
    fn references(&self) -> impl Iterator<Item = Reference> {
        self.named.into_iter().flatten().filter_map(reference)
    }

    fn selectors(&self) -> impl Iterator<Item = (&Dependency, &LabelSelector)> {
        self.named.into_iter().flatten().filter_map(|dependency| match &dependency.target {
            Target::LabelSelector(selector) => Some((dependency, selector)),
            Target::Name(_) => None,
        })
    }

    fn finding(&self, consequence: Consequence, summary: String, detail: String) -> Finding {
        Finding::about(self.binding.template(), InterpretDependency, consequence, summary).with_detail(detail)
    }
}

struct Outlook<'a> {
    store: &'a Store,
    bindings: HashMap<Identity, &'a Binding>,
    /// Where each object would be.
    placed: HashMap<Identity, Clusters>,
    findings: Vec<Finding>,
}

impl Outlook<'_> {
    fn place_followers(&mut self, leader: &Leader<'_>) {
        for (binding, clusters) in &leader.attached {
            if self.still_names(leader, binding.template()) != Some(false) {
                let clusters = if leader.is_frozen { clusters } else { &leader.clusters };
                self.placed.entry(identity(binding.template())).or_default().extend(clusters.iter().cloned());
            }
        }
        for object in leader.references() {
            self.placed.entry(identity(&object)).or_default().extend(leader.clusters.iter().cloned());
        }
    }

    /// None if that depends on labels that cannot be read.
    fn still_names(&self, leader: &Leader<'_>, object: &Reference) -> Option<bool> {
        let mut is_named =
            Some(leader.named.is_none() || leader.references().any(|named| identity(&named) == identity(object)));
        for (dependency, selector) in leader.selectors().filter(|(dependency, _)| dependency.kind == object.kind) {
            let selects = match self.store.template(object) {
                Some(template) => Some(selector.matches(|key| template["metadata"]["labels"][key].as_str())),
                None => leader.recorded.contains(dependency).then_some(true),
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
            let stays_in =
                |cluster: &String| self.placed.get(&identity(object)).is_some_and(|placed| placed.contains(cluster));
            let lost =
                listed(clusters.iter().filter(|cluster| !stays_in(cluster) && !binding.was_never_sent_to(cluster)));
            let (consequence, summary) = match is_named {
                None => (Unknown, "its {} is deleted from members unless a selector matches it"),
                _ if lost.is_empty() => continue,
                _ if binding.is_preserved() => (Change, "its {} stays in members, and is no longer updated"),
                Some(true) => (Harm, "its {} would be deleted from the members that it leaves"),
                Some(false) => (Harm, "its {} no longer follows it, and would be deleted from members"),
            };
            let detail = if lost.is_empty() { object.name.clone() } else { format!("{} from {lost}", object.name) };
            let mut finding = leader.finding(consequence, summary.replace("{}", &object.kind), detail);
            if is_named == Some(true) {
                finding.operations = vec![InterpretReplica];
            }
            self.findings.push(finding);
        }
    }

    fn find_new(&mut self, leader: &Leader<'_>) {
        for dependency in leader.named.into_iter().flatten().filter(|_| !leader.clusters.is_empty()) {
            let kind = &dependency.kind;
            let Some(object) = reference(dependency) else {
                if !leader.recorded.contains(dependency) {
                    let summary = format!("any {kind} that a selector matches starts to follow it");
                    self.findings.push(leader.finding(Change, summary, dependency.to_string()));
                }
                continue;
            };
            let binding = self.bindings.get(&identity(&object));
            let present = binding.into_iter().flat_map(|binding| [binding.scheduled(), binding.borrowed()]);
            let present: Clusters = present.flat_map(Shares::into_keys).collect();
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
                _ if leader.recorded.contains(dependency) => continue,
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
