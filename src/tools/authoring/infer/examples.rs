//! Objects that work, each with what it owns.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value;

use super::{
    meaning::{self, Meaning},
    place::{Words, mentions, stands_for},
    pods::HELPERS,
    spec::is_spec,
};
use crate::{
    error::counted,
    gvk::Gvk,
    json::{Path, Step},
    tools::{authoring::crd::Crd, karmada::seen::Seen},
};

/// How many owners may lie between an example and what it makes, as a Deployment and its ReplicaSet do.
const MAX_OWNERS: usize = 4;

pub(super) const WORKLOADS: [&str; 3] = ["Pod", "Deployment", "StatefulSet"];

#[derive(Clone)]
pub(super) struct Example<'a> {
    pub object: &'a Value,
    pub sent: Option<Value>,
    /// What it owns, directly or not.
    pub owned: Vec<&'a Value>,
    /// The other objects of its namespace.
    pub beside: Vec<&'a Value>,
    /// What it runs, going by its pods or else by its workloads.
    pub sorts: Vec<Sort<'a>>,
    /// What it runs besides, once on each node, so that no count decides how many.
    pub daemons: Vec<Sort<'a>>,
    /// Each field of its spec, with `*` for a list's items.
    pub fields: Vec<(Path, &'a Value)>,
}

/// The pods that have the same containers, and the same kind of owner.
#[derive(Clone)]
pub(super) struct Sort<'a> {
    pub spec: &'a Value,
    pub owner_kind: &'a str,
    /// How many of them each owner has, and the spec of one.
    owners: BTreeMap<Option<&'a str>, (i64, &'a Value)>,
}

/// The objects of the CRD's kind that serve, as far as can be told. A note says why any other is left out.
pub(super) fn gather<'a>(crd: &Crd<'_>, seen: &'a [Seen], notes: &mut Vec<String>) -> Vec<Example<'a>> {
    let (mut examples, mut left_out) = (Vec::new(), BTreeMap::<_, usize>::new());
    for one in seen.iter().filter(|one| gvk(&one.object).is(crd.group, crd.kind)) {
        // A cluster-scoped object runs its pods in some namespace.
        let place =
            |other: &'a Seen| (&other.cluster, crd.is_namespaced.then(|| &other.object["metadata"]["namespace"]));
        let others = seen.iter().filter(|other| place(other) == place(one) && !std::ptr::eq(*other, one));
        let example = Example::among(one, others.map(|other| &other.object).collect());
        let is_served = crd.versions.iter().any(|version| version.name == example.version());
        match example.doubt().or((!is_served).then_some("the CRD does not serve its version")) {
            Some(doubt) => *left_out.entry(doubt).or_default() += 1,
            None => examples.push(example),
        }
    }
    notes
        .extend(left_out.iter().map(|(doubt, count)| format!("Left out {}, since {doubt}", counted(*count, crd.kind))));
    examples
}

impl<'a> Sort<'a> {
    pub fn count(&self) -> i64 {
        self.owners.values().map(|(count, _)| *count).fold(0, i64::saturating_add)
    }

    /// One owner's may be all that count, as where another has an arbiter with the same containers.
    pub fn numbers(&self, count: i64) -> bool {
        self.count() == count || self.owners.values().any(|(of_one, _)| *of_one == count)
    }

    /// So many of them.
    pub fn numbering(&self, count: i64) -> Self {
        Self { owners: [(None, (count, self.spec))].into(), ..*self }
    }

    /// Split by what the containers request.
    pub fn by_size(&self) -> Vec<Self> {
        let mut sizes = indexmap::IndexMap::new();
        for (owner, (count, spec)) in &self.owners {
            let size: Vec<_> = items(&spec["containers"]).map(|container| container["resources"].to_string()).collect();
            let sort = sizes.entry(size).or_insert(Self { spec, owners: BTreeMap::new(), ..*self });
            sort.owners.insert(*owner, (*count, spec));
        }
        sizes.into_values().collect()
    }

    /// Whether its main container or one of its owners has this in its name.
    pub fn is_called(&self, part: &str) -> bool {
        let mut names = self.owners.keys().flatten().copied().chain(self.names().take(1));
        names.any(|name| mentions(&name.replace('-', ""), &[&part.to_lowercase().replace(['-', '_'], "")]))
    }

    pub fn is_a_helper(&self) -> bool {
        self.names().take(1).any(|name| mentions(name, &HELPERS))
    }

