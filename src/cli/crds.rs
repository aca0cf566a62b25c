//! The CRDs that the `profile` commands read, from files or from a server.

use std::path::PathBuf;

use serde_json::Value;

use super::{failure::Failure, screen};
use crate::{
    error::counted,
    input::{Manifest, read_manifests},
    tools::fleet::{Api, manifests},
};

const CRD: &str = "CustomResourceDefinition";

pub(super) fn served(api: &Api, is_wanted: impl Fn(&Value) -> bool) -> Result<Vec<Manifest>, Failure> {
    Ok(manifests::list(api, "apiextensions.k8s.io/v1", CRD, is_wanted)?)
}

/// Fails if there are only others.
pub(super) fn crds_and_others(files: &[PathBuf]) -> Result<(Vec<Manifest>, Vec<Manifest>), Failure> {
    let (crds, others): (Vec<_>, Vec<_>) =
        read_manifests(files, "")?.into_iter().partition(|manifest| manifest.gvk().is("apiextensions.k8s.io", CRD));
    match others.first().filter(|_| crds.is_empty()) {
        Some(other) => Err(other.fault(format_args!("expected a {CRD}, found a {}", other.gvk().kind)).into()),
        None => Ok((crds, others)),
    }
}

pub(super) fn report_skipped(others: usize) {
    if others > 0 {
        screen::inform(format_args!("Skipped {} of other kinds", counted(others, "object")));
    }
}
