mod apply;
mod endpoint;

use std::path::PathBuf;

use serde_json::{Value, json};

use self::{
    apply::ApplyArgs,
    endpoint::{Service, service, url},
};
pub(super) use self::{apply::DRAINING, endpoint::Endpoint};
use super::{
    choice::{Choice, not_empty},
    failure::Failure,
    flags::{ConfigurationArgs, RegistryArgs},
    screen::{Format, Screen},
};
use crate::{Handler, Operation, Registry, gvk::plural, settings::Settings, tools::fleet::registration::Content};

/// Print the configuration that registers the webhook with the Karmada API server, or apply it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dragoman register --url https://localhost:8443/interpret --ca-file certs/ca.crt --apply
  dragoman register --service dragoman-system/dragoman --ca-file ca.crt --kinds StatefulSet,Job")]
pub(super) struct Args {
    /// The URL at which Karmada reaches the webhook
    #[arg(long, value_parser = url, required_unless_present_any = ["service", "withdraw_only"], conflicts_with = "service")]
    url: Option<String>,
    /// The Service through which it does, on port 443 unless one is given
    #[arg(long, value_name = "NAMESPACE/NAME[:PORT]", value_parser = service)]
    service: Option<Service>,
    /// The certificates that the serving certificate chains to, in PEM; - for stdin
    #[arg(long, value_name = "FILE", required_unless_present = "withdraw_only")]
    ca_file: Option<PathBuf>,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    configuration: ConfigurationArgs,
    /// Print instead the optional ValidatingWebhookConfiguration, which warns and never blocks
    #[arg(long, conflicts_with_all = ["skip_operations", "hub_only", "apply"])]
    admission: bool,
    /// How long the caller waits for an answer [default: 10, or 3 with --admission]
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u8).range(1..=30))]
    timeout_seconds: Option<u8>,
    /// The format of the result
    #[arg(short, long, value_name = "FORMAT", default_value = "yaml", conflicts_with = "apply")]
    output: Format,
    #[command(flatten)]
    registry: RegistryArgs,
    #[command(flatten, next_help_heading = "Applying")]
    apply: ApplyArgs,
}

impl Args {
    pub fn run(self, registry: Registry, screen: &mut Screen) -> Result<(), Failure> {
        let registry = self.registry.load(registry)?;
        let endpoint = |timeout| {
            Endpoint::new(
                self.url.clone(),
                self.service.clone(),
                self.ca_file.as_deref(),
                self.timeout_seconds.unwrap_or(timeout),
            )
        };
        let name = &self.configuration.name;
        if self.admission {
            let rules = not_empty(self.choice.handlers(&registry)?.into_iter().filter_map(admission_rule).collect())?;
            let webhooks = endpoint(3)?.admission_webhooks(&rules);
            let (api_version, kind) = ("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration");
            let manifest =
                json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, "webhooks": webhooks});
            return Ok(screen.data(self.output, &manifest)?);
        }
        let (rules, endpoint) = (self.choice.rules(&registry)?, endpoint(10)?);
        match self.apply.apply {
            true => self.apply.run(name, rules, &endpoint, &registry, screen),
            false => Ok(screen.data(
                self.output,
                &Content::new(endpoint.webhooks(&rules), &Settings::of(&registry)).manifest(name),
            )?),
        }
    }
}

fn admission_rule(handler: &Handler) -> Option<Value> {
    let versions = if handler.versions.is_empty() { json!(["*"]) } else { json!(handler.versions) };
    let has_something_to_say = handler.kind == "PodDisruptionBudget"
        || [Operation::InterpretReplica, Operation::InterpretComponent, Operation::InterpretDependency]
            .into_iter()
            .any(|operation| handler.offers(operation));
    has_something_to_say.then(|| json!({"apiGroups": [handler.group], "apiVersions": versions, "resources": [plural(&handler.kind)], "operations": ["CREATE", "UPDATE"]}))
}
