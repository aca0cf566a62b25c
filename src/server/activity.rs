//! What a connection is waiting for, and since when.
//!
//! hyper's own header timer also runs while a connection is idle. It would close connections that Karmada is keeping
//! alive, and a request that is sent at that moment would fail.

use std::{
    io,
    net::SocketAddr,
    pin::Pin,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    task::{Context, Poll},
};

use tokio::{
    io::{AsyncRead, AsyncWrite, BufReader, ReadBuf},
    net::TcpStream,
    time::Instant,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Awaiting {
    FirstRequest,
    NextRequest,
    /// Some bytes of an HTTP/1 request have come.
    RestOfHeaders,
}

#[derive(Clone)]
pub(super) struct Activity(Arc<Mutex<State>>);

struct State {
    requests: usize,
    waiting: Awaiting,
    since: Instant,
    /// Its last answer has been sent.
    is_over: bool,
    /// When each answer that the client has yet to read was ready, from the oldest.
    unread: Vec<Instant>,
}

/// A request in hand, until this is dropped.
pub(super) struct InHand(Activity);

/// An answer on its way, until this is dropped.
pub(super) struct UnreadAnswer(Activity, Instant);

/// The other end of a request's connection.
#[derive(Clone)]
pub(super) struct Peer {
    pub address: SocketAddr,
    pub activity: Activity,
}

impl Activity {
    pub fn new() -> Self {
        Self(Arc::new(Mutex::new(State {
            requests: 0,
            waiting: Awaiting::FirstRequest,
            since: Instant::now(),
            is_over: false,
            unread: Vec::new(),
        })))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// None while a request is being read or answered, since that has deadlines of its own.
    pub fn waiting(&self) -> Option<(Awaiting, Instant)> {
        let state = self.state();
        (state.requests == 0).then_some((state.waiting, state.since))
    }

    /// None while any part of a request or of an answer is on its way.
    pub fn idle_since(&self) -> Option<Instant> {
        let (waiting, since) = self.waiting()?;
        (waiting != Awaiting::RestOfHeaders && self.unread_since().is_none()).then_some(since)
    }

    /// Whatever still comes is only discarded, so from now on it counts as idle.
    pub fn end(&self) {
        self.start(Awaiting::NextRequest);
        self.state().is_over = true;
    }

    pub fn is_over(&self) -> bool {
        self.state().is_over
    }

    pub fn start(&self, waiting: Awaiting) {
        let mut state = self.state();
        (state.waiting, state.since) = (waiting, Instant::now());
    }

    pub fn request(&self) -> InHand {
        self.state().requests += 1;
        InHand(self.clone())
    }

    pub fn answer(&self) -> UnreadAnswer {
        let (mut state, now) = (self.state(), Instant::now());
        state.unread.push(now);
        UnreadAnswer(self.clone(), now)
    }

    pub fn unread_since(&self) -> Option<Instant> {
        self.state().unread.first().copied()
    }

    fn bytes_came(&self) {
        if self.waiting().is_some_and(|(waiting, _)| waiting != Awaiting::RestOfHeaders) && !self.is_over() {
            self.start(Awaiting::RestOfHeaders);
        }
    }
}

impl Drop for InHand {
    fn drop(&mut self) {
        self.0.start(Awaiting::NextRequest);
        self.0.state().requests -= 1;
    }
}

impl Drop for UnreadAnswer {
    fn drop(&mut self) {
        let unread = &mut self.0.state().unread;
        if let Some(position) = unread.iter().position(|since| *since == self.1) {
            unread.remove(position);
        }
    }
}

/// A socket that tells its connection's activity when bytes come.
pub(super) struct Watched {
    pub stream: BufReader<TcpStream>,
    pub activity: Activity,
    /// In HTTP/2, bytes that arrive may be a PING and not the start of a request.
    pub bytes_start_requests: bool,
}

impl AsyncRead for Watched {
    fn poll_read(mut self: Pin<&mut Self>, cx: &mut Context<'_>, buffer: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        let before = buffer.filled().len();
        let polled = Pin::new(&mut self.stream).poll_read(cx, buffer);
        if self.bytes_start_requests && buffer.filled().len() > before {
            self.activity.bytes_came();
        }
        polled
    }
}

impl AsyncWrite for Watched {
    fn poll_write(mut self: Pin<&mut Self>, cx: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write(cx, bytes)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        slices: &[io::IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write_vectored(cx, slices)
    }

    fn is_write_vectored(&self) -> bool {
        self.stream.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(cx)
    }
}
