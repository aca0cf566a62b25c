use std::{fs, os::unix::fs::PermissionsExt, process::Command, sync::Arc};

use http_body_util::BodyExt;
use rustls::version::{TLS12, TLS13};
use serde_json::json;

use crate::{
    command::Folder,
    support::{Client, Server, http2_post, make_certificates, replica_request, tls_config},
};

#[test]
fn tls_1_2_and_1_3_are_served_unless_a_minimum_is_set() {
    let connects = |server: &Server| {
        [&TLS12, &TLS13].map(|version| {
            let config = Arc::new(tls_config(&[server.path("certs/ca.crt")], &[version]).with_no_client_auth());
            Client::secure(server.address, &config)
                .and_then(|mut client| client.get("/healthz"))
                .is_ok_and(|reply| reply.status == 200)
        })
    };
    assert_eq!(connects(&Server::start(&[])), [true, true]);
    assert_eq!(connects(&Server::start(&["--tls-min-version=1.3"])), [false, true]);
}

#[tokio::test]
async fn http2_is_served_for_bodies_beyond_its_window() {
    let server = Server::start(&[]);
    let mut sender = server.http2_client(|_| {}).await;

    let body =
        replica_request("apps/v1", "Deployment", json!({"replicas": 7, "padding": "x".repeat(3 << 20)})).to_string();
    let response = sender.send_request(http2_post(body)).await.unwrap();
    let answer: serde_json::Value = serde_json::from_slice(&response.collect().await.unwrap().to_bytes()).unwrap();
    assert_eq!(answer["response"]["replicas"], 7);
}

#[test]
fn a_client_ca_admits_only_its_own_clients() {
    let mut authority = rcgen::CertificateParams::default();
    authority.is_ca = rcgen::IsCa::Ca(rcgen::BasicConstraints::Unconstrained);
    let authority = rcgen::CertifiedIssuer::self_signed(authority, rcgen::KeyPair::generate().unwrap()).unwrap();
    let key = rcgen::KeyPair::generate().unwrap();
    let certificate = rcgen::CertificateParams::new(["proxy".to_owned()]).unwrap().signed_by(&key, &authority).unwrap();
    let folder = Folder::new().with("clients.crt", authority.pem());

    let server = Server::start(&["--client-ca-file", folder.path("clients.crt").to_str().unwrap()]);
    let known = tls_config(&[server.path("certs/ca.crt")], rustls::ALL_VERSIONS)
        .with_client_auth_cert(vec![certificate.der().clone()], key.into())
        .unwrap();
    let is_served =
        |config| Client::secure(server.address, &config).and_then(|mut client| client.get("/healthz")).is_ok();
    assert_eq!([is_served(Arc::new(known)), is_served(server.tls())], [true, false]);
}

#[test]
fn development_certificates_are_private_and_reused() {
    let first = Server::start(&[]);
    assert_eq!(fs::metadata(first.path("certs/tls.key")).unwrap().permissions().mode() & 0o777, 0o600);
    let home = tempfile::tempdir().unwrap();
    fs::rename(first.path("certs"), home.path().join("certs")).unwrap();
    let key = fs::read_to_string(home.path().join("certs/tls.key")).unwrap();
    assert_eq!(Server::start_in(home, &[], &[]).read("certs/tls.key"), key);
}

#[test]
fn the_printed_curl_command_works_as_printed() {
    if Command::new("curl").arg("--version").output().is_err() {
        return eprintln!("skipped: curl is not installed");
    }
    let server = Server::start_in(tempfile::Builder::new().prefix("it's here ").tempdir().unwrap(), &[], &[]);
    crate::support::eventually("the command is printed", || server.read("stdout").ends_with("'\n"));
    let output = Command::new("sh").args(["-c", server.read("stdout").lines().last().unwrap()]).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains(r#""replicas":3"#), "{output:?}");
}

#[test]
fn a_missing_or_mismatched_pair_is_an_error_that_names_the_file() {
    let folder = Folder::new();
    let serve = || folder.run("serve --cert-dir a --secure-port 0 --metrics-bind-address 0");
    serve().fails(1, "a/tls.crt: ");
    ["a", "b"].iter().for_each(|name| make_certificates(&folder.path(name)));
    fs::rename(folder.path("b/tls.key"), folder.path("a/tls.key")).unwrap();
    serve().fails(1, "a/tls.key: is not the key of a/tls.crt");
}

#[test]
fn certs_overwrites_only_with_force_and_adds_the_names_given() {
    let folder = Folder::new().with("pki/tls.key", "precious");
    folder.run("certs --cert-dir pki").fails(1, "pki/tls.key: exists already");
    assert_eq!(fs::read_to_string(folder.path("pki/tls.key")).unwrap(), "precious");
    folder.run("certs --cert-dir pki --san https://a").fails(2, "without a scheme");

    folder.run("certs --cert-dir pki --force --san dragoman.hub.svc --san 192.0.2.1").ok();
    assert_eq!(fs::metadata(folder.path("pki/tls.key")).unwrap().permissions().mode() & 0o777, 0o600);
    let (_, pem) = x509_parser::pem::parse_x509_pem(&fs::read(folder.path("pki/tls.crt")).unwrap()).unwrap();
    let names = format!("{:?}", pem.parse_x509().unwrap().subject_alternative_name().unwrap().unwrap().value);
    assert!(
        ["localhost", "127, 0, 0, 1", "dragoman.hub.svc", "192, 0, 2, 1"].iter().all(|name| names.contains(name)),
        "{names}"
    );
}
