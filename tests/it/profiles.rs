use std::fs;

use serde_json::json;

use crate::{
    command::{Folder, in_repository, read, run},
    support::widget_profile,
};

#[test]
fn every_built_in_profile_has_cases_and_passes_them() {
    let groups = fs::read_dir(in_repository("profiles")).unwrap().map(|group| group.unwrap().path());
    let kinds: Vec<_> =
        groups.flat_map(|group| fs::read_dir(group).unwrap()).map(|kind| kind.unwrap().path()).collect();
    assert!(kinds.len() >= 54 && kinds.iter().all(|kind| kind.join("cases.yaml").is_file()));
    assert!(run("profile test profiles tests/recorded").ok().ends_with(" passed, 0 failed\n"));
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
            && report.ends_with("4 passed, 1 failed\n"),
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

#[test]
fn the_manuals_profile_lets_the_later_of_two_restarts_win() {
    let manual = read("docs/keeping.md");
    let profile = manual.split("```yaml\n").find(|block| block.starts_with("apiVersion: dragoman")).unwrap();
    let restarted = |time: Option<&str>| {
        let pod = json!({"metadata": {"annotations": {"kubectl.kubernetes.io/restartedAt": time}}});
        json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web"}, "spec": {"template": pod}})
    };
    let (may, june, july) = (Some("2026-05-01T00:00:00Z"), Some("2026-06-01T00:00:00Z"), Some("2026-07-01T00:00:00Z"));
    let folder = Folder::new()
        .with("p/restart.yaml", profile.split_once("```").unwrap().0)
        .with("member.json", restarted(june).to_string());
    for (in_template, sent) in [(None, june), (may, june), (july, july)] {
        let line = "interpret --operation Retain -f - --observed-file member.json --profiles p -o json";
        let report = folder.pipe(restarted(in_template).to_string(), line).json();
        assert_eq!(report["objects"][0]["patched"]["spec"], restarted(sent)["spec"]);
    }
}

#[test]
fn a_failing_health_case_shows_what_the_check_found() {
    let cases = read("examples/profiles/cases.yaml").replace("healthy: false", "healthy: true");
    let folder =
        Folder::new().with("p/renderer.yaml", read("examples/profiles/renderer.yaml")).with("p/cases.yaml", cases);
    let report = folder.run("profile test p").fails(1, "1 case failed").stdout;
    assert!(report.contains("The reason: status.readyReplicas is 2, so `status.readyReplicas >= "), "{report}");
}

#[test]
fn a_failing_check_that_reads_ready_shows_why_the_object_is_not_ready() {
    let profile = "{apiVersion: dragoman/v1alpha1, kind: Profile, target: {group: example.org, kind: Widget}, \
                   healthy: ready || updating}";
    let widget = "{apiVersion: example.org/v1, kind: Widget, metadata: {name: a}, \
                  status: {conditions: [{type: Ready, status: 'False', reason: NoQuorum}]}}";
    let folder = Folder::new().with("p/widget.yaml", profile).with("widget.yaml", widget);
    let report = folder.run("interpret -f widget.yaml --operation InterpretHealth --profiles p").ok();
    assert!(report.contains("Ready is False (NoQuorum), so `ready || updating` is false"), "{report}");
}
