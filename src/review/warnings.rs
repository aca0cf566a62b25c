//! What dividing an object breaks, each with its remedy.

use std::fmt;

use serde::Serialize;

use super::{Footprint, budget::BudgetLimit, machines};
use crate::{
    Field, Handler, Object, Result,
    kinds::job,
    rules::{dependencies::Dependency, rolling::Amount},
};

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Warning {
    pub code: Code,
    pub message: String,
    pub remedy: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Code {
    BudgetCopied,
    RollingUpdateMultiplied,
    IndexesOverlap,
    NotDivisible,
    DependencyMissing,
    DependencyElsewhere,
    ClaimNamedLikeTemplate,
}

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

impl Warning {
    pub(crate) fn new(code: Code, message: String) -> Self {
        let remedy = match code {
            Code::BudgetCopied => "use a percentage, or apply what `dragoman plan --overrides` prints",
            Code::RollingUpdateMultiplied => "use a percentage",
            Code::IndexesOverlap => {
                "first apply what `dragoman plan --overrides` prints, and add JOB_COMPLETION_INDEX_OFFSET to the index"
            }
            Code::NotDivisible => {
                "for one copy, give the policy a spread constraint by cluster with minGroups and maxGroups of 1"
            }
            Code::DependencyMissing => {
                "add it, or check that it exists in Karmada, which skips a missing one in silence"
            }
            Code::DependencyElsewhere => "propagate it with a policy of its own, or move it into this namespace",
            Code::ClaimNamedLikeTemplate => {
                "rename the claim, or give the volume the template's name if the template's claim was meant"
            }
        };
        Self { code, message, remedy }
    }

    pub(crate) fn budget_copied(limit: BudgetLimit, consequence: &str) -> Self {
        let (key, count) = limit.parts();
        Self::new(Code::BudgetCopied, format!("{key} {count} is copied whole to every member{consequence}"))
    }

    pub(crate) fn missing_dependency(dependency: &Dependency) -> Self {
        Self::new(Code::DependencyMissing, format!("{dependency} is not in the input"))
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}; {}", self.message, self.remedy)
    }
}

/// The warnings that need only the object.
pub(crate) fn warnings_about(handler: &Handler, object: &Object<'_>, footprint: &Footprint) -> Result<Vec<Warning>> {
    let mut warnings = for_spread(handler, object, footprint, Spread::Unknown)?;
    if handler.name() == "PodDisruptionBudget.policy" {
        warnings.extend(BudgetLimit::of(object)?.map(|limit| Warning::budget_copied(limit, "")));
    }
    Ok(warnings)
}

pub(crate) fn for_spread(
    handler: &Handler,
    object: &Object<'_>,
    footprint: &Footprint,
    spread: Spread,
) -> Result<Vec<Warning>> {
    let mut warnings = Vec::new();
    if spread != Spread::Intended {
        warnings.extend(of_dividing(handler, object, footprint, spread)?);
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

fn of_dividing(handler: &Handler, object: &Object<'_>, footprint: &Footprint, spread: Spread) -> Result<Vec<Warning>> {
    let (condition, clusters) = match spread {
        Spread::Over(count) => ("", format!("each of {count} clusters")),
        _ => ("if this is divided, ", "each selected cluster".to_owned()),
    };
    let name = handler.name();
    if !handler.is_divisible() {
        let runs_pods = footprint.replica_count().is_some_and(|count| count > 0) || name == "CronJob.batch";
        let message = format!("a {} cannot be divided, so it runs at full size in {clusters}", handler.kind);
        return Ok(runs_pods.then(|| Warning::new(Code::NotDivisible, message)).into_iter().collect());
    }

    let mut warnings = Vec::new();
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
fn whole_rolling_bounds<'a>(name: &str, object: &Object<'a>) -> Result<Vec<(&'a str, u32)>> {
    let mut found = Vec::new();
    if name == machines::MACHINE_DEPLOYMENT {
        // Its default is a whole number too.
        let update = machines::machine_strategy(object)?.into_iter();
        found.extend(
            update.flat_map(|update| [("maxSurge", update.max_surge), ("maxUnavailable", update.max_unavailable)]),
        );
    } else {
        for strategy in ["strategy", "updateStrategy", "rolloutStrategy", "rollout"] {
            collect_bounds(object.get("spec").get(strategy), &mut found);
        }
    }
    Ok(found
        .into_iter()
        .filter_map(|(key, amount)| if let Amount::Whole(whole @ 1..) = amount { Some((key, whole)) } else { None })
        .collect())
}

fn collect_bounds<'a>(strategy: Field<'a>, found: &mut Vec<(&'a str, Amount)>) {
    for (key, value) in strategy.children() {
        match key {
            "maxSurge" | "maxUnavailable" => {
                found.extend(Amount::read(value).ok().flatten().map(|amount| (key, amount)))
            }
            _ if value.is_object() => collect_bounds(value, found),
            _ => {}
        }
    }
}
