//! What the kind runs: the replicas of a count, components, or one pod.

use super::{
    components,
    count::{self, Count, FULL_COPY, own_pods},
    examples::Example,
    needs,
    place::Words,
    pods::Pods,
    replica::Replica,
    running::Running,
    text::Text,
};
use crate::{error::counted, json::Path, tools::authoring::crd::Schema};

/// Writes the count and what a replica needs, and gives the latter.
pub(super) fn write(
    root: Schema<'_>,
    pods: &Pods,
    count: Option<&Count>,
    examples: &[Example<'_>],
    text: &mut Text,
) -> Replica {
    // Without pods, nothing would tell that the parts lack those of the spec's own count.
    let is_stated = |count: &Count| {
        count.holder() == Path::dotted("spec") && examples.iter().any(|it| it.sorts.is_empty() && count.of(it) > 0)
    };
    let has_one_count = count.is_some_and(|count| count.basis.is_some() || is_stated(count));
    let parts = if has_one_count { None } else { components::find(root, pods, examples) };
    let needs = |holder: &Path, running| needs::find(root, pods, holder, &[], examples, running);
    text.gap();
    let replica = if let Some((parts, basis)) = parts {
        text.comment(&format!(
            "{basis} Where Karmada does not ask for components, it is told their total, and that each pod needs as \
             much as the largest. There is no one count to share out. {FULL_COPY}"
        ));
        text.line("replicas: {total: true}\ncomponents:");
        parts.iter().for_each(|part| part.write(text));
        Replica::default()
    } else if let Some(count) = count {
        let running = count.basis.as_ref().and_then(|_| Running::all(|example| count.of(example), examples));
        let replica = needs(&count.holder(), running);
        count::write(count, &replica, pods.has_storage || examples.iter().any(Example::has_storage), text);
        replica
    } else if is_one_pod(root, pods, examples) {
        let objects = counted(examples.len(), "object");
        text.comment(&format!("It has no count, and {objects} showed one pod each. {FULL_COPY}"));
        text.line("replicas: 1");
        needs(&Path::dotted("spec"), Running::all(|_| 1, examples))
    } else {
        text.comment(&format!("Nothing in it looks like a count. {FULL_COPY}"));
        Replica::default()
    };
    replica.write(text);
    replica
}

/// A Job's pod is there only for a while, and an open spec may have a count that no example sets.
fn is_one_pod(root: Schema<'_>, pods: &Pods, examples: &[Example<'_>]) -> bool {
    let runs_one = |example: &Example<'_>| {
        own_pods(example) == 1 && !example.is_autoscaled() && example.sorts.iter().all(|sort| sort.owner_kind != "Job")
    };
    !examples.is_empty()
        && examples.iter().all(runs_one)
        && !root.property("spec").is_open()
        && !pods.counts.iter().any(|path| Words::of_field(path).ends_with(&["replicas"]))
}
