//! What an API server is told about an object that it admits.

use super::{footprint::Footprint, warnings::warnings_about};
use crate::{Handler, Object, Result, options::Options, protocol::Review};

pub(crate) fn admit(
    handler: &Handler,
    object: &Object<'_>,
    options: &Options,
    verb: &str,
    review: &mut Review,
) -> Result<()> {
    let footprint = object.soundly(|| Footprint::of(handler, object, options))?;
    if let Some(count) = footprint.replica_count() {
        review.audit_annotations.insert("replicas", count.to_string());
    }
    if let Some(dependencies) = &footprint.dependencies {
        let entries: Vec<_> = dependencies.followed.iter().map(|dependency| dependency.as_annotated()).collect();
        review.audit_annotations.insert("dependencies", entries.join(","));
    }
    if verb != "DELETE" {
        // An API server passes on about 4 KB of warnings.
        review.warnings.extend(warnings_about(handler, object, &footprint)?.iter().take(16).map(ToString::to_string));
    }
    Ok(())
}
