//! Who answers for a kind on a control plane. For each operation, Karmada asks the first of these that has an answer:
//! a user's Lua, the webhooks in the order of their names, and its own interpreters.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::{binding::Metadata, webhook_rules::WebhookRules};
use crate::{
    Operation,
    gvk::Gvk,
    karmada_alone::{BuiltIn, Release},
};

pub(crate) const CONFIG_VERSION: &str = "config.karmada.io/v1alpha1";
pub(crate) const CUSTOMIZATION: &str = "ResourceInterpreterCustomization";
pub(crate) const CONFIGURATION: &str = "ResourceInterpreterWebhookConfiguration";

#[derive(Debug, Deserialize)]
pub(crate) struct Customization {
    pub metadata: Metadata,
    spec: CustomizationSpec,
}

#[derive(Debug, Deserialize)]
struct CustomizationSpec {
    target: CustomizationTarget,
    #[serde(default)]
    customizations: BTreeMap<String, Value>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct CustomizationTarget {
    api_version: String,
    kind: String,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Configuration {
    metadata: Metadata,
    #[serde(default)]
    webhooks: Vec<Webhook>,
}

#[derive(Debug, Deserialize)]
struct Webhook {
    #[serde(default)]
    rules: WebhookRules,
}

/// The interpreters that users have added to a control plane.
#[derive(Debug, Default)]
pub(crate) struct Interpreters {
    /// What Dragoman's own configuration names now.
    pub registered: WebhookRules,
    /// Karmada's, if the user has told it.
    release: Option<Release>,
    customizations: Vec<Customization>,
    /// The other configurations' names and rules, in Karmada's order.
    webhooks: Vec<(String, WebhookRules)>,
    own_name: String,
}

impl Customization {
    pub fn target(&self) -> Gvk<'_> {
        Gvk::new(&self.spec.target.api_version, &self.spec.target.kind)
    }

    pub fn has_script(&self, operation: Operation) -> bool {
        let rule = self.spec.customizations.get(operation.customization_key());
        rule.and_then(|rule| rule.get("luaScript")?.as_str()).is_some_and(|script| !script.is_empty())
    }
}

impl Configuration {
    pub fn rules(self) -> WebhookRules {
        WebhookRules(self.webhooks.into_iter().flat_map(|webhook| webhook.rules.0).collect())
    }
}

impl Interpreters {
    pub(crate) fn new(
        own_name: &str,
        release: Option<Release>,
        customizations: Vec<Customization>,
        configurations: Vec<Configuration>,
    ) -> Self {
        let named = configurations
            .into_iter()
            .map(|configuration| (configuration.metadata.name.clone(), configuration.rules()));
        let (own, mut webhooks): (Vec<_>, Vec<_>) = named.partition(|(name, _)| name == own_name);
        webhooks.sort_by_key(|(name, _)| rank(name));
        let registered = own.into_iter().map(|(_, rules)| rules).next().unwrap_or_default();
        Self { registered, release, customizations, webhooks, own_name: own_name.to_owned() }
    }

    /// The interpreter that Karmada would ask in Dragoman's place, by its kind and name.
    pub(crate) fn shadowing(&self, gvk: Gvk<'_>, operation: Operation) -> Option<String> {
        let earlier = self.webhook(gvk, operation).filter(|name| rank(name) < rank(&self.own_name));
        self.customization(gvk, operation).or_else(|| Some(format!("{CONFIGURATION} {}", earlier?)))
    }

    /// Any interpreter of a user's that answers, other than Dragoman.
    pub(crate) fn other(&self, gvk: Gvk<'_>, operation: Operation) -> Option<String> {
        self.customization(gvk, operation)
            .or_else(|| Some(format!("{CONFIGURATION} {}", self.webhook(gvk, operation)?)))
    }

    /// Whether anything but Dragoman can answer, Karmada's own interpreters included.
    pub(crate) fn has_other(&self, gvk: Gvk<'_>, operation: Operation) -> bool {
        self.built_in(gvk, operation).is_some() || self.other(gvk, operation).is_some()
    }

    /// Karmada's own interpreter. A release that is not known is taken to be the latest.
    pub(crate) fn built_in(&self, gvk: Gvk<'_>, operation: Operation) -> Option<&'static BuiltIn> {
        let (built_in, since) = BuiltIn::of(gvk, operation)?;
        self.release.is_none_or(|release| release >= since).then_some(built_in)
    }

    /// What cannot be known of Karmada's own answer to an operation, for want of its release.
    pub(crate) fn doubt(&self, gvk: Gvk<'_>, operation: Operation) -> Option<String> {
        let (_, since) = BuiltIn::of(gvk, operation)?;
        (since > Release::OLDEST && self.release.is_none() && self.other(gvk, operation).is_none()).then(|| {
            format!("this assumes Karmada {since} or later, which has its own rules for {gvk}; pass --karmada-version")
        })
    }

    /// Whether Karmada asks Dragoman today.
    pub(crate) fn asks_us(&self, gvk: Gvk<'_>, operation: Operation) -> bool {
        self.registered.cover(gvk, operation) && self.shadowing(gvk, operation).is_none()
    }

    /// The kinds that have a user's Lua.
    pub(crate) fn customized(&self) -> impl Iterator<Item = Gvk<'_>> {
        self.customizations.iter().map(Customization::target)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.customizations.is_empty() && self.webhooks.is_empty() && self.registered.0.is_empty()
    }

    fn customization(&self, gvk: Gvk<'_>, operation: Operation) -> Option<String> {
        let found = self.customizations.iter().find(|found| found.target() == gvk && found.has_script(operation))?;
        Some(format!("{CUSTOMIZATION} {}", found.metadata.name))
    }

    fn webhook(&self, gvk: Gvk<'_>, operation: Operation) -> Option<&String> {
        self.webhooks.iter().find(|(_, rules)| rules.cover(gvk, operation)).map(|(name, _)| name)
    }
}

/// Karmada sorts by `configuration/webhook`, so `dragoman-2` comes before `dragoman`.
fn rank(configuration: &str) -> String {
    format!("{configuration}/")
}
