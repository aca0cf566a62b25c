//! What is shown about one object, for people and for programs.

use std::io;

use json_patch::PatchOperation;
use serde::Serialize;
use serde_json::{Value, json};

use crate::{
    Component, Handler, Object, Operation, Registry, Replicas, Requirements, Result,
    cli::screen::{self, BAD, GOOD, PLAIN, Screen, WARNING},
    cost::Meter,
    handler::{self, Answer, Question},
    input::{Manifest, yaml},
    json::{Document, Explanation, patched},
    protocol::{Action, Request, Review},
    review::{Footprint, admit_despite},
    rules::{dependencies::Dependency, retain::remove_note, unreadable::Unread},
    webhook::Outcome,
};

/// The answers' fields have the names that they have on the wire.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Report {
    kind: String,
    /// `namespace/name`.
    object: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    operation: Option<&'static str>,
    #[serde(flatten)]
    replicas: Option<Replicas>,
    #[serde(skip_serializing_if = "Option::is_none")]
    components: Option<Vec<Component>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    dependencies: Option<Vec<Dependency>>,
    #[serde(flatten)]
    health: Option<Verdict>,
    #[serde(skip_serializing_if = "Option::is_none")]
    raw_status: Option<Value>,
    #[serde(flatten)]
    change: Option<Change>,
    #[serde(flatten)]
    review: Option<Review>,
}

#[derive(Serialize)]
struct Verdict {
    healthy: bool,
    reason: String,
}

#[derive(Serialize)]
struct Change {
    patch: Vec<PatchOperation>,
    /// Why a Retain keeps each field.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    kept: Vec<Explanation>,
    #[serde(skip)]
    before: Value,
    #[serde(rename = "patched")]
    after: Value,
}

impl Report {
    pub fn summary(manifest: &Manifest, handler: &Handler, object: &Object<'_>, registry: &Registry) -> Result<Self> {
        let (options, meter) = (&registry.options, Meter::full());
        let Footprint { replicas, components, dependencies } = Footprint::of(handler, object, options, meter)?;
        let health = handler.offers(Operation::InterpretHealth);
        let health = health.then(|| handler.answer(object, &Question::InterpretHealth, options, meter)).transpose()?;
        let answers = [
            replicas.map(Answer::Replicas),
            components.map(Answer::Components),
            dependencies.map(Answer::Dependencies),
            health,
        ];
        let report = Self { kind: handler.kind.clone(), object: manifest.namespaced_name(), ..Self::default() };
        let template = manifest.value();
        answers.into_iter().flatten().try_fold(report, |report, answer| report.with(answer, &template))
    }

    /// Answers a whole request, as the server does.
    pub fn exchange(registry: &Registry, body: &Value) -> Result<Self> {
        let document = Document::of(body);
        let request = Request::read(document.root())?;
        let exchange = registry.handle(request, Meter::full());
        let kind = request.gvk().map(|gvk| gvk.kind).unwrap_or_default().to_owned();
        let report = Self {
            kind,
            object: request.object_name(),
            operation: exchange.action.map(Action::as_str),
            ..Self::default()
        };
        match exchange.outcome {
            Outcome::Answered(answer) => report.with(answer?, body.pointer("/request/object").unwrap_or(&Value::Null)),
            Outcome::Admitted(review) => {
                Ok(Self { review: Some(review.unwrap_or_else(|error| admit_despite(&error))), ..report })
            }
        }
    }

    fn with(mut self, answer: Answer, object: &Value) -> Result<Self> {
        match answer {
            Answer::Replicas(replicas) => self.replicas = Some(replicas),
            Answer::Components(components) => self.components = Some(components),
            Answer::Dependencies(found) => self.dependencies = Some(found.followed.into_iter().collect()),
            Answer::Health(health) => {
                self.health = Some(Verdict { healthy: health.healthy, reason: health.reason.into_owned() })
            }
            Answer::Status(status) => self.raw_status = Some(json!(status)),
            Answer::Patch(handler::Change {
                operations: patch,
                explanations: kept,
                unread,
                lacks_managed_fields,
                ..
            }) => {
                if lacks_managed_fields {
                    screen::warn(
                        "the member's object has no managedFields, so retain-unowned and retain-managers keep nothing; \
                         Karmada 1.19 and later never send them",
                    );
                }
                for Unread { cluster, cause } in unread {
                    screen::warn(format_args!("taken as not reported by {cluster}: {cause}"));
                }
                self.change = Some(Change { after: patched(object, &patch)?, before: object.clone(), patch, kept })
            }
        }
        Ok(self)
    }

