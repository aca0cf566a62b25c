use std::{collections::BTreeSet, path::PathBuf};

use super::{
    failure::Failure,
    flags::RegistryArgs,
    screen::{self, Format, PLAIN, Screen, WARNING, list_not_interpreted},
};
use crate::{
    Registry,
    error::counted,
    input::read_manifests,
    plan::{
        Plan, Planned, Planner, Share, is_propagation_policy,
        rollout::{Rollout, Step},
    },
    review::divide::Weights,
};

/// The widest bar of machines that is drawn one by one.
const BAR_WIDTH: i64 = 60;

/// Preview how Karmada would divide workloads, and what that would break
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dragoman plan -f app.yaml --clusters ams=2,fra=1
  dragoman plan -f app.yaml -f policy.yaml --strict
  dragoman plan -f app.yaml --clusters ams,fra --overrides | kubectl apply -f -
  dragoman plan -f machines.yaml --clusters ams=2,fra=1 --rollout")]
pub(super) struct Args {
    /// Objects and policies: a file, a folder, or - for stdin
    #[arg(short, long, value_name = "FILE", required = true)]
    filename: Vec<PathBuf>,
    /// The namespace of objects that name none
    #[arg(short, long, default_value = "default")]
    namespace: String,
    /// The clusters and their weights, in place of the policies in the input
    #[arg(long, value_name = "NAME=WEIGHT,...")]
    clusters: Option<Weights>,
    /// Print only the OverridePolicies that mend Indexed Jobs and disruption budgets
    #[arg(long, conflicts_with = "rollout")]
    overrides: bool,
    /// Show what a rolling update does to the whole fleet
    #[arg(long)]
    rollout: bool,
    /// Fail if there is any warning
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
        let registry = self.registry.load(registry)?;
        let input = read_manifests(&self.filename, &self.namespace)?;
        if self.clusters.is_none() && !input.iter().any(is_propagation_policy) {
            return Err(Failure::Usage(
                "the input has no PropagationPolicy; name the clusters, as in --clusters ams=2,fra=1".to_owned(),
            ));
        }
        let plan = Planner {
            registry: &registry,
            input: &input,
            weights: self.clusters.as_ref(),
            with_rollouts: self.rollout,
        }
        .plan()?;
        match self.output {
            format if self.overrides => print_overrides(&plan, format.unwrap_or(Format::Yaml), screen)?,
            Some(format) => screen.data(format, &plan)?,
            None => {
                plan.objects.iter().for_each(|object| show(object, screen));
                list_not_interpreted(&plan.not_interpreted, screen);
            }
        }
        match plan.objects.iter().map(|object| object.warnings.len()).sum() {
            warnings @ 1.. if self.strict => {
                Err(Failure::Failed(format!("{}, and --strict is set", counted(warnings, "warning"))))
            }
            _ => Ok(()),
        }
    }
}

fn title(object: &Planned) -> String {
    let slash = if object.namespace.is_empty() { "" } else { "/" };
    format!("{} {}{slash}{}", object.kind, object.namespace, object.name)
}

fn print_overrides(plan: &Plan, format: Format, screen: &mut Screen) -> Result<(), Failure> {
    let (mut mended, mut unmended) = (0, 0);
    for object in &plan.objects {
        match &object.remedy {
            Some(Ok(policy)) => {
                screen.data(format, policy)?;
                object.notes.iter().for_each(|note| screen::warn(format_args!("{}: {note}", title(object))));
                mended += 1;
            }
            Some(Err(cause)) => {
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

fn show(object: &Planned, screen: &mut Screen) {
    let replicas =
        object.replicas.map(|count| format!(": {count} {}", if count == 1 { "replica" } else { "replicas" }));
    let how = match (object.clusters.is_empty(), object.divided, replicas.is_some()) {
        (true, ..) => "",
        (false, true, _) => ", divided",
        (false, false, true) => ", not divided",
        (false, false, false) => ": copied to each cluster",
    };
    screen.heading(format_args!("{}{}{how}", title(object), replicas.as_deref().unwrap_or_default()));
    if replicas.is_some() && !object.clusters.is_empty() {
        screen.table(2, &shares(&object.clusters));
    }
    if object.tie_depends_on_uid {
        screen.field("tie", PLAIN, ["The object's UID decides it, so it may fall the other way, as in brackets."]);
    }
    screen.field("followed by", PLAIN, &object.dependencies);
    if let Some(rollout) = &object.rollout {
        show_rollout(rollout, screen);
    }
    screen.field("note", PLAIN, &object.notes);
    for warning in &object.warnings {
        screen.field("warning", WARNING, [&warning.message]);
        screen.field("  remedy", PLAIN, [warning.remedy]);
    }
}

fn shares(clusters: &[Share]) -> Vec<Vec<String>> {
    let resources: BTreeSet<&String> = clusters.iter().flat_map(|share| share.resources.0.keys()).collect();
    let completions = clusters.iter().any(|share| share.completions.is_some()).then_some("COMPLETIONS");
    let head = ["CLUSTER", "WEIGHT", "REPLICAS"]
        .into_iter()
        .chain(completions)
        .map(str::to_owned)
        .chain(resources.iter().map(|name| name.to_uppercase()));
    let rows = clusters.iter().map(|share| {
        let otherwise = share.or_replicas.map(|count| format!(" ({count})")).unwrap_or_default();
        let amounts =
            resources.iter().map(|name| share.resources.0.get(*name).copied().unwrap_or_default().to_string());
        let counts = [share.name.clone(), share.weight.to_string(), format!("{}{otherwise}", share.replicas)];
        counts.into_iter().chain(share.completions.map(|count| count.to_string())).chain(amounts).collect()
    });
    [head.collect()].into_iter().chain(rows).collect()
}

fn show_rollout(rollout: &Rollout, screen: &mut Screen) {
    for cluster in &rollout.clusters {
        let bounds = cluster.bounds;
        screen.field(
            "rollout in",
            PLAIN,
            [format!("{}: maxSurge {}, maxUnavailable {}", cluster.name, bounds.max_surge, bounds.max_unavailable)],
        );
        let is_drawn = bounds.ceiling() <= BAR_WIDTH;
        let head = ["STEP", "OLD", "NEW", "AVAILABLE", if is_drawn { "o old, # new, + starting" } else { "" }]
            .map(str::to_owned)
            .to_vec();
        let rows = cluster.steps.iter().enumerate().map(|(number, step)| {
            let counts = [step.old, step.new, step.available].map(|count| count.to_string());
            [number.to_string()].into_iter().chain(counts).chain(is_drawn.then(|| bar(*step))).collect()
        });
        screen.table(4, &[head].into_iter().chain(rows).collect::<Vec<_>>());
        if cluster.truncated {
            screen.line(PLAIN, "    and so on");
        }
    }
    screen.field(
        "worst case",
        PLAIN,
        [format!(
            "at most {} {} at once, and at least {} available",
            rollout.most_at_once, rollout.unit, rollout.fewest_available
        )],
    );
}

fn bar(step: Step) -> String {
    let starting = step.old + step.new - step.available;
    [("o", step.old), ("#", step.new - starting), ("+", starting)]
        .map(|(mark, count)| mark.repeat(usize::try_from(count).unwrap_or(0)))
        .concat()
}
