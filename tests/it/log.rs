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
