//! The routes of both listeners, and refusals that have no envelope to go in.

use std::{sync::Arc, time::Duration};

use axum::{
    Router,
    extract::State,
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
    routing::{get, post},
};
use tracing::warn;

use super::{Phase, Shared, interpret::interpret};
use crate::{error::excerpt, protocol::Unreadable};

pub(super) fn secure(shared: &Arc<Shared>) -> Router {
    let interpret = post(interpret).fallback(async || (StatusCode::METHOD_NOT_ALLOWED, "/interpret takes POST\n"));
    with_probes(Router::new().route("/interpret", interpret), "/interpret", shared)
}

pub(super) fn plain(shared: &Arc<Shared>) -> Router {
    with_probes(Router::new().route("/metrics", get(metrics)), "/metrics", shared)
}

/// For connections beyond the limit.
pub(super) fn overloaded(shared: &Arc<Shared>) -> Router {
    let refuse = async |State(shared): State<Arc<Shared>>| {
        Rejection::Connections(shared.limits.max_connections).respond(&shared)
    };
    Router::new().fallback(refuse).with_state(Arc::clone(shared))
}

fn with_probes(router: Router<Arc<Shared>>, own_route: &'static str, shared: &Arc<Shared>) -> Router {
    router
        .route("/healthz", get(async || "ok\n"))
        .route("/readyz", get(ready))
        .fallback(move || async move {
            (StatusCode::NOT_FOUND, format!("no such route; this port has {own_route}, /healthz and /readyz\n"))
        })
        .with_state(Arc::clone(shared))
}

async fn ready(State(shared): State<Arc<Shared>>) -> (StatusCode, &'static str) {
    match *shared.phase.borrow() {
        Phase::Serving => (StatusCode::OK, "ok\n"),
        Phase::Unready | Phase::Draining => (StatusCode::SERVICE_UNAVAILABLE, "shutting down\n"),
    }
}

async fn metrics(State(shared): State<Arc<Shared>>) -> Response {
    match shared.metrics.render() {
        Ok(text) => ([(header::CONTENT_TYPE, prometheus::TEXT_FORMAT)], text).into_response(),
        Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response(),
    }
}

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
    #[error("the TLS handshake took longer than {0:?} (--handshake-timeout)")]
    SlowHandshake(Duration),
    #[error("the TLS handshake failed: {0}")]
    Handshake(std::io::Error),
    #[error("the headers took longer than {0:?} (--header-timeout)")]
    SlowHeaders(Duration),
    #[error("the body took longer than {0:?} (--body-timeout)")]
    SlowBody(Duration),
}

impl Rejection {
    /// Every value of the metric's `reason` label.
    pub const REASONS: [&str; 10] = [
        "unreadable",
        "media_type",
        "body_size",
        "buffered_bytes",
        "connections",
        "busy",
        "handshake",
        "handshake_timeout",
        "header_timeout",
        "body_timeout",
    ];

    fn reason_and_status(&self) -> (&'static str, StatusCode) {
        match self {
            Self::Unreadable(_) | Self::BrokenBody => ("unreadable", StatusCode::BAD_REQUEST),
            Self::MediaType => ("media_type", StatusCode::UNSUPPORTED_MEDIA_TYPE),
            Self::BodyTooLarge(_) => ("body_size", StatusCode::PAYLOAD_TOO_LARGE),
            Self::Buffered(_) => ("buffered_bytes", StatusCode::SERVICE_UNAVAILABLE),
            Self::Connections(_) => ("connections", StatusCode::SERVICE_UNAVAILABLE),
            Self::Busy => ("busy", StatusCode::SERVICE_UNAVAILABLE),
            Self::Handshake(_) => ("handshake", StatusCode::BAD_REQUEST),
            Self::SlowHandshake(_) => ("handshake_timeout", StatusCode::REQUEST_TIMEOUT),
            Self::SlowHeaders(_) => ("header_timeout", StatusCode::REQUEST_TIMEOUT),
            Self::SlowBody(_) => ("body_timeout", StatusCode::REQUEST_TIMEOUT),
        }
    }

    /// Counts and logs it.
    pub fn record(&self, shared: &Shared) {
        let (reason, _) = self.reason_and_status();
        shared.metrics.rejections.with_label_values(&[reason]).inc();
        warn!(reason, cause = &*excerpt(&self.to_string(), 300), "Request rejected");
    }

    pub fn respond(self, shared: &Shared) -> Response {
        self.record(shared);
        let (_, status) = self.reason_and_status();
        let mut response = (status, format!("{self}\n")).into_response();
        // Karmada resends a request that is refused with this header.
        if status == StatusCode::SERVICE_UNAVAILABLE {
            response.headers_mut().insert(header::RETRY_AFTER, HeaderValue::from_static("1"));
        }
        response
    }
}
