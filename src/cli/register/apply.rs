//! `register --apply`. All that can fail is read or tried first, and the registration then changes in one write.

use std::{collections::BTreeSet, thread, time::Duration};

use super::endpoint::Endpoint;
use crate::{
    Registry,
    cli::{
        failure::Failure,
        flags::ReleaseArgs,
        gate::Gate,
        screen::{self, GOOD, PLAIN, Screen},
    },
    error::counted,
    server::limits,
    settings::Settings,
    tools::{
        fleet::{
            Api, Connection,
            diff::{Also, Proposal},
            probe::ProbeError,
            registration::{Content, Registration},
        },
        karmada::webhook_rules::WebhookRules,
    },
};

/// A pod that is no longer ready answers on open connections for the chart's shutdown delay of five seconds.
pub(in crate::cli) const DRAINING: Duration = Duration::from_secs(6);

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("server").args(["kubeconfig", "context"]).multiple(true).requires("apply"))]
pub(super) struct ApplyArgs {
    /// Apply it, after checking that the webhook answers and that the change does no harm
    #[arg(long)]
    pub apply: bool,
    #[command(flatten)]
    connection: Connection,
    #[command(flatten)]
    release: ReleaseArgs,
    /// Run the checks, and write nothing
    #[arg(long, requires = "apply")]
    dry_run: bool,
    /// Apply it even if that does harm, or the fleet cannot be read
    #[arg(long, requires = "apply")]
    force: bool,
    /// Check the webhook here, and not at the registered address. Every address of the name must answer
    #[arg(long, value_name = "HOST:PORT", requires = "apply")]
    check_address: Option<String>,
    /// How long to wait for the webhook to offer all that is to be registered
    #[arg(long, value_name = "TIME", default_value = "0s", value_parser = limits::span, requires = "apply")]
    wait: Duration,
    /// Add nothing, and only withdraw what these flags do not name. It is the step before an upgrade
    #[arg(long, requires = "apply")]
    withdraw_only: bool,
}

impl ApplyArgs {
    pub fn run(
        &self,
        name: &str,
        rules: WebhookRules,
        endpoint: &Endpoint,
        registry: &Registry,
        screen: &mut Screen,
    ) -> Result<(), Failure> {
        let api = self.connection.open()?;
        let registration = Registration::read(&api, name)?;
        let registered = registration.rules();
        let (rules, content) = if self.withdraw_only {
            (registered.within(&rules), registration.narrowed_to(&rules))
        } else {
            let content = |rules: &WebhookRules| Content::new(endpoint.webhooks(rules), &Settings::of(registry));
            let accepted = registration.accepted(rules.clone(), content)?;
            if accepted != rules {
                screen::inform("This Karmada is older than 1.16, so InterpretComponent is left out.");
            }
            self.check_webhook(&api, endpoint, &accepted, accepted.beyond(&registered).next().is_some())?;
            let content = content(&accepted);
            (accepted, content)
        };
        let (added, withdrawn) = (kinds_beyond(&rules, &registered), kinds_beyond(&registered, &rules));
        let proposal = Proposal { registry, rules: &rules, is_partial: false };
        let gate = Gate { api: &api, name, release: self.release.karmada_version, force: self.force, proposal };
        // Other profiles or flags can do harm under the same registration.
        let connect =
            || Endpoint::registered(registration.client_config()?)?.probe(self.check_address.as_deref()).connect(&api);
        let is_in_play = registration.exists() || !self.withdraw_only;
        let fleet = if is_in_play { gate.pass(Also::Running(&connect), screen)? } else { None };
        if self.withdraw_only && withdrawn == 0 {
            screen.paragraph(PLAIN, "There is nothing to withdraw.");
            return Ok(());
        }
        if registration.is(&content) {
            screen.paragraph(PLAIN, format_args!("The registration {name} is unchanged."));
            return Ok(());
        }

        registration.write(&content, self.dry_run)?;
        let verb = if self.dry_run { "Would apply" } else { "Applied" };
        let parts = [(added, "adds operations for"), (withdrawn, "withdraws operations for")]
            .into_iter()
            .filter(|(count, _)| *count > 0);
        let parts: String = parts.map(|(count, does)| format!(" It {does} {}.", counted(count, "kind"))).collect();
        screen.paragraph(GOOD, format_args!("{verb} the registration {name}.{parts}"));
        fleet.filter(|_| withdrawn > 0 && !self.dry_run).map_or(Ok(()), |fleet| gate.clear(&fleet, screen))
    }

    fn check_webhook(&self, api: &Api, endpoint: &Endpoint, rules: &WebhookRules, adds: bool) -> Result<(), Failure> {
        let probe = endpoint.probe(self.check_address.as_deref());
        let host = &probe.host;
        let is_cluster_name = self.check_address.is_none() && (host.ends_with(".svc") || host.contains(".svc."));
        match probe.wait_for(api, rules, self.wait) {
            Err(ProbeError::Unresolved { .. }) if is_cluster_name => screen::warn(format_args!(
                "{host} cannot be reached from here, though Karmada may reach it, so the webhook was not checked; \
                 to check it, forward a port and pass --check-address"
            )),
            Ok(()) if adds && probe.checks_all && !self.wait.is_zero() => thread::sleep(DRAINING),
            checked => checked?,
        }
        Ok(())
    }
}

/// How many kinds `rules` names more of than `other` does.
fn kinds_beyond(rules: &WebhookRules, other: &WebhookRules) -> usize {
    rules.beyond(other).map(|(gvk, _)| (gvk.group, gvk.kind)).collect::<BTreeSet<_>>().len()
}
