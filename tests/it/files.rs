//! Files as people have them. Every command reads through the same code.

use serde_json::{Value, json};

use crate::{
    command::{Folder, read},
    support::widget_profile,
};

const WEB: &str = "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: café\nspec:\n  replicas: 3\n";
const WEB_JSON: &str = "{\n\t\"apiVersion\": \"apps/v1\",\n\t\"kind\": \"Deployment\",\n\t\"metadata\": {\"name\": \"caf\\u00e9\"},\n\t\"spec\": {\"replicas\": 3}\n}\n";

fn objects(content: impl AsRef<[u8]>) -> Value {
    Folder::new().with("in.yaml", content).run("interpret -f in.yaml -o json").json()["objects"].take()
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.replace('\n', "\r\n").encode_utf16().flat_map(bytes).collect()
}

/// The ways in which an editor or a shell may save a text.
fn encodings(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{text}");
    let texts = [marked.clone(), text.replace('\n', "\r\n"), text.trim_end().to_owned()].map(String::into_bytes);
    [texts.to_vec(), vec![utf16(&marked, u16::to_le_bytes), utf16(&marked, u16::to_be_bytes)]].concat()
}

#[test]
fn yaml_and_json_read_alike_with_a_bom_crlf_or_utf16() {
    let clean = objects(WEB);
    assert_eq!((&clean[0]["object"], &clean[0]["replicas"]), (&json!("default/café"), &json!(3)));
    for content in [WEB, WEB_JSON].into_iter().flat_map(encodings) {
        assert_eq!(objects(content), clean);
    }
}

#[test]
fn every_command_reads_those_encodings() {
    for (text, line) in [
        (read("examples/manifests/shop.yaml"), "plan -f in.yaml --clusters a,b"),
        (read("examples/profiles/crd.yaml"), "profile infer in.yaml"),
        (widget_profile("healthy: >-\n  ready &&\n  true"), "kinds --profiles in.yaml"),
    ] {
        let clean = Folder::new().with("in.yaml", &text).run(line).ok();
        for content in encodings(&text) {
            assert_eq!(Folder::new().with("in.yaml", content).run(line).ok(), clean);
        }
    }
}

