//! What a draft says that a replica needs.

use super::*;

#[test]
fn a_pod_that_lies_flat_is_the_replica_and_an_override_or_a_helper_is_not() {
    answers(
        &of_spec(
            "instances: {type: integer, description: 'The pods. Defaults to 3.'}, resources: RESOURCES, backup: {FIELDS: {podTemplate: POD}},
             scheduling: {FIELDS: {nodeSelector: {type: object, additionalProperties: TEXT}}}, override: {FIELDS: {template: POD}}",
        ),
        "spec: {instances: 2}",
        "object: {spec: {resources: {requests: {cpu: 4}}, scheduling: {nodeSelector: {a: b}}}}, expect: {replicas: 3, requests: {cpu: '4'}, nodes: {nodeSelector: {a: b}}}
         object: {spec: {override: {template: &pod {spec: {serviceAccountName: a, containers: [{resources: {requests: {cpu: 1}}}]}}}, backup: {podTemplate: *pod}}}, expect: {requests: {}, dependencies: [v1/ServiceAccount/a]}",
    );
}

#[test]
fn a_setting_with_two_places_counts_wherever_it_is_set() {
    answers(
        &of_spec("replicas: DEFAULTED, resources: RESOURCES, kubernetesConfig: {FIELDS: {resources: RESOURCES}}"),
        "spec: {replicas: 2}",
        "object: {spec: {resources: {requests: {cpu: 2}}}}, expect: {requests: {cpu: '2'}}
         object: {spec: {kubernetesConfig: {resources: {requests: {cpu: 3}}}}}, expect: {requests: {cpu: '3'}}
         object: {spec: {}}, expect: {requests: {}}",
    );
}

#[test]
fn a_template_without_a_schema_is_the_replica() {
    answers(
        &of_spec("replicas: DEFAULTED, serverTemplate: OPAQUE, serviceTemplate: OPAQUE"),
        "spec: {replicas: 2}",
        "object: {spec: {serverTemplate: {spec: {containers: [{resources: {requests: {cpu: 2}}}]}}}}, expect: {requests: {cpu: '2'}}",
    );
}

#[test]
fn what_is_unsure_is_commented_out_and_loads_once_it_is_not() {
    let text = answers(
        &of_spec(
            "replicas: DEFAULTED, leaderTemplate: POD, workerTemplate: POD, clientSecret: TEXT, vault: {FIELDS: {secretName: TEXT}}",
        ),
        "spec: {replicas: 2}",
        "object: {spec: {clientSecret: hunter2, vault: {secretName: a}, leaderTemplate: {spec: {containers: [{resources: {requests: {cpu: 2}}}]}}}}, expect: {requests: {}, dependencies: []}",
    );
    for suggested in [
        "\n# podSpec: [spec.leaderTemplate.spec, spec.workerTemplate.spec]\n",
        "# - {path: spec.clientSecret, kind: Secret}",
    ] {
        assert!(text.contains(suggested), "{text}");
    }
}

fn with_cpu(text: &str) -> String {
    regex::Regex::new(r"CPU\((\w+)\)").unwrap().replace_all(text, "{requests: {cpu: $1}}").into_owned()
}

#[test]
fn each_container_gets_its_requests_from_its_own_place_or_the_operators_default() {
    answers(
        &of_spec("replicas: DEFAULTED, resources: RESOURCES, exporter: {FIELDS: {enabled: {type: boolean}, resources: RESOURCES}}"),
        &with_cpu(&format!(
            "spec: {{replicas: 2, resources: CPU(1), exporter: {{enabled: true, resources: CPU(30m)}}}}{}spec: {{replicas: 1}}{}",
            workload("Deployment", 2, "app=1 reloader=100m exporter=30m"),
            workload("Deployment", 1, "app=200m reloader=100m"),
        )),
        &with_cpu(
            "object: {spec: {resources: CPU(4), exporter: {enabled: true, resources: CPU(5m)}}}, expect: {requests: {cpu: 4105m}}
             object: {spec: {resources: CPU(4), exporter: {enabled: false, resources: CPU(5m)}}}, expect: {requests: {cpu: 4100m}}
             object: {spec: {}}, expect: {requests: {cpu: 300m}}",
        ),
    );
}

#[test]
fn a_template_overrides_the_operators_container_of_the_same_name() {
    let stating = |cpu| format!("template: {{spec: {{containers: [{{name: app, resources: CPU({cpu})}}]}}}}");
    answers(
        &of_spec("replicas: DEFAULTED, template: POD"),
        &with_cpu(&format!(
            "spec: {{replicas: 2, {}}}{}spec: {{replicas: 1}}{}",
            stating("1"),
            workload("Deployment", 2, "app=1"),
            workload("Deployment", 1, "app=200m")
        )),
        &with_cpu(&format!(
            "object: {{spec: {{{}}}}}, expect: {{requests: {{cpu: '3'}}}}
             object: {{spec: {{}}}}, expect: {{requests: {{cpu: 200m}}}}",
            stating("3")
        )),
    );
}

#[test]
fn a_place_that_asks_for_more_than_the_pods_do_gives_no_needs() {
    answers(
        &of_spec("replicas: DEFAULTED, resources: RESOURCES"),
        &with_cpu(&format!("spec: {{replicas: 2, resources: CPU(4)}}{}", workload("Deployment", 2, "app=2"))),
        &with_cpu("object: {spec: {replicas: 3, resources: CPU(6)}}, expect: {replicas: 3, requests: {}}"),
    );
}

