//! Sending one request over and over, and reading what it cost from `/proc`.

use std::{
    fs,
    net::SocketAddr,
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use rustls::ClientConfig;

use crate::support::Client;

/// Linux reports CPU time in hundredths of a second on every architecture that matters.
const TICK_MICROS: f64 = 10_000.0;

pub struct Target {
    pub name: &'static str,
    pub pid: u32,
    pub address: SocketAddr,
    pub path: String,
    pub tls: Arc<ClientConfig>,
}

impl Target {
    pub fn new(name: &'static str, pid: u32, address: SocketAddr, tls: Arc<ClientConfig>) -> Self {
        Self { name, pid, address, path: "/interpret".to_owned(), tls }
    }

    /// User and system time together.
    fn cpu_micros(&self) -> f64 {
        let stat = fs::read_to_string(format!("/proc/{}/stat", self.pid)).unwrap();
        let after_name = stat.rsplit_once(") ").unwrap().1;
        after_name.split(' ').skip(11).take(2).map(|ticks| ticks.parse::<f64>().unwrap() * TICK_MICROS).sum()
    }
}

pub struct Load {
    pub connections: usize,
    pub duration: Duration,
    pub rounds: usize,
}

#[derive(Clone, Copy)]
pub struct Sample {
    pub cpu_micros: f64,
    pub per_second: f64,
    pub p50_millis: f64,
    pub p99_millis: f64,
}

impl Load {
    /// Each trial's round of median cost. The trials take turns, so that a drift in the machine hits all alike.
    pub fn medians(&self, trials: &[(&Target, &str)]) -> Vec<Result<Sample, String>> {
        let rounds: Vec<Vec<_>> =
            (0..self.rounds).map(|_| trials.iter().map(|(target, body)| self.sample(target, body)).collect()).collect();
        let median = |trial: usize| {
            let mut samples =
                rounds.iter().map(|round| round[trial].clone()).collect::<Result<Vec<Sample>, String>>()?;
            samples.sort_by(|a, b| a.cpu_micros.total_cmp(&b.cpu_micros));
            Ok(samples[samples.len() / 2])
        };
        (0..trials.len()).map(median).collect()
    }

    fn sample(&self, target: &Target, body: &str) -> Result<Sample, String> {
        let request = Client::head(body.len()).replacen("/interpret", &target.path, 1) + body;
        // A refusal is cheap, so only a successful answer counts.
        let ask = |client: &mut Client| match client.exchange(&request) {
            Ok(reply) if reply.body.contains(r#""successful":true"#) => Ok(()),
            Ok(reply) => Err(format!("HTTP {}: {:.80}", reply.status, reply.body.trim())),
            Err(error) => Err(error.to_string()),
        };
        let mut clients = (0..self.connections)
            .map(|_| Client::secure(target.address, &target.tls).map_err(|error| error.to_string()))
            .collect::<Result<Vec<_>, _>>()?;
        clients.iter_mut().try_for_each(ask)?;

        let (started, cpu_before) = (Instant::now(), target.cpu_micros());
        let keep_asking = |client: &mut Client| {
            let mut latencies = Vec::new();
            while started.elapsed() < self.duration {
                let sent = Instant::now();
                ask(client)?;
                latencies.push(sent.elapsed());
            }
            Ok(latencies)
        };
        let per_client: Result<Vec<_>, String> = thread::scope(|scope| {
            let threads: Vec<_> = clients.iter_mut().map(|client| scope.spawn(|| keep_asking(client))).collect();
            threads.into_iter().map(|thread| thread.join().unwrap()).collect()
        });
        let (elapsed, cpu) = (started.elapsed(), target.cpu_micros() - cpu_before);

        let mut latencies = per_client?.concat();
        latencies.sort_unstable();
        let percentile = |rank: usize| latencies[latencies.len() * rank / 100].as_secs_f64() * 1000.0;
        let count = latencies.len() as f64;
        Ok(Sample {
            cpu_micros: cpu / count,
            per_second: count / elapsed.as_secs_f64(),
            p50_millis: percentile(50),
            p99_millis: percentile(99),
        })
    }
}