    /// The containers that run for as long as the pod does.
    pub fn containers(&self) -> impl Iterator<Item = &'a Value> + use<'a> {
        let sidecars = items(&self.spec["initContainers"]).filter(|it| it["restartPolicy"] == "Always");
        items(&self.spec["containers"]).chain(sidecars)
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.containers().filter_map(|container| container["name"].as_str())
    }
}

impl<'a> Example<'a> {
    fn among(seen: &'a Seen, others: Vec<&'a Value>) -> Self {
        let by_name: HashMap<_, _> = others.iter().map(|other| (identity(other), *other)).collect();
        let (owned, beside) = others
            .iter()
            .partition(|other| is_owned(other, &seen.object, &by_name, MAX_OWNERS) || is_run_for(other, &seen.object));
        let applied =
            seen.object["metadata"]["annotations"]["kubectl.kubernetes.io/last-applied-configuration"].as_str();
        let sent = seen.sent.clone().or_else(|| serde_json::from_str(applied?).ok());
        let example = Self { sent, owned, beside, ..Self::bare(&seen.object, is_spec) };
        let (daemons, sorts) = example.sorted_pods().into_iter().partition(|sort| sort.owner_kind == "DaemonSet");
        Self { sorts, daemons, ..example }
    }

    /// One part of an example, which `object` has as its `item`.
    pub fn of_item(object: &'a Value, sorts: Vec<Sort<'a>>) -> Self {
        Self { sorts, ..Self::bare(object, |name| name == "item") }
    }

    fn bare(object: &'a Value, is_wanted: fn(&str) -> bool) -> Self {
        let fields = fields(object, is_wanted);
        Self {
            object,
            sent: None,
            owned: Vec::new(),
            beside: Vec::new(),
            sorts: Vec::new(),
            daemons: Vec::new(),
            fields,
        }
    }

    pub fn name(&self) -> &'a str {
        identity(self.object).1.unwrap_or_default()
    }

    pub fn version(&self) -> &'a str {
        gvk(self.object).version
    }

    pub fn at(&self, path: &Path) -> &'a Value {
        self.object.pointer(&path.to_pointer()).unwrap_or(&Value::Null)
    }

    /// The objects at a path of the schema.
    pub fn each(&self, path: &Path) -> impl Iterator<Item = &'a Value> {
        self.fields.iter().filter(|(at, field)| field.is_object() && stands_for(path, at)).map(|(_, field)| *field)
    }

    pub fn has_status(&self) -> bool {
        self.object["status"].as_object().is_some_and(|status| !status.is_empty())
    }

    /// The state of one of its conditions, or nothing.
    pub fn condition(&self, name: &str) -> &'a str {
        state(&self.object["status"], name)
    }

    fn of_kind(&self, kinds: &'static [&str]) -> impl Iterator<Item = &'a Value> {
        self.owned.iter().copied().filter(|owned| kinds.iter().any(|kind| owned["kind"] == *kind))
    }

    fn pods(&self) -> impl Iterator<Item = &'a Value> {
        let has_ended = |pod: &Value| ["Succeeded", "Failed"].iter().any(|phase| pod["status"]["phase"] == *phase);
        self.of_kind(&["Pod"]).filter(move |pod| !has_ended(pod) && pod["metadata"]["deletionTimestamp"].is_null())
    }

    fn sorted_pods(&self) -> Vec<Sort<'a>> {
        let mut pods: Vec<_> =
            self.pods().map(|pod| (&pod["spec"], 1, owners(pod).next().unwrap_or_default())).collect();
        if pods.is_empty() {
            pods.extend(self.of_kind(&["Deployment", "StatefulSet"]).map(|workload| {
                let spec = &workload["spec"];
                (&spec["template"]["spec"], spec["replicas"].as_i64().unwrap_or(1), identity(workload))
            }));
        }
        let mut sorts = indexmap::IndexMap::new();
        for (spec, count, (kind, owner)) in pods.into_iter().filter(|(_, count, _)| *count > 0) {
            let names: Vec<_> = items(&spec["containers"]).map(|container| container["name"].as_str()).collect();
            let sort = sorts.entry((kind, names)).or_insert(Sort {
                spec,
                owner_kind: kind.unwrap_or_default(),
                owners: BTreeMap::new(),
            });
            let (of_owner, _) = sort.owners.entry(owner).or_insert((0, spec));
            *of_owner = of_owner.saturating_add(count);
        }
        sorts.into_values().collect()
    }

    /// Whether its spec leaves the number of its pods to an autoscaler.
    pub fn is_autoscaled(&self) -> bool {
        self.fields.iter().any(|(path, value)| {
            let name = Words::of_field(path);
            let is_on =
                *value == true || value.as_object().is_some_and(|it| !it.is_empty() && value["enabled"] != false);
            is_on && name.has(&["autoscaling", "autoscaler", "hpa"]) && !name.has(&["disable", "disabled"])
        })
    }

    pub fn has_storage(&self) -> bool {
        let has_claim =
            |sort: &Sort<'_>| items(&sort.spec["volumes"]).any(|volume| volume["persistentVolumeClaim"].is_object());
        self.sorts.iter().any(has_claim)
            || self.of_kind(&["StatefulSet"]).any(|set| items(&set["spec"]["volumeClaimTemplates"]).next().is_some())
    }

    /// Why it cannot be taken to serve.
    fn doubt(&self) -> Option<&'static str> {
        let has_bad_phase = self.object["status"].as_object().into_iter().flatten().any(|(name, value)| {
            Words::of(name).ends_with(&meaning::FIELDS)
                && value.as_str().is_some_and(|phase| Meaning::of(phase) <= Meaning::Starting)
        });
        let says_so = has_bad_phase
            || ["Ready", "Available", "Succeeded"].iter().any(|name| self.condition(name) == "False")
            || ["Failed", "Stalled", "NotReady"].iter().any(|name| self.condition(name) == "True");
        let waits = |pod: &Value| pod["status"]["phase"] == "Pending" || state(&pod["status"], "Ready") == "False";
        [
            (!self.object["metadata"]["deletionTimestamp"].is_null(), "it is being deleted"),
            (self.fields.is_empty() && !self.has_status(), "only its metadata was given"),
            (self.object["spec"]["suspend"] == true, "it is suspended"),
            (says_so, "its status says that it does not serve"),
            (self.pods().any(waits), "one of its pods is not ready"),
        ]
        .into_iter()
        .find_map(|(applies, doubt)| applies.then_some(doubt))
    }
}

