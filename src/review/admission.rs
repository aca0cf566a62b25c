//! What an API server is told about an object that it admits.

use super::{Footprint, dividing::warnings_about, warning::silence};
use crate::{
    Error, Handler, Object, Operation, Result, cost::Meter, error::excerpt, options::Options, protocol::Review,
    rules::retain::named_paths, terminal::is_control,
};

/// An API server passes on about 4 KB of warnings.
const MAX_WARNINGS: usize = 16;

pub(crate) fn admit(
    handler: &Handler,
    object: &Object<'_>,
    verb: &str,
    options: &Options,
    meter: Meter,
) -> Result<Review> {
    let footprint = Footprint::of(handler, object, options, meter)?;
    let mut review = Review::default();
    if let Some(count) = footprint.replica_count() {
        review.audit_annotations.insert("replicas", count.to_string());
    }
    if let Some(dependencies) = &footprint.dependencies {
        let entries: Vec<_> = dependencies.followed.iter().map(|dependency| dependency.as_annotated()).collect();
        review.audit_annotations.insert("dependencies", entries.join(","));
    }
    if verb != "DELETE" {
        if handler.offers(Operation::Retain) {
            meter.run(|| named_paths(object, object))?;
        }
        let mut warnings = meter.run(|| warnings_about(handler, object, &footprint))?;
        meter.run(|| silence(&mut warnings, object, options))?;
        review.warnings = warnings.iter().take(MAX_WARNINGS).map(|warning| as_warning(&warning.to_string())).collect();
    }
    Ok(review)
}

/// An object is admitted even if it cannot be interpreted.
pub(crate) fn admit_despite(error: &Error) -> Review {
    Review {
        warnings: vec![as_warning(&format!("Dragoman cannot interpret this object: {error}"))],
        ..Review::default()
    }
}

/// An API server drops a warning that has control characters, and may cut a long one.
fn as_warning(text: &str) -> String {
    excerpt(text, 400).replace(is_control, " ")
}
