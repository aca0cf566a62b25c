//! Work that runs to an end, which a failover or a member's clean-up can undo.

use super::{entry::Entry, overrides};
use crate::{
    kinds::job::AWAIT_FAILOVER,
    review::{Code, hazards},
};

pub(super) fn review(entry: &mut Entry<'_>) {
    let Some(handler) = entry.handler else { return };
    if entry.manifest.gvk().is("batch", "Job") {
        let is_annotated = entry.manifest.value()["metadata"]["annotations"].get(AWAIT_FAILOVER).is_some();
        if entry.policy.is_some_and(|policy| policy.spec.failover.of_application()) && !is_annotated {
            let message =
                "one member's failure fails the Job for good, before the failover can run it again".to_owned();
            entry.planned.warn(Code::FailoverNotAwaited, message);
        }
    }
    let of_copy = |copy| overrides::read(&copy, entry, |job| Ok(hazards::runs_again(handler, job))).ok().flatten();
    let warning = entry.copies().find_map(of_copy);
    entry.planned.warnings.extend(warning);
}