    pub fn show(&self, screen: &mut Screen) -> io::Result<()> {
        let operation = self.operation.map(|operation| format!(": {operation}")).unwrap_or_default();
        screen.heading(format_args!("{} {}{operation}", self.kind, self.object));
        if let Some(replicas) = &self.replicas {
            screen.field("replicas", PLAIN, [replicas.count]);
            screen.field("each needs", PLAIN, needs(&replicas.requirements));
        }
        if let Some(components) = &self.components {
            let lines = components.iter().map(|Component { name, replicas }| {
                let needs: String = needs(&replicas.requirements).iter().map(|need| format!("; {need}")).collect();
                format!("{name}: {}{needs}", replicas.count)
            });
            screen.field("components", PLAIN, or_none(lines.collect()));
        }
        if let Some(dependencies) = &self.dependencies {
            screen.field("dependencies", PLAIN, or_none(dependencies.iter().map(Dependency::to_string).collect()));
        }
        if let Some(Verdict { healthy, reason }) = &self.health {
            let (style, word) = if *healthy { (GOOD, "healthy") } else { (BAD, "unhealthy") };
            screen.field("health", style, [format!("{word}: {reason}")]);
        }
        let as_yaml = |value: &Value| yaml::to_string(value).map_err(io::Error::other);
        if let Some(status) = &self.raw_status {
            screen.field("status", PLAIN, as_yaml(status)?.lines());
        }
        match &self.change {
            Some(change) if change.patch.is_empty() => screen.line(PLAIN, "  no change"),
            Some(change) => {
                let [mut before, mut after] = [change.before.clone(), change.after.clone()];
                let [_, note] = [&mut before, &mut after].map(remove_note);
                screen.diff(&as_yaml(&before)?, &as_yaml(&after)?);
                screen.field("kept", PLAIN, change.kept.iter().map(|kept| format!("{}: {}", kept.path, kept.reason)));
                screen.field("note", PLAIN, note.as_ref().and_then(Value::as_str));
            }
            None => {}
        }
        if let Some(review) = &self.review {
            screen.field("allowed", GOOD, [true]);
            review.audit_annotations.iter().for_each(|(key, value)| screen.field(key, PLAIN, [value]));
            screen.field("warnings", WARNING, &review.warnings);
        }
        Ok(())
    }
}

fn or_none(lines: Vec<String>) -> Vec<String> {
    if lines.is_empty() { vec!["none".to_owned()] } else { lines }
}

/// A phrase for each part of the requirements that is there.
fn needs(requirements: &Requirements) -> Vec<String> {
    let listed =
        |prefix: &str, items: Vec<String>| (!items.is_empty()).then(|| format!("{prefix}{}", items.join(", ")));
    let claim = &requirements.node_claim;
    let phrases = [
        listed("", requirements.resource_request.0.iter().map(|(name, amount)| format!("{name} {amount}")).collect()),
        listed("nodes with ", claim.node_selector.iter().map(|(key, value)| format!("{key}={value}")).collect()),
        claim
            .hard_node_affinity
            .as_ref()
            .map(|affinity| format!("nodes matching {}", json!(affinity.node_selector_terms))),
        listed(
            "tolerates ",
            claim
                .tolerations
                .iter()
                .map(|toleration| toleration.key.clone().unwrap_or("every taint".to_owned()))
                .collect(),
        ),
        requirements.priority_class_name.as_ref().map(|class| format!("priority class {class}")),
    ];
    phrases.into_iter().flatten().collect()
}
