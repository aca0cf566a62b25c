//! The routes of both listeners.

use std::sync::Arc;

use hyper::{
    Method, Request, StatusCode,
    body::Incoming,
    header::{ALLOW, HeaderValue},
};

use serde_json::Value;

use super::{
    activity::Peer,
    interpret::interpret,
    rejection::Rejection,
    reply::{Reply, reply, text},
    shared::{Phase, Shared},
};

use crate::Handler;

/// What a connection is answered with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Routes {
    Webhook,
    Metrics,
    /// The connection is beyond `--max-connections`, so it gets one 503 and is closed.
    Overloaded,
}

impl Routes {
    pub async fn answer(self, shared: &Arc<Shared>, peer: &Peer, request: Request<Incoming>) -> Reply {
        let method = request.method().clone();
        let page = match (self, request.uri().path()) {
            (Self::Overloaded, _) => {
                Rejection::Connections(shared.limits.max_connections).respond(shared, peer.address)
            }
            (Self::Webhook, "/interpret") if method == Method::POST => interpret(shared, peer, request).await,
            (Self::Webhook, "/interpret") => takes_only("POST", "/interpret"),
            (_, path @ ("/healthz" | "/readyz"))
            | (Self::Metrics, path @ "/metrics")
            | (Self::Webhook, path @ "/kinds")
                if !matches!(method, Method::GET | Method::HEAD) =>
            {
                takes_only("GET,HEAD", path)
            }
            (_, "/readyz") if *shared.phase.borrow() != Phase::Serving => {
                text(StatusCode::SERVICE_UNAVAILABLE, "shutting down\n")
            }
            (_, "/healthz" | "/readyz") => text(StatusCode::OK, "ok\n"),
            (Self::Metrics, "/metrics") => metrics(shared),
            (Self::Webhook, "/kinds") => kinds(shared),
            (Self::Webhook, _) => not_found("/interpret, /kinds"),
            (Self::Metrics, _) => not_found("/metrics"),
        };
        if method == Method::HEAD { page.map(|_| Default::default()) } else { page }
    }
}

fn takes_only(methods: &'static str, path: &str) -> Reply {
    let mut refusal = text(StatusCode::METHOD_NOT_ALLOWED, format!("{path} takes {methods}\n"));
    refusal.headers_mut().insert(ALLOW, HeaderValue::from_static(methods));
    refusal
}

fn not_found(own_route: &str) -> Reply {
    text(StatusCode::NOT_FOUND, format!("no such route; this port has {own_route}, /healthz and /readyz\n"))
}

fn kinds(shared: &Shared) -> Reply {
    let offers: Value = shared.registry.get().handlers().into_iter().map(Handler::offer).collect();
    reply(StatusCode::OK, "application/json", offers.to_string())
}

fn metrics(shared: &Shared) -> Reply {
    shared.metrics.note_dropped_lines(&shared.dropped_lines);
    match shared.metrics.render() {
        Ok(page) => reply(StatusCode::OK, prometheus::TEXT_FORMAT, page),
        Err(error) => text(StatusCode::INTERNAL_SERVER_ERROR, error.to_string()),
    }
}
