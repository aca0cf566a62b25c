//! The lanes in which requests are answered, so that a cheap request never waits behind a costly one.
//!
//! Handlers are pure, so a request that turns out to cost more than one lane allows simply starts again in the next.

use std::{
    io,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, mpsc},
    thread,
    time::Duration,
};

use tokio::{
    sync::{Semaphore, oneshot},
    time::{Instant, timeout_at},
};

use super::limits::SMALL_REQUEST;
use crate::cost::{self, Allowance};

/// CEL and the JSON parser recurse.
pub(super) const STACK_SIZE: usize = 8 << 20;

/// How long a request may wait for its turn, in all lanes together. It is shorter than Karmada's timeout, so that
/// Karmada gets a 503 and tries again.
pub(super) const PATIENCE: Duration = Duration::from_secs(3);

/// What a lane takes on.
#[derive(Clone, Copy)]
pub(super) struct Capacity {
    pub body: usize,
    pub allowance: Allowance,
}

/// The first lane. It runs on the threads that also answer probes, so it must be brief.
pub(super) const AT_ONCE: Capacity =
    Capacity { body: SMALL_REQUEST, allowance: Allowance { time: Duration::from_millis(2), memory: 4 << 20 } };
/// Objects that are merely large. A Retain holds two of etcd's largest.
const LARGE: Capacity =
    Capacity { body: 4 << 20, allowance: Allowance { time: Duration::from_millis(100), memory: 32 << 20 } };
const COSTLY: Capacity = Capacity { body: usize::MAX, allowance: Allowance::FULL };

/// A thread that answers one request at a time. It is always the same thread, since the allocator keeps each thread's
/// freed memory for a while.
pub(super) struct Lane {
    pub capacity: Capacity,
    turn: Arc<Semaphore>,
    jobs: mpsc::Sender<Box<dyn FnOnce() + Send>>,
}

impl Lane {
    /// The lanes after [`AT_ONCE`], in order.
    pub fn start_all() -> io::Result<[Self; 2]> {
        Ok([Self::start("large", LARGE)?, Self::start("costly", COSTLY)?])
    }

    fn start(name: &str, capacity: Capacity) -> io::Result<Self> {
        let (jobs, queue) = mpsc::channel::<Box<dyn FnOnce() + Send>>();
        let work = move || {
            for job in queue {
                drop(catch_unwind(AssertUnwindSafe(job)));
                if capacity.allowance == Allowance::FULL {
                    cost::give_freed_memory_back_now();
                }
            }
        };
        thread::Builder::new().name(name.to_owned()).stack_size(STACK_SIZE).spawn(work)?;
        Ok(Self { capacity, turn: Arc::new(Semaphore::new(1)), jobs })
    }

    /// Gives nothing if the job's turn has not come by `deadline`.
    pub async fn run<T: Send + 'static>(
        &self,
        deadline: Instant,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Option<T> {
        let turn = timeout_at(deadline, Arc::clone(&self.turn).acquire_owned()).await.ok()?;
        let (done, result) = oneshot::channel();
        // The job holds the permit, since it runs to its end even if the client leaves.
        self.jobs.send(Box::new(move || drop((done.send(job()), turn)))).ok()?;
        result.await.ok()
    }
}
