//! Whether members have caught up with the template. GitOps tools and `kubectl rollout status`
//! wait on the `observedGeneration` that follows from this.

use super::members::{GENERATION, TEMPLATE_GENERATION};
use crate::{Field, Member, Object, Result};

pub(crate) const TEMPLATE_GENERATION_ANNOTATION: &str = "resourcetemplate.karmada.io/generation";

/// The object's own generation, and that of the template that it was made from, under their keys.
pub(crate) fn reflect(object: &Object<'_>) -> Result<impl Iterator<Item = (&'static str, i64)>> {
    let own = object.get("metadata").get(GENERATION).int()?;
    let template = read(object.annotation(TEMPLATE_GENERATION_ANNOTATION));
    Ok([(GENERATION, own), (TEMPLATE_GENERATION, template)]
        .into_iter()
        .filter_map(|(key, number)| Some((key, number?))))
}

/// Whether the member's copy was made from the template's present generation, if either tells. An override may
/// still have changed.
pub(crate) fn is_same_template(desired: &Object<'_>, observed: &Object<'_>) -> Option<bool> {
    let [now, then] = [desired, observed].map(|object| read(object.annotation(TEMPLATE_GENERATION_ANNOTATION)));
    now.or(then).map(|_| now == then)
}

/// Reads a generation, which some kinds write as a string.
pub(crate) fn read(field: Field<'_>) -> Option<i64> {
    field.as_int().or_else(|| field.as_str()?.parse().ok())
}

/// Whether a member has observed its own generation, and that came from the current template.
pub(crate) fn is_current(member: &Member<'_>, observed: Option<i64>, template_generation: i64) -> bool {
    let reflected = |key| read(member.status.get(key)).unwrap_or(0);
    member.status.exists()
        && observed.unwrap_or(0) >= reflected(GENERATION)
        && reflected(TEMPLATE_GENERATION) >= template_generation
}

/// The generation in a status's own `observedGeneration`.
pub(crate) fn observed(status: Field<'_>) -> Option<i64> {
    read(status.get("observedGeneration"))
}
