//! The annotation in which a template names what its copies keep.

use crate::{
    Field, Object, Result,
    error::excerpt,
    json::{Path, Step},
};

const ANNOTATION: &str = "dragoman/retain";

/// Keys that most paths lead through, and that no sibling differs from by one letter.
const LANDMARKS: [&str; 8] =
    ["annotations", "containers", "initContainers", "labels", "metadata", "name", "spec", "template"];

/// The paths and pointers in the annotation. One that can match nothing is an error, or the field that it was meant to
/// keep would be erased without a word.
pub(crate) fn named_paths(desired: &Object<'_>, observed: &Object<'_>) -> Result<Vec<Path>> {
    let annotation = desired.annotation(ANNOTATION);
    let mut paths = Vec::new();
    for entry in entries(annotation.str()?.unwrap_or_default()) {
        let shown = excerpt(entry, 200);
        let read = match entry.starts_with('/') {
            true => Path::from_pointer(entry).map(|path| vec![path]).ok_or_else(|| {
                annotation.invalid(format_args!("`{shown}` is not a JSON pointer such as /spec/paused"))
            }),
            false => Path::alternatives(entry).map_err(|bad| annotation.invalid(bad)),
        };
        for path in read? {
            if let Some(problem) = misfit(path.steps(), 0, &[**desired, **observed]) {
                let problem = excerpt(&problem, 300);
                return Err(annotation.invalid(format_args!("`{shown}` can match nothing: {problem}")));
            }
            paths.push(path);
        }
    }
    Ok(paths)
}

/// Splits at commas and line breaks. In a path, but not in a pointer, those inside brackets or braces belong to it.
fn entries(mut list: &str) -> impl Iterator<Item = &str> {
    let is_separator = |character: char| matches!(character, ',' | '\n');
    std::iter::from_fn(move || {
        list = list.trim_start_matches(|character: char| is_separator(character) || character.is_whitespace());
        let (is_pointer, mut depth) = (list.starts_with('/'), 0_usize);
        let end = list.find(|character| {
            match character {
                '[' | '{' if !is_pointer => depth += 1,
                ']' | '}' => depth = depth.saturating_sub(1),
                _ => {}
            }
            depth == 0 && is_separator(character)
        });
        let entry = list.split_at_checked(end.unwrap_or(list.len())).map(|(entry, rest)| (entry.trim_end(), rest))?;
        list = entry.1;
        Some(entry.0).filter(|entry| !entry.is_empty())
    })
}

