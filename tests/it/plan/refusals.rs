//! Policies that Karmada's API server or its webhook refuses.

use super::*;

/// The field that each error names.
fn refused_fields(input: &str) -> Vec<String> {
    let stderr = plan(input, "--clusters a").fails(1, "spec.").stderr;
    let field = |line: &str| line.split_once(": spec.").unwrap().1.split_once(": ").unwrap().0.to_owned();
    let mut fields: Vec<_> = stderr.lines().map(field).collect();
    fields.sort();
    fields
}

#[track_caller]
fn assert_refused(input: &str, field: &str) {
    let fields = refused_fields(input);
    assert!(fields.len() == 1 && fields[0].ends_with(field), "{fields:?} are not just {field} in {input}");
}

#[test]
fn every_reason_is_given_at_once() {
    let failover = "failover: {application: {decisionConditions: {}, purgeMode: Immediately, gracePeriodSeconds: 5}}";
    let suspension = "suspension: {dispatching: true, dispatchingOnClusters: {clusterNames: [a]}}";
    let more = format!("propagateDeps: true, {failover}, {suspension}");
    assert_eq!(
        refused_fields(&policy_with("p", DEPLOYMENTS, "clusterAffinity: {affinityName: x}", &more)),
        [
            "failover.application.gracePeriodSeconds",
            "failover.application.purgeMode",
            "placement.clusterAffinity.affinityName",
            "suspension"
        ]
    );
}

#[test]
fn a_mistake_hides_no_other_in_its_own_policy_or_in_the_next() {
    let first =
        policy_with("p", DEPLOYMENTS, "spread: []", "conflictResolution: Merge, priority: high, preemption: Always");
    assert_eq!(
        refused_fields(&(first + &override_in_b(DEPLOYMENTS, "plain: []"))),
        ["conflictResolution", "overrideRules[0].overriders.plain", "placement.spread", "preemption", "priority"]
    );
    assert_refused(&policy("p", "{apiVersion: v1, knd: Pod}", ""), "knd");
}

#[test]
fn a_propagation_policy_is_refused_for_what_karmada_refuses() {
    let application = |rest| format!("propagateDeps: true, failover: {{application: {{{rest}}}}}");
    for (more, field) in [
        ("failover: {application: {decisionConditions: {}}}", "failover.application"),
        (&application(""), "decisionConditions"),
        (&application("decisionConditions: {tolerationSeconds: -1}"), "tolerationSeconds"),
        (&application("decisionConditions: {}, gracePeriodSeconds: 0"), "gracePeriodSeconds"),
        (&application("decisionConditions: {}, purgeMode: Never, gracePeriodSeconds: 5"), "gracePeriodSeconds"),
        ("failover: {cluster: {purgeMode: Never}}", "purgeMode"),
        ("failover: {cluster: {statePreservation: {}}}", "statePreservation"),
        ("failover: {cluster: {statePreservation: {rules: [{aliasLabelName: a b, jsonPath: a}]}}}", "aliasLabelName"),
        ("schedulePriority: {priorityClassSource: PodPriorityClass, priorityClassName: a}", "priorityClassSource"),
        ("activationPreference: Eager", "activationPreference"),
    ] {
        assert_refused(&policy_with("p", DEPLOYMENTS, "", more), field);
    }
    assert_refused(&policy("p", "", ""), "resourceSelectors");
    assert_refused(&policy("p", "{apiVersion: v1, kind: Pod, namespace: other}", ""), "namespace");
    assert_refused(&policy_with("p", "{apiVersion: v1, kind: Pod, name: ''}", "", "preemption: Always"), "preemption");
    plan(&policy("p", DEPLOYMENTS, "").replace("v1alpha1", "v1"), "")
        .fails(1, "serves only policy.karmada.io/v1alpha1");
}

