use std::{num::NonZero, thread, time::Duration};

use super::{
    choice,
    failure::Failure,
    findings,
    flags::{ConfigurationArgs, RegistryArgs, ReleaseArgs},
    gate,
    register::{DRAINING, Endpoint},
    screen::{self, GOOD, PLAIN, Screen},
};
use crate::{
    Registry,
    error::counted,
    server::limits,
    settings::Settings,
    tools::{
        fleet::{Api, Connection, Fleet, Source, diff::Proposal, registration::Registration, resync::Resync},
        karmada::binding::Reference,
    },
};

/// Make Karmada ask again about objects whose answers are stale. It annotates their templates
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dragoman resync --kubeconfig karmada.config --dry-run
  dragoman resync deploy/web -n shop
  dragoman resync --kinds Rollout --stale")]
pub(super) struct Args {
    /// One object, as kubectl names it. Without it, a namespace or kinds, only the stale objects are taken
    #[arg(value_name = "KIND/NAME", conflicts_with_all = ["kinds", "all"])]
    object: Option<String>,
    #[command(flatten)]
    connection: Connection,
    #[command(flatten)]
    release: ReleaseArgs,
    /// The objects of this namespace [default: all, or the kubeconfig's for one object]
    #[arg(short, long)]
    namespace: Option<String>,
    /// The objects of these kinds, as Kind or Kind.group
    #[arg(long, value_name = "KIND,...", value_delimiter = ',')]
    kinds: Vec<String>,
    /// Every object for which Karmada asks Dragoman, whether or not it is stale
    #[arg(long, conflicts_with = "stale")]
    all: bool,
    /// Only those whose recorded answers differ from today's
    #[arg(long)]
    stale: bool,
    /// How many objects to annotate in a second
    #[arg(long, value_name = "NUMBER", default_value = "20")]
    rate: NonZero<u32>,
    /// Only show what would change
    #[arg(long)]
    dry_run: bool,
    /// Go on even if that does harm, or activates a Lazy policy
    #[arg(long)]
    force: bool,
    /// Leave out the objects that would be harmed, and go on with the rest
    #[arg(long, conflicts_with = "force")]
    skip_harm: bool,
    /// Check the webhook here, and not at the registered address. Every address of the name must answer
    #[arg(long, value_name = "HOST:PORT")]
    check_address: Option<String>,
    /// Wait this long for the webhook to have this version and these settings, and fail if it does not
    #[arg(long, value_name = "TIME", value_parser = limits::span)]
    wait: Option<Duration>,
    #[command(flatten)]
    configuration: ConfigurationArgs,
    #[command(flatten)]
    registry: RegistryArgs,
}

impl Args {
    pub fn run(self, registry: Registry, screen: &mut Screen) -> Result<(), Failure> {
        let (api, name) = (self.connection.open()?, &self.configuration.name);
        let one = self.object.as_deref().map(|object| api.reference(object, self.namespace.as_deref())).transpose()?;
        let registration = Registration::read(&api, name)?;
        let endpoint = registration.client_config().and_then(Endpoint::registered);
        let endpoint = endpoint.ok_or_else(|| Failure::Unregistered(name.clone()))?;
        let registry = self.registry.load_or_deployed(registry, &registration)?;
        self.check_webhook(&api, &endpoint, &registry)?;

        let namespace = one.as_ref().map(|one| &*one.namespace).or(self.namespace.as_deref()).unwrap_or_default();
        let kinds = choice::resolve_all(&self.kinds, &registry.handlers())?;
        let is_wanted = |object: &Reference| {
            let is_it = |one: &Reference| (one.qualified_kind(), &one.name) == (object.qualified_kind(), &object.name);
            one.as_ref().is_none_or(is_it) && (kinds.is_empty() || kinds.contains(&object.qualified_kind()))
        };
        let has_scope = self.all || one.is_some() || self.namespace.is_some() || !kinds.is_empty();
        let fleet = Fleet::read(Source::Live(&api), name, namespace, self.release.karmada_version)?;
        let proposal = Proposal { registry: &registry, rules: &registration.rules(), is_partial: false };
        let mut resync = Resync::plan(&fleet, proposal, is_wanted, self.stale || !has_scope)?;
        findings::show(&resync.findings, screen);
        if let Some(one) = one.as_ref().filter(|_| resync.objects.is_empty() && !self.stale) {
            return Err(Failure::Failed(format!("{one} is left out, is not propagated, or is of no registered kind")));
        }
        if self.skip_harm {
            let skipped = resync.skip_harm();
            screen.paragraph(PLAIN, format_args!("Left out {} for fear of harm.", counted(skipped, "object")));
        } else if !self.force {
            gate::refuse_harm(&resync.findings)?;
        }

        let refusals = resync.run(&api, self.rate, self.dry_run)?;
        let (verb, done) = (if self.dry_run { "Would have" } else { "Had" }, resync.objects.len() - refusals.len());
        screen.paragraph(GOOD, format_args!("{verb} Karmada ask again about {}.", counted(done, "object")));
        refusals.iter().take(gate::REFUSALS_SHOWN).for_each(screen::error);
        match refusals.len() {
            0 => Ok(()),
            count => Err(Failure::Failed(format!("{} could not be annotated", counted(count, "object")))),
        }
    }

    /// What is foreseen here holds only if the webhook answers as this program does.
    fn check_webhook(&self, api: &Api, endpoint: &Endpoint, registry: &Registry) -> Result<(), Failure> {
        let (probe, fingerprint) =
            (endpoint.probe(self.check_address.as_deref()), Settings::of(registry).fingerprint());
        match probe.wait_for_fingerprint(api, &fingerprint, self.wait.unwrap_or_default()) {
            Ok(()) if self.wait.is_some() && probe.checks_all => thread::sleep(DRAINING),
            Err(error) if self.wait.is_none() => {
                screen::warn(format_args!("{error}; it may not answer as is foreseen here"))
            }
            checked => checked?,
        }
        Ok(())
    }
}
