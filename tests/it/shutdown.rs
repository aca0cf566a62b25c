use std::{io::ErrorKind, thread};

use serde_json::json;

use crate::support::{Client, Server, eventually, replica_request};

fn request() -> String {
    replica_request("apps/v1", "Deployment", json!({"replicas": 2})).to_string()
}

#[test]
fn sigterm_turns_it_unready_while_it_serves_on_and_a_second_signal_ends_it() {
    let mut server = Server::start(&["--shutdown-delay=10m"]);
    let probe = |path| {
        [server.client(), Client::plain(server.metrics_address).unwrap()]
            .map(|mut client| client.get(path).unwrap().status)
    };
    assert_eq!(probe("/readyz"), [200, 200]);
    server.terminate();
    eventually("it is unready", || probe("/readyz") == [503, 503]);
    assert_eq!(probe("/healthz"), [200, 200]);
    let reply = server.client().post(request()).unwrap();
    assert!(reply.status == 200 && reply.closes());

    server.terminate();
    assert_eq!(server.exit_status().code(), Some(1));
}

#[test]
fn a_request_in_progress_is_answered_and_an_idle_connection_holds_nothing_up() {
    let mut server = Server::start(&[]);
    let (mut busy, mut idle) = (server.client(), server.client());
    idle.post(request()).unwrap();
    busy.send(Client::head(request().len())).unwrap();
    eventually("the request is in hand", || server.metric("dragoman_requests_in_flight") == 1.0);
    server.terminate();
    assert_eq!(idle.reply().unwrap_err().kind(), ErrorKind::UnexpectedEof);
    assert_eq!(busy.exchange(request()).unwrap().response()["replicas"], 2);
    assert!(server.exit_status().success());
    assert!(server.logged("Connections were still open at the end of the drain").is_empty());
}

#[test]
fn sigterm_under_load_loses_no_request_on_an_accepted_connection() {
    let mut server = Server::start(&[]);
    let tls = server.tls();
    thread::scope(|scope| {
        for requests_per_connection in [1, 1, 5, 5, 100_000, 100_000] {
            let (address, tls) = (server.address, &tls);
            scope.spawn(move || {
                for mut client in (0..100_000).map_while(|_| Client::secure(address, tls).ok()) {
                    let mut replies = (0..requests_per_connection).map(|_| client.post(request()).unwrap());
                    replies.find(|reply| {
                        assert_eq!(reply.response()["replicas"], 2);
                        reply.closes()
                    });
                }
            });
        }
        eventually("the load is steady", || {
            server.metric(r#"dragoman_request_duration_seconds_count{operation="InterpretReplica"}"#) > 300.0
        });
        server.terminate();
    });
    assert!(server.exit_status().success());
}
