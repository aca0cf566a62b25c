use serde_json::json;

use crate::command::{Folder, read, run};

const SERVICE: &str = "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}";

fn shop() -> Folder {
    Folder::new().with("shop.yaml", read("examples/manifests/shop.yaml"))
}

#[test]
fn a_patch_is_shown_as_a_diff_or_given_whole() {
    let revise = "interpret -f shop.yaml --operation reviseREPLICA --desired-replica 2";
    assert!(shop().run(revise).ok().contains("\n-   replicas: 6\n+   replicas: 2\n"));
    let report = shop().run(&format!("{revise} -o json")).json();
    assert_eq!(report["objects"][0]["patch"], json!([{"op": "replace", "path": "/spec/replicas", "value": 2}]));
    assert_eq!(report["objects"][0]["patched"]["spec"]["replicas"], 2);
    assert_eq!(report["notInterpreted"].as_array().unwrap().len(), 2);
}

#[test]
fn karmadactls_flags_name_the_files() {
    let folder = Folder::new()
        .with("desired.yaml", SERVICE)
        .with("observed.yaml", SERVICE.replace("ports", "clusterIP: 192.0.2.1, ports"));
    assert!(
        folder
            .run("interpret --operation retain --desired-file desired.yaml --observed-file observed.yaml")
            .ok()
            .contains("\n+   clusterIP: ")
    );
    assert_eq!(
        folder.run("interpret --operation interprethealth --observed-file observed.yaml -o json").json()["objects"][0]
            ["healthy"],
        true
    );
    folder.run("interpret --operation retain -f desired.yaml").fails(2, "Retain needs --observed-file");
    folder.run("interpret --operation retian -f desired.yaml").fails(2, "did you mean `Retain`?");
    folder
        .run("interpret --operation InterpretReplica -f desired.yaml")
        .fails(1, "nothing in the input offers InterpretReplica");
}

#[test]
fn retain_says_why_each_field_is_kept() {
    let owner = |manager: &str, fields: &str| {
        format!("{{manager: {manager}, apiVersion: v1, fieldsV1: {{f:spec: {{{fields}}}}}}}")
    };
    let owners = [
        owner("karmada-agent", "f:ports: {}"),
        owner("tuner", "f:sessionAffinity: {}"),
        owner("kubectl", "f:type: {}"),
    ];
    let observed = SERVICE.replace("name: web", &format!("name: web, managedFields: [{}]", owners.join(", "))).replace(
        "{ports",
        "{clusterIP: 192.0.2.1, sessionAffinity: ClientIP, trafficDistribution: PreferClose, type: NodePort, ports",
    );
    let annotations = "annotations: {dragoman/retain: /spec/type, dragoman/retain-managers: tuner}, name: web";
    let folder =
        Folder::new().with("desired.yaml", SERVICE.replace("name: web", annotations)).with("observed.yaml", observed);
    let retain = "interpret --operation Retain -f desired.yaml --observed-file observed.yaml";
    let shown = folder.run(&format!("{retain} --retain-unowned=true")).ok();
    for reason in [
        "/spec/clusterIP: the member allocated it",
        "/spec/sessionAffinity: the manager tuner wrote it",
        "/spec/trafficDistribution: nobody owns it",
        "/spec/type: the annotation dragoman/retain names it",
    ] {
        assert!(shown.contains(reason), "{shown}");
    }
    let kept = folder.run(&format!("{retain} -o json")).json()["objects"][0]["kept"].take();
    assert_eq!(kept.as_array().unwrap().len(), 3);
    assert_eq!(kept[0], json!({"path": "/spec/clusterIP", "reason": "the member allocated it"}));
}

#[test]
fn status_items_come_as_documents_a_list_or_a_binding() {
    let [a, b] = ["{clusterName: a, status: {replicas: 2}}", "{clusterName: b, status: {replicas: 3}}"];
    let aggregate = |statuses: String| {
        shop()
            .with("status.yaml", statuses)
            .run("interpret -f shop.yaml --operation AggregateStatus --status-file status.yaml -o json")
    };
    for statuses in [
        format!("{a}\n---\n{b}"),
        format!("[{a}, {b}]"),
        format!("{{kind: ResourceBinding, status: {{aggregatedStatus: [{a}, {b}]}}}}"),
    ] {
        assert_eq!(aggregate(statuses).json()["objects"][0]["patched"]["status"]["replicas"], 5);
    }
    let odd = aggregate(format!("- {a}\n- {{clusterName: b, status: {{replicas: many}}}}"));
    assert!(odd.stderr.contains("taken as not reported by b: status.replicas: "), "{odd:?}");
    aggregate(format!("- {a}\n- status: {{}}\n  clusterName: [b]")).fails(1, "status.yaml:3: ");
    aggregate("replicas: 2".to_owned()).fails(1, "status.yaml:1: expected a status item");
    aggregate("# nothing".to_owned()).fails(1, "status.yaml: holds no status items");
    aggregate("[]".to_owned()).ok();
}

#[test]
fn whole_requests_are_answered_as_the_server_does() {
    let report = run("interpret -f examples/requests -o json").json();
    let answer = |operation: &str| {
        report["objects"].as_array().unwrap().iter().find(|object| object["operation"] == operation).unwrap()
    };
    assert_eq!(answer("AggregateStatus")["patched"]["status"], json!({"observedGeneration": 2, "replicas": 6}));
    assert_eq!(answer("InterpretComponent")["components"][0], json!({"name": "masters", "replicas": 3}));
    assert_eq!(answer("CREATE")["auditAnnotations"]["replicas"], "3");

    let bad = read("examples/requests/interpret-replica.json").replace("250m", "2GB");
    let line = bad.lines().position(|line| line.contains("2GB")).unwrap() + 1;
    Folder::new().pipe(bad, "interpret -f -").fails(1, &format!("stdin:{line}: spec.template"));
}

#[test]
fn a_users_text_cannot_forge_a_line_or_steer_the_terminal() {
    let pod =
        json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a\n  health  healthy\u{1b}[2J"}}).to_string();
    let summary = Folder::new().pipe(&pod, "interpret -f -").ok();
    assert!(summary.starts_with("Pod default/a\\n  health  healthy\\u{1b}[2J\n"), "{summary}");
    let yaml = Folder::new().pipe(&pod, "interpret -f - -o yaml").ok();
    assert_eq!(
        serde_saphyr::from_str::<serde_json::Value>(&yaml).unwrap()["objects"][0]["object"],
        "default/a\n  health  healthy\u{1b}[2J"
    );
}
