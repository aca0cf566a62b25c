use std::{fs, process::Stdio};

use base64::{Engine, engine::general_purpose::STANDARD};
use serde_json::{Value, json};

use crate::{
    command::{Folder, in_repository, run},
    support::{dragoman, make_certificates},
};

fn with_certificates() -> Folder {
    let folder = Folder::new();
    make_certificates(&folder.path(""));
    folder
}

fn registered(flags: &str) -> Value {
    with_certificates().run(&format!("register --service hub/dragoman --ca-file ca.crt -o json {flags}")).json()["webhooks"][0].take()
}

fn kinds_in(webhook: &Value) -> Vec<String> {
    let rules = webhook["rules"].as_array().unwrap().iter();
    rules
        .map(|rule| format!("{}.{}", rule["kinds"][0].as_str().unwrap(), rule["apiGroups"][0].as_str().unwrap()))
        .collect()
}

#[test]
fn the_registration_can_have_exactly_the_operations_of_each_kind() {
    let kinds = run("kinds -o json").json();
    let rules = kinds.as_array().unwrap().iter().map(|kind| json!({"apiGroups": [kind["group"]], "apiVersions": kind["versions"], "kinds": [kind["kind"]], "operations": kind["operations"]}));
    let webhook = registered("--all --also-revise Deployment,StatefulSet,Job,CloneSet,StatefulSet.apps.kruise.io");
    assert_eq!(webhook["rules"], rules.collect::<Value>());
    assert!(!webhook.to_string().contains('*') && webhook["timeoutSeconds"] == 10);
}

/// Each kind and version that the server offers ReviseReplica for, and that is registered without it.
fn revised_by_karmada(folder: &Folder, flags: &str) -> Vec<String> {
    let has_it = |entry: &Value| entry["operations"].as_array().unwrap().contains(&json!("ReviseReplica"));
    let kinds = run("kinds -o json").json();
    let is_offered = |rule: &Value| {
        let mut kinds = kinds.as_array().unwrap().iter();
        kinds.any(|kind| kind["kind"] == rule["kinds"][0] && kind["group"] == rule["apiGroups"][0] && has_it(kind))
    };
    let registration = folder.run(&format!("register --service a/b --ca-file ca.crt -o json {flags}")).json();
    let rules = registration["webhooks"][0]["rules"].as_array().unwrap().iter();
    let left = rules.filter(|rule| is_offered(rule) && !has_it(rule));
    left.map(|rule| format!("{} {}", rule["kinds"][0], rule["apiVersions"]).replace('"', "")).collect()
}

#[test]
fn shares_are_left_to_karmada_where_every_release_writes_them_alike() {
    let folder = with_certificates();
    assert_eq!(
        revised_by_karmada(&folder, ""),
        ["Deployment [v1]", "StatefulSet [v1]", "CloneSet [v1alpha1]", "StatefulSet [v1beta1]", "Job [v1]"]
    );
    assert_eq!(revised_by_karmada(&folder, "--kinds Deployment,Job --also-revise deployment"), ["Job [v1]"]);
    let other_version = registered("--kinds CloneSet")["rules"][1].take();
    assert_eq!(other_version["apiVersions"], json!(["v1beta1"]));
    assert!(other_version["operations"].as_array().unwrap().contains(&json!("ReviseReplica")));
    folder.run("register --service a/b --ca-file ca.crt --also-revise Deploymnet").fails(2, "`Deployment`?");
}

#[test]
fn a_profile_takes_a_kinds_shares_from_karmada_only_if_it_writes_them_elsewhere() {
    let folder = with_certificates();
    fs::create_dir(folder.path("profiles")).unwrap();
    for (keys, is_left) in [
        ("extend: true, healthy: 'status.readyReplicas > 0'", true),
        ("replicas: {path: spec.replicas, divisible: true}", true),
        ("extend: true, replicas: {path: spec.shards, default: 1, divisible: true}", false),
        ("replicas: {path: spec.shards, default: 1, divisible: true}", false),
    ] {
        let target = "target: {group: apps, kind: Deployment, versions: [v1]}";
        let profile = format!("{{apiVersion: dragoman/v1alpha1, kind: Profile, {target}, {keys}}}");
        fs::write(folder.path("profiles/team.yaml"), profile).unwrap();
        let left = revised_by_karmada(&folder, "--kinds Deployment --profiles profiles");
        assert_eq!(left.len(), usize::from(is_left), "{keys}");
    }
}

