//! Custom kinds whose rules are too much for a profile. The workloads' cases are in `profiles/`, beside the others.

mod flink;
mod inference_service;
mod machine_pool;
mod pod;
mod settings;
mod spark;
mod united_deployment;

use crate::Handler;

pub(crate) fn handlers() -> impl Iterator<Item = Handler> {
    let workloads = [flink::handler(), inference_service::handler(), spark::handler(), united_deployment::handler()];
    workloads.into_iter().chain(machine_pool::handlers())
}
