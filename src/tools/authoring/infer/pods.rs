//! Pods and claim templates, and which of the pods is a replica.

use std::iter::successors;

use super::{
    place::{Read, SchemaPlace, Words},
    references::{References, reads_as_container},
    replica::{Container, Flat, Pod, Replica},
    text::{Text, optional},
};
use crate::{
    json::{Path, Step},
    tools::authoring::crd::Schema,
};

/// What the shared rules read of a pod spec.
const POD_FIELDS: [&str; 8] = [
    "containers",
    "initContainers",
    "ephemeralContainers",
    "volumes",
    "imagePullSecrets",
    "serviceAccountName",
    "serviceAccount",
    "resourceClaims",
];

/// What lies within these changes a pod that is described elsewhere.
const CHANGES: [&str; 6] = ["override", "overrides", "patch", "patches", "action", "actions"];
/// A template with one of these words in its name is of something else than a pod.
const OTHER_TEMPLATES: [&str; 11] =
    ["service", "ingress", "route", "secret", "claim", "pvc", "volume", "budget", "deployment", "stateful", "job"];
/// Objects in which operators group the settings of their pods.
const GROUPINGS: [&str; 8] =
    ["pod", "template", "deployment", "workload", "kubernetes", "affinity", "scheduling", "placement"];
/// Work that runs beside the replicas, in pods of its own.
pub(super) const HELPERS: [&str; 14] = [
    "backup",
    "restore",
    "job",
    "cron",
    "hook",
    "init",
    "migration",
    "test",
    "exporter",
    "metrics",
    "monitoring",
    "proxy",
    "arbiter",
    "agent",
];
/// The last words of fields that may count pods.
pub(super) const COUNT_ENDINGS: [&str; 9] =
    ["replicas", "count", "size", "members", "instances", "nodes", "parallelism", "workers", "servers"];
pub(super) const DISABLING: [&str; 2] = ["disable", "disabled"];
const SIDECARS: [&str; 5] = ["containers", "sidecars", "sidecarContainers", "extraContainers", "additionalContainers"];

#[derive(Default)]
pub(super) struct Pods {
    found: Vec<Pod>,
    claim_templates: Vec<Path>,
    /// The whole numbers that are named like a count.
    pub counts: Vec<Path>,
    /// The fields outside lists that have the shape of a container's `resources`.
    pub resources: Vec<Path>,
    /// The flags outside lists that turn something off.
    pub disablers: Vec<Path>,
    pub has_storage: bool,
    /// Whether anything in the spec speaks of pods.
    pub are_likely: bool,
}

impl Pods {
    /// Records the field if it is a pod, a count or a claim template.
    pub fn add(&mut self, place: &SchemaPlace<'_>) -> Option<Read> {
        let (schema, name) = (place.schema, &place.name);
        self.are_likely |= ["image", "resources", "nodeSelector", "tolerations"].iter().any(|field| schema.has(field));
        self.has_storage |= schema.is("object") && name.has(&["storage", "persistence"]);
        self.counts.extend((schema.is("integer") && name.ends_with(&COUNT_ENDINGS)).then(|| place.path.clone()));
        if place.path.keys().is_some() {
            let is_open_to_them = schema.is_opaque() && name.0 == ["resources"];
            let are_resources = schema.has("requests") && schema.has("limits") && !schema.has("replicas");
            self.resources.extend((are_resources || is_open_to_them).then(|| place.path.clone()));
            self.disablers.extend((schema.is("boolean") && name.has(&DISABLING)).then(|| place.path.clone()));
        }
        if is_claim_template(schema, name) {
            self.has_storage = true;
            self.claim_templates.push(place.path.clone());
            // It may offer an existing claim in place of a new one.
            let names_one = schema.has("claimName") || schema.has("existingClaim");
            return Some(if names_one { Read::Fields(&["spec", "dataSource", "dataSourceRef"]) } else { Read::Whole });
        }
        if self.found.iter().any(|pod| pod.spec() == place.path) {
            return Some(Read::Fields(&POD_FIELDS));
        }
        let has_other_fields =
            schema.is_opaque() && schema.properties().any(|(name, _)| !["metadata", "spec"].contains(&name));
        let is_unspelt =
            !has_other_fields && (schema.is_open() && !schema.has("spec") || schema.property("spec").is_opaque());
        let is_template = is_pod_spec(schema.property("spec"))
            || is_unspelt && name.ends_with(&["template"]) && !name.has(&OTHER_TEMPLATES);
        let is_spec = is_pod_spec(schema) || schema.is_opaque() && name.0 == ["pod", "spec"];
        if !is_template && !is_spec {
            return None;
        }
        let has_only_sidecars = !is_template && schema.has("image") && !schema.requires("containers");
        let may_be_replica = place.path.keys().is_some() && !place.lies_within(&CHANGES) && !has_only_sidecars;
        self.are_likely = true;
        self.found.push(Pod { path: place.path.clone(), is_template, may_be_replica });
        Some(Read::Fields(if is_template { &[] } else { &POD_FIELDS }))
    }

