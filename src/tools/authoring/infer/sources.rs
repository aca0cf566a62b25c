//! Where a spec states what one of the operator's own containers requests.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{
    examples::Example,
    place::{Words, holder_of, mentions},
    running::{are_resources, requested},
    text::optional,
};
use crate::{
    Field,
    json::Path,
    rules::{quantity::Quantity, requirements::Resources},
};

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
            agree(unexplained.iter().filter_map(|(example, actual)| Some(stated(example, &[path])?.0 == actual.0)))
        };
        let lies_around = |path: &&Path| chain.last().is_none_or(|inner| is_inherited(inner, path));
        match sources.iter().copied().filter(lies_around).find(agrees) {
            Some(source) => chain.push(source),
            None => return chain,
        }
    }
}

fn is_inherited(inner: &Path, outer: &Path) -> bool {
    inner.starts_with("item") && outer.starts_with("spec") || inner.steps().starts_with(holder_of(outer).steps())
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
