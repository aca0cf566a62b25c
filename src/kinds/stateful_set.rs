use k8s_openapi::api::apps::v1::StatefulSet;

use super::{progress, workload};
use crate::{Combine, Handler, Health, Member, Object, Result, Status, StatusExt, StatusRules};

const REVISIONS: [&str; 2] = ["currentRevision", "updateRevision"];

pub(super) fn handler() -> Handler {
    let rules = StatusRules::default()
        .with(Combine::Count, &["replicas", "readyReplicas", "currentReplicas", "updatedReplicas", "availableReplicas"])
        .with_replicas(workload::replicas)
        .with_observed_generation()
        .reflecting(&REVISIONS);
    workload::scalable::<StatefulSet>()
        .interpret_dependency(|set, dependencies| {
            dependencies.add_pod_with_claims(workload::pod_spec(set), set.at("spec.volumeClaimTemplates"))
        })
        .status(rules.clone())
        .aggregate_status(move |template, members| aggregate(&rules, template, members))
        .interpret_health(workload::held_at_zero(health))
}

fn aggregate(rules: &StatusRules, template: &Object<'_>, members: &[Member<'_>]) -> Result<Status> {
    let mut status = with_revisions(rules.aggregate(template, members)?, members)?;
    progress::make_consistent(&mut status);
    let held_back = i64::from(held_back(template)?);
    progress::wait_for_lagging(&mut status, template, members, |counts, wanted| {
        counts.ready >= wanted && counts.updated >= wanted - held_back
    })?;
    Ok(status)
}

/// How many pods are meant to stay old.
fn held_back(set: &Object<'_>) -> Result<i32> {
    Ok(match workload::updates_on_delete(set)? {
        true => i32::MAX,
        false => set.at("spec.updateStrategy.rollingUpdate.partition").count()?.unwrap_or(0),
    })
}

/// `kubectl rollout status` waits until the two revisions are equal, so a member in mid-rollout decides.
fn with_revisions(mut status: Status, members: &[Member<'_>]) -> Result<Status> {
    let pairs = members.iter().map(|member| {
        let [current, update] = REVISIONS.map(|key| member.status.get(key).name());
        Ok([current?, update?])
    });
    let pairs = pairs.collect::<Result<Vec<_>>>()?;
    let deciding = pairs
        .iter()
        .find(|[current, update]| current != update)
        .or_else(|| pairs.iter().find(|[current, _]| current.is_some()));
    for (key, revision) in REVISIONS.iter().zip(deciding.into_iter().flatten()) {
        status.put(key, *revision);
    }
    Ok(status)
}

fn health(set: &Object<'_>) -> Result<Health> {
    let rollout = match held_back(set)? {
        0 => workload::rolled_out(set)?,
        held_back => workload::rolled_out_but_for(held_back, set)?,
    };
    Ok(Health::observed(set)?.and(rollout))
}

#[cfg(test)]
mod tests {
    use crate::testing::{TestRequest, yaml};

    fn set(body: &str) -> TestRequest {
        TestRequest::new("apps/v1", "StatefulSet", body)
    }

    fn dependencies(container: &str, volume: &str) -> Vec<String> {
        set(&format!("spec: {{volumeClaimTemplates: [{{metadata: {{name: data}}}}], template: {{spec: {{containers: [{{{container}}}], volumes: [{{{volume}}}]}}}}}}")).dependencies()
    }

    #[test]
    fn a_volume_that_a_claim_template_replaces_is_no_dependency() {
        for source in [
            "persistentVolumeClaim: {claimName: data}",
            "persistentVolumeClaim: {claimName: other}",
            "secret: {secretName: s}",
        ] {
            assert!(
                dependencies("volumeMounts: [{name: data}]", &format!("name: data, {source}")).is_empty(),
                "{source}"
            );
        }
    }

    #[test]
    fn a_claim_named_like_a_template_is_real_only_if_a_container_uses_it() {
        let volume = "name: shared, persistentVolumeClaim: {claimName: data}";
        assert!(dependencies("volumeMounts: [{name: data}]", volume).is_empty());
        assert_eq!(dependencies("volumeMounts: [{name: shared}]", volume), ["PersistentVolumeClaim/data"]);
        assert_eq!(dependencies("volumeDevices: [{name: shared}]", volume), ["PersistentVolumeClaim/data"]);
    }

    #[test]
    fn an_ordinary_claim_follows() {
        assert_eq!(
            dependencies("", "name: logs, persistentVolumeClaim: {claimName: logs}"),
            ["PersistentVolumeClaim/logs"]
        );
    }

    #[test]
    fn revisions_come_from_a_member_in_mid_rollout() {
        let (done, rolling) = ("{currentRevision: b, updateRevision: b}", "{currentRevision: a, updateRevision: b}");
        assert_eq!(set("{}").aggregated(&[done, rolling]), yaml(rolling));
        assert_eq!(set("{}").aggregated(&["null", done]), yaml(done));
    }

    #[test]
    fn pods_that_are_meant_to_stay_old_do_not_count_against_health() {
        let healthy = |strategy: &str, updated: i32, available: i32| {
            set(&format!("{{spec: {{replicas: 3, updateStrategy: {strategy}}}, status: {{updatedReplicas: {updated}, availableReplicas: {available}}}}}")).is_healthy()
        };
        let partition = "{rollingUpdate: {partition: 2}}";
        assert!(healthy(partition, 1, 3) && !healthy(partition, 0, 3) && !healthy(partition, 1, 2));
        assert!(healthy("{type: OnDelete}", 0, 3) && !healthy("{type: OnDelete}", 0, 2));
        assert!(!healthy("{rollingUpdate: {partition: 0}}", 2, 3));
    }
}
