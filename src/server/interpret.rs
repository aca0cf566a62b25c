//! `POST /interpret`: answering each request where it stalls no one.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use axum::{
    body::Body,
    extract::{Request, State},
    http::{HeaderMap, HeaderValue, header},
    response::Response,
};
use bytes::Bytes;
use tokio::time::timeout;
use tracing::{info, warn};

use super::{
    body::{Download, Upload},
    limits::SMALL_REQUEST,
    rejection::Rejection,
    shared::Shared,
};
use crate::{
    Error, Operation,
    error::excerpt,
    handler::{Answer, Question},
    profile::cel::cost,
    protocol::{Action, Unreadable},
    rules::unreadable::Unread,
    webhook::{Exchange, Outcome},
};

/// A request takes one, and one more for each 256 KiB up to five. So one huge request is decoded at
/// a time, which bounds the memory, and there is room beside it.
pub(super) const SLOW_LANE_PERMITS: usize = 8;
/// The allocator keeps each thread's largest heap, so these must be few.
pub(super) const SLOW_LANE_THREADS: usize = 2;
/// Shorter than Karmada's patience, so that it hears a 503 and tries again.
const SLOW_LANE_WAIT: Duration = Duration::from_secs(3);
/// The CEL loop steps that may run on the server's own threads: about a millisecond.
const QUICK_STEPS: u64 = 2_000;
/// One request may have a fault in each of hundreds of members.
const LOGGED_UNREAD_FIELDS: usize = 8;

pub(super) async fn interpret(State(shared): State<Arc<Shared>>, request: Request) -> Response {
    let _in_flight = shared.metrics.in_flight();
    match answer(&shared, request).await {
        Ok(download) => {
            let mut response = Response::new(Body::from(Bytes::from_owner(download)));
            response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static("application/json"));
            response
        }
        Err(rejection) => rejection.respond(&shared),
    }
}

async fn answer(shared: &Arc<Shared>, request: Request) -> Result<Download, Rejection> {
    if !is_json(request.headers()) {
        return Err(Rejection::MediaType);
    }
    let deadline = shared.limits.body_timeout;
    let mut upload = timeout(deadline, Upload::read(shared, request.into_body()))
        .await
        .map_err(|_| Rejection::SlowBody(deadline))??;

    let started = Instant::now();
    if upload.len() <= SMALL_REQUEST
        && let Some(response) = respond(shared, upload.joined(), QUICK_STEPS, started)?
    {
        return Ok(upload.answered_with(response));
    }
    // Handlers are pure, so one that turned out to be costly can simply start again elsewhere.
    let weight = u32::try_from(upload.len() >> 18).map_or(5, |quarters| (1 + quarters).min(5));
    let permits = timeout(SLOW_LANE_WAIT, Arc::clone(&shared.slow_lane).acquire_many_owned(weight))
        .await
        .map_err(|_| Rejection::Busy)?;
    let shared = Arc::clone(shared);
    let work = tokio::task::spawn_blocking(move || {
        let _permits = permits;
        let response = respond(&shared, upload.joined(), cost::FULL_ALLOWANCE, started)?;
        Ok(upload.answered_with(response.ok_or(Rejection::Busy)?))
    });
    work.await.map_err(|_| Rejection::Busy)?
}

fn is_json(headers: &HeaderMap) -> bool {
    let Some(content_type) = headers.get(header::CONTENT_TYPE) else { return true };
    let media_type = content_type.to_str().unwrap_or_default().split(';').next().unwrap_or_default().trim();
    // The second is what curl sends unless it is told otherwise.
    ["application/json", "application/x-www-form-urlencoded"]
        .iter()
        .any(|accepted| media_type.eq_ignore_ascii_case(accepted))
}

/// The response's body. None, with nothing counted or logged, if it takes more than `steps` and
/// there are more to be had.
fn respond(shared: &Shared, request: &[u8], steps: u64, started: Instant) -> Result<Option<Vec<u8>>, Unreadable> {
    let conclude = |exchange: Exchange<'_>| {
        (!cost::is_exhausted() || steps == cost::FULL_ALLOWANCE).then(|| {
            let body = exchange.response_body();
            shared.metrics.observe(&exchange, started.elapsed());
            log(&exchange, shared.log_revisions);
            body
        })
    };
    cost::within(steps, || shared.registry.get().exchange(request, shared.limits.parsing(), conclude))
}

/// Never logs a body: Retain carries Secrets.
fn log(exchange: &Exchange<'_>, log_revisions: bool) {
    let request = &exchange.request;
    let short = |text: &str| excerpt(text, 320).into_owned();
    let kind = || short(request.gvk().map(|gvk| gvk.kind).unwrap_or_default());
    if let Some(Error::SharesNotAssigned) = exchange.error() {
        info!(
            uid = short(request.uid),
            kind = kind(),
            object = short(&request.object_name()),
            "Shares not assigned yet"
        );
    } else if let Some(error) = exchange.error() {
        let operation = exchange.action.map(Action::as_str);
        warn!(
            uid = short(request.uid),
            kind = kind(),
            object = short(&request.object_name()),
            operation,
            cause = &*excerpt(&error.to_string(), 600),
            "Request failed"
        );
    }
    let Outcome::Answered(Ok(Answer::Patch(change))) = &exchange.outcome else { return };
    for Unread { cluster, cause } in change.unread.iter().take(LOGGED_UNREAD_FIELDS) {
        warn!(
            uid = short(request.uid),
            kind = kind(),
            object = short(&request.object_name()),
            cluster = short(cluster),
            cause = &*excerpt(cause, 600),
            "A member's field is unreadable, and counts as not reported"
        );
    }
    if log_revisions
        && exchange.action == Some(Action::Interpret(Operation::ReviseReplica))
        && !change.operations.is_empty()
        && let Ok(Question::ReviseReplica(share)) = request.question(Operation::ReviseReplica)
    {
        info!(
            uid = short(request.uid),
            kind = kind(),
            object = short(&request.object_name()),
            template = exchange.template_count(),
            share,
            "Replicas revised"
        );
    }
}
