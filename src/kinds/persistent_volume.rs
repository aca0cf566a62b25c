use k8s_openapi::api::core::v1::PersistentVolume;

use super::native::native;
use crate::{Combine, Handler, Keep, StatusRules};

pub(super) fn handler() -> Handler {
    let phase = Combine::Phase(&["Failed", "Pending", "Available", "Bound", "Released"]);
    native::<PersistentVolume>()
        .opt_in()
        .retain(|desired, observed, patch| {
            patch.because("the member has bound it").keep("spec.claimRef", Keep::Always, desired, observed)
        })
        .status(
            StatusRules::default().with(phase, &["phase"]).with(Combine::Lone, &["reason", "message"]).reflecting_all(),
        )
}

#[cfg(test)]
mod tests {
    use crate::testing::TestRequest;

    #[test]
    fn the_binding_is_kept_and_the_worst_phase_wins() {
        let volume = TestRequest::new("v1", "PersistentVolume", "{}");
        assert_eq!(volume.retained("spec: {claimRef: {name: data}}")["spec"]["claimRef"]["name"], "data");
        assert_eq!(volume.aggregated(&["phase: Released", "phase: Available", "phase: Bound"])["phase"], "Available");
    }
}
