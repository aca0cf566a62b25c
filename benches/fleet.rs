//! A fleet's mix of requests from callers that behave as Karmada does. It fails if one of them gives up. Linux only.

mod support;

use std::{
    thread,
    time::{Duration, Instant},
};

use clap::Parser;
use support::{Client, Server, inputs, memory};

/// Karmada's timeout, within which it sends a request again a second after each 503.
const TIMEOUT: Duration = Duration::from_secs(10);
const RETRY_AFTER: Duration = Duration::from_secs(1);
const THROTTLING_PERIOD: Duration = Duration::from_millis(200);

#[derive(Parser)]
struct Args {
    #[arg(long, default_value_t = 200)]
    callers: u64,
    #[arg(long, default_value_t = 30)]
    seconds: u64,
    /// Gives the server only this part of one core, as a pod gets its CPU request on a busy node
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..1000))]
    millicores: Option<u32>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

struct Call {
    is_small: bool,
    time: Duration,
    retries: u32,
}

fn main() {
    let args = Args::parse();
    let launcher: &[&str] = if args.millicores.is_some() { &["taskset", "-c", "0"] } else { &[] };
    let server = Server::start_in(tempfile::tempdir().unwrap(), launcher, &[]);
    let [small, large] = [inputs::typical(), inputs::large()]
        .map(|inputs| inputs.into_iter().map(|(_, body)| Client::head(body.len()) + &body).collect::<Vec<_>>());
    println!("the largest request has {} bytes", large.iter().map(String::len).max().unwrap());

    let mut clients: Vec<_> = (0..args.callers).map(|_| server.client()).collect();
    let end = Instant::now() + Duration::from_secs(args.seconds);
    let keep_calling = |seed: u64, client: &mut Client| {
        let (mut dice, mut calls) = (fastrand::Rng::with_seed(seed), Vec::new());
        while Instant::now() < end {
            let is_small = dice.u8(..100) < 80;
            let (time, retries) = call(&server, client, dice.choice(if is_small { &small } else { &large }).unwrap());
            calls.push(Call { is_small, time, retries });
        }
        calls
    };
    let calls: Vec<_> = thread::scope(|scope| {
        let callers: Vec<_> =
            (0..).zip(&mut clients).map(|(seed, client)| scope.spawn(move || keep_calling(seed, client))).collect();
        while let Some(millicores) = args.millicores.filter(|_| callers.iter().any(|caller| !caller.is_finished())) {
            throttle(&server, THROTTLING_PERIOD * millicores / 1000);
        }
        callers.into_iter().flat_map(|caller| caller.join().unwrap()).collect()
    });

    println!("| Requests | Calls | Sent again | p50 ms | p99 ms | Longest ms |\n|---|--:|--:|--:|--:|--:|");
    for (name, is_small) in [("small", true), ("large", false)] {
        let calls: Vec<_> = calls.iter().filter(|call| call.is_small == is_small).collect();
        let mut times: Vec<_> = calls.iter().map(|call| call.time.as_millis()).collect();
        times.sort_unstable();
        let [p50, p99, longest] = [50, 99, 100].map(|rank| times[(times.len() - 1) * rank / 100]);
        let retried = calls.iter().filter(|call| call.retries > 0).count();
        println!("| {name} | {} | {retried} | {p50} | {p99} | {longest} |", calls.len());
    }
    println!("peak: {:.0} MiB", memory(server.pid(), "VmHWM"));
    assert_eq!(calls.iter().filter(|call| call.time >= TIMEOUT).count(), 0, "so many calls were given up");
}

/// How long the answer took, and how often the request was sent again.
fn call(server: &Server, client: &mut Client, request: &str) -> (Duration, u32) {
    let (started, mut retries) = (Instant::now(), 0);
    while started.elapsed() < TIMEOUT {
        let reply = client.exchange(request).unwrap();
        if reply.closes() {
            *client = server.client();
        }
        if reply.status != 503 {
            assert!(reply.body.contains(r#""successful":true"#) || started.elapsed() >= TIMEOUT, "{reply:?}");
            break;
        }
        retries += 1;
        thread::sleep(RETRY_AFTER);
    }
    (started.elapsed(), retries)
}

/// Lets the server run for `quota` of one period.
fn throttle(server: &Server, quota: Duration) {
    server.signal("STOP");
    thread::sleep(THROTTLING_PERIOD - quota);
    server.signal("CONT");
    thread::sleep(quota);
}
