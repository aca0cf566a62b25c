use super::{
    choice::DEFAULT_NAME,
    failure::Failure,
    findings,
    flags::ReleaseArgs,
    screen::{self, GOOD, PLAIN, Screen},
};
use crate::{
    error::counted,
    tools::{
        fleet::{
            Api, Connection, Consequence, Fleet, Source,
            leaving::{Leaving, rehearse},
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
    /// The configuration's name
    #[arg(long, default_value = DEFAULT_NAME)]
    name: String,
    /// Only show what would change
    #[arg(long)]
    dry_run: bool,
    /// Leave even if a workload would grow, or a kind cannot be read
    #[arg(long)]
    force: bool,
}

impl Args {
    pub fn run(self, screen: &mut Screen) -> Result<(), Failure> {
        let (api, name) = (self.connection.open()?, &self.name);
        let registration = Registration::read(&api, name)?;
        let fleet = Fleet::read(Source::Live(&api), name, "", self.release.karmada_version)?;
        let leaving = Leaving { fleet: &fleet, kept: &WebhookRules::default(), sweeps: true };
        let (findings, stale) = leaving.foresee()?;
        findings::show(&findings, screen);
        for (consequence, cause) in
            [(Consequence::Harm, "a workload would grow"), (Consequence::Unread, "not all could be read")]
        {
            if !(self.force || findings.of(consequence).is_empty()) {
                return Err(Failure::Failed(format!("{cause}, so nothing was changed; mend that, or pass --force")));
            }
        }
        rehearse(&api, &stale)?;

        if registration.exists() {
            registration.delete(self.dry_run)?;
            screen.paragraph(
                GOOD,
                format_args!("{} the registration {name}.", if self.dry_run { "Would remove" } else { "Removed" }),
            );
        } else {
            screen.paragraph(PLAIN, format_args!("There is no registration {name}."));
        }
        if self.dry_run { Ok(()) } else { clear(&leaving, &api, screen) }
    }
}

pub(super) fn clear(leaving: &Leaving<'_>, api: &Api, screen: &mut Screen) -> Result<(), Failure> {
    let remedy =
        if leaving.sweeps { "run this again to clear the rest" } else { "the withdrawn kinds' statuses may be stale" };
    let unfinished = |cause: String| Failure::Failed(format!("{cause}; the registration has changed, so {remedy}"));
    let (cleared, failures) = leaving.clear(api).map_err(|error| unfinished(error.to_string()))?;
    screen.line(PLAIN, format_args!("Cleared stale status fields in {}.", counted(cleared, "object")));
    failures.iter().for_each(screen::error);
    if failures.is_empty() {
        Ok(())
    } else {
        Err(unfinished(format!("{} could not be cleared", counted(failures.len(), "object"))))
    }
}
