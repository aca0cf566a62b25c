//! What the kinds with a pod template have in common.

use k8s_openapi::Resource;

use super::{
    checks::{at_least, status_count},
    native::native,
};
use crate::{Dependencies, Field, Handler, Health, Keep, Object, Requirements, Result};

pub(super) fn pod_spec<'a>(workload: &Object<'a>) -> Field<'a> {
    workload.at("spec.template.spec")
}

/// `spec.replicas`, which Kubernetes defaults to 1.
pub(super) fn replicas(workload: &Object<'_>) -> Result<i32> {
    Ok(workload.at("spec.replicas").count()?.unwrap_or(1))
}

/// `health`, but a workload at 0 is healthy whatever its status.
pub(super) fn held_at_zero(health: fn(&Object<'_>) -> Result<Health>) -> impl Fn(&Object<'_>) -> Result<Health> {
    move |workload| if replicas(workload)? == 0 { Ok(Health::scaled_to_zero()) } else { health(workload) }
}

/// Healthy when every replica is updated, and every updated one is available.
pub(super) fn rolled_out(workload: &Object<'_>) -> Result<Health> {
    let updated = status_count(workload, "updatedReplicas")?;
    let available = status_count(workload, "availableReplicas")?;
    Ok(at_least(updated, replicas(workload)?, "updated").and(at_least(available, updated, "available")))
}

/// Healthy when all but `held_back` replicas are updated, and all are available.
pub(super) fn rolled_out_but_for(held_back: i32, workload: &Object<'_>) -> Result<Health> {
    let replicas = replicas(workload)?;
    let updated = at_least(status_count(workload, "updatedReplicas")?, replicas - held_back, "due pods updated");
    Ok(updated.and(at_least(status_count(workload, "availableReplicas")?, replicas, "available")))
}

/// Whether pods are updated only when someone deletes them.
pub(super) fn updates_on_delete(workload: &Object<'_>) -> Result<bool> {
    Ok(workload.at("spec.updateStrategy.type").str()? == Some("OnDelete"))
}

/// A workload whose `spec.replicas` is read, revised and retained.
pub(super) fn scalable<K: Resource>() -> Handler {
    divided_by_replicas(native::<K>()).replicas(replicas, |workload| Requirements::of_pod(pod_spec(workload)))
}

/// Writes a member's share to `spec.replicas`, and keeps the member's own count where the template asks for that.
pub(super) fn divided_by_replicas(handler: Handler) -> Handler {
    handler
        .revise_replica(|workload, share, patch| {
            replicas(workload)?;
            patch.set(&["spec", "replicas"], share);
            Ok(())
        })
        .retain(|desired, observed, patch| match desired.keeps_replicas()? {
            true => patch.because("the template has the label retain-replicas").unnoted().keep(
                "spec.replicas",
                Keep::Always,
                desired,
                observed,
            ),
            false => Ok(()),
        })
}

pub(super) fn dependencies(workload: &Object<'_>, dependencies: &mut Dependencies) -> Result<()> {
    dependencies.add_pod(pod_spec(workload))
}

#[cfg(test)]
mod tests {
    use crate::testing::{TestRequest, yaml};

    fn scalable(body: &str) -> [TestRequest; 3] {
        ["Deployment", "ReplicaSet", "StatefulSet"].map(|kind| TestRequest::new("apps/v1", kind, body))
    }

    #[test]
    fn an_unset_count_is_one_and_empty_requirements_are_left_out() {
        for workload in scalable("spec: {template: {spec: {containers: [{name: app}]}}}") {
            let answer = workload.answer("InterpretReplica");
            assert_eq!((&answer["replicas"], answer.get("replicaRequirements")), (&1.into(), None));
        }
    }

    #[test]
    fn a_share_of_zero_is_written() {
        for workload in scalable("spec: {paused: true}") {
            assert_eq!(workload.revised(0)["spec"], yaml("{paused: true, replicas: 0}"));
        }
    }

    #[test]
    fn a_members_count_is_kept_only_with_the_label() {
        for (label, kept) in [("true", 0), ("false", 4)] {
            for workload in scalable(&format!(
                "{{metadata: {{labels: {{resourcetemplate.karmada.io/retain-replicas: '{label}'}}}}, spec: {{replicas: 4}}}}"
            )) {
                assert_eq!(workload.retained("spec: {replicas: 0}")["spec"]["replicas"], kept);
            }
        }
    }

    #[test]
    fn a_count_of_the_wrong_type_is_named() {
        for workload in scalable("spec: {replicas: three}") {
            assert!(workload.refusal("InterpretReplica").starts_with("spec.replicas: expected a whole number"));
            assert!(workload.with("replicas", "2").refusal("ReviseReplica").starts_with("spec.replicas: "));
        }
    }

    #[test]
    fn a_workload_without_a_status_is_healthy_only_at_zero() {
        assert!(scalable("spec: {replicas: 0}").iter().all(TestRequest::is_healthy));
        assert!(!scalable("spec: {replicas: 1}").iter().any(TestRequest::is_healthy));
    }

    #[test]
    fn the_priority_class_is_sent_but_alone_is_no_requirement_at_zero() {
        for (count, expected) in [(2, "priorityClassName: high"), (0, "null")] {
            for workload in
                scalable(&format!("spec: {{replicas: {count}, template: {{spec: {{priorityClassName: high}}}}}}"))
            {
                assert_eq!(workload.answer("InterpretReplica")["replicaRequirements"], yaml(expected));
            }
        }
    }
}
