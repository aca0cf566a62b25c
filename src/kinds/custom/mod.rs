//! Custom kinds whose rules are too much for a profile. Their cases are in `profiles/`, beside those of the others.

mod flink;
mod inference_service;
mod pod;
mod settings;
mod spark;
mod united_deployment;

use crate::Handler;

pub(crate) fn handlers() -> [Handler; 4] {
    [flink::handler(), inference_service::handler(), spark::handler(), united_deployment::handler()]
}
