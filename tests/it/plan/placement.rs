use serde_json::json;

use super::*;
use crate::command::{read, run};

#[test]
fn shares_follow_the_weights_and_carry_their_resources() {
    let web = run("plan -f examples/manifests/shop.yaml --clusters ams=2,fra=1 -o json").json()["objects"][0].take();
    assert_eq!(column(&web, "replicas"), json!([4, 2]));
    assert_eq!(column(&web, "resources"), json!([{"cpu": "1", "memory": "1Gi"}, {"cpu": "500m", "memory": "512Mi"}]));
    assert_eq!((&web["dependencies"][0]["name"], &web["tieDependsOnUid"]), (&json!("web"), &json!(false)));
}

#[test]
fn a_tie_is_pointed_out_unless_the_uid_settles_it() {
    let odd = |metadata: &str| {
        format!("{{apiVersion: apps/v1, kind: Deployment, metadata: {{{metadata}}}, spec: {{replicas: 3}}}}")
    };
    assert!(plan(&odd(""), "--clusters a,b").ok().contains("UID"));
    let settled = plan(&odd("uid: b"), "--clusters a,b -o json").json()["objects"][0].take();
    assert_eq!((column(&settled, "replicas"), &settled["tieDependsOnUid"]), (json!([1, 2]), &json!(false)));
}

const ONE_CLUSTER: &str = "spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}]";

#[test]
fn clusters_are_filtered_by_name_label_field_taint_and_served_kinds() {
    let field = |term| format!("clusterAffinity: {{fieldSelector: {{matchExpressions: [{{{term}}}]}}}}");
    for (placement, clusters) in [
        (String::new(), json!(["a", "b", "c"])),
        ("clusterAffinity: {clusterNames: [c, sick, gone]}".to_owned(), json!(["c"])),
        ("clusterAffinity: {exclude: [b]}".to_owned(), json!(["a", "c"])),
        ("clusterAffinity: {labelSelector: {matchLabels: {env: prod}}, exclude: [a]}".to_owned(), json!(["c"])),
        (field("key: region, operator: In, values: [west]"), json!(["a", "b"])),
        (field("key: provider, operator: NotIn, values: [p]"), json!(["b", "c"])),
        ("clusterTolerations: [{key: drain, operator: Exists}]".to_owned(), json!(["a", "b", "c", "sick"])),
        ("clusterTolerations: [{key: drain, operator: Exists, effect: NoExecute}]".to_owned(), json!(["a", "b", "c"])),
    ] {
        assert_eq!(column(&placed(&placement), "name"), clusters, "{placement}");
    }
}

#[test]
fn the_first_affinity_that_has_a_cluster_is_taken_and_named() {
    let web = placed(
        "clusterAffinities: [{affinityName: main, clusterNames: [sick]}, {affinityName: spare, clusterNames: [b]}, {affinityName: last, clusterNames: [c]}]",
    );
    assert_eq!((shares(&web), &web["affinity"]), (json!({"b": 6}), &json!("spare")));
}

#[test]
fn a_cluster_gets_the_largest_static_weight_that_matches_it_and_none_without_one() {
    let rules = "[{targetCluster: {labelSelector: {matchLabels: {env: prod}}}, weight: 1}, {targetCluster: {clusterNames: [c]}, weight: 2}]";
    let web = placed(&format!("replicaScheduling: {{weightPreference: {{staticWeightList: {rules}}}}}"));
    assert_eq!(shares(&web), json!({"a": 2, "c": 4}));
}

#[test]
fn an_object_that_fits_no_cluster_is_a_warning_with_the_cause() {
    let input = |placement| web("") + &policy("p", DEPLOYMENTS, placement) + &fleet();
    for (placement, cause) in [
        ("clusterAffinity: {clusterNames: [sick]}", "has the taint drain"),
        ("clusterAffinity: {clusterNames: [bare]}", "does not serve"),
        ("spreadConstraints: [{spreadByField: cluster, minGroups: 4, maxGroups: 4}]", "only 3 can take it"),
    ] {
        assert_eq!(codes(&input(placement), ""), ["unschedulable"]);
        assert!(plan(&input(placement), "").ok().contains(cause), "{cause}");
    }
}

#[test]
fn a_spread_takes_one_cluster_of_each_region_before_a_second_of_any() {
    let spread = "spreadConstraints: [{spreadByField: region, minGroups: 2, maxGroups: 2}, {spreadByField: cluster, minGroups: 2, maxGroups: 2}]";
    let settings = object("v1/ConfigMap", "settings", "") + &policy("p", "{apiVersion: v1, kind: ConfigMap}", spread);
    assert_eq!(column(&planned(&(settings + &fleet()), ""), "name"), json!(["a", "c"]));
}

#[test]
fn what_depends_on_free_resources_is_not_guessed() {
    let aggregated = format!("replicaScheduling: {{replicaDivisionPreference: Aggregated}}, {ONE_CLUSTER}");
    let dynamic = "replicaScheduling: {weightPreference: {dynamicWeight: AvailableReplicas}}";
    for (placement, divided, most) in
        [(&*aggregated, true, json!(1)), (ONE_CLUSTER, false, json!(1)), (dynamic, true, json!(null))]
    {
        let web = placed(placement);
        let said = json!([web["placement"], web["clusters"], web["candidates"], web["divided"], web["mostClusters"]]);
        assert_eq!(said, json!(["unknown", [], ["a", "b", "c"], divided, most]), "{placement}");
    }
    let with_list = |placement| planned(&(web("") + &policy("p", DEPLOYMENTS, placement)), "--clusters a=2,b=1");
    assert_eq!(with_list(&aggregated)["placement"], "unknown");
    assert_eq!(shares(&with_list(dynamic)), json!({"a": 4, "b": 2}));
}

