//! Services that are copied to members in which none of their pods run.

use super::{dependencies::Index, entry::Entry, workloads::Workloads};
use crate::{
    review::Code,
    rules::{conditions::list_clusters, selector::LabelSelector},
};

pub(super) fn review(entries: &mut [Entry<'_>], workloads: &Workloads, index: &Index) {
    let messages: Vec<_> = entries.iter().map(|entry| judge(entry, entries, workloads, index)).collect();
    for (entry, message) in entries.iter_mut().zip(messages) {
        message.into_iter().for_each(|message| entry.planned.warn(Code::ServiceWithoutPods, message));
    }
}

fn judge(service: &Entry<'_>, entries: &[Entry<'_>], workloads: &Workloads, index: &Index) -> Option<String> {
    let manifest = Some(service.manifest).filter(|manifest| manifest.gvk().is("", "Service"))?;
    // A MultiClusterService brings the other members' endpoints.
    let spans_clusters =
        index.named("networking.karmada.io", "MultiClusterService", &manifest.namespace, manifest.name());
    if spans_clusters.is_some() || manifest.text("/spec/type") == "ExternalName" {
        return None;
    }
    let stated = manifest.at("/spec/selector")?;
    let selector = LabelSelector { match_labels: serde_json::from_value(stated.clone()).ok()?, ..Default::default() };
    if selector.match_labels.is_empty() {
        return None;
    }
    let mut backends = workloads.selected(&manifest.namespace, &selector, entries);
    // One that is scaled to nothing has no pods on purpose.
    backends.retain(|backend| backend.planned.replicas != Some(0));
    let first = backends.first()?;

    let clusters = service.planned.clusters.iter().map(|share| share.name.as_str());
    let clusters =
        clusters.filter_map(|cluster| Some((cluster, backends.iter().map(|backend| pods(backend, cluster)).max()?)));
    let clusters: Vec<_> = clusters
        .filter(|(cluster, pods)| {
            *pods != Pods::Some && service.copy_in(cluster).pointer("/spec/selector") == Some(&stated)
        })
        .collect();
    let worst = clusters.iter().map(|(_, pods)| *pods).min()?;
    let bare = list_clusters(clusters.iter().filter(|(_, pods)| *pods == worst).map(|(cluster, _)| *cluster));
    Some(match worst {
        Pods::None => format!("it has no pods in {bare}, where {} does not run", first.manifest),
        _ => format!("a tie decides which of {bare} get no pods of {}", first.manifest),
    })
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Pods {
    None,
    DependOnTie,
    /// Also where the shares are not known.
    Some,
}

fn pods(Entry { planned, reach, .. }: &Entry<'_>, cluster: &str) -> Pods {
    let share = planned.clusters.iter().find(|share| share.name == cluster).filter(|_| planned.replicas.is_some());
    match share.map(|share| (share.replicas, share.or_replicas)) {
        _ if !reach.may_have(cluster) => Pods::None,
        Some((0, None)) => Pods::None,
        Some((0, _) | (_, Some(0))) => Pods::DependOnTie,
        _ => Pods::Some,
    }
}
