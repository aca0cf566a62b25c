//! Files as people have them. Every command reads through the same code.

use serde_json::{Value, json};

use crate::{
    command::{Folder, read},
    support::widget_profile,
};

const WEB: &str = "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: café\nspec:\n  replicas: 3\n";
const WEB_JSON: &str = "{\n\t\"apiVersion\": \"apps/v1\",\n\t\"kind\": \"Deployment\",\n\t\"metadata\": {\"name\": \"caf\\u00e9\"},\n\t\"spec\": {\"replicas\": 3}\n}\n";
const EMPTY_LIST: &str = "apiVersion: v1\nitems: []\nkind: List\nmetadata:\n  resourceVersion: \"\"\n";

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
        format!("[{WEB_JSON}, {WEB_JSON}]"),
        format!(r#"[{item}] [] [{{"apiVersion": "v1", "kind": "List", "items": [{item}]}}]"#),
        format!("{WEB}---\n{EMPTY_LIST}---\n{WEB}"),
        format!(r#"{{"apiVersion": "v1", "kind": "PodList", "items": [{item}, {item}]}}"#),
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
fn an_empty_list_is_no_error() {
    for empty in [EMPTY_LIST, r#"{"apiVersion": "v1", "kind": "PodList", "items": null}"#, "[]"] {
        let folder = Folder::new().with("in/none.yaml", empty);
        for line in ["interpret -f in", "interpret -f in --operation InterpretHealth", "plan -f in/none.yaml"] {
            assert_eq!(folder.run(&format!("{line} -o json")).json()["objects"], json!([]), "{line}");
        }
        assert!(folder.run("diff -f in --strict").ok().contains("Compared 0 objects"));
        assert_eq!(folder.run("profile infer in").ok(), "");
    }
}

fn chart() -> Folder {
    Folder::new()
        .with("app/web.yaml", WEB)
        .with("app/Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\n")
        .with("app/values.yaml", "replicas: 3\n")
        .with("app/prod-values.yaml", "kind: StatefulSet\nmetadata: {}\n")
        .with("app/values.schema.json", r#"{"type": "object"}"#)
        .with("app/templates/web.yaml", WEB.replace('3', "{{ .Values.replicas }}"))
        .with("app/kustomization.yaml", "resources: [web.yaml]\n")
        .with("app/patch.yaml", "- {op: remove, path: /spec/replicas}\n")
}

#[test]
fn a_folders_other_files_are_skipped_and_named() {
    for command in ["interpret", "plan --clusters a,b"] {
        let ran = chart().run(&format!("{command} -f app"));
        let skipped: Vec<_> =
            ran.stderr.lines().filter_map(|line| Some(line.strip_prefix("Skipped app/")?.split_once(',')?.0)).collect();
        let others = "Chart.yaml kustomization.yaml patch.yaml prod-values.yaml templates/web.yaml values.schema.json values.yaml";
        assert_eq!(skipped.join(" "), others);
        assert_eq!(ran.ok(), chart().run(&format!("{command} -f app/web.yaml")).ok());
    }
}

#[test]
fn a_broken_manifest_in_a_folder_is_not_skipped() {
    for (name, content, expected) in [
        ("a.yaml", WEB.replace("kind", "knid"), "a.yaml:1: kind: is required"),
        ("a.yaml", "metadata: {name: a}".to_owned(), "a.yaml:1: apiVersion: is required"),
        ("a.yaml", format!("{WEB}---\nreplicas: 3"), "a.yaml:8: apiVersion: is required"),
        ("a.yaml", WEB.replace('3', "{{ .Values.replicas }}"), "a.yaml:6: a key must be plain text"),
        ("values.yaml", WEB.replace('3', "x"), "values.yaml:6: spec.replicas: "),
        ("templates/plain.yaml", WEB.replace('3', "x"), "plain.yaml:6: spec.replicas: "),
    ] {
        chart().with(&format!("app/{name}"), content).run("interpret -f app").fails(1, expected);
    }
    chart().run("interpret -f app/Chart.yaml").fails(1, "Chart.yaml:1: kind: is required");
    chart().run("interpret -f app/templates").fails(1, "app/templates: holds no objects");
}

const CONTROLS: &str =
    "\u{1b}\u{7f}\u{85}\u{9b}\u{61c}\u{200e}\u{200f}\u{2028}\u{202a}\u{202e}\u{2066}\u{2069}\u{feff}";

#[test]
fn controls_are_escaped_in_data_and_read_back_as_the_same_text() {
    let texts =
        CONTROLS.chars().flat_map(|c| [format!("{c}"), format!("é{c}'\\\""), format!("*: {c} #"), format!("a\n{c}")]);
    let data: Value = texts.map(|text| (text.clone(), json!([text]))).collect();
    let object = json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": "a"}, "spec": {"data": data}});
    let folder = Folder::new().with("in.json", object.to_string());
    for format in ["json", "yaml"] {
        let printed =
            folder.run(&format!("interpret -f in.json --operation Retain --observed-file in.json -o {format}")).ok();
        assert!(!printed.contains(|c| CONTROLS.contains(c)), "{printed:?}");
        let read_back: Value = serde_saphyr::from_str(&printed).unwrap();
        assert_eq!(read_back["objects"][0]["patched"], object);
    }
}

#[test]
fn controls_reach_neither_a_report_nor_an_error() {
    let named = |replicas| json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": CONTROLS}, "spec": {"replicas": replicas}});
    let folder = Folder::new()
        .with("good.json", named(json!(3)).to_string())
        .with("bad/\u{202e}\u{9b}a.json", "{}")
        .with("bad/\u{202e}\u{9b}b.json", named(json!(CONTROLS)).to_string());
    for line in [
        "interpret -f good.json",
        "plan -f good.json --clusters a,b",
        "plan -f good.json --clusters a,b -o yaml",
        "interpret -f bad",
        "interpret -f good.json -o \u{202e}\u{9b}",
        "\u{202e}\u{9b}",
    ] {
        let ran = folder.run(line);
        let printed = ran.stdout + &ran.stderr;
        assert!(printed.to_lowercase().contains("202e") && !printed.contains(|c| CONTROLS.contains(c)), "{printed:?}");
    }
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
        (format!("[\n{WEB_JSON},\n{}]", WEB_JSON.replace('3', "-3")).into_bytes(), "in.yaml:13: spec.replicas: "),
        (format!("[\n{WEB_JSON}, 7]").into_bytes(), "in.yaml:8: expected a Kubernetes object"),
        (WEB_JSON.replace('3', "1e999").into_bytes(), "in.yaml:5: number out of range"),
        (
            b"apiVersion: apps/v1\nitems:\n- {}\n- spec:\n\n    replicas: x\nkind: DeploymentList".to_vec(),
            "in.yaml:6: spec.replicas: ",
        ),
        (
            ["[", "]"].map(|bracket| bracket.repeat(50_000)).concat().into_bytes(),
            "in.yaml:1: lists are nested too deeply",
        ),
        (b"apiVersion: v1\nkind: caf\xe9".to_vec(), "in.yaml:2: not UTF-8"),
        (b"just words".to_vec(), "in.yaml:1: expected a Kubernetes object"),
        (b"# nothing\n".to_vec(), "in.yaml: holds no objects"),
    ] {
        let folder = Folder::new().with("in.yaml", content);
        folder.run("interpret -f in.yaml").fails(1, expected);
        folder.run("plan -f in.yaml --clusters a").fails(1, expected);
    }
    let without_comma = WEB_JSON.replace("\"Deployment\",", "\"Deployment\"");
    Folder::new().with("in.json", without_comma).run("interpret -f in.json").fails(1, "in.json:4: expected `,` or `}`");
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
