//! `POST /interpret`: answers a cheap request at once, and any other in the pool.
//!
//! Only trying tells what a request costs. Handlers are pure, so one that runs out of its allowance starts again.

use std::{sync::Arc, time::Instant};

use axum::{
    Extension,
    extract::{FromRequest, Request, State},
};
use tracing::{info, warn};

use super::{
    activity::Peer,
    body::{Download, Upload},
    limits::SMALL_REQUEST,
    log::short,
    pool::{AT_ONCE, POOLED},
    rejection::Rejection,
    shared::Shared,
};
use crate::{
    Error, Operation,
    cost::{Allowance, Meter},
    error::excerpt,
    handler::{Answer, Question},
    protocol::Action,
    rules::unreadable::Unread,
    webhook::{Exchange, Outcome},
};

/// A larger body would run out of [`POOLED`] while it is parsed, which cannot be stopped halfway.
const POOLED_REQUEST: usize = 4 << 20;

/// How many unreadable fields are logged for one request, which may have one in each of hundreds of members.
const LOGGED_UNREAD_FIELDS: usize = 8;

pub(super) async fn interpret(
    State(shared): State<Arc<Shared>>,
    Extension(peer): Extension<Peer>,
    request: Request,
) -> Result<Download, Rejection> {
    let _in_flight = shared.metrics.in_flight();
    let mut upload = Upload::from_request(request, &shared).await?;

    let (arrived, size) = (Instant::now(), upload.len());
    if size <= SMALL_REQUEST
        && let Some(response) = respond(&shared, upload.joined(), AT_ONCE, arrived)?
    {
        return Ok(upload.answered_with(response, &peer));
    }
    if !upload.may_wait() {
        return Err(Rejection::Buffered(shared.limits.max_buffered_bytes));
    }
    let mut allowance = if size <= POOLED_REQUEST { POOLED } else { Allowance::FULL };
    loop {
        let in_pool = Arc::clone(&shared);
        let attempt = move || (respond(&in_pool, upload.joined(), allowance, arrived), upload);
        let (response, returned) = shared.pool.run(allowance, arrived, attempt).await?;
        match response? {
            Some(response) => return Ok(returned.answered_with(response, &peer)),
            None => (upload, allowance) = (returned, Allowance::FULL),
        }
    }
}

/// The response's body. If the request needs more than `allowance` and may have more, this gives None, and counts and
/// logs nothing.
fn respond(
    shared: &Shared,
    request: &[u8],
    allowance: Allowance,
    arrived: Instant,
) -> Result<Option<Vec<u8>>, Rejection> {
    let conclude = |mut exchange: Exchange<'_>| match exchange.error() {
        Some(Error::ShortOfCpu) => Err(Rejection::ShortOfCpu),
        Some(Error::Limit { .. }) if allowance != Allowance::FULL => Ok(None),
        _ => {
            let body = exchange.response_body();
            shared.metrics.observe(&exchange, arrived.elapsed());
            log(&exchange, shared.log_revisions);
            shared.verdicts.record(&exchange);
            Ok(Some(body))
        }
    };
    shared.registry.get().exchange(request, shared.limits.parsing(), Meter::since(arrived, allowance), conclude)?
}

/// Never logs a body: Retain carries Secrets.
fn log(exchange: &Exchange<'_>, log_revisions: bool) {
    let request = &exchange.request;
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
    if change.lacks_managed_fields {
        warn!(
            uid = short(request.uid),
            kind = kind(),
            object = short(&request.object_name()),
            remedy = "name the fields in the annotation dragoman/retain",
            "Karmada sent no managedFields, so retain-unowned and retain-managers keep nothing"
        );
    }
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
            template = change.template_count,
            share,
            "Replicas revised"
        );
    }
}
