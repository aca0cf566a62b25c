//! What the offline commands cost. It fails if ten times the input takes over 20 times as long, or if a fleet's files
//! take over 20 times their size in memory.

mod support;

use std::{
    fs,
    io::{self, Read},
    process::Stdio,
    time::{Duration, Instant},
};

use serde_json::{Value, json};
use support::{
    dragoman,
    dumps::{self, SHAPES},
    memory,
};
use tempfile::TempDir;

const MOST_GROWTH: f64 = 20.0;
/// Peak resident memory, over the size of the input.
const MOST_MEMORY: f64 = 20.0;
const FLEET_BYTES: usize = 14_000_000;

/// A command's arguments, and the objects in each of its files.
type Run = (&'static str, Vec<(&'static str, Vec<Value>)>);

/// A run with so many of something.
type Scaled = fn(usize) -> Run;

fn object(api_version: &str, kind: &str, name: &str, spec: Value) -> Value {
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name, "labels": {"app": name}}, "spec": spec})
}

/// A workload, its settings, its budget and its policy for every four objects, all in one namespace.
fn plan(objects: usize) -> Run {
    let application = |number| {
        let name = format!("app-{number}");
        let (labels, volumes) = (json!({"app": name}), json!([{"name": "v", "configMap": {"name": name}}]));
        let template = json!({"metadata": {"labels": labels}, "spec": {"volumes": volumes}});
        let selectors = json!([
            {"apiVersion": "apps/v1", "kind": "Deployment", "name": name},
            {"apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "labelSelector": {"matchLabels": labels}},
        ]);
        let placement = json!({"clusterAffinity": {"clusterNames": ["a", "b", "c"]}, "replicaScheduling": {}});
        let policy = json!({"resourceSelectors": selectors, "placement": placement, "propagateDeps": true});
        [
            object("apps/v1", "Deployment", &name, json!({"replicas": 6, "template": template})),
            object("v1", "ConfigMap", &name, Value::Null),
            object(
                "policy/v1",
                "PodDisruptionBudget",
                &name,
                json!({"minAvailable": 3, "selector": {"matchLabels": labels}}),
            ),
            object("policy.karmada.io/v1alpha1", "PropagationPolicy", &name, policy),
        ]
    };
    ("plan -f input.yaml", vec![("input.yaml", (0..objects / 4).flat_map(application).collect())])
}

fn retain(desired: Value, observed: Value) -> Run {
    let files = vec![("desired.yaml", vec![desired]), ("observed.yaml", vec![observed])];
    ("interpret --operation Retain -f desired.yaml --observed-file observed.yaml", files)
}

/// Every other line of the diff is new.
fn retain_ports(ports: usize) -> Run {
    let service = |is_observed: bool| {
        let port = |port| if is_observed { json!({"port": port, "nodePort": port}) } else { json!({"port": port}) };
        let mut service = object("v1", "Service", "web", json!({"ports": (1..=ports).map(port).collect::<Value>()}));
        service["metadata"]["annotations"] = json!({"dragoman/retain": "/spec/ports"});
        service
    };
    retain(service(false), service(true))
}

/// Every line of a long list is replaced, and the lines repeat.
fn retain_volumes(volumes: usize) -> Run {
    let pod = |name: &str| {
        let volume = |number| json!({"name": format!("{name}-{number}"), "emptyDir": {"medium": "Memory"}});
        let spec = json!({"containers": [{"name": "main"}], "volumes": (0..volumes).map(volume).collect::<Value>()});
        object("v1", "Pod", "web", spec)
    };
    retain(pod("desired"), pod("observed"))
}

/// The best of three runs.
fn time((arguments, files): Run) -> Duration {
    let folder = TempDir::new().unwrap();
    for (name, objects) in files {
        let documents: String = objects.iter().map(|object| format!("---\n{object}\n")).collect();
        fs::write(folder.path().join(name), documents).unwrap();
    }
    let once = |_| {
        let mut command = dragoman(&arguments.split(' ').collect::<Vec<_>>());
        let start = Instant::now();
        let output = command.current_dir(&folder).stderr(Stdio::inherit()).output().unwrap();
        assert!(output.status.success() && output.stdout.len() > 10_000, "{arguments} had little to say");
        start.elapsed()
    };
    (0..3).map(once).min().unwrap()
}

/// One run's time, and its peak resident memory in bytes.
fn cost(command: &str, input: &str) -> (Duration, f64) {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("input"), input).unwrap();
    let start = Instant::now();
    let mut command = dragoman(&[command, "-f", "input", "-o", "json"]);
    let mut process = command.current_dir(&folder).stdout(Stdio::piped()).stderr(Stdio::inherit()).spawn().unwrap();
    // A command prints only when its work is done, and it cannot exit while more is left than a pipe holds.
    let mut stdout = process.stdout.take().unwrap();
    stdout.read_exact(&mut [0]).unwrap();
    let cost = (start.elapsed(), memory(process.id(), "VmHWM") * 1024.0 * 1024.0);
    io::copy(&mut stdout, &mut io::sink()).unwrap();
    assert!(process.wait().unwrap().success());
    cost
}

fn fleets() {
    println!("{:34}{:>6}{:>10}{:>8}{:>8}{:>8}", "INPUT", "MB", "PEAK, MB", "TIMES", "TIME", "GROWTH");
    let mut is_within_limits = true;
    for (command, application) in [("diff", dumps::propagated as dumps::Application), ("plan", dumps::planned)] {
        for (name, shape) in SHAPES {
            let [tenth, whole] = [FLEET_BYTES / 10, FLEET_BYTES].map(|bytes| dumps::dump(application, shape, bytes));
            let ((time_of_tenth, _), (time, peak)) = (cost(command, &tenth), cost(command, &whole));
            let (size, growth) = (whole.len() as f64, time.div_duration_f64(time_of_tenth));
            let times = peak / size;
            println!(
                "{command}: {name:28}{:>6.1}{:>10.0}{times:>8.1}{time:>8.1?}{growth:>8.1}",
                size / 1e6,
                peak / 1e6
            );
            is_within_limits &= times <= MOST_MEMORY && growth <= MOST_GROWTH;
        }
    }
    assert!(is_within_limits, "a fleet's files take too much memory, or time grows faster than they do");
}

fn main() {
    fleets();
    println!();
    growth();
}

fn growth() {
    println!("{:28}{:>10}{:>10}{:>8}", "INPUT", "1,000", "10,000", "GROWTH");
    let runs: [(&str, Scaled); 3] = [
        ("plan: objects", plan),
        ("Retain: a Service's ports", retain_ports),
        ("Retain: a Pod's volumes", retain_volumes),
    ];
    let growths = runs.map(|(name, run)| {
        let [small, large] = [1_000, 10_000].map(|size| time(run(size)));
        let growth = large.div_duration_f64(small);
        println!("{name:28}{small:>10.0?}{large:>10.0?}{growth:>8.1}");
        growth
    });
    assert!(growths.iter().all(|growth| *growth <= MOST_GROWTH), "time grows faster than the input");
}
