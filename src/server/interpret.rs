//! `POST /interpret`: reading the body within the limits, and answering where it stalls no one.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use axum::{
    body::{Body, HttpBody},
    extract::{Request, State},
    http::{HeaderMap, HeaderValue, header},
    response::Response,
};
use bytes::Bytes;
use http_body_util::BodyExt;
use tokio::time::timeout;
use tracing::{info, warn};

use super::{
    Shared,
    limits::{Reservation, SMALL_REQUEST},
    routes::Rejection,
};
use crate::{
    Operation,
    error::excerpt,
    handler::{Answer, Question},
    profile::cel::cost,
    protocol::{Action, Unreadable},
    webhook::{Exchange, Outcome},
};

/// A request takes one, and one more for each 256 KiB up to five. So one huge request is decoded at
/// a time, which bounds the memory, and there is room beside it.
pub(super) const SLOW_LANE_PERMITS: usize = 8;
/// Shorter than Karmada's patience, so that it hears a 503 and tries again.
const SLOW_LANE_WAIT: Duration = Duration::from_secs(3);
/// The CEL loop steps that may run on the server's own threads: about a millisecond.
const QUICK_STEPS: u64 = 2_000;

/// Bytes that count against the budget for as long as they are held.
struct Buffer {
    bytes: Vec<u8>,
    reservation: Reservation,
}

impl AsRef<[u8]> for Buffer {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

pub(super) async fn interpret(State(shared): State<Arc<Shared>>, request: Request) -> Response {
    let _in_flight = shared.metrics.in_flight();
    match answer(&shared, request).await {
        Ok(buffer) => {
            let mut response = Response::new(Body::from(Bytes::from_owner(buffer)));
            response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static("application/json"));
            response
        }
        Err(rejection) => rejection.respond(&shared),
    }
}

async fn answer(shared: &Arc<Shared>, request: Request) -> Result<Buffer, Rejection> {
    if !is_json(request.headers()) {
        return Err(Rejection::MediaType);
    }
    let deadline = shared.limits.body_timeout;
    let mut buffer =
        timeout(deadline, read(shared, request.into_body())).await.map_err(|_| Rejection::SlowBody(deadline))??;

    let started = Instant::now();
    if buffer.bytes.len() <= SMALL_REQUEST && respond(shared, &mut buffer, QUICK_STEPS, started)? {
        return Ok(buffer);
    }
    // Handlers are pure, so one that turned out to be costly can simply start again elsewhere.
    let weight = u32::try_from(buffer.bytes.len() >> 18).map_or(5, |quarters| (1 + quarters).min(5));
    let permits = timeout(SLOW_LANE_WAIT, Arc::clone(&shared.slow_lane).acquire_many_owned(weight))
        .await
        .map_err(|_| Rejection::Busy)?;
    let shared = Arc::clone(shared);
    let work = tokio::task::spawn_blocking(move || {
        let _permits = permits;
        respond(&shared, &mut buffer, cost::FULL_ALLOWANCE, started).map(|_| buffer)
    });
    Ok(work.await.map_err(|_| Rejection::Busy)??)
}

fn is_json(headers: &HeaderMap) -> bool {
    let Some(content_type) = headers.get(header::CONTENT_TYPE) else { return true };
    let media_type = content_type.to_str().unwrap_or_default().split(';').next().unwrap_or_default().trim();
    // The second is what curl sends unless it is told otherwise.
    ["application/json", "application/x-www-form-urlencoded"]
        .iter()
        .any(|accepted| media_type.eq_ignore_ascii_case(accepted))
}

async fn read(shared: &Shared, mut body: Body) -> Result<Buffer, Rejection> {
    let too_large = Rejection::BodyTooLarge(shared.limits.max_body_bytes);
    let no_room = Rejection::Buffered(shared.limits.max_buffered_bytes);
    let declared = usize::try_from(body.size_hint().lower()).unwrap_or(usize::MAX);
    if declared > shared.limits.max_body_bytes {
        return Err(too_large);
    }
    if !shared.buffered.has_room_for(declared) {
        return Err(no_room);
    }
    // Bytes count as they arrive. A mere declaration takes nothing, or a few idle clients could take it all.
    let mut buffer =
        Buffer { bytes: Vec::with_capacity(declared.min(SMALL_REQUEST)), reservation: shared.buffered.reservation() };
    while let Some(frame) = body.frame().await {
        let Ok(data) = frame.map_err(|_| Rejection::BrokenBody)?.into_data() else { continue };
        if buffer.bytes.len() + data.len() > shared.limits.max_body_bytes {
            return Err(too_large);
        }
        if !buffer.reservation.grow(data.len(), declared) {
            return Err(no_room);
        }
        // Once a body has proved to be large, growing by steps would only leave holes in the heap.
        if buffer.bytes.len() + data.len() > buffer.bytes.capacity() {
            let _ = buffer.bytes.try_reserve_exact(declared.saturating_sub(buffer.bytes.len()));
        }
        buffer.bytes.extend_from_slice(&data);
    }
    Ok(buffer)
}

/// Replaces the request in `buffer` with its response. Says false, and does nothing, if that takes
/// more than `steps` and there are more to be had.
fn respond(shared: &Shared, buffer: &mut Buffer, steps: u64, started: Instant) -> Result<bool, Unreadable> {
    let conclude = |exchange: Exchange<'_>| {
        (!cost::is_exhausted() || steps == cost::FULL_ALLOWANCE).then(|| {
            let body = exchange.response_body();
            shared.metrics.observe(&exchange, started.elapsed());
            log(&exchange, shared.log_revisions);
            body
        })
    };
    let Some(body) =
        cost::within(steps, || shared.registry.get().exchange(&buffer.bytes, shared.limits.parsing(), conclude))?
    else {
        return Ok(false);
    };
    buffer.reservation.resize(body.len());
    buffer.bytes = body;
    Ok(true)
}

/// Never logs a body: Retain carries Secrets.
fn log(exchange: &Exchange<'_>, log_revisions: bool) {
    let request = &exchange.request;
    let short = |text: &str| excerpt(text, 320).into_owned();
    let kind = || short(request.gvk().map(|gvk| gvk.kind).unwrap_or_default());
    if let Some(error) = exchange.error() {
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
    if log_revisions
        && exchange.action == Some(Action::Interpret(Operation::ReviseReplica))
        && matches!(&exchange.outcome, Outcome::Answered(Ok(Answer::Patch(patch))) if !patch.is_empty())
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
