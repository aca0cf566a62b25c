use std::{
    io::{Read, Write},
    net::TcpStream,
    time::Duration,
};

use serde_json::{Value, json};

use crate::support::{Client, Server, client::Reply, envelope, eventually, http2_post, replica_request};

fn padded(bytes: usize) -> Value {
    replica_request("apps/v1", "Deployment", json!({"replicas": 2, "padding": "x".repeat(bytes)}))
}

#[track_caller]
fn assert_refused(reply: std::io::Result<Reply>, status: u16, flag: &str) {
    let reply = reply.unwrap();
    assert!(reply.status == status && reply.body.contains(flag), "{reply:?}");
    assert_eq!(reply.head.contains("retry-after: "), status == 503);
    assert_eq!(reply.closes(), status != 400, "a client would send its next request into a closed connection");
}

#[test]
fn a_body_is_answered_up_to_its_limit_and_refused_unread_beyond() {
    let server = Server::start(&[]);
    assert_eq!(server.client().post(padded((16 << 20) - 1000)).unwrap().response()["replicas"], 2);
    assert_refused(server.client().exchange(Client::head((16 << 20) + 1)), 413, "--max-body-bytes");
    // A client that sends it all before it reads still hears why.
    assert_refused(server.client().post(padded(16 << 20)), 413, "--max-body-bytes");
}

#[test]
fn a_body_arrives_whole_wherever_its_pieces_end() {
    let server = Server::start(&[]);
    let request = |message: &str| {
        let pod = json!({"apiVersion": "v1", "kind": "Pod", "status": {"phase": message}});
        envelope("InterpretStatus", pod, json!({})).to_string()
    };
    for length in [128 << 10, 384 << 10].into_iter().flat_map(|edge| [edge - 1, edge, edge + 1]) {
        let message: String = (0..)
            .flat_map(|number: u32| number.to_string().into_bytes())
            .map(char::from)
            .take(length - request("").len())
            .collect();
        assert!(
            server.client().post(request(&message)).unwrap().response()["rawStatus"]["phase"] == message,
            "{length}"
        );
    }
}

#[test]
fn a_body_of_undeclared_length_is_cut_off_at_the_limit() {
    let server = Server::start(&["--max-body-bytes=1KiB"]);
    let chunked = format!(
        "POST /interpret HTTP/1.1\r\nhost: localhost\r\ntransfer-encoding: chunked\r\n\r\n401\r\n{}\r\n",
        " ".repeat(1025)
    );
    assert_refused(server.client().exchange(chunked), 413, "--max-body-bytes");
}

#[test]
fn deep_or_swollen_json_is_refused() {
    let server = Server::start(&["--max-json-values=1000"]);
    assert_refused(server.client().post("[".repeat(1_000_000)), 400, "--max-nesting");
    assert_refused(server.client().post(json!(vec![0; 1000])), 400, "--max-json-values");
}

#[test]
fn the_oldest_idle_connection_makes_room_for_a_new_one() {
    let server = Server::start(&["--max-connections=3"]);
    let [mut busy, mut oldest, mut younger] = [(); 3].map(|()| server.client());
    busy.send(Client::head(2) + "{").unwrap();
    eventually("it is in flight", || server.metric("dragoman_requests_in_flight") == 1.0);
    oldest.post(padded(0)).unwrap();
    younger.post(padded(0)).unwrap();
    assert_eq!(server.client().post(padded(0)).unwrap().status, 200);
    assert!(oldest.post(padded(0)).is_err());
    assert_eq!([younger.post(padded(0)), busy.exchange("}")].map(|reply| reply.unwrap().status), [200, 400]);
}

#[test]
fn a_connection_that_keeps_asking_is_not_closed_between_its_requests() {
    let server = Server::start(&["--max-connections=1"]);
    let mut karmada = server.client();
    std::thread::scope(|scope| {
        let newcomer = scope.spawn(|| server.client().post(padded(0)));
        while !newcomer.is_finished() {
            assert_eq!(karmada.post(padded(0)).unwrap().status, 200);
        }
        assert_refused(newcomer.join().unwrap(), 503, "--max-connections");
    });
}

#[test]
fn connections_beyond_the_limit_are_told_to_retry_while_none_is_idle() {
    let server = Server::start(&["--max-connections=2"]);
    let mut held = [server.client(), server.client()];
    held.iter_mut().for_each(|client| client.send(Client::head(2)).unwrap());
    eventually("both are in flight", || server.metric("dragoman_requests_in_flight") == 2.0);
    assert_refused(server.client().post(padded(0)), 503, "--max-connections");
    drop(held);
    eventually("a place is free", || server.client().post(padded(0)).unwrap().status == 200);
}

#[test]
fn a_full_buffer_turns_away_large_requests_but_not_small_ones() {
    let server = Server::start(&["--max-body-bytes=800KiB", "--max-buffered-bytes=1MiB", "--body-timeout=10m"]);
    let mut hog = server.client();
    eventually("the buffer is full", || {
        hog = server.client();
        hog.send(Client::head(800_000) + &" ".repeat(799_999)).unwrap();
        (0..20).any(|_| server.client().post(padded(200_000)).unwrap().status == 503)
    });
    assert_refused(server.client().post(padded(800_000)), 503, "--max-buffered-bytes");
    assert_eq!(server.client().post(padded(0)).unwrap().status, 200);
    drop(hog);
    eventually("the buffer is free", || server.client().post(padded(800_000)).unwrap().status == 200);
}

