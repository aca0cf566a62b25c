use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
    time::SystemTime,
};

use serde_json::json;

use crate::support::{
    Client, Server, dragoman, eventually, make_certificates, pair, publish, replica_request, trusting, widget_profile,
};

fn reloads(server: &Server, source: &str, outcome: &str) -> f64 {
    server.metric(&format!(r#"dragoman_reloads_total{{outcome="{outcome}",source="{source}"}}"#))
}

/// A server whose mounted Secret holds the pair in `0`, beside a spare one in `1`.
fn with_mounted_pair() -> Server {
    let home = tempfile::tempdir().unwrap();
    ["0", "1"].iter().for_each(|name| make_certificates(&home.path().join(name)));
    publish(&home.path().join("tls"), &pair(&home.path().join("0")));
    Server::start_in(home, &[], &["--cert-dir=tls", "--reload-interval=10ms"])
}

fn trusting_pairs(server: &Server, names: &[usize]) -> Arc<rustls::ClientConfig> {
    let authorities: Vec<_> = names.iter().map(|name| server.path(&format!("{name}/ca.crt"))).collect();
    trusting(&authorities)
}

#[test]
fn twenty_certificate_swaps_under_load_lose_no_request() {
    let server = with_mounted_pair();
    let (both, done) = (trusting_pairs(&server, &[0, 1]), AtomicBool::new(false));
    let load = |reconnects: bool| {
        let mut client = Client::secure(server.address, &both).unwrap();
        // Bounded, so that a failure in the swaps cannot leave this running.
        for count in (0..200_000).take_while(|_| !done.load(Relaxed)) {
            if reconnects {
                client = Client::secure(server.address, &both).unwrap();
            }
            assert_eq!(
                client.post(replica_request("apps/v1", "Deployment", json!({"replicas": count}))).unwrap().response()["replicas"],
                count
            );
        }
    };
    thread::scope(|scope| {
        for reconnects in [true, false] {
            scope.spawn(move || load(reconnects));
        }
        for swap in 1..=20 {
            publish(&server.path("tls"), &pair(&server.path(&(swap % 2).to_string())));
            eventually("the new certificate is served", || {
                Client::secure(server.address, &trusting_pairs(&server, &[swap % 2])).is_ok()
            });
        }
        done.store(true, Relaxed);
    });
    eventually("all are counted", || reloads(&server, "certificates", "success") == 20.0);
}

#[test]
fn a_mismatched_or_half_written_pair_keeps_the_last_good_one() {
    let server = with_mounted_pair();
    let ([_, old_key], [new_certificate, new_key]) = (pair(&server.path("0")), pair(&server.path("1")));
    let half = ("tls.crt", new_certificate.1[..200].to_vec());
    for (failures, files) in [(1.0, [new_certificate, old_key]), (2.0, [half, new_key])] {
        publish(&server.path("tls"), &files);
        eventually("the pair is rejected", || reloads(&server, "certificates", "failure") >= failures);
        assert!(Client::secure(server.address, &trusting_pairs(&server, &[0])).is_ok());
    }
    let years_left = (server.metric("dragoman_certificate_expiry_timestamp_seconds")
        - SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs_f64())
        / 86_400.0
        / 365.0;
    assert_eq!(years_left.round(), 10.0);
}

#[test]
fn profiles_reload_but_a_bad_edit_or_a_withdrawal_keeps_the_last_good_set() {
    let home = tempfile::tempdir().unwrap();
    publish(&home.path().join("profiles"), &[("widget.yaml", widget_profile("replicas: 1"))]);
    let server = Server::start_in(home, &[], &["--profiles=profiles", "--reload-interval=10ms"]);
    let edit = |text: String| publish(&server.path("profiles"), &[("widget.yaml", text)]);
    let replicas = || {
        server.client().post(replica_request("example.org/v1", "Widget", json!({}))).unwrap().response()["replicas"]
            .take()
    };
    let is_in_use = || server.metric(r#"dragoman_last_reload_successful{source="profiles"}"#) == 1.0;

    edit(widget_profile("replicas: 2"));
    eventually("the edit is served", || replicas() == 2);

    let rejected = [
        (widget_profile("replicaz: 3"), "profiles/widget.yaml:4: "),
        (widget_profile(""), "withdraws Widget.example.org *: InterpretReplica"),
        (String::new(), "profiles/widget.yaml: is empty"),
    ];
    for (count, (text, cause)) in (1..).zip(rejected) {
        edit(text);
        eventually("the edit is rejected", || reloads(&server, "profiles", "failure") == f64::from(count));
        let line = server.awaited("Reload rejected; keeping the last good state", count as usize).pop().unwrap();
        assert!(line["cause"].as_str().unwrap().contains(cause), "{line}");
        assert_eq!(replicas(), 2);
    }
    assert!(!is_in_use());

    edit(widget_profile("replicas: 4"));
    eventually("the mended profile is served", || replicas() == 4 && is_in_use());
}

#[test]
fn an_expired_certificate_keeps_the_last_good_one() {
    let server = with_mounted_pair();
    let key = rcgen::KeyPair::generate().unwrap();
    let mut expired = rcgen::CertificateParams::new(["localhost".to_owned()]).unwrap();
    expired.not_after = rcgen::date_time_ymd(2020, 1, 1);
    publish(
        &server.path("tls"),
        &[("tls.crt", expired.self_signed(&key).unwrap().pem()), ("tls.key", key.serialize_pem())],
    );
    let has_expired = |line: &serde_json::Value| {
        line["cause"].as_str().unwrap().contains("tls.crt: holds a certificate that has expired")
    };
    eventually("it is rejected", || {
        server.logged("Reload rejected; keeping the last good state").iter().any(has_expired)
    });
    assert!(Client::secure(server.address, &trusting_pairs(&server, &[0])).is_ok());
}

#[test]
fn an_emptied_profile_does_not_hand_its_kind_back_to_the_built_in_answers() {
    let home = tempfile::tempdir().unwrap();
    let profile = "{apiVersion: dragoman/v1alpha1, kind: Profile, target: {group: '', kind: Pod}, replicas: 7}";
    publish(&home.path().join("profiles"), &[("pod.yaml", profile)]);
    let server = Server::start_in(home, &[], &["--profiles=profiles", "--reload-interval=10ms"]);
    for (count, empty) in (1..).zip(["", "# nothing yet\n---\n"]) {
        publish(&server.path("profiles"), &[("pod.yaml", empty)]);
        eventually("it is rejected", || reloads(&server, "profiles", "failure") == f64::from(count));
        assert_eq!(server.client().post(replica_request("v1", "Pod", json!({}))).unwrap().response()["replicas"], 7);
    }
    let listing = dragoman(&["kinds", "--profiles"]).arg(server.path("profiles")).output().unwrap();
    assert!(!listing.status.success() && String::from_utf8_lossy(&listing.stderr).contains("pod.yaml: is empty"));
}
