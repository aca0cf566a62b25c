//! What a member keeps when Karmada replaces its object with the template.

mod draft;
mod note;
mod owners;
mod ownership;
mod pairing;
mod paths;
mod pod_schema;
mod queue;

pub use self::paths::Keep;
use self::{draft::Draft, ownership::ByOwnership};
pub(crate) use self::{draft::remove_note, owners::KARMADA_MANAGERS, paths::Kept};
use crate::{
    Object, Patch, Result,
    error::excerpt,
    json::{Document, Operations, ParseLimits, Path},
    options::Options,
};

const RETAINED_POINTERS: &str = "dragoman/retain";
const RETAINED_MANAGERS: &str = "dragoman/retain-managers";
const RETAINS_UNOWNED: &str = "dragoman/retain-unowned";

/// Applies the rules that every kind shares, after the kind's own.
pub(crate) fn retain(
    desired: &Object<'_>,
    observed: &Object<'_>,
    managers: &[String],
    options: &Options,
    of_kind: impl FnOnce(&Object<'_>, &Object<'_>, &mut Patch) -> Result<()>,
) -> Result<Operations> {
    let mut draft = Draft::new(desired)?;
    let mut managers: Vec<&str> = managers.iter().map(String::as_str).collect();
    managers.extend(desired.annotation_list(RETAINED_MANAGERS)?);
    let is_queued = queue::is_queued(desired);
    managers.extend(is_queued.then_some(queue::MANAGER));
    let keeps_unowned = desired.annotation_flag(RETAINS_UNOWNED)?.unwrap_or(options.retains_unowned);

    // A named manager may also have changed a value that both have.
    let needs_owners = !managers.is_empty() || draft.is_retry || ownership::member_has_more(desired, observed);
    let managed_fields = needs_owners.then(|| managed_fields(observed)).transpose()?.flatten();
    let mut observed = *observed;
    observed.managed_fields = managed_fields.as_ref().map_or(observed.absent(), Document::root);

    draft.apply(|desired, patch| of_kind(desired, &observed, patch.because("a rule of its kind keeps it")))?;
    if is_queued {
        draft.apply(|desired, patch| queue::keep_suspension(desired, &observed, patch))?;
    }
    if desired.annotation(RETAINED_POINTERS).exists() {
        draft.apply(|desired, patch| {
            annotated(desired, &observed, patch.because("the annotation dragoman/retain names it"))
        })?;
    }
    if managed_fields.is_some() && (keeps_unowned || !managers.is_empty()) {
        let rule = ByOwnership { keeps_unowned, managers: &managers };
        draft.apply(|desired, patch| rule.apply(desired, &observed, patch))?;
    }
    draft.finish()
}

fn managed_fields<'a>(observed: &Object<'a>) -> Result<Option<Document<'a>>> {
    let metadata = observed.get("metadata");
    // `managedFields` nest a few levels deeper than the fields that they name, so allow all that serde_json does.
    let limits = ParseLimits { nesting: 127, ..ParseLimits::default() };
    let parsed = metadata.managed_fields().map(|text| Document::parse(text, limits)).transpose();
    parsed.map_err(|error| metadata.invalid(format_args!("its managedFields cannot be read: {error}")))
}

/// Keeps the values at the JSON pointers that the template's annotation lists.
fn annotated(desired: &Object<'_>, observed: &Object<'_>, patch: &mut Patch) -> Result<()> {
    let annotation = desired.annotation(RETAINED_POINTERS);
    for pointer in desired.annotation_list(RETAINED_POINTERS)? {
        let path = Path::from_pointer(pointer).ok_or_else(|| {
            annotation.invalid(format_args!("{:?} is not a JSON pointer such as /spec/paused", excerpt(pointer, 100)))
        })?;
        Kept { path: &path, when: Keep::Always, key: &[] }.apply(desired, observed, patch)?;
    }
    Ok(())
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