#[test]
fn secrets_and_cluster_scoped_native_kinds_need_asking_for() {
    let default = kinds_in(&registered(""));
    let mut left_out = kinds_in(&registered("--all"));
    left_out.retain(|kind| !default.contains(kind));
    let names: Vec<_> = left_out.iter().map(|kind| kind.split('.').next().unwrap()).collect();
    assert_eq!(
        names,
        [
            "ConfigMap",
            "PersistentVolume",
            "Secret",
            "MutatingWebhookConfiguration",
            "ValidatingWebhookConfiguration",
            "CustomResourceDefinition",
            "APIService",
            "ClusterRole"
        ]
    );
}

#[test]
fn kinds_can_be_adopted_one_at_a_time() {
    assert_eq!(
        kinds_in(&registered("--kinds statefulset,Secret,CloneSet,Job.batch.volcano.sh --skip-kinds CloneSet")),
        ["Secret.", "StatefulSet.apps", "Job.batch.volcano.sh"]
    );
    assert_eq!(
        registered("--kinds Service,ServiceAccount --hub-only")["rules"],
        json!([{"apiGroups": [""], "apiVersions": ["v1"], "kinds": ["Service"], "operations": ["AggregateStatus"]}])
    );
    let register =
        |flags| with_certificates().run(&format!("register --url https://a.example.org --ca-file ca.crt {flags}"));
    register("--skip-kinds Deploymnet").fails(2, "did you mean `Deployment`?");
    register("--kinds KuduCluster").fails(2, "ambiguous");
    register("--kinds Secret --hub-only").fails(2, "nothing to register");
}

#[test]
fn the_ca_bundle_holds_the_files_certificates_and_nothing_else() {
    let folder = with_certificates();
    let [authority, key] = ["ca.crt", "tls.key"].map(|name| fs::read_to_string(folder.path(name)).unwrap());
    let saved_on_windows = format!("\u{feff}{authority}{key}").replace('\n', "\r\n");
    let client =
        folder.pipe(saved_on_windows, "register --url https://a.example.org --ca-file - -o json").json()["webhooks"][0]
            ["clientConfig"]
            .take();
    assert_eq!(client, json!({"caBundle": STANDARD.encode(&authority), "url": "https://a.example.org/interpret"}));

    folder.run("register --url https://a.example.org --ca-file tls.key").fails(1, "tls.key: holds no certificate");
    folder.run("register --url http://a.example.org --ca-file ca.crt").fails(2, "https://");
}

#[test]
fn the_admission_registration_never_blocks() {
    let webhook = registered("--admission --kinds Ingress,Gateway,GitRepository,ServiceAccount");
    assert_eq!(webhook["failurePolicy"], "Ignore");
    let resources: Vec<_> = webhook["rules"].as_array().unwrap().iter().map(|rule| &rule["resources"][0]).collect();
    assert_eq!(resources, ["gateways", "ingresses", "gitrepositories"]);
}

#[test]
fn the_admission_registration_names_a_service_by_its_url() {
    let client = registered("--admission")["clientConfig"].take();
    assert_eq!((&client["url"], client.get("service")), (&json!("https://dragoman.hub.svc:443/interpret"), None));
}

