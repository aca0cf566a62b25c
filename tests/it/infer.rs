//! `dragoman profile infer`.

use serde_json::{Value, json};

use crate::{
    command::{Folder, read, run},
    crds::{renderer_crd, with_fields},
};

const WORKING: &str = "examples/working/renderers.yaml";

/// The draft and its cases, once they have been seen to pass, and each suggested line to load.
#[track_caller]
fn draft(crd: &Value, examples: &str) -> String {
    let text = Folder::new().pipe(format!("{crd}\n---\n{examples}"), "profile infer").ok();
    let command = if text.contains("kind: ProfileTest") { "profile test p" } else { "kinds --profiles p" };
    Folder::new().with("p/inferred.yaml", &text).run(command).ok();
    for line in text.lines().filter(|line| is_suggestion(line)) {
        let edited = text.replacen(line, &line.replacen("# ", "", 1), 1);
        Folder::new().with("p/edited.yaml", edited).run("kinds --profiles p").ok();
    }
    text
}

fn is_suggestion(line: &str) -> bool {
    let is_key = |word: &str| word.ends_with(':') && word.starts_with(char::is_lowercase);
    line.trim_start()
        .strip_prefix("# ")
        .and_then(|rest| rest.split(' ').next())
        .is_some_and(|word| word == "-" || is_key(word))
}

fn profile(draft: &str) -> Value {
    serde_saphyr::from_str(draft.split("\n---\n").next().unwrap()).unwrap()
}

fn inferred(crd: &Value) -> Value {
    profile(&draft(crd, ""))
}

#[test]
fn a_schema_alone_gives_no_count_and_no_verdict_and_suggests_both() {
    let text = draft(&renderer_crd(json!({})), "");
    let profile = profile(&text);
    assert!(profile["replicas"].is_null() && profile["healthy"].is_null(), "{text}");
    assert_eq!(profile["skip"], json!(["InterpretHealth"]));
    assert!(text.contains("\n# replicas: {path: spec.size") && text.contains("\n# healthy: "), "{text}");
}

#[test]
fn with_a_working_object_the_draft_passes_the_cases_of_the_written_profile() {
    Folder::new()
        .with("p/renderer.yaml", draft(&renderer_crd(json!({})), &read(WORKING)))
        .with("p/cases.yaml", read("examples/profiles/cases.yaml"))
        .run("profile test p")
        .ok();
}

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
fn a_draft_for_a_built_in_kind_says_that_it_replaces_it() {
    let crd = renderer_crd(json!({"name": "v1alpha1"})).to_string();
    let rollout = crd.replace("media.example.org", "argoproj.io").replace("Renderer", "Rollout");
    assert!(Folder::new().pipe(rollout, "profile infer").ok().contains("would replace"));
    assert!(!Folder::new().pipe(crd, "profile infer").ok().contains("would replace"));
}

#[test]
fn references_are_found_by_name_and_shape_but_not_what_is_produced() {
    let (text, named) = (json!({"type": "string"}), json!({"properties": {"name": {"type": "string"}}}));
    let fields = json!({
        "auth": null,
        "serviceAccountName": text,
        "mounts": {"type": "array", "items": {"properties": {"config-map": named, "configMapRef": named}}},
        "password": {"description": "A key of a Secret.", "properties": {"name": text, "key": text}},
        "odd: key/secretName": text,
        "secretName": {"type": "string", "description": "The Secret that will be created."},
        "adminSecret": {"type": "string", "description": "The Secret containing it. If empty, one will be created."},
        "secretKey": text,
        "clientSecret": text,
        "secretStoreRef": named,
    });
    let expected = json!([
        {"kind": "ConfigMap", "path": ["spec.mounts.*.config-map.name", "spec.mounts.*.configMapRef.name"]},
        {"kind": "Secret", "path": ["spec.adminSecret", "spec[\"odd: key/secretName\"]", "spec.password.name"]},
        {"kind": "ServiceAccount", "path": "spec.serviceAccountName"},
    ]);
    assert_eq!(inferred(&with_fields("spec", fields))["references"], expected);
}

#[test]
fn status_rules_follow_from_names_and_types() {
    let time = json!({"type": "string", "format": "date-time"});
    let fields = json!({"conditions": null, "observedGeneration": {"type": "string"}, "startTime": time, "lastSync": time, "port": {"type": "integer"}, "maxSize": {"type": "integer"}, "phase": {"enum": ["Running", "Pending", "Failed"]}});
    let expected = json!({
        "sum": ["readyReplicas", "size"],
        "earliest": "startTime",
        "latest": "lastSync",
        "same": ["maxSize", "port", "selector"],
        "worst": {"phase": ["Failed", "Pending", "Running"]},
        "conditions": false,
        "observedGeneration": "string",
    });
    assert_eq!(inferred(&with_fields("status", fields))["status"], expected);
}

