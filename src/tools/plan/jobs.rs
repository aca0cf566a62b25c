//! Work that runs to an end, which a failover or a member's clean-up can undo.

use super::entry::Entry;
use crate::{kinds::job::AWAIT_FAILOVER, review::Code};

/// Where custom jobs say when their controller is to delete them.
const TIMES_TO_LIVE: [&str; 5] = [
    "/spec/ttlSecondsAfterFinished",
    "/spec/runPolicy/ttlSecondsAfterFinished",
    "/spec/completionPolicy/ttlSecondsAfterFinished",
    "/spec/timeToLiveSeconds",
    "/spec/ttlStrategy",
];

pub(super) fn review(entry: &mut Entry<'_>) {
    let gvk = entry.manifest.gvk();
    if gvk.is("batch", "Job") {
        // Karmada takes a native Job's time to live off its copies.
        let is_annotated = entry.manifest.value()["metadata"]["annotations"].get(AWAIT_FAILOVER).is_some();
        if entry.policy.is_some_and(|policy| policy.spec.failover.of_application()) && !is_annotated {
            let message =
                "one member's failure fails the Job for good, before the failover can run it again".to_owned();
            entry.planned.warn(Code::FailoverNotAwaited, message);
        }
        return;
    }
    // A RayJob's time to live is that of its cluster.
    let times = TIMES_TO_LIVE.iter().filter(|_| !gvk.is("ray.io", "RayJob"));
    let is_set = |pointer: &&&str| entry.copies().any(|copy| copy.pointer(pointer).is_some_and(|time| !time.is_null()));
    if let Some(pointer) = times.into_iter().find(is_set) {
        let field = pointer.trim_start_matches('/').replace('/', ".");
        let message = format!("its member deletes it after {field}, and Karmada then creates it and it runs again");
        entry.planned.warn(Code::RunsAgain, message);
    }
}
