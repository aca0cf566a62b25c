//! Dragoman's ResourceInterpreterWebhookConfiguration on a control plane.

use serde_json::{Value, json};

use super::api::{Api, ApiError, Resource};
use crate::{
    Operation,
    input::Fault,
    settings::Settings,
    tools::karmada::{
        interpreters::{CONFIG_VERSION, CONFIGURATION, Configuration},
        webhook_rules::WebhookRules,
    },
};

/// The annotation that records the webhook's profiles and flags, unless it has none.
const SETTINGS: &str = "dragoman/settings";
/// The annotation that holds the `webhooks` of a paused registration.
const PAUSED: &str = "dragoman/paused";
/// An object's annotations may have 256 KiB in all, and kubectl keeps a copy of them in one more.
const MAX_SETTINGS: usize = 100 << 10;
/// Stands for settings that are larger than that.
const TOO_LARGE: &str = "too large to record";

pub(crate) struct Registration<'a> {
    api: &'a Api,
    resource: Resource,
    name: &'a str,
    /// None if it does not exist.
    stored: Option<Content>,
}

/// What Dragoman writes of the configuration.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Content {
    webhooks: Value,
    settings: Option<String>,
    paused: Option<String>,
}

impl Content {
    pub fn new(webhooks: Value, settings: &Settings) -> Self {
        let text = (*settings != Settings::default()).then(|| json!(settings).to_string());
        let settings = text.map(|text| if text.len() > MAX_SETTINGS { TOO_LARGE.to_owned() } else { text });
        Self { webhooks, settings, paused: None }
    }

    fn of(stored: &Value) -> Self {
        let annotation = |key| stored["metadata"]["annotations"][key].as_str().map(str::to_owned);
        Self { webhooks: stored["webhooks"].clone(), settings: annotation(SETTINGS), paused: annotation(PAUSED) }
    }

    pub fn manifest(&self, name: &str) -> Value {
        let mut metadata = json!({"name": name});
        for (key, text) in [(SETTINGS, &self.settings), (PAUSED, &self.paused)] {
            text.iter().for_each(|text| metadata["annotations"][key] = text.as_str().into());
        }
        json!({"apiVersion": CONFIG_VERSION, "kind": CONFIGURATION, "metadata": metadata, "webhooks": self.webhooks})
    }
}

impl<'a> Registration<'a> {
    pub fn read(api: &'a Api, name: &'a str) -> Result<Self, ApiError> {
        let resource = api.required_resource(CONFIG_VERSION, CONFIGURATION)?;
        let stored = api.get_each::<Value>(&resource, None, &[("", name)])?.pop().flatten();
        Ok(Self { api, resource, name, stored: stored.as_ref().map(Content::of) })
    }

    pub fn exists(&self) -> bool {
        self.stored.is_some()
    }

    pub fn is(&self, content: &Content) -> bool {
        self.stored.as_ref() == Some(content)
    }

    /// Where Karmada calls the webhook today.
    pub fn client_config(&self) -> Option<&Value> {
        self.stored.as_ref()?.webhooks.pointer("/0/clientConfig")
    }

    pub fn rules(&self) -> WebhookRules {
        let stored = self.stored.clone().unwrap_or_default().manifest(self.name);
        serde_json::from_value(stored).map(Configuration::rules).unwrap_or_default()
    }

    /// The profiles and flags with which it was registered.
    pub fn settings(&self) -> Result<Settings, Fault> {
        let Some(text) = self.stored.as_ref().and_then(|stored| stored.settings.as_ref()) else {
            return Ok(Settings::default());
        };
        serde_json::from_str(text).map_err(|error| {
            let cause = if text == TOO_LARGE { text.clone() } else { error.to_string() };
            Fault::in_file(&format!("the annotation {SETTINGS} of {}", self.name), format!("{cause}; pass --profiles"))
        })
    }

    /// What is stored, naming nothing beyond `rules`.
    pub fn narrowed_to(&self, rules: &WebhookRules) -> Content {
        let mut content = self.stored.clone().unwrap_or_default();
        let webhooks = content.webhooks.as_array_mut().into_iter().flatten();
        for stored in webhooks.filter_map(|webhook| webhook.get_mut("rules")) {
            *stored = json!(serde_json::from_value::<WebhookRules>(stored.take()).unwrap_or_default().within(rules));
        }
        content
    }

    pub fn is_paused(&self) -> bool {
        self.resumed().is_some()
    }

    /// What is stored, with its webhooks set aside.
    pub fn paused(&self) -> Option<Content> {
        let stored = self.stored.clone()?;
        Some(Content { paused: Some(stored.webhooks.to_string()), webhooks: json!([]), ..stored })
    }

    /// What was stored before the pause. None unless it is paused, and nobody has registered since.
    pub fn resumed(&self) -> Option<Content> {
        let stored = self.stored.clone().filter(|_| self.client_config().is_none())?;
        Some(Content { webhooks: serde_json::from_str(stored.paused.as_ref()?).ok()?, paused: None, ..stored })
    }

    /// Tries `rules` without writing, and gives those that this Karmada takes. Before 1.16 it lacks InterpretComponent.
    pub fn accepted(
        &self,
        rules: WebhookRules,
        content: impl Fn(&WebhookRules) -> Content,
    ) -> Result<WebhookRules, ApiError> {
        match self.write(&content(&rules), true) {
            Err(ApiError::Refused { cause, .. } | ApiError::Forbidden { cause, .. })
                if cause.contains(&format!("value: \"{}\"", Operation::InterpretComponent)) =>
            {
                let older = rules.without(Operation::InterpretComponent);
                self.write(&content(&older), true).map(|()| older)
            }
            outcome => outcome.map(|()| rules),
        }
    }

    pub fn write(&self, content: &Content, dry_run: bool) -> Result<(), ApiError> {
        self.api.apply(&self.resource, self.name, &content.manifest(self.name), dry_run)
    }

    pub fn delete(&self, dry_run: bool) -> Result<(), ApiError> {
        self.api.delete(&self.resource, self.name, dry_run)
    }
}
