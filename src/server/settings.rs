//! What the server is started with, and why it may not start.

use std::{io, net::SocketAddr, path::PathBuf, time::Duration};

use super::{
    limits::Limits,
    log::DroppedLines,
    tls::{TlsError, TlsFiles},
};
use crate::input::Fault;

pub(crate) struct Settings {
    pub address: SocketAddr,
    pub metrics_address: Option<SocketAddr>,
    pub tls: TlsFiles,
    pub profiles: Vec<PathBuf>,
    pub limits: Limits,
    pub reload_interval: Duration,
    pub shutdown_delay: Duration,
    pub log_revisions: bool,
    pub dropped_lines: DroppedLines,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum ServeError {
    #[error(transparent)]
    Tls(#[from] TlsError),
    #[error(transparent)]
    Profile(#[from] Fault),
    #[error("cannot listen on {address}: {cause}; choose another with {flags}")]
    Bind { address: SocketAddr, flags: &'static str, cause: io::Error },
    #[error("cannot start: {0}")]
    Runtime(#[from] io::Error),
    #[error("cannot set up the metrics: {0}")]
    Metrics(#[from] prometheus::Error),
    #[error("stopped by a second signal, without draining")]
    Aborted,
}
