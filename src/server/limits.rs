//! What one request, and all of them together, may take.

use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use clap::builder::RangedU64ValueParser;
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::timeout,
};

use crate::json::ParseLimits;

#[derive(Clone, Copy, Debug, clap::Args)]
#[command(next_help_heading = "Limits")]
pub(crate) struct Limits {
    /// The largest request body. Retain carries two objects, and AggregateStatus every cluster's status
    #[arg(long, env = "DRAGOMAN_MAX_BODY_BYTES", value_name = "SIZE", default_value = "16MiB", value_parser = size)]
    pub max_body_bytes: usize,
    /// The most bytes held for all requests and responses together
    #[arg(long, env = "DRAGOMAN_MAX_BUFFERED_BYTES", value_name = "SIZE", default_value = "64MiB", value_parser = size)]
    pub max_buffered_bytes: usize,
    /// The deepest nesting of a request's JSON
    #[arg(long, env = "DRAGOMAN_MAX_NESTING", value_name = "LEVELS", default_value_t = ParseLimits::default().nesting, value_parser = within(4, 127))]
    pub max_nesting: usize,
    /// The most values in a request's JSON
    #[arg(long, env = "DRAGOMAN_MAX_JSON_VALUES", value_name = "COUNT", default_value_t = ParseLimits::default().values, value_parser = within(16, 1 << 31))]
    pub max_json_values: usize,
    /// The most open connections on each listener
    #[arg(long, env = "DRAGOMAN_MAX_CONNECTIONS", value_name = "COUNT", default_value_t = 512, value_parser = within(1, 1 << 20))]
    pub max_connections: usize,
    /// The time for a TLS handshake
    #[arg(long, env = "DRAGOMAN_HANDSHAKE_TIMEOUT", value_name = "TIME", default_value = "5s", value_parser = deadline)]
    pub handshake_timeout: Duration,
    /// The time for a request's headers
    #[arg(long, env = "DRAGOMAN_HEADER_TIMEOUT", value_name = "TIME", default_value = "10s", value_parser = deadline)]
    pub header_timeout: Duration,
    /// The time for a request's body to arrive, and for its answer to be read
    #[arg(long, env = "DRAGOMAN_BODY_TIMEOUT", value_name = "TIME", default_value = "10s", value_parser = deadline)]
    pub body_timeout: Duration,
    /// How long an unused connection stays open. Above Karmada's 90s, so that the client closes first
    #[arg(long, env = "DRAGOMAN_IDLE_TIMEOUT", value_name = "TIME", default_value = "2m", value_parser = deadline)]
    pub idle_timeout: Duration,
}

fn size(text: &str) -> Result<usize, String> {
    let bytes = text.parse::<bytesize::ByteSize>().ok().and_then(|size| usize::try_from(size.as_u64()).ok());
    bytes
        .filter(|bytes| (1..=1 << 40).contains(bytes))
        .ok_or_else(|| "expected a size such as 65536 or 16MiB".to_owned())
}

fn within(least: u64, most: u64) -> RangedU64ValueParser<usize> {
    (least..=most).into()
}

/// A span such as `500ms`, up to a day. A plain number is seconds.
pub(crate) fn span(text: &str) -> Result<Duration, String> {
    let span = text.parse().map(Duration::from_secs).or_else(|_| humantime::parse_duration(text)).ok();
    span.filter(|span| span.as_secs() <= 86_400)
        .ok_or_else(|| "expected a time such as 500ms or 10s, of at most a day".to_owned())
}

pub(crate) fn deadline(text: &str) -> Result<Duration, String> {
    Some(span(text)?).filter(|span| !span.is_zero()).ok_or_else(|| "expected a time above zero".to_owned())
}

impl Limits {
    pub(super) fn parsing(&self) -> ParseLimits {
        ParseLimits { nesting: self.max_nesting, values: self.max_json_values }
    }
}

