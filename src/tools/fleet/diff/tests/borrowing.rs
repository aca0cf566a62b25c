//! A template of 0 that follows a workload, and that Karmada would revise with that workload's shares.

use super::*;
use crate::Operation::ReviseReplica;

const DEPLOYMENT: &str = "apps/v1/Deployment";
const NEEDY: &str = "spec: {replicas: 0, template: {spec: {containers: [{resources: {requests: {cpu: 50m}}}]}}}";
const COUNTED: &str = "placement: {}, replicaRequirements: {resourceRequest: {cpu: 50m}}";

/// Registers everything, with or without ReviseReplica for Deployments.
fn registering(dump: &Dump, revises: bool) -> Findings {
    let registry = Registry::builtin().unwrap();
    let rules = registry.handlers().into_iter().map(|handler| {
        let is_left = |operation| operation == ReviseReplica && handler.kind == "Deployment" && !revises;
        RuleWithOperations::of(handler, handler.operations().filter(|operation| !is_left(*operation)))
    });
    let proposal = Proposal { registry: &registry, rules: &WebhookRules(rules.collect()), is_partial: false };
    super::super::compare(&dump.fleet(), proposal, Also::Nothing).unwrap()
}

fn advised(dump: &Dump, revises: bool) -> Vec<String> {
    said(&registering(dump, revises), Consequence::Harm, "--also-revise Deployment.apps")
}

#[test]
fn a_deployment_of_zero_that_starts_to_follow_a_rollout_is_harmed_only_if_it_is_counted_and_karmada_revises_it() {
    let fleet = |count: i32, binding: &str| {
        let rollout = format!("spec: {{replicas: {count}, workloadRef: {{kind: Deployment, name: pods}}}}");
        Dump::default()
            .with(ROLLOUT, &rollout, &format!("{UNCOUNTED}, {DIVIDED}, propagateDeps: true"))
            .with_named(DEPLOYMENT, "pods", NEEDY, binding)
    };
    assert_eq!(advised(&fleet(6, COUNTED), false), ["Deployment shop/pods"]);
    assert!(advised(&fleet(6, COUNTED), true).is_empty());
    assert!(advised(&fleet(0, COUNTED), false).is_empty());
    assert!(advised(&fleet(6, "clusters: []"), false).is_empty());
}

#[test]
fn a_deployment_that_dragoman_has_held_at_zero_grows_when_its_shares_are_left_to_karmada() {
    let following = "requiredBy: [{name: x-rollout, clusters: [{name: ams, replicas: 3}]}]";
    let mut dump = Dump::default()
        .with(DEPLOYMENT, NEEDY, &format!("{COUNTED}, {following}, clusters: [{{name: ams}}]"))
        .with_webhook("dragoman", "[InterpretReplica, ReviseReplica]");
    // Its Work is made for a scheduled cluster, which the binding of a template of 0 then loses.
    dump.0.iter_mut().filter(|object| object["kind"] == "ResourceBinding").for_each(|binding| {
        binding["spec"]["clusters"] = json!([]);
    });
    assert_eq!(advised(&dump, false), ["ams 0 → 3"]);
    assert!(harms(&registering(&dump, true)).is_empty());
}
