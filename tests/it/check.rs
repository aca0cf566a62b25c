//! `dragoman profile check`.

use serde_json::{Value, json};

use crate::{
    command::{Folder, Ran, run},
    crds::{renderer_crd, with_fields},
};

/// Checks a profile whose own lines start at line 4.
fn check(crd: &Value, lines: &str, flags: &str) -> Ran {
    let head = "apiVersion: dragoman/v1alpha1\nkind: Profile\ntarget: {group: media.example.org, kind: Renderer, versions: v1}";
    Folder::new()
        .with("p.yaml", format!("{head}\n{lines}"))
        .pipe(crd.to_string(), &format!("profile check p.yaml -f - {flags}"))
}

#[track_caller]
fn assert_finds(crd: &Value, cases: &[(&str, &str)]) {
    for (lines, expected) in cases {
        let report = check(crd, lines, "").fails(1, "found 1 problem").stdout;
        assert!(report.starts_with(expected), "{lines}: {report}");
    }
}

#[test]
fn the_example_matches_its_crd() {
    assert_eq!(
        run("profile check examples/profiles -f examples/profiles/crd.yaml").ok(),
        "Checked 1 profile: 0 problems.\n"
    );
}

#[test]
fn a_path_that_the_schema_lacks_is_reported_with_its_line_and_a_suggestion() {
    let pools = json!({"type": "array", "items": {"type": "object", "properties": {"size": {"type": "integer"}}}});
    assert_finds(
        &with_fields("spec", json!({"pools": pools})),
        &[
            (
                "replicas:\n  default: 1\n  path: spec.sise",
                "p.yaml:6: replicas.path: the CRD has no field `spec.sise`; did you mean `size`?",
            ),
            ("retain:\n- spec.paused\n- spec.{size,pased}", "p.yaml:6: retain[1]: the CRD has no field `spec.pased`"),
            (
                "retain: [spec.pools.size]",
                "p.yaml:4: retain[0]: the CRD has no field `spec.pools.size`; `spec.pools` is a list, so write `spec.pools.*.size`",
            ),
            (
                "status:\n  sum:\n  - size\n  - readyReplica",
                "p.yaml:7: status.sum[1]: the CRD has no field `status.readyReplica`",
            ),
            (
                "healthy: status.?redyReplicas.orValue(0) > 0",
                "p.yaml:4: healthy: the CRD has no field `status.redyReplicas`",
            ),
            ("held: spec.pools.all(pool, pool.sise == 0)", "p.yaml:4: held: the CRD has no field `spec.pools.*.sise`"),
            (
                "components: [{each: spec.pools.*, replicas: {expr: item.sise}}]",
                "p.yaml:4: components[0].replicas.expr: the CRD has no field `spec.pools.*.sise`",
            ),
            (
                "status: {expr: {size: 'members.map(m, m.status.sise).sum()'}}",
                "p.yaml:4: status.expr.size: the CRD has no field `status.sise`",
            ),
        ],
    );
}

#[test]
fn what_the_schema_leaves_open_or_has_under_one_choice_or_what_is_ignored_is_no_problem() {
    let lines = "retain: [spec.runtime.pods.spec.anything, metadata.labels.a, 'spec.{auth,runtime}.pods', spec.older]";
    check(&renderer_crd(json!({})), lines, "").fails(1, "found 1 problem");
    check(&renderer_crd(json!({})), lines, "--ignore older").ok();
}

#[test]
fn a_field_of_the_wrong_type_is_reported() {
    assert_finds(
        &renderer_crd(json!({})),
        &[
            (
                "replicas: {path: spec.paused}",
                "p.yaml:4: replicas.path: `spec.paused` is true or false, and not a whole number",
            ),
            (
                "references: [{path: spec.auth.tokenSecretRef, kind: Secret}]",
                "p.yaml:4: references[0].path: `spec.auth.tokenSecretRef` is an object, and not a string; did you mean `spec.auth.tokenSecretRef.name`?",
            ),
            ("podTemplate: spec.runtime", "p.yaml:4: podTemplate: `spec.runtime` is an object, and not a pod template"),
            ("status: {latest: size}", "p.yaml:4: status.latest: `status.size` is a whole number, and not a time"),
        ],
    );
}

#[test]
fn an_aggregate_that_the_schema_would_refuse_is_reported() {
    let (text, count) = (json!({"type": "string"}), json!({"type": "integer", "format": "int32"}));
    let fields = json!({
        "pods": count,
        "phase": {"type": "string", "enum": ["Failed", "Running"]},
        "urls": {"type": "array", "maxItems": 4, "items": text},
        "pool": {"type": "object", "required": ["id"], "properties": {"id": text, "ready": count}},
        "zones": {"type": "array", "x-kubernetes-list-map-keys": ["id"], "items": {"type": "object", "properties": {"id": text, "ready": count}}},
    });
    assert_finds(
        &with_fields("status", fields),
        &[
            ("status: {sum: pods}", "p.yaml:4: status.sum: `pods` has 32 bits"),
            (
                "status: {worst: {phase: [Failed, Runing]}}",
                "p.yaml:4: status.worst: the CRD does not allow \"Runing\" in `phase`; did you mean `Running`?",
            ),
            ("status: {union: urls}", "p.yaml:4: status.maxItems: the CRD allows 4 items in `urls`"),
            ("status: {count: pool.ready, same: pool.id}", "p.yaml:4: status.required: the CRD requires `pool.id`"),
            ("status: {count: zones.*.ready}", "p.yaml:4: status.keys: the CRD tells the items of `zones` apart by id"),
            ("status: {required: {urls: 0}}", "p.yaml:4: status.required: `urls` is a list, so it cannot be 0"),
            ("status: {observedGeneration: string}", "p.yaml:4: status.observedGeneration: the CRD has a whole number"),
        ],
    );
    let requiring =
        renderer_crd(json!({"schema": {"openAPIV3Schema": {"properties": {"status": {"required": ["size"]}}}}}));
    assert_finds(&requiring, &[("status: {sum: size}", "p.yaml:4: status.required: the CRD requires `size`")]);
    check(&requiring, "status: {sum: size, required: {size: 0}}", "").ok();
    assert_finds(&renderer_crd(json!({"subresources": null})), &[("", "p.yaml:1: skip: v1 has no status subresource")]);
}

