//! A container that the operator adds to the pods: what sizes it, and what turns it on.

use super::{
    examples::Example,
    place::{Words, holder_of},
    pods::{DISABLING, Pods},
    replica::Container,
    running::{Running, UNNAMED},
    sources::{self, Shown},
    text::optional,
};
use crate::json::Path;

/// None for a container that the examples list themselves, or that only some have for no reason to be seen.
pub(super) fn made_by_the_operator<'p>(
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
