//! Good requests among bad, idle and slow clients, while certificates and profiles reload.
//! It fails if a good request is lost or answered wrongly, or if memory grows. Linux only.

mod support;

use std::{
    io,
    net::SocketAddr,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    thread,
    time::{Duration, Instant},
};

use clap::Parser;
use rustls::ClientConfig;
use serde_json::json;
use support::{
    Client, Server, inputs, make_certificates, memory, pair, publish, replica_request, trusting, widget_profile,
};

#[derive(Parser)]
struct Args {
    #[arg(long, default_value_t = 300)]
    seconds: u32,
    #[arg(long, default_value_t = 256)]
    connections: u64,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

struct Soak {
    address: SocketAddr,
    tls: Arc<ClientConfig>,
    end: Instant,
    /// Requests with the responses that the library gives for them.
    known: Vec<(String, String)>,
    answered: AtomicU64,
    refused: AtomicU64,
    wrong: AtomicU64,
}

fn main() {
    let args = Args::parse();
    let home = tempfile::tempdir().unwrap();
    let pairs = ["a", "b"].map(|name| home.path().join(name));
    pairs.iter().for_each(|pair| make_certificates(pair));
    let volumes = home.path().to_owned();
    let reload = |turn: usize| {
        publish(&volumes.join("tls"), &pair(&pairs[turn % 2]));
        // Every third edit is a bad one.
        let lines = if turn % 3 == 2 {
            "replicas: {pth: spec.size}".to_owned()
        } else {
            format!("replicas: {{expr: spec.size + {turn} - {turn}}}")
        };
        publish(&volumes.join("profiles"), &[("widget.yaml", widget_profile(&lines))]);
    };
    reload(0);
    let server = Server::start_in(home, &[], &["--cert-dir=tls", "--profiles=profiles", "--reload-interval=200ms"]);

    let registry = dragoman::Registry::builtin().unwrap();
    let known = inputs::typical()
        .into_iter()
        .map(|(_, body)| (String::from_utf8(registry.respond(body.as_bytes()).unwrap()).unwrap(), body));
    let soak = Soak {
        address: server.address,
        tls: trusting(&pairs.clone().map(|pair| pair.join("ca.crt"))),
        end: Instant::now() + Duration::from_secs(args.seconds.into()),
        known: known.map(|(response, body)| (body, response)).collect(),
        answered: 0.into(),
        refused: 0.into(),
        wrong: 0.into(),
    };

    let mut resident = Vec::new();
    thread::scope(|scope| {
        for seed in 0..args.connections {
            let soak = &soak;
            scope.spawn(move || soak.run(seed));
        }
        while Instant::now() < soak.end {
            thread::sleep(Duration::from_secs(1));
            resident.push(memory(server.pid(), "VmRSS"));
            reload(resident.len());
        }
    });

    let fifths: Vec<f64> =
        resident.chunks(resident.len().div_ceil(5)).map(|part| part.iter().sum::<f64>() / part.len() as f64).collect();
    println!(
        "{:?} good requests answered, {:?} bad ones refused, {:?} lost or wrong",
        soak.answered, soak.refused, soak.wrong
    );
    println!("mean MiB in each fifth of the run: {fifths:.1?}; peak {:.1}", memory(server.pid(), "VmHWM"));
    server
        .metrics()
        .lines()
        .filter(|line| line.starts_with("dragoman_reloads") || line.starts_with("dragoman_rejections"))
        .for_each(|line| println!("{line}"));
    assert!(soak.wrong.into_inner() == 0 && soak.answered.into_inner() > 0);
    // The first fifth is the warm-up.
    assert!(fifths.last().unwrap() <= &(fifths[1] * 1.1), "memory grew");
}

impl Soak {
    /// Of eight clients, four are good, two bad, one slow and one idle.
    fn run(&self, seed: u64) {
        let mut random = fastrand::Rng::with_seed(seed);
        while Instant::now() < self.end {
            let outcome = Client::secure(self.address, &self.tls).and_then(|mut client| match seed % 8 {
                0..4 => (0..random.u32(1..400))
                    .take_while(|_| Instant::now() < self.end)
                    .try_for_each(|_| self.good(&mut client, &mut random)),
                4 | 5 => self.bad(&mut client, &mut random),
                6 => self.slow(&mut client, &mut random),
                // It says nothing, and waits to be closed.
                _ => client.reply().err().map(drop).ok_or_else(|| io::Error::other("a reply to nothing")),
            });
            if let Err(error) = outcome {
                eprintln!("client {seed}: {error}");
                self.wrong.fetch_add(1, Relaxed);
            }
        }
    }

    fn good(&self, client: &mut Client, random: &mut fastrand::Rng) -> io::Result<()> {
        let size = random.u16(..);
        let is_right = match self.known.get(random.usize(..=self.known.len())) {
            Some((body, response)) => client.post(body)?.body == *response,
            None => {
                client.post(replica_request("example.org/v1", "Widget", json!({"size": size})))?.response()["replicas"]
                    == size
            }
        };
        self.answered.fetch_add(1, Relaxed);
        is_right.then_some(()).ok_or_else(|| io::Error::other("a wrong answer"))
    }

    fn bad(&self, client: &mut Client, random: &mut fastrand::Rng) -> io::Result<()> {
        thread::sleep(Duration::from_millis(200));
        let (body, _) = &self.known[random.usize(..self.known.len())];
        match random.u8(..4) {
            0 => self.expect_refusal(client.post(&body[..body.len() / 2])?.status, 400),
            1 => self.expect_refusal(client.post("[".repeat(10_000))?.status, 400),
            2 => self.expect_refusal(client.exchange(Client::head(1 << 30))?.status, 413),
            _ => {
                let response = client
                    .post(replica_request("example.org/v1", &format!("Kind{}", random.u64(..)), json!({})))?
                    .response();
                self.expect_refusal(response["status"]["code"].as_u64().map_or(0, |code| code as u16), 400)
            }
        }
    }

    /// Stops in the headers or in the body.
    fn slow(&self, client: &mut Client, random: &mut fastrand::Rng) -> io::Result<()> {
        let partial = if random.bool() {
            "POST /interpret HTTP/1.1\r\n".to_owned()
        } else {
            Client::head(100_000) + &" ".repeat(50_000)
        };
        self.expect_refusal(client.exchange(partial)?.status, 408)
    }

    fn expect_refusal(&self, status: u16, expected: u16) -> io::Result<()> {
        self.refused.fetch_add(1, Relaxed);
        (status == expected).then_some(()).ok_or_else(|| io::Error::other(format!("status {status}, not {expected}")))
    }
}
