//! The pool for requests that are not cheap, which would otherwise hold up the threads that answer probes.

use std::{
    num::NonZero,
    panic::resume_unwind,
    sync::Arc,
    time::{Duration, Instant},
};

use tokio::{sync::Semaphore, task::spawn_blocking, time::timeout_at};

use super::{limits::PATIENCE, rejection::Rejection};
use crate::cost::{self, Allowance};

/// What a request may take on the thread that read it.
pub(super) const AT_ONCE: Allowance = Allowance { time: Duration::from_millis(2), memory: 4 << 20 };
/// What it may take in the pool, beside others. A Retain of two of etcd's largest objects fits.
pub(super) const POOLED: Allowance = Allowance { time: Duration::from_millis(250), memory: 32 << 20 };

/// The cores that we use. Three answer far more than a control plane asks, and the chart's memory limit holds three
/// pooled requests beside a full one.
pub(super) fn width() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get).min(3)
}

pub(super) struct Pool {
    places: Arc<Semaphore>,
    /// There is memory for only one request to take the full allowance. It has a place of its own, so that a profile's
    /// endless loop holds up no ordinary object.
    full_place: Arc<Semaphore>,
}

impl Pool {
    pub fn new(width: usize) -> Self {
        Self { places: Semaphore::new(width).into(), full_place: Semaphore::new(1).into() }
    }

    /// Runs `job` once there is room for its allowance.
    pub async fn run<T: Send + 'static>(
        &self,
        allowance: Allowance,
        arrived: Instant,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Rejection> {
        let is_full = allowance == Allowance::FULL;
        let places = Arc::clone(if is_full { &self.full_place } else { &self.places });
        let Ok(Ok(place)) = timeout_at((arrived + PATIENCE).into(), places.acquire_owned()).await else {
            return Err(Rejection::Busy);
        };
        let job = move || {
            // The job holds the place, since it runs to its end even if the client leaves.
            let (_place, outcome) = (place, job());
            if is_full {
                cost::give_freed_memory_back_now();
            }
            outcome
        };
        spawn_blocking(job)
            .await
            .map_err(|failure| failure.try_into_panic().map_or(Rejection::Busy, |panic| resume_unwind(panic)))
    }
}

#[cfg(test)]
mod tests {
    use std::{panic::AssertUnwindSafe, sync::Barrier};

    use futures_util::{FutureExt, future::join_all};

    use super::*;

    #[tokio::test]
    async fn a_panic_reaches_the_route_as_a_panic_and_frees_its_place() {
        let pool = Pool::new(1);
        assert!(AssertUnwindSafe(pool.run(POOLED, Instant::now(), || panic!())).catch_unwind().await.is_err());
        assert!(pool.run(POOLED, Instant::now(), || ()).await.is_ok());
    }

    #[tokio::test]
    async fn as_many_requests_as_it_is_wide_run_beside_a_full_one() {
        let (pool, all_at_work) = (Pool::new(2), Arc::new(Barrier::new(3)));
        let jobs = [Allowance::FULL, POOLED, POOLED].map(|allowance| {
            let all_at_work = Arc::clone(&all_at_work);
            pool.run(allowance, Instant::now(), move || all_at_work.wait())
        });
        assert!(join_all(jobs).await.iter().all(Result::is_ok));
    }
}
