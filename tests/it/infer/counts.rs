//! How a draft counts replicas.

use super::*;

#[test]
fn only_a_scalable_kind_with_pods_and_no_claims_is_divisible() {
    let claims = json!({"storage": {"type": "array", "items": {"properties": {"spec": {"properties": {"accessModes": {}, "resources": {}}}}}}});
    assert_eq!(
        profile(&draft(&renderer_crd(json!({})), &read(WORKING)))["replicas"],
        json!({"path": "spec.size", "default": 1, "divisible": true, "staysAtZero": true})
    );
    for crd in [
        with_fields("spec", claims),
        with_fields("spec", json!({"runtime": null})),
        renderer_crd(json!({"subresources": {"scale": null}})),
    ] {
        let text = draft(&crd, &read(WORKING));
        assert_eq!(profile(&text)["replicas"], json!({"path": "spec.size", "default": 1, "staysAtZero": true}));
        assert!(text.contains("maxGroups"), "{text}");
    }
}

#[test]
fn a_count_that_the_pods_contradict_is_only_suggested() {
    let text = draft(&renderer_crd(json!({})), &read(WORKING).replace("      size: 2", "      size: 5"));
    assert!(profile(&text)["replicas"].is_null(), "{text}");
}

#[test]
fn a_default_of_no_shards_is_one_shard() {
    answers(
        &of_spec("replicaCount: COUNT, shardCount: {type: integer, default: 0}, resources: RESOURCES"),
        &format!(
            "spec: {{replicaCount: 2, shardCount: 0}}{}spec: {{replicaCount: 1, shardCount: 3}}{}",
            running(2, "0"),
            running(3, "0")
        ),
        "object: {spec: {replicaCount: 3, shardCount: 0}}, expect: {replicas: 3}
         object: {spec: {replicaCount: 3, shardCount: 4}}, expect: {replicas: 12}",
    );
}

#[test]
fn the_count_of_one_part_is_taken_only_where_the_other_parts_are_helpers() {
    let draft = |other: &str, cases: &str| {
        let example = |size| {
            format!(
                "spec: {{store: {{size: {size}}}}}{}{}",
                workload("StatefulSet", size, "store=0"),
                workload("Deployment", 2, other)
            )
        };
        profile(&answers(&of_spec("store: {FIELDS: {size: COUNT}}"), &(example(3) + &example(5)), cases))
    };
    draft("proxy=0", "object: {spec: {store: {size: 7}}}, expect: {replicas: 7}");
    assert!(draft("query=0", "").get("replicas").is_none());
}

#[test]
fn an_unset_count_is_what_the_pods_show_unless_something_else_decides_it() {
    answers(
        &of_spec("replicas: COUNT, autoscaling: OPAQUE, mode: {type: string, enum: [deployment, daemonset]}"),
        &format!(
            "spec: {{replicas: 2}}{}spec: {{autoscaling: {{max: 9}}}}{}spec: {{replicas: 1, mode: daemonset}}{}spec: {{}}{}",
            running(2, "0"),
            running(7, "0"),
            running(5, "0"),
            running(3, "0")
        ),
        "object: {spec: {}}, expect: {replicas: 3}
         object: {spec: {replicas: 2, mode: daemonset}}, expect: {replicas: 0, requests: {}}",
    );
    answers(
        &of_spec("replicas: COUNT, minReplicas: COUNT, image: TEXT"),
        "spec: {replicas: 2}",
        "object: {spec: {minReplicas: 4}}, expect: {replicas: 4}",
    );
}

#[test]
fn a_count_of_machines_needs_a_scale_subresource_and_is_none_while_unset() {
    let version = of_status(&[], "replicas: COUNT").replace(", image: TEXT", "");
    let scaled = "subresources: {status: {}, scale: {specReplicasPath: .spec.replicas}}, schema";
    let working = "spec: {replicas: 2}, status: {replicas: 2}";
    answers(
        &version.replace("SCHEMA", scaled),
        working,
        "object: {spec: {replicas: 5}}, expect: {replicas: 5}
         object: {spec: {}}, expect: {replicas: 0, requests: {}}",
    );
    assert!(profile(&answers(&version, working, "")).get("replicas").is_none());
}

#[test]
fn a_count_of_one_is_not_borne_out_by_several_sorts_of_one_pod() {
    let working = format!("spec: {{replicas: 1}}{}{}", running(1, "0"), workload("Deployment", 1, "tasks=0"));
    assert!(profile(&answers(&of_spec("replicas: COUNT"), &working, "")).get("replicas").is_none());
}

