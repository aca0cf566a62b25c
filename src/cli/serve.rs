use std::{
    io::{self, Write},
    net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs},
    path::{self, Path, PathBuf},
    time::Duration,
};

use tracing::{error, info, level_filters::LevelFilter};

use super::{
    certs,
    failure::Failure,
    flags::{RegistryArgs, WarningArgs},
};
use crate::{
    Registry,
    server::{
        self, Limits, ServeError, Settings, limits,
        log::{Log, LogFormat},
        tls::{TlsFiles, TlsVersion},
    },
    terminal::printable,
};

const DEVELOPMENT_CERTIFICATES: &str = "certs";

/// Answer Karmada over HTTPS
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dragoman serve
  dragoman serve --bind-address :: --cert-dir /etc/dragoman/tls --profiles /etc/dragoman/profiles")]
pub(super) struct Args {
    /// The address on which to serve HTTPS. :: is every address, IPv6 and IPv4
    #[arg(long, env = "DRAGOMAN_BIND_ADDRESS", value_name = "IP", default_value = "127.0.0.1")]
    bind_address: IpAddr,
    /// The port on which to serve HTTPS
    #[arg(long, env = "DRAGOMAN_SECURE_PORT", value_name = "PORT", default_value_t = 8443)]
    secure_port: u16,
    /// Where to serve metrics and probes in plain HTTP: HOST:PORT, :PORT for all addresses, or 0 for nowhere
    #[arg(long, env = "DRAGOMAN_METRICS_BIND_ADDRESS", value_name = "ADDRESS", default_value = "127.0.0.1:8080", value_parser = metrics_address)]
    metrics_bind_address: MetricsAddress,
    /// The folder with tls.crt and tls.key. Without it, development certificates are made in ./certs
    #[arg(long, env = "DRAGOMAN_CERT_DIR", value_name = "DIR")]
    cert_dir: Option<PathBuf>,
    /// The oldest TLS version to accept
    #[arg(long, env = "DRAGOMAN_TLS_MIN_VERSION", value_name = "VERSION", default_value = "1.2")]
    tls_min_version: TlsVersion,
    /// Require a client certificate from this CA. Karmada sends none, so this needs a proxy in front
    #[arg(long, env = "DRAGOMAN_CLIENT_CA_FILE", value_name = "FILE")]
    client_ca_file: Option<PathBuf>,
    #[command(flatten)]
    registry: RegistryArgs,
    #[command(flatten)]
    warnings: WarningArgs,
    /// How often to look for new certificates and profiles
    #[arg(long, env = "DRAGOMAN_RELOAD_INTERVAL", value_name = "TIME", default_value = "1s", value_parser = limits::deadline)]
    reload_interval: Duration,
    /// How long to keep serving after SIGTERM, unready, before draining
    #[arg(long, env = "DRAGOMAN_SHUTDOWN_DELAY", value_name = "TIME", default_value = "0s", value_parser = limits::span)]
    shutdown_delay: Duration,
    /// The format of the log
    #[arg(long, env = "DRAGOMAN_LOGGING_FORMAT", value_name = "FORMAT", default_value = "text")]
    logging_format: LogFormat,
    /// The least severe level to log: error, warn or info
    #[arg(long, env = "DRAGOMAN_LOG_LEVEL", value_name = "LEVEL", default_value = "info")]
    log_level: LevelFilter,
    /// Log each ReviseReplica that changes a count
    #[arg(long, env = "DRAGOMAN_LOG_REVISIONS", value_parser = clap::builder::BoolishValueParser::new())]
    log_revisions: bool,
    #[command(flatten)]
    limits: Limits,
}

#[derive(Clone, Copy)]
struct MetricsAddress(Option<SocketAddr>);

fn metrics_address(text: &str) -> Result<MetricsAddress, String> {
    if text == "0" {
        return Ok(MetricsAddress(None));
    }
    let whole = if text.starts_with(':') { format!("[::]{text}") } else { text.to_owned() };
    let address = whole.to_socket_addrs().ok().and_then(|mut addresses| addresses.next());
    address
        .map(|address| MetricsAddress(Some(address)))
        .ok_or_else(|| "expected an address such as 127.0.0.1:8080".to_owned())
}

impl Args {
    pub fn run(self, registry: Registry) -> Result<(), Failure> {
        if self.limits.max_buffered_bytes < self.limits.max_body_bytes {
            return Err(Failure::Usage("--max-buffered-bytes must be at least --max-body-bytes".to_owned()));
        }
        let log = Log::start(self.logging_format, self.log_level);
        let development = self.cert_dir.is_none().then(|| Path::new(DEVELOPMENT_CERTIFICATES));
        if let Some(directory) = development.filter(|directory| certs::existing(directory).is_none()) {
            certs::write(directory, &[])?;
            info!(directory = DEVELOPMENT_CERTIFICATES, "Made development certificates");
        }
        let base = self.warnings.configure(self.registry.settings().configure(registry));
        let settings = Settings {
            address: SocketAddr::new(self.bind_address, self.secure_port),
            metrics_address: self.metrics_bind_address.0,
            tls: TlsFiles {
                directory: self.cert_dir.unwrap_or(DEVELOPMENT_CERTIFICATES.into()),
                client_ca: self.client_ca_file,
                min_version: self.tls_min_version,
            },
            profiles: self.registry.profiles,
            limits: self.limits,
            reload_interval: self.reload_interval,
            shutdown_delay: self.shutdown_delay,
            log_revisions: self.log_revisions,
            dropped_lines: log.dropped.clone(),
        };
        let served = server::serve(base, settings, |address| {
            if let Some(directory) = development {
                let _ = writeln!(io::stdout(), "Try it:\n{}", printable(curl_command(directory, address)));
            }
        });
        if let Err(error @ ServeError::Aborted) = &served {
            // No one may be reading stderr, and then a plain message would keep us from exiting.
            error!(%error, "Stopped");
            return Err(Failure::Logged);
        }
        Ok(served?)
    }
}

fn curl_command(certificates: &Path, address: SocketAddr) -> String {
    const REQUEST: &str = concat!(
        r#"{"apiVersion":"config.karmada.io/v1alpha1","kind":"ResourceInterpreterContext","request":{"uid":"1","operation":"InterpretReplica","#,
        r#""kind":{"group":"apps","version":"v1","kind":"Deployment"},"object":{"spec":{"replicas":3}}}}"#,
    );
    let authority = certificates.join(certs::CA_FILE);
    let authority = path::absolute(&authority).unwrap_or(authority).to_string_lossy().replace('\'', r"'\''");
    let port = address.port();
    // The certificate names localhost, whichever address we are on.
    let route = if address.ip() == Ipv4Addr::LOCALHOST || address.ip().is_unspecified() {
        String::new()
    } else {
        format!(" --connect-to '::{address}'")
    };
    format!("curl --noproxy localhost{route} --cacert '{authority}' https://localhost:{port}/interpret -d '{REQUEST}'")
}