    /// What the schema points to. `holder` is the object that has the count.
    pub fn likeliest(&self, root: Schema<'_>, holder: &Path) -> Replica {
        let flat = Some(flat_pod(root, holder)).filter(|flat| !flat.containers.is_empty());
        let within = |pod: &&Pod| pod.may_be_replica && pod.path.steps().starts_with(holder.steps());
        let candidates: Vec<_> = self.found.iter().filter(within).collect();
        let is_usual = |pod: &&&Pod| {
            ["template", "podTemplate", "podTemplateSpec", "podSpec"].iter().any(|name| pod.path == holder.join(name))
        };
        let chosen = match candidates.as_slice() {
            [only] if flat.is_none() && !is_for_a_helper(&only.path, holder) => Some(only),
            _ => candidates.iter().find(is_usual),
        };
        match (chosen, flat) {
            (None, None) if candidates.is_empty() => Replica::default(),
            (None, None) => Replica {
                candidates: candidates.into_iter().map(Pod::spec).collect(),
                ..Replica::unknown(
                    "Any of these pods may be a replica. Until you choose, Karmada takes it to need nothing.",
                )
            },
            (pod, flat) => Replica {
                pod: pod.copied().cloned(),
                flat,
                ..Replica::unknown("The schema says that a replica's pod is made from this.")
            },
        }
    }

    /// Those that are not in a list.
    pub fn single(&self) -> impl Iterator<Item = &Pod> {
        self.found.iter().filter(|pod| pod.path.keys().is_some())
    }

    /// The other pods give only dependencies.
    pub fn write_rest(&self, replica: &Replica, references: &mut References, text: &mut Text) {
        let others = self.found.iter().filter(|pod| replica.pod.as_ref().is_none_or(|own| own.path != pod.path));
        others.for_each(|pod| references.add_part("PodSpec", pod.spec()));
        text.list("claimTemplates", &self.claim_templates);
    }
}

/// Whether the way from the count to a pod leads through a helper, as in `backup.podTemplate`.
fn is_for_a_helper(pod: &Path, holder: &Path) -> bool {
    let mut way = pod.steps().iter().skip(holder.steps().len()).filter_map(Step::key).map(Words::of);
    way.any(|name| name.has(&HELPERS))
}

/// It has a container only if there are `resources` that can only be those of the replica's own.
pub(super) fn flat_pod(root: Schema<'_>, holder: &Path) -> Flat {
    let levels = successors(Some(vec![SchemaPlace::new(holder.clone(), root.at(holder))]), |outer| {
        let inner = outer.iter().flat_map(SchemaPlace::fields).map(|(_, field)| field);
        Some(inner.filter(|field| field.name.starts_with(&GROUPINGS) && !field.name.has(&CHANGES)).collect())
    });
    // A true pod spec's own `resources` are those of all its containers.
    let groups: Vec<_> = levels.take(3).flatten().filter(|group| !group.schema.requires("containers")).collect();
    // A schema may offer one setting in two places, of which the operator reads the one that its users set.
    let find = |name: &str, fits: fn(Schema<'_>) -> bool| {
        let fields = groups.iter().map(|group| group.field(name)).filter(|field| fits(field.schema));
        fields.map(|field| optional(&field.path)).reduce(|first, next| format!("{first}.or({next})"))
    };
    let resources = find("resources", |field| field.has("requests") || field.is("object") && field.is_opaque());
    let are_containers: fn(Schema<'_>) -> bool = |list| list.is("array") && reads_as_container(list.entry());
    let sidecars = SIDECARS.iter().filter_map(|name| find(name, are_containers)).collect();
    let mut entries = Vec::new();
    for (name, found) in [
        ("initContainers", find("initContainers", are_containers)),
        ("nodeSelector", find("nodeSelector", |field| field.is("object") && field.entry().is("string"))),
        ("tolerations", find("tolerations", |field| field.entry().has("effect") || field.entry().is_opaque())),
        ("affinity", find("affinity", |field| field.has("nodeAffinity") || field.is_opaque())),
        ("priorityClassName", find("priorityClassName", |field| field.is("string"))),
    ] {
        entries.extend(found.map(|field| format!("?'{name}': {field}")));
    }
    let containers = resources.map(|source| Container { source: Some(source), ..Container::default() });
    Flat { containers: containers.into_iter().collect(), sidecars, entries }
}

/// Whether the shared rules can read it as a pod spec.
fn is_pod_spec(schema: Schema<'_>) -> bool {
    // A field may have no schema at all, as a Rollout's `volumes` has not.
    let is_list_of_objects = |name| {
        let field = schema.property(name);
        field.text("type").is_empty() || field.is("array") && !field.entry().is("string")
    };
    schema.property("containers").is("array")
        && reads_as_container(schema.property("containers").entry())
        && ["imagePullSecrets", "volumes", "initContainers"].into_iter().all(is_list_of_objects)
}

fn is_claim_template(schema: Schema<'_>, name: &Words) -> bool {
    let is_claim_spec = |spec: Schema<'_>| spec.has("accessModes") && spec.has("resources");
    is_claim_spec(schema)
        || is_claim_spec(schema.property("spec"))
        || !schema.is("string") && name.has(&["claim", "pvc"]) && name.ends_with(&["template", "templates"])
}
