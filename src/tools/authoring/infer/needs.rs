//! What a replica needs: which of the places in the spec explains what the examples' pods request.

use super::{
    count::Count,
    examples::Example,
    pods::{Pods, Replica},
    trial::Trial,
};
use crate::{
    Field, Requirements,
    error::counted,
    rules::{quantity::Quantity, requirements::Resources},
    tools::authoring::crd::Version,
};

pub(super) fn find(version: Version<'_>, pods: &Pods, count: &Count, examples: &[Example<'_>]) -> Replica {
    let likeliest = pods.likeliest(version.schema(), &count.holder());
    let running: Vec<_> = examples.iter().filter(|example| !example.sorts().is_empty()).collect();
    if running.is_empty() || count.basis.is_none() {
        return likeliest;
    }
    // A `resources` field in a place that the schema did not point to.
    let stated = running.iter().flat_map(|example| example.fields()).filter(|(path, value)| {
        path.keys().is_some() && ["requests", "limits"].iter().any(|key| value[key].is_object())
    });
    let mut paths: Vec<_> = stated.map(|(path, _)| path).collect();
    paths.sort();
    paths.dedup();
    let mut options = vec![likeliest.clone()];
    options.extend(pods.each_alone().chain(paths.iter().map(|path| likeliest.with_resources_at(path))));

    // The pods of which there is one for each replica are a group. Where that explains nothing, one of them is a helper.
    let measures = [true, false]
        .map(|as_group| running.iter().map(|example| requested(example, count, as_group)).collect::<Vec<_>>());
    let fits = |needs_statement| {
        measures
            .iter()
            .find_map(|actual| options.iter().find_map(|option| fitted(option, &running, actual, needs_statement)))
    };
    match fits(true).or_else(|| fits(false)) {
        Some(replica) => Replica {
            basis: format!("This gives what the pods of {} request.", counted(running.len(), "object")),
            ..replica
        },
        None => Replica::unknown(
            "Nothing in the spec explains what the pods request, so Karmada takes a replica to need nothing.",
        ),
    }
}

/// What one replica of an example requests.
fn requested(example: &Example<'_>, count: &Count, as_group: bool) -> Resources {
    let mut sorts = example.sorts();
    let is_a_group = sorts.iter().any(|sort| sort.count == count.of(example));
    sorts.retain(|sort| !is_a_group || sort.count == count.of(example));
    let pods: Vec<_> = sorts.iter().filter_map(|sort| Field::reading(sort.spec, Requirements::of_pod).ok()).collect();
    match as_group && is_a_group {
        true => Resources::of_pods(pods.iter().map(|pod| (pod, 1))),
        false => Requirements::largest(pods).resource_request,
    }
}

/// The option with what the operator adds to it, and puts in its place where the spec states nothing. Each must be the
/// same in every example.
fn fitted(option: &Replica, examples: &[&Example<'_>], actual: &[Resources], needs_statement: bool) -> Option<Replica> {
    let predicted = Trial::requests(&option.lines(), examples)?;
    let (unstated, stated): (Vec<_>, Vec<_>) =
        predicted.iter().zip(actual).partition(|(predicted, _)| predicted.is_empty());
    if needs_statement && stated.is_empty() {
        return None;
    }
    let added = common(stated.iter().map(|(predicted, actual)| beyond(actual, predicted)))?;
    let default = common(unstated.iter().map(|(_, actual)| beyond(actual, &added)))?;
    let fitted = option.completed(&added, &default);
    let predicted = Trial::requests(&fitted.lines(), examples)?;
    predicted.iter().zip(actual).all(|(predicted, actual)| predicted.0 == actual.0).then_some(fitted)
}

/// None if it has less of anything.
fn beyond(whole: &Resources, part: &Resources) -> Option<Resources> {
    let mut rest = whole.clone();
    for (name, amount) in &part.0 {
        let left = rest.0.entry(name.clone()).or_default();
        *left = Some(left.saturating_add(amount.saturating_mul(-1))).filter(|left| *left >= Quantity::default())?;
    }
    rest.0.retain(|_, amount| !amount.is_zero());
    Some(rest)
}

fn common(all: impl Iterator<Item = Option<Resources>>) -> Option<Resources> {
    let mut all: Vec<_> = all.collect::<Option<_>>()?;
    all.dedup_by(|a, b| a.0 == b.0);
    (all.len() <= 1).then(|| all.pop().unwrap_or_default())
}