/// A request up to this size is answered at once, and takes about a millisecond at most.
pub(super) const SMALL_REQUEST: usize = 128 << 10;

/// How long a request may wait for its turn. It is shorter than Karmada's timeout, so that Karmada gets a 503 and tries
/// again.
pub(super) const PATIENCE: Duration = Duration::from_secs(3);

/// The bytes buffered over all requests.
pub(super) struct Budget {
    used: AtomicUsize,
    limit: usize,
    /// Large and costly requests leave an eighth free, so that they cannot shut the others out.
    limit_for_large: usize,
    /// One permit for each KiB that large requests may announce before the next has to wait.
    turns: Arc<Semaphore>,
}

/// Bytes taken from the budget, until this is dropped.
pub(super) struct Reservation {
    budget: Arc<Budget>,
    bytes: usize,
}

impl Budget {
    pub fn new(limits: &Limits) -> Arc<Self> {
        let limit = limits.max_buffered_bytes;
        let limit_for_large = (limit - limit / 8).max(limits.max_body_bytes);
        let turns = Semaphore::new(announceable(limit_for_large) >> 10).into();
        Arc::new(Self { used: AtomicUsize::new(0), limit, limit_for_large, turns })
    }

    /// Lets large requests start in the order of their arrival, since one that is turned away may be unlucky until
    /// Karmada gives up. Clients that announce a body and send none can only delay the others, which then go on without
    /// a turn.
    pub async fn turn(&self, size: usize) -> Option<OwnedSemaphorePermit> {
        let permits = u32::try_from(size.min(announceable(self.limit_for_large)) >> 10).ok()?;
        timeout(PATIENCE, Arc::clone(&self.turns).acquire_many_owned(permits)).await.ok()?.ok()
    }

    pub fn reservation(self: &Arc<Self>) -> Reservation {
        Reservation { budget: Arc::clone(self), bytes: 0 }
    }

    fn limit_for(&self, request_size: usize) -> usize {
        if request_size <= SMALL_REQUEST { self.limit } else { self.limit_for_large }
    }

    /// Whether a request of this size may start now. Large ones all need the same room, a quarter of what they may use.
    /// Otherwise the smaller of them would take each gap, and the largest would be turned away until Karmada gave up.
    pub fn has_room_for(&self, size: usize) -> bool {
        let room = if size <= SMALL_REQUEST {
            size
        } else {
            size.max(self.limit_for_large - announceable(self.limit_for_large))
        };
        self.used.load(Ordering::Relaxed).saturating_add(room) <= self.limit_for(size)
    }
}

/// The part of their limit that large requests may fill before no more of them start.
fn announceable(limit_for_large: usize) -> usize {
    limit_for_large / 4 * 3
}

impl Reservation {
    /// Takes `more` for a request of at least `request_size`, if the budget has it.
    #[must_use]
    pub fn grow(&mut self, more: usize, request_size: usize) -> bool {
        let limit = self.budget.limit_for(request_size.max(self.bytes + more));
        let fits = |used: usize| used.checked_add(more).filter(|used| *used <= limit);
        let is_taken = self.budget.used.fetch_update(Ordering::Relaxed, Ordering::Relaxed, fits).is_ok();
        self.bytes += if is_taken { more } else { 0 };
        is_taken
    }

    /// Whether its request may wait for the pool. A small request that turns out to be costly may not wait in the part of
    /// the budget that is reserved for cheap ones.
    pub fn may_wait(&self) -> bool {
        self.bytes > SMALL_REQUEST || self.budget.used.load(Ordering::Relaxed) <= self.budget.limit_for_large
    }

    /// Holds `bytes` from now on, room or not: they are a response that has been made already.
    pub fn resize(&mut self, bytes: usize) {
        self.budget.used.fetch_add(bytes, Ordering::Relaxed);
        self.budget.used.fetch_sub(std::mem::replace(&mut self.bytes, bytes), Ordering::Relaxed);
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.resize(0);
    }
}
