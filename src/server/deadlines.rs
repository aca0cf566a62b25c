//! When a connection has waited long enough, and what happens then.

use std::time::Duration;

use tokio::time::Instant;

use super::{activity::Awaiting, limits::Limits};

/// A connection this quiet has no request on its way.
pub(super) const QUIET: Duration = Duration::from_millis(500);
/// The time for the last response to be read, once a connection is closing.
pub(super) const CLOSING: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug)]
pub(super) struct Situation {
    pub is_http2: bool,
    pub is_draining: bool,
    /// It has been asked to end politely.
    pub is_closing: bool,
    /// Nothing while a request is in hand.
    pub waiting: Option<(Awaiting, Instant)>,
    /// When the oldest answer that the client has not read was ready.
    pub unread_since: Option<Instant>,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Step {
    WaitUntil(Instant),
    /// Ask the connection to end politely.
    Close,
    End(End),
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum End {
    Closed,
    SlowHeaders,
    UnreadAnswer,
}

impl Situation {
    pub fn next_step(self, now: Instant, limits: &Limits) -> Step {
        // Waking up by this time is early enough for any deadline that starts later. So a new request does not have to
        // reset the timer.
        let shortest = limits.header_timeout.min(limits.body_timeout).min(limits.idle_timeout);
        let look_again = now + shortest.min(if self.is_draining { QUIET } else { CLOSING });
        let unread = self.unread_since.map(|since| (since + limits.body_timeout, Step::End(End::UnreadAnswer)));
        match self.deadline(now, limits).into_iter().chain(unread).min_by_key(|(deadline, _)| *deadline) {
            Some((deadline, step)) if deadline <= now => step,
            Some((deadline, _)) => Step::WaitUntil(deadline.min(look_again)),
            None => Step::WaitUntil(look_again),
        }
    }

    fn deadline(self, now: Instant, limits: &Limits) -> Option<(Instant, Step)> {
        // HTTP/2 has its own way to say that no further request will be taken.
        if self.is_draining && self.is_http2 && !self.is_closing {
            return Some((now, Step::Close));
        }
        let (waiting, since) = self.waiting?;
        let (patience, step) = match waiting {
            _ if self.is_closing => (CLOSING, Step::End(End::Closed)),
            Awaiting::RestOfHeaders => (limits.header_timeout, Step::End(End::SlowHeaders)),
            _ if self.is_draining => (QUIET, Step::Close),
            Awaiting::FirstRequest => (limits.header_timeout, Step::Close),
            Awaiting::NextRequest => (limits.idle_timeout, Step::Close),
        };
        Some((since + patience, step))
    }
}

#[cfg(test)]
mod tests {
    use clap::{Args, Command, FromArgMatches};

    use super::{Awaiting::*, *};

    const HTTP1: Situation =
        Situation { is_http2: false, is_draining: false, is_closing: false, waiting: None, unread_since: None };
    const HTTP2: Situation = Situation { is_http2: true, ..HTTP1 };

    fn default_limits() -> Limits {
        Limits::from_arg_matches(&Limits::augment_args(Command::new("")).get_matches_from([""])).unwrap()
    }

    /// Follows the waits, and gives the first other step with the seconds until it; nothing after ten minutes.
    fn outcome(situation: Situation, start: Instant) -> Option<(f64, Step)> {
        let (limits, mut now) = (default_limits(), start);
        while now < start + Duration::from_secs(600) {
            match situation.next_step(now, &limits) {
                Step::WaitUntil(wake) => now = wake,
                step => return Some(((now - start).as_secs_f64(), step)),
            }
        }
        None
    }

    #[test]
    fn each_wait_ends_at_its_own_deadline_and_in_its_own_way() {
        let draining = |situation| Situation { is_draining: true, ..situation };
        let closing = |situation| Situation { is_closing: true, ..situation };
        for (situation, waiting, expected) in [
            (HTTP1, None, None),
            (HTTP1, Some(FirstRequest), Some((10.0, Step::Close))),
            (HTTP1, Some(RestOfHeaders), Some((10.0, Step::End(End::SlowHeaders)))),
            (HTTP1, Some(NextRequest), Some((120.0, Step::Close))),
            (draining(HTTP1), None, None),
            (draining(HTTP1), Some(NextRequest), Some((0.5, Step::Close))),
            (draining(HTTP1), Some(RestOfHeaders), Some((10.0, Step::End(End::SlowHeaders)))),
            (closing(HTTP1), Some(NextRequest), Some((5.0, Step::End(End::Closed)))),
            (HTTP2, None, None),
            (HTTP2, Some(FirstRequest), Some((10.0, Step::Close))),
            (HTTP2, Some(NextRequest), Some((120.0, Step::Close))),
            (draining(HTTP2), None, Some((0.0, Step::Close))),
            (closing(draining(HTTP2)), None, None),
            (closing(draining(HTTP2)), Some(NextRequest), Some((5.0, Step::End(End::Closed)))),
        ] {
            let start = Instant::now();
            let situation = Situation { waiting: waiting.map(|waiting| (waiting, start)), ..situation };
            assert_eq!(outcome(situation, start), expected, "{situation:?}");
        }
    }

    #[test]
    fn an_unread_answer_ends_the_connection_whatever_else_it_does() {
        let start = Instant::now();
        for (protocol, waiting) in [(HTTP1, Some((NextRequest, start))), (HTTP2, None)] {
            let situation = Situation { waiting, unread_since: Some(start), ..protocol };
            assert_eq!(outcome(situation, start), Some((10.0, Step::End(End::UnreadAnswer))));
        }
    }
}
