use std::path::PathBuf;

use serde_json::Value;

use super::{
    crds::{self, crds_and_others, report_skipped},
    failure::Failure,
    screen::{self, Screen},
};
use crate::{
    Registry,
    gvk::{Gvk, qualified},
    input::Manifest,
    tools::{
        authoring::{crd::Crd, infer::infer},
        fleet::{Connection, examples},
        karmada::seen::Seen,
    },
};

/// Print a first profile for each CRD, with test cases, going by objects that work
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dragoman profile infer --kind widgets.example.org --kubeconfig karmada.config
  dragoman profile infer crd.yaml working-widgets-and-their-pods.yaml
  kubectl get crd widgets.example.org -o yaml | dragoman profile infer")]
pub(super) struct Args {
    /// Files or folders with CRDs, with objects of their kinds that work, and with what those own; - for stdin
    #[arg(value_name = "FILE", default_value = "-", conflicts_with_all = ["kind", "kubeconfig", "context", "namespace"])]
    files: Vec<PathBuf>,
    /// Read this kind's CRD from Karmada, and learn from its copies in the members
    #[arg(long, value_name = "KIND")]
    kind: Option<String>,
    /// Learn only from the objects in this namespace [default: all]
    #[arg(short, long, requires = "kind")]
    namespace: Option<String>,
    #[command(flatten)]
    connection: Connection,
}

impl Args {
    pub fn run(self, known: &Registry, screen: &mut Screen) -> Result<(), Failure> {
        let (crds, seen) = match &self.kind {
            Some(kind) => self.read_fleet(kind)?,
            None => {
                let (crds, others) = crds_and_others(&self.files)?;
                (
                    crds,
                    others
                        .iter()
                        .map(|other| Seen { cluster: String::new(), object: other.value(), sent: None })
                        .collect(),
                )
            }
        };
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

    fn read_fleet(&self, name: &str) -> Result<(Vec<Manifest>, Vec<Seen>), Failure> {
        let api = self.connection.open()?;
        let served = api.resolve(name)?;
        let Gvk { group, kind, .. } = Gvk::new(&served.api_version, &served.kind);
        let is_its = |crd: &Value| crd["spec"]["group"] == group && crd["spec"]["names"]["kind"] == kind;
        let crds = crds::served(&api, is_its)?;
        let Some(crd) = crds.first() else {
            return Err(Failure::Failed(format!("{} has no CRD to infer a profile from", qualified(kind, group))));
        };
        let found = examples::read(&api, &crd.value(), self.namespace.as_deref().unwrap_or_default())?;
        found
            .obstacles
            .iter()
            .for_each(|what| screen::warn(format_args!("the draft does without what could not be read: {what}")));
        Ok((crds, found.objects))
    }
}
