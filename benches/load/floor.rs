//! The transport alone: axum and rustls, with the body read and discarded.

use std::{
    env,
    io::{BufRead, BufReader},
    net::SocketAddr,
    path::Path,
    process::{Child, Command, Stdio},
    sync::Arc,
};

use axum::{Router, body::Body, routing::post};
use http_body_util::BodyExt;
use hyper::server::conn::http1;
use hyper_util::{rt::TokioIo, service::TowerToHyperService};
use rustls::{
    ServerConfig,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};
use tokio::net::TcpListener;
use tokio_rustls::TlsAcceptor;

/// This program again, as the floor, so that its CPU time is its own.
pub struct Process {
    child: Child,
    pub address: SocketAddr,
}

impl Process {
    pub fn start(launcher: &[&str], certificates: &Path) -> Self {
        let mut command = Command::new(launcher[0]);
        command.args(&launcher[1..]).arg(env::current_exe().unwrap()).arg("--floor").arg(certificates);
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let address = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap().parse().unwrap();
        Self { child, address }
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[tokio::main]
pub async fn serve(certificates: &Path) {
    let chain = vec![CertificateDer::from_pem_file(certificates.join("tls.crt")).unwrap()];
    let key = PrivateKeyDer::from_pem_file(certificates.join("tls.key")).unwrap();
    let tls = TlsAcceptor::from(Arc::new(
        ServerConfig::builder_with_provider(crate::support::client::provider())
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(chain, key)
            .unwrap(),
    ));
    let discard = async |mut body: Body| {
        while body.frame().await.is_some() {}
        r#"{"response":{"successful":true}}"#
    };
    let routes = Router::new().route("/interpret", post(discard));

    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    println!("{}", listener.local_addr().unwrap());
    while let Ok((stream, _)) = listener.accept().await {
        stream.set_nodelay(true).unwrap();
        let (handshake, service) = (tls.accept(stream), TowerToHyperService::new(routes.clone()));
        tokio::spawn(async move {
            http1::Builder::new().serve_connection(TokioIo::new(handshake.await.ok()?), service).await.ok()
        });
    }
}
