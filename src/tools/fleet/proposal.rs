//! A change of Dragoman's answers, or of the kinds for which Karmada asks it.

use crate::{Registry, gvk::Gvk, tools::karmada::webhook_rules::WebhookRules};

#[derive(Clone, Copy)]
pub(crate) struct Proposal<'a> {
    pub registry: &'a Registry,
    /// Empty for leaving.
    pub rules: &'a WebhookRules,
    /// Whether the kinds that `rules` do not mention stay as they are. Otherwise they are withdrawn.
    pub is_partial: bool,
}

impl Proposal<'_> {
    pub(super) fn concerns(&self, gvk: Gvk<'_>) -> bool {
        !self.is_partial || self.rules.mention(gvk)
    }
}