#[test]
fn several_crds_are_read_from_a_list_and_anything_else_is_an_error() {
    let first = renderer_crd(json!({}));
    let second = serde_json::from_str::<Value>(&first.to_string().replace("Renderer", "Encoder")).unwrap();
    let text = Folder::new()
        .pipe(json!({"apiVersion": "v1", "kind": "List", "items": [first, second]}).to_string(), "profile infer -")
        .ok();
    assert_eq!(Folder::new().with("p/all.yaml", text).run("kinds --profiles p").ok().matches("p/all.yaml").count(), 2);
    run("profile infer examples/manifests/sweep.yaml")
        .fails(1, "sweep.yaml:1: expected a CustomResourceDefinition, found a Job");
}

/// Runs cases against the draft for a version of a CRD, which must also pass `profile check`. Each line of `working` is a
/// Renderer, or with a `kind` something that the Renderer above it owns.
#[track_caller]
fn answers(version: &str, working: &str, cases: &str) -> String {
    let mut crd = renderer_crd(json!({}));
    crd["spec"]["versions"][0] =
        serde_saphyr::from_str(&format!("{{name: v1, served: true, {}}}", spelt_out(version))).unwrap();
    let mut owner = String::new();
    let examples = working.lines().filter(|line| !line.trim().is_empty()).enumerate().map(|(number, line)| {
        let (name, fields) = (format!("x{number}"), serde_saphyr::from_str::<Value>(&format!("{{{line}}}")).unwrap());
        let mut object = match fields["kind"].is_null() {
            true => {
                owner.clone_from(&name);
                json!({"apiVersion": "media.example.org/v1", "kind": "Renderer", "metadata": {"name": name}})
            }
            false => json!({"apiVersion": "v1", "metadata": {"name": name, "ownerReferences": [{"kind": "Renderer", "name": owner}]}}),
        };
        json_patch::merge(&mut object, &fields);
        format!("{object}\n---\n")
    });
    let text = draft(&crd, &examples.collect::<String>());
    let object = "{apiVersion: media.example.org/v1, kind: Renderer, metadata: {namespace: shop}}";
    let cases: Vec<_> = cases
        .lines()
        .map(str::trim)
        .filter(|case| !case.is_empty())
        .map(|case| format!("{{name: case, {case}}}"))
        .collect();
    let suite =
        format!("{{apiVersion: dragoman/v1alpha1, kind: ProfileTest, object: {object}, cases: [{}]}}", cases.join(","));
    let folder =
        Folder::new().with("p/profile.yaml", &text).with("p/cases.yaml", suite).with("crd.json", crd.to_string());
    if !cases.is_empty() {
        folder.run("profile test p").ok();
    }
    folder.run("profile check p -f crd.json").ok();
    text
}

fn spelt_out(version: &str) -> String {
    let words = [
        ("SCHEMA", "subresources: {status: {}}, schema"),
        ("CONDITIONS", "{type: array, items: {type: object, properties: {type: TEXT, status: TEXT}}}"),
        ("RESOURCES", "{type: object, properties: {requests: OPAQUE, limits: OPAQUE}}"),
        (
            "POD",
            "{type: object, properties: {spec: {type: object, properties: {containers: {type: array, items: OPAQUE}}}}}",
        ),
        ("NAMED", "{type: object, properties: {name: TEXT}}"),
        ("OPAQUE", "{type: object, x-kubernetes-preserve-unknown-fields: true}"),
        ("TEXT", "{type: string}"),
        ("COUNT", "{type: integer, format: int32}"),
    ];
    let spelt = words.iter().fold(version.replace('\n', " "), |text, (word, schema)| text.replace(word, schema));
    spelt.replace("FIELDS", "type: object, properties")
}

fn of_spec(fields: &str) -> String {
    format!("SCHEMA: {{openAPIV3Schema: {{FIELDS: {{spec: {{FIELDS: {{{fields}}}}}}}}}}}")
}

fn of_status(columns: &[&str], fields: &str) -> String {
    let columns: Vec<_> = columns.iter().map(|path| json!({"name": "Status", "jsonPath": path})).collect();
    let spec = "spec: {FIELDS: {replicas: COUNT, image: TEXT}}";
    format!(
        "additionalPrinterColumns: {}, SCHEMA: {{openAPIV3Schema: {{FIELDS: {{{spec}, status: {{FIELDS: {{{fields}}}}}}}}}}}",
        json!(columns)
    )
}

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
        &of_spec("replicas: COUNT, resources: RESOURCES, kubernetesConfig: {FIELDS: {resources: RESOURCES}}"),
        "spec: {replicas: 2}",
        "object: {spec: {resources: {requests: {cpu: 2}}}}, expect: {requests: {cpu: '2'}}
         object: {spec: {kubernetesConfig: {resources: {requests: {cpu: 3}}}}}, expect: {requests: {cpu: '3'}}
         object: {spec: {}}, expect: {requests: {}}",
    );
}

#[test]
fn a_template_without_a_schema_is_the_replica() {
    answers(
        &of_spec("replicas: COUNT, serverTemplate: OPAQUE, serviceTemplate: OPAQUE"),
        "spec: {replicas: 2}",
        "object: {spec: {serverTemplate: {spec: {containers: [{resources: {requests: {cpu: 2}}}]}}}}, expect: {requests: {cpu: '2'}}",
    );
}

