//! `dragoman profile infer`.

mod counts;
mod health;
mod needs;
mod references;
mod statuses;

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
fn a_draft_for_a_built_in_kind_says_that_it_replaces_it() {
    let crd = renderer_crd(json!({"name": "v1alpha1"})).to_string();
    let rollout = crd.replace("media.example.org", "argoproj.io").replace("Renderer", "Rollout");
    assert!(Folder::new().pipe(rollout, "profile infer").ok().contains("would replace"));
    assert!(!Folder::new().pipe(crd, "profile infer").ok().contains("would replace"));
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
        ("DEFAULTED", "{type: integer, default: 1}"),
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
fn a_kind_in_lower_case_gets_a_profile() {
    let mut crd = renderer_crd(json!({}));
    crd["spec"]["names"]["kind"] = "renderer".into();
    assert_eq!(inferred(&crd)["target"]["kind"], "renderer");
}

fn running(replicas: u32, cpu: &str) -> String {
    workload("Deployment", replicas, &format!("app={cpu}"))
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
