//! Who answers for a kind on a control plane. For each operation, Karmada asks the first of these that has an answer:
//! a user's Lua, the webhooks in the order of their names, and its own interpreters.

use std::{collections::BTreeMap, fmt};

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
    registered: WebhookRules,
    /// Karmada's, if the user has told it.
    pub release: Option<Release>,
    customizations: Vec<Customization>,
    /// The other configurations' names and rules, in Karmada's order.
    webhooks: Vec<(String, WebhookRules)>,
    own_name: String,
}

/// One that can answer for an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Interpreter<'a> {
    /// A user's customization, by its name.
    Lua(&'a str),
    /// Another webhook, by the name of its configuration.
    Webhook(&'a str),
    Dragoman,
    /// Karmada's own, native or a bundled script.
    Karmada,
}

/// The interpreters of a control plane, as they are or as a change would leave them.
#[derive(Clone, Copy)]
pub(crate) struct Lineup<'a> {
    interpreters: &'a Interpreters,
    /// What Dragoman's configuration names.
    pub rules: &'a WebhookRules,
    removed: Option<Interpreter<'a>>,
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

    pub(crate) fn today(&self) -> Lineup<'_> {
        self.registering(&self.registered)
    }

    pub(crate) fn registering<'a>(&'a self, rules: &'a WebhookRules) -> Lineup<'a> {
        Lineup { interpreters: self, rules, removed: None }
    }

    /// Karmada's own interpreter. A release that is not known is taken to be the latest.
    pub(crate) fn built_in(&self, gvk: Gvk<'_>, operation: Operation) -> Option<&'static BuiltIn> {
        let (built_in, since) = BuiltIn::of(gvk, operation)?;
        self.release.is_none_or(|release| release >= since).then_some(built_in)
    }

    /// What cannot be known of Karmada's own answer to an operation, for want of its release.
    pub(crate) fn doubt(&self, gvk: Gvk<'_>, operation: Operation) -> Option<String> {
        let (_, since) = BuiltIn::of(gvk, operation)?;
        (since > Release::OLDEST && self.release.is_none()).then(|| {
            format!("this assumes Karmada {since} or later, which has its own rules for {gvk}; pass --karmada-version")
        })
    }

    /// The kinds that have a user's Lua.
    pub(crate) fn customized(&self) -> impl Iterator<Item = Gvk<'_>> {
        self.customizations.iter().map(Customization::target)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.customizations.is_empty() && self.webhooks.is_empty() && self.registered.0.is_empty()
    }
}

impl<'a> Lineup<'a> {
    pub fn without(self, removed: Interpreter<'a>) -> Self {
        Self { removed: Some(removed), ..self }
    }

    /// Whom Karmada asks. None for nobody.
    pub fn who(self, gvk: Gvk<'_>, operation: Operation) -> Option<Interpreter<'a>> {
        let Interpreters { customizations, webhooks, own_name, .. } = self.interpreters;
        let scripts = customizations.iter().filter(|found| found.target() == gvk && found.has_script(operation));
        let webhooks = |comes_first: bool| {
            let covering = webhooks.iter().filter(move |(_, rules)| rules.cover(gvk, operation));
            covering.filter(move |(name, _)| (rank(name) < rank(own_name)) == comes_first)
        };
        let mut all = (scripts.map(|script| Interpreter::Lua(&script.metadata.name)))
            .chain(webhooks(true).map(|(name, _)| Interpreter::Webhook(name)))
            .chain(self.rules.cover(gvk, operation).then_some(Interpreter::Dragoman))
            .chain(webhooks(false).map(|(name, _)| Interpreter::Webhook(name)))
            .chain(self.interpreters.built_in(gvk, operation).map(|_| Interpreter::Karmada));
        all.find(|interpreter| Some(*interpreter) != self.removed)
    }

    pub fn asks_dragoman(self, gvk: Gvk<'_>, operation: Operation) -> bool {
        self.who(gvk, operation) == Some(Interpreter::Dragoman)
    }
}

impl Interpreter<'_> {
    /// Whether only running it would tell what it answers.
    pub fn is_foreign(self) -> bool {
        matches!(self, Self::Lua(_) | Self::Webhook(_))
    }
}

impl fmt::Display for Interpreter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Lua(name) => write!(f, "{CUSTOMIZATION} {name}"),
            Self::Webhook(name) => write!(f, "{CONFIGURATION} {name}"),
            Self::Dragoman => f.write_str("Dragoman"),
            Self::Karmada => f.write_str("Karmada"),
        }
    }
}

/// Karmada sorts by `configuration/webhook`, so `dragoman-2` comes before `dragoman`.
fn rank(configuration: &str) -> String {
    format!("{configuration}/")
}
