use std::path::PathBuf;

use super::{
    failure::Failure,
    flags::RegistryArgs,
    screen::{self, BAD, DIM, Format, GOOD, Screen},
};
use crate::{
    Registry,
    error::counted,
    input::{read_manifests, read_sources},
    profile::{self, cases, crd::Crd, infer::infer},
};

/// Write, test and describe profiles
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
    /// Print a first profile for each CRD, with its guesses marked
    #[command(after_help = "Examples:
  dragoman profile infer crd.yaml
  kubectl get crd widgets.example.org -o yaml | dragoman profile infer")]
    Infer {
        /// Files or folders with CRDs; - for stdin
        #[arg(value_name = "CRD-FILE", default_value = "-")]
        files: Vec<PathBuf>,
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
            Command::Infer { files } => infer_all(&files, screen),
            Command::Test { folders, mut registry } => {
                registry.profiles.extend(folders.iter().cloned());
                test(&registry.load(base)?, &folders, screen)
            }
            Command::Schema => Ok(screen.data(Format::Json, &profile::schema())?),
        }
    }
}

fn infer_all(files: &[PathBuf], screen: &mut Screen) -> Result<(), Failure> {
    let (crds, others): (Vec<_>, Vec<_>) = read_manifests(files, "")?
        .into_iter()
        .partition(|manifest| manifest.gvk().is("apiextensions.k8s.io", "CustomResourceDefinition"));
    match (crds.first(), others.first()) {
        (None, Some(other)) => {
            return Err(other
                .fault(format_args!("expected a CustomResourceDefinition, found a {}", other.gvk().kind))
                .into());
        }
        (_, Some(_)) => screen::inform(format_args!("Skipped {} of other kinds", counted(others.len(), "object"))),
        (_, None) => {}
    }
    // All or nothing, since the output is usually redirected into a folder that a server reads.
    let crds = crds.iter().map(Crd::read).collect::<Result<Vec<_>, _>>()?;
    crds.iter().flat_map(infer).for_each(|profile| screen.document(&profile));
    Ok(())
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