#[test]
fn a_default_that_the_kind_cannot_meet_is_reported() {
    assert_finds(
        &with_fields("status", json!({"conditions": null})),
        &[("", "p.yaml:1: healthy: v1 has no conditions")],
    );
    assert_finds(
        &with_fields("status", json!({"observedGeneration": null})),
        &[("", "p.yaml:1: status.observedGeneration: v1 has no such")],
    );
}

#[test]
fn a_served_version_that_the_profile_misses_is_reported() {
    let mut crd = renderer_crd(json!({}));
    crd["spec"]["versions"]
        .as_array_mut()
        .unwrap()
        .extend([json!({"name": "v2"}), json!({"name": "v0", "served": false})]);
    assert_finds(&crd, &[("", "p.yaml:3: target.versions: Renderer.media.example.org is also served as v2")]);
}

#[test]
fn checking_nothing_is_a_failure() {
    let mut other = renderer_crd(json!({}));
    other["spec"]["names"]["kind"] = "Encoder".into();
    check(&other, "", "").fails(1, "Renderer.media.example.org was not checked").fails(1, "nothing was checked");
    check(&json!({"apiVersion": "v1", "kind": "List", "items": []}), "", "").fails(1, "nothing was checked");
}

#[test]
fn a_rule_that_can_never_hold_is_reported() {
    let crd = with_fields("status", json!({"phase": {"type": "string", "enum": ["Running", "Failed"]}}));
    assert_finds(
        &crd,
        &[
            (
                "healthy: status.condition('Ready') == true",
                "p.yaml:4: healthy: a condition's status is never true; compare it with 'True'",
            ),
            (
                "healthy: \"'true' == status.condition('Ready')\"",
                "p.yaml:4: healthy: a condition's status is never \"true\"",
            ),
            (
                "healthy: status.conditions.all(c, c.status != 'false')",
                "p.yaml:4: healthy: a condition's status is never \"false\"",
            ),
            (
                "healthy: status.phase in ['Running', 'Runing']",
                "p.yaml:4: healthy: the CRD does not allow \"Runing\" in `status.phase`; did you mean `Running`?",
            ),
            (
                "held: spec.?paused.orValue(false) == 'true'",
                "p.yaml:4: held: `spec.paused` is true or false, so it is never \"true\"",
            ),
            (
                "lastGood: status.size > 0\nhealthy: status.size > 1\nstatus: {conditions: false}",
                "p.yaml:4: lastGood: this counts only while",
            ),
            ("replicas: {path: spec.size, default: 0}", "p.yaml:4: replicas: `spec.size` is 0 by default"),
        ],
    );
    assert_finds(
        &with_fields("spec", json!({"size": {"default": 0}})),
        &[("replicas: {path: spec.size, default: 1}", "p.yaml:4: replicas: `spec.size` is 0")],
    );
    let sound = "replicas: {path: spec.size, default: 0, staysAtZero: true}
healthy: [\"status.?phase.orValue('New') != 'New'\", \"status.condition('Ready') in ['True', 'Degraded', '']\"]";
    check(&crd, sound, "").ok();
}

#[test]
fn a_served_version_can_be_ignored() {
    let mut crd = renderer_crd(json!({}));
    crd["spec"]["versions"].as_array_mut().unwrap().push(json!({"name": "v1alpha1", "served": true}));
    check(&crd, "healthy: ready", "").fails(1, "1 problem");
    check(&crd, "healthy: ready", "--ignore v1alpha1").ok();
}

#[test]
fn cel_that_yaml_misreads_gets_the_advice_to_quote_it() {
    for lines in [
        "held: !has(spec.size)\nhealthy: ready",
        "healthy: !has(status.size) && ready",
        "healthy: !has(status.size) || ready",
        "healthy: spec.paused ? true : ready",
        "replicas: {expr: spec.paused ? 0 : 1}",
    ] {
        let ran = check(&renderer_crd(json!({})), lines, "").fails(1, "");
        let said = ran.stdout + &ran.stderr;
        assert!(said.contains("p.yaml:4: ") && said.contains("in double quotes"), "{lines}: {said}");
    }
    check(&renderer_crd(json!({})), "held: >-\n  !has(spec.size) ? true : false\nhealthy: !!str ready", "").ok();
}
