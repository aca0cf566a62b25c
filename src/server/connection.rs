//! One connection: its handshake, its deadlines, and closing it without losing a request.

use std::{
    convert::Infallible,
    io,
    pin::{Pin, pin},
    sync::Arc,
};

use axum::{Router, http::Request, response::Response};
use hyper::{
    body::Incoming,
    server::conn::{http1, http2},
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioExecutor, TokioIo},
    service::TowerToHyperService,
};
use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader},
    net::TcpStream,
    time::{Instant, sleep_until, timeout},
};
use tokio_rustls::TlsAcceptor;

use super::{
    activity::{Awaiting, Peer, Watched},
    deadlines::{CLOSING, End, QUIET, Situation, Step},
    rejection::Rejection,
    shared::{Phase, Shared},
};

/// What a connection may buffer outside the budget, for headers and for data not yet read.
const CONNECTION_BUFFER: u32 = 64 << 10;
const TLS_RECORD: usize = 17 << 10;

pub(super) struct Connection {
    pub shared: Arc<Shared>,
    pub peer: Peer,
    pub routes: Router,
    pub is_secure: bool,
}

impl Connection {
    pub async fn serve(self, stream: TcpStream) {
        let _ = stream.set_nodelay(true);
        let activity = &self.peer.activity;
        // rustls would ask the kernel for 4 KiB at a time.
        let stream = BufReader::with_capacity(TLS_RECORD, stream);
        let stream = Watched { stream, activity: activity.clone(), bytes_start_requests: true };
        if !self.is_secure {
            return self.http1(stream).await;
        }
        let deadline = self.shared.limits.handshake_timeout;
        match timeout(deadline, TlsAcceptor::from(self.shared.tls.get()).accept(stream)).await {
            Ok(Ok(mut stream)) => {
                let (socket, session) = stream.get_mut();
                if session.alpn_protocol() == Some(b"h2") {
                    socket.bytes_start_requests = false;
                    activity.start(Awaiting::FirstRequest);
                    return self.http2(stream).await;
                }
                // A request's first bytes may have come with the handshake's last.
                let has_bytes = !session.wants_read() || !socket.stream.buffer().is_empty();
                activity.start(if has_bytes { Awaiting::RestOfHeaders } else { Awaiting::FirstRequest });
                self.http1(stream).await;
            }
            // A load balancer's health check connects and leaves, which is not worth a warning.
            Ok(Err(error)) if matches!(error.kind(), io::ErrorKind::UnexpectedEof | io::ErrorKind::ConnectionReset) => {
            }
            Ok(Err(error)) => Rejection::Handshake(error).record(&self.shared.metrics, self.peer.address),
            Err(_) => Rejection::SlowHandshake(deadline).record(&self.shared.metrics, self.peer.address),
        }
    }

    fn service(
        &self,
    ) -> impl Service<Request<Incoming>, Response = Response, Error = Infallible, Future: Send + 'static> + use<> {
        let routes = TowerToHyperService::new(self.routes.clone());
        let peer = self.peer.clone();
        service_fn(move |mut request: Request<Incoming>| {
            request.extensions_mut().insert(peer.clone());
            let (in_hand, answering) = (peer.activity.request(), routes.call(request));
            async move {
                let _in_hand = in_hand;
                answering.await
            }
        })
    }

    async fn http1(&self, mut stream: impl AsyncRead + AsyncWrite + Unpin + Send) {
        let end = {
            let mut builder = http1::Builder::new();
            builder.max_buf_size(CONNECTION_BUFFER as usize).header_read_timeout(None);
            let connection = pin!(builder.serve_connection(TokioIo::new(&mut stream), self.service()));
            self.drive(connection, http1::Connection::graceful_shutdown, false).await
        };
        self.peer.activity.end();
        let farewell = async {
            if end == End::SlowHeaders {
                let rejection = Rejection::SlowHeaders(self.shared.limits.header_timeout);
                rejection.record(&self.shared.metrics, self.peer.address);
                stream
                    .write_all(
                        format!("HTTP/1.1 408 Request Timeout\r\nconnection: close\r\n\r\n{rejection}\n").as_bytes(),
                    )
                    .await?;
                return stream.shutdown().await;
            }
            // To close on unread data resets the connection, and a client that is still sending would never see its
            // refusal.
            let mut discarded = vec![0; 16 << 10];
            while timeout(QUIET, stream.read(&mut discarded)).await?? > 0 {}
            Ok(())
        };
        let _ = timeout(CLOSING, farewell).await;
    }

    async fn http2(&self, stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static) {
        let mut builder = http2::Builder::new(TokioExecutor::new());
        builder.initial_connection_window_size(2 * CONNECTION_BUFFER).initial_stream_window_size(2 * CONNECTION_BUFFER);
        builder.max_send_buf_size(CONNECTION_BUFFER as usize).max_concurrent_streams(32);
        let connection = pin!(builder.serve_connection(TokioIo::new(stream), self.service()));
        self.drive(connection, http2::Connection::graceful_shutdown, true).await;
    }

    /// Runs the connection until it ends or outwaits a deadline. `close` asks it to end politely.
    async fn drive<C: Future>(&self, mut connection: Pin<&mut C>, close: fn(Pin<&mut C>), is_http2: bool) -> End {
        let (activity, mut phase) = (&self.peer.activity, self.shared.phase.subscribe());
        let mut is_closing = false;
        loop {
            let is_draining = self.is_secure && *phase.borrow_and_update() == Phase::Draining;
            let situation = Situation {
                is_http2,
                is_draining,
                is_closing,
                waiting: activity.waiting(),
                unread_since: activity.unread_since(),
            };
            let wake = match situation.next_step(Instant::now(), &self.shared.limits) {
                Step::WaitUntil(wake) => wake,
                Step::End(End::UnreadAnswer) => {
                    Rejection::UnreadAnswer(self.shared.limits.body_timeout)
                        .record(&self.shared.metrics, self.peer.address);
                    return End::UnreadAnswer;
                }
                Step::End(end) => return end,
                Step::Close => {
                    close(connection.as_mut());
                    activity.start(Awaiting::NextRequest);
                    is_closing = true;
                    continue;
                }
            };
            tokio::select! {
                biased;
                _ = connection.as_mut() => return End::Closed,
                () = sleep_until(wake) => {}
                _ = phase.changed() => {}
            }
        }
    }
}