#[test]
fn what_is_unsure_is_commented_out_and_loads_once_it_is_not() {
    let text = answers(
        &of_spec(
            "replicas: COUNT, leaderTemplate: POD, workerTemplate: POD, clientSecret: TEXT, vault: {FIELDS: {secretName: TEXT}}",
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

#[test]
fn claims_and_references_are_found_wherever_they_lie() {
    answers(
        &of_spec(
            "hooks: {FIELDS: {secrets: {type: array, items: {FIELDS: {name: TEXT, secretRef: NAMED}}}}},
             cache: {FIELDS: {existingClaim: TEXT}}, oidc: {FIELDS: {claimName: TEXT}}, extraVolumes: {type: array, items: OPAQUE},
             login: {type: string, description: The name of an existing Secret with the login.},
             ca: {FIELDS: {name: TEXT, type: {type: string, enum: [Secret, ConfigMap]}}},
             tls: {FIELDS: {secretName: TEXT, secretNamespace: TEXT}}",
        ),
        "",
        "object: {spec: {hooks: {secrets: [{name: alias, secretRef: {name: real}}]}}}, expect: {dependencies: [v1/Secret/real]}
         object: {spec: {cache: {existingClaim: a}, oidc: {claimName: email}, extraVolumes: [{persistentVolumeClaim: {claimName: b}}]}}, expect: {dependencies: [v1/PersistentVolumeClaim/a, v1/PersistentVolumeClaim/b]}
         object: {spec: {login: a, ca: {name: b, type: ConfigMap}}}, expect: {dependencies: [v1/Secret/a, v1/ConfigMap/b]}
         object: {spec: {tls: {secretName: a, secretNamespace: bank}}}, expect: {dependencies: []}",
    );
}

#[test]
fn a_reference_may_name_a_file_in_what_it_names() {
    answers(
        &of_spec(
            "script: {FIELDS: {configMap: {FIELDS: {name: TEXT, file: TEXT}}, volumeClaim: {FIELDS: {name: TEXT, fileName: TEXT}}}}",
        ),
        "",
        "object: {spec: {script: {configMap: {name: a, file: b}}}}, expect: {dependencies: [v1/ConfigMap/a]}
         object: {spec: {script: {volumeClaim: {name: a, fileName: b}}}}, expect: {dependencies: [v1/PersistentVolumeClaim/a]}",
    );
}

#[test]
fn good_counts_do_not_outweigh_a_ready_condition_that_is_false() {
    answers(
        &of_status(&[], "readyReplicas: COUNT, conditions: CONDITIONS"),
        "spec: {replicas: 2}, status: {readyReplicas: 2}",
        "object: {metadata: {generation: 2}, spec: {replicas: 4}, status: {readyReplicas: 3}}, expect: {healthy: true}
         object: {spec: {replicas: 4}, status: {readyReplicas: 3}}, expect: {healthy: false}
         object: {metadata: {generation: 2}, spec: {replicas: 4}, status: {readyReplicas: 1}}, expect: {healthy: false}
         object: {spec: {replicas: 4}, status: {readyReplicas: 4, conditions: [{type: Ready, status: 'False'}]}}, expect: {healthy: false}",
    );
}

#[test]
fn health_comes_from_the_printed_conditions() {
    let printed =
        |name: &str| of_status(&[&format!(".status.conditions[?(@.type=='{name}')].status")], "conditions: CONDITIONS");
    let case = |name, state, healthy| {
        format!(
            "object: {{status: {{conditions: [{{type: {name}, status: '{state}'}}]}}}}, expect: {{healthy: {healthy}}}\n"
        )
    };
    answers(
        &printed("AllNodesReady"),
        "status: {conditions: [{type: AllNodesReady, status: 'True'}]}",
        &(case("AllNodesReady", "True", true) + &case("AllNodesReady", "Unknown", false)),
    );
    answers(
        &printed("Succeeded"),
        "status: {conditions: [{type: Succeeded, status: 'True'}]}",
        &(case("Succeeded", "Unknown", true) + &case("Succeeded", "False", false)),
    );
}

#[test]
fn a_phase_is_judged_and_merged_by_the_usual_names() {
    answers(
        &of_status(&[".status.phase"], "phase: TEXT"),
        "status: {phase: Running}",
        "object: {status: {phase: Succeeded}}, expect: {healthy: true}
         object: {status: {phase: CreateFailed}}, expect: {healthy: false}
         object: {status: {phase: initializing}}, expect: {healthy: false}
         members: {a: {phase: Running}, b: {phase: error}, c: null}, expect: {status: {phase: error}}
         members: {a: {phase: Succeeded}, b: {phase: Running}}, expect: {status: {phase: Running}}
         members: {a: {phase: Running}, b: null}, expect: {status: {phase: null}}",
    );
}

#[test]
fn a_stage_is_a_phase() {
    answers(
        &of_status(
            &[],
            "stage: {type: string, enum: [initialization, started, finished, error]}, conditions: CONDITIONS",
        ),
        "status: {stage: started}",
        "object: {status: {stage: started}}, expect: {healthy: true}
         object: {status: {stage: error}}, expect: {healthy: false}
         object: {status: {stage: initialization}}, expect: {healthy: false}
         members: {a: {stage: finished}, b: {stage: error}}, expect: {status: {stage: error}}
         members: {a: {stage: finished}, b: {stage: started}}, expect: {status: {stage: started}}",
    );
}

#[test]
fn counters_add_up_inside_nested_objects() {
    let member = "{proxy: {ready: 1, port: 80}, roles: {worker: {active: 2}}}";
    answers(
        &of_status(
            &[],
            "proxy: {FIELDS: {ready: COUNT, port: COUNT}}, roles: {type: object, additionalProperties: {FIELDS: {active: COUNT}}}",
        ),
        "",
        &format!(
            "members: {{a: {member}, b: {member}}}, expect: {{status: {{proxy: {{ready: 2, port: 80}}, roles: {{worker: {{active: 4}}}}}}}}"
        ),
    );
}

#[test]
fn a_kind_in_lower_case_gets_a_profile() {
    let mut crd = renderer_crd(json!({}));
    crd["spec"]["names"]["kind"] = "renderer".into();
    assert_eq!(inferred(&crd)["target"]["kind"], "renderer");
}

fn running(replicas: u32, cpu: &str) -> String {
    workload("Deployment", replicas, &format!("app={cpu}"))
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

/// A workload whose containers are given as `name=cpu`.
fn workload(kind: &str, replicas: u32, containers: &str) -> String {
    let each = containers.split(' ').filter_map(|container| container.split_once('='));
    let each: Vec<_> =
        each.map(|(name, cpu)| format!("{{name: {name}, resources: {{requests: {{cpu: {cpu}}}}}}}")).collect();
    format!(
        "\nkind: {kind}, spec: {{replicas: {replicas}, template: {{spec: {{containers: [{}]}}}}}}\n",
        each.join(", ")
    )
}

fn with_cpu(text: &str) -> String {
    regex::Regex::new(r"CPU\((\w+)\)").unwrap().replace_all(text, "{requests: {cpu: $1}}").into_owned()
}

#[test]
fn each_container_gets_its_requests_from_its_own_place_or_the_operators_default() {
    answers(
        &of_spec("replicas: COUNT, resources: RESOURCES, exporter: {FIELDS: {enabled: {type: boolean}, resources: RESOURCES}}"),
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
        &of_spec("replicas: COUNT, template: POD"),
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
        &of_spec("replicas: COUNT, resources: RESOURCES"),
        &with_cpu(&format!("spec: {{replicas: 2, resources: CPU(4)}}{}", workload("Deployment", 2, "app=2"))),
        &with_cpu("object: {spec: {replicas: 3, resources: CPU(6)}}, expect: {replicas: 3, requests: {}}"),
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
fn a_kind_that_works_without_a_status_is_not_judged() {
    let version = of_status(&[".status.conditions[?(@.type=='Ready')].status"], "conditions: CONDITIONS");
    let text = answers(&version, "spec: {replicas: 2}", "object: {spec: {replicas: 3}}, expect: {replicas: 3}");
    assert_eq!(profile(&text)["skip"], json!(["InterpretHealth"]));
}

#[test]
fn an_object_that_does_not_serve_teaches_nothing() {
    answers(
        &of_status(&[".status.phase"], "phase: TEXT"),
        "status: {phase: Serving}
         status: {phase: Pending}
         metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'}, status: {phase: Draining}",
        "object: {status: {phase: Serving}}, expect: {healthy: true}
         object: {status: {phase: Pending}}, expect: {healthy: false}
         object: {status: {phase: Draining}}, expect: {healthy: false}",
    );
}

#[test]
fn what_the_operator_makes_does_not_follow_and_what_its_pods_mount_does() {
    answers(
        &of_spec("tls: {FIELDS: {secretName: TEXT}}, licence: TEXT"),
        "spec: {tls: {secretName: made}, licence: paid}
         kind: Secret, metadata: {name: made}
         kind: Pod, spec: {containers: [{name: app}], volumes: [{secret: {secretName: paid}}]}",
        "object: {spec: {tls: {secretName: a}, licence: b}}, expect: {dependencies: [v1/Secret/b]}",
    );
}

#[test]
fn what_admission_added_is_retained_and_no_password_reaches_the_cases() {
    let applied = r#"{kubectl.kubernetes.io/last-applied-configuration: '{"spec": {"password": "hunter2"}}'}"#;
    let text = answers(
        &of_spec("password: TEXT, zone: TEXT, tier: {type: string, default: low}, passwordSecretRef: NAMED"),
        &format!(
            "metadata: {{annotations: {applied}}}, spec: {{password: hunter2, zone: a, tier: low}}
             kind: Secret, stringData: {{password: hunter2}}"
        ),
        "object: {}, expect: {dependencies: []}",
    );
    assert_eq!(profile(&text)["retain"], json!([{"unlessSet": "default", "path": "spec.zone"}]));
    assert!(text.contains("kind: ProfileTest") && !text.contains("hunter2"), "{text}");
}

#[test]
fn an_update_that_takes_a_replica_away_is_healthy_although_the_condition_is_false() {
    let status = |ready, available, progressing| {
        let conditions =
            format!("[{{type: Available, status: '{available}'}}, {{type: Progressing, status: '{progressing}'}}]");
        format!("spec: {{replicas: 4}}, status: {{readyReplicas: {ready}, conditions: {conditions}}}")
    };
    let cases = [(2, 3, "True", true), (1, 3, "True", false), (2, 1, "True", false), (2, 4, "False", false)].map(
        |(generation, ready, progressing, healthy)| {
            let object = status(ready, "False", progressing);
            format!("object: {{metadata: {{generation: {generation}}}, {object}}}, expect: {{healthy: {healthy}}}\n")
        },
    );
    answers(
        &of_status(&[], "readyReplicas: COUNT, conditions: CONDITIONS"),
        &status(4, "True", "False"),
        &cases.concat(),
    );
}

#[test]
fn what_the_schema_leaves_open_is_read_from_the_examples_but_for_a_programs_own_settings() {
    let spec = |name| {
        format!(
            "spec: {{task: {{steps: [{{env: [{{name: A, valueFrom: {{secretKeyRef: {{name: {name}}}}}}}]}}]}},
              chart: {{values: {{secretName: inner}}}}, mounts: [{{source: {{configMap: {{name: {name}}}}}}}]}}"
        )
        .replace('\n', " ")
    };
    answers(
        &of_spec("task: OPAQUE, chart: OPAQUE, mounts: {type: array, items: {FIELDS: {source: OPAQUE}}}"),
        &spec("a"),
        &format!("object: {{{}}}, expect: {{dependencies: [v1/Secret/b, v1/ConfigMap/b]}}", spec("b")),
    );
}

#[test]
fn fields_that_an_operator_adds_to_a_pod_or_a_volume_are_read_too() {
    answers(
        &of_spec(
            "template: {FIELDS: {spec: {FIELDS: {containers: {type: array, items: OPAQUE}, envFrom: {type: array, items: OPAQUE},
               login: {FIELDS: {secretRef: NAMED}}}}}},
             disks: {type: array, items: {FIELDS: {secret: OPAQUE, configMap: OPAQUE, persistentVolumeClaim: OPAQUE,
               cloudInit: {FIELDS: {secretRef: NAMED}}}}},
             model: {type: string, description: 'An s3:// or a pvc:// URL.'}",
        ),
        "",
        "object: {spec: {template: {spec: {envFrom: [{configMapRef: {name: a}}], login: {secretRef: {name: b}}}}}}, expect: {dependencies: [v1/ConfigMap/a, v1/Secret/b]}
         object: {spec: {disks: [{cloudInit: {secretRef: {name: a}}}, {secret: {secretName: b}}]}}, expect: {dependencies: [v1/Secret/a, v1/Secret/b]}
         object: {spec: {model: 'pvc://weights/small'}}, expect: {dependencies: [v1/PersistentVolumeClaim/weights]}
         object: {spec: {model: 's3://weights/small'}}, expect: {dependencies: []}",
    );
}

