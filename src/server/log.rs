//! A log that never holds up a request: lines go through a queue, and what repeats or does not fit is dropped.

use std::{
    collections::HashMap,
    fmt,
    hash::{DefaultHasher, Hash, Hasher},
    io::{self, Write},
    panic,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicUsize, Ordering},
        mpsc,
    },
    thread,
    time::{Duration, Instant},
};

use tracing::{Event, Level, Subscriber, error, field::Field, level_filters::LevelFilter};
use tracing_appender::non_blocking::{ErrorCounter, NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::{
    layer::{Context, Layer, SubscriberExt},
    util::SubscriberInitExt,
};

use crate::{error::excerpt, terminal::escaped};

/// A line has about 2 KB at most.
const QUEUED_LINES: usize = 2048;
/// How long the last lines get at exit.
const FLUSH_TIME: Duration = Duration::from_secs(1);

/// The same warning is logged this often in each window.
const REPEATS: usize = 10;
const WINDOW: Duration = Duration::from_secs(10);
/// A window ends early once it has this many different warnings.
const REMEMBERED: usize = 4096;

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum LogFormat {
    Text,
    Json,
}

/// The running log. Dropping it writes what is queued, if anyone is reading.
pub(crate) struct Log {
    pub dropped: DroppedLines,
    writer: Option<WorkerGuard>,
}

/// How many lines were not written.
#[derive(Clone)]
pub(crate) struct DroppedLines {
    unread: ErrorCounter,
    repeated: Arc<AtomicUsize>,
    verdicts: Arc<AtomicUsize>,
}

impl Log {
    pub fn start(format: LogFormat, level: LevelFilter) -> Self {
        let queue = NonBlockingBuilder::default().lossy(true).buffered_lines_limit(QUEUED_LINES).thread_name("log");
        let (lines, writer) = queue.finish(Escaping(io::stderr()));
        let dropped =
            DroppedLines { unread: lines.error_counter(), repeated: Arc::default(), verdicts: Arc::default() };
        let repeats =
            Repeats { window: Mutex::new((Instant::now(), HashMap::new())), dropped: Arc::clone(&dropped.repeated) };
        // The libraries' own debug logs could quote a request.
        let log = tracing_subscriber::fmt()
            .with_writer(lines)
            .with_max_level(level.min(LevelFilter::INFO))
            .with_target(false)
            .log_internal_errors(false);
        // A program that embeds us may have set up its own log, and then keeps it.
        let _ = match format {
            LogFormat::Text => log.finish().with(repeats).try_init(),
            LogFormat::Json => log.json().flatten_event(true).finish().with(repeats).try_init(),
        };
        // A panic's message could quote a request too.
        panic::set_hook(Box::new(|panic| error!(at = panic.location().map(ToString::to_string), "Panicked")));
        Self { dropped, writer: Some(writer) }
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        // Flush on another thread, under a deadline. If its queue is full, the writer says so on stdout, which may be
        // as blocked as stderr is.
        let (flushing, flushed) = mpsc::channel::<()>();
        let writer = self.writer.take();
        let _ = thread::Builder::new().spawn(move || drop((writer, flushing)));
        let _ = flushed.recv_timeout(FLUSH_TIME);
    }
}

impl DroppedLines {
    pub fn by_reason(&self) -> [(&'static str, usize); 3] {
        [
            ("unread", self.unread.dropped_lines()),
            ("repeated", self.repeated.load(Ordering::Relaxed)),
            ("unhealthy", self.verdicts.load(Ordering::Relaxed)),
        ]
    }

    pub(super) fn count_verdict(&self) {
        self.verdicts.fetch_add(1, Ordering::Relaxed);
    }
}

/// A name from a request, cut to a little more than the longest that Kubernetes allows with its namespace.
pub(super) fn short(name: &str) -> String {
    excerpt(name, 320).into_owned()
}

/// Escapes the controls that a request has brought into a line. Each write is one whole line.
struct Escaping(io::Stderr);

impl Write for Escaping {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let text = String::from_utf8_lossy(line);
        let text = escaped(text.strip_suffix('\n').unwrap_or(&text)).replace('\n', "\\n") + "\n";
        self.0.write_all(text.as_bytes()).map(|()| line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Drops a warning that has been logged often enough. Lines at the info level, such as revisions, are a record and
/// always pass.
struct Repeats {
    /// When the window started, and how often each warning has come since.
    window: Mutex<(Instant, HashMap<u64, usize>)>,
    dropped: Arc<AtomicUsize>,
}

impl<S: Subscriber> Layer<S> for Repeats {
    fn event_enabled(&self, event: &Event<'_>, _: Context<'_, S>) -> bool {
        if *event.metadata().level() > Level::WARN {
            return true;
        }
        let mut hasher = DefaultHasher::new();
        event.record(&mut |field: &Field, value: &dyn fmt::Debug| {
            // These differ on every retry.
            if !["uid", "peer"].contains(&field.name()) {
                format!("{value:?}").hash(&mut hasher);
            }
        });

        let (start, counts) = &mut *self.window.lock().unwrap_or_else(PoisonError::into_inner);
        if start.elapsed() > WINDOW || counts.len() > REMEMBERED {
            *start = Instant::now();
            counts.clear();
        }
        let count = counts.entry(hasher.finish()).or_default();
        *count += 1;
        self.dropped.fetch_add((*count > REPEATS).into(), Ordering::Relaxed);
        *count <= REPEATS
    }
}
