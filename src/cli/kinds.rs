use serde_json::json;

use super::{
    failure::Failure,
    flags::{SettingsArgs, only_if_deployed},
    screen::{Format, Screen},
};
use crate::{Registry, tools::fleet::Connection};

/// List the kinds and their operations
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dragoman kinds
  dragoman kinds --deployed --kubeconfig karmada.config
  dragoman kinds --profiles my-profiles -o json")]
#[command(group = only_if_deployed(&["kubeconfig", "context", "name"]))]
pub(super) struct Args {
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
        let handlers = registry.handlers().into_iter();
        if let Some(format) = self.output {
            let kinds = handlers.map(|handler| {
                let mut kind = handler.offer();
                json_patch::merge(
                    &mut kind,
                    &json!({"source": handler.source(), "registeredByDefault": !handler.opt_in}),
                );
                kind
            });
            return Ok(screen.data(format, &kinds.collect::<Vec<_>>())?);
        }
        let mut rows = vec![["KIND", "VERSIONS", "SOURCE", "OPERATIONS"].map(str::to_owned).to_vec()];
        rows.extend(handlers.map(|handler| {
            let versions = if handler.versions.is_empty() { "all".to_owned() } else { handler.versions.join(",") };
            let operations: Vec<_> = handler.operations().map(|operation| operation.as_str()).collect();
            vec![handler.name(), versions, handler.source(), operations.join(",")]
        }));
        screen.table(0, &rows);
        Ok(())
    }
}