#[test]
fn a_container_that_a_flag_turns_off_counts_until_it_is_set() {
    answers(
        &of_spec("replicas: DEFAULTED, disableLogger: {type: boolean}"),
        &format!(
            "spec: {{replicas: 2}}{}spec: {{replicas: 1, disableLogger: true}}{}",
            workload("Deployment", 2, "app=1 logger=50m"),
            running(1, "1")
        ),
        "object: {spec: {}}, expect: {requests: {cpu: 1050m}}
         object: {spec: {disableLogger: true}}, expect: {requests: {cpu: '1'}}",
    );
}

#[test]
fn the_pods_other_fields_are_found_around_the_place_of_its_resources() {
    answers(
        &of_spec(
            "replicas: DEFAULTED, pods: {FIELDS: {server: {FIELDS: {resources: RESOURCES}}, sidecars: {type: array, items: OPAQUE}}}",
        ),
        &with_cpu(&format!("spec: {{replicas: 2, pods: {{server: {{resources: CPU(1)}}}}}}{}", running(2, "1"))),
        &with_cpu(
            "object: {spec: {pods: {server: {resources: CPU(2)}, sidecars: [{name: a, resources: CPU(5m)}]}}}, expect: {requests: {cpu: 2005m}}",
        ),
    );
}

#[test]
fn an_amount_in_a_field_of_its_own_is_learnt_from_the_pods_and_a_limit_is_not_taken_for_it() {
    answers(
        &of_spec("replicas: DEFAULTED, sizing: {FIELDS: {limitCPU: TEXT, requestCPU: TEXT, workers: COUNT}}"),
        &format!(
            "spec: {{replicas: 2, sizing: {{limitCPU: '2', requestCPU: 2000m, workers: 2}}}}{}spec: {{replicas: 1}}{}",
            running(2, "2"),
            running(1, "125m")
        ),
        "object: {spec: {sizing: {limitCPU: '9', requestCPU: '3', workers: 5}}}, expect: {requests: {cpu: '3'}}
         object: {spec: {}}, expect: {requests: {cpu: 125m}}",
    );
}

#[test]
fn storage_among_a_parts_own_requests_is_no_need_of_its_pods() {
    answers(
        &of_spec("store: {FIELDS: {replicas: DEFAULTED, image: TEXT, requests: OPAQUE, limits: OPAQUE}}"),
        &format!("spec: {{store: {{replicas: 2, requests: {{cpu: 1}}}}}}{}", running(2, "1")),
        "object: {spec: {store: {requests: {cpu: 3, storage: 1Ti}}}}, expect: {requests: {cpu: '3'}}
         object: {spec: {store: {limits: {cpu: 4}}}}, expect: {requests: {cpu: '4'}}",
    );
}

#[test]
fn a_pool_falls_back_on_the_resources_around_it_and_a_stopped_one_needs_nothing() {
    answers(
        &of_spec(
            "resources: RESOURCES,
             pools: {type: array, items: {FIELDS: {size: COUNT, stopped: {type: boolean}, resources: RESOURCES}}}",
        ),
        &with_cpu(&format!(
            "spec: {{resources: CPU(1), pools: [{{size: 2}}, {{size: 3, resources: CPU(4)}}]}}{}{}",
            workload("StatefulSet", 2, "hot=1"),
            workload("StatefulSet", 3, "cold=4")
        )),
        &with_cpu(
            "object: {spec: {resources: CPU(2), pools: [{size: 5}, {size: 1, resources: CPU(3)}, {size: 9, stopped: true}]}}, \
               expect: {components: {pools-0: {replicas: 5, requests: {cpu: '2'}}, pools-1: {replicas: 1, requests: {cpu: '3'}}}}",
        ),
    );
}

#[test]
fn fields_that_are_named_after_a_sidecar_size_it_and_turn_it_off() {
    answers(
        &of_spec(
            "replicas: DEFAULTED, resources: RESOURCES, configReloaderResources: RESOURCES, backup: {FIELDS: {resources: RESOURCES}},
             disableSystemLoggerSidecar: {type: boolean}, disableSystemTuning: {type: boolean}",
        ),
        &with_cpu(&format!(
            "spec: {{replicas: 2, resources: CPU(1)}}{}",
            workload("Deployment", 2, "app=1 config-reloader=0 server-system-logger=100m")
        )),
        &with_cpu(
            "object: {spec: {configReloaderResources: CPU(5m), backup: {resources: CPU(9)}, disableSystemTuning: true}}, expect: {requests: {cpu: 105m}}
             object: {spec: {resources: CPU(2), disableSystemLoggerSidecar: true}}, expect: {requests: {cpu: '2'}}",
        ),
    );
}

#[test]
fn without_pods_amounts_beside_the_count_are_taken_only_where_they_are_quantities() {
    let version = of_spec("replicas: DEFAULTED, image: TEXT, resources: {FIELDS: {cpu: TEXT, memory: TEXT}}");
    answers(
        &version,
        "spec: {replicas: 2, resources: {cpu: '1', memory: '2Gi:1Gi'}}",
        "object: {spec: {resources: {cpu: '3', memory: '4Gi:2Gi'}}}, expect: {requests: {cpu: '3'}}",
    );
}
