//! Kubernetes' own kinds, a file each.

mod api_service;
mod cluster_role;
mod cron_job;
mod custom_resource_definition;
mod daemon_set;
mod deployment;
mod horizontal_pod_autoscaler;
mod ingress;
pub(crate) mod job;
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

use k8s_openapi::Resource;

use crate::{
    Handler,
    handler::Origin,
    json::Path,
    rules::retain::{self, Keep},
};

pub(crate) fn handlers() -> impl Iterator<Item = Handler> {
    [
        api_service::handler(),
        cluster_role::handler(),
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

fn native<K: Resource>() -> Handler {
    native_named(K::GROUP, K::VERSION, K::KIND)
}

/// Every native kind offers Retain, so that the annotation `dragoman/retain` works on it.
fn native_named(group: &str, version: &str, kind: &str) -> Handler {
    let mut handler = Handler::new(group, &[version], kind).keep(&[]);
    handler.origin = Origin::Native;
    handler
}

impl Handler {
    /// Offers Retain of the member's values at dotted paths.
    fn keep(self, fields: &[(&str, Keep)]) -> Self {
        let fields: Vec<_> = fields.iter().map(|(path, when)| (Path::dotted(path), *when)).collect();
        self.retain(move |desired, observed, patch| {
            fields.iter().try_for_each(|(path, when)| retain::keep(desired, observed, path, *when, patch))
        })
    }

    /// Leaves the kind out of the default registration: it is secret, or a whole cluster depends on it.
    fn opt_in(mut self) -> Self {
        self.opt_in = true;
        self
    }
}