#[test]
fn a_field_that_points_to_an_object_beside_it_is_a_reference_unless_that_is_placed_apart() {
    let beside = |kind, name| {
        format!("\napiVersion: media.example.org/v2, kind: {kind}, metadata: {{name: {name}, ownerReferences: null}}")
    };
    let typed = "{FIELDS: {kind: TEXT, name: TEXT}}";
    answers(
        &of_spec(&format!("sourceRef: {typed}, targetRef: {typed}, profile: TEXT, title: TEXT, users: {{type: array, items: NAMED}}")),
        &format!(
            "spec: {{sourceRef: {{kind: Library, name: films}}, targetRef: {{kind: Channel, name: news}}, profile: fast, title: fast, users: [{{name: ann}}]}}{}{}{}
             kind: Secret, metadata: {{name: ann, ownerReferences: null}}",
            beside("Library", "films"),
            beside("Channel", "news"),
            beside("CodecProfile", "fast"),
        ),
        "object: {spec: {sourceRef: {kind: Library, name: a}, profile: b, users: [{name: c}]}}, expect: {dependencies: [media.example.org/v2/Library/a, media.example.org/v2/CodecProfile/b, v1/Secret/c]}
         object: {spec: {sourceRef: {kind: Camera, name: a}, targetRef: {kind: Channel, name: b}, title: c}}, expect: {dependencies: []}",
    );
}