#[test]
fn a_placement_is_refused_for_what_karmada_refuses() {
    let terms = |terms: &str| format!("clusterAffinities: [{terms}], {DYNAMIC}");
    let overflowing = |overflow| terms(&format!("{{affinityName: a, exclude: [a], overflowAffinities: [{overflow}]}}"));
    let field = |term| format!("clusterAffinity: {{fieldSelector: {{matchExpressions: [{{{term}}}]}}}}");
    for (placement, field) in [
        ("clusterAffinity: {}, clusterAffinities: [{affinityName: a}]", "clusterAffinities"),
        ("clusterAffinity: {overflowAffinities: [{affinityName: a}]}", "overflowAffinities"),
        (&field("key: country, operator: In"), "key"),
        (&field("key: zone, operator: Exists"), "operator"),
        (&terms("{}"), "affinityName"),
        (&terms("{affinityName: a}, {affinityName: a}"), "[1].affinityName"),
        (&terms("{affinityName: my clusters}"), "affinityName"),
        (&terms(&format!("{{affinityName: {}}}", "a".repeat(33))), "affinityName"),
        (&terms("{affinityName: a, overflowAffinities: [{affinityName: b}]}"), "overflowAffinities"),
        (&overflowing("{affinityName: a}"), "overflowAffinities[0].affinityName"),
        (&overflowing("{affinityName: b}").replace(DYNAMIC, ""), "overflowAffinities"),
        ("clusterTolerations: [{operator: Gt}]", "operator"),
        ("spreadConstraints: [{spreadByField: cluster, spreadByLabel: a}]", "spreadByLabel"),
        ("spreadConstraints: [{}, {spreadByField: cluster}]", "[1].spreadByField"),
        ("spreadConstraints: [{spreadByField: zone}]", "spreadConstraints"),
        ("spreadConstraints: [{minGroups: -1}]", "minGroups"),
        ("workloadAffinity: {affinity: {groupByLabelKey: A.org/a}}", "groupByLabelKey"),
        ("workloadAffinity: {affinity: {groupByLabelKey: a}, antiAffinity: {groupByLabelKey: a}}", "antiAffinity"),
        (&weighted(1, 1).replace("clusterNames: [a]", "affinityName: a"), "affinityName"),
    ] {
        assert_refused(&policy("p", DEPLOYMENTS, placement), field);
    }
}

#[test]
fn an_override_policy_is_refused_for_what_karmada_refuses() {
    let of_field = |rest| format!("fieldOverrider: [{{fieldPath: /a, {rest}}}]");
    for (overriders, field) in [
        ("imageOverrider: [{component: Digest, operator: add}]", "component"),
        ("imageOverrider: [{component: Tag, operator: add, predicate: {path: spec}}]", "predicate.path"),
        ("commandOverrider: [{containerName: a, operator: replace}]", "operator"),
        ("argsOverrider: [{operator: add}]", "argsOverrider[0]"),
        ("labelsOverrider: [{operator: add}]", "value"),
        ("labelsOverrider: [{operator: add, value: {a: b c}}]", "value"),
        ("annotationsOverrider: [{operator: add, value: {a/b/c: d}}]", "value"),
        (&of_field(""), "json"),
        (&of_field("json: [{subPath: /a, operator: remove}], yaml: [{subPath: /a, operator: remove}]"), "yaml"),
        (&of_field("json: [{subPath: a, operator: remove}]"), "subPath"),
        (&of_field("yaml: [{subPath: /a, operator: add}]"), "value"),
        (&of_field("yaml: [{subPath: /a, operator: remove, value: 1}]"), "value"),
    ] {
        assert_refused(&override_in_b(DEPLOYMENTS, overriders), field);
    }
    for older in ["targetCluster: {}", "overriders: {imageOverrider: [{component: Tag, operator: remove}]}"] {
        let both = override_in_b(DEPLOYMENTS, "").replace("overrideRules", &format!("{older}, overrideRules"));
        assert_refused(&both, "overrideRules");
    }
}
