//! What each field of an override policy does to a member's copy.

use serde_json::json;

use super::*;

const CONTAINER: &str = "/spec/template/spec/containers/0";

fn overridden(overriders: &str) -> String {
    let pod = "containers: [{name: c, image: 'web:1', command: [x, z], args: [x, z]}], volumes: [{name: v, secret: {secretName: 'key'}}]";
    web(pod) + &policy("p", DEPLOYMENTS, COPIED) + &override_in_b(DEPLOYMENTS, overriders)
}

fn fails(input: &str) -> bool {
    codes(input, "").contains(&json!("override-fails"))
}

/// Whether the copy has a path after these overriders. A plaintext one comes last, and can replace only what is there.
fn leaves(overriders: &str, path: &str) -> bool {
    let input = overridden(&format!("{overriders}, plaintext: [{{operator: replace, path: '{path}', value: w}}]"));
    !fails(&input.replace("name: web", "name: web, uid: u"))
}

#[test]
fn commands_and_arguments_are_added_and_removed_in_the_named_container() {
    for list in ["command", "args"] {
        let overrider =
            |name, operator| format!("{list}Overrider: [{{containerName: {name}, operator: {operator}, value: [z]}}]");
        let word = |position| format!("{CONTAINER}/{list}/{position}");
        assert!(leaves(&overrider("c", "add"), &word(2)) && !leaves(&overrider("d", "add"), &word(2)));
        assert!(leaves(&overrider("c", "remove"), &word(0)) && !leaves(&overrider("c", "remove"), &word(1)));
    }
}

#[test]
fn labels_and_annotations_are_added_and_removed_but_replaced_only_where_they_are() {
    for map in ["labels", "annotations"] {
        let has_key = |operators: &[&str]| {
            let list: Vec<_> =
                operators.iter().map(|operator| json!({"operator": operator, "value": {"k": "v"}})).collect();
            leaves(&format!("{map}Overrider: {}", json!(list)), &format!("/metadata/{map}/k"))
        };
        assert!(has_key(&["add"]) && has_key(&["add", "replace"]));
        assert!(!has_key(&["replace"]) && !has_key(&["add", "remove"]));
    }
}

#[test]
fn an_image_overrider_changes_what_its_predicate_points_at_and_fails_on_what_is_no_image() {
    let at = |path: &str| {
        overridden(&format!(
            "imageOverrider: [{{component: Repository, operator: add, value: '-b', predicate: {{path: {path}}}}}]"
        ))
    };
    let messages = found(&at("/spec/template/spec/volumes/0/secret/secretName"), "", "message");
    assert!(messages.contains(&json!("Secret/key-b is not in the input")), "{messages:?}");
    assert!(!fails(&at(&format!("{CONTAINER}/image"))) && fails(&at("/spec/template/spec/containers/1/image")));

    let everywhere = overridden("imageOverrider: [{component: Registry, operator: replace, value: example.org}]");
    assert!(!fails(&everywhere) && fails(&everywhere.replace("web:1", "${IMAGE}")));
}

