//! Writing to many objects slowly enough for Karmada's controllers to keep up.

use std::{
    collections::BTreeSet,
    thread,
    time::{Duration, Instant},
};

use kube::core::params::{Patch, PatchParams};
use serde::de::IgnoredAny;
use serde_json::Value;

use super::{Api, ApiError, FIELD_MANAGER, if_found, progress::Progress};
use crate::tools::karmada::binding::Reference;

impl Api {
    /// Sends a merge patch to each object that still exists, one every `pace`. It gives the refusals of single objects.
    pub(in super::super) fn patch_paced(
        &self,
        objects: &BTreeSet<Reference>,
        patch: &Value,
        pace: Duration,
        dry_run: bool,
    ) -> Result<Vec<String>, ApiError> {
        let params = PatchParams { dry_run, field_manager: Some(FIELD_MANAGER.to_owned()), ..PatchParams::default() };
        let (mut progress, mut refusals) = (Progress::start(&format!("patched of {}", objects.len())), Vec::new());
        for object in objects {
            let started = Instant::now();
            let Some(resource) = self.resource(&object.api_version, &object.kind)? else { continue };
            let call = resource.request(&object.namespace).patch(&object.name, &params, &Patch::Merge(patch));
            match if_found(self.runtime.block_on(self.call::<IgnoredAny>(call, &format!("patch {object}")))) {
                Err(refusal) if refusal.may_be_for_one_object() => refusals.push(refusal.to_string()),
                other => drop(other?),
            }
            progress.advance(1);
            thread::sleep(pace.saturating_sub(started.elapsed()));
        }
        Ok(refusals)
    }
}
