//! Prometheus metrics. Label values come from the registry and never from a request, so their number is bounded.

use std::{
    sync::{Mutex, PoisonError},
    time::Duration,
};

use prometheus::{
    Histogram, HistogramOpts, HistogramVec, IntCounter, IntCounterVec, IntGauge, IntGaugeVec, Opts, TextEncoder,
    core::Collector,
};

use super::{log::DroppedLines, verdicts::verdict};
use crate::{Error, Operation, Registry, protocol::Action, webhook::Exchange};

const UNKNOWN: &str = "unknown";
const SUCCESS: &str = "success";
const FAILURE: &str = "failure";
/// A refused share of 0, which is expected while a kind is being adopted.
const DEFERRED: &str = "deferred";
const HEALTHY: &str = "healthy";
const UNHEALTHY: &str = "unhealthy";

/// From 10 µs, below which no answer falls, to Karmada's timeout of 10 s.
const LATENCY_BUCKETS: [f64; 19] =
    [1e-5, 2e-5, 3e-5, 5e-5, 1e-4, 2.5e-4, 5e-4, 1e-3, 2.5e-3, 5e-3, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0];

pub(super) struct Metrics {
    registry: prometheus::Registry,
    requests: IntCounterVec,
    verdicts: IntCounterVec,
    latency: HistogramVec,
    in_flight: IntGauge,
    without_managed_fields: IntCounterVec,
    reloads: IntCounterVec,
    last_reload_succeeded: IntGaugeVec,
    /// Locked, since two scrapes at once would both add what is new.
    dropped_lines: Mutex<IntCounterVec>,
    pub rejections: IntCounterVec,
    pub panics: IntCounter,
    pub connections: IntGauge,
    pub accept_errors: IntCounter,
    pub certificate_expiry: IntGauge,
}

/// Counts in a gauge until it is dropped.
pub(super) struct Counted(IntGauge);

impl Counted {
    pub fn new(gauge: &IntGauge) -> Self {
        gauge.inc();
        Self(gauge.clone())
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.dec();
    }
}

fn registered<M: Collector + Clone + 'static>(
    registry: &prometheus::Registry,
    metric: prometheus::Result<M>,
) -> prometheus::Result<M> {
    let metric = metric?;
    registry.register(Box::new(metric.clone()))?;
    Ok(metric)
}

impl Metrics {
    pub fn new(rejection_reasons: &[&str]) -> prometheus::Result<Self> {
        let registry = prometheus::Registry::new();
        #[cfg(target_os = "linux")]
        registry.register(Box::new(prometheus::process_collector::ProcessCollector::for_self()))?;
        let counters =
            |name, help, labels: &[&str]| registered(&registry, IntCounterVec::new(Opts::new(name, help), labels));
        let gauges =
            |name, help, labels: &[&str]| registered(&registry, IntGaugeVec::new(Opts::new(name, help), labels));
        let counter = |name: &str, help: &str| registered(&registry, IntCounter::new(name, help));
        let gauge = |name: &str, help: &str| registered(&registry, IntGauge::new(name, help));

        gauges("dragoman_build_info", "The running version.", &["version"])?
            .with_label_values(&[env!("CARGO_PKG_VERSION")])
            .set(1);
        let latency =
            HistogramOpts::new("dragoman_request_duration_seconds", "The time from a whole request to its answer.")
                .buckets(LATENCY_BUCKETS.into());
        let metrics = Self {
            requests: counters(
                "dragoman_requests_total",
                "Requests answered in an envelope.",
                &["group", "kind", "operation", "outcome"],
            )?,
            verdicts: counters(
                "dragoman_health_verdicts_total",
                "Answers to InterpretHealth.",
                &["group", "kind", "verdict"],
            )?,
            latency: registered(&registry, HistogramVec::new(latency, &["operation"]))?,
            in_flight: gauge("dragoman_requests_in_flight", "Requests being read or answered.")?,
            panics: counter("dragoman_handler_panics_total", "Requests that failed because a handler panicked.")?,
            without_managed_fields: counters(
                "dragoman_retains_without_managed_fields_total",
                "Retains that were to keep fields by their owners, and had no managedFields to tell them.",
                &["group", "kind"],
            )?,
            reloads: counters(
                "dragoman_reloads_total",
                "Changes seen in the certificates or the profiles.",
                &["source", "outcome"],
            )?,
            last_reload_succeeded: gauges(
                "dragoman_last_reload_successful",
                "Whether the files as they are now are in use.",
                &["source"],
            )?,
            rejections: counters(
                "dragoman_rejections_total",
                "Requests and connections turned away without an answer.",
                &["reason"],
            )?,
            dropped_lines: counters(
                "dragoman_log_lines_dropped_total",
                "Log lines that were not written.",
                &["reason"],
            )?
            .into(),
            connections: gauge("dragoman_open_connections", "Open connections, on both listeners.")?,
            accept_errors: counter(
                "dragoman_accept_errors_total",
                "Pauses in accepting connections, as when file descriptors run out.",
            )?,
            certificate_expiry: gauge(
                "dragoman_certificate_expiry_timestamp_seconds",
                "When the serving certificate's chain expires.",
            )?,
            registry,
        };
        rejection_reasons.iter().for_each(|reason| metrics.rejections.with_label_values(&[reason]).inc_by(0));
        Ok(metrics)
    }

