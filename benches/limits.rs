//! The server's peak memory while every connection sends the costliest bodies that the default limits let in.
//! It fails if the chart's memory limit would not hold that, or if a small request goes unanswered. Linux only.

mod support;

use std::{
    io, thread,
    time::{Duration, Instant},
};

use serde_json::json;
use support::{Client, Server, chart_memory_limit, envelope, memory, replica_request, widget_profile};

const CONNECTIONS: usize = 500;
const EACH_FLOOD: Duration = Duration::from_secs(10);

fn main() {
    let home = tempfile::tempdir().unwrap();
    let swelling = "healthy: size(spec.l.map(a, spec.l.map(b, [a, b]))) > 0";
    std::fs::write(home.path().join("widget.yaml"), widget_profile(swelling)).unwrap();
    let server = Server::start_in(home, &[], &["--profiles=widget.yaml"]);
    let widget = json!({"apiVersion": "example.org/v1", "kind": "Widget", "spec": {"l": vec![0; 5000]}});
    // Every value is an object of its own, which is the most memory for the fewest bytes.
    let nested = r#"{"":"#.repeat(49) + "0" + &"}".repeat(49);
    let floods = [
        ("16 MiB of text", status_of(&json!("x".repeat(1 << 20)).to_string(), 15)),
        ("a million objects", status_of(&nested, 19_900)),
        ("1 MiB of objects", status_of(&nested, 4_200)),
        ("128 KiB of objects", status_of(&nested, 520)),
        ("an expression that swells", envelope("InterpretHealth", widget, json!({})).to_string()),
    ];
    println!("| Flood | Answered | Turned away | Peak MiB so far |\n|---|--:|--:|--:|");
    for (name, body) in floods {
        flood(&server, name, &(Client::head(body.len()) + &body));
    }
    assert!(memory(server.pid(), "VmHWM") < chart_memory_limit(), "the chart's memory limit is too low");
}

/// A member's condition is copied into the template's status, so the server has to copy all of this.
fn status_of(value: &str, copies: usize) -> String {
    let members = json!({"aggregatedStatus": [{"status": {"conditions": [{"type": "A", "more": "@"}]}}]});
    envelope("AggregateStatus", json!({"apiVersion": "apps/v1", "kind": "Deployment"}), members)
        .to_string()
        .replace(r#""@""#, &format!("[{}]", vec![value; copies].join(",")))
}

fn flood(server: &Server, name: &str, request: &str) {
    let (tls, mut bystander) = (server.tls(), server.client());
    assert_eq!(bystander.exchange(request).unwrap().status, 200, "{name} is beyond the limits, so it shows nothing");
    let end = Instant::now() + EACH_FLOOD;
    let send = || -> io::Result<u16> { Ok(Client::secure(server.address, &tls)?.exchange(request)?.status) };
    let keep_sending = || {
        let mut statuses = Vec::new();
        while Instant::now() < end {
            statuses.push(send().ok());
            thread::sleep(Duration::from_millis(500));
        }
        statuses
    };
    let statuses: Vec<_> = thread::scope(|scope| {
        let clients: Vec<_> = (0..CONNECTIONS).map(|_| scope.spawn(keep_sending)).collect();
        while Instant::now() < end {
            let reply = bystander.post(replica_request("apps/v1", "Deployment", json!({"replicas": 3}))).unwrap();
            assert_eq!(reply.response()["replicas"], 3);
            thread::sleep(Duration::from_millis(20));
        }
        clients.into_iter().flat_map(|client| client.join().unwrap()).collect()
    });
    let answered = statuses.iter().filter(|status| **status == Some(200)).count();
    let (turned_away, peak) = (statuses.len() - answered, memory(server.pid(), "VmHWM"));
    println!("| {name} | {answered} | {turned_away} | {peak:.0} |");
}