#[test]
fn operations_can_be_left_to_karmada() {
    let rules =
        registered("--kinds Secret,Job.batch.volcano.sh --skip-operations interpretcomponent,Retain")["rules"].take();
    let operations = json!(["AggregateStatus", "InterpretStatus", "InterpretHealth", "InterpretDependency"]);
    assert_eq!((rules.as_array().unwrap().len(), &rules[0]["operations"]), (1, &operations));
    run("register --url https://a.example.org --ca-file - --skip-operations Retian").fails(2, "did you mean `Retain`?");
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    for arguments in [&["kinds"][..], &["completions", "bash"], &["profile", "schema"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = dragoman(arguments).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
}

#[test]
fn colour_needs_a_terminal_and_yields_to_no_color() {
    let is_coloured = |variables: &[&str]| {
        let mut command = dragoman(&["interpret", "-f"]);
        command
            .arg(in_repository("examples/manifests"))
            .envs(variables.iter().map(|name| (name, "1")))
            .output()
            .unwrap()
            .stdout
            .contains(&0x1b)
    };
    assert_eq!(
        [is_coloured(&[]), is_coloured(&["CLICOLOR_FORCE"]), is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"])],
        [false, true, false]
    );
}

#[test]
fn completions_know_the_flags() {
    assert!(
        ["bash", "zsh", "fish"]
            .iter()
            .all(|shell| run(&format!("completions {shell}")).ok().contains("desired-replica"))
    );
}

#[test]
fn diff_fails_on_harm_only_when_it_is_strict_and_says_what_its_files_lack() {
    let diff = "diff -f examples/fleet.yaml";
    let report = run(&format!("{diff} --kinds Rollout -o json")).json();
    assert_eq!(report["harm"][0]["detail"], "uploads from ams, fra");
    run(&format!("{diff} --kinds Rollout --strict")).fails(1, "registering would do harm");
    run(&format!("{diff} --kinds Rollout --skip-operations InterpretDependency,ReviseReplica --strict")).ok();
    assert!(run(diff).ok().contains("add `kubectl get persistentvolumeclaims -A -o yaml`"));
    run(&format!("{diff} --kinds PersistentVolumeClaim --strict")).fails(1, "harm cannot be ruled out");
    run("diff -f examples/manifests").fails(1, "holds no bindings");
}

#[test]
fn a_kubeconfig_without_apply_is_a_mistake_and_not_a_registration_that_was_only_printed() {
    run("register --service a/b --ca-file ca.crt --kubeconfig karmada.config").fails(2, "--apply");
}

#[test]
fn the_deployed_settings_are_not_mixed_with_others_and_a_server_is_not_named_in_vain() {
    for command in ["kinds", "interpret -f examples/manifests", "plan -f examples/manifests --clusters a"] {
        run(&format!("{command} --deployed --counts per-copy")).fails(2, "cannot be used with");
        run(&format!("{command} --name other")).fails(2, "--deployed");
        run(&format!("{command} --deployed --kubeconfig absent")).fails(1, "cannot load a kubeconfig");
    }
    run("kinds --kubeconfig karmada.config").fails(2, "--deployed");
    run("interpret -f examples/manifests --context karmada").fails(2, "--deployed");
}

#[test]
fn plan_warns_of_a_template_of_zero_only_where_karmada_would_give_it_a_rollouts_shares() {
    let warns = |selected: &str, count: i32, resources: &str| {
        let input = format!(
            "{{apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {{name: web}},
  spec: {{replicas: 4, workloadRef: {{kind: Deployment, name: pods}}}}}}
---
{{apiVersion: apps/v1, kind: Deployment, metadata: {{name: pods}},
  spec: {{replicas: {count}, template: {{spec: {{containers: [{{name: app, resources: {{{resources}}}}}]}}}}}}}}
---
{{apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {{name: all}}, spec: {{propagateDeps: true,
  resourceSelectors: [{{apiVersion: argoproj.io/v1alpha1, kind: Rollout}}, {selected}],
  placement: {{clusterAffinity: {{clusterNames: [a, b]}}, replicaScheduling: {{replicaSchedulingType: Divided}}}}}}}}"
        );
        Folder::new().pipe(input, "plan -f - -o json").ok().contains("share-borrowed")
    };
    let (selected, needy) = ("{apiVersion: apps/v1, kind: Deployment}", "requests: {cpu: 1}");
    assert!(warns(selected, 0, needy));
    assert!(!warns("", 0, needy) && !warns(selected, 0, "") && !warns(selected, 2, needy));
}
