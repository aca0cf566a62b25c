//! What one request may cost.
//!
//! Time is measured by this thread's CPU clock and the wall clock, and memory by the allocator's count for this thread.
//! Walking a document and evaluating CEL check both every few steps, so no rule has to.

use std::{
    cell::Cell,
    panic::{AssertUnwindSafe, catch_unwind},
    time::{Duration, Instant},
};

use rustix::time::{ClockId, clock_gettime};
use tikv_jemalloc_ctl::{
    Access, AsName, arenas, background_thread,
    thread::{ThreadLocal, allocatedp, deallocatedp},
};

use crate::{Error, Result, error::Limit};

/// A look at the clock takes as long as a few dozen steps.
const STEPS_BETWEEN_LOOKS: usize = 256;
const BYTES_PER_STEP: usize = 256;

/// How long after its arrival a request is given up. Karmada waits for ten seconds.
const DEADLINE: Duration = Duration::from_secs(9);

/// The time and the memory that a request may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Allowance {
    /// The time at work. A thread that waits for a core has not made its request any costlier.
    pub time: Duration,
    pub memory: usize,
}

impl Allowance {
    /// Enough for a copy of the densest object that etcd admits, and well within the ten seconds that Karmada waits.
    pub const FULL: Self = Self { time: Duration::from_secs(5), memory: 192 << 20 };
}

/// An allowance that is being spent, on the thread that started it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Meter {
    allowance: Allowance,
    arrived: Instant,
    worked_at_start: Duration,
    heap_at_start: i64,
}

#[derive(Clone, Copy)]
enum State {
    Unmetered,
    Running(Meter),
    Exceeded(Limit),
}

thread_local! {
    static STATE: Cell<State> = const { Cell::new(State::Unmetered) };
    static STEPS_TO_NEXT_LOOK: Cell<usize> = const { Cell::new(0) };
    static ALLOCATED_AND_FREED: Option<(ThreadLocal<u64>, ThreadLocal<u64>)> =
        allocatedp::read().ok().zip(deallocatedp::read().ok());
}

/// The bytes that this thread has allocated, less those that it has freed.
fn heap() -> i64 {
    ALLOCATED_AND_FREED
        .with(|counts| counts.map_or(0, |(allocated, freed)| allocated.get().wrapping_sub(freed.get()).cast_signed()))
}

/// Whether the program's allocator is the one that [`heap`] reads.
pub(crate) fn is_memory_counted() -> bool {
    let before = heap();
    let _held = std::hint::black_box(Box::new(0_u8));
    heap() > before
}

/// The time that this thread has spent on a core.
fn worked() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

/// jemalloc keeps freed memory for ten seconds, in which one costly request after another would add up.
pub(crate) fn give_freed_memory_back_soon() {
    keep_freed_memory_for(100);
    let _ = background_thread::write(true);
}

/// Returns freed memory to the system at once, for use after a costly request. jemalloc's background thread would do it
/// soon, but may not be scheduled while the cores are busy.
pub(crate) fn give_freed_memory_back_now() {
    keep_freed_memory_for(0);
    give_freed_memory_back_soon();
}

fn keep_freed_memory_for(milliseconds: isize) {
    let existing = (0..arenas::narenas::read().unwrap_or(0)).map(|number| format!("arena.{number}"));
    for arena in existing.chain(["arenas".to_owned()]) {
        // An arena that is not in use yet refuses, and later takes the setting of `arenas`.
        let _ = format!("{arena}.dirty_decay_ms\0").name().write(milliseconds);
    }
}

impl Meter {
    pub fn start(allowance: Allowance) -> Self {
        Self::since(Instant::now(), allowance)
    }

    /// For a request that may have had to wait.
    pub fn since(arrived: Instant, allowance: Allowance) -> Self {
        Self { allowance, arrived, worked_at_start: worked(), heap_at_start: heap() }
    }

    pub fn full() -> Self {
        Self::start(Allowance::FULL)
    }

    /// Runs `work` within the limits, and turns a panic into an error. The work must be pure: once a limit is reached,
    /// its reads find nothing, and whatever it then returns is discarded.
    pub fn run<T>(self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let outer = STATE.replace(State::Running(self));
        STEPS_TO_NEXT_LOOK.set(0);
        let result = catch_unwind(AssertUnwindSafe(work)).unwrap_or(Err(Error::Panicked));
        match STATE.replace(outer) {
            State::Exceeded(limit) => Err(Error::limit(limit, result.err())),
            State::Running(_) | State::Unmetered => result,
        }
    }

