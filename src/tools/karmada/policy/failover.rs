//! A policy's `failover`.

use std::num::NonZero;

use serde::Deserialize;

use super::validation::Validation;
use crate::karmada_alone::Release;

/// It brought `failover.cluster`, and new names for two purge modes.
const RENAMED_IN: Release = Release::v1(15);
const OLD_NAMES_GONE_IN: Release = Release::v1(19);

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Failover {
    application: Option<ApplicationFailover>,
    cluster: Option<ClusterFailover>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct ApplicationFailover {
    decision_conditions: Option<DecisionConditions>,
    purge_mode: Option<PurgeMode>,
    grace_period_seconds: Option<NonZero<u32>>,
    state_preservation: Option<StatePreservation>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct ClusterFailover {
    purge_mode: Option<PurgeMode>,
    state_preservation: Option<StatePreservation>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct DecisionConditions {
    _toleration_seconds: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
enum PurgeMode {
    Directly,
    Gracefully,
    Never,
    Immediately,
    Graciously,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StatePreservation {
    rules: Vec<StateRule>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct StateRule {
    alias_label_name: String,
    json_path: String,
}

/// A part of the status that a failover is to pass on to the next cluster.
pub(crate) struct PreservedState<'p> {
    /// `application` or `cluster`.
    pub failover: &'static str,
    pub json_path: &'p str,
    /// Karmada writes it into the new copy only if it has removed the old one first.
    pub is_passed_on: bool,
}

impl Failover {
    pub fn of_application(&self) -> bool {
        self.application.is_some()
    }

    pub fn preserved(&self) -> impl Iterator<Item = PreservedState<'_>> {
        let of_application =
            self.application.iter().map(|own| ("application", own.purge_mode, &own.state_preservation));
        let of_cluster = self.cluster.iter().map(|own| ("cluster", own.purge_mode, &own.state_preservation));
        of_application.chain(of_cluster).flat_map(|(failover, purge_mode, state)| {
            let is_passed_on = matches!(purge_mode, Some(PurgeMode::Directly | PurgeMode::Immediately));
            let rules = state.iter().flat_map(|state| &state.rules);
            rules.map(move |rule| PreservedState { failover, json_path: &rule.json_path, is_passed_on })
        })
    }

    pub(super) fn validate(&self, validation: &mut Validation) {
        validation.within("application", self.application.as_ref(), ApplicationFailover::validate);
        validation.since(RENAMED_IN, self.cluster.is_some(), "cluster");
        validation.within("cluster", self.cluster.as_ref(), |cluster, validation| {
            let is_offered = matches!(cluster.purge_mode, None | Some(PurgeMode::Directly | PurgeMode::Gracefully));
            validation.require(is_offered, "purgeMode", "must be Directly or Gracefully");
            validation.within("statePreservation", cluster.state_preservation.as_ref(), StatePreservation::validate);
        });
    }
}

impl ApplicationFailover {
    fn validate(&self, validation: &mut Validation) {
        validation.require(self.decision_conditions.is_some(), "decisionConditions", "is required, and may be {}");
        let release = validation.release;
        for (old, new) in
            [(PurgeMode::Immediately, PurgeMode::Directly), (PurgeMode::Graciously, PurgeMode::Gracefully)]
        {
            validation.require(
                self.purge_mode != Some(old) || release < OLD_NAMES_GONE_IN,
                "purgeMode",
                format_args!("{old:?} is gone from Karmada {OLD_NAMES_GONE_IN} on; write {new:?}, or name an older release with --karmada-version"),
            );
            validation.require(
                self.purge_mode != Some(new) || release >= RENAMED_IN,
                "purgeMode",
                format_args!("Karmada has {new:?} from {RENAMED_IN}; in {release}, write {old:?}"),
            );
        }
        let is_graceful = matches!(self.purge_mode, None | Some(PurgeMode::Gracefully | PurgeMode::Graciously));
        validation.require(
            is_graceful || self.grace_period_seconds.is_none(),
            "gracePeriodSeconds",
            "only a graceful purgeMode may have this",
        );
        validation.since(Release::v1(12), self.state_preservation.is_some(), "statePreservation");
        validation.within("statePreservation", self.state_preservation.as_ref(), StatePreservation::validate);
    }
}

impl StatePreservation {
    fn validate(&self, validation: &mut Validation) {
        if validation.release >= Release::v1(15) {
            validation.each("rules", &self.rules, |rule, validation| {
                validation.require_label_key(&rule.alias_label_name, "aliasLabelName");
            });
        }
    }
}
