//! From a request's bytes to its response's, without a socket.

mod support;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use dragoman::Registry;
use support::inputs;

fn handlers(criterion: &mut Criterion) {
    let registry = Registry::builtin().unwrap();
    let mut group = criterion.benchmark_group("respond");
    for (name, body) in inputs::typical().into_iter().chain(inputs::tenfold().into_iter().flatten()) {
        let response = String::from_utf8(registry.respond(body.as_bytes()).unwrap()).unwrap();
        assert!(response.contains(r#""successful":true"#), "{name}: {response}");
        group.throughput(Throughput::Bytes(body.len() as u64));
        group.bench_function(name, |bencher| bencher.iter(|| registry.respond(body.as_bytes())));
    }
    group.finish();
}

criterion_group!(benches, handlers);
criterion_main!(benches);
