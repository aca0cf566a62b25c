//! Keeping a member's values when the template is applied again.

use std::collections::HashMap;

use crate::{
    Field, Object, Patch, Result,
    error::excerpt,
    json::{Path, Step},
};

const RETAINED_POINTERS: &str = "dragoman/retain";

/// When the member's value is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Keep {
    /// Whenever it has one.
    Always,
    /// Whenever it has one that is not zero or empty.
    Assigned,
    /// Only where the template has none.
    WhereUnset,
    /// Only where the template has none, or an empty one.
    WhereEmpty,
}

impl Patch {
    /// Keeps the member's values at a path such as `spec.clusterIP` or `webhooks.*.clientConfig.caBundle`.
    ///
    /// A wildcard pairs the entries that both objects have: by key, by `name`, or else by position.
    pub fn keep(&mut self, path: &str, when: Keep, desired: &Object<'_>, observed: &Object<'_>) -> Result<()> {
        keep(desired, observed, &path.parse().map_err(|bad| desired.invalid(bad))?, when, self)
    }
}

pub(crate) fn keep(
    desired: &Object<'_>,
    observed: &Object<'_>,
    path: &Path,
    when: Keep,
    patch: &mut Patch,
) -> Result<()> {
    Walk { when, patch, keys: Vec::new() }.descend(path.steps(), **desired, **observed)
}

/// Keeps the values at the JSON pointers that the template's annotation lists.
pub(crate) fn annotated(desired: &Object<'_>, observed: &Object<'_>, patch: &mut Patch) -> Result<()> {
    let annotation = desired.annotation(RETAINED_POINTERS);
    for pointer in desired.annotation_list(RETAINED_POINTERS)? {
        let path = Path::from_pointer(pointer).ok_or_else(|| {
            annotation.invalid(format_args!("{:?} is not a JSON pointer such as /spec/paused", excerpt(pointer, 100)))
        })?;
        keep(desired, observed, &path, Keep::Always, patch)?;
    }
    Ok(())
}

struct Walk<'p> {
    when: Keep,
    patch: &'p mut Patch,
    /// The way from the root of the desired object to here.
    keys: Vec<String>,
}

impl Walk<'_> {
    fn descend(&mut self, steps: &[Step], desired: Field<'_>, observed: Field<'_>) -> Result<()> {
        if !observed.exists() {
            return Ok(());
        }
        match steps.split_first() {
            None => self.arrive(desired, observed),
            // An item that the template's list lacks has no place to go.
            Some((Step::Key(key), _)) if observed.is_list() && !(desired.is_list() && desired.child(key).exists()) => {
                Ok(())
            }
            Some((Step::Key(key), rest)) => self.enter(key.clone(), rest, desired.child(key), observed.child(key)),
            Some((Step::Every, rest)) => {
                let theirs: HashMap<_, _> =
                    observed.children().enumerate().map(|(at, entry)| (identity(at, entry), entry.1)).collect();
                for (position, (key, ours)) in desired.children().enumerate() {
                    if let Some(theirs) = theirs.get(&identity(position, (key, ours))) {
                        self.enter(
                            if desired.is_list() { position.to_string() } else { key.to_owned() },
                            rest,
                            ours,
                            *theirs,
                        )?;
                    }
                }
                Ok(())
            }
        }
    }

    fn enter(&mut self, key: String, steps: &[Step], desired: Field<'_>, observed: Field<'_>) -> Result<()> {
        self.keys.push(key);
        self.descend(steps, desired, observed)?;
        self.keys.pop();
        Ok(())
    }

    fn arrive(&mut self, desired: Field<'_>, observed: Field<'_>) -> Result<()> {
        let kept = match self.when {
            Keep::Always => true,
            Keep::Assigned => !observed.is_empty(),
            Keep::WhereUnset => !desired.exists(),
            Keep::WhereEmpty => desired.is_empty(),
        };
        if kept {
            self.patch.set(&self.keys, observed.to_value()?);
        }
        Ok(())
    }
}

/// What makes an entry the same one in both objects.
#[derive(PartialEq, Eq, Hash)]
enum Identity<'a> {
    Name(&'a str),
    Position(usize),
}

fn identity<'a>(position: usize, (key, value): (&'a str, Field<'a>)) -> Identity<'a> {
    let name = if key.is_empty() { value.get("name").as_str() } else { Some(key) };
    name.map_or(Identity::Position(position), Identity::Name)
}

#[cfg(test)]
mod tests {
    use crate::testing::{TestRequest, yaml};

    fn daemon_set(pointers: &str, spec: &str) -> TestRequest {
        TestRequest::new(
            "apps/v1",
            "DaemonSet",
            &format!("{{metadata: {{annotations: {{dragoman/retain: '{pointers}'}}}}, spec: {spec}}}"),
        )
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
    fn what_is_no_pointer_is_named() {
        let refusal = daemon_set("spec.paused", "{}").with("observedObject", "{}").refusal("Retain");
        assert!(refusal.contains("dragoman/retain") && refusal.contains("spec.paused"), "{refusal}");
    }
}
