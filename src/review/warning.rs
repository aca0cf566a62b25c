//! Warnings, their remedies, and silencing them.

use std::fmt;

use clap::ValueEnum;
use serde::Serialize;

use crate::{Object, Result, error::suggestion, options::Options};

const IGNORE: &str = "dragoman/ignore-warnings";
pub(crate) const OVERRIDES: &str =
    "apply what `dragoman plan --overrides` prints, and again whenever that number changes";

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Warning {
    pub code: Code,
    pub message: String,
    pub remedy: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Code {
    BudgetCopied,
    RollingUpdateMultiplied,
    PartitionCopied,
    MinimumMultiplied,
    IndexesOverlap,
    OrdinalsRepeat,
    NotDivisible,
    StateLost,
    SpreadIgnored,
    Unschedulable,
    SchedulerUnknown,
    OverrideFails,
    OverrideMissing,
    OverrideSelectsNothing,
    DependencyMissing,
    DependencyNotFollowing,
    DependencyLate,
    DependencyElsewhere,
    ShareBorrowed,
    ClaimNamedLikeTemplate,
    FailoverNotAwaited,
    StateNotFound,
    ServiceWithoutPods,
    RunsAgain,
    ShadowedByLua,
    KindMisspelt,
}

impl Code {
    pub fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }

    fn remedy(self) -> &'static str {
        match self {
            Self::BudgetCopied => "use a percentage, or apply what `dragoman plan --overrides` prints",
            Self::RollingUpdateMultiplied => "use a percentage",
            Self::PartitionCopied | Self::MinimumMultiplied => OVERRIDES,
            Self::IndexesOverlap => {
                "first apply what `dragoman plan --overrides` prints, and add JOB_COMPLETION_INDEX_OFFSET to the index"
            }
            Self::OrdinalsRepeat => {
                "keep it in one cluster, or before you create it override /spec/ordinals in each with its own value, such as {start: 100}"
            }
            Self::NotDivisible => {
                "for one copy, make the policy Duplicated, with a spread constraint by cluster whose minGroups and maxGroups are 1"
            }
            Self::StateLost => {
                "run karmada-scheduler and Dragoman with --enable-empty-workload-propagation, or make the policy Duplicated"
            }
            Self::DependencyLate => "select that in a policy of its own that has those clusters, and apply it first",
            Self::SpreadIgnored => "make the policy Duplicated or Aggregated, or give it dynamic weights",
            Self::Unschedulable => "change the policy's placement, or the clusters",
            Self::SchedulerUnknown => "remove schedulerName, or silence this if such a scheduler runs",
            Self::OverrideMissing => "add it, or correct its name in dependentOverrides",
            Self::OverrideSelectsNothing => "give the selector the object's own apiVersion and kind",
            Self::StateNotFound => "start the path inside the status that Karmada collects, as in {.readyReplicas}",
            Self::ServiceWithoutPods => {
                "give each of the Service's clusters a replica, or keep the Service out of the others"
            }
            Self::OverrideFails => "use `add` for a field that may be unset, and add its parents first",
            Self::DependencyMissing => {
                "add it, or check that it exists in Karmada, which skips a missing one in silence"
            }
            Self::DependencyNotFollowing => "select it in a policy that has those clusters",
            Self::DependencyElsewhere => "propagate it with a policy of its own, or move it into this namespace",
            Self::ShareBorrowed => {
                "take it out of the policy, so that it only follows, or name its kind in `dragoman register --also-revise`"
            }
            Self::ClaimNamedLikeTemplate => {
                "rename the claim, or give the volume the template's name if the template's claim was meant"
            }
            Self::FailoverNotAwaited => "annotate the Job with dragoman/await-failover: \"true\"",
            Self::RunsAgain => "remove the time to live, and delete the template when it is done",
            Self::ShadowedByLua => {
                "see what would change with `dragoman diff`, delete the customization, and touch each object so that Karmada asks again"
            }
            Self::KindMisspelt => "write the kind in that letter case",
        }
    }
}

impl Warning {
    pub fn new(code: Code, message: String) -> Self {
        Self { code, message, remedy: code.remedy() }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}; {}", self.message, self.remedy)
    }
}

/// Drops the warnings whose codes the flag or the object's annotation names.
pub(crate) fn silence(warnings: &mut Vec<Warning>, object: &Object<'_>, options: &Options) -> Result<()> {
    let mut ignored = options.ignored_warnings.clone();
    // Such a scheduler gives a share of 0, and leaves the copy where it is.
    ignored.extend(options.empty_workload_propagation.then(|| Code::StateLost.name()));
    for name in object.annotation_list(IGNORE)? {
        if Code::from_str(name, false).is_err() {
            let known: Vec<_> = Code::value_variants().iter().map(|code| code.name()).collect();
            let advice = suggestion(name, known.iter().map(String::as_str));
            return Err(object.annotation(IGNORE).invalid(format_args!("it names no warning's code{advice}")));
        }
        ignored.push(name.to_owned());
    }
    warnings.retain(|warning| !ignored.contains(&warning.code.name()));
    Ok(())
}