fn fields(object: &Value, is_wanted: fn(&str) -> bool) -> Vec<(Path, &Value)> {
    let parts = object.as_object().into_iter().flatten().filter(|(name, _)| is_wanted(name));
    let (mut found, mut pending) =
        (Vec::new(), Vec::from_iter(parts.map(|(name, part)| (Path::default().join(name), part))));
    while let Some((path, value)) = pending.pop() {
        pending.extend(value.as_object().into_iter().flatten().map(|(key, field)| (path.join(key), field)));
        pending.extend(items(value).map(|item| (path.then(Step::Every), item)));
        found.push((path, value));
    }
    found
}

type Identity<'a> = (Option<&'a str>, Option<&'a str>);

pub(super) fn identity(object: &Value) -> Identity<'_> {
    (object["kind"].as_str(), object["metadata"]["name"].as_str())
}

pub(super) fn owners(object: &Value) -> impl Iterator<Item = Identity<'_>> {
    items(&object["metadata"]["ownerReferences"]).map(|owner| (owner["kind"].as_str(), owner["name"].as_str()))
}

/// Where a pod's owner was not seen, a label with the example's name tells whose it is.
fn is_owned(object: &Value, example: &Value, others: &HashMap<Identity<'_>, &Value>, steps: usize) -> bool {
    let name = &example["metadata"]["name"];
    let is_labelled =
        || object["metadata"]["labels"].as_object().is_some_and(|labels| labels.values().any(|it| it == name));
    owners(object).any(|owner| {
        owner == identity(example)
            || match others.get(&owner) {
                Some(owner) => steps > 0 && is_owned(owner, example, others, steps - 1),
                None => object["kind"] == "Pod" && is_labelled(),
            }
    })
}

/// An owner cannot be in another namespace or cluster, so some operators say in a label whose a workload is.
fn is_run_for(workload: &Value, example: &Value) -> bool {
    let mut labels = workload["metadata"]["labels"].as_object().into_iter().flatten();
    WORKLOADS.contains(&gvk(workload).kind)
        && labels.any(|(key, value)| {
            *value == example["metadata"]["name"] && key.split('/').next() == Some(gvk(example).group)
        })
}

pub(super) fn gvk(object: &Value) -> Gvk<'_> {
    Gvk::new(object["apiVersion"].as_str().unwrap_or_default(), object["kind"].as_str().unwrap_or_default())
}

pub(super) fn types(status: &Value) -> impl Iterator<Item = &str> {
    items(&status["conditions"]).filter_map(|condition| condition["type"].as_str())
}

pub(super) fn state<'v>(status: &'v Value, name: &str) -> &'v str {
    let condition = items(&status["conditions"]).find(|condition| condition["type"] == name);
    condition.and_then(|condition| condition["status"].as_str()).unwrap_or_default()
}

pub(super) fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