#[test]
fn large_requests_that_would_crowd_each_other_out_take_turns() {
    let server = Server::start(&["--max-body-bytes=800KiB", "--max-buffered-bytes=1MiB"]);
    let body = padded(600_000).to_string();
    let request = Client::head(body.len()) + &body;
    let (all_but_the_end, end) = request.split_at(request.len() - 1);
    let mut first = server.client();
    first.send(all_but_the_end).unwrap();
    eventually("the first is in flight", || server.metric("dragoman_requests_in_flight") == 1.0);
    std::thread::scope(|scope| {
        let second = scope.spawn(|| server.client().exchange(&request).unwrap().status);
        eventually("the second waits", || server.metric("dragoman_requests_in_flight") == 2.0);
        assert_eq!([first.exchange(end).unwrap().status, second.join().unwrap()], [200, 200]);
    });
}

#[test]
fn each_deadline_ends_a_slow_client_but_not_an_idle_one() {
    let server = Server::start(&["--handshake-timeout=1s", "--header-timeout=1s", "--body-timeout=1s"]);
    let mut idle = server.client();
    idle.post(padded(0)).unwrap();

    let mut silent = TcpStream::connect(server.address).unwrap();
    let (mut slow_head, mut slow_body) = (server.client(), server.client());
    slow_head.send("POST /interpret HTTP/1.1\r\n").unwrap();
    let mut early_head = Client::secure_sending(server.address, &server.tls(), "POST /interpret HTTP/1.1\r\n").unwrap();
    assert_refused(slow_body.exchange(Client::head(10)), 408, "--body-timeout");
    assert_refused(early_head.reply(), 408, "--header-timeout");
    assert_refused(slow_head.reply(), 408, "--header-timeout");
    assert_eq!(silent.read(&mut [0]).unwrap(), 0);
    eventually("the handshake is counted", || {
        server.metric(r#"dragoman_rejections_total{reason="handshake_timeout"}"#) == 1.0
    });

    assert_eq!(idle.post(padded(0)).unwrap().status, 200);
}

#[test]
fn an_idle_connection_is_closed_at_its_own_deadline() {
    let server = Server::start(&["--idle-timeout=100ms"]);
    let mut idle = server.client();
    idle.post(padded(0)).unwrap();
    assert_eq!(idle.reply().unwrap_err().kind(), std::io::ErrorKind::UnexpectedEof);
}

#[test]
fn running_out_of_descriptors_only_pauses_accepting() {
    let server =
        Server::start_in(tempfile::tempdir().unwrap(), &["sh", "-c", r#"ulimit -n 32 && exec "$@""#, "sh"], &[]);
    let mut established = server.client();
    let flood: Vec<_> = (0..40).map(|_| TcpStream::connect(server.address).unwrap()).collect();
    eventually("accepting pauses", || !server.logged("Cannot accept connections; pausing").is_empty());
    assert_eq!(established.post(padded(0)).unwrap().status, 200);
    drop(flood);
    assert_eq!(server.client().post(padded(0)).unwrap().status, 200);
}

fn reflecting(bytes: usize) -> String {
    envelope(
        "InterpretStatus",
        json!({"apiVersion": "v1", "kind": "Pod", "status": {"message": "x".repeat(bytes)}}),
        json!({}),
    )
    .to_string()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_client_that_stops_reading_gives_its_buffer_back() {
    let server = Server::start(&["--body-timeout=3s", "--max-buffered-bytes=24MiB", "--idle-timeout=1h"]);
    let large = reflecting(15 << 20);
    let given_back = |count: f64| {
        assert_refused(server.client().exchange(Client::head(large.len())), 503, "--max-buffered-bytes");
        eventually("the client is dropped", || {
            server.metric(r#"dragoman_rejections_total{reason="answer_timeout"}"#) == count
        });
        eventually("the buffer is free", || server.client().post(&large).unwrap().status == 200);
    };

    let mut http1 = server.client();
    http1.send(Client::head(large.len()) + &large).unwrap();
    given_back(1.0);

    let mut http2 = server.http2_client(|_| {}).await;
    let _unread = http2.send_request(http2_post(&large)).await.unwrap();
    given_back(2.0);
}

#[tokio::test]
async fn an_http2_ping_does_not_start_the_header_timeout() {
    let server = Server::start(&["--header-timeout=500ms"]);
    let mut client = server
        .http2_client(|client| _ = client.keep_alive_interval(Duration::from_millis(50)).keep_alive_while_idle(true))
        .await;
    for _ in 0..2 {
        assert_eq!(client.send_request(http2_post(padded(0))).await.unwrap().status(), 200);
        tokio::time::sleep(Duration::from_millis(1200)).await;
    }
}

#[test]
fn a_rejection_is_logged_with_the_peers_address() {
    let server = Server::start(&[]);
    let mut not_tls = TcpStream::connect(server.address).unwrap();
    not_tls.write_all(b"GET / HTTP/1.1\r\n\r\n").unwrap();
    assert_eq!(server.awaited("Request rejected", 1)[0]["peer"], not_tls.local_addr().unwrap().to_string());
    server.client().post("{").unwrap();
    assert!(server.awaited("Request rejected", 2)[1]["peer"].as_str().unwrap().starts_with("127.0.0.1:"));
}
