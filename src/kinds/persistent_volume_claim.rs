use k8s_openapi::api::core::v1::PersistentVolumeClaim;

use super::{checks::phase_is, native::native};
use crate::{Combine, Handler, Keep, StatusRules};

pub(super) fn handler() -> Handler {
    let rules = StatusRules::default()
        .with(Combine::Phase(&["Lost", "Bound"]), &["phase"])
        .with(Combine::Lone, &["accessModes", "capacity"]);
    native::<PersistentVolumeClaim>()
        // Both are immutable once the member has set them. An empty class is a choice, and not an omission.
        .retain(|desired, observed, patch| {
            patch.keep("spec.volumeName", Keep::Assigned, desired, observed)?;
            patch.keep("spec.storageClassName", Keep::WhereUnset, desired, observed)
        })
        .status(rules.reflecting_all())
        .interpret_health(|claim| Ok(phase_is(claim.at("status.phase").name()?, "Bound")))
}

#[cfg(test)]
mod tests {
    use crate::testing::{TestRequest, yaml};

    fn claim(body: &str) -> TestRequest {
        TestRequest::new("v1", "PersistentVolumeClaim", body)
    }

    #[test]
    fn it_is_bound_only_when_every_member_says_so() {
        let phase = |members: &[&str]| claim("{}").aggregated(members)["phase"].take();
        assert_eq!(phase(&["phase: Bound", "phase: Bound"]), "Bound");
        assert_eq!(phase(&["phase: Bound", "null"]), "Pending");
        assert_eq!(phase(&[]), "Pending");
        assert_eq!(phase(&["phase: Pending", "phase: Lost"]), "Lost");
        assert!(claim("status: {phase: Bound}").is_healthy() && !claim("{}").is_healthy());
    }

    #[test]
    fn a_defaulted_class_is_kept_and_a_stated_one_wins() {
        let observed = "spec: {volumeName: pv-1, storageClassName: standard}";
        assert_eq!(claim("{}").retained(observed)["spec"], yaml(observed)["spec"]);
        assert_eq!(claim("spec: {storageClassName: ''}").retained(observed)["spec"]["storageClassName"], "");
    }

    #[test]
    fn it_has_the_capacity_and_access_modes_of_a_lone_member_only() {
        let member = "{phase: Bound, accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}}";
        assert_eq!(claim("{}").aggregated(&[member]), yaml(member));
        assert_eq!(claim(&format!("status: {member}")).aggregated(&[member, member]), yaml("phase: Bound"));
    }
}
