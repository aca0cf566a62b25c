//! What each field of a propagation policy does to a plan. Those that name clusters are in `placement`.

use serde_json::json;

use super::*;

fn web_with(more: &str) -> String {
    web("") + &policy_with("p", &DEPLOYMENTS.replace('}', ", name: web}"), DIVIDED, more)
}

fn notes(input: &str, flags: &str) -> String {
    planned(input, flags)["notes"].to_string()
}

#[test]
fn what_is_about_existing_objects_or_later_events_leaves_the_plan_as_it_is() {
    let application = |rest| format!("failover: {{application: {{{rest}}}}}");
    let plain = planned(&web_with("propagateDeps: true"), "");
    for more in [
        "association: true",
        "conflictResolution: Abort",
        "conflictResolution: Overwrite",
        "preemption: Always",
        "preemption: Never",
        "preserveResourcesOnDeletion: true",
        "schedulerName: default-scheduler",
        "failover: {cluster: {}}",
        "failover: {cluster: {purgeMode: Directly}}",
        "failover: {cluster: {purgeMode: Gracefully}}",
        &application("decisionConditions: {tolerationSeconds: 0}, purgeMode: Directly"),
        &application("decisionConditions: {}, purgeMode: Never"),
        &application("decisionConditions: {}, purgeMode: Gracefully, gracePeriodSeconds: 5"),
        &application("decisionConditions: {}, gracePeriodSeconds: 5"),
    ] {
        let input = web_with(&format!("propagateDeps: true, {more}"));
        assert_eq!(planned(&input, "--strict"), plain, "{more}");
        assert_eq!(shares(&planned(&cluster_wide(&input), "--strict")), shares(&plain), "{more}");
    }
}

#[test]
fn what_may_delay_an_object_is_noted() {
    let priority = "schedulePriority: {priorityClassSource: KubePriorityClass, priorityClassName: urgent}";
    for (more, note) in [
        ("activationPreference: Lazy", "only from its next change"),
        ("suspension: {dispatching: true}", "suspends dispatching"),
        ("suspension: {dispatchingOnClusters: {clusterNames: [b]}}", "suspends dispatching"),
        (priority, "waits for the PriorityClass urgent"),
    ] {
        assert!(notes(&web_with(more), "--strict").contains(note), "{more}");
    }
    for undelayed in [
        web_with("suspension: {dispatchingOnClusters: {clusterNames: [c]}}"),
        web_with(priority) + &object("scheduling.k8s.io/v1/PriorityClass", "urgent", ""),
        web_with(&priority.replace("urgent", "system-node-critical")),
    ] {
        assert_eq!(notes(&undelayed, ""), "[]");
    }
}

#[test]
fn a_policy_waits_for_its_dependent_overrides_in_its_own_scope() {
    let (waiting, named) = (web_with("dependentOverrides: [in-b]"), override_in_b(DEPLOYMENTS, ""));
    let elsewhere = named.replace("name: in-b", "name: in-b, namespace: other");
    let fallback = policy("q", DEPLOYMENTS, COPIED);
    for lacking in [
        waiting.clone() + &fallback,
        waiting.clone() + &elsewhere,
        waiting.clone() + &cluster_wide(&named),
        cluster_wide(&waiting) + &named,
    ] {
        assert_eq!(codes(&lacking, ""), ["override-missing"]);
        assert_eq!(planned(&lacking, "")["placement"], "not-propagated");
    }
    for whole in [waiting.clone() + &named, cluster_wide(&(waiting + &named))] {
        assert_eq!(shares(&planned(&whole, "--strict")), json!({"a": 3, "b": 3}));
    }
}

#[test]
fn another_scheduler_is_a_warning_whatever_the_kind() {
    let more = "schedulerName: karmada-scheduler";
    let widget = object("example.org/v1/Widget", "w", "")
        + &policy_with("p", "{apiVersion: example.org/v1, kind: Widget}", COPIED, more);
    for input in [web_with(more), widget] {
        assert!(plan(&input, "--strict").fails(1, "1 warning").stdout.contains("Karmada's is default-scheduler"));
    }
    assert_eq!(planned(&web_with(more), "--strict --ignore scheduler-unknown")["placement"], "unknown");
}