    fn exceeded_by(self, time: Duration, memory: usize) -> Option<Limit> {
        let held = usize::try_from(heap() - self.heap_at_start).unwrap_or(0);
        if held.saturating_add(memory) > self.allowance.memory {
            return Some(Limit::Memory(self.allowance.memory));
        }
        // The thread's clock is slow to read, and cannot be ahead of the wall clock.
        let elapsed = self.arrived.elapsed().saturating_add(time);
        if elapsed <= self.allowance.time {
            return None;
        }
        let worked = worked().saturating_sub(self.worked_at_start).saturating_add(time);
        match elapsed > DEADLINE {
            // No sound request takes half of the full allowance, so that one is at fault even on a busy node.
            true if worked < Allowance::FULL.time / 2 => Some(Limit::Deadline),
            is_late => (is_late || worked > self.allowance.time).then_some(Limit::Time(self.allowance.time)),
        }
    }
}

/// Whether the work may go on for one more small step.
#[inline]
pub(crate) fn step() -> bool {
    spend_bytes(0)
}

/// Whether the work may go on to read, or to copy, this many bytes.
#[inline]
pub(crate) fn spend_bytes(bytes: usize) -> bool {
    match STEPS_TO_NEXT_LOOK.get().checked_sub(1 + bytes / BYTES_PER_STEP) {
        Some(left) => {
            STEPS_TO_NEXT_LOOK.set(left);
            true
        }
        None => affords(Duration::ZERO, bytes),
    }
}

/// Whether there is enough left for something that cannot be stopped halfway.
pub(crate) fn affords(time: Duration, memory: usize) -> bool {
    let exceeded = match STATE.get() {
        State::Unmetered => None,
        State::Running(meter) => meter.exceeded_by(time, memory),
        State::Exceeded(limit) => Some(limit),
    };
    exceeded.into_iter().for_each(|limit| STATE.set(State::Exceeded(limit)));
    STEPS_TO_NEXT_LOOK.set(if exceeded.is_none() { STEPS_BETWEEN_LOOKS } else { 0 });
    exceeded.is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    const MEBIBYTE: Allowance = Allowance { memory: 1 << 20, ..Allowance::FULL };

    #[test]
    fn what_is_held_counts_and_what_is_freed_does_not() {
        let blocks = || std::iter::repeat_with(|| vec![1_u8; 1000]).take_while(|_| step()).take(10_000);
        assert_eq!(Meter::start(MEBIBYTE).run(|| Ok(blocks().count())).unwrap(), 10_000);
        let mut held = Vec::new();
        let hold = || {
            held.extend(blocks());
            Ok(())
        };
        let error = Meter::start(MEBIBYTE).run(hold).unwrap_err();
        assert!(error.to_string().contains("1 MiB of memory") && held.len() < 1500, "{error}");
    }

    #[test]
    fn endless_work_ends_and_the_next_is_not_blamed_for_it() {
        let brief = Meter::start(Allowance { time: Duration::from_millis(1), ..Allowance::FULL });
        let error = brief.run(|| Ok(std::iter::repeat(()).take_while(|()| step()).count())).unwrap_err();
        assert!(error.to_string().contains("1ms"), "{error}");
        assert!(step() && Meter::full().run(|| Ok(step())).unwrap());
    }

    #[test]
    fn a_panic_on_what_was_cut_short_is_reported_as_the_limit() {
        let error = Meter::start(MEBIBYTE).run(|| Ok(spend_bytes(2 << 20).then_some(1).unwrap())).unwrap_err();
        assert!(matches!(error, Error::Limit { .. }), "{error}");
    }

    #[test]
    fn a_request_that_is_late_for_want_of_a_core_is_not_blamed() {
        let late = Meter::since(Instant::now() - DEADLINE, Allowance::FULL);
        assert!(matches!(late.run(|| Ok(step())), Err(Error::ShortOfCpu)));
    }

    #[test]
    fn a_thread_that_was_kept_waiting_has_spent_nothing() {
        let brief = Meter::start(Allowance { time: Duration::from_millis(20), ..Allowance::FULL });
        std::thread::sleep(Duration::from_millis(40));
        assert!(brief.run(|| Ok(step())).unwrap());
    }
}
