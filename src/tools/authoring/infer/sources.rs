//! Where a spec states what one of the operator's own containers requests.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{
    examples::Example,
    place::{Words, holder_of, mentions},
    pods::DISABLING,
    running::{are_resources, requested},
    text::optional,
};
use crate::{
    Field,
    json::{Path, Step},
    rules::{quantity::Quantity, requirements::Resources},
};

/// Words in a field's path that do not say which container it is for.
const FILLERS: [&str; 7] = ["spec", "item", "resources", "resource", "requirements", "sidecar", "container"];

/// An example, with what the container requests in its pods.
pub(super) type Shown<'e> = (&'e Example<'e>, &'e Resources);

/// The fields outside lists in which an example states a container's resources.
pub(super) fn all(examples: &[Example<'_>]) -> Vec<Path> {
    let fields = examples.iter().flat_map(|example| &example.fields);
    let stated = fields.filter(|(path, value)| path.keys().is_some() && is_a_containers(value));
    stated.map(|(path, _)| path.clone()).collect::<BTreeSet<_>>().into_iter().collect()
}

/// A part may have `requests` among its own fields, and they may then ask for `storage`, which no node offers.
fn is_a_containers(field: &Value) -> bool {
    are_resources(field) && field["replicas"].is_null() && field["requests"]["storage"].is_null()
}

/// The first of these that an example sets.
pub(super) fn stated(example: &Example<'_>, sources: &[&Path]) -> Option<Resources> {
    sources.iter().map(|path| requested(example.at(path))).find(|stated| !stated.is_empty())
}

/// The source that agrees with the container wherever it is set, and then one further out that it falls back on.
pub(super) fn of_container<'p>(sources: &[&'p Path], shown: &[Shown<'_>]) -> Vec<&'p Path> {
    let mut chain = Vec::<&Path>::new();
    loop {
        let unexplained: Vec<_> = shown.iter().filter(|(example, _)| stated(example, &chain).is_none()).collect();
        let agrees = |path: &&Path| {
            let mut evidence =
                unexplained.iter().filter_map(|(example, actual)| Some(stated(example, &[path])?.0 == actual.0));
            // A part's resources are taken to default to those around it, unless some pod shows otherwise.
            let is_presumed = path.starts_with("spec")
                && Words::of_field(path).0 == ["resources"]
                && chain.last().is_some_and(|inner| inner.starts_with("item"));
            if is_presumed { evidence.all(|agrees| agrees) } else { agree(evidence) }
        };
        let lies_around = |path: &&Path| chain.last().is_none_or(|inner| is_inherited(inner, path));
        match sources.iter().copied().filter(lies_around).find(agrees) {
            Some(source) => chain.push(source),
            None => return chain,
        }
    }
}

fn is_inherited(inner: &Path, outer: &Path) -> bool {
    inner.starts_with("item") && outer.starts_with("spec")
        || inner != outer && inner.steps().starts_with(holder_of(outer).steps())
}

/// The one of these fields that is named after a container, as `configReloaderResources` is, if no example sets it.
pub(super) fn named_after<'p>(container: &str, fields: &'p [Path], shown: &[Shown<'_>]) -> Option<&'p Path> {
    let container = Words::of(container);
    let telling_words = |field: &Path| {
        let mut words: Vec<_> = field.steps().iter().filter_map(Step::key).flat_map(|key| Words::of(key).0).collect();
        words.retain(|word| !FILLERS.contains(&word.as_str()) && !DISABLING.contains(&word.as_str()));
        if words.iter().all(|word| container.0.contains(word)) { words.len() } else { 0 }
    };
    let is_unset =
        |field: &&Path| shown.iter().all(|(example, _)| Field::reading(example.at(field), |it| it.is_empty()));
    fields.iter().filter(|field| telling_words(field) > 0).filter(is_unset).max_by_key(|field| telling_words(field))
}

/// For each resource, a field such as `cpu` or `requestMemory` that holds the container's amount wherever it is set.
pub(super) fn of_amounts(shown: &[Shown<'_>]) -> Vec<(String, Path)> {
    let resources: BTreeSet<_> = shown.iter().flat_map(|(_, actual)| actual.0.keys()).collect();
    let fields = shown.iter().flat_map(|(example, _)| &example.fields).map(|(path, _)| path);
    let whole = |path: &Path| shown.iter().any(|(it, _)| is_a_containers(it.at(&holder_of(&holder_of(path)))));
    let fields: BTreeSet<_> = fields.filter(|path| path.keys().is_some() && !whole(path)).collect();
    let source = |resource: &String| {
        let noun = resource.rsplit('/').next().unwrap_or_default();
        let is_named_so =
            |path: &&Path| [Words::of_field(path), Words::of_field(&holder_of(path))].iter().any(|it| it.has(&[noun]));
        let agrees = |path: &&Path| {
            let set = shown.iter().filter(|(example, _)| !example.at(path).is_null());
            agree(set.map(|(example, actual)| {
                Field::reading(example.at(path), Quantity::read_request)
                    .is_ok_and(|it| actual.0.get(resource) == Some(&it))
            }))
        };
        let fitting = fields.iter().copied().filter(is_named_so).filter(agrees);
        let path = fitting.min_by_key(|path| mentions(&path.to_string(), &["limit", "max"]))?;
        Some((resource.clone(), path.clone()))
    };
    resources.into_iter().filter_map(source).collect()
}

/// Whether it is a quantity in each example that sets it, and some do.
pub(super) fn holds_amounts(field: &Path, examples: &[Example<'_>]) -> bool {
    let set = examples.iter().map(|example| example.at(field)).filter(|amount| !amount.is_null());
    agree(set.map(|amount| Field::reading(amount, Quantity::read_request).is_ok()))
}

/// CEL for the amount in such a field. As in a container, a limit with no request counts as the request.
pub(super) fn amount(field: &Path) -> String {
    let (request, holder) = (optional(field), holder_of(field));
    match field.split_key().zip(holder.split_key()) {
        Some(((_, resource), (part, "requests"))) => {
            format!("{request}.or({})", optional(&part.join("limits").join(resource)))
        }
        _ => request,
    }
}

/// Whether there is some evidence, and all of it is in favour.
fn agree(evidence: impl Iterator<Item = bool>) -> bool {
    evidence.reduce(|all, next| all && next).unwrap_or(false)
}
