//! What a request costs the server, beside the transport alone and any peer, in one run. Linux only.

mod floor;
mod measure;
#[path = "../support/mod.rs"]
mod support;

use std::{
    fs,
    net::ToSocketAddrs,
    path::PathBuf,
    process::{self, Command},
    time::{Duration, Instant},
};

use axum::http::Uri;
use clap::Parser;
use measure::{Load, Sample, Target};
use support::{
    Server,
    inputs::{self, Input},
    memory,
};

#[derive(Parser)]
struct Args {
    /// A folder of requests to send instead of the built-in ones
    #[arg(long, value_name = "DIR")]
    inputs: Option<PathBuf>,
    /// Another webhook on this machine, whose certificate names localhost
    #[arg(long, requires_all = ["peer_pid", "peer_ca"])]
    peer_url: Option<Uri>,
    /// Its process, which should run on CPU 0 alone, as the other servers will
    #[arg(long)]
    peer_pid: Option<u32>,
    /// The CA of its certificate
    #[arg(long, value_name = "FILE")]
    peer_ca: Option<PathBuf>,
    /// The length of one measurement
    #[arg(long, default_value_t = 1.0)]
    seconds: f64,
    /// How often each is repeated; the median counts
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    rounds: u8,
    #[arg(long, default_value_t = 16)]
    connections: usize,
    /// Be the transport floor, with the certificates in this folder
    #[arg(long, hide = true)]
    floor: Option<PathBuf>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

const ON_SERVER_CPU: [&str; 3] = ["taskset", "-c", "0"];

fn main() {
    let args = Args::parse();
    if let Some(certificates) = &args.floor {
        return floor::serve(certificates);
    }
    let load = Load {
        connections: args.connections,
        duration: Duration::from_secs_f64(args.seconds),
        rounds: args.rounds.into(),
    };
    let last_cpu = std::thread::available_parallelism().unwrap().get() - 1;
    let pinned = Command::new("taskset")
        .args(["-apc", &format!("{}-{last_cpu}", last_cpu.min(1)), &process::id().to_string()])
        .output();
    assert!(pinned.is_ok_and(|output| output.status.success()), "the benchmark needs taskset");

    let started = Instant::now();
    let server = Server::start_in(tempfile::tempdir().unwrap(), &ON_SERVER_CPU, &[]);
    assert_eq!(server.client().get("/readyz").unwrap().status, 200);
    println!("ready after {:.0?}", started.elapsed());

    let floor = floor::Process::start(&ON_SERVER_CPU, &server.path("certs"));
    let mut targets = vec![
        Target::new("dragoman", server.pid(), server.address, server.tls()),
        Target::new("floor", floor.pid(), floor.address, server.tls()),
    ];
    targets.extend(peer(&args));
    let idle: Vec<f64> = targets.iter().map(|target| memory(target.pid, "VmRSS")).collect();

    compare(&load, &targets, &args.inputs.as_ref().map_or_else(inputs::typical, read_inputs));
    println!("\n| Server | Idle MiB | Peak MiB |\n|---|--:|--:|");
    for (target, idle) in targets.iter().zip(idle) {
        println!("| {} | {idle:.1} | {:.1} |", target.name, memory(target.pid, "VmHWM"));
    }
    spark(&load, &targets[0]);
    scale(&load, &targets[0]);
}

fn peer(args: &Args) -> Option<Target> {
    let url = args.peer_url.as_ref()?;
    let mut addresses = (url.host()?, url.port_u16().unwrap_or(443)).to_socket_addrs().unwrap();
    let address = addresses
        .find(|address| address.is_ipv4() && address.ip().is_loopback())
        .expect("the peer must listen on 127.0.0.1");
    let tls = support::trusting(&[args.peer_ca.as_ref()?]);
    Some(Target { path: url.path().to_owned(), ..Target::new("peer", args.peer_pid?, address, tls) })
}

fn read_inputs(folder: &PathBuf) -> Vec<Input> {
    let mut files: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|file| file.extension().is_some_and(|found| found == "json"))
        .collect();
    files.sort();
    files
        .iter()
        .map(|file| (file.file_stem().unwrap().to_string_lossy().into_owned(), fs::read_to_string(file).unwrap()))
        .collect()
}

fn compare(load: &Load, targets: &[Target], inputs: &[Input]) {
    println!(
        "\n| Request | Server | CPU µs | Requests/s | p50 ms | p99 ms | CPU / dragoman's |\n|---|---|--:|--:|--:|--:|--:|"
    );
    let mut ratios = vec![Vec::new(); targets.len()];
    for (name, body) in inputs {
        let samples = load.medians(&targets.iter().map(|target| (target, body.as_str())).collect::<Vec<_>>());
        let ours = samples[0].as_ref().map_or(f64::NAN, |sample| sample.cpu_micros);
        for ((target, sample), ratios) in targets.iter().zip(&samples).zip(&mut ratios) {
            match sample {
                Ok(Sample { cpu_micros, per_second, p50_millis, p99_millis }) => {
                    ratios.push(cpu_micros / ours);
                    println!(
                        "| {name} | {} | {cpu_micros:.0} | {per_second:.0} | {p50_millis:.2} | {p99_millis:.2} | {:.2} |",
                        target.name,
                        cpu_micros / ours
                    );
                }
                Err(cause) => println!("| {name} | {} | fails: {cause} | | | | |", target.name),
            }
        }
    }
    println!();
    for (target, ratios) in targets.iter().zip(&ratios).skip(1) {
        let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
        let least = ratios.iter().copied().fold(f64::INFINITY, f64::min);
        println!(
            "{} / dragoman, over {} requests: geometric mean {mean:.2}, least {least:.2}",
            target.name,
            ratios.len()
        );
    }
}

/// Beside the median of the typical requests, in the same rounds.
fn spark(load: &Load, dragoman: &Target) {
    let (spark, typical) = (inputs::spark(), inputs::typical());
    let trials: Vec<_> = spark.iter().chain(&typical).map(|(_, body)| (dragoman, body.as_str())).collect();
    let mut costs: Vec<_> = load.medians(&trials).into_iter().map(|sample| sample.unwrap().cpu_micros).collect();
    let (of_spark, small) = costs.split_at_mut(spark.len());
    small.sort_by(f64::total_cmp);
    let small = small[small.len() / 2];
    println!("\n| Spark with 500 settings | CPU µs | Small requests of {small:.0} µs |\n|---|--:|--:|");
    for ((name, _), cost) in spark.iter().zip(of_spark) {
        println!("| {name} | {cost:.0} | {:.1} |", *cost / small);
    }
}

fn scale(load: &Load, dragoman: &Target) {
    println!("\n| Input | CPU µs | Ten times as many | CPU µs | Ratio |\n|---|--:|---|--:|--:|");
    for [(small, small_body), (large, large_body)] in inputs::tenfold() {
        let samples = load.medians(&[(dragoman, &small_body), (dragoman, &large_body)]);
        let [few, many] = [0, 1].map(|at| samples[at].as_ref().unwrap().cpu_micros);
        println!("| {small} | {few:.0} | {large} | {many:.0} | {:.1} |", many / few);
    }
    println!("\ndragoman's peak with these too: {:.1} MiB", memory(dragoman.pid, "VmHWM"));
}
