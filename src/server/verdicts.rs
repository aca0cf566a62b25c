//! The log of unhealthy answers. Karmada records only the verdict, so this is all that is left of its reason.
//!
//! Every copy is unhealthy for a while as it starts, so a large fleet has more such answers than a log should hold.

use std::{
    collections::{HashMap, HashSet},
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash},
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use tracing::info;

use super::log::{DroppedLines, short};
use crate::{
    Health,
    error::excerpt,
    handler::Answer,
    webhook::{Exchange, Outcome},
};

/// Karmada notes a copy's Work on it, and the Work's namespace is named after the member.
const WORK_NAMESPACE: &str = "work.karmada.io/namespace";
const EXECUTION_SPACE_PREFIX: &str = "karmada-es-";

const WINDOW: Duration = Duration::from_secs(10);
/// In each window. It is a quarter of the log's queue, so a burst leaves room for warnings.
const LINES: usize = 512;
/// The last of those lines are kept for objects that have had none.
const RESERVED_LINES: usize = LINES / 2;
const LINES_PER_OBJECT: usize = 32;

pub(super) struct VerdictLog {
    window: Mutex<Window>,
    dropped: DroppedLines,
}

/// What has been logged lately, as hashes.
struct Window {
    start: Instant,
    lines: HashSet<u64>,
    lines_by_object: HashMap<u64, usize>,
}

impl VerdictLog {
    pub fn new(dropped: DroppedLines) -> Self {
        Self { window: Mutex::new(Window::starting(Instant::now())), dropped }
    }

    pub fn record(&self, exchange: &Exchange<'_>) {
        let unhealthy = verdict(exchange).filter(|health| !health.healthy);
        let Some((health, handler)) = unhealthy.zip(exchange.handler) else { return };
        let (request, name) = (&exchange.request, exchange.request.object_name());
        let work_namespace = request.object().ok().and_then(|copy| copy.annotation(WORK_NAMESPACE).as_str());
        let cluster = work_namespace.and_then(|namespace| namespace.strip_prefix(EXECUTION_SPACE_PREFIX));

        let object = hash((&handler.group, &handler.kind, &name));
        let line = hash((object, cluster, &health.reason));
        if !self.window.lock().unwrap_or_else(PoisonError::into_inner).admits(object, line, Instant::now()) {
            return self.dropped.count_verdict();
        }
        info!(
            uid = short(request.uid),
            kind = handler.kind,
            object = short(&name),
            cluster = cluster.map(short),
            reason = &*excerpt(&health.reason, 600),
            "Unhealthy"
        );
    }
}

impl Window {
    fn starting(start: Instant) -> Self {
        Self { start, lines: HashSet::new(), lines_by_object: HashMap::new() }
    }

    fn admits(&mut self, object: u64, line: u64, now: Instant) -> bool {
        if now.duration_since(self.start) >= WINDOW {
            *self = Self::starting(now);
        }
        let earlier = self.lines_by_object.get(&object).copied().unwrap_or(0);
        let room = if earlier == 0 { LINES } else { LINES - RESERVED_LINES };
        let is_admitted = earlier < LINES_PER_OBJECT && self.lines.len() < room && self.lines.insert(line);
        if is_admitted {
            self.lines_by_object.insert(object, earlier + 1);
        }
        is_admitted
    }
}

pub(super) fn verdict<'e>(exchange: &'e Exchange<'_>) -> Option<&'e Health> {
    match &exchange.outcome {
        Outcome::Answered(Ok(Answer::Health(health))) => Some(health),
        _ => None,
    }
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use super::*;

    /// How many lines are logged when each of these objects gives each of these reasons.
    fn admitted(window: &mut Window, objects: Range<u64>, reasons: Range<u64>, now: Instant) -> usize {
        let answers = objects.flat_map(|object| reasons.clone().map(move |reason| (object, hash((object, reason)))));
        answers.filter(|(object, line)| window.admits(*object, *line, now)).count()
    }

    #[test]
    fn a_large_fleet_fills_one_window_and_is_heard_again_in_the_next() {
        let now = Instant::now();
        let mut window = Window::starting(now);
        assert_eq!(admitted(&mut window, 0..10_000, 0..1, now), LINES);
        assert_eq!(window.lines_by_object.len(), LINES);
        assert_eq!(admitted(&mut window, 0..10_000, 0..1, now + WINDOW), LINES);
    }

    #[test]
    fn noisy_objects_leave_room_for_the_first_line_of_others() {
        let now = Instant::now();
        let mut window = Window::starting(now);
        assert_eq!(admitted(&mut window, 0..1, 0..1000, now), LINES_PER_OBJECT);
        admitted(&mut window, 1..100, 0..1000, now);
        assert_eq!(admitted(&mut window, 100..200, 0..1, now), 100);
    }

    #[test]
    fn a_repeated_answer_does_not_hide_the_objects_next_reason() {
        let now = Instant::now();
        let mut window = Window::starting(now);
        assert_eq!((0..1000).map(|_| admitted(&mut window, 0..1, 0..1, now)).sum::<usize>(), 1);
        assert_eq!(admitted(&mut window, 0..1, 1..2, now), 1);
    }
}