fn verdicts(cases: &[(u32, &str, bool)]) -> String {
    let case = |(generation, status, healthy): &(u32, &str, bool)| {
        let object = format!("{{metadata: {{generation: {generation}}}, spec: {{replicas: 4}}, status: {{{status}}}}}");
        format!("object: {object}, expect: {{healthy: {healthy}}}\n")
    };
    cases.iter().map(case).collect()
}

fn conditions(states: &str) -> String {
    let each = states.split(' ').filter_map(|state| state.split_once('='));
    let each: Vec<_> = each.map(|(name, state)| format!("{{type: {name}, status: '{state}'}}")).collect();
    format!("conditions: [{}]", each.join(", "))
}

#[test]
fn a_phase_that_says_update_is_healthy_only_after_a_change_and_a_job_in_progress_always() {
    answers(
        &of_status(&[], "phase: {type: string, enum: [Progressing, Ready, Paused, UpdateFailed]}"),
        "status: {phase: Ready}",
        &verdicts(&[
            (1, "phase: Progressing", false),
            (2, "phase: Progressing", true),
            (2, "phase: UpdateFailed", false),
            (1, "phase: Paused", true),
        ]),
    );
    answers(
        &of_status(&[], "phase: {type: string, enum: [ReadyToStart, InProgress, Completed]}"),
        "status: {phase: Completed}",
        &verdicts(&[(1, "phase: InProgress", true), (1, "phase: ReadyToStart", false)]),
    );
    answers(
        &of_status(&[], "health: TEXT"),
        "status: {health: green}",
        &verdicts(&[(1, "health: yellow", true), (1, "health: red", false)]),
    );
}

