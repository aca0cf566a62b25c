//! The kinds that are written in Rust: Kubernetes' own, a file each, and a few custom ones.

mod api_service;
mod ca_bundle;
mod checks;
mod cluster_role;
mod config_map;
mod cron_job;
pub(crate) mod custom;
mod custom_resource_definition;
mod daemon_set;
mod deployment;
mod horizontal_pod_autoscaler;
mod ingress;
pub(crate) mod job;
mod load_balancer;
mod native;
mod persistent_volume;
mod persistent_volume_claim;
mod pod;
mod pod_disruption_budget;
mod progress;
mod replica_set;
mod secret;
mod service;
mod service_account;
mod service_import;
mod stateful_set;
mod webhook_configuration;
mod workload;

use crate::Handler;

pub(crate) fn handlers() -> impl Iterator<Item = Handler> {
    [
        api_service::handler(),
        cluster_role::handler(),
        config_map::handler(),
        cron_job::handler(),
        custom_resource_definition::handler(),
        daemon_set::handler(),
        deployment::handler(),
        horizontal_pod_autoscaler::handler(),
        ingress::handler(),
        job::handler(),
        persistent_volume::handler(),
        persistent_volume_claim::handler(),
        pod::handler(),
        pod_disruption_budget::handler(),
        replica_set::handler(),
        secret::handler(),
        service::handler(),
        service_account::handler(),
        service_import::handler(),
        stateful_set::handler(),
        webhook_configuration::mutating(),
        webhook_configuration::validating(),
    ]
    .into_iter()
}
