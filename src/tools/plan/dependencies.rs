//! Which objects follow others, and which that are needed do not arrive.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::{
    entry::{Entry, Reach},
    planned::Certainty,
    produced,
    share::Share,
};
use crate::{
    Dependencies,
    input::Manifest,
    karmada_alone::BuiltIn,
    review::{Code, Warning, hazards},
    rules::{
        conditions::list_clusters,
        dependencies::{Dependency, Target},
    },
};

/// Every namespace gets this ConfigMap from its own cluster.
const ROOT_CA: &str = "kube-root-ca.crt";

/// The positions of the entries, by group, kind and namespace, and then by name.
pub(super) struct Index(HashMap<(String, String, String), BTreeMap<String, usize>>);

impl Index {
    pub fn of(entries: &[Entry<'_>]) -> Self {
        let mut index: HashMap<_, BTreeMap<_, _>> = HashMap::new();
        for (position, Entry { manifest, .. }) in entries.iter().enumerate() {
            let key = (manifest.gvk().group.to_owned(), manifest.gvk().kind.to_owned(), manifest.namespace.clone());
            index.entry(key).or_default().insert(manifest.name().to_owned(), position);
        }
        Self(index)
    }

    fn of_kind(&self, group: &str, kind: &str, namespace: &str) -> Option<&BTreeMap<String, usize>> {
        self.0.get(&(group.to_owned(), kind.to_owned(), namespace.to_owned()))
    }

    pub fn named(&self, group: &str, kind: &str, namespace: &str, name: &str) -> Option<usize> {
        self.of_kind(group, kind, namespace)?.get(name).copied()
    }

    fn resolve(&self, dependency: &Dependency, entries: &[Entry<'_>]) -> Vec<usize> {
        let Some(by_name) = self.of_kind(dependency.group(), &dependency.kind, &dependency.namespace) else {
            return Vec::new();
        };
        match &dependency.target {
            Target::Name(name) => by_name.get(name).copied().into_iter().collect(),
            Target::LabelSelector(selector) => {
                let is_selected = |at: &usize| {
                    entries.get(*at).is_some_and(|entry| selector.matches(|key| entry.manifest.label(key)))
                };
                by_name.values().copied().filter(is_selected).collect()
            }
        }
    }
}

/// Takes each object's dependencies along. Karmada reads them from the template, and follows only one step.
pub(super) fn follow(entries: &mut [Entry<'_>], index: &Index) {
    let leaders = entries.iter().filter(|entry| entry.planned.dependencies_follow && !entry.scheduled.is_empty());
    let mut followers = Vec::new();
    for leader in leaders {
        let found = leader.planned.dependencies.iter().flat_map(|dependency| index.resolve(dependency, entries));
        let is_sure = leader.planned.placement == Certainty::Known;
        let has_shares = leader.footprint.replicas.as_ref().is_some_and(|replicas| replicas.count > 0);
        followers
            .extend(found.map(|position| (position, leader.scheduled.clone(), leader.manifest, is_sure, has_shares)));
    }
    let mut unsure = BTreeSet::new();
    for (position, reach, leader, is_sure, has_shares) in followers {
        let Some(follower) = entries.get_mut(position) else { continue };
        follower.reach.extend(&reach);
        if has_shares && is_revised_at_zero(follower) {
            let message =
                format!("its count is 0, but it follows {leader}, and Karmada runs it with that one's shares");
            follower.planned.warn(Code::ShareBorrowed, message);
        }
        unsure.extend((!is_sure).then_some(position));
        if follower.planned.placement == Certainty::NotPropagated {
            (follower.planned.placement, follower.planned.reason) =
                (Certainty::Follows, Some(format!("{leader} depends on it")));
        }
    }
    for (position, entry) in entries.iter_mut().enumerate() {
        show_reach(entry, !unsure.contains(&position));
    }
}

/// Whether Karmada writes shares into a template of 0, which Dragoman would not. Only a policy of its own gets an object
/// counted, and only requirements make a count of 0 a workload's.
fn is_revised_at_zero(entry: &Entry<'_>) -> bool {
    let is_at_zero = entry.footprint.replicas.as_ref().is_some_and(|replicas| replicas.count == 0);
    is_at_zero
        && entry.policy.is_some()
        && entry.demand().has_shares
        && BuiltIn::share_field(entry.manifest.gvk()).is_some()
}

/// Adds the clusters into which an object only follows. What a workload gets there is its leader's share.
fn show_reach(Entry { reach, scheduled, planned, .. }: &mut Entry<'_>, is_sure: bool) {
    let further = reach.clusters.difference(&scheduled.clusters).cloned();
    if is_sure && planned.replicas.is_none() && planned.placement != Certainty::Unknown {
        planned.clusters.extend(further.map(|name| Share { name, weight: 1, ..Share::default() }));
        planned.clusters.sort_by(|a, b| a.name.cmp(&b.name));
    } else {
        planned.candidates.extend(further);
    }
}

/// Warns of each object that another needs in a member, and that would not be there.
pub(super) fn review(entries: &mut [Entry<'_>], index: &Index) {
    let secrets = entries.iter().enumerate().flat_map(|(position, entry)| {
        produced::secrets(entry.manifest)
            .into_iter()
            .map(move |name| ((entry.manifest.namespace.clone(), name), position))
    });
    let producers: HashMap<_, _> = secrets.collect();
    let warnings = |entry: &Entry<'_>| {
        let needs = needs(entry);
        let judged = needs.iter().filter_map(|(dependency, need)| {
            let Target::Name(name) = &dependency.target else { return None };
            let producer =
                || producers.get(&(dependency.namespace.clone(), name.clone())).filter(|_| dependency.kind == "Secret");
            let supplier = index.resolve(dependency, entries).first().or_else(producer).and_then(|at| entries.get(*at));
            match supplier {
                None if need.is_optional || dependency.kind == "ConfigMap" && name == ROOT_CA => None,
                None => Some(Warning::new(Code::DependencyMissing, format!("{dependency} is not in the input"))),
                Some(supplier) => left_behind(entry, dependency, &need.reach, supplier)
                    .or_else(|| only_follows(entry, dependency, &need.reach, supplier)),
            }
        });
        judged.collect::<Vec<_>>()
    };
    let all: Vec<_> = entries.iter().map(warnings).collect();
    entries.iter_mut().zip(all).for_each(|(entry, warnings)| entry.planned.warnings.extend(warnings));
}

/// The hazards of a dependency that no policy of its own takes to these clusters, as none does in an input without policies.
fn only_follows(entry: &Entry<'_>, dependency: &Dependency, needed: &Reach, supplier: &Entry<'_>) -> Option<Warning> {
    let is_placed =
        supplier.policy.is_some() && needed.clusters.iter().all(|cluster| supplier.scheduled.may_have(cluster));
    let handler = entry.handler.filter(|_| !is_placed)?;
    let is_assumed = entry.policy.is_none() && !entry.scheduled.is_empty();
    hazards::arrives_late(handler, dependency, &dependency.to_string())
        .or_else(|| hazards::second_step(handler, dependency).filter(|_| is_assumed))
}

struct Need {
    reach: Reach,
    is_optional: bool,
}

/// What an object's copies refer to, and where. An override may have changed that.
fn needs(entry: &Entry<'_>) -> BTreeMap<Dependency, Need> {
    let mut needs = BTreeMap::new();
    let mut add = |own: Option<&Dependencies>, reach: &Reach| {
        let Some(Dependencies { followed, optional, .. }) = own.or(entry.footprint.dependencies.as_ref()) else {
            return;
        };
        for dependency in followed.iter().filter(|_| !reach.is_empty()) {
            let need = needs.entry(dependency.clone()).or_insert(Need { reach: Reach::default(), is_optional: true });
            need.reach.extend(reach);
            need.is_optional &= optional.contains(dependency);
        }
    };
    let mut unchanged = entry.reach.clone();
    for (cluster, copy) in &entry.overridden {
        add(
            copy.dependencies.as_deref(),
            &Reach { clusters: unchanged.clusters.take(cluster).into_iter().collect(), is_open: false },
        );
    }
    add(None, &unchanged);
    let pulling = pull_secrets(entry.manifest).filter(|_| !entry.reach.is_empty());
    needs.extend(pulling.map(|secret| (secret, Need { reach: entry.reach.clone(), is_optional: false })));
    needs
}

/// A ServiceAccount's pods need these, though no interpreter names them.
fn pull_secrets(account: &Manifest) -> impl Iterator<Item = Dependency> {
    let listed = account.gvk().is("", "ServiceAccount").then(|| account.at("/imagePullSecrets")?.as_array().cloned());
    listed.flatten().into_iter().flatten().filter_map(|secret| Some(secret["name"].as_str()?.to_owned())).map(|name| {
        Dependency {
            api_version: "v1".to_owned(),
            kind: "Secret".to_owned(),
            namespace: account.namespace.clone(),
            target: Target::Name(name),
        }
    })
}

/// `supplier` is the dependency itself, or the object that produces it.
fn left_behind(entry: &Entry<'_>, dependency: &Dependency, needed: &Reach, supplier: &Entry<'_>) -> Option<Warning> {
    let lacking: Vec<_> =
        needed.clusters.iter().map(String::as_str).filter(|cluster| !supplier.reach.may_have(cluster)).collect();
    if lacking.is_empty() && !supplier.reach.is_empty() {
        return None;
    }
    let clusters = if lacking.is_empty() { "its clusters".to_owned() } else { list_clusters(lacking.iter().copied()) };
    let only_follows = entry.scheduled.is_empty() || lacking.iter().any(|cluster| !entry.scheduled.may_have(cluster));
    let warning = |cause: &str| {
        Warning::new(Code::DependencyNotFollowing, format!("{dependency} does not reach {clusters}, since {cause}"))
    };
    Some(if supplier.manifest.gvk().kind != dependency.kind {
        Warning {
            remedy: "give what makes it a Duplicated policy that has those clusters",
            ..warning(&format!("{}, which makes it, does not", supplier.manifest))
        }
    } else if entry.planned.kind == "ServiceAccount" {
        warning("Karmada does not follow a ServiceAccount's pull secrets")
    } else if !entry.planned.dependencies.contains(dependency) {
        warning("only an override names it")
    } else if only_follows {
        warning("Karmada does not follow a dependency's own")
    } else {
        Warning {
            remedy: "add `propagateDeps: true` to the policy",
            ..warning("the policy does not propagate dependencies")
        }
    })
}