#[test]
fn the_count_of_a_part_is_none_where_the_spec_lacks_that_part() {
    answers(
        &of_spec("stream: {FIELDS: {replicas: COUNT}}, external: TEXT"),
        &format!(
            "spec: {{external: a}}\nspec: {{stream: {{replicas: 5}}}}{}spec: {{stream: {{}}}}{}",
            running(5, "0"),
            running(3, "0")
        ),
        "object: {spec: {stream: {}}}, expect: {replicas: 3}
         object: {spec: {external: b}}, expect: {replicas: 0}",
    );
}

#[test]
fn a_count_with_a_minimum_of_its_own_is_not_divided() {
    for fields in [
        json!({"size": {"type": "integer", "default": null}, "minReplicas": {"type": "integer"}}),
        json!({"autoscaler": {"type": "object", "properties": {"minReplicas": {"type": "integer"}}}}),
    ] {
        let replicas = &profile(&draft(&with_fields("spec", fields), &read(WORKING)))["replicas"];
        assert_eq!((&replicas["path"], &replicas["divisible"]), (&json!("spec.size"), &Value::Null));
    }
}

#[test]
fn a_number_of_an_unusual_name_is_no_count_merely_for_being_stated() {
    let version = of_spec("parallelism: COUNT, image: TEXT");
    assert!(
        profile(&answers(&version, "spec: {parallelism: 2}\nspec: {parallelism: 9}", "")).get("replicas").is_none()
    );
    let working = format!("spec: {{parallelism: 2}}{}spec: {{parallelism: 9}}{}", running(2, "0"), running(9, "0"));
    answers(&version, &working, "object: {spec: {parallelism: 4}}, expect: {replicas: 4}");
}

#[test]
fn an_unset_count_is_left_to_karmada_unless_an_object_shows_what_it_means() {
    let scaled = "subresources: {status: {}, scale: {specReplicasPath: .spec.replicas}}, schema";
    let version =
        of_status(&[], "readyReplicas: COUNT").replace("image: TEXT", "template: POD").replace("SCHEMA", scaled);
    let template = "template: {spec: {containers: [{name: app, resources: {requests: {cpu: 1}}}]}}";
    let stated = format!("spec: {{replicas: 2, {template}}}, status: {{readyReplicas: 2}}");
    answers(
        &version,
        &stated,
        &format!(
            "object: {{spec: {{{template}}}}}, expect: {{replicas: 0, requests: {{}}, healthy: false}}
             object: {{spec: {{{template}}}, status: {{readyReplicas: 3}}}}, expect: {{healthy: true}}
             object: {{spec: {{replicas: 0, {template}}}}}, expect: {{healthy: true}}
             object: {{{stated}}}, share: 1, expect: {{replicas: 2, revised: {{spec: {{replicas: 1}}}}}}"
        ),
    );
    answers(
        &version,
        &format!("{stated}\nspec: {{{template}}}, status: {{readyReplicas: 3}}"),
        "object: {spec: {}}, expect: {replicas: 3}",
    );
}

#[test]
fn the_number_of_shards_may_lie_among_the_settings_for_sharding() {
    answers(
        &of_spec("replicas: COUNT, sharding: {FIELDS: {shards: COUNT}}"),
        &format!("spec: {{replicas: 2, sharding: {{shards: 3}}}}{}", running(6, "0")),
        "object: {spec: {replicas: 3, sharding: {shards: 4}}}, expect: {replicas: 12}",
    );
}

#[test]
fn an_autoscaled_object_does_not_speak_against_the_count_of_a_part() {
    answers(
        &of_spec("agents: {FIELDS: {replicas: COUNT}}, autoscaling: OPAQUE"),
        &format!(
            "spec: {{agents: {{replicas: 2}}}}{}spec: {{agents: {{}}, autoscaling: {{max: 9}}}}{}",
            running(2, "0"),
            running(7, "0")
        ),
        "object: {spec: {agents: {replicas: 3}}}, expect: {replicas: 3}",
    );
}

