use std::fs;

use serde_json::{Value, json};

use crate::{
    command::{Folder, in_repository, read, run},
    support::widget_profile,
};

#[test]
fn every_built_in_profile_has_cases_and_passes_them() {
    let groups = fs::read_dir(in_repository("profiles")).unwrap().map(|group| group.unwrap().path());
    let kinds: Vec<_> =
        groups.flat_map(|group| fs::read_dir(group).unwrap()).map(|kind| kind.unwrap().path()).collect();
    assert!(kinds.len() >= 44 && kinds.iter().all(|kind| kind.join("cases.yaml").is_file()));
    assert!(run("profile test profiles").ok().ends_with(" passed, 0 failed\n"));
}

#[test]
fn a_failing_case_shows_its_place_and_a_diff() {
    let folder = Folder::new().with("p/renderer.yaml", read("examples/profiles/renderer.yaml"));
    folder.run("profile test p").fails(1, "no cases");
    let folder =
        folder.with("p/cases.yaml", read("examples/profiles/cases.yaml").replace("replicas: 4", "replicas: 5"));
    let report = folder.run("profile test p").fails(1, "1 case failed").stdout;
    assert!(
        report.starts_with("FAIL p/cases.yaml:12: it is counted")
            && report.contains("\n- replicas: 5\n+ replicas: 4\n")
            && report.ends_with("3 passed, 1 failed\n"),
        "{report}"
    );
}

#[test]
fn a_users_profile_replaces_the_built_in_one_with_a_warning_if_it_offers_less() {
    let profile = widget_profile("replicas: 9").replace("example.org, kind: Widget", "argoproj.io, kind: Rollout");
    let ran = Folder::new()
        .with("p/rollout.yaml", profile)
        .pipe("{apiVersion: argoproj.io/v1alpha1, kind: Rollout}", "interpret -f - --profiles p -o json");
    assert!(
        ran.stderr.contains("offers less")
            && ran.stderr.contains("Rollout.argoproj.io v1alpha1: ReviseReplica, InterpretDependency"),
        "{ran:?}"
    );
    assert_eq!(ran.json()["objects"][0]["replicas"], 9);
}

#[test]
fn a_bad_profile_fails_every_command_that_uses_the_registry() {
    let folder = Folder::new().with("p/widget.yaml", widget_profile("helthy: ready"));
    for command in [
        "kinds",
        "interpret -f x",
        "plan -f x",
        "register --url https://a --ca-file x",
        "serve --secure-port 0",
        "profile test x",
    ] {
        folder
            .run(&format!("{command} --profiles p").replace("test x", "test p"))
            .fails(1, "p/widget.yaml:4: helthy: unknown key `helthy`; did you mean `healthy`?");
    }
}

#[test]
fn the_flag_gives_the_versions_that_references_lack() {
    let machines = read("examples/manifests/machines.yaml").replace("dragoman/api-versions", "note");
    let interpret = |flags: &str| Folder::new().pipe(&machines, &format!("interpret -f - -o json {flags}"));
    interpret("").fails(1, "MetalMachineTemplate.infrastructure.example.org is unknown");
    let dependencies = interpret("--api-versions MetalMachineTemplate.infrastructure.example.org=v7").json()["objects"]
        [0]["dependencies"]
        .take();
    assert_eq!(dependencies[1]["apiVersion"], "infrastructure.example.org/v7");
}

#[test]
fn the_schema_describes_every_key_and_no_others() {
    let schema = run("profile schema").json();
    assert_eq!(
        (&schema["additionalProperties"], &schema["required"]),
        (&json!(false), &json!(["apiVersion", "kind", "target"]))
    );
    let reference = read("docs/profile-reference.md");
    let definitions = schema["definitions"].as_object().unwrap().values().chain([&schema]);
    for key in definitions
        .filter_map(|definition| definition["properties"].as_object())
        .flat_map(|properties| properties.keys())
    {
        assert!(reference.contains(&format!("`{key}`")), "docs/profile-reference.md lacks {key}");
    }
}

fn renderer_crd(change: Value) -> Value {
    let mut crd: Value = serde_saphyr::from_str(&read("examples/profiles/crd.yaml")).unwrap();
    json_patch::merge(&mut crd["spec"]["versions"][0], &change);
    crd
}

/// The profile as text, and as data once it has been seen to load.
fn inferred(crd: &Value) -> (String, Value) {
    let text = Folder::new().pipe(crd.to_string(), "profile infer").ok();
    Folder::new().with("p/inferred.yaml", &text).run("kinds --profiles p").ok();
    let profile = serde_saphyr::from_str(&text).unwrap();
    (text, profile)
}

fn with_fields(part: &str, fields: Value) -> Value {
    renderer_crd(json!({"schema": {"openAPIV3Schema": {"properties": {part: {"properties": fields}}}}}))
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
        {"kind": "ConfigMap", "path": "spec.mounts.*.configMapRef.name"},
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
