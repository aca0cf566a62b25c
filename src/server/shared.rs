use std::sync::{Arc, PoisonError, RwLock};

use tokio::sync::watch;

use super::{
    limits::{Budget, Limits},
    log::DroppedLines,
    metrics::Metrics,
    pool::Pool,
    verdicts::VerdictLog,
};
use crate::Registry;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Phase {
    Serving,
    /// Still answering, while traffic is routed away.
    Unready,
    Draining,
}

/// What every connection shares.
pub(super) struct Shared {
    pub registry: Swappable<Registry>,
    pub tls: Swappable<rustls::ServerConfig>,
    pub limits: Limits,
    pub buffered: Arc<Budget>,
    pub pool: Pool,
    pub metrics: Metrics,
    pub phase: watch::Sender<Phase>,
    pub log_revisions: bool,
    pub verdicts: VerdictLog,
    pub dropped_lines: DroppedLines,
}

impl Shared {
    pub fn phase(&self) -> Phase {
        *self.phase.borrow()
    }
}

/// A value that a reload replaces, while its users finish with the one that they took.
pub(super) struct Swappable<T>(RwLock<Arc<T>>);

impl<T> Swappable<T> {
    pub fn new(value: T) -> Self {
        Self(RwLock::new(Arc::new(value)))
    }

    pub fn get(&self) -> Arc<T> {
        Arc::clone(&self.0.read().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn set(&self, value: T) {
        *self.0.write().unwrap_or_else(PoisonError::into_inner) = Arc::new(value);
    }
}
