//! What dividing an object breaks, as far as the object alone tells.

use super::{
    Footprint,
    budget::BudgetLimit,
    hazards, machines,
    warning::{Code, Warning},
};
use crate::{Handler, Object, Result, json::Path, kinds::job, rules::rolling::Amount};

/// What is known of how an object is spread.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spread {
    /// Only the object is at hand.
    Unknown,
    /// It is meant to be divided, and lands in this many clusters, which is more than one.
    Over(usize),
    /// It lands in one cluster, or is copied on purpose.
    Intended,
}

/// The warnings that need only the object.
pub(crate) fn warnings_about(handler: &Handler, object: &Object<'_>, footprint: &Footprint) -> Result<Vec<Warning>> {
    let mut warnings = for_spread(handler, object, footprint, Spread::Unknown, handler.is_divisible())?;
    warnings.extend(hazards::runs_again(handler, object));
    let is_claimed = ["propagationpolicy", "clusterpropagationpolicy"]
        .iter()
        .any(|policy| object.label(&format!("{policy}.karmada.io/permanent-id")).exists());
    for dependency in footprint.dependencies.iter().flat_map(|dependencies| &dependencies.followed) {
        warnings.extend(hazards::arrives_late(handler, dependency, &dependency.to_string()));
        warnings.extend(hazards::second_step(handler, dependency).filter(|_| !is_claimed));
    }
    if handler.name() == "PodDisruptionBudget.policy" {
        warnings.extend(BudgetLimit::of(object)?.map(|limit| limit.copied("")));
    }
    Ok(warnings)
}

pub(crate) fn for_spread(
    handler: &Handler,
    object: &Object<'_>,
    footprint: &Footprint,
    spread: Spread,
    is_divisible: bool,
) -> Result<Vec<Warning>> {
    let mut warnings = Vec::new();
    if spread != Spread::Intended {
        warnings.extend(of_dividing(handler, object, footprint, spread, is_divisible)?);
    }
    if let Some(dependencies) = &footprint.dependencies {
        warnings.extend(dependencies.elsewhere.iter().map(|reference| {
            Warning::new(
                Code::DependencyElsewhere,
                format!("{reference} is in another namespace, so it does not follow"),
            )
        }));
        warnings.extend(dependencies.lookalike_claims.iter().map(|claim| {
            Warning::new(
                Code::ClaimNamedLikeTemplate,
                format!("the claim {claim} is named like a claim template, but every pod mounts that one real claim"),
            )
        }));
    }
    Ok(warnings)
}

/// Whether each copy of the object runs a set amount of work. A DaemonSet does not, since it is meant for every node.
pub(crate) fn runs_pods(handler: &Handler, footprint: &Footprint) -> bool {
    footprint.replica_count().is_some_and(|count| count > 0) || handler.kind.ends_with("CronJob")
}

fn of_dividing(
    handler: &Handler,
    object: &Object<'_>,
    footprint: &Footprint,
    spread: Spread,
    is_divisible: bool,
) -> Result<Vec<Warning>> {
    let (condition, clusters) = match spread {
        Spread::Over(count) => ("", format!("each of {count} clusters")),
        _ => ("if this is divided, ", "each selected cluster".to_owned()),
    };
    let name = handler.name();
    if !is_divisible {
        let message = format!("a {} cannot be divided, so it runs at full size in {clusters}", handler.kind);
        return Ok(runs_pods(handler, footprint)
            .then(|| Warning::new(Code::NotDivisible, message))
            .into_iter()
            .collect());
    }

    let mut warnings = Vec::from_iter(hazards::state_lost(handler, object));
    for (key, amount) in whole_rolling_bounds(&name, object)? {
        let total = if let Spread::Over(count) = spread {
            format!(", which makes {}", u64::from(amount).saturating_mul(count as u64))
        } else {
            String::new()
        };
        warnings.push(Warning::new(
            Code::RollingUpdateMultiplied,
            format!("{condition}{key} {amount} applies in {clusters}{total}"),
        ));
    }
    let may_spread = footprint.replica_count().is_some_and(|count| count > 1);
    if name == "Job.batch" && may_spread && job::is_indexed(object)? && !object.annotation(job::INDEX_OFFSET).exists() {
        let message = format!(
            "{condition}{clusters} numbers its indexes from 0, so the first run more than once and the last never"
        );
        warnings.push(Warning::new(Code::IndexesOverlap, message));
    }
    Ok(warnings)
}

/// Every `maxSurge` and `maxUnavailable` in the update strategy that is a whole number above 0.
fn whole_rolling_bounds(name: &str, object: &Object<'_>) -> Result<Vec<(&'static str, u32)>> {
    let found: Vec<_> = if name == machines::MACHINE_DEPLOYMENT {
        // Its default is a whole number too.
        let update = machines::machine_strategy(object)?.into_iter();
        update.flat_map(|update| [("maxSurge", update.max_surge), ("maxUnavailable", update.max_unavailable)]).collect()
    } else {
        let bounds = |key| strategy_amounts(object, key).into_iter().map(move |(_, amount)| (key, amount));
        ["maxSurge", "maxUnavailable"].into_iter().flat_map(bounds).collect()
    };
    Ok(found
        .into_iter()
        .filter_map(|(key, amount)| if let Amount::Whole(whole @ 1..) = amount { Some((key, whole)) } else { None })
        .collect())
}

/// Each field of this name, however deep it lies in an object's update strategy.
pub(crate) fn strategy_amounts(object: &Object<'_>, name: &str) -> Vec<(Path, Amount)> {
    let strategies = ["strategy", "updateStrategy", "rolloutStrategy", "rollout"];
    let mut pending: Vec<_> =
        strategies.map(|key| (Path::dotted("spec").join(key), object.get("spec").get(key))).into();
    let mut found = Vec::new();
    while let Some((path, parent)) = pending.pop() {
        found.extend(Amount::read(parent.get(name)).ok().flatten().map(|amount| (path.join(name), amount)));
        pending.extend(
            parent.children().filter(|(_, field)| field.is_object()).map(|(key, field)| (path.join(key), field)),
        );
    }
    found
}
