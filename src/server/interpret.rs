//! `POST /interpret`: reads a request, and answers it in the cheapest lane that it fits.

use std::{sync::Arc, time::Instant};

use axum::{
    Extension,
    extract::{FromRequest, Request, State},
};
use tracing::{info, warn};

use super::{
    activity::Peer,
    body::{Download, Upload},
    lanes::{AT_ONCE, PATIENCE},
    rejection::Rejection,
    shared::Shared,
};
use crate::{
    Error, Operation,
    cost::Allowance,
    error::excerpt,
    handler::{Answer, Question},
    protocol::{Action, Unreadable},
    rules::unreadable::Unread,
    webhook::{Exchange, Outcome},
};

/// How many unreadable fields are logged for one request, which may have one in each of hundreds of members.
const LOGGED_UNREAD_FIELDS: usize = 8;

pub(super) async fn interpret(
    State(shared): State<Arc<Shared>>,
    Extension(peer): Extension<Peer>,
    request: Request,
) -> Result<Download, Rejection> {
    let _in_flight = shared.metrics.in_flight();
    let mut upload = Upload::from_request(request, &shared).await?;
    let (shared, peer) = (&shared, &peer);

    let started = Instant::now();
    if upload.len() <= AT_ONCE.body
        && let Some(response) = respond(shared, upload.joined(), AT_ONCE.allowance, started)?
    {
        return Ok(upload.answered_with(response, peer));
    }
    if !upload.may_wait() {
        return Err(Rejection::Buffered(shared.limits.max_buffered_bytes));
    }
    let size = upload.len();
    for lane in shared.lanes.iter().filter(|lane| size <= lane.capacity.body) {
        let (shared, allowance) = (Arc::clone(shared), lane.capacity.allowance);
        let attempt = lane.run((started + PATIENCE).into(), move || {
            let response = respond(&shared, upload.joined(), allowance, started);
            (upload, response)
        });
        match attempt.await.ok_or(Rejection::Busy)? {
            (returned, Ok(None)) => upload = returned,
            (returned, Ok(Some(response))) => return Ok(returned.answered_with(response, peer)),
            (_, Err(unreadable)) => return Err(unreadable.into()),
        }
    }
    Err(Rejection::Busy)
}

/// The response's body. If the request needs more than `allowance` and a later lane allows more, this gives None, and
/// counts and logs nothing.
fn respond(
    shared: &Shared,
    request: &[u8],
    allowance: Allowance,
    started: Instant,
) -> Result<Option<Vec<u8>>, Unreadable> {
    shared.registry.get().exchange(request, shared.limits.parsing(), allowance, |mut exchange| {
        let needs_more = matches!(exchange.error(), Some(Error::Limit { .. })) && allowance != Allowance::FULL;
        (!needs_more).then(|| {
            let body = exchange.response_body();
            shared.metrics.observe(&exchange, started.elapsed());
            log(&exchange, shared.log_revisions);
            body
        })
    })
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
