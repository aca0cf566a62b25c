use super::{
    failure::Failure,
    flags::{ConfigurationArgs, ReleaseArgs},
    gate::Gate,
    screen::{GOOD, PLAIN, Screen},
};
use crate::{
    Registry,
    tools::{
        fleet::{
            Connection,
            diff::{Also, Proposal},
            registration::Registration,
        },
        karmada::webhook_rules::WebhookRules,
    },
};

/// Show what leaving would change, remove the registration, and clear the statuses that would freeze
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dragoman unregister --kubeconfig karmada.config --dry-run
  dragoman unregister --kubeconfig karmada.config")]
pub(super) struct Args {
    #[command(flatten)]
    connection: Connection,
    #[command(flatten)]
    release: ReleaseArgs,
    #[command(flatten)]
    configuration: ConfigurationArgs,
    /// Only show what would change
    #[arg(long)]
    dry_run: bool,
    /// Leave even if that does harm, or the fleet cannot be read
    #[arg(long)]
    force: bool,
}

impl Args {
    pub fn run(self, registry: &Registry, screen: &mut Screen) -> Result<(), Failure> {
        let (api, name) = (self.connection.open()?, &self.configuration.name);
        let registration = Registration::read(&api, name)?;
        let proposal = Proposal { registry, rules: &WebhookRules::default(), is_partial: false };
        let gate = Gate { api: &api, name, release: self.release.karmada_version, force: self.force, proposal };
        let fleet = gate.pass(Also::Nothing, screen)?;

        if registration.exists() {
            registration.delete(self.dry_run)?;
            screen.paragraph(
                GOOD,
                format_args!("{} the registration {name}.", if self.dry_run { "Would remove" } else { "Removed" }),
            );
        } else {
            screen.paragraph(PLAIN, format_args!("There is no registration {name}."));
        }
        fleet.filter(|_| !self.dry_run).map_or(Ok(()), |fleet| gate.clear(&fleet, screen))
    }
}
