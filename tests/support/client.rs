//! HTTP/1.1 by hand, so that a test can also send what no library would.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::{SocketAddr, TcpStream},
    path::Path,
    sync::Arc,
    time::Duration,
};

use axum::body::Bytes;
use http_body_util::Full;
use rustls::{
    ClientConfig, ClientConnection, ConfigBuilder, RootCertStore, StreamOwned, SupportedProtocolVersion,
    client::WantsClientCert,
    crypto::CryptoProvider,
    pki_types::{CertificateDer, pem::PemObject},
};
use serde_json::Value;

trait Stream: Read + Write + Send {}
impl<S: Read + Write + Send> Stream for S {}

pub struct Client(BufReader<Box<dyn Stream>>);

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    /// In lower case.
    pub head: String,
    pub body: String,
}

impl Reply {
    /// The `response` of an envelope.
    #[track_caller]
    pub fn response(&self) -> Value {
        assert_eq!(self.status, 200, "{self:?}");
        serde_json::from_str::<Value>(&self.body).unwrap()["response"].take()
    }

    pub fn closes(&self) -> bool {
        self.head.contains("connection: close")
    }
}

pub fn provider() -> Arc<CryptoProvider> {
    rustls::crypto::aws_lc_rs::default_provider().into()
}

/// Trusts the certificates in these files.
pub fn tls_config(
    authorities: &[impl AsRef<Path>],
    versions: &[&'static SupportedProtocolVersion],
) -> ConfigBuilder<ClientConfig, WantsClientCert> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(
        authorities.iter().flat_map(|file| CertificateDer::pem_file_iter(file).unwrap().map(Result::unwrap)),
    );
    ClientConfig::builder_with_provider(provider())
        .with_protocol_versions(versions)
        .unwrap()
        .with_root_certificates(roots)
}

/// The usual client: every TLS version, and no certificate of its own.
pub fn trusting(authorities: &[impl AsRef<Path>]) -> Arc<ClientConfig> {
    Arc::new(tls_config(authorities, rustls::ALL_VERSIONS).with_no_client_auth())
}

pub fn http2_post(body: impl ToString) -> hyper::Request<Full<Bytes>> {
    hyper::Request::post("https://localhost/interpret").body(body.to_string().into()).unwrap()
}

fn connect(address: SocketAddr) -> io::Result<TcpStream> {
    let socket = TcpStream::connect(address)?;
    socket.set_nodelay(true)?;
    socket.set_read_timeout(Some(Duration::from_secs(120)))?;
    Ok(socket)
}

impl Client {
    pub fn plain(address: SocketAddr) -> io::Result<Self> {
        Ok(Self(BufReader::new(Box::new(connect(address)?))))
    }

    /// Connects and completes the handshake.
    pub fn secure(address: SocketAddr, config: &Arc<ClientConfig>) -> io::Result<Self> {
        Self::secure_sending(address, config, "")
    }

    /// Sends `first` together with the handshake's last message.
    pub fn secure_sending(address: SocketAddr, config: &Arc<ClientConfig>, first: &str) -> io::Result<Self> {
        let mut socket = connect(address)?;
        let mut session =
            ClientConnection::new(Arc::clone(config), "localhost".try_into().unwrap()).map_err(io::Error::other)?;
        session.writer().write_all(first.as_bytes())?;
        while session.is_handshaking() {
            session.complete_io(&mut socket)?;
        }
        Ok(Self(BufReader::new(Box::new(StreamOwned::new(session, socket)))))
    }

    /// The head of a POST to `/interpret`.
    pub fn head(length: usize) -> String {
        format!(
            "POST /interpret?timeout=30s HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\ncontent-length: {length}\r\n\r\n"
        )
    }

    pub fn post(&mut self, body: impl ToString) -> io::Result<Reply> {
        let body = body.to_string();
        self.exchange(Self::head(body.len()) + &body)
    }

    pub fn get(&mut self, path: &str) -> io::Result<Reply> {
        self.exchange(format!("GET {path} HTTP/1.1\r\nhost: localhost\r\n\r\n"))
    }

    pub fn exchange(&mut self, bytes: impl AsRef<[u8]>) -> io::Result<Reply> {
        self.send(bytes)?;
        self.reply()
    }

    pub fn send(&mut self, bytes: impl AsRef<[u8]>) -> io::Result<()> {
        self.0.get_mut().write_all(bytes.as_ref())?;
        self.0.get_mut().flush()
    }

    pub fn reply(&mut self) -> io::Result<Reply> {
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            if self.0.read_line(&mut head)? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
        }
        head.make_ascii_lowercase();
        let status = head[9..12].parse().map_err(io::Error::other)?;
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
        let mut body = String::new();
        if head.contains("transfer-encoding: chunked") {
            while self.chunk(&mut body)? {}
        } else {
            (&mut self.0).take(length.unwrap_or(u64::MAX)).read_to_string(&mut body)?;
        }
        Ok(Reply { status, head, body })
    }

    /// Appends one chunk, and says whether more will come.
    fn chunk(&mut self, body: &mut String) -> io::Result<bool> {
        let mut line = String::new();
        self.0.read_line(&mut line)?;
        let length = u64::from_str_radix(line.trim(), 16).map_err(io::Error::other)?;
        (&mut self.0).take(length).read_to_string(body)?;
        self.0.read_line(&mut line)?;
        Ok(length > 0)
    }
}
