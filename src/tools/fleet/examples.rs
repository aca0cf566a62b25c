//! The members' copies of one kind, with what lies beside them, for a profile to be learnt from.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{
    api::{Api, Detail},
    diff::{Observed, Sight},
    manifests,
    propagated::Fleet,
    source::{Source, SourceError},
};
use crate::tools::karmada::seen::Seen;

/// Enough to learn from. Each further namespace costs a list of every kind below.
const MAX_OBJECTS: usize = 12;
/// What an operator makes, or its objects name. Of those that may hold secrets, only the metadata is asked for.
const BESIDE: [(&str, &str, Detail); 9] = [
    ("v1", "Pod", Detail::Whole),
    ("apps/v1", "Deployment", Detail::Whole),
    ("apps/v1", "StatefulSet", Detail::Whole),
    ("apps/v1", "ReplicaSet", Detail::Metadata),
    ("v1", "Secret", Detail::Metadata),
    ("v1", "ConfigMap", Detail::Metadata),
    ("v1", "Service", Detail::Metadata),
    ("v1", "ServiceAccount", Detail::Metadata),
    ("v1", "PersistentVolumeClaim", Detail::Metadata),
];

#[derive(Default)]
pub(crate) struct Sightings {
    pub objects: Vec<Seen>,
    /// What could not be read.
    pub obstacles: BTreeSet<String>,
}

fn text<'v>(object: &'v Value, pointer: &str) -> &'v str {
    object.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
}

/// The `apiVersion` and the kind of whatever the CRD's objects may name: the same project defines it, and the CRD speaks
/// of it.
fn kinds_named_by(api: &Api, crd: &Value) -> Result<Vec<(String, String)>, SourceError> {
    let project = |crd: &Value| text(crd, "/spec/group").rsplit('.').take(2).map(str::to_owned).collect::<Vec<_>>();
    let schemas = crd["spec"]["versions"].to_string().to_lowercase().replace(' ', "");
    let may_be_named = |other: &Value| {
        other["spec"]["scope"] == "Namespaced"
            && other["metadata"]["name"] != crd["metadata"]["name"]
            && project(other) == project(crd)
            && schemas.contains(&text(other, "/spec/names/kind").to_lowercase())
    };
    let others = manifests::list(api, "apiextensions.k8s.io/v1", "CustomResourceDefinition", may_be_named)?;
    let served = others.iter().filter_map(|other| api.resolve(other.name()).ok());
    Ok(served.map(|served| (served.api_version, served.kind)).collect())
}

/// An empty namespace stands for all.
pub(crate) fn read(api: &Api, crd: &Value, namespace: &str) -> Result<Sightings, SourceError> {
    let (group, kind) = (text(crd, "/spec/group"), text(crd, "/spec/names/kind"));
    let fleet = Fleet::read(Source::Live(api), "", namespace, None)?;
    let bindings: Vec<_> = fleet.bindings_of(|gvk| gvk.is(group, kind)).into_iter().take(MAX_OBJECTS).collect();
    let works = fleet.works(bindings.iter().copied())?;
    let copies = bindings.iter().flat_map(|binding| {
        let works = binding.metadata.binding_id().and_then(|id| works.get(id));
        works.into_iter().flatten().map(|work| (binding.template(), work))
    });
    let observed = Observed::read(api, copies.clone().map(|(template, work)| (template, work.cluster())))?;

    let (mut found, mut places) = (Sightings::default(), BTreeSet::new());
    for (template, work) in copies {
        match observed.of(template, work.cluster()) {
            Sight::Present(copy) => {
                places.extend((!template.namespace.is_empty()).then_some((work.cluster(), &template.namespace)));
                found.objects.push(Seen {
                    cluster: work.cluster().to_owned(),
                    object: copy,
                    sent: Some(work.manifest()),
                });
            }
            Sight::Unread(reason) => {
                found.obstacles.insert(format!("the copies in {}: {reason}", work.cluster()));
            }
            Sight::Absent | Sight::NotSought => {}
        }
    }
    let named = kinds_named_by(api, crd)?;
    let named = named.iter().map(|(api_version, kind)| (api_version.as_str(), kind.as_str(), Detail::Metadata));
    for (cluster, namespace) in places {
        for (api_version, kind, detail) in BESIDE.into_iter().chain(named.clone()) {
            let Some(resource) = api.resource(api_version, kind)? else { continue };
            let listed = api.list(&resource.in_member(cluster), namespace, detail, |raw| {
                // A list's items have no kind, and an annotation may repeat a Secret's data.
                let mut object: Value = serde_json::from_str(raw.get())?;
                json_patch::merge(
                    &mut object,
                    &json!({"apiVersion": api_version, "kind": kind, "metadata": {"annotations": null}}),
                );
                found.objects.push(Seen { cluster: cluster.to_owned(), object, sent: None });
                Ok(())
            });
            found.obstacles.extend(listed.err().map(|_| format!("the {} in {cluster}", resource.name())));
        }
    }
    Ok(found)
}
