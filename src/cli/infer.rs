use std::path::PathBuf;

use super::{
    crds::{crds_and_others, report_skipped},
    failure::Failure,
    screen::{self, Screen},
};
use crate::{
    Registry,
    input::Manifest,
    tools::authoring::{
        crd::Crd,
        infer::{Seen, infer},
    },
};

/// Print a first profile for each CRD, with test cases, going by objects that work
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dragoman profile infer crd.yaml working-widgets-and-their-pods.yaml
  kubectl get crd widgets.example.org -o yaml | dragoman profile infer")]
pub(super) struct Args {
    /// Files or folders with CRDs, with objects of their kinds that work, and with what those own; - for stdin
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,
}

impl Args {
    pub fn run(self, known: &Registry, screen: &mut Screen) -> Result<(), Failure> {
        let (crds, others) = crds_and_others(&self.files)?;
        let seen: Vec<_> =
            others.iter().map(|other| Seen { cluster: String::new(), object: other.value(), sent: None }).collect();
        let crds: Vec<_> = crds.iter().map(Manifest::parsed).collect();
        // All or nothing, since the output is usually redirected into a folder that a server reads.
        let crds = crds.iter().map(Crd::read).collect::<Result<Vec<_>, _>>()?;
        if !seen.iter().any(|one| crds.iter().any(|crd| one.object["kind"] == crd.kind)) {
            report_skipped(seen.len());
        }
        for drafts in crds.iter().map(|crd| infer(crd, &seen, known)) {
            drafts.notes.iter().for_each(screen::inform);
            drafts.documents.iter().for_each(|document| screen.document(document));
        }
        Ok(())
    }
}
