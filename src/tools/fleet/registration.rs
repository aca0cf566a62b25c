//! Dragoman's ResourceInterpreterWebhookConfiguration on a control plane.

use serde_json::{Value, json};

use super::api::{Api, ApiError, Resource};
use crate::{
    Operation,
    tools::karmada::{
        interpreters::{CONFIG_VERSION, CONFIGURATION, Configuration},
        webhook_rules::WebhookRules,
    },
};

pub(crate) struct Registration<'a> {
    api: &'a Api,
    resource: Resource,
    name: &'a str,
    /// Its `webhooks` as they are stored. None if it does not exist.
    stored: Option<Value>,
}

/// The configuration with these `webhooks`.
pub(crate) fn manifest(name: &str, webhooks: Value) -> Value {
    json!({"apiVersion": CONFIG_VERSION, "kind": CONFIGURATION, "metadata": {"name": name}, "webhooks": webhooks})
}

impl<'a> Registration<'a> {
    pub fn read(api: &'a Api, name: &'a str) -> Result<Self, ApiError> {
        let resource = api.required_resource(CONFIG_VERSION, CONFIGURATION)?;
        let stored = api.get_each::<Value>(&resource, None, &[("", name)])?.pop().flatten();
        Ok(Self { api, resource, name, stored: stored.map(|stored| stored["webhooks"].clone()) })
    }

    pub fn exists(&self) -> bool {
        self.stored.is_some()
    }

    pub fn is(&self, webhooks: &Value) -> bool {
        self.stored.as_ref() == Some(webhooks)
    }

    /// Where Karmada calls the webhook today.
    pub fn client_config(&self) -> Option<&Value> {
        self.stored.as_ref()?.pointer("/0/clientConfig")
    }

    pub fn rules(&self) -> WebhookRules {
        let stored = manifest(self.name, self.stored.clone().unwrap_or_default());
        serde_json::from_value(stored).map(Configuration::rules).unwrap_or_default()
    }

    /// The stored `webhooks`, naming nothing beyond `rules`.
    pub fn narrowed_to(&self, rules: &WebhookRules) -> Value {
        let mut webhooks = self.stored.clone().unwrap_or_default();
        for stored in webhooks.as_array_mut().into_iter().flatten().filter_map(|webhook| webhook.get_mut("rules")) {
            *stored = json!(serde_json::from_value::<WebhookRules>(stored.take()).unwrap_or_default().within(rules));
        }
        webhooks
    }

    /// Tries `rules` without writing, and gives those that this Karmada takes. Before 1.16 it lacks InterpretComponent.
    pub fn accepted(
        &self,
        rules: WebhookRules,
        webhooks: impl Fn(&WebhookRules) -> Value,
    ) -> Result<WebhookRules, ApiError> {
        match self.write(webhooks(&rules), true) {
            Err(ApiError::Refused { cause, .. } | ApiError::Forbidden { cause, .. })
                if cause.contains(&format!("value: \"{}\"", Operation::InterpretComponent)) =>
            {
                let older = rules.without(Operation::InterpretComponent);
                self.write(webhooks(&older), true).map(|()| older)
            }
            outcome => outcome.map(|()| rules),
        }
    }

    pub fn write(&self, webhooks: Value, dry_run: bool) -> Result<(), ApiError> {
        self.api.apply(&self.resource, self.name, &manifest(self.name, webhooks), dry_run)
    }

    pub fn delete(&self, dry_run: bool) -> Result<(), ApiError> {
        self.api.delete(&self.resource, self.name, dry_run)
    }
}
