//! What a member keeps when Karmada replaces its object with the template.

mod annotation;
mod decision;
mod draft;
mod empty;
mod merged;
mod note;
mod owners;
mod ownership;
mod pairing;
mod paths;
mod pod_schema;
mod queue;
mod withheld;

pub use self::paths::Keep;
pub(crate) use self::{
    annotation::named_paths,
    draft::remove_note,
    owners::KARMADA_MANAGERS,
    paths::{Found, Kept},
    queue::unless_waiting,
};
use self::{draft::Draft, note::Hold, ownership::ByOwnership};
use crate::{
    Object, Patch, Result,
    json::{Document, Operations, ParseLimits},
    options::Options,
    rules::generation,
};

const RETAINED_MANAGERS: &str = "dragoman/retain-managers";
const RETAINS_UNOWNED: &str = "dragoman/retain-unowned";

/// What the shared rules need to know of a kind.
pub(crate) struct Kind<'k> {
    /// The API server decodes it into Go types, and knows the keys of its lists.
    pub is_native: bool,
    /// The managers whose fields a member keeps.
    pub managers: &'k [String],
}

pub(crate) struct Retained {
    pub operations: Operations,
    /// The object is to keep fields by who owns them, and the request does not say that.
    pub lacks_managed_fields: bool,
}

/// Applies the rules that every kind shares, after the kind's own.
pub(crate) fn retain(
    asked: &Object<'_>,
    observed: &Object<'_>,
    kind: &Kind<'_>,
    options: &Options,
    of_kind: impl FnOnce(&Object<'_>, &Object<'_>, &mut Patch) -> Result<()>,
) -> Result<Retained> {
    let renewed = merged::renewed(asked, observed)?;
    let document = renewed.as_ref().map(Document::of);
    let desired = &document.as_ref().map_or(Ok(*asked), |renewed| Object::new(renewed.root(), asked.namespace()))?;
    let mut draft = Draft::new(asked, renewed.clone())?;
    let mut managers: Vec<&str> = kind.managers.iter().map(String::as_str).collect();
    managers.extend(desired.annotation_list(RETAINED_MANAGERS)?);
    let keeps_unowned = desired.annotation_flag(RETAINS_UNOWNED)?.unwrap_or(options.retains_unowned);

    let may_have_more = draft.is_retry || ownership::member_has_more(desired, observed);
    // A named manager may also have changed a value that both have.
    let needs_owners = may_have_more || !managers.is_empty();
    let managed_fields = needs_owners.then(|| managed_fields(observed)).transpose()?.flatten();
    let mut observed = *observed;
    observed.managed_fields = managed_fields.as_ref().map_or(observed.absent(), Document::root);

    draft.apply(|desired, patch| of_kind(desired, &observed, patch.because("a rule of its kind keeps it")))?;
    let mut hold = None;
    if queue::is_queued(desired) {
        draft.apply(|desired, patch| queue::retain(desired, &observed, patch))?;
    } else if queue::suspension(&observed).is_some() {
        draft.apply(|desired, patch| {
            hold = withheld::hold(desired, &observed)?;
            if hold == Some(Hold::Kept) { withheld::retain(desired, &observed, patch) } else { Ok(()) }
        })?;
    }
    let named = named_paths(desired, &observed)?;
    if !named.is_empty() {
        draft.apply(|desired, patch| {
            patch.because("the annotation dragoman/retain names it");
            named.iter().try_for_each(|path| Kept::new(path, Keep::Always).apply(desired, &observed, patch))
        })?;
    }
    let goes_by_owners = keeps_unowned || !managers.is_empty();
    if goes_by_owners && managed_fields.is_some() {
        let rule = ByOwnership { keeps_unowned, is_native: kind.is_native, managers: &managers };
        draft.apply(|desired, patch| rule.apply(desired, &observed, patch))?;
    }
    if may_have_more && !kind.is_native && generation::is_same_template(desired, &observed) == Some(true) {
        draft.apply(|desired, patch| empty::retain(desired, &observed, patch))?;
    }
    let lacks_managed_fields =
        goes_by_owners && matches!(observed.get("metadata").managed_fields(), None | Some("null" | "[]"));
    Ok(Retained { operations: draft.finish(hold)?, lacks_managed_fields })
}

fn managed_fields<'a>(observed: &Object<'a>) -> Result<Option<Document<'a>>> {
    let metadata = observed.get("metadata");
    // `managedFields` nest a few levels deeper than the fields that they name, so allow all that serde_json does.
    let limits = ParseLimits { nesting: 127, ..ParseLimits::default() };
    let parsed = metadata.managed_fields().map(|text| Document::parse(text, limits)).transpose();
    parsed.map_err(|error| metadata.invalid(format_args!("its managedFields cannot be read: {error}")))
}
