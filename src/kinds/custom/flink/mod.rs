//! FlinkDeployment, as the Flink operator 1.15 runs it.

mod configuration;
mod role;
mod status;

use self::{configuration::Configuration, role::Role};
use crate::{Component, Dependencies, Handler, Object, Replicas, Result};

pub(super) fn handler() -> Handler {
    Handler::new("flink.apache.org", &["v1beta1"], "FlinkDeployment")
        .interpret_component(components)
        .interpret_replica(|deployment| Replicas::total(components(deployment)?))
        .interpret_dependency(dependencies)
        .retain(|_, _, _| Ok(()))
        .status(status::rules())
        .interpret_health(status::health)
}

fn components(deployment: &Object<'_>) -> Result<Vec<Component>> {
    Role::both(deployment).into_iter().map(Role::component).collect()
}

fn dependencies(deployment: &Object<'_>, dependencies: &mut Dependencies) -> Result<()> {
    let (spec, configuration) = (deployment.get("spec"), Configuration::of(deployment));
    // The operator's own settings may change how templates merge, so what any of them names follows.
    for holder in [spec, spec.get("jobManager"), spec.get("taskManager")] {
        dependencies.add_pod(holder.at("podTemplate.spec"))?;
    }
    let shared_account = Some(spec.get("serviceAccount")).filter(|account| account.exists());
    for account in [
        shared_account.unwrap_or_else(|| configuration.get("kubernetes.service-account")),
        configuration.get("kubernetes.jobmanager.service-account"),
        configuration.get("kubernetes.taskmanager.service-account"),
    ] {
        dependencies.add_service_account(account.str()?.unwrap_or_default());
    }
    let hadoop = configuration.get("kubernetes.hadoop.conf.config-map.name");
    dependencies.add("v1", "ConfigMap", hadoop.str()?.unwrap_or_default());

    let mut secrets = configuration.list("kubernetes.container.image.pull-secrets", ';')?;
    let mounts = configuration.list("kubernetes.secrets", ',')?;
    secrets.extend(mounts.into_iter().filter_map(|mount| mount.split(':').next()));
    let variables = configuration.maps("kubernetes.env.secretKeyRef")?;
    secrets.extend(variables.iter().filter_map(|variable| variable.get("secret")));
    for tls in spec.at("ingress.tls").items()? {
        secrets.extend(tls.get("secretName").str()?);
    }
    secrets.into_iter().for_each(|name| dependencies.add("v1", "Secret", name.trim()));
    Ok(())
}
