//! The questions that Karmada asks about an object.

use std::fmt;

use serde::{Deserialize, Serialize};

/// An operation of Karmada's resource interpreter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, schemars::JsonSchema)]
#[non_exhaustive]
pub enum Operation {
    /// How many replicas the object has, and what each needs.
    InterpretReplica,
    /// The parts of an object that is placed whole.
    InterpretComponent,
    /// Write a member's share of the replicas.
    ReviseReplica,
    /// Keep what a member has set when the template is applied again.
    Retain,
    /// Combine the members' statuses into the template's.
    AggregateStatus,
    /// What of a member's status Karmada keeps.
    InterpretStatus,
    /// Whether a member's object is healthy.
    InterpretHealth,
    /// Which other objects must follow the object.
    InterpretDependency,
}

impl Operation {
    pub(crate) const ALL: [Self; 8] = [
        Self::InterpretReplica,
        Self::InterpretComponent,
        Self::ReviseReplica,
        Self::Retain,
        Self::AggregateStatus,
        Self::InterpretStatus,
        Self::InterpretHealth,
        Self::InterpretDependency,
    ];

    /// The name that Karmada uses.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::InterpretReplica => "InterpretReplica",
            Self::InterpretComponent => "InterpretComponent",
            Self::ReviseReplica => "ReviseReplica",
            Self::Retain => "Retain",
            Self::AggregateStatus => "AggregateStatus",
            Self::InterpretStatus => "InterpretStatus",
            Self::InterpretHealth => "InterpretHealth",
            Self::InterpretDependency => "InterpretDependency",
        }
    }

    /// Where a ResourceInterpreterCustomization has its script for this.
    pub(crate) fn customization_key(self) -> &'static str {
        match self {
            Self::InterpretReplica => "replicaResource",
            Self::InterpretComponent => "componentResource",
            Self::ReviseReplica => "replicaRevision",
            Self::Retain => "retention",
            Self::AggregateStatus => "statusAggregation",
            Self::InterpretStatus => "statusReflection",
            Self::InterpretHealth => "healthInterpretation",
            Self::InterpretDependency => "dependencyInterpretation",
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|operation| operation.as_str() == name)
    }

    /// Whether the agents of pull-mode members ask this, from outside the control plane.
    pub(crate) fn is_called_by_agents(self) -> bool {
        matches!(self, Self::Retain | Self::InterpretStatus | Self::InterpretHealth)
    }
}

impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
