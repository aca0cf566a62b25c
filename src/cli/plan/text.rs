//! A plan for people to read.

use std::collections::BTreeSet;

use crate::{
    cli::screen::{DIM, PLAIN, Screen, WARNING, list_not_interpreted},
    error::counted,
    tools::plan::{
        Certainty, Plan, Planned, Share,
        rollout::{Rollout, Step},
    },
};

/// The widest bar of machines that is drawn one by one.
const BAR_WIDTH: i64 = 60;
/// A longer list is cut, unless all is asked for.
const LISTED: usize = 5;

/// Unless it is to show `all`, it only counts the objects of which there is nothing to say.
pub(super) fn show(plan: &Plan, all: bool, screen: &mut Screen) {
    let (shown, hidden): (Vec<_>, Vec<_>) =
        plan.objects.iter().partition(|object| all || !object.is_plain || !object.warnings.is_empty());
    shown.iter().for_each(|object| show_object(object, all, screen));
    let mut lines = Vec::new();
    if all {
        list_not_interpreted(&plan.not_interpreted, screen);
    } else {
        lines = summary(&hidden, plan.not_interpreted.len());
    }
    let notes: BTreeSet<_> = hidden.iter().flat_map(|object| &object.notes).collect();
    for (position, line) in lines.iter().chain(notes).chain(&plan.notes).enumerate() {
        if position == 0 { screen.paragraph(DIM, line) } else { screen.line(DIM, line) }
    }
}

fn summary(hidden: &[&Planned], not_interpreted: usize) -> Vec<String> {
    let with = |wanted: &'static [Certainty]| hidden.iter().filter(|object| wanted.contains(&object.placement));
    let counts = [
        (with(&[Certainty::Known, Certainty::Follows]).count(), "plain copy", "plain copies"),
        (
            with(&[Certainty::Unknown]).count(),
            "plain copy whose clusters are not known",
            "plain copies whose clusters are not known",
        ),
        (not_interpreted, "object of a kind that is not interpreted", "objects of kinds that are not interpreted"),
    ];
    let counts = counts
        .iter()
        .filter(|(count, ..)| *count > 0)
        .map(|(count, one, many)| format!("{count} {}", if *count == 1 { one } else { many }));
    let counts = counts.collect::<Vec<_>>().join(", ");
    let left: Vec<_> =
        with(&[Certainty::NotPropagated, Certainty::Unschedulable]).map(|object| title(object)).collect();
    let lines = [
        (!counts.is_empty()).then(|| format!("Not shown: {counts}. Pass --all to see everything.")),
        (!left.is_empty()).then(|| format!("Not propagated: {}.", cut(left, false).join(", "))),
    ];
    lines.into_iter().flatten().collect()
}

fn cut(mut items: Vec<String>, all: bool) -> Vec<String> {
    if !all && items.len() > LISTED + 1 {
        let more = items.split_off(LISTED).len();
        items.push(format!("and {more} more"));
    }
    items
}

pub(super) fn title(object: &Planned) -> String {
    let slash = if object.namespace.is_empty() { "" } else { "/" };
    format!("{} {}{slash}{}", object.kind, object.namespace, object.name)
}

fn show_object(object: &Planned, all: bool, screen: &mut Screen) {
    let replicas = object.replicas.map(|count| counted(usize::try_from(count).unwrap_or(usize::MAX), "replica"));
    let how = match (object.placement, object.divided, replicas.is_some()) {
        (Certainty::NotPropagated | Certainty::Unschedulable, ..) => "not propagated",
        (Certainty::Follows, ..) => "follows another object",
        (_, true, _) => "divided",
        (_, false, true) => "not divided",
        (_, false, false) => "copied",
    };
    screen.heading(format_args!("{}: {}{how}", title(object), replicas.map(|count| count + ", ").unwrap_or_default()));
    if object.replicas.is_some() && !object.clusters.is_empty() {
        screen.table(2, &shares(&object.clusters));
    } else if !object.clusters.is_empty() {
        screen.field(
            "clusters",
            PLAIN,
            [object.clusters.iter().map(|share| share.name.as_str()).collect::<Vec<_>>().join(", ")],
        );
    }
    show_placement(object, screen);
    let dependencies = cut(object.dependencies.iter().map(ToString::to_string).collect(), all);
    screen.field(if object.dependencies_follow { "followed by" } else { "needs" }, PLAIN, dependencies);
    if let Some(rollout) = &object.rollout {
        show_rollout(rollout, screen);
    }
    screen.field("note", PLAIN, &object.notes);
    for warning in &object.warnings {
        screen.field("warning", WARNING, [format!("{} [{}]", warning.message, warning.code.name())]);
        screen.field("  remedy", PLAIN, [warning.remedy]);
    }
}

fn show_placement(object: &Planned, screen: &mut Screen) {
    if object.tie_depends_on_uid || object.tie_is_random {
        let decider = if object.tie_is_random { "Chance" } else { "The object's UID" };
        screen.field("tie", PLAIN, [format!("{decider} decides it, so it may fall the other way, as in brackets.")]);
    }
    screen.field(if object.placement == Certainty::Unknown { "not known" } else { "because" }, PLAIN, &object.reason);
    let candidates = Some(object.candidates.join(", ")).filter(|names| !names.is_empty());
    let limited = match (candidates, object.most_clusters) {
        (Some(names), Some(1)) => Some(format!("one of {names}")),
        (Some(names), Some(most)) => Some(format!("at most {most} of {names}")),
        (None, Some(most)) => Some(format!("at most {}", counted(most, "cluster"))),
        (names, None) => names,
    };
    screen.field("may go to", PLAIN, limited);
    let affinity = object.affinity.as_ref().map(|name| format!(", by its affinity {name}")).unwrap_or_default();
    screen.field("policy", PLAIN, object.policy.as_ref().map(|policy| format!("{policy}{affinity}")));
}

fn shares(clusters: &[Share]) -> Vec<Vec<String>> {
    let resources: BTreeSet<&String> = clusters.iter().flat_map(|share| share.resources.names()).collect();
    let completions = clusters.iter().any(|share| share.completions.is_some()).then_some("COMPLETIONS");
    let head = ["CLUSTER", "WEIGHT", "REPLICAS"]
        .into_iter()
        .chain(completions)
        .map(str::to_owned)
        .chain(resources.iter().map(|name| name.to_uppercase()));
    let rows = clusters.iter().map(|share| {
        let otherwise = share.or_replicas.map(|count| format!(" ({count})")).unwrap_or_default();
        let amounts = resources.iter().map(|name| share.resources.of(name).to_string());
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
