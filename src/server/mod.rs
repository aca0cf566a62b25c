//! Listeners, TLS, limits, metrics and shutdown. Nothing here knows any kind.

mod activity;
mod body;
mod connection;
mod deadlines;
mod interpret;
pub(crate) mod limits;
mod listener;
pub(crate) mod log;
mod metrics;
mod pool;
mod rejection;
mod reload;
mod routes;
mod settings;
mod shared;
mod socket;
pub(crate) mod tls;
mod verdicts;

use std::{net::SocketAddr, sync::Arc, time::Duration};

use tokio::{
    net::TcpListener,
    signal::unix::{SignalKind, signal},
    sync::watch,
};
use tracing::{info, warn};

use self::{
    limits::Budget,
    listener::Listener,
    metrics::Metrics,
    pool::Pool,
    rejection::Rejection,
    reload::Reloader,
    shared::{Phase, Shared, Swappable},
    verdicts::VerdictLog,
};
pub(crate) use self::{
    limits::Limits,
    settings::{ServeError, Settings},
};
use crate::{Registry, cost};

/// With the manifests' five seconds of delay, this ends within Kubernetes' grace period of thirty.
const DRAIN_LIMIT: Duration = Duration::from_secs(20);

/// CEL and the JSON parser recurse.
const STACK_SIZE: usize = 8 << 20;

/// Serves until a signal says to stop. `listening` is told the HTTPS address, once both listeners are bound.
pub(crate) fn serve(base: Registry, settings: Settings, listening: impl FnOnce(SocketAddr)) -> Result<(), ServeError> {
    let metrics = Metrics::new(&Rejection::REASONS)?;
    // Whatever can be wrong in a file fails before anything is bound.
    let (reloader, registry, tls) = Reloader::start(base, &settings, &metrics)?;
    let shared = Arc::new(Shared {
        registry: Swappable::new(registry),
        tls: Swappable::new(tls),
        limits: settings.limits,
        buffered: Budget::new(&settings.limits),
        pool: Pool::new(pool::width()),
        metrics,
        phase: watch::Sender::new(Phase::Serving),
        log_revisions: settings.log_revisions,
        verdicts: VerdictLog::new(settings.dropped_lines.clone()),
        dropped_lines: settings.dropped_lines.clone(),
    });

    if !cost::is_memory_counted() {
        warn!(remedy = "make dragoman::Allocator the #[global_allocator]", "A request's memory is not limited");
    }
    cost::give_freed_memory_back_soon();
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(pool::width())
        .max_blocking_threads(pool::width() + 1)
        .thread_stack_size(STACK_SIZE)
        .enable_all()
        .build()?;
    let result = runtime.block_on(run(shared, reloader, &settings, listening));
    runtime.shutdown_background();
    result
}

async fn run(
    shared: Arc<Shared>,
    reloader: Reloader,
    settings: &Settings,
    listening: impl FnOnce(SocketAddr),
) -> Result<(), ServeError> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let mut next_signal = async || tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} };

    let secure = bind(settings.address, "--bind-address or --secure-port")?;
    let address = secure.local_addr()?;
    let mut metrics_address = None;
    if let Some(wanted) = settings.metrics_address {
        let plain = bind(wanted, "--metrics-bind-address")?;
        metrics_address = Some(plain.local_addr()?.to_string());
        // Probes and scrapes go on to the very end, so no one waits for this listener.
        tokio::spawn(Listener::plain(&shared).run(plain));
    }
    let webhook = tokio::spawn(Listener::secure(&shared).run(secure));
    reloader.spawn(Arc::clone(&shared), settings.reload_interval)?;
    info!(%address, metrics = metrics_address, kinds = shared.registry.get().handlers().len(), "Listening");
    listening(address);

    next_signal().await;
    let stop = async {
        info!(delay = ?settings.shutdown_delay, "Shutting down");
        shared.phase.send_replace(Phase::Unready);
        tokio::time::sleep(settings.shutdown_delay).await;
        shared.phase.send_replace(Phase::Draining);
        if tokio::time::timeout(DRAIN_LIMIT, webhook).await.is_err() {
            warn!(limit = ?DRAIN_LIMIT, "Connections were still open at the end of the drain");
        }
    };
    tokio::select! {
        () = stop => Ok(()),
        () = next_signal() => Err(ServeError::Aborted),
    }
}

fn bind(address: SocketAddr, flags: &'static str) -> Result<TcpListener, ServeError> {
    socket::listen(address).and_then(TcpListener::from_std).map_err(|cause| ServeError::Bind { address, flags, cause })
}
