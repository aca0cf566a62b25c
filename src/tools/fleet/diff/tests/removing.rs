//! Leaving, and deleting a script.

use super::*;

fn halved() -> String {
    format!("replicas: 6, {HALVES}, {DIVIDED}")
}

#[test]
fn leaving_grows_what_only_dragoman_divides_and_clears_what_only_it_writes() {
    let body = "spec: {replicas: 6}, status: {replicas: 6, conditions: []}";
    let dump = [ROLLOUT, "apps/v1/Deployment", "apps.kruise.io/v1alpha1/CloneSet"]
        .iter()
        .fold(Dump::default(), |dump, kind| dump.with(kind, body, &halved()))
        .with_webhook("dragoman", "[InterpretReplica, ReviseReplica, AggregateStatus]");
    let findings = dump.leaving();
    assert_eq!(harms(&findings), ["ams 3 → 6, fra 3 → 6"]);
    assert_eq!(findings.of(Consequence::Harm)[0].kind(), Some("Rollout"));
    assert_eq!(said(&findings, Consequence::Change, "cleared"), ["conditions", "conditions", "conditions, replicas"]);
    let taken_over = dump.with_webhook("later", "[InterpretReplica, ReviseReplica, AggregateStatus]").leaving();
    assert!(taken_over.of(Consequence::Unknown).len() == 9 && harms(&taken_over).is_empty(), "{taken_over:?}");
}

#[test]
fn leaving_goes_by_the_release_that_has_a_rule_or_says_that_it_cannot_know() {
    let leave = |kind, release| {
        let dump = Dump::default().with(kind, "spec: {replicas: 6}", &halved());
        let findings = dump.with_webhook("dragoman", "[InterpretReplica, ReviseReplica]").leaving_on(release);
        [harms(&findings).len(), said(&findings, Consequence::Unknown, "1.16 or later").len()]
    };
    assert_eq!(
        [Some("1.15"), Some("1.16"), None].map(|release| leave("apps/v1/ReplicaSet", release)),
        [[1, 0], [0, 0], [0, 1]]
    );
    assert_eq!(leave("apps/v1/Deployment", None), [0, 0]);
}

#[test]
fn leaving_deletes_what_karmada_does_not_name_and_leaves_alone_what_nobody_is_asked_about() {
    let leave = |kind: &str| {
        let body = format!(
            "metadata: {{annotations: {{dragoman/dependencies: v1/Service/beside}}}}, spec: {{{}}}",
            pod("{configMap: {name: settings}}")
        );
        let name = kind.rsplit('/').next().unwrap().to_lowercase();
        let follows = format!("requiredBy: [{{name: x-{name}, {UNCOUNTED}}}]");
        let dump = Dump::default()
            .with(kind, &body, &format!("propagateDeps: true, placement: {{}}, {UNCOUNTED}"))
            .with_named("v1/Service", "beside", "", &follows)
            .with_named("v1/ConfigMap", "settings", "", &follows);
        harms(&dump.with_webhook("dragoman", "[InterpretDependency]").leaving())
    };
    for kind in ["apps/v1/DaemonSet", "apps.kruise.io/v1alpha1/DaemonSet"] {
        assert_eq!(leave(kind), ["beside from ams, fra"]);
    }
    assert!(leave(ROLLOUT).is_empty());
}

#[test]
fn an_uncounted_workload_spreads_unless_a_constraint_keeps_one_copy() {
    let leave = |scheduling: &str, placement: &str, clusters: &[&str]| {
        let binding = format!(
            "replicas: 6, clusters: [{{name: ams, replicas: 6}}], placement: {{replicaScheduling: {{{scheduling}}}, {placement}}}"
        );
        let dump =
            clusters.iter().fold(Dump::default().with(ROLLOUT, "spec: {replicas: 6}", &binding), |dump, name| {
                dump.and(&format!(
                    "{{apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {{name: {name}}}}}"
                ))
            });
        harms(&dump.with_webhook("dragoman", "[InterpretReplica, ReviseReplica]").leaving())
    };
    let (packed, one) = ("replicaDivisionPreference: Aggregated", "spreadConstraints: [{minGroups: 1, maxGroups: 1}]");
    let both = "clusterAffinity: {clusterNames: [ams, fra]}";
    assert_eq!([leave(packed, both, &[]), leave(packed, "", &["ams", "fra"])], [["fra 0 → 6"], ["fra 0 → 6"]]);
    assert_eq!(leave(packed, "", &[]).len(), 1);
    assert!(leave(packed, one, &["ams", "fra"]).is_empty() && leave(packed, "", &["ams"]).is_empty());
    // Beside static weights the scheduler ignores the constraint.
    assert_eq!(leave("", one, &["ams", "fra"]).len(), 1);
}

#[test]
fn a_profile_that_does_not_divide_is_no_replacement_for_a_script_that_does() {
    let dump = Dump::default()
        .with(POOL, "spec: {replicas: 6}", &halved())
        .with_lua(POOL, &["replicaResource", "replicaRevision"]);
    assert_eq!(harms(&dump.profiled("replicas: {path: spec.replicas}")), ["later: ams 3 → 6, fra 3 → 6"]);
    assert_eq!(harms(&dump.profiled("healthy: 'true'")), ["later: ams 3 → 6, fra 3 → 6"]);
    let agreeing = dump.profiled("replicas: {path: spec.replicas, divisible: true}");
    assert!(agreeing.shadowed().is_empty() && agreeing.shadowing.values().eq([&1]), "{agreeing:?}");
}

#[test]
fn an_operation_that_would_lose_its_script_is_a_change() {
    let dump = Dump::default().with(POOL, "", UNCOUNTED).with_lua(POOL, &["componentResource"]);
    let findings = dump.profiled("replicas: {path: spec.replicas}");
    let summaries: Vec<_> = findings.shadowed().iter().map(|finding| &*finding.summary).collect();
    assert!(summaries.contains(&"nothing answers InterpretComponent any more"), "{summaries:?}");
}
