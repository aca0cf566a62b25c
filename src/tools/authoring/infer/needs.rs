//! What a replica needs: for each container of the examples' pods, the place in the spec that explains its requests.

use std::iter::successors;

use indexmap::IndexSet;

use super::{
    examples::Example,
    place::{Words, holder_of},
    pods::{DISABLING, Pods, flat_pod},
    replica::{Container, Flat, Pod, Replica},
    running::{Running, UNNAMED},
    sources::{self, Shown},
    text::optional,
    trial::Trial,
};
use crate::{json::Path, rules::requirements::Resources, tools::authoring::crd::Schema};

/// `holder` is the object that has the fields of one replica. `running` is known where pods bear the count out.
pub(super) fn find(
    root: Schema<'_>,
    pods: &Pods,
    holder: &Path,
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
    // A part sees the spec around it too.
    sources.extend(examples.iter().flat_map(|item| &item.inherited).cloned());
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

/// None for a container that the examples list themselves, or that only some have for no reason to be seen.
fn made_by_the_operator<'p>(
    name: &str,
    pods: &'p Pods,
    sources: &[&'p Path],
    running: &[Running<'_>],
) -> Option<(Container, Option<&'p Path>)> {
    let having: Vec<_> = running.iter().filter_map(|running| Some((running, running.container(name)?))).collect();
    if having.iter().all(|(running, _)| running.listed(name).is_some()) {
        return None;
    }
    let unlisted = having.iter().filter(|(running, _)| running.listed(name).is_none_or(|it| it.is_empty()));
    let shown: Vec<Shown<'_>> = unlisted.map(|(running, actual)| (running.example, *actual)).collect();
    let mut chain = sources::of_container(sources, &shown);
    let amounts = if chain.is_empty() { sources::of_amounts(&shown) } else { Vec::new() };
    let is_a_sidecar = having.iter().all(|(it, _)| it.containers.first().is_some_and(|(main, _)| main != name));
    let named_after_it = |fields| sources::named_after(name, fields, &shown).filter(|_| is_a_sidecar);
    if chain.is_empty() && amounts.is_empty() {
        chain.extend(named_after_it(&pods.resources));
    }
    let source = chain.first().copied();
    let is_everywhere = having.len() == running.len();
    let unless_disabled = named_after_it(&pods.disablers).map(|flag| format!("!{}.orValue(false)", optional(flag)));

    let mut container = Container {
        name: Some(name.to_owned()).filter(|name| name != UNNAMED),
        source: chain.iter().copied().map(optional).reduce(|first, next| format!("{first}.or({next})")),
        amounts: amounts.iter().map(|(resource, path)| (resource.clone(), sources::amount(path))).collect(),
        switch: if is_everywhere { unless_disabled } else { switch(name, source, running) },
        ..Container::default()
    };
    if !is_everywhere && container.switch.is_none() {
        return container.is_stated().then_some((container, source));
    }
    let is_unstated = |example: &Example<'_>| {
        sources::stated(example, &chain).is_none() && amounts.iter().all(|(_, path)| example.at(path).is_null())
    };
    let mut defaults: Vec<_> = shown.iter().filter(|(example, _)| is_unstated(example)).map(|(_, it)| *it).collect();
    defaults.dedup_by(|a, b| a.0 == b.0);
    if let [default] = defaults.as_slice() {
        container.default = (*default).clone();
    }
    Some((container, source))
}

/// CEL for a flag that tells the examples that have a container from the others. One beside its resources goes first.
fn switch(name: &str, source: Option<&Path>, running: &[Running<'_>]) -> Option<String> {
    let flags = running
        .iter()
        .flat_map(|running| &running.example.fields)
        .filter(|(path, value)| **value == true && path.keys().is_some());
    let mut flags: Vec<_> = flags.map(|(path, _)| path).collect();
    flags.sort_by_key(|flag| source.is_none_or(|source| holder_of(source) != holder_of(flag)));
    flags.iter().find_map(|flag| {
        let words = Words::of_field(flag);
        let turns_on = words.has(&["enable", "enabled"]);
        let tells = |running: &Running<'_>| {
            (running.example.at(flag) == true) == (running.container(name).is_some() == turns_on)
        };
        let is_a_switch = (turns_on || words.has(&DISABLING)) && running.iter().all(tells);
        is_a_switch.then(|| format!("{}{}.orValue(false)", if turns_on { "" } else { "!" }, optional(flag)))
    })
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