#[test]
fn conditions_of_other_names_are_learnt_and_one_that_says_error_outweighs_them() {
    let working = conditions("Deployed=True Error=False Draining=False");
    answers(
        &of_status(&[], "conditions: CONDITIONS"),
        &format!("status: {{{working}}}"),
        &(verdicts(&[
            (1, &conditions("Deployed=True"), true),
            (1, &conditions("Deployed=Unknown"), false),
            (1, &conditions("Deployed=True Error=True"), false),
        ]) + &format!(
            "members: {{a: {{{}}}, b: {{{}}}}}, expect: {{status: {{{1}}}}}",
            conditions("Draining=False"),
            conditions("Draining=True")
        )),
    );
}

#[test]
fn a_kind_with_conditions_for_each_parent_is_judged_by_those_of_its_generation() {
    let parents = |states: &[&str]| {
        let entries: Vec<_> = states.iter().map(|states| format!("{{{}}}", conditions(states))).collect();
        format!("parents: [{}]", entries.join(", "))
    };
    let former = parents(&["Accepted=True", "Accepted=False"]).replace("'False'", "'False', observedGeneration: 1");
    let updated = former.replace("'True'", "'True', observedGeneration: 2");
    answers(
        &of_status(&[], "parents: {type: array, items: {FIELDS: {name: TEXT, conditions: CONDITIONS}}}").replace(
            "CONDITIONS",
            "{type: array, items: {FIELDS: {type: TEXT, status: TEXT, observedGeneration: COUNT}}}",
        ),
        &format!("metadata: {{generation: 1}}, status: {{{}}}", parents(&["Accepted=True ResolvedRefs=True"])),
        &verdicts(&[
            (1, &parents(&["Accepted=True"]), true),
            (1, &parents(&[]), false),
            (1, &parents(&["Accepted=True ResolvedRefs=False"]), false),
            (1, &former, false),
            (2, &updated, true),
        ]),
    );
}

#[test]
fn a_ready_condition_does_not_outweigh_pods_of_which_none_serves() {
    let ready = conditions("Ready=True");
    answers(
        &of_status(&[], "replicas: COUNT, readyReplicas: COUNT, conditions: CONDITIONS"),
        &format!("status: {{replicas: 2, readyReplicas: 2, {ready}}}"),
        &verdicts(&[
            (1, &format!("replicas: 4, {ready}"), false),
            (1, &format!("replicas: 4, readyReplicas: 1, {ready}"), true),
        ]),
    );
    answers(
        &of_status(&[".status.pods"], "pods: TEXT, conditions: CONDITIONS").replace("Status", "Ready"),
        &format!("status: {{pods: 2/2, {ready}}}"),
        &verdicts(&[(1, &format!("pods: 0/4, {ready}"), false), (1, &format!("pods: 0/0, {ready}"), true)]),
    );
}

#[test]
fn a_flag_says_whether_it_serves_and_the_member_that_does_not_says_why() {
    answers(
        &of_status(&[], "readyToUse: {type: boolean}, message: TEXT"),
        "status: {readyToUse: true}",
        &(verdicts(&[(1, "readyToUse: true", true), (1, "readyToUse: false", false)])
            + "members: {a: {readyToUse: true, message: fine}, b: {readyToUse: false, message: full}}, expect: {status: {readyToUse: false, message: full}}"),
    );
}

#[test]
fn a_spec_that_asks_for_a_stop_holds_it_unless_working_objects_ask_the_same() {
    let fields = "paused: {type: boolean}, shutdown: {type: boolean}, running: {type: boolean}, stop: {type: string, enum: ['yes', 'no']},
        desiredState: {type: string, enum: [Running, Stopped]}, failureStrategy: {type: string, enum: [Stopped]}, image: TEXT";
    answers(
        &of_status(&[], "conditions: CONDITIONS").replace("image: TEXT", fields),
        &format!("spec: {{paused: true}}, status: {{{}}}", conditions("Ready=True")),
        "object: {spec: {desiredState: Stopped}}, expect: {healthy: true}
         object: {spec: {shutdown: true}}, expect: {healthy: true}
         object: {spec: {running: false}}, expect: {healthy: true}
         object: {spec: {stop: 'yes'}}, expect: {healthy: true}
         object: {spec: {desiredState: Running, paused: true, running: true, stop: 'no', failureStrategy: Stopped}}, expect: {healthy: false}",
    );
}

