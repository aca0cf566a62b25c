//! Dragoman with one more kind, whose rule no profile can state: a queue's consumers are one for
//! each of its partitions, which a text such as `0-3,8` lists.
//!
//! Run it with `cargo run --example custom_handler -- kinds`, or `serve`, or any other command.

use std::process::ExitCode;

use dragoman::{Handler, Health, Object, Registry, RegistryError, Replicas, Requirements, Result};

fn main() -> Result<ExitCode, RegistryError> {
    let consumer = Handler::new("queue.example.org", &["v1"], "Consumer")
        .interpret_replica(|consumer| {
            Ok(Replicas::new(partitions(consumer)?, Requirements::of_pod(consumer.at("spec.template.spec"))?))
        })
        .interpret_dependency(|consumer, dependencies| {
            dependencies.add("v1", "Secret", consumer.at("spec.brokerSecret").str()?.unwrap_or_default());
            dependencies.add_pod(consumer.at("spec.template.spec"))
        })
        .interpret_health(|consumer| {
            let assigned = consumer.at("status.assigned").count()?.unwrap_or(0);
            Ok(Health::new(assigned >= partitions(consumer)?, format!("{assigned} partitions are assigned")))
        });

    let mut registry = Registry::builtin()?;
    registry.register(consumer)?;
    Ok(dragoman::run(registry))
}

fn partitions(consumer: &Object<'_>) -> Result<i32> {
    let field = consumer.at("spec.partitions");
    let length = |range: &str| {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        last.parse::<u16>().ok()?.checked_sub(first.parse().ok()?).map(|span| i32::from(span) + 1)
    };
    let total =
        field.str()?.unwrap_or("0").split(',').try_fold(0_i32, |total, range| total.checked_add(length(range)?));
    total.ok_or_else(|| field.invalid("expected ranges such as 0-3,8"))
}
