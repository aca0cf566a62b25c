//! What a change of answers would do, by consequence.

use std::{collections::BTreeMap, mem};

use serde::Serialize;

use crate::{Operation, tools::karmada::binding::Reference};

/// The consequences, from the worst to the mildest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Consequence {
    Harm,
    /// Something could not be read, so harm cannot be ruled out.
    Unread,
    /// Harm that the running webhook does as well, so that no write causes it.
    Standing,
    Change,
    Gap,
    /// It depends on what no object records.
    Unknown,
}

/// What brings a finding about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cause {
    Answer,
    Refusal,
    LazyPolicy,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Finding {
    pub consequence: Consequence,
    /// The same for like findings, which are counted together.
    pub summary: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object: Option<Reference>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub detail: String,
    /// What happens, where `detail` also says why. Two versions of Dragoman may word that differently.
    #[serde(skip)]
    pub(super) effect: Option<String>,
    #[serde(skip)]
    pub(super) cause: Cause,
    /// Whose answers it follows from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub operations: Vec<Operation>,
    /// It happens only once this interpreter is removed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shadowed_by: Option<String>,
}

#[derive(Debug, Default)]
pub(crate) struct Findings {
    pub list: Vec<Finding>,
    /// How many objects were compared.
    pub compared: usize,
    /// Each script or webhook whose removal was compared, with the number of objects.
    pub shadowing: BTreeMap<String, usize>,
}

impl Consequence {
    /// Those that `diff` can find.
    pub const ALL: [Self; 5] = [Self::Harm, Self::Unread, Self::Change, Self::Gap, Self::Unknown];
}

impl Finding {
    pub fn is_harm(&self) -> bool {
        self.consequence == Consequence::Harm
    }

    pub fn sentence(&self) -> String {
        if self.detail.is_empty() { self.summary.clone() } else { format!("{}: {}", self.summary, self.detail) }
    }

    pub fn kind(&self) -> Option<&str> {
        self.object.as_ref().map(|object| object.kind.as_str())
    }

    pub(super) fn general(consequence: Consequence, summary: impl Into<String>) -> Self {
        Self {
            consequence,
            summary: summary.into(),
            object: None,
            detail: String::new(),
            effect: None,
            cause: Cause::Answer,
            operations: Vec::new(),
            shadowed_by: None,
        }
    }

    pub(super) fn about(
        object: &Reference,
        operation: Operation,
        consequence: Consequence,
        summary: impl Into<String>,
    ) -> Self {
        Self { object: Some(object.clone()), operations: vec![operation], ..Self::general(consequence, summary) }
    }

    pub(super) fn with_detail(self, detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), ..self }
    }

    /// Shows an explanation in place of the detail.
    pub(super) fn explain(&mut self, explanation: String) {
        self.effect = Some(mem::replace(&mut self.detail, explanation));
    }

    /// The same for two findings of the same thing.
    pub(super) fn essence(&self) -> (Option<Reference>, String, String) {
        (self.object.clone(), self.summary.clone(), self.effect.as_ref().unwrap_or(&self.detail).clone())
    }
}

impl Findings {
    /// Those that would come true, in a stable order.
    pub fn of(&self, consequence: Consequence) -> Vec<&Finding> {
        self.sorted(|finding| finding.consequence == consequence && finding.shadowed_by.is_none())
    }

    /// Those that another interpreter holds back.
    pub fn shadowed(&self) -> Vec<&Finding> {
        self.sorted(|finding| finding.shadowed_by.is_some())
    }

    fn sorted(&self, is_wanted: impl Fn(&Finding) -> bool) -> Vec<&Finding> {
        let mut found: Vec<_> = self.list.iter().filter(|finding| is_wanted(finding)).collect();
        found.sort_by_key(|finding| {
            (
                &finding.shadowed_by,
                finding.consequence,
                finding.kind(),
                &finding.summary,
                &finding.object,
                &finding.detail,
            )
        });
        // A template that cannot be read is missed by several comparisons.
        found.dedup_by(|a, b| (&a.shadowed_by, a.essence()) == (&b.shadowed_by, b.essence()));
        found
    }
}