#[test]
fn completed_is_a_jobs_end_only_where_no_pod_is_left() {
    let in_progress = |is_a_job| verdicts(&[(1, "status: InProgress", is_a_job), (2, "status: InProgress", true)]);
    let merged = "members: {a: {status: Completed}, b: {status: Aborted}}, expect: {status: {status: Aborted}}";
    let (version, working) = (of_status(&[], "status: TEXT"), "status: {status: Completed}");
    answers(&version, working, &(in_progress(true) + merged));
    answers(&version, &format!("{working}{}", running(1, "0")), &in_progress(false));
}

#[test]
fn what_was_applied_before_keeps_an_object_healthy_while_it_reconciles() {
    let status = |revision: &str, states| format!("{revision} {}", conditions(states));
    answers(
        &of_status(&[], "lastAppliedRevision: TEXT, conditions: CONDITIONS"),
        &format!("status: {{{}}}", status("lastAppliedRevision: a,", "Ready=True")),
        &verdicts(&[
            (2, &status("lastAppliedRevision: a,", "Ready=Unknown"), true),
            (2, &status("lastAppliedRevision: a,", "Ready=False"), false),
            (2, &status("", "Ready=Unknown"), false),
        ]),
    );
}

#[test]
fn a_condition_of_an_unusual_name_counts_only_where_no_phase_or_counter_says_more() {
    answers(
        &of_status(&[".status.conditions[?(@.type=='AdviceProvided')].status"], "conditions: CONDITIONS"),
        &format!("status: {{{}}}", conditions("AdviceProvided=True")),
        &verdicts(&[(1, &conditions("AdviceProvided=True"), true), (1, &conditions("AdviceProvided=False"), false)]),
    );
    answers(
        &of_status(&[".status.conditions[?(@.type=='Rotated')].status"], "phase: TEXT, conditions: CONDITIONS"),
        &format!("status: {{phase: Ready, {}}}", conditions("Rotated=True")),
        &verdicts(&[(1, &format!("phase: Ready, {}", conditions("Rotated=False")), true)]),
    );
    let status = |ready, states| format!("instances: [{{name: a, readyReplicas: {ready}}}], {}", conditions(states));
    answers(
        &of_status(
            &[],
            "instances: {type: array, items: {FIELDS: {name: TEXT, readyReplicas: COUNT}}}, conditions: CONDITIONS",
        ),
        &format!("status: {{{}}}", status(2, "BackupReady=True")),
        &verdicts(&[(1, &status(1, "BackupReady=False"), true), (1, &status(0, "BackupReady=True"), false)]),
    );
}

#[test]
fn a_count_of_one_is_not_borne_out_by_several_sorts_of_one_pod() {
    let working = format!("spec: {{replicas: 1}}{}{}", running(1, "0"), workload("Deployment", 1, "tasks=0"));
    assert!(profile(&answers(&of_spec("replicas: COUNT"), &working, "")).get("replicas").is_none());
}

#[test]
fn a_learnt_reference_holds_for_the_fields_like_it_and_never_for_a_volumes_own_name() {
    let rules = "{type: array, items: {FIELDS: {name: {type: string, description: Names a rule.}}}}";
    answers(
        &of_spec(&format!(
            "rules: {rules}, paths: {{type: array, items: {{FIELDS: {{rules: {rules}, service: TEXT}}}}}},
             loginName: TEXT, loginNames: {{type: array, items: TEXT}}, volumes: {{type: array, items: OPAQUE}}"
        )),
        "spec: {rules: [{name: slow}], paths: [{service: web}], loginName: ann, volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}
         apiVersion: media.example.org/v1, kind: Rule, metadata: {name: slow, ownerReferences: null}
         kind: Service, metadata: {name: web, ownerReferences: null}
         kind: Pod, spec: {containers: [{name: app}], volumes: [{secret: {secretName: ann}}, {persistentVolumeClaim: {claimName: data}}]}",
        "object: {spec: {paths: [{rules: [{name: a}], service: b}], loginNames: [c]}}, expect: {dependencies: [media.example.org/v1/Rule/a, v1/Service/b, v1/Secret/c]}
         object: {spec: {volumes: [{name: scratch, emptyDir: {}}]}}, expect: {dependencies: []}",
    );
}

#[test]
fn statuses_that_say_little_tell_only_an_object_that_is_not_seen_or_says_that_it_failed() {
    let version =
        of_status(&[], "conditions: {type: array, items: {FIELDS: {type: TEXT, status: TEXT, reason: TEXT}}}");
    let (formed, over) = (conditions("Formed=True"), conditions("Formed=False"));
    let failed = over.replace('}', ", reason: Error}");
    answers(
        &version,
        &format!("status: {{{formed}}}"),
        &verdicts(&[(1, "", false), (1, &over, true), (1, &failed, false)]),
    );
    answers(
        &version,
        &format!("status: {{{formed}}}{}", running(1, "0")),
        &verdicts(&[(1, &formed, true), (1, &over, false)]),
    );
}

