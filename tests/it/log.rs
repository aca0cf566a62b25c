use std::{
    io::{BufRead, BufReader},
    process::{Command, Stdio},
};

use serde_json::{Value, json};

use crate::support::{Client, Server, dragoman, envelope, eventually, make_certificates, trusting};

fn failing(name: &str) -> Value {
    let object =
        json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name}, "spec": {"replicas": "x"}});
    envelope("InterpretReplica", object, json!({}))
}

#[test]
fn with_its_log_unread_the_server_answers_counts_what_it_drops_and_obeys_signals() {
    for (signals, code) in [(&["TERM"][..], 0), (&["TERM", "INT"], 1)] {
        let home = tempfile::tempdir().unwrap();
        make_certificates(home.path());
        let (log, writer) = std::io::pipe().unwrap();
        let flags =
            ["serve", "--cert-dir=.", "--secure-port=0", "--metrics-bind-address=127.0.0.1:0", "--logging-format=json"];
        let mut process = KilledOnDrop(
            dragoman(&flags)
                .arg(format!("--shutdown-delay={}", 600 * code))
                .current_dir(&home)
                .stdout(Stdio::from(writer.try_clone().unwrap()))
                .stderr(writer)
                .spawn()
                .unwrap(),
        );
        let mut log = BufReader::new(log).lines();
        let listening: Value = serde_json::from_str(&log.next().unwrap().unwrap()).unwrap();
        let [address, metrics] = ["address", "metrics"].map(|key| listening[key].as_str().unwrap().parse().unwrap());

        let mut client = Client::secure(address, &trusting(&[home.path().join("ca.crt")])).unwrap();
        for number in 0..3000 {
            assert_eq!(client.post(failing(&number.to_string())).unwrap().response()["successful"], false);
        }
        let metrics = Client::plain(metrics).unwrap().get("/metrics").unwrap().body;
        let dropped = metrics.split_once(r#"dragoman_log_lines_dropped_total{reason="unread"} "#).unwrap().1;
        assert!(dropped.lines().next().unwrap().parse::<u32>().unwrap() > 0);

        for signal in signals {
            assert!(
                Command::new("sh")
                    .args(["-c", &format!("kill -{signal} {}", process.0.id())])
                    .status()
                    .unwrap()
                    .success()
            );
            eventually("the signal is seen", || client.get("/readyz").map_or(true, |reply| reply.status == 503));
        }
        eventually("the server exits", || process.0.try_wait().unwrap().is_some());
        assert_eq!(process.0.wait().unwrap().code(), Some(code));
    }
}

#[test]
fn controls_in_a_request_are_escaped_in_either_format() {
    let name = "a\u{202e}\u{9b}\u{2066}\nb";
    for format in ["json", "text"] {
        let home = tempfile::tempdir().unwrap();
        make_certificates(home.path());
        let mut command = dragoman(&["serve", "--cert-dir=.", "--secure-port=0", "--metrics-bind-address=127.0.0.1:0"]);
        command.args(["--logging-format", format]).current_dir(&home).stderr(Stdio::piped());
        let mut process = KilledOnDrop(command.spawn().unwrap());
        let mut log = BufReader::new(process.0.stderr.take().unwrap()).lines().map(Result::unwrap);
        let listening = log.next().unwrap();
        let mut words = listening.split([' ', '=', '"']).skip_while(|word| *word != "address");
        let address = words.find_map(|word| word.parse().ok()).unwrap();

        Client::secure(address, &trusting(&[home.path().join("ca.crt")])).unwrap().post(failing(name)).unwrap();
        let line = log.find(|line| line.contains("Request failed")).unwrap();
        assert!(line.is_ascii() && line.contains("202e") && line.contains("\\nb"), "{line:?}");
        if format == "json" {
            assert_eq!(serde_json::from_str::<Value>(&line).unwrap()["object"], name);
        }
    }
}

struct KilledOnDrop(std::process::Child);

impl Drop for KilledOnDrop {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn a_warning_that_repeats_is_counted_and_hides_no_other() {
    let server = Server::start(&[]);
    let mut client = server.client();
    for name in ["noisy"; 200].into_iter().chain(["quiet"]) {
        client.post(failing(name)).unwrap();
    }
    eventually("the last is logged", || server.logged("Request failed").iter().any(|line| line["object"] == "quiet"));
    let logged = server.logged("Request failed").len() as f64;
    assert!(logged < 50.0, "{logged}");
    assert_eq!(logged + server.metric(r#"dragoman_log_lines_dropped_total{reason="repeated"}"#), 201.0);
}

#[test]
fn an_object_that_needs_managed_fields_and_gets_none_is_logged_and_counted() {
    let server = Server::start(&[]);
    let owners = json!([{"manager": "karmada-agent", "apiVersion": "v1", "fieldsV1": {}}]);
    for (name, annotations, managed_fields) in [
        ("plain", json!({}), Value::Null),
        ("off", json!({"dragoman/retain-unowned": "false"}), Value::Null),
        ("told", json!({"dragoman/retain-unowned": "true"}), owners),
        ("unowned", json!({"dragoman/retain-unowned": "true"}), Value::Null),
        ("managers", json!({"dragoman/retain-managers": "Reloader"}), json!([])),
    ] {
        let object =
            json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": name, "annotations": annotations}});
        let observed = json!({"observedObject": {"metadata": {"managedFields": managed_fields}}});
        assert_eq!(server.client().post(envelope("Retain", object, observed)).unwrap().response()["successful"], true);
    }
    let lines = server.awaited("Karmada sent no managedFields, so retain-unowned and retain-managers keep nothing", 2);
    assert_eq!(lines.iter().map(|line| &line["object"]).collect::<Vec<_>>(), ["unowned", "managers"]);
    assert_eq!(server.metric(r#"dragoman_retains_without_managed_fields_total{group="",kind="Service"}"#), 2.0);
}

/// A member's copy of a Deployment of 1,000 replicas.
fn health_of(name: &str, cluster: &str, available: usize) -> Value {
    let annotations = json!({"work.karmada.io/namespace": format!("karmada-es-{cluster}")});
    let object = json!({
        "apiVersion": "apps/v1", "kind": "Deployment",
        "metadata": {"name": name, "namespace": "shop", "annotations": annotations},
        "spec": {"replicas": 1000}, "status": {"updatedReplicas": 1000, "availableReplicas": available},
    });
    envelope("InterpretHealth", object, json!({}))
}

fn verdicts(server: &Server, verdict: &str) -> f64 {
    server.metric(&format!(r#"dragoman_health_verdicts_total{{group="apps",kind="Deployment",verdict="{verdict}"}}"#))
}

#[test]
fn an_unhealthy_answer_is_logged_with_its_member_and_its_reason_and_every_verdict_is_counted() {
    let server = Server::start(&[]);
    assert_eq!(verdicts(&server, "unhealthy"), 0.0);
    for (cluster, available) in [("lon", 1000), ("ams", 7), ("fra", 7)] {
        server.client().post(health_of("web", cluster, available)).unwrap();
    }
    let lines = server.awaited("Unhealthy", 2);
    let said: Vec<_> = lines.iter().map(|line| ["kind", "object", "cluster", "reason"].map(|key| &line[key])).collect();
    assert_eq!(said, ["ams", "fra"].map(|cluster| ["Deployment", "shop/web", cluster, "7 of 1000 available"]));
    assert_eq!([verdicts(&server, "healthy"), verdicts(&server, "unhealthy")], [1.0, 2.0]);
}

#[test]
fn the_reason_names_the_profiles_rule_that_failed() {
    let profiles = tempfile::tempdir().unwrap();
    let profile = "{apiVersion: dragoman/v1alpha1, kind: Profile, target: {group: apps, kind: Deployment}, \
                   extend: true, healthy: 'status.readyReplica > 0'}";
    std::fs::write(profiles.path().join("team.yaml"), profile).unwrap();
    let server = Server::start(&["--profiles", profiles.path().to_str().unwrap()]);
    server.client().post(health_of("web", "ams", 1000)).unwrap();
    assert_eq!(
        server.awaited("Unhealthy", 1)[0]["reason"],
        "status.readyReplica is not set, so `status.readyReplica > 0` lacks a value"
    );
}

#[test]
fn an_object_whose_reason_keeps_changing_is_limited_and_hides_no_other() {
    let server = Server::start(&[]);
    let mut client = server.client();
    for available in 0..600 {
        client.post(health_of("noisy", "ams", available)).unwrap();
    }
    client.post(health_of("quiet", "ams", 0)).unwrap();
    eventually("the last is logged", || server.logged("Unhealthy").iter().any(|line| line["object"] == "shop/quiet"));
    let logged = server.logged("Unhealthy").len() as f64;
    assert!(logged < 200.0, "{logged}");
    assert_eq!(logged + server.metric(r#"dragoman_log_lines_dropped_total{reason="unhealthy"}"#), 601.0);
    assert_eq!(verdicts(&server, "unhealthy"), 601.0);
}
