//! Refusals that have no envelope to go in.

use std::{net::SocketAddr, sync::Arc, time::Duration};

use axum::{
    Extension,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use tracing::warn;

use super::metrics::Metrics;
use crate::{Error, error::excerpt, protocol::Unreadable};

/// Why a request or a connection gets no answer in an envelope.
#[derive(Debug, thiserror::Error)]
pub(super) enum Rejection {
    #[error(transparent)]
    Unreadable(#[from] Unreadable),
    #[error("the body did not arrive whole")]
    BrokenBody,
    #[error("the Content-Type must be application/json")]
    MediaType,
    #[error("the body is larger than {0} bytes (--max-body-bytes)")]
    BodyTooLarge(usize),
    #[error("the requests in hand hold {0} bytes already (--max-buffered-bytes); try again")]
    Buffered(usize),
    #[error("{0} connections are open already (--max-connections); try again")]
    Connections(usize),
    #[error("too many large or costly requests are being answered; try again")]
    Busy,
    #[error("{}", Error::ShortOfCpu)]
    ShortOfCpu,
    #[error("the server panicked: this is a bug, and its log has the place")]
    Panicked,
    #[error("the TLS handshake took longer than {0:?} (--handshake-timeout)")]
    SlowHandshake(Duration),
    #[error("the TLS handshake failed: {0}")]
    Handshake(std::io::Error),
    #[error("the headers took longer than {0:?} (--header-timeout)")]
    SlowHeaders(Duration),
    #[error("the body took longer than {0:?} (--body-timeout)")]
    SlowBody(Duration),
    #[error("the answer was not read within {0:?} (--body-timeout)")]
    UnreadAnswer(Duration),
}

impl Rejection {
    /// Every value of the metric's `reason` label.
    pub const REASONS: [&str; 13] = [
        "unreadable",
        "media_type",
        "body_size",
        "buffered_bytes",
        "connections",
        "busy",
        "cpu",
        "panic",
        "handshake",
        "handshake_timeout",
        "header_timeout",
        "body_timeout",
        "answer_timeout",
    ];

    fn reason_and_status(&self) -> (&'static str, StatusCode) {
        match self {
            Self::Unreadable(_) | Self::BrokenBody => ("unreadable", StatusCode::BAD_REQUEST),
            Self::MediaType => ("media_type", StatusCode::UNSUPPORTED_MEDIA_TYPE),
            Self::BodyTooLarge(_) => ("body_size", StatusCode::PAYLOAD_TOO_LARGE),
            Self::Buffered(_) => ("buffered_bytes", StatusCode::SERVICE_UNAVAILABLE),
            Self::Connections(_) => ("connections", StatusCode::SERVICE_UNAVAILABLE),
            Self::Busy => ("busy", StatusCode::SERVICE_UNAVAILABLE),
            Self::ShortOfCpu => ("cpu", StatusCode::SERVICE_UNAVAILABLE),
            Self::Panicked => ("panic", StatusCode::INTERNAL_SERVER_ERROR),
            Self::Handshake(_) => ("handshake", StatusCode::BAD_REQUEST),
            Self::SlowHandshake(_) => ("handshake_timeout", StatusCode::REQUEST_TIMEOUT),
            Self::SlowHeaders(_) => ("header_timeout", StatusCode::REQUEST_TIMEOUT),
            Self::SlowBody(_) => ("body_timeout", StatusCode::REQUEST_TIMEOUT),
            Self::UnreadAnswer(_) => ("answer_timeout", StatusCode::REQUEST_TIMEOUT),
        }
    }

    /// An HTTP/1 connection cannot go on after such a body.
    pub fn may_leave_body_unread(&self) -> bool {
        !matches!(self, Self::Unreadable(_) | Self::Busy | Self::ShortOfCpu | Self::Panicked)
    }

    /// Counts and logs it.
    pub fn record(&self, metrics: &Metrics, peer: SocketAddr) {
        let (reason, _) = self.reason_and_status();
        metrics.rejections.with_label_values(&[reason]).inc();
        metrics.panics.inc_by(matches!(self, Self::Panicked).into());
        warn!(reason, %peer, cause = &*excerpt(&self.to_string(), 300), "Request rejected");
    }
}

/// The response carries its rejection as an extension, for the layer that records it.
impl IntoResponse for Rejection {
    fn into_response(self) -> Response {
        let ((_, status), text) = (self.reason_and_status(), format!("{self}\n"));
        // Karmada resends a request that is refused with this header.
        let retry = (status == StatusCode::SERVICE_UNAVAILABLE).then_some([(header::RETRY_AFTER, "1")]);
        (status, retry, Extension(Arc::new(self)), text).into_response()
    }
}