#[test]
fn a_kind_without_a_count_whose_objects_each_run_one_pod_has_one_replica() {
    let example = |cpu| format!("spec: {{resources: {{requests: {{cpu: {cpu}}}}}}}{}", running(1, cpu));
    let working = example("1") + &example("2");
    answers(
        &of_spec("resources: RESOURCES"),
        &working,
        "object: {spec: {resources: {requests: {cpu: 4}}}}, expect: {replicas: 1, requests: {cpu: '4'}}",
    );

    let of_a_daemon_set = "spec: {}
        kind: DaemonSet
        kind: Pod, metadata: {ownerReferences: [{kind: DaemonSet, name: x1}]}, spec: {containers: [{name: app}]}";
    for (fields, working) in [
        ("resources: RESOURCES", format!("{working}spec: {{}}{}", running(2, "0"))),
        ("resources: RESOURCES, overrides: {FIELDS: {replicas: COUNT}}", working.clone()),
        ("resources: RESOURCES", of_a_daemon_set.to_owned()),
    ] {
        assert!(profile(&answers(&of_spec(fields), &working, "")).get("replicas").is_none(), "{fields}: {working}");
    }
}

const POOLS: &str = "pools: {type: array, items: {FIELDS: {maxServers: COUNT, servers: COUNT, resources: RESOURCES}}},
    console: {FIELDS: {enabled: {type: boolean}, replicas: DEFAULTED, template: POD}},
    history: {FIELDS: {size: COUNT}}";

fn pool(servers: u32, cpu: u32) -> String {
    format!("{{maxServers: {}, servers: {servers}, resources: {{requests: {{cpu: {cpu}}}}}}}", servers.max(3))
}

#[test]
fn parts_whose_counts_account_for_all_the_pods_are_components() {
    let console = "template: {spec: {containers: [{name: web, resources: {requests: {cpu: 1}}}]}}";
    let working = format!(
        "spec: {{pools: [{}, {}], console: {{replicas: 2}}, history: {{size: 3}}}}{}{}\
         spec: {{pools: [{}], console: {{enabled: true, {console}}}}}{}{}{}",
        pool(3, 2),
        pool(3, 4),
        workload("StatefulSet", 3, "store=4"),
        workload("StatefulSet", 3, "store=2"),
        pool(5, 2),
        workload("StatefulSet", 5, "store=2"),
        workload("Deployment", 1, "web=1"),
        workload("Deployment", 2, "exporter=1"),
    );
    let parts = "pools-0: {replicas: 4, requests: {cpu: '8'}}, pools-2: {replicas: 2, requests: {cpu: '3'}}";
    answers(
        &of_spec(POOLS),
        &working,
        &format!(
            "object: {{spec: {{pools: [{}, {}, {}], console: {{replicas: 2}}}}}}, \
               expect: {{replicas: 6, requests: {{cpu: '8'}}, components: {{{parts}}}}}
             object: {{spec: {{console: {{enabled: true, {console}}}}}}}, \
               expect: {{components: {{console: {{replicas: 1, requests: {{cpu: '1'}}}}}}}}
             object: {{spec: {{pools: [{}]}}}}, expect: {{replicas: 0, requests: {{}}}}",
            pool(4, 8),
            pool(0, 9),
            pool(2, 3),
            pool(0, 9)
        ),
    );
}

#[test]
fn there_are_no_components_while_some_pods_are_unexplained() {
    for pods in [
        workload("StatefulSet", 4, "store=2"),
        workload("StatefulSet", 3, "store=1"),
        workload("StatefulSet", 3, "store=2") + &workload("Deployment", 2, "query=0"),
    ] {
        let profile = profile(&answers(&of_spec(POOLS), &format!("spec: {{pools: [{}]}}{pods}", pool(3, 2)), ""));
        assert!(profile["replicas"].is_null() && profile["components"].is_null(), "{pods}");
    }
}

#[test]
fn without_pods_the_parts_with_a_count_and_resources_are_components_whichever_one_can_be_scaled() {
    let scaled = "subresources: {status: {}, scale: {specReplicasPath: .spec.edges.replicas}}, schema";
    let part = "{FIELDS: {enabled: {type: boolean}, parallelism: COUNT, replicas: COUNT, resources: RESOURCES}}";
    let stated = |replicas| format!("{{parallelism: 9, replicas: {replicas}, resources: {{requests: {{cpu: 1}}}}}}");
    answers(
        &of_spec(&format!("cores: {part}, edges: {part}, copies: {part}")).replace("SCHEMA", scaled),
        &format!("spec: {{cores: {}, edges: {}, copies: {{replicas: 2}}}}", stated(3), stated(2)),
        &format!("object: {{spec: {{cores: {}, copies: {{replicas: 2}}}}}}, expect: {{replicas: 5}}", stated(5)),
    );
}

