use std::io;

use crate::{
    input::Fault,
    server::{ServeError, tls::TlsError},
    tools::fleet::{ApiError, SourceError, probe::ProbeError},
};

#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    #[error(transparent)]
    Fault(#[from] Fault),
    #[error(transparent)]
    Tls(#[from] TlsError),
    #[error(transparent)]
    Serve(#[from] ServeError),
    #[error(transparent)]
    Api(#[from] ApiError),
    #[error(transparent)]
    Source(#[from] SourceError),
    #[error("{0}; nothing was changed")]
    Probe(#[from] ProbeError),
    #[error("cannot make certificates: {0}")]
    Certificates(#[from] rcgen::Error),
    #[error("cannot write the result: {0}")]
    Output(#[from] io::Error),
    #[error("{0}")]
    Failed(String),
    #[error("no registration {0} is in force; check --name")]
    Unregistered(String),
    /// A write was not made. The lines of `way_out` follow the message.
    #[error("{cause}")]
    Refused { cause: String, way_out: String },
    /// The log has said what is wrong.
    #[error("see the log")]
    Logged,
    /// A mistake in the flags that the parser cannot see.
    #[error("{0}")]
    Usage(String),
}