#[test]
fn many_documents_lists_and_helm_output_give_their_objects() {
    let two = json!([objects(WEB)[0], objects(WEB)[0]]);
    let item = WEB_JSON.replace(['\n', '\t'], "");
    let untyped = r#"{"metadata": {"name": "café"}, "spec": {"replicas": 3}}"#;
    for content in [
        format!("---\n{WEB}---\n---\n# nothing\n--- # more\n{WEB}...\n"),
        format!(
            "---\n# Source: shop/templates/off.yaml\n\n---\n# Source: shop/templates/web.yaml\n{WEB}\n  \n---\n# Source: shop/templates/again.yaml\n{}",
            WEB.replace("spec:", "  name: café\nspec:")
        ),
        format!("apiVersion: v1\nkind: List\nitems:\n- {item}\n- {{apiVersion: v1, kind: List, items: [{item}]}}\n"),
        format!(r#"{{"apiVersion": "apps/v1", "kind": "DeploymentList", "items": [{untyped}, {untyped}]}}"#),
        format!("{WEB_JSON}{WEB_JSON}"),
        format!("{WEB_JSON}---\n{WEB}"),
        format!("\u{feff}{WEB}---\n\u{feff}{WEB}"),
    ] {
        assert_eq!(objects(&content), two, "{content}");
    }
}

#[test]
fn stdin_folders_and_several_files_add_up() {
    let folder = Folder::new()
        .with("app/a.yml", WEB)
        .with("app/deep/b.JSON", WEB_JSON)
        .with("app/README.md", "# no")
        .with("app/.a.yml.swp.yaml", "{")
        .with("c.txt", WEB);
    assert_eq!(
        folder.pipe(WEB, "interpret -f app -f c.txt -f - -o json").json()["objects"].as_array().unwrap().len(),
        4
    );
}

#[test]
fn a_kustomization_beside_the_objects_is_only_listed() {
    let folder = Folder::new().with("app/web.yaml", WEB).with(
        "app/kustomization.yaml",
        "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: [web.yaml]\n",
    );
    assert!(folder.run("interpret -f app").ok().contains("Not interpreted\n  Kustomization"));
}

#[test]
fn anchors_octal_modes_and_unquoted_quantities_read_as_in_kubectl() {
    let pod = "
apiVersion: v1
kind: Pod
spec:
  containers:
  - &app {name: a, resources: {requests: {cpu: 0.25, memory: 1e9}}}
  - {<<: *app, name: b}
  volumes: [{name: v, secret: {secretName: s, defaultMode: 0644}}]";
    assert_eq!(objects(pod)[0]["replicaRequirements"]["resourceRequest"], json!({"cpu": "500m", "memory": "2G"}));
    let folder = Folder::new().with("pod.yaml", pod);
    let retained = folder.run("interpret -f pod.yaml --operation Retain --observed-file pod.yaml -o json").json();
    assert_eq!(retained["objects"][0]["patched"]["spec"]["volumes"][0]["secret"]["defaultMode"], 420);
}

#[test]
fn a_missing_namespace_is_the_flags_or_default() {
    let namespace = |metadata: &str, flags: &str| {
        let pod =
            format!("{{apiVersion: v1, kind: Pod, metadata: {{{metadata}}}, spec: {{serviceAccountName: robot}}}}");
        Folder::new().pipe(pod, &format!("interpret -f - -o json {flags}")).json()["objects"][0]["dependencies"][0]["namespace"].take()
    };
    assert_eq!(
        [namespace("", ""), namespace("", "-n shop"), namespace("namespace: own", "-n shop")],
        ["default", "shop", "own"]
    );
    assert_eq!(namespace("", "-n shop --operation InterpretDependency"), "shop");
}

#[test]
fn a_fault_gives_file_line_and_cause() {
    for (content, expected) in [
        (WEB.replace("  replicas: 3", "\treplicas: 3").into_bytes(), "in.yaml:6: "),
        (
            format!("{WEB}---\n{}", WEB.replace('3', "three")).into_bytes(),
            "in.yaml:13: spec.replicas: expected a whole number",
        ),
        (
            WEB.replace('3', "{{ .Values.replicas }}").into_bytes(),
            "in.yaml:6: a key must be plain text; if this is a template, render it first",
        ),
        (WEB_JSON.replace('3', "-3").into_bytes(), "in.yaml:5: spec.replicas: "),
        (format!("{WEB}---\nkind: Deployment").into_bytes(), "in.yaml:8: apiVersion: is required"),
        (b"apiVersion: v1\nkind: caf\xe9".to_vec(), "in.yaml:2: not UTF-8"),
        (b"just words".to_vec(), "in.yaml:1: expected a Kubernetes object"),
        (b"# nothing\n".to_vec(), "in.yaml: holds no objects"),
    ] {
        let folder = Folder::new().with("in.yaml", content);
        folder.run("interpret -f in.yaml").fails(1, expected);
        folder.run("plan -f in.yaml --clusters a").fails(1, expected);
    }
    Folder::new().run("interpret -f absent.yaml").fails(1, "absent.yaml: No such file");
}

#[test]
fn an_unknown_kind_is_listed_and_a_bad_object_does_not_hide_the_good_ones() {
    let unknown = "{apiVersion: example.org/v1, kind: Gadget, metadata: {name: g}}";
    assert!(Folder::new().pipe(unknown, "interpret -f -").ok().contains("Gadget default/g: unknown kind"));
    let ran =
        Folder::new().pipe(format!("{}---\n{WEB}", WEB.replace('3', "x")), "interpret -f -").fails(1, "stdin:6: ");
    assert!(ran.stdout.contains("replicas      3"));
}