    /// Starts each expected series at zero, so that a rate sees its first event.
    pub fn expect(&self, registry: &Registry) {
        for handler in registry.handlers() {
            if handler.offers(Operation::Retain) {
                self.without_managed_fields.with_label_values(&[&handler.group, &handler.kind]).inc_by(0);
            }
            if handler.offers(Operation::InterpretHealth) {
                for verdict in [HEALTHY, UNHEALTHY] {
                    self.verdicts.with_label_values(&[&handler.group, &handler.kind, verdict]).inc_by(0);
                }
            }
            for operation in handler.operations() {
                let _: Histogram = self.latency.with_label_values(&[operation.as_str()]);
                let deferred = (operation == Operation::ReviseReplica).then_some(DEFERRED);
                for outcome in [SUCCESS, FAILURE].into_iter().chain(deferred) {
                    let labels = [&handler.group, &handler.kind, operation.as_str(), outcome];
                    self.requests.with_label_values(&labels).inc_by(0);
                }
            }
        }
        for operation in Operation::ALL {
            self.requests.with_label_values(&[UNKNOWN, UNKNOWN, operation.as_str(), FAILURE]).inc_by(0);
        }
    }

    pub fn observe(&self, exchange: &Exchange<'_>, elapsed: Duration) {
        let (group, kind) = exchange.handler.map_or((UNKNOWN, UNKNOWN), |handler| (&handler.group, &handler.kind));
        let operation = exchange.action.map_or(UNKNOWN, Action::as_str);
        let outcome = match exchange.error() {
            None => SUCCESS,
            Some(Error::SharesNotAssigned) => DEFERRED,
            Some(_) => FAILURE,
        };
        self.requests.with_label_values(&[group, kind, operation, outcome]).inc();
        self.latency.with_label_values(&[operation]).observe(elapsed.as_secs_f64());
        if matches!(exchange.error(), Some(Error::Panicked)) {
            self.panics.inc();
        }
        if let Some(health) = verdict(exchange) {
            self.verdicts.with_label_values(&[group, kind, if health.healthy { HEALTHY } else { UNHEALTHY }]).inc();
        }
        if exchange.lacks_managed_fields() {
            self.without_managed_fields.with_label_values(&[group, kind]).inc();
        }
    }

    pub fn in_flight(&self) -> Counted {
        Counted::new(&self.in_flight)
    }

    /// Notes that `source` was loaded at start.
    pub fn loaded(&self, source: &str) {
        [SUCCESS, FAILURE].iter().for_each(|outcome| self.reloads.with_label_values(&[source, outcome]).inc_by(0));
        self.last_reload_succeeded.with_label_values(&[source]).set(1);
    }

    pub fn reloaded(&self, source: &str, succeeded: bool) {
        self.reloads.with_label_values(&[source, if succeeded { SUCCESS } else { FAILURE }]).inc();
        self.last_reload_succeeded.with_label_values(&[source]).set(succeeded.into());
    }

    pub fn note_dropped_lines(&self, dropped: &DroppedLines) {
        let counters = self.dropped_lines.lock().unwrap_or_else(PoisonError::into_inner);
        for (reason, total) in dropped.by_reason() {
            let counter = counters.with_label_values(&[reason]);
            counter.inc_by((total as u64).saturating_sub(counter.get()));
        }
    }

    pub fn render(&self) -> prometheus::Result<String> {
        TextEncoder::new().encode_to_string(&self.registry.gather())
    }
}

#[cfg(test)]
mod tests {
    use super::{super::rejection::Rejection, *};
    use crate::{Handler, cost::Meter};

    #[test]
    fn a_handlers_panic_is_a_counted_failure() {
        let mut registry = Registry::default();
        registry.register(Handler::new("apps", &[], "Deployment").interpret_replica(|_| panic!())).unwrap();
        let metrics = Metrics::new(&Rejection::REASONS).unwrap();
        let body = include_bytes!("../../examples/requests/interpret-replica.json");
        registry
            .exchange(body, Default::default(), Meter::full(), |exchange| metrics.observe(&exchange, Duration::ZERO))
            .unwrap();
        assert_eq!(metrics.panics.get(), 1);
        assert_eq!(metrics.requests.with_label_values(&["apps", "Deployment", "InterpretReplica", FAILURE]).get(), 1);
    }
}
