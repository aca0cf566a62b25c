use std::{
    fs::{self, OpenOptions},
    io::{self, Write},
    os::unix::fs::OpenOptionsExt,
    path::{Path, PathBuf},
};

use rcgen::{
    BasicConstraints, CertificateParams, CertifiedIssuer, DistinguishedName, DnType, ExtendedKeyUsagePurpose, IsCa,
    KeyPair, KeyUsagePurpose,
};
use rustls::pki_types::ServerName;
use time::{Duration, OffsetDateTime};

use super::{failure::Failure, screen};
use crate::{
    input::Fault,
    server::tls::{CERTIFICATE_FILE, KEY_FILE},
};

pub(super) const CA_FILE: &str = "ca.crt";

/// Long, since the CA's key is not kept and so nothing can be renewed under it.
const VALIDITY: Duration = Duration::days(3650);

/// Make a CA and a serving certificate: ca.crt, tls.crt and tls.key
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dragoman certs --cert-dir certs
  dragoman certs --cert-dir certs --san dragoman.dragoman-system.svc --force")]
pub(super) struct Args {
    /// Where to write them
    #[arg(long, value_name = "DIR")]
    cert_dir: PathBuf,
    /// A DNS name or IP address to be valid for, besides localhost and 127.0.0.1
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = subject_name)]
    san: Vec<String>,
    /// Overwrite existing files
    #[arg(long)]
    force: bool,
}

fn subject_name(name: &str) -> Result<String, &'static str> {
    let is_sound = ServerName::try_from(name.strip_prefix("*.").unwrap_or(name)).is_ok();
    is_sound.then(|| name.to_owned()).ok_or("expected a DNS name or an IP address, without a scheme or a port")
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        if let Some(file) = existing(&self.cert_dir).filter(|_| !self.force) {
            return Err(Fault::in_file(&file.to_string_lossy(), "exists already; --force replaces it").into());
        }
        write(&self.cert_dir, &self.san)?;
        screen::inform(format_args!(
            "Wrote {CA_FILE}, {CERTIFICATE_FILE} and {KEY_FILE} in {}",
            self.cert_dir.display()
        ));
        Ok(())
    }
}

/// The first of our files that is there.
pub(super) fn existing(directory: &Path) -> Option<PathBuf> {
    [CA_FILE, CERTIFICATE_FILE, KEY_FILE]
        .map(|name| directory.join(name))
        .into_iter()
        .find(|file| file.symlink_metadata().is_ok())
}

pub(super) fn write(directory: &Path, names: &[String]) -> Result<(), Failure> {
    let mut authority = parameters("Dragoman CA", Vec::new())?;
    authority.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
    authority.key_usages = vec![KeyUsagePurpose::KeyCertSign, KeyUsagePurpose::CrlSign];
    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate()?)?;

    let mut serving = parameters("dragoman", [&["localhost", "127.0.0.1", "::1"].map(str::to_owned), names].concat())?;
    serving.is_ca = IsCa::ExplicitNoCa;
    serving.key_usages = vec![KeyUsagePurpose::DigitalSignature];
    serving.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
    serving.use_authority_key_identifier_extension = true;
    let key = KeyPair::generate()?;
    let certificate = serving.signed_by(&key, &authority)?;

    for (name, pem, mode) in [
        (CA_FILE, authority.pem(), 0o644),
        (KEY_FILE, key.serialize_pem(), 0o600),
        (CERTIFICATE_FILE, certificate.pem(), 0o644),
    ] {
        replace(directory, name, &pem, mode)
            .map_err(|error| Fault::in_file(&directory.join(name).to_string_lossy(), error))?;
    }
    Ok(())
}

fn parameters(common_name: &str, names: Vec<String>) -> Result<CertificateParams, rcgen::Error> {
    let mut parameters = CertificateParams::new(names)?;
    parameters.distinguished_name = DistinguishedName::new();
    parameters.distinguished_name.push(DnType::CommonName, common_name);
    let now = OffsetDateTime::now_utc();
    // An hour back, for a caller whose clock is behind.
    (parameters.not_before, parameters.not_after) = (now - Duration::HOUR, now + VALIDITY);
    Ok(parameters)
}

/// Writes beside the file and renames, so that no one reads half of it and its old mode does not stay.
fn replace(directory: &Path, name: &str, text: &str, mode: u32) -> io::Result<()> {
    fs::create_dir_all(directory)?;
    let draft = directory.join(format!(".{name}.{}", std::process::id()));
    OpenOptions::new().write(true).create_new(true).mode(mode).open(&draft)?.write_all(text.as_bytes())?;
    fs::rename(draft, directory.join(name))
}
