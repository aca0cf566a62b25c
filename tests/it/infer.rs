//! `dragoman profile infer`.

use serde_json::{Value, json};

use crate::{
    command::{Folder, read, run},
    crds::{renderer_crd, with_fields},
};

/// The profile as text, and as data once it has been seen to load.
fn inferred(crd: &Value) -> (String, Value) {
    let text = Folder::new().pipe(crd.to_string(), "profile infer").ok();
    Folder::new().with("p/inferred.yaml", &text).run("kinds --profiles p").ok();
    let profile = serde_saphyr::from_str(&text).unwrap();
    (text, profile)
}

#[test]
fn the_inferred_profile_passes_the_cases_of_the_written_one() {
    let (text, _) = inferred(&renderer_crd(json!({})));
    assert!(text.contains("# GUESS"));
    Folder::new()
        .with("p/renderer.yaml", text)
        .with("p/cases.yaml", read("examples/profiles/cases.yaml"))
        .run("profile test p")
        .ok();
}

#[test]
fn only_a_scalable_kind_with_pods_and_no_claims_is_divisible() {
    let claims = json!({"storage": {"type": "array", "items": {"properties": {"spec": {"properties": {"accessModes": {}, "resources": {}}}}}}});
    assert_eq!(
        inferred(&renderer_crd(json!({}))).1["replicas"],
        json!({"path": "spec.size", "default": 1, "divisible": true})
    );
    for crd in [
        with_fields("spec", claims),
        with_fields("spec", json!({"runtime": null})),
        renderer_crd(json!({"subresources": {"scale": null}})),
    ] {
        let (text, profile) = inferred(&crd);
        assert!(
            profile["replicas"]["divisible"].is_null() && text.contains("full copy") && text.contains("maxGroups: 1"),
            "{text}"
        );
    }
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
    assert_eq!(inferred(&with_fields("spec", fields)).1["references"], expected);
}

#[test]
fn status_rules_follow_from_names_and_types() {
    let time = json!({"type": "string", "format": "date-time"});
    let fields = json!({"conditions": null, "observedGeneration": {"type": "string"}, "startTime": time, "lastSync": time, "port": {"type": "integer"}, "phase": {"enum": ["Running", "Pending", "Failed"]}});
    let expected = json!({
        "sum": ["readyReplicas", "size"],
        "earliest": "startTime",
        "latest": "lastSync",
        "same": ["port", "selector"],
        "worst": {"phase": ["Failed", "Pending", "Running"]},
        "conditions": false,
        "observedGeneration": "string",
    });
    assert_eq!(inferred(&with_fields("status", fields)).1["status"], expected);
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

/// Runs cases against the profile that is inferred from a version of a CRD, which must also pass `profile check`.
#[track_caller]
fn answers(version: &str, cases: &str) -> String {
    let mut crd = renderer_crd(json!({}));
    crd["spec"]["versions"][0] =
        serde_saphyr::from_str(&format!("{{name: v1, served: true, {}}}", spelt_out(version))).unwrap();
    let (text, _) = inferred(&crd);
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
    folder.run("profile test p").ok();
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
        "object: {spec: {resources: {requests: {cpu: 4}}, scheduling: {nodeSelector: {a: b}}}}, expect: {replicas: 3, requests: {cpu: '4'}, nodes: {nodeSelector: {a: b}}}
         object: {spec: {override: {template: &pod {spec: {serviceAccountName: a, containers: [{resources: {requests: {cpu: 1}}}]}}}, backup: {podTemplate: *pod}}}, expect: {requests: {}, dependencies: [v1/ServiceAccount/a]}",
    );
}

#[test]
fn a_setting_with_two_places_counts_wherever_it_is_set() {
    answers(
        &of_spec("replicas: COUNT, resources: RESOURCES, kubernetesConfig: {FIELDS: {resources: RESOURCES}}"),
        "object: {spec: {resources: {requests: {cpu: 2}}}}, expect: {requests: {cpu: '2'}}
         object: {spec: {kubernetesConfig: {resources: {requests: {cpu: 3}}}}}, expect: {requests: {cpu: '3'}}
         object: {spec: {}}, expect: {requests: {}}",
    );
}

#[test]
fn a_template_without_a_schema_is_the_replica() {
    answers(
        &of_spec("replicas: COUNT, serverTemplate: OPAQUE, serviceTemplate: OPAQUE"),
        "object: {spec: {serverTemplate: {spec: {containers: [{resources: {requests: {cpu: 2}}}]}}}}, expect: {requests: {cpu: '2'}}",
    );
}

#[test]
fn what_is_unsure_is_commented_out_and_loads_once_it_is_not() {
    let text = answers(
        &of_spec(
            "replicas: COUNT, leaderTemplate: POD, workerTemplate: POD, clientSecret: TEXT, vault: {FIELDS: {secretName: TEXT}}",
        ),
        "object: {spec: {clientSecret: hunter2, vault: {secretName: a}, leaderTemplate: {spec: {containers: [{resources: {requests: {cpu: 2}}}]}}}}, expect: {requests: {}, dependencies: []}",
    );
    assert!(text.contains("# UNSURE") && text.contains("\n# podTemplate: spec.workerTemplate\n"), "{text}");
    let chosen = text.replace("# podTemplate: spec.w", "podTemplate: spec.w").replace("# - {", "- {");
    assert!(chosen.contains("\n  - {path: spec.clientSecret, kind: Secret}"), "{chosen}");
    Folder::new().with("p/chosen.yaml", chosen).run("kinds --profiles p").ok();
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
        "object: {spec: {script: {configMap: {name: a, file: b}}}}, expect: {dependencies: [v1/ConfigMap/a]}
         object: {spec: {script: {volumeClaim: {name: a, fileName: b}}}}, expect: {dependencies: [v1/PersistentVolumeClaim/a]}",
    );
}

#[test]
fn good_counts_do_not_outweigh_a_ready_condition_that_is_false() {
    answers(
        &of_status(&[], "readyReplicas: COUNT, conditions: CONDITIONS"),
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
        &(case("AllNodesReady", "True", true) + &case("AllNodesReady", "Unknown", false)),
    );
    answers(&printed("Succeeded"), &(case("Succeeded", "Unknown", true) + &case("Succeeded", "False", false)));
}

#[test]
fn a_phase_is_judged_and_merged_by_the_usual_names() {
    answers(
        &of_status(&[".status.phase"], "phase: TEXT"),
        "object: {status: {phase: All is well}}, expect: {healthy: true}
         object: {status: {phase: CreateFailed}}, expect: {healthy: false}
         object: {status: {phase: initializing}}, expect: {healthy: false}
         members: {a: {phase: ready}, b: {phase: error}, c: null}, expect: {status: {phase: error}}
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
        &format!(
            "members: {{a: {member}, b: {member}}}, expect: {{status: {{proxy: {{ready: 2, port: 80}}, roles: {{worker: {{active: 4}}}}}}}}"
        ),
    );
}

#[test]
fn a_kind_in_lower_case_gets_a_profile() {
    let mut crd = renderer_crd(json!({}));
    crd["spec"]["names"]["kind"] = "renderer".into();
    assert_eq!(inferred(&crd).1["target"]["kind"], "renderer");
}
