//! `register --apply`. All that can fail is read or tried first, and the registration then changes in one write.

use std::{collections::BTreeSet, thread, time::Duration};

use super::endpoint::Endpoint;
use crate::{
    Operation, Registry,
    cli::{
        failure::Failure,
        findings,
        flags::ReleaseArgs,
        screen::{self, GOOD, PLAIN, Screen},
        unregister::clear,
    },
    error::counted,
    server::limits,
    tools::{
        fleet::{
            Api, Connection, Consequence, Findings, Fleet, Source, diff,
            leaving::{Leaving, rehearse},
            probe::{Probe, ProbeError},
            registration::Registration,
        },
        karmada::webhook_rules::WebhookRules,
    },
};

/// A pod that is no longer ready answers on open connections for the chart's shutdown delay of five seconds.
const DRAINING: Duration = Duration::from_secs(6);

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("server").args(["kubeconfig", "context"]).multiple(true).requires("apply"))]
pub(super) struct ApplyArgs {
    /// Apply it, after checking that the webhook answers and that what is added does no harm
    #[arg(long)]
    pub apply: bool,
    #[command(flatten)]
    connection: Connection,
    #[command(flatten)]
    release: ReleaseArgs,
    /// Run the checks, and write nothing
    #[arg(long, requires = "apply")]
    dry_run: bool,
    /// Apply it even if `dragoman diff` finds harm in what is added, or cannot read it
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
        let (rules, webhooks) = if self.withdraw_only {
            if registered.beyond(&rules).next().is_none() {
                screen.line(PLAIN, "There is nothing to withdraw.");
                return Ok(());
            }
            (registered.within(&rules), registration.narrowed_to(&rules))
        } else {
            let accepted = registration.accepted(rules.clone(), |rules| endpoint.webhooks(rules))?;
            if accepted != rules {
                screen::inform("This Karmada is older than 1.16, so InterpretComponent is left out.");
            }
            self.check_webhook(&api, endpoint, &accepted, accepted.beyond(&registered).next().is_some())?;
            let webhooks = endpoint.webhooks(&accepted);
            (accepted, webhooks)
        };
        if registration.is(&webhooks) {
            screen.line(PLAIN, format_args!("The registration {name} is unchanged."));
            return Ok(());
        }

        let (added, withdrawn) = (kinds_beyond(&rules, &registered), kinds_beyond(&registered, &rules));
        let fleet = (added + withdrawn > 0)
            .then(|| Fleet::read(Source::Live(&api), name, "", self.release.karmada_version))
            .transpose()?;
        if let Some(fleet) = fleet.as_ref().filter(|_| added > 0) {
            self.check_harm(diff::registering(fleet, registry, &rules)?, &registered, screen)?;
        }
        let leaving =
            fleet.as_ref().filter(|_| withdrawn > 0).map(|fleet| Leaving { fleet, kept: &rules, sweeps: false });
        if let Some(leaving) = &leaving {
            let (findings, stale) = leaving.foresee()?;
            findings::show(&findings, screen);
            rehearse(&api, &stale)?;
        }

        registration.write(webhooks, self.dry_run)?;
        let verb = if self.dry_run { "Would apply" } else { "Applied" };
        let parts = [(added, "adds operations for"), (withdrawn, "withdraws operations for")]
            .into_iter()
            .filter(|(count, _)| *count > 0);
        let parts: String = parts.map(|(count, does)| format!(" It {does} {}.", counted(count, "kind"))).collect();
        screen.paragraph(GOOD, format_args!("{verb} the registration {name}.{parts}"));
        leaving.filter(|_| !self.dry_run).map_or(Ok(()), |leaving| clear(&leaving, &api, screen))
    }

    fn check_webhook(&self, api: &Api, endpoint: &Endpoint, rules: &WebhookRules, adds: bool) -> Result<(), Failure> {
        let uri = endpoint.uri();
        let host = uri.host().unwrap_or_default();
        let registered_address = format!("{host}:{}", uri.port_u16().unwrap_or(443));
        let probe = Probe {
            host: host.trim_matches(['[', ']']),
            address: self.check_address.as_ref().unwrap_or(&registered_address),
            checks_all: self.check_address.is_some(),
            prefix: uri.path().rsplit_once('/').map_or("", |(prefix, _)| prefix),
            authorities: &endpoint.authorities,
        };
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

    /// What is `registered` already is in force, whether this goes ahead or not.
    fn check_harm(
        &self,
        mut findings: Findings,
        registered: &WebhookRules,
        screen: &mut Screen,
    ) -> Result<(), Failure> {
        findings.list.retain(|finding| {
            let is_new = |operation: Operation| {
                finding.object.as_ref().is_some_and(|object| !registered.cover(object.gvk(), operation))
            };
            matches!(finding.consequence, Consequence::Harm | Consequence::Unread)
                && finding.shadowed_by.is_none()
                && finding.operations.iter().copied().any(is_new)
        });
        findings::show(&findings, screen);
        match findings.list.iter().map(|finding| finding.consequence).min() {
            Some(worst) if !self.force => {
                let cause =
                    if worst == Consequence::Harm { "registering would do harm" } else { "harm cannot be ruled out" };
                Err(Failure::Failed(format!(
                    "{cause}, so nothing was changed; mend that, leave those kinds out with --skip-kinds, or pass --force"
                )))
            }
            _ => Ok(()),
        }
    }
}

/// How many kinds `rules` names more of than `other` does.
fn kinds_beyond(rules: &WebhookRules, other: &WebhookRules) -> usize {
    rules.beyond(other).map(|(gvk, _)| (gvk.group, gvk.kind)).collect::<BTreeSet<_>>().len()
}