#[test]
fn without_a_count_an_update_is_measured_against_what_the_status_reports() {
    let status = |ready, states| format!("members: 4, readyMembers: {ready}, {}", conditions(states));
    answers(
        &of_status(&[], "members: COUNT, readyMembers: COUNT, conditions: CONDITIONS"),
        &format!("status: {{{}}}", status(4, "Available=True Progressing=False")),
        &verdicts(&[
            (2, &status(3, "Available=False Progressing=True"), true),
            (2, &status(2, "Available=False Progressing=True"), false),
        ]),
    );
}

#[test]
fn a_container_that_a_flag_turns_off_counts_until_it_is_set() {
    answers(
        &of_spec("replicas: COUNT, disableLogger: {type: boolean}"),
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
fn a_kind_without_a_spec_has_references_too_and_its_password_stays_out_of_the_cases() {
    let text = answers(
        "SCHEMA: {openAPIV3Schema: {FIELDS: {password: TEXT, configFrom: {FIELDS: {secretRef: NAMED}}}}}",
        "password: hunter2, configFrom: {secretRef: {name: a}}",
        "object: {configFrom: {secretRef: {name: b}}}, expect: {dependencies: [v1/Secret/b]}",
    );
    assert!(text.contains("kind: ProfileTest") && !text.contains("hunter2"), "{text}");
}

#[test]
fn a_field_whose_examples_hold_more_than_a_name_is_no_reference() {
    let version = of_spec("mount: {type: string, description: The name of a Secret.}, secretName: TEXT");
    let case = "object: {spec: {mount: 'b:/etc', secretName: c}}, expect: {dependencies: [v1/Secret/c]}";
    answers(&version, "spec: {mount: 'a:/etc'}", case);
}

#[test]
fn a_state_within_an_object_and_an_error_show_from_the_member_that_has_them() {
    answers(
        &of_status(&[], "release: {FIELDS: {state: TEXT, revision: TEXT}}, error: TEXT"),
        "status: {release: {state: deployed}}",
        "members: {a: {release: {state: deployed}}, b: {release: {state: failed}, error: full}}, expect: {status: {release: {state: failed}, error: full}}
         members: {a: {release: {state: deployed}}, b: {release: {state: deployed}}}, expect: {status: {error: null}}
         object: {status: {release: {state: failed}}}, expect: {healthy: false}",
    );
}

#[test]
fn the_pods_other_fields_are_found_around_the_place_of_its_resources() {
    answers(
        &of_spec(
            "replicas: COUNT, pods: {FIELDS: {server: {FIELDS: {resources: RESOURCES}}, sidecars: {type: array, items: OPAQUE}}}",
        ),
        &with_cpu(&format!("spec: {{replicas: 2, pods: {{server: {{resources: CPU(1)}}}}}}{}", running(2, "1"))),
        &with_cpu(
            "object: {spec: {pods: {server: {resources: CPU(2)}, sidecars: [{name: a, resources: CPU(5m)}]}}}, expect: {requests: {cpu: 2005m}}",
        ),
    );
}

#[test]
fn a_draft_loads_whatever_its_fields_are_called() {
    let root =
        "specs: {FIELDS: {secretName: TEXT}}, item: {FIELDS: {secretName: TEXT}}, spex: {FIELDS: {secretName: TEXT}}";
    answers(
        &format!("SCHEMA: {{openAPIV3Schema: {{FIELDS: {{{root}, status: OPAQUE}}}}}}"),
        "status: {conditions: 2}",
        "object: {specs: {secretName: a}}, expect: {dependencies: [v1/Secret/a]}",
    );
    answers(&of_status(&[], "error: {type: string, enum: [Full, Lost]}"), "", "");
}

#[test]
fn a_count_with_a_minimum_of_its_own_is_not_divided() {
    let fields = json!({"size": {"type": "integer", "default": null}, "minReplicas": {"type": "integer"}});
    let replicas = &profile(&draft(&with_fields("spec", fields), &read(WORKING)))["replicas"];
    assert_eq!((&replicas["path"], &replicas["divisible"]), (&json!("spec.size"), &Value::Null));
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
fn a_job_that_was_seen_only_while_it_ran_is_healthy_at_its_end() {
    let version = of_status(&[], "phase: TEXT, readyReplicas: COUNT, conditions: CONDITIONS");
    for (working, over) in [(conditions("Ready=True"), conditions("Ready=False")), Default::default()] {
        answers(
            &version,
            &format!("spec: {{replicas: 2}}, status: {{phase: Running, readyReplicas: 2, {working}}}"),
            &verdicts(&[
                (1, &format!("phase: Succeeded, {over}"), true),
                (1, &format!("phase: Running, {over}"), false),
            ]),
        );
    }
}