/// Why the step at `position`, or a later one, can lead on from none of `fields`. A field that is merely absent may
/// still come, so only the shape of what is there counts.
fn misfit(steps: &[Step], position: usize, fields: &[Field<'_>]) -> Option<String> {
    let step = steps.get(position).filter(|_| !fields.is_empty())?;
    let up_to = |end: usize| Path::from(steps.iter().take(end).cloned().collect::<Vec<_>>());
    let (parent, is_last) = (up_to(position), position + 1 == steps.len());
    let all = |is: fn(Field<'_>) -> bool| fields.iter().all(|field| is(*field));
    let children = || fields.iter().flat_map(|field| field.children()).map(|(_, child)| child);
    let next: Vec<Field<'_>> = match step {
        _ if all(|field| field.is_scalar()) => return Some(format!("`{parent}` is a single value")),
        Step::Key(key) if all(|field| field.is_list()) && key.parse::<usize>().is_err() => {
            return Some(format!("`{parent}` is a list, so go on with `*`, a position or `[name=…]`"));
        }
        Step::Pick(_) if !fields.iter().any(|field| field.is_list()) => {
            return Some(format!("`{parent}` is not a list"));
        }
        Step::Key(key) if position == 0 && !fields.iter().any(|root| root.get(key).exists()) => {
            let is_in_spec = fields.iter().any(|root| root.get("spec").get(key).exists());
            return is_in_spec.then(|| format!("did you mean `spec.{key}`?")).or_else(|| slip(key, fields));
        }
        Step::Key(key) if !is_last && let Some(slip) = slip(key, fields) => return Some(slip),
        Step::Pick(pick) if let Some(slip) = slip(&pick.field, &children().collect::<Vec<_>>()) => return Some(slip),
        Step::Key(key) => fields.iter().map(|field| field.child(key)).collect(),
        Step::Every | Step::Pick(_) => children().collect(),
    };
    if matches!(step, Step::Pick(_)) && !next.is_empty() && next.iter().all(|item| item.is_scalar()) {
        return Some(format!("the items of `{parent}` have no fields"));
    }
    misfit(steps, position + 1, &next.into_iter().filter(|field| field.exists()).collect::<Vec<_>>())
}

/// A suggestion, if `key` is in none of `parents` and is a landmark that is there but for one letter.
fn slip(key: &str, parents: &[Field<'_>]) -> Option<String> {
    let is_there = |key: &str| parents.iter().any(|parent| parent.get(key).exists());
    let is_meant =
        |landmark: &&str| key.len() < 32 && strsim::damerau_levenshtein(key, landmark) == 1 && is_there(landmark);
    let meant = LANDMARKS.into_iter().find(is_meant).filter(|_| !is_there(key))?;
    Some(format!("there is no `{key}`; did you mean `{meant}`?"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::testing::{TestRequest, yaml};

    fn daemon_set(paths: &str, spec: &str) -> TestRequest {
        let annotations = json!({"dragoman/retain": paths});
        TestRequest::new("apps/v1", "DaemonSet", &format!("{{metadata: {{annotations: {annotations}}}, spec: {spec}}}"))
    }

    #[test]
    fn the_annotation_keeps_values_and_adds_their_parents() {
        let retained = daemon_set("/spec/a/b~1c, /spec/zero,/spec/absent", "{zero: 5, absent: 1, other: 1}")
            .retained("spec: {a: {b/c: x, d: 1}, zero: 0, other: 2}");
        assert_eq!(retained["spec"], yaml("{a: {b/c: x}, zero: 0, absent: 1, other: 1}"));
    }

    #[test]
    fn a_pointer_reaches_only_list_items_that_the_template_has() {
        let retained = daemon_set("/spec/a/0/x,/spec/a/1/x,/spec/b/0", "{a: [{x: 1}]}")
            .retained("spec: {a: [{x: 2}, {x: 3}], b: [4]}");
        assert_eq!(retained["spec"], yaml("{a: [{x: 2}]}"));
    }

    #[test]
    fn paths_and_pointers_mix_and_both_take_wildcards() {
        let paths = "spec.{a, b},\r\n  /spec/l/*/x\n spec.l.*.z, spec[\"c,d\"], /spec/e{, spec.l[name=added]\n";
        let kept = "{a: 1, b: 1, 'c,d': 1, 'e{': 1, l: [{name: added}, {name: own, x: 1, z: 1}]}";
        let observed = format!("spec: {}", kept.replace("a: 1", "a: 1, other: 1"));
        assert_eq!(daemon_set(paths, "{l: [{name: own}]}").retained(&observed)["spec"], yaml(kept));
    }

    #[test]
    fn a_path_that_can_match_nothing_is_refused_with_the_remedy() {
        let spec = "{size: 1, template: {containers: [{name: app, args: [a]}]}}";
        for (path, remedy) in [
            ("spec..size", "a key is missing"),
            ("spec/size", "quote a key"),
            ("/spec/~2", "is not a JSON pointer"),
            ("spec.size.max", "`spec.size` is a single value"),
            ("/spec/template/containers/mesh", "`spec.template.containers` is a list"),
            ("/spec/template/containers/-", "is a list"),
            ("spec.template.containers.*.env.REGION", "`spec.template.containers.*.env` is a list"),
            ("spec.template[name=mesh]", "`spec.template` is not a list"),
            ("spec.template.containers.*.args[name=a]", "have no fields"),
            ("sepc.size", "did you mean `spec`?"),
            ("template.containers", "did you mean `spec.template`?"),
            ("spec.template.contianers[name=mesh]", "did you mean `containers`?"),
            ("spec.template.containers[nmae=mesh]", "did you mean `name`?"),
        ] {
            let observed = "spec: {template: {containers: [{name: app, env: [{name: REGION}]}]}}";
            let refusal = daemon_set(path, spec).with("observedObject", observed).refusal("Retain");
            assert!(refusal.contains("dragoman/retain") && refusal.contains(remedy), "{path}: {refusal}");
        }
    }

    #[test]
    fn a_path_that_matches_nothing_yet_is_accepted() {
        let spec = "{name: a, containers: [{name: app}], tolerations: [{operator: Exists}]}";
        let paths = "spec.paused, spec.names, data.a, spec.containers[name=mesh].env[name=A], spec.tolerations[key=a]";
        assert_eq!(daemon_set(paths, spec).retained(&format!("spec: {spec}"))["spec"], yaml(spec));
    }
}