#[test]
fn free_resources_cannot_change_where_a_workload_goes_that_has_one_candidate_or_no_replicas() {
    let aggregated = "replicaScheduling: {replicaDivisionPreference: Aggregated}";
    let lone = placed(&format!("{aggregated}, clusterAffinity: {{clusterNames: [a]}}"));
    assert!(shares(&lone) == json!({"a": 6}) && lone["notes"].to_string().contains("only if there is room"));
    let stopped = web("containers: [{resources: {requests: {cpu: 1}}}]").replace("replicas: 6", "replicas: 0");
    let stopped = planned(&(stopped + &policy("p", DEPLOYMENTS, aggregated) + &fleet()), "");
    assert_eq!((&stopped["placement"], column(&stopped, "replicas")), (&json!("known"), json!([0, 0, 0])));
}

#[test]
fn one_object_whose_clusters_the_input_lacks_does_not_stop_the_others() {
    let by_label = policy("p", DEPLOYMENTS, "clusterAffinity: {labelSelector: {matchLabels: {env: prod}}}");
    let by_name = policy("q", "{apiVersion: apps/v1, kind: Deployment, name: web}", DIVIDED);
    let input = object("apps/v1/Deployment", "other", "spec: {}") + &web("") + &by_label + &by_name;
    let objects = plan(&input, "-o json").json()["objects"].take();
    assert_eq!((&objects[0]["placement"], shares(&objects[1])), (&json!("unknown"), json!({"a": 3, "b": 3})));
}

#[test]
fn the_policy_wins_that_is_namespaced_then_has_priority_then_is_closest_then_is_first_by_name() {
    let (by_name, by_label) = (
        DEPLOYMENTS.replace('}', ", name: web}"),
        DEPLOYMENTS.replace('}', ", labelSelector: {matchLabels: {tier: front}}}"),
    );
    let best_last = [
        policy_with("wide", &by_name, COPIED, "priority: 9").replace("kind: Prop", "kind: ClusterProp"),
        policy("z", DEPLOYMENTS, COPIED),
        policy("x", DEPLOYMENTS, COPIED),
        policy("zlabel", &by_label, COPIED),
        policy("zname", &by_name, COPIED),
        policy_with("zzpriority", DEPLOYMENTS, COPIED, "priority: 1"),
    ];
    for (count, name) in (1..).zip(["wide", "z", "x", "zlabel", "zname", "zzpriority"]) {
        let winner = planned(&(web("") + &best_last[..count].concat()), "")["policy"].take();
        assert_eq!(winner.as_str().unwrap().rsplit([' ', '/']).next(), Some(name));
    }
}

#[test]
fn beside_a_policy_an_object_that_none_selects_is_not_propagated() {
    let input = read("examples/manifests/shop.yaml") + &policy_with("p", DEPLOYMENTS, DIVIDED, "propagateDeps: true");
    let ran = plan(&input, "--clusters a,b --strict").ok();
    assert!(ran.contains("Not propagated: ") && ran.contains("PodDisruptionBudget"), "{ran}");
    plan(&web(""), "").fails(2, "--clusters");
}

#[test]
fn a_mistake_in_a_policy_is_an_error_with_its_line() {
    let head = "apiVersion: policy.karmada.io/v1alpha1\nkind: PropagationPolicy\nmetadata: {name: p}\nspec:\n  resourceSelectors: [{apiVersion: v1, kind: Pod}]\n  placement:\n";
    for (line, cause) in [
        ("replicaSchedule: {}", "did you mean `replicaScheduling`?"),
        ("replicaScheduling: {replicaSchedulingType: divided}", "did you mean `Divided`?"),
        ("spreadConstraints: [{spreadByField: cluster, minGroups: 3, maxGroups: 2}]", "maxGroups"),
        ("replicaScheduling: {weightPreference: {staticWeightList: [{targetCluster: {}, weight: 0}]}}", "weight"),
    ] {
        let stderr = plan(&format!("{head}    {line}\n"), "").fails(1, cause).stderr;
        assert!(stderr.contains(":7: spec.placement."), "{stderr}");
    }
}

#[test]
fn a_policy_or_a_cluster_without_a_name_is_an_error() {
    for nameless in [policy("''", DEPLOYMENTS, COPIED), object("cluster.karmada.io/v1alpha1/Cluster", "null", "")] {
        plan(&(web("") + &nameless), "--clusters a").fails(1, "metadata.name: is required");
    }
}

#[test]
fn plain_copies_and_unknown_kinds_are_counted_unless_all_are_asked_for() {
    let many = |kind| (0..60).map(|number| object(kind, &format!("n{number}"), "")).collect::<String>();
    let input = web("") + &many("v1/ConfigMap") + &many("example.org/v1/Widget");
    let [short, long] = ["", "--all"].map(|flag| plan(&input, &format!("--clusters a,b {flag}")).ok());
    assert!(short.lines().count() < 10 && short.contains("60 plain copies, 60 objects of kinds"), "{short}");
    assert!(long.contains("ConfigMap default/n59") && long.contains("Widget default/n59"));
}
