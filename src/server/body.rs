//! Reading a request's body within the limits.

use std::{mem, sync::Arc};

use axum::{
    RequestExt,
    body::{Body, Bytes, HttpBody},
    extract::{FromRequest, Request},
    http::{HeaderMap, HeaderValue, Version, header},
    response::{IntoResponse, Response},
};
use http_body_util::{BodyExt, LengthLimitError};
use tokio::{sync::OwnedSemaphorePermit, time::timeout};

use super::{
    activity::{Peer, UnreadAnswer},
    limits::{Reservation, SMALL_REQUEST},
    rejection::Rejection,
    shared::Shared,
};

/// A body as it arrives. A large one is held in pieces of equal size until it is answered. Hundreds of growing buffers
/// would fragment the heap, to many times `--max-buffered-bytes`.
pub(super) struct Upload {
    full_pieces: Vec<Vec<u8>>,
    last_piece: Vec<u8>,
    reservation: Reservation,
    _turn: Option<OwnedSemaphorePermit>,
}

/// A response, which counts against the budget until it is sent.
pub(super) struct Download {
    bytes: Vec<u8>,
    _reservation: Reservation,
    _unread: UnreadAnswer,
}

impl FromRequest<Arc<Shared>> for Upload {
    type Rejection = Rejection;

    async fn from_request(request: Request, shared: &Arc<Shared>) -> Result<Self, Rejection> {
        if !is_json(request.headers()) {
            return Err(Rejection::MediaType);
        }
        let declared = usize::try_from(request.body().size_hint().lower()).unwrap_or(usize::MAX);
        if declared > shared.limits.max_body_bytes {
            return Err(Rejection::BodyTooLarge(shared.limits.max_body_bytes));
        }
        // Karmada uses HTTP/2 only on loopback. An unread body would hold up the other requests of such a connection.
        let may_wait = declared > SMALL_REQUEST && request.version() < Version::HTTP_2;
        let turn = if may_wait { shared.buffered.turn(declared).await } else { None };
        let (deadline, reading) =
            (shared.limits.body_timeout, Self::read(shared, request.into_limited_body(), declared));
        let upload = timeout(deadline, reading).await.map_err(|_| Rejection::SlowBody(deadline))??;
        Ok(Self { _turn: turn, ..upload })
    }
}

fn is_json(headers: &HeaderMap) -> bool {
    let Some(content_type) = headers.get(header::CONTENT_TYPE) else { return true };
    let media_type = content_type.to_str().unwrap_or_default().split(';').next().unwrap_or_default().trim();
    // The second is what curl sends unless it is told otherwise.
    ["application/json", "application/x-www-form-urlencoded"]
        .iter()
        .any(|accepted| media_type.eq_ignore_ascii_case(accepted))
}

impl Upload {
    async fn read(shared: &Shared, mut body: Body, declared: usize) -> Result<Self, Rejection> {
        let too_large = Rejection::BodyTooLarge(shared.limits.max_body_bytes);
        let no_room = Rejection::Buffered(shared.limits.max_buffered_bytes);
        if !shared.buffered.has_room_for(declared) {
            return Err(no_room);
        }
        // Bytes count as they arrive. If a Content-Length reserved them, a few idle clients could take the whole
        // budget.
        let mut upload = Self {
            full_pieces: Vec::new(),
            last_piece: Vec::with_capacity(declared.min(SMALL_REQUEST)),
            reservation: shared.buffered.reservation(),
            _turn: None,
        };
        while let Some(frame) = body.frame().await {
            let data = match frame.map_err(axum::Error::into_inner) {
                Ok(frame) => frame.into_data().unwrap_or_default(),
                Err(error) if error.is::<LengthLimitError>() => return Err(too_large),
                Err(_) => return Err(Rejection::BrokenBody),
            };
            if !upload.reservation.grow(data.len(), declared) {
                return Err(no_room);
            }
            upload.append(&data);
        }
        Ok(upload)
    }

    pub fn len(&self) -> usize {
        self.full_pieces.len() * SMALL_REQUEST + self.last_piece.len()
    }

    pub fn may_wait(&self) -> bool {
        self.reservation.may_wait()
    }

    fn append(&mut self, mut data: &[u8]) {
        while let Some((fits, rest @ [_, ..])) = data.split_at_checked(SMALL_REQUEST - self.last_piece.len()) {
            self.last_piece.extend_from_slice(fits);
            self.full_pieces.push(mem::replace(&mut self.last_piece, Vec::with_capacity(SMALL_REQUEST)));
            data = rest;
        }
        self.last_piece.extend_from_slice(data);
    }

    /// The whole body. A large one's pieces are copied into one buffer.
    pub fn joined(&mut self) -> &[u8] {
        if !self.full_pieces.is_empty() {
            self.full_pieces.push(mem::take(&mut self.last_piece));
            self.last_piece = mem::take(&mut self.full_pieces).concat();
        }
        &self.last_piece
    }

    /// Frees the body, and hands its place in the budget to the response.
    pub fn answered_with(mut self, bytes: Vec<u8>, peer: &Peer) -> Download {
        self.reservation.resize(bytes.len());
        Download { bytes, _reservation: self.reservation, _unread: peer.activity.answer() }
    }
}

impl IntoResponse for Download {
    fn into_response(self) -> Response {
        ([(header::CONTENT_TYPE, HeaderValue::from_static("application/json"))], Bytes::from_owner(self))
            .into_response()
    }
}

impl AsRef<[u8]> for Download {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}
