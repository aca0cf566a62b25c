mod text;

use std::path::PathBuf;

use self::text::title;
use super::{
    failure::Failure,
    flags::{ReleaseArgs, SettingsArgs, WarningArgs, only_if_deployed},
    screen::{self, Format, Screen},
};
use crate::{
    Registry,
    error::counted,
    input::{Fault, read_manifests},
    karmada_alone::Release,
    tools::{
        fleet::{Connection, manifests},
        karmada::{
            division::WEBSTER_SINCE,
            inventory::{CLUSTER_VERSION, ClusterList},
            policy::is_propagation_policy,
        },
        plan::{Plan, Planner},
    },
};

/// Preview where Karmada would put objects, and what that would break
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dragoman plan -f app.yaml --clusters ams=2,fra=1
  dragoman plan -f app.yaml -f policy.yaml --kubeconfig karmada.config --strict
  dragoman plan -f app.yaml --clusters ams,fra --overrides | kubectl apply -f -
  dragoman plan -f machines.yaml --clusters ams=2,fra=1 --rollout")]
#[command(group = only_if_deployed(&["name"]))]
pub(super) struct Args {
    /// Objects, policies and clusters: a file, a folder, or - for stdin
    #[arg(short, long, value_name = "FILE", required = true)]
    filename: Vec<PathBuf>,
    /// The namespace of objects that name none
    #[arg(short, long, default_value = "default")]
    namespace: String,
    /// The clusters and their weights. Without any policy in the input, everything is divided over them
    #[arg(long, value_name = "NAME=WEIGHT,...")]
    clusters: Option<ClusterList>,
    /// Read the clusters, and the settings for --deployed, from this Karmada API server
    #[arg(long, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
    /// Read them from the server of this context
    #[arg(long, value_name = "NAME")]
    context: Option<String>,
    /// Print only the OverridePolicies that mend Indexed Jobs, budgets, partitions and autoscalers
    #[arg(long, conflicts_with = "rollout")]
    overrides: bool,
    /// Show what a rolling update does to the whole fleet
    #[arg(long)]
    rollout: bool,
    /// Also list plain copies, and objects of kinds that are not interpreted
    #[arg(long)]
    all: bool,
    /// Fail if there is any warning
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    release: ReleaseArgs,
    #[command(flatten)]
    warnings: WarningArgs,
    /// A format for programs
    #[arg(short, long, value_name = "FORMAT")]
    output: Option<Format>,
    #[command(flatten)]
    settings: SettingsArgs,
}

impl Args {
    pub fn run(self, registry: Registry, screen: &mut Screen) -> Result<(), Failure> {
        let connection = Connection { kubeconfig: self.kubeconfig, context: self.context };
        let registry = self.warnings.configure(self.settings.load(registry, &connection)?);
        let mut input = read_manifests(&self.filename, &self.namespace)?;
        if self.clusters.is_none() && !input.is_empty() && !input.iter().any(is_propagation_policy) {
            return Err(Failure::Usage(
                "the input has no PropagationPolicy; name the clusters, as in --clusters ams=2,fra=1".to_owned(),
            ));
        }
        if connection.kubeconfig.is_some() || connection.context.is_some() {
            let clusters = manifests::list(&connection.open()?, CLUSTER_VERSION, "Cluster", |_| true)?;
            if clusters.is_empty() {
                return Err(Failure::Failed("that Karmada has no member clusters".to_owned()));
            }
            input.extend(clusters);
        }
        let plan = Planner {
            registry: &registry,
            input: &input,
            clusters: self.clusters.as_ref(),
            release: self.release.karmada_version.unwrap_or(Release::LATEST),
            with_rollouts: self.rollout,
        }
        .plan()
        .map_err(refusal)?;
        if self.overrides && self.release.karmada_version.is_none() {
            state_rounding(&plan);
        }
        match self.output {
            format if self.overrides => print_overrides(&plan, format.unwrap_or(Format::Yaml), screen)?,
            Some(format) => screen.data(format, &plan)?,
            None => text::show(&plan, self.all, screen),
        }
        match plan.objects.iter().map(|object| object.warnings.len()).sum() {
            warnings @ 1.. if self.strict => {
                Err(Failure::Failed(format!("{}, and --strict is set", counted(warnings, "warning"))))
            }
            _ => Ok(()),
        }
    }
}

/// Shows each fault, and leaves the last for the command to end with.
fn refusal(mut faults: Vec<Fault>) -> Failure {
    let last = faults.pop();
    faults.iter().for_each(screen::error);
    last.map_or(Failure::Logged, Failure::Fault)
}

/// Overrides pin numbers that follow from the shares, so they are wrong on a release that rounds otherwise.
fn state_rounding(plan: &Plan) {
    let mut affected = plan.objects.iter().filter(|object| object.once_rounded_otherwise);
    let Some(first) = affected.next() else { return };
    let others = Some(affected.count()).filter(|count| *count > 0).map(|count| format!(" and {count} more"));
    screen::warn(format_args!(
        "this assumes Karmada {WEBSTER_SINCE} or later; an earlier one rounds the shares of {}{} otherwise, so name yours with --karmada-version",
        title(first),
        others.unwrap_or_default()
    ));
}

fn print_overrides(plan: &Plan, format: Format, screen: &mut Screen) -> Result<(), Failure> {
    let (mut mended, mut unmended) = (0, 0);
    for object in &plan.objects {
        match &object.remedy {
            Some((_, Ok(policy))) => {
                screen.data(format, policy)?;
                object.notes.iter().for_each(|note| screen::warn(format_args!("{}: {note}", title(object))));
                mended += 1;
            }
            Some((_, Err(cause))) => {
                screen::error(format_args!("{}: {cause}", title(object)));
                unmended += 1;
            }
            None => {}
        }
    }
    if mended + unmended == 0 {
        screen::inform("Nothing in the input needs an override.");
    }
    if unmended == 0 {
        Ok(())
    } else {
        Err(Failure::Failed(format!("{} cannot be mended", counted(unmended, "object"))))
    }
}
