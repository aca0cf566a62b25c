//! From certificate files to a TLS configuration.

use std::{
    fmt, fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use rustls::{
    RootCertStore, ServerConfig,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
    server::WebPkiClientVerifier,
    version::{TLS12, TLS13},
};

use crate::input::text;

pub(crate) const CERTIFICATE_FILE: &str = "tls.crt";
pub(crate) const KEY_FILE: &str = "tls.key";

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {problem}", file.display())]
pub(crate) struct TlsError {
    file: PathBuf,
    problem: String,
}

impl TlsError {
    fn new(file: &Path, problem: impl fmt::Display) -> Self {
        Self { file: file.to_owned(), problem: problem.to_string() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum TlsVersion {
    #[value(name = "1.2", alias = "VersionTLS12")]
    V1_2,
    #[value(name = "1.3", alias = "VersionTLS13")]
    V1_3,
}

#[derive(Clone, Debug)]
pub(crate) struct TlsFiles {
    pub directory: PathBuf,
    pub client_ca: Option<PathBuf>,
    pub min_version: TlsVersion,
}

/// The files' text at one moment.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Pems {
    chain: String,
    key: String,
    client_ca: Option<String>,
}

/// A certificate, with the second at which it expires.
pub(crate) struct Certificate {
    pub der: CertificateDer<'static>,
    pub expiry: i64,
}

/// Every certificate in PEM text, of which there must be one at least.
pub(crate) fn certificates(file: &Path, pem: &str) -> Result<Vec<Certificate>, TlsError> {
    let parsed = CertificateDer::pem_slice_iter(pem.as_bytes()).map(|der| {
        let der = der.map_err(|_| TlsError::new(file, "holds a PEM block that is damaged or cut short"))?;
        let (_, parsed) = x509_parser::parse_x509_certificate(&der)
            .map_err(|_| TlsError::new(file, "holds a block that is no X.509 certificate"))?;
        let expiry = parsed.validity().not_after.timestamp();
        Ok(Certificate { der, expiry })
    });
    let found = parsed.collect::<Result<Vec<_>, _>>()?;
    if found.is_empty() {
        Err(TlsError::new(file, "holds no certificate; expected PEM text with -----BEGIN CERTIFICATE-----"))
    } else {
        Ok(found)
    }
}

impl TlsFiles {
    pub(super) fn read(&self) -> Result<Pems, TlsError> {
        let read = |file: &Path| {
            let bytes = fs::read(file)
                .map_err(|error| TlsError::new(file, format_args!("{error}; `dragoman certs` makes certificates")))?;
            Ok(text::decode(&bytes).map_err(|_| TlsError::new(file, "is not PEM text"))?.into_owned())
        };
        Ok(Pems {
            chain: read(&self.directory.join(CERTIFICATE_FILE))?,
            key: read(&self.directory.join(KEY_FILE))?,
            client_ca: self.client_ca.as_deref().map(read).transpose()?,
        })
    }

    pub(super) fn expired(&self) -> TlsError {
        TlsError::new(&self.directory.join(CERTIFICATE_FILE), "holds a certificate that has expired; renew it")
    }

    /// The configuration, and the second at which its chain expires.
    pub(super) fn configure(&self, pems: &Pems) -> Result<(ServerConfig, i64), TlsError> {
        let (chain_file, key_file) = (self.directory.join(CERTIFICATE_FILE), self.directory.join(KEY_FILE));
        let chain = certificates(&chain_file, &pems.chain)?;
        let expiry = chain.iter().map(|certificate| certificate.expiry).min().unwrap_or_default();
        let key = PrivateKeyDer::from_pem_slice(pems.key.as_bytes())
            .map_err(|_| TlsError::new(&key_file, "holds no whole, unencrypted private key in PEM"))?;

        let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
        let versions = if self.min_version == TlsVersion::V1_3 { vec![&TLS13] } else { vec![&TLS13, &TLS12] };
        let builder = ServerConfig::builder_with_provider(Arc::clone(&provider))
            .with_protocol_versions(&versions)
            .map_err(|error| TlsError::new(&chain_file, error))?;
        let verifier = match self.client_ca.as_ref().zip(pems.client_ca.as_ref()) {
            None => WebPkiClientVerifier::no_client_auth(),
            Some((file, pem)) => {
                let mut roots = RootCertStore::empty();
                certificates(file, pem)?
                    .into_iter()
                    .try_for_each(|root| roots.add(root.der))
                    .map_err(|error| TlsError::new(file, error))?;
                WebPkiClientVerifier::builder_with_provider(roots.into(), provider)
                    .build()
                    .map_err(|error| TlsError::new(file, error))?
            }
        };
        let chain = chain.into_iter().map(|certificate| certificate.der).collect();
        let mut config =
            builder.with_client_cert_verifier(verifier).with_single_cert(chain, key).map_err(|error| match error {
                rustls::Error::InconsistentKeys(_) => {
                    TlsError::new(&key_file, format_args!("is not the key of {}", chain_file.display()))
                }
                other => {
                    TlsError::new(&key_file, format_args!("cannot serve {} with it: {other}", chain_file.display()))
                }
            })?;
        config.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
        Ok((config, expiry))
    }
}
