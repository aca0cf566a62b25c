//! Accepting connections, within their limit.

use std::{io, net::SocketAddr, sync::Arc, time::Duration};

use axum::Router;
use tokio::{
    net::{TcpListener, TcpStream},
    sync::Semaphore,
    time::{sleep, timeout},
};
use tracing::warn;

use super::{
    connection::Connection,
    metrics::Counted,
    rejection::Rejection,
    routes,
    shared::{Phase, Shared},
};

/// How many connections beyond the limit are told so at a time, and how long each gets to ask.
const OVERFLOW: u32 = 64;
const OVERFLOW_TIME: Duration = Duration::from_secs(2);

pub(super) struct Listener {
    socket: TcpListener,
    acceptor: Acceptor,
}

struct Acceptor {
    shared: Arc<Shared>,
    is_secure: bool,
    routes: Router,
    places: Arc<Semaphore>,
    overflow: Arc<Semaphore>,
}

impl Listener {
    pub fn secure(socket: TcpListener, shared: &Arc<Shared>) -> Self {
        Self::new(socket, shared, true)
    }

    pub fn plain(socket: TcpListener, shared: &Arc<Shared>) -> Self {
        Self::new(socket, shared, false)
    }

    fn new(socket: TcpListener, shared: &Arc<Shared>, is_secure: bool) -> Self {
        let (places, overflow) = (Semaphore::new(shared.limits.max_connections), Semaphore::new(OVERFLOW as usize));
        let routes = if is_secure { routes::webhook(shared) } else { routes::metrics(shared) };
        let acceptor = Acceptor {
            shared: Arc::clone(shared),
            is_secure,
            routes,
            places: places.into(),
            overflow: overflow.into(),
        };
        Self { socket, acceptor }
    }

    /// Accepts until the drain, and then waits for its connections. The plain listener never ends.
    pub async fn run(self) {
        let Self { socket, acceptor } = self;
        let mut phase = acceptor.shared.phase.subscribe();
        loop {
            let accepted = tokio::select! {
                accepted = socket.accept() => accepted,
                _ = phase.wait_for(|phase| *phase == Phase::Draining), if acceptor.is_secure => break,
            };
            match accepted {
                Ok((stream, peer)) => acceptor.take(stream, peer),
                Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => {}
                // Out of descriptors or memory. To try again at once would only spin.
                Err(error) => {
                    acceptor.shared.metrics.accept_errors.inc();
                    warn!(%error, "Cannot accept connections; pausing");
                    sleep(Duration::from_millis(250)).await;
                }
            }
        }

        // Serve the connections that are still in the kernel's queue, since their clients may have sent a request.
        if let Ok(socket) = socket.into_std() {
            let queued: Vec<_> = std::iter::from_fn(|| socket.accept().ok()).take(1024).collect();
            drop(socket);
            for (stream, peer) in queued {
                if let Ok(stream) = stream.set_nonblocking(true).and_then(|()| TcpStream::from_std(stream)) {
                    acceptor.take(stream, peer);
                }
            }
        }
        let all = u32::try_from(acceptor.shared.limits.max_connections).unwrap_or(u32::MAX);
        let _ = acceptor.places.acquire_many(all).await;
    }
}

impl Acceptor {
    fn take(&self, stream: TcpStream, peer: SocketAddr) {
        let connection =
            |routes| Connection { shared: Arc::clone(&self.shared), peer, routes, is_secure: self.is_secure };
        let open = Counted::new(&self.shared.metrics.connections);
        if let Ok(place) = Arc::clone(&self.places).try_acquire_owned() {
            let connection = connection(self.routes.clone());
            tokio::spawn(async move {
                connection.serve(stream).await;
                drop((place, open));
            });
        } else if let Ok(place) = Arc::clone(&self.overflow).try_acquire_owned() {
            let connection = connection(routes::overloaded(&self.shared));
            tokio::spawn(async move {
                let _ = timeout(OVERFLOW_TIME, connection.serve(stream)).await;
                drop((place, open));
            });
        } else {
            Rejection::Connections(self.shared.limits.max_connections).record(&self.shared.metrics, peer);
        }
    }
}
