//! Accepting connections, within their limit. `axum::serve` has no such limit, and no deadlines.

use std::{collections::HashMap, io, net::SocketAddr, sync::Arc, time::Duration};

use axum::Router;
use tokio::{
    net::{TcpListener, TcpStream},
    task::{self, AbortHandle, JoinSet},
    time::{Instant, sleep, sleep_until, timeout},
};
use tracing::warn;

use super::{
    activity::{Activity, Peer},
    connection::Connection,
    deadlines::QUIET,
    metrics::Counted,
    rejection::Rejection,
    routes,
    shared::{Phase, Shared},
};

/// How many connections beyond the limit are told so at a time, and how long each gets to ask.
const OVERFLOW: usize = 64;
const OVERFLOW_TIME: Duration = Duration::from_secs(2);

pub(super) struct Listener {
    shared: Arc<Shared>,
    is_secure: bool,
    routes: Router,
    connections: JoinSet<()>,
    /// Those of the connections that are within the limit.
    admitted: HashMap<task::Id, (Activity, AbortHandle)>,
}

impl Listener {
    pub fn secure(shared: &Arc<Shared>) -> Self {
        Self::new(shared, routes::webhook(shared), true)
    }

    pub fn plain(shared: &Arc<Shared>) -> Self {
        Self::new(shared, routes::metrics(shared), false)
    }

    fn new(shared: &Arc<Shared>, routes: Router, is_secure: bool) -> Self {
        Self { shared: Arc::clone(shared), is_secure, routes, connections: JoinSet::new(), admitted: HashMap::new() }
    }

    /// Accepts until the drain, and then waits for its connections. The plain listener never ends.
    pub async fn run(mut self, socket: TcpListener) {
        let mut phase = self.shared.phase.subscribe();
        loop {
            let accepted = tokio::select! {
                accepted = socket.accept() => accepted,
                _ = phase.wait_for(|phase| *phase == Phase::Draining), if self.is_secure => break,
            };
            match accepted {
                Ok((stream, address)) => self.take(stream, address).await,
                Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => {}
                // Out of descriptors or memory. To try again at once would only spin.
                Err(error) => {
                    self.shared.metrics.accept_errors.inc();
                    warn!(%error, "Cannot accept connections; pausing");
                    sleep(Duration::from_millis(250)).await;
                }
            }
        }

        // Serve the connections that are still in the kernel's queue, since their clients may have sent a request.
        if let Ok(socket) = socket.into_std() {
            let queued: Vec<_> = std::iter::from_fn(|| socket.accept().ok()).take(1024).collect();
            drop(socket);
            for (stream, address) in queued {
                if let Ok(stream) = stream.set_nonblocking(true).and_then(|()| TcpStream::from_std(stream)) {
                    self.take(stream, address).await;
                }
            }
        }
        while self.connections.join_next().await.is_some() {}
    }

    async fn take(&mut self, stream: TcpStream, address: SocketAddr) {
        let has_room = self.make_room().await;
        let (limit, activity) = (self.shared.limits.max_connections, Activity::new());
        let peer = Peer { address, activity: activity.clone() };
        if has_room {
            let task = self.connections.spawn(self.serving(stream, peer, self.routes.clone()));
            self.admitted.insert(task.id(), (activity, task));
        } else if self.connections.len() < limit + OVERFLOW {
            let refusing = self.serving(stream, peer, routes::overloaded(&self.shared));
            self.connections.spawn(async { timeout(OVERFLOW_TIME, refusing).await.unwrap_or_default() });
        } else {
            Rejection::Connections(limit).record(&self.shared.metrics, address);
        }
    }

    fn serving(&self, stream: TcpStream, peer: Peer, routes: Router) -> impl Future<Output = ()> + use<> {
        let connection = Connection { shared: Arc::clone(&self.shared), peer, routes, is_secure: self.is_secure };
        let open = Counted::new(&self.shared.metrics.connections);
        async move {
            connection.serve(stream).await;
            drop(open);
        }
    }

    /// Closes an idle connection if the limit is reached. Otherwise idle clients could lock Karmada out.
    async fn make_room(&mut self) -> bool {
        if self.has_room() {
            return true;
        }
        // One that was in use a moment ago may have its next request on the way.
        let Some((quiet_at, _)) = self.idlest() else { return false };
        sleep_until(quiet_at).await;
        if self.has_room() {
            return true;
        }
        let idlest = self.idlest().filter(|(quiet_at, _)| *quiet_at <= Instant::now());
        idlest.and_then(|(_, id)| self.admitted.remove(&id)).inspect(|(_, task)| task.abort()).is_some()
    }

    fn has_room(&mut self) -> bool {
        while let Some(ended) = self.connections.try_join_next_with_id() {
            self.admitted.remove(&ended.map_or_else(|failure| failure.id(), |(id, ())| id));
        }
        self.admitted.len() < self.shared.limits.max_connections
    }

    /// The idle connection that can be closed first without losing a request, and from when.
    fn idlest(&self) -> Option<(Instant, task::Id)> {
        let quiet_at = |activity: &Activity| {
            Some(activity.idle_since()? + if activity.is_over() { Duration::ZERO } else { QUIET })
        };
        let idle = self.admitted.iter().filter_map(|(id, (activity, _))| Some((quiet_at(activity)?, *id)));
        idle.min_by_key(|(quiet_at, _)| *quiet_at)
    }
}
