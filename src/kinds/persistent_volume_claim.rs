use k8s_openapi::api::core::v1::PersistentVolumeClaim;

use super::{checks::phase_is, native::native};
use crate::{Combine, Handler, Keep, Object, Patch, Result, StatusRules};

const REQUEST: &str = "spec.resources.requests.storage";

pub(super) fn handler() -> Handler {
    let rules = StatusRules::default()
        .with(Combine::Phase(&["Lost", "Bound"]), &["phase"])
        .with(
            Combine::Lone,
            &["accessModes", "capacity", "conditions", "allocatedResources", "allocatedResourceStatuses"],
        )
        .with(Combine::Lone, &["currentVolumeAttributesClassName", "modifyVolumeStatus"]);
    native::<PersistentVolumeClaim>()
        .retain(retain)
        .status(rules.reflecting_all())
        .interpret_health(|claim| Ok(phase_is(claim.at("status.phase").name()?, "Bound")))
}

fn retain(desired: &Object<'_>, observed: &Object<'_>, patch: &mut Patch) -> Result<()> {
    patch.because("it is immutable once the member has set it").unnoted();
    patch.keep("spec.volumeName", Keep::Assigned, desired, observed)?;
    // An empty class is a choice, and not an omission.
    if !desired.at("spec.storageClassName").exists() {
        patch.keep("spec.storageClassName", Keep::Always, desired, observed)?;
    }
    if would_shrink(desired, observed)? {
        patch.because("the claim has grown in the member, and cannot shrink");
        patch.keep(REQUEST, Keep::Always, desired, observed)?;
    }
    Ok(())
}

/// A request may be lowered only to call off an expansion, and so only to more than the volume holds.
fn would_shrink(desired: &Object<'_>, observed: &Object<'_>) -> Result<bool> {
    let Some((wanted, requested)) = desired.at(REQUEST).amount()?.zip(observed.at(REQUEST).amount()?) else {
        return Ok(false);
    };
    Ok(wanted < requested && observed.at("status.capacity.storage").amount()?.is_none_or(|capacity| wanted <= capacity))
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

    #[test]
    fn a_grown_claim_keeps_its_size_and_may_grow_further_or_call_off_an_expansion() {
        let request = |size: &str| format!("spec: {{resources: {{requests: {{storage: {size}}}}}}}");
        let sent = |wanted, capacity: &str| {
            let observed = format!("{{{}, status: {{capacity: {{storage: {capacity}}}}}}}", request("25Gi"));
            claim(&request(wanted)).retained(&observed)["spec"]["resources"]["requests"]["storage"].take()
        };
        assert_eq!(
            [sent("10Gi", "25Gi"), sent("10Gi", "10Gi"), sent("26G", "25Gi"), sent("10Gi", "null")],
            ["25Gi"; 4]
        );
        assert_eq!([sent("1Ti", "25Gi"), sent("15Gi", "10Gi")], ["1Ti", "15Gi"]);
    }
}
