use std::path::PathBuf;

use super::{
    crds::{self, crds_and_others, report_skipped},
    failure::Failure,
    flags::RegistryArgs,
    screen::{self, BAD, DIM, Format, GOOD, PLAIN, Screen},
};
use crate::{
    Registry,
    error::counted,
    input::{Manifest, read_sources},
    profile,
    tools::{
        authoring::{
            audit::{Audit, Report},
            cases,
            crd::Crd,
        },
        fleet::Connection,
    },
};

/// Write, check, test and describe profiles
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dragoman profile infer crd.yaml > my-profiles/widget.yaml
  dragoman profile test my-profiles")]
pub(super) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Infer(super::infer::Args),
    /// Hold profiles against their CRDs, to find wrong paths and statuses that the API server would refuse
    #[command(after_help = "Examples:
  dragoman profile check my-profiles -f crds/
  dragoman profile check my-profiles --kubeconfig karmada.config")]
    Check {
        /// Folders or files with profiles [default: the built-in profiles]
        #[arg(value_name = "DIR")]
        folders: Vec<PathBuf>,
        /// Files or folders with the CRDs, in place of a server; - for stdin
        #[arg(short, long, value_name = "FILE", conflicts_with_all = ["kubeconfig", "context"])]
        filename: Vec<PathBuf>,
        #[command(flatten)]
        connection: Connection,
        /// Fields and values that only other releases of the CRD have, and served versions to pass over
        #[arg(long, value_name = "NAMES", value_delimiter = ',')]
        ignore: Vec<String>,
    },
    /// Load the profiles in a folder and run the test cases beside them
    #[command(after_help = "Examples:
  dragoman profile test my-profiles")]
    Test {
        /// Folders or files with profiles and their cases
        #[arg(value_name = "DIR", required = true)]
        folders: Vec<PathBuf>,
        #[command(flatten)]
        registry: RegistryArgs,
    },
    /// Print the JSON Schema of a profile, for editors
    #[command(after_help = "Examples:
  dragoman profile schema > profile.schema.json")]
    Schema,
}

impl Args {
    pub fn run(self, base: Registry, screen: &mut Screen) -> Result<(), Failure> {
        match self.command {
            Command::Infer(infer) => infer.run(&base, screen),
            Command::Check { folders, filename, connection, ignore } => {
                let sources = read_sources(&folders)?;
                let (registry, audit) = (profile::overlay(&base, &sources)?, Audit::of(&sources)?);
                let manifests = if filename.is_empty() {
                    crds::served(&connection.open()?, |crd| audit.wants(crd))?
                } else {
                    let (crds, others) = crds_and_others(&filename)?;
                    report_skipped(others.len());
                    crds
                };
                let wanted: Vec<_> =
                    manifests.iter().map(Manifest::parsed).filter(|crd| audit.wants(&crd.value)).collect();
                let crds = wanted.iter().map(Crd::read).collect::<Result<Vec<_>, _>>()?;
                let mut report = audit.against(&crds, &registry, &ignore);
                report.faults.extend(sources.iter().flat_map(profile::quoting::dropped_starts));
                show(&report, !folders.is_empty(), screen)
            }
            Command::Test { folders, mut registry } => {
                registry.profiles.extend(folders.iter().cloned());
                test(&registry.load(base)?, &folders, screen)
            }
            Command::Schema => Ok(screen.data(Format::Json, &profile::schema())?),
        }
    }
}

/// A user's profile is meant to be checked, and most built-in ones are for kinds that a cluster does not have.
fn show(
    Report { faults, checked, unchecked }: &Report,
    names_unchecked: bool,
    screen: &mut Screen,
) -> Result<(), Failure> {
    for kind in unchecked.iter().filter(|_| names_unchecked) {
        screen::warn(format_args!("{kind} was not checked, since there is no CRD for it"));
    }
    if *checked == 0 {
        return Err(Failure::Failed("no profile has a CRD here, so nothing was checked".to_owned()));
    }
    faults.iter().for_each(|fault| screen.line(PLAIN, fault));
    let problems = counted(faults.len(), "problem");
    screen.line(
        if faults.is_empty() { GOOD } else { BAD },
        format_args!("Checked {}: {problems}.", counted(*checked, "profile")),
    );
    if faults.is_empty() { Ok(()) } else { Err(Failure::Failed(format!("found {problems}"))) }
}

fn test(registry: &Registry, folders: &[PathBuf], screen: &mut Screen) -> Result<(), Failure> {
    let verdicts = cases::run(registry, &read_sources(folders)?)?;
    if verdicts.is_empty() {
        return Err(Failure::Failed(
            "the profiles load, but there are no cases to run; put a file of `kind: ProfileTest` beside them"
                .to_owned(),
        ));
    }
    let failures: Vec<_> = verdicts.iter().filter(|verdict| verdict.expected != verdict.actual).collect();
    for failure in &failures {
        screen.heading(format_args!("FAIL {}", failure.case));
        screen.line(DIM, "- expected, + answered");
        screen.diff(&failure.expected, &failure.actual);
        failure.reason.iter().for_each(|reason| screen.line(PLAIN, format_args!("The reason: {reason}")));
    }
    screen.line(
        if failures.is_empty() { GOOD } else { BAD },
        format_args!("{} passed, {} failed", verdicts.len() - failures.len(), failures.len()),
    );
    if failures.is_empty() {
        Ok(())
    } else {
        Err(Failure::Failed(format!("{} failed", counted(failures.len(), "case"))))
    }
}