#[test]
fn a_path_of_state_must_find_something_in_the_collected_status() {
    for failover in ["application: {decisionConditions: {},", "cluster: {"] {
        let with = |purge_mode: &str, path: &str| {
            let state = format!("statePreservation: {{rules: [{}]}}", json!({"aliasLabelName": "a", "jsonPath": path}));
            web_with(&format!("propagateDeps: true, failover: {{{failover} purgeMode: {purge_mode}, {state}}}}}"))
        };
        for path in [
            "{.status.replicas}",
            "{ $.spec.replicas }",
            "{['status'].replicas}",
            "{.replica}",
            ".replicas",
            "{.replicas",
        ] {
            assert_eq!(codes(&with("Directly", path), ""), ["state-not-found"], "{path}");
        }
        for path in
            ["{.replicas}", "n{.readyReplicas}", "{.conditions[0].status}", "{.generation}", "{..replicas}", "moved"]
        {
            assert_eq!(notes(&with("Directly", path), "--strict"), "[]", "{path}");
        }
        assert!(notes(&with("Gracefully", "{.replicas}"), "").contains("passes no state on"));
    }
}

#[test]
fn the_first_group_fills_before_the_overflow() {
    let input = |first: &str, scheduling: &str| {
        let overflow = "[{affinityName: rented, clusterNames: [b, c]}, {affinityName: last, exclude: [a]}]";
        let term = format!("{{affinityName: own, clusterNames: [{first}], overflowAffinities: {overflow}}}");
        let selectors = format!("{DEPLOYMENTS}, {{apiVersion: v1, kind: ConfigMap}}");
        policy("p", &selectors, &format!("clusterAffinities: [{term}], {scheduling}"))
    };
    let listed = |first| planned(&(web("") + &input(first, DYNAMIC)), "--clusters a,b=2,c,d");
    assert_eq!(shares(&listed("a")), json!({"a": 6}));
    assert_eq!(listed("a")["notes"][1], "The first group fills before any replica overflows to rented, then last.");
    assert_eq!(shares(&listed("gone")), json!({"b": 4, "c": 2}));

    for scheduling in [DYNAMIC, "replicaScheduling: {replicaDivisionPreference: Aggregated}"] {
        let web = planned(&(web("") + &input("a", scheduling) + &fleet()), "");
        assert_eq!(json!([web["placement"], web["candidates"]]), json!(["unknown", ["a", "b", "c"]]));
    }
    let settings = object("v1/ConfigMap", "settings", "") + &input("a", DYNAMIC);
    assert_eq!(column(&planned(&settings, "--clusters a,b"), "name"), json!(["a"]));
}

#[test]
fn a_workload_affinity_bears_only_on_an_object_with_its_label() {
    for sort in ["affinity", "antiAffinity"] {
        let placement =
            |key| placed(&format!("workloadAffinity: {{{sort}: {{groupByLabelKey: {key}}}}}"))["placement"].take();
        assert_eq!([placement("tier"), placement("team")], ["unknown", "known"]);
    }
}

#[test]
fn each_operator_of_a_selector_or_a_toleration_is_read_as_karmada_reads_it() {
    let labels = |term| format!("clusterAffinity: {{labelSelector: {{matchExpressions: [{{{term}}}]}}}}");
    let weighed = |term| {
        let target = format!("{{fieldSelector: {{matchExpressions: [{{{term}}}]}}}}");
        format!(
            "replicaScheduling: {{weightPreference: {{staticWeightList: [{{targetCluster: {target}, weight: 1}}]}}}}"
        )
    };
    let tolerating =
        |toleration| format!("clusterAffinity: {{clusterNames: [sick]}}, clusterTolerations: [{{{toleration}}}]");
    for (placement, clusters) in [
        (labels("key: env, operator: In, values: [test]"), json!(["b"])),
        (labels("key: env, operator: NotIn, values: [test]"), json!(["a", "c"])),
        (labels("key: env, operator: Exists"), json!(["a", "b", "c"])),
        (labels("key: env, operator: DoesNotExist"), json!([])),
        (labels("key: env, operator: NotIn"), json!([])),
        (labels("key: env, operator: Exists, values: [test]"), json!([])),
        (labels("key: env, operator: Is, values: [test]"), json!([])),
        (weighed("key: zone, operator: In, values: [w2]"), json!(["b"])),
        (weighed("key: zone, operator: DoesNotExist"), json!(["c"])),
        (weighed("key: provider, operator: Exists"), json!(["a", "c"])),
        (tolerating("key: drain, operator: Equal, effect: NoSchedule, tolerationSeconds: 5"), json!(["sick"])),
        (tolerating("key: drain, value: slowly"), json!([])),
        (tolerating("key: drain, operator: exists"), json!([])),
    ] {
        assert_eq!(column(&placed(&placement), "name"), clusters, "{placement}");
    }
}

