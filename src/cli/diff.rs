use std::path::PathBuf;

use super::{
    choice::Choice,
    failure::Failure,
    findings,
    flags::{ConfigurationArgs, RegistryArgs, ReleaseArgs},
    screen::{BAD, DIM, Format, PLAIN, Screen},
};
use crate::{
    Registry,
    error::counted,
    input::read_manifests,
    tools::fleet::{
        Connection, Consequence, Files, Findings, Fleet, Source,
        diff::{self, Also, Proposal},
        registration::Registration,
    },
};

const NOT_COMPARED: &str = "The members' own objects are not read, so Retain is not compared, and health is judged by their reflected statuses.";
const SECRETS_NOT_COMPARED: &str = "Secrets are never read, so what members keep of them is not compared.";

/// Show what registering would change on a running fleet. It writes nothing
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dragoman diff --kubeconfig karmada.config
  dragoman diff --context karmada --kinds StatefulSet -n shop --strict
  dragoman diff --members --karmada-version 1.18
  kubectl get resourcebindings,works,deployments -A -o yaml | dragoman diff -f -")]
pub(super) struct Args {
    #[command(flatten)]
    connection: Connection,
    #[command(flatten)]
    release: ReleaseArgs,
    /// Read what `kubectl get -o yaml` printed, and no server: a file, a folder, or - for stdin
    #[arg(short, long, value_name = "FILE", conflicts_with_all = ["kubeconfig", "context"])]
    filename: Vec<PathBuf>,
    /// Only the objects of this namespace [default: all]
    #[arg(short, long)]
    namespace: Option<String>,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    configuration: ConfigurationArgs,
    /// Take the profiles and flags with which the webhook was registered, and the registered kinds unless --kinds is given
    #[arg(long, conflicts_with_all = ["filename", "RegistryArgs", "skip_kinds", "skip_operations", "all", "hub_only"])]
    deployed: bool,
    /// Also read the members' own objects through Karmada's cluster proxy, to compare Retain and true health
    #[arg(long, conflicts_with = "filename")]
    members: bool,
    /// Exit with 1 if there is harm, now or once a script is removed, or if something could not be read
    #[arg(long)]
    strict: bool,
    /// A format for programs
    #[arg(short, long, value_name = "FORMAT")]
    output: Option<Format>,
    #[command(flatten)]
    registry: RegistryArgs,
}

impl Args {
    pub fn run(self, registry: Registry, screen: &mut Screen) -> Result<(), Failure> {
        let name = &self.configuration.name;
        let api = self.filename.is_empty().then(|| self.connection.open()).transpose()?;
        let (registry, rules) = match api.as_ref().filter(|_| self.deployed) {
            Some(api) => {
                let registration = Registration::read(api, name)?;
                if registration.client_config().is_none() {
                    return Err(Failure::Unregistered(name.clone()));
                }
                let (registry, registered) = (registration.settings()?.load(registry)?, registration.rules());
                let rules = if self.choice.names_kinds() { self.choice.rules(&registry)? } else { registered };
                (registry, rules)
            }
            None => {
                let registry = self.registry.load(registry)?;
                let rules = self.choice.rules(&registry)?;
                (registry, rules)
            }
        };
        let source = match &api {
            Some(api) => Source::Live(api),
            None => Source::Files(Files::new(read_manifests(&self.filename, "")?)),
        };
        let mut fleet =
            Fleet::read(source, name, self.namespace.as_deref().unwrap_or_default(), self.release.karmada_version)?;
        fleet.reads_members = self.members;
        let not_compared = if self.members { SECRETS_NOT_COMPARED } else { NOT_COMPARED };
        let proposal = Proposal { registry: &registry, rules: &rules, is_partial: self.choice.names_kinds() };
        let findings = diff::compare(&fleet, proposal, Also::Removals)?;

        match self.output {
            Some(format) => screen.data(format, &findings::data(&findings, not_compared))?,
            None => {
                findings::show(&findings, screen);
                sum_up(&findings, screen);
                screen.line(DIM, not_compared);
            }
        }
        let held_back = findings.shadowed().into_iter().find(|finding| finding.consequence <= Consequence::Unread);
        match [Consequence::Harm, Consequence::Unread].map(|consequence| findings.of(consequence).is_empty()) {
            [false, _] if self.strict => Err(Failure::Failed("registering would do harm".to_owned())),
            [_, false] if self.strict || api.is_some() => {
                Err(Failure::Failed("not all could be read, so harm cannot be ruled out".to_owned()))
            }
            _ => match held_back.filter(|_| self.strict).and_then(|finding| finding.shadowed_by.as_ref()) {
                Some(interpreter) => Err(Failure::Failed(format!("it would not be safe to remove {interpreter}"))),
                None => Ok(()),
            },
        }
    }
}

fn sum_up(findings: &Findings, screen: &mut Screen) {
    let [harm, unread, changes, gaps, unknown] = Consequence::ALL.map(|consequence| findings.of(consequence).len());
    let harm = harm + findings.shadowed().iter().filter(|finding| finding.consequence == Consequence::Harm).count();
    let found = [counted(harm, "harm"), counted(changes, "change"), counted(gaps, "gap")].join(", ");
    let doubts = [(unread, "not read"), (unknown, "not known")].into_iter().filter(|(count, _)| *count > 0);
    let doubts: String = doubts.map(|(count, what)| format!(", {count} {what}")).collect();
    screen.paragraph(PLAIN, format_args!("Compared {}: {found}{doubts}.", counted(findings.compared, "object")));
    for (interpreter, compared) in &findings.shadowing {
        let held_back =
            findings.shadowed().into_iter().filter(|finding| finding.shadowed_by.as_ref() == Some(interpreter));
        let (harms, others): (Vec<_>, Vec<_>) = held_back.partition(|finding| finding.consequence == Consequence::Harm);
        if !harms.is_empty() {
            screen.line(BAD, format_args!("Removing {interpreter} would do {}.", counted(harms.len(), "harm")));
        } else if others.is_empty() {
            screen.line(PLAIN, format_args!("Dragoman agrees with {interpreter} on {}.", counted(*compared, "object")));
        }
    }
}
