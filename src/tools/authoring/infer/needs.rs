//! What a replica needs: for each container of the examples' pods, the place in the spec that explains its requests.

use std::iter::successors;

use indexmap::IndexSet;

use super::{
    container::made_by_the_operator,
    examples::Example,
    place::holder_of,
    pods::{Pods, flat_pod},
    replica::{Container, Flat, Pod, Replica},
    running::Running,
    sources,
    text::optional,
    trial::Trial,
};
use crate::{json::Path, rules::requirements::Resources, tools::authoring::crd::Schema};

/// `holder` is the object that has the fields of one replica, and `inherited` is where the spec around a part states
/// resources. `running` is known where pods bear the count out.
pub(super) fn find(
    root: Schema<'_>,
    pods: &Pods,
    holder: &Path,
    inherited: &[Path],
    examples: &[Example<'_>],
    running: Option<Vec<Running<'_>>>,
) -> Replica {
    let (likeliest, mut sources) = (pods.likeliest(root, holder), sources::all(examples));
    let Some(running) = running else {
        sources.retain(|path| path.steps().starts_with(holder.steps()));
        let is_usual =
            |path: &Path| 2 * examples.iter().filter(|example| !example.at(path).is_null()).count() > examples.len();
        sources.retain(is_usual);
        return match sources.as_slice() {
            [only] if likeliest.flat.is_none() => at_the_only_place(root, only, likeliest),
            [] if likeliest.flat.is_none() => amount_by_amount(root, holder, examples).unwrap_or(likeliest),
            _ => likeliest,
        };
    };
    sources.extend_from_slice(inherited);
    let learnt = explained(root, pods, &likeliest, &sources, &running);
    let examples: Vec<_> = running.iter().map(|running| running.example).collect();
    let predicted = Trial::requests(&learnt.lines(), &examples).unwrap_or_default();
    let holds = |claim: fn(&Running<'_>, &Resources) -> bool| {
        !predicted.is_empty() && running.iter().zip(&predicted).all(|(running, predicted)| claim(running, predicted))
    };
    match (
        holds(|running, it| is_within(it, &running.requests())),
        holds(|running, it| is_within(&running.steady(), it)),
    ) {
        (true, true) => Replica { basis: "This gives what the objects' pods request.".to_owned(), ..learnt },
        (true, false) if predicted.iter().any(|requests| !requests.is_empty()) => Replica {
            basis: "This gives a part of what the objects' pods request. Nothing in the spec explains the rest."
                .to_owned(),
            ..learnt
        },
        _ => Replica::unknown(
            "Nothing in the spec explains what the pods request, so Karmada takes a replica to need nothing.",
        ),
    }
}

/// Some specs have `requests` beside the count, or a `cpu` and a `memory` right under `resources`.
fn amount_by_amount(root: Schema<'_>, holder: &Path, examples: &[Example<'_>]) -> Option<Replica> {
    let amounts_under = |name| {
        let fields = ["cpu", "memory"].map(|resource| (resource, holder.join(name).join(resource)));
        let shown = fields.into_iter().filter(|(_, field)| sources::holds_amounts(field, examples));
        let amounts: Vec<_> = shown.map(|(resource, field)| (resource.to_owned(), sources::amount(&field))).collect();
        (!amounts.is_empty()).then_some(amounts)
    };
    let container =
        Container { amounts: ["requests", "resources"].into_iter().find_map(amounts_under)?, ..Container::default() };
    let flat = Flat { containers: vec![container], ..flat_pod(root, holder) };
    Some(Replica { flat: Some(flat), ..Replica::unknown("The objects state these amounts beside their count.") })
}

fn at_the_only_place(root: Schema<'_>, source: &Path, likeliest: Replica) -> Replica {
    let container = Container { source: Some(optional(source)), ..Container::default() };
    let flat = Flat { containers: vec![container], ..flat_around(root, source).unwrap_or_default() };
    let pod = likeliest.pod.filter(|pod| pod.spec() != holder_of(source));
    Replica {
        pod,
        flat: Some(flat),
        ..Replica::unknown("This is the one place where most of the objects state resources.")
    }
}

/// The pod template in which the examples state their containers, over the containers that the operator makes.
fn explained(root: Schema<'_>, pods: &Pods, likeliest: &Replica, sources: &[Path], running: &[Running<'_>]) -> Replica {
    let mut containers = Vec::<(Container, Option<&Path>)>::new();
    let names: IndexSet<_> = running.iter().flat_map(|running| &running.containers).map(|(name, _)| name).collect();
    for name in names {
        let is_taken = |path: &&Path| containers.iter().any(|(_, source)| *source == Some(*path));
        let mut sources: Vec<_> = sources.iter().collect();
        sources.sort_by_key(is_taken);
        containers.extend(made_by_the_operator(name, pods, &sources, running));
    }
    let main_source = containers.iter().find_map(|(_, source)| *source);
    let usual = main_source.and_then(|source| flat_around(root, source)).or_else(|| likeliest.flat.clone());
    let mut containers: Vec<_> = containers.into_iter().map(|(container, _)| container).collect();

    // The schema may offer the operator's own container places that no example uses.
    if let Some(offered) = likeliest.flat.iter().flat_map(|flat| &flat.containers).find_map(|it| it.source.as_ref()) {
        let is_there = |container: &Container| container.source.as_ref().is_some_and(|source| offered.contains(source));
        let position =
            containers.iter().position(is_there).or(containers.first().filter(|it| !it.is_stated()).map(|_| 0));
        position.and_then(|at| containers.get_mut(at)).into_iter().for_each(|own| own.source = Some(offered.clone()));
        // A part's own place goes before the one that it inherits.
        let inherited = containers.iter_mut().filter_map(|it| it.source.as_mut()).find(|it| it.starts_with("spec"));
        if let Some(inherited) = inherited.filter(|_| offered.starts_with("item")) {
            *inherited = format!("{offered}.or({inherited})");
        }
    }
    containers.retain(|container| container.is_stated() || !container.default.is_empty());

    let is_stated = |pod: &&Pod| running.iter().any(|running| running.is_stated_in(pod));
    let pod = pods.single().find(is_stated).or(likeliest.pod.as_ref());
    // Where the operator reads a container's `resources` from a pod spec, they are not those of the whole pod.
    let pod = pod.filter(|pod| main_source.is_none_or(|source| pod.spec() != holder_of(source))).cloned();
    let flat = (!containers.is_empty()).then(|| Flat { containers, ..usual.unwrap_or_default() });
    Replica { pod, flat, ..Replica::default() }
}

fn is_within(part: &Resources, whole: &Resources) -> bool {
    part.0.iter().all(|(name, amount)| *amount <= whole.0.get(name).copied().unwrap_or_default())
}

/// The other fields of a pod, from the nearest object around a container's resources that has any.
fn flat_around(root: Schema<'_>, source: &Path) -> Option<Flat> {
    let holders =
        successors(Some(holder_of(source)), |inner| Some(holder_of(inner))).take_while(|it| !it.steps().is_empty());
    holders.map(|holder| flat_pod(root, &holder)).find(|flat| !flat.entries.is_empty() || !flat.sidecars.is_empty())
}
