//! Custom kinds whose rules are too much for a profile. Their cases are in `profiles/`, beside those of the others.

mod flink;
mod pod;
mod settings;
mod spark;

use crate::Handler;

pub(crate) fn handlers() -> [Handler; 2] {
    [flink::handler(), spark::handler()]
}