#[test]
fn the_pods_of_a_daemon_set_do_not_tell_what_an_unset_count_means() {
    let pod =
        "kind: Pod, metadata: {ownerReferences: [{kind: DaemonSet, name: x1}]}, spec: {containers: [{name: app}]}";
    answers(
        &of_spec("deployment: {FIELDS: {replicas: COUNT}}, daemonSet: OPAQUE"),
        &format!(
            "spec: {{daemonSet: {{}}}}\nkind: DaemonSet\n{pod}\n{pod}\nspec: {{deployment: {{replicas: 3}}}}{}",
            running(3, "0")
        ),
        "object: {spec: {deployment: {replicas: 5}}}, expect: {replicas: 5}
         object: {spec: {daemonSet: {}}}, expect: {replicas: 0}",
    );
}

#[test]
fn a_part_that_states_no_resources_is_not_given_the_pods_of_another() {
    let pods = [(1, "store=0"), (1, "store=0"), (1, "store=0"), (2, "store=2")]
        .map(|(count, it)| workload("Deployment", count, it));
    answers(
        &of_spec(POOLS),
        &format!("spec: {{pools: [{}, {{servers: 1}}, {{servers: 1}}, {{servers: 1}}]}}{}", pool(2, 2), pods.concat()),
        "object: {spec: {pools: [{servers: 4}]}}, expect: {replicas: 4}",
    );
}

#[test]
fn replicas_that_leave_out_their_primary_are_counted_with_it() {
    let example =
        |nodes, replicas, pods| format!("spec: {{nodes: {nodes}, replicas: {replicas}}}{}", running(pods, "0"));
    let version = of_spec("nodes: DEFAULTED, replicas: COUNT");
    answers(
        &version,
        &(example(3, 0, 3) + &example(3, 1, 6)),
        "object: {spec: {nodes: 4, replicas: 2}}, expect: {replicas: 12}
         object: {spec: {nodes: 5}}, expect: {replicas: 5}",
    );
    let unexplained = answers(&version, &(example(3, 0, 3) + &example(3, 1, 7)), "");
    assert!(profile(&unexplained)["replicas"].is_null(), "{unexplained}");
    let unseen = answers(
        &of_spec("size: DEFAULTED, replicaPerGroup: COUNT, image: TEXT"),
        "spec: {size: 3, replicaPerGroup: 1}",
        "",
    );
    assert!(profile(&unseen)["replicas"].is_null(), "{unseen}");
}

#[test]
fn a_workload_without_an_owner_is_the_objects_if_a_label_of_its_operator_says_so() {
    let count = |label: &str| {
        let metadata = format!("\nmetadata: {{ownerReferences: null, labels: {{{label}: x0}}}}, ");
        let working = format!("spec: {{replicas: 2}}{metadata}{}", running(2, "0").trim_start());
        profile(&answers(&of_spec("replicas: DEFAULTED"), &working, ""))["replicas"]["path"].clone()
    };
    assert_eq!(count("media.example.org/parent"), "spec.replicas");
    assert!(count("example.com/client-of").is_null());
}

#[test]
fn roles_whose_fields_lie_side_by_side_are_components() {
    let roles = |web, task| {
        format!("webReplicas: {web}, taskRunnerReplicas: {task}, taskRunnerResources: {{requests: {{cpu: {task}}}}}")
    };
    answers(
        &of_spec("webReplicas: COUNT, taskRunnerReplicas: COUNT, taskRunnerResources: RESOURCES, maxReplicas: COUNT"),
        &format!(
            "spec: {{{}}}{}{}",
            roles(2, 3),
            workload("Deployment", 2, "web=0"),
            workload("Deployment", 3, "task=3")
        ),
        &format!(
            "object: {{spec: {{{}}}}}, expect: {{components: {{web: 1, task-runner: {{replicas: 5, requests: {{cpu: '5'}}}}}}}}",
            roles(1, 5)
        ),
    );
}

#[test]
fn a_list_that_says_nothing_of_pods_counts_them_only_if_its_numbers_vary_with_theirs() {
    let version = of_spec("podResources: RESOURCES, zones: {type: array, items: {FIELDS: {numInstances: COUNT}}}");
    let spec =
        |size, cpu| format!("spec: {{podResources: {{requests: {{cpu: {cpu}}}}}, zones: [{{numInstances: {size}}}]}}");
    let example = |size| spec(size, 1) + &running(size, "1");
    let case = format!("object: {{{}}}, expect: {{replicas: 7, requests: {{cpu: '2'}}}}", spec(7, 2));
    answers(&version, &(example(2) + &example(3)), &case);
    assert!(profile(&answers(&version, &(example(3) + &example(3)), ""))["replicas"].is_null());
}