#[test]
fn a_spread_by_zone_or_provider_needs_that_field_and_one_by_label_places_nothing() {
    let clusters = |constraint| {
        let spread = format!("spreadConstraints: [{{{constraint}}}, {{maxGroups: 3}}]");
        column(&placed(&spread), "name")
    };
    assert_eq!(clusters("spreadByField: zone"), json!(["a", "b"]));
    assert_eq!(clusters("spreadByField: provider"), json!(["a", "c"]));
    assert_eq!(placed("spreadConstraints: [{spreadByLabel: env}]")["placement"], "unschedulable");
}

#[test]
fn each_way_of_scheduling_replicas_gives_its_own_shares() {
    let scheduled = |fields| shares(&placed(&format!("replicaScheduling: {{{fields}}}")));
    assert_eq!(scheduled("replicaSchedulingType: Duplicated"), json!({"a": 6, "b": 6, "c": 6}));
    assert_eq!(scheduled("replicaDivisionPreference: Weighted"), json!({"a": 2, "b": 2, "c": 2}));
    assert_eq!(shares(&placed(&weighted(1 << 41, 1 << 40))), json!({"a": 4, "b": 2}));
}

#[test]
fn a_cluster_wide_policy_selects_by_namespace_and_by_expressions() {
    let is_selected = |more: &str| {
        let selector = DEPLOYMENTS.replace('}', &format!(", {more}}}"));
        planned(&(web("") + &cluster_wide(&policy("p", &selector, COPIED))), "")["placement"] == "known"
    };
    let tier = |operator| format!("labelSelector: {{matchExpressions: [{{key: tier, operator: {operator}}}]}}");
    assert!(is_selected("namespace: default") && is_selected(&tier("Exists")));
    assert!(!is_selected("namespace: other") && !is_selected(&tier("DoesNotExist")) && !is_selected(&tier("NotIn")));
}

#[test]
fn a_service_is_warned_of_in_a_member_that_gets_none_of_its_pods() {
    let input = |replicas: u32, placement: &str, spec: &str| {
        web("").replace("replicas: 6", &format!("replicas: {replicas}"))
            + &object("v1/Service", "web", &format!("spec: {{{spec}}}"))
            + &policy("p", &format!("{DEPLOYMENTS}, {{apiVersion: v1, kind: Service}}"), placement)
            + &fleet()
    };
    let (lopsided, selector) = (format!("{COPIED}, {}", weighted(9, 1)), "selector: {app: web}");
    let bare = input(2, &lopsided, selector);
    assert_eq!(found(&bare, "", "message"), ["it has no pods in b, where Deployment default/web does not run"]);
    let tied = found(&input(1, DIVIDED, selector), "", "message");
    assert_eq!(tied, ["a tie decides which of a, b get no pods of Deployment default/web"]);
    let scaled_down = input(2, COPIED, selector) + &override_in_b(DEPLOYMENTS, &set("/spec/replicas", json!(0)));
    assert_eq!(codes(&scaled_down, ""), ["service-without-pods"]);

    let pod = object("v1/Pod", "extra, labels: {app: web}", "spec: {}")
        + &policy("q", "{apiVersion: v1, kind: Pod}", "clusterAffinity: {clusterNames: [b]}");
    for served in [
        input(10, &lopsided, selector),
        input(0, &lopsided, selector),
        input(2, &format!("{COPIED}, {DYNAMIC}"), selector),
        input(2, &lopsided, "selector: {app: other}"),
        input(2, &lopsided, "selector: {}"),
        bare.clone() + &pod,
        bare + &object("networking.karmada.io/v1alpha1/MultiClusterService", "web", ""),
    ] {
        plan(&served, "--strict").ok();
    }
}