#[test]
fn a_field_overrider_needs_a_document_that_has_its_paths() {
    let selector = "{apiVersion: v1, kind: ConfigMap}";
    let settings =
        object("v1/ConfigMap", "settings", r#"data: {json: '{"db": {"port": 1}}', yaml: "db:\n  port: 1\n"}"#)
            + &policy("p", selector, COPIED);
    let applies = |format: &str, key: &str, operations: &str| {
        let overrider = format!("fieldOverrider: [{{fieldPath: /data/{key}, {format}: [{operations}]}}]");
        !fails(&(settings.clone() + &override_in_b(selector, &overrider)))
    };
    let (add, remove) = ("{subPath: /db/host, operator: add, value: b}", "{subPath: /db/host, operator: remove}");
    for format in ["json", "yaml"] {
        assert!(applies(
            format,
            format,
            &format!("{add}, {remove}, {{subPath: /db/port, operator: replace, value: 2}}")
        ));
        assert!(!applies(format, format, remove) && !applies(format, "other", add));
    }
    assert!(applies("yaml", "json", add) && !applies("json", "yaml", add));
}

#[test]
fn a_plaintext_overrider_fails_where_the_copy_lacks_its_path() {
    let with = |operator, path| overridden(&format!("plaintext: [{{operator: {operator}, path: {path}, value: 1}}]"));
    for (operator, path) in
        [("add", "/spec/template/spec/containers/1/image"), ("remove", "/metadata/labels/a"), ("replace", "replicas")]
    {
        assert!(fails(&with(operator, path)), "{path}");
    }
    let replicas = |operator, path| column(&planned(&with(operator, path), ""), "replicas");
    assert_eq!(replicas("replace", "/spec/replicas"), json!([6, 1]));
    assert_eq!(replicas("add", "spec/replicas"), json!([6, 6]), "Karmada's patch library drops the first word");
}

#[test]
fn a_policy_has_made_both_maps_of_what_it_claims_but_not_of_what_only_follows() {
    let selector = "{apiVersion: v1, kind: ConfigMap}";
    let objects = object("v1/ConfigMap", "settings", "") + &web("volumes: [{name: v, configMap: {name: settings}}]");
    for map in ["labels", "annotations"] {
        let input = objects.clone() + &override_in_b(selector, &set(&format!("/metadata/{map}/region"), json!("eu")));
        plan(&input, "--clusters a,b --strict").ok();
        plan(&(input.clone() + &policy("p", selector, COPIED)), "--strict").ok();
        assert!(fails(&(input + &policy_with("p", DEPLOYMENTS, COPIED, "propagateDeps: true"))));
    }
    assert!(leaves("argsOverrider: []", "/metadata/annotations/propagationpolicy.karmada.io~1name"));
}

#[test]
fn the_older_spelling_of_a_rule_and_a_cluster_wide_policy_apply_alike() {
    let rule = format!(
        "targetCluster: {{labelSelector: {{matchLabels: {{env: test}}}}}}, overriders: {{{}}}",
        set("/spec/replicas", json!(1))
    );
    for spec in [format!("spec: {{{rule}}}"), format!("spec: {{overrideRules: [{{{rule}}}]}}")] {
        let own = object("policy.karmada.io/v1alpha1/OverridePolicy", "o", &spec);
        for overriding in [cluster_wide(&own), own] {
            let input = web("") + &policy("p", DEPLOYMENTS, COPIED) + &overriding + &fleet();
            assert_eq!(shares(&planned(&input, "")), json!({"a": 6, "b": 1}));
        }
    }
}

#[test]
fn a_namespaced_override_selects_by_the_labels_that_a_cluster_wide_one_has_added() {
    let labelling =
        cluster_wide(&override_in_b(DEPLOYMENTS, "labelsOverrider: [{operator: add, value: {size: small}}]"));
    let small = DEPLOYMENTS.replace('}', ", labelSelector: {matchLabels: {size: small}}}");
    let input = web("") + &policy("p", DEPLOYMENTS, COPIED) + &override_in_b(&small, &set("/spec/replicas", json!(1)));
    assert_eq!(shares(&planned(&input, "")), json!({"a": 6, "b": 6}));
    let ran = plan(&(input + &labelling), "-o json").json();
    assert_eq!(shares(&ran["objects"][0]), json!({"a": 6, "b": 1}));
    assert!(!ran["notes"].to_string().contains("selects nothing"));
}

#[test]
fn an_override_that_just_misses_an_object_is_a_warning_and_any_other_idle_one_a_note() {
    let with = |selectors: &str| web("") + &policy("p", DEPLOYMENTS, COPIED) + &override_in_b(selectors, "");
    let beta = "{apiVersion: apps/v1beta1, kind: Deployment, name: web}";
    for selector in [beta, "{apiVersion: v1, kind: Deployment}", "{apiVersion: apps/v1, kind: deployment}"] {
        assert_eq!(codes(&with(selector), ""), ["override-selects-nothing"], "{selector}");
    }
    assert!(!plan(&with(&format!("{beta}, {DEPLOYMENTS}")), "--strict").ok().contains("selects nothing"));
    let of_kruise = with("{apiVersion: apps.kruise.io/v1beta1, kind: StatefulSet}")
        + &object("apps/v1/StatefulSet", "db", "spec: {}");
    for idle in [with(&beta.replace("web", "api")), of_kruise] {
        assert!(plan(&idle, "--strict").ok().contains("OverridePolicy default/in-b selects nothing in the input."));
    }
}
