mod extras;
mod report;

use std::path::PathBuf;

use serde_json::json;

use self::{
    extras::{ExtraArgs, Extras, is_request},
    report::Report,
};
use super::{
    failure::Failure,
    flags::{SettingsArgs, only_if_deployed, operation},
    screen::{self, Format, Screen, list_not_interpreted},
};
use crate::{
    Operation, Registry,
    error::counted,
    input::{Fault, Manifest, Parsed, read_manifests},
    json::Document,
    protocol::Request,
    tools::fleet::Connection,
    webhook::request_about,
};

/// Show what Dragoman would answer, without a cluster
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dragoman interpret -f app.yaml
  helm template ./chart | dragoman interpret -f - -o json
  dragoman interpret -f web.yaml --operation ReviseReplica --desired-replica 2
  dragoman interpret --operation Retain --desired-file web.yaml --observed-file member.yaml")]
#[command(group = only_if_deployed(&["kubeconfig", "context", "name"]))]
pub(super) struct Args {
    /// Objects or whole requests: a file, a folder, or - for stdin
    #[arg(short, long, value_name = "FILE", required_unless_present_any = ["desired_file", "observed_file"])]
    filename: Vec<PathBuf>,
    /// The namespace of objects that name none
    #[arg(short, long, default_value = "default")]
    namespace: String,
    /// One operation to answer, in any letter case. Without it, each object is summed up
    #[arg(long, value_parser = operation)]
    operation: Option<Operation>,
    /// The resource template; the same as -f
    #[arg(long, value_name = "FILE")]
    desired_file: Option<PathBuf>,
    #[command(flatten)]
    extras: ExtraArgs,
    /// A format for programs
    #[arg(short, long, value_name = "FORMAT")]
    output: Option<Format>,
    #[command(flatten)]
    settings: SettingsArgs,
    #[command(flatten)]
    connection: Connection,
}

impl Args {
    pub fn run(self, registry: Registry, screen: &mut Screen) -> Result<(), Failure> {
        let registry = self.settings.load(registry, &self.connection)?;
        // As in karmadactl, either file can hold the object, unless Retain needs both.
        let observed = self.extras.observed_file.iter().filter(|_| self.operation != Some(Operation::Retain));
        let files: Vec<_> = self.filename.iter().chain(&self.desired_file).chain(observed).cloned().collect();
        if files.is_empty() {
            return Err(Failure::Usage("Retain needs the template too: add --desired-file".to_owned()));
        }
        let manifests = read_manifests(&files, &self.namespace)?;
        let extras = Extras::read(&self.extras, self.operation, &self.namespace, &manifests)?;

        let (mut reports, mut passed_over, mut faults) = (Vec::new(), Vec::new(), Vec::new());
        for manifest in &manifests {
            let report = match (registry.find(manifest.gvk()), self.operation) {
                _ if is_request(manifest) => answer_request(&registry, &manifest.parsed()),
                (Ok(handler), None) => manifest.read(|object| Report::summary(manifest, handler, object, &registry)),
                (Ok(handler), Some(operation)) if handler.offers(operation) => {
                    answer(&registry, manifest, operation, &extras)
                }
                (Ok(handler), Some(operation)) => {
                    passed_over.push(format!("{manifest}: {} does not offer {operation}", handler.kind));
                    continue;
                }
                (Err(_), _) => {
                    passed_over.push(format!("{manifest}: unknown kind in {}", manifest.api_version()));
                    continue;
                }
            };
            match report {
                Ok(report) => reports.push(report),
                Err(fault) => faults.push(fault),
            }
        }

        match self.output {
            Some(format) => screen.data(format, &json!({"objects": reports, "notInterpreted": passed_over}))?,
            None => {
                reports.iter().try_for_each(|report| report.show(screen))?;
                list_not_interpreted(&passed_over, screen);
            }
        }
        faults.iter().for_each(screen::error);
        match self.operation {
            _ if !faults.is_empty() => {
                Err(Failure::Failed(format!("{} could not be interpreted", counted(faults.len(), "object"))))
            }
            Some(operation) if reports.is_empty() && !manifests.is_empty() => {
                Err(Failure::Failed(format!("nothing in the input offers {operation}")))
            }
            _ => Ok(()),
        }
    }
}

fn answer(registry: &Registry, manifest: &Manifest, operation: Operation, extras: &Extras) -> Result<Report, Fault> {
    let body = request_about(operation, &manifest.value(), extras.fields_for(manifest)?);
    Report::exchange(registry, &body)
        .map_err(|error| extras.locate(manifest, &error).unwrap_or_else(|| manifest.locate(&error)))
}

fn answer_request(registry: &Registry, envelope: &Parsed) -> Result<Report, Fault> {
    let document = Document::of(&envelope.value);
    Request::read(document.root()).map_err(|error| envelope.locate(&error))?;
    Report::exchange(registry, &envelope.value).map_err(|error| {
        let Some(request) = envelope.part("request") else { return envelope.locate(&error) };
        let is_in_object =
            error.path().is_some_and(|path| ["spec", "status", "metadata"].iter().any(|root| path.starts_with(root)));
        request.part("object").filter(|_| is_in_object).unwrap_or(request).locate(&error)
    })
}
