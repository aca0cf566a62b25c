use std::path::{Path, PathBuf};

use base64::{Engine, engine::general_purpose::STANDARD};
use hyper::Uri;
use serde_json::{Value, json};

use super::{
    failure::Failure,
    flags::{RegistryArgs, operation},
    screen::{Format, Screen},
};
use crate::{
    Handler, Operation, Registry,
    error::suggestion,
    gvk::{is_group, plural},
    handler::Origin,
    input::read_file,
    server::tls,
};

/// Karmada needs two labels or more, and Kubernetes three.
const WEBHOOK_NAME: &str = "interpret.dragoman.webhook";

/// Print the configuration that registers the webhook with the Karmada API server
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dragoman register --url https://localhost:8443/interpret --ca-file certs/ca.crt | kubectl apply -f -
  dragoman register --service dragoman-system/dragoman --ca-file ca.crt --kinds StatefulSet,Job")]
pub(super) struct Args {
    /// The URL at which Karmada reaches the webhook
    #[arg(long, value_parser = url, required_unless_present = "service", conflicts_with = "service")]
    url: Option<String>,
    /// The Service through which it does, on port 443 unless one is given
    #[arg(long, value_name = "NAMESPACE/NAME[:PORT]", value_parser = service)]
    service: Option<Service>,
    /// The certificates that the serving certificate chains to, in PEM; - for stdin
    #[arg(long, value_name = "FILE")]
    ca_file: PathBuf,
    /// Only these kinds, as Kind or Kind.group
    #[arg(long, value_name = "KIND,...", value_delimiter = ',')]
    kinds: Vec<String>,
    /// All but these kinds
    #[arg(long, value_name = "KIND,...", value_delimiter = ',')]
    skip_kinds: Vec<String>,
    /// Leave these operations to Karmada, for every kind. Karmada before 1.16 refuses InterpretComponent
    #[arg(long, value_name = "OPERATION,...", value_delimiter = ',', value_parser = operation, conflicts_with = "admission")]
    skip_operations: Vec<Operation>,
    /// Include Secret and the cluster-scoped native kinds
    #[arg(long)]
    all: bool,
    /// Leave out Retain, InterpretStatus and InterpretHealth, which pull-mode agents call
    #[arg(long, conflicts_with = "admission")]
    hub_only: bool,
    /// Print instead the optional ValidatingWebhookConfiguration, which warns and never blocks
    #[arg(long)]
    admission: bool,
    /// How long the caller waits for an answer [default: 10, or 3 with --admission]
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u8).range(1..=30))]
    timeout_seconds: Option<u8>,
    /// The configuration's name
    #[arg(long, default_value = "dragoman")]
    name: String,
    /// The format of the result
    #[arg(short, long, value_name = "FORMAT", default_value = "yaml")]
    output: Format,
    #[command(flatten)]
    registry: RegistryArgs,
}

fn url(text: &str) -> Result<String, &'static str> {
    let uri =
        text.parse::<Uri>().ok().filter(|uri| uri.scheme_str() == Some("https") && !text.contains(['?', '#', '@']));
    let uri = uri.ok_or("expected https://HOST[:PORT]/interpret, without a user or a query")?;
    Ok(if uri.path() == "/" { format!("{}/interpret", text.trim_end_matches('/')) } else { text.to_owned() })
}

#[derive(Clone)]
struct Service {
    namespace: String,
    name: String,
    port: u16,
}

fn service(text: &str) -> Result<Service, &'static str> {
    let (names, port) = text.split_once(':').unwrap_or((text, "443"));
    let names = names.split_once('/').filter(|(namespace, name)| is_group(namespace) && is_group(name));
    let ((namespace, name), port) = names
        .zip(port.parse::<u16>().ok().filter(|port| *port > 0))
        .ok_or("expected NAMESPACE/NAME, as in dragoman-system/dragoman")?;
    Ok(Service { namespace: namespace.to_owned(), name: name.to_owned(), port })
}

impl Args {
    pub fn run(self, registry: Registry, screen: &mut Screen) -> Result<(), Failure> {
        let registry = self.registry.load(registry)?;
        let rules: Vec<Value> = self.chosen(&registry)?.into_iter().filter_map(|handler| self.rule(handler)).collect();
        if rules.is_empty() {
            return Err(Failure::Usage("these flags leave nothing to register".to_owned()));
        }
        let ca_bundle = ca_bundle(&self.ca_file)?;
        let client = match &self.service {
            // The Karmada API server would look for the Service among its own objects, and never call it. Karmada's
            // controllers fall back on DNS.
            Some(Service { namespace, name, port }) if self.admission => {
                json!({"caBundle": ca_bundle, "url": format!("https://{name}.{namespace}.svc:{port}/interpret")})
            }
            Some(Service { namespace, name, port }) => {
                json!({"caBundle": ca_bundle, "service": {"namespace": namespace, "name": name, "path": "/interpret", "port": port}})
            }
            None => json!({"caBundle": ca_bundle, "url": self.url}),
        };
        let mut webhook = json!({"name": WEBHOOK_NAME, "clientConfig": client, "rules": rules, "timeoutSeconds": self.timeout_seconds.unwrap_or(if self.admission { 3 } else { 10 })});
        let (api_version, kind, particulars) = if self.admission {
            let particulars =
                json!({"admissionReviewVersions": ["v1"], "failurePolicy": "Ignore", "sideEffects": "None"});
            ("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", particulars)
        } else {
            (
                "config.karmada.io/v1alpha1",
                "ResourceInterpreterWebhookConfiguration",
                json!({"interpreterContextVersions": ["v1alpha1"]}),
            )
        };
        json_patch::merge(&mut webhook, &particulars);
        Ok(screen.data(
            self.output,
            &json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": self.name}, "webhooks": [webhook]}),
        )?)
    }

    fn chosen<'r>(&self, registry: &'r Registry) -> Result<Vec<&'r Handler>, Failure> {
        let mut handlers = registry.handlers();
        let resolve =
            |names: &[String]| names.iter().map(|name| resolve(name.trim(), &handlers)).collect::<Result<Vec<_>, _>>();
        let (wanted, skipped) = (resolve(&self.kinds)?, resolve(&self.skip_kinds)?);
        handlers.retain(|handler| {
            let is_wanted =
                if wanted.is_empty() { self.all || !handler.opt_in } else { wanted.contains(&handler.name()) };
            is_wanted && !skipped.contains(&handler.name())
        });
        Ok(handlers)
    }

    /// Operations are always spelt out: under `*`, Karmada would ask for components and then revise to zero.
    fn rule(&self, handler: &Handler) -> Option<Value> {
        let versions = if handler.versions.is_empty() { json!(["*"]) } else { json!(handler.versions) };
        if self.admission {
            let has_something_to_say = handler.kind == "PodDisruptionBudget"
                || [Operation::InterpretReplica, Operation::InterpretComponent, Operation::InterpretDependency]
                    .into_iter()
                    .any(|operation| handler.offers(operation));
            return has_something_to_say.then(|| json!({"apiGroups": [handler.group], "apiVersions": versions, "resources": [plural(&handler.kind)], "operations": ["CREATE", "UPDATE"]}));
        }
        let is_skipped = |operation: Operation| {
            self.skip_operations.contains(&operation) || self.hub_only && operation.is_called_by_agents()
        };
        let operations: Vec<_> = handler.operations().filter(|operation| !is_skipped(*operation)).collect();
        (!operations.is_empty()).then(|| json!({"apiGroups": [handler.group], "apiVersions": versions, "kinds": [handler.kind], "operations": operations}))
    }
}

/// The `Kind.group` that a user means. A bare name is the native kind, if there is one.
fn resolve(name: &str, handlers: &[&Handler]) -> Result<String, Failure> {
    let is_meant = |handler: &&&Handler| {
        handler.name().eq_ignore_ascii_case(name)
            || handler.origin == Origin::Native && handler.kind.eq_ignore_ascii_case(name)
    };
    if let Some(handler) = handlers.iter().find(is_meant) {
        return Ok(handler.name());
    }
    let mut candidates: Vec<_> = handlers
        .iter()
        .filter(|handler| handler.kind.eq_ignore_ascii_case(name))
        .map(|handler| handler.name())
        .collect();
    candidates.dedup();
    match candidates.as_slice() {
        [only] => Ok(only.clone()),
        [] => Err(Failure::Usage(format!(
            "unknown kind `{name}`, which `dragoman kinds` does not list{}",
            suggestion(name, handlers.iter().map(|handler| handler.kind.as_str()))
        ))),
        _ => Err(Failure::Usage(format!("`{name}` is ambiguous; write {}", candidates.join(" or ")))),
    }
}

/// The file's certificates and nothing else of it, so that a key beside them is never published.
fn ca_bundle(file: &Path) -> Result<String, Failure> {
    let source = read_file(file)?;
    let blocks = tls::certificates(Path::new(&*source.name), &source.text)?.into_iter().map(|certificate| {
        let lines: Vec<_> = certificate.der.chunks(48).map(|line| STANDARD.encode(line)).collect();
        format!("-----BEGIN CERTIFICATE-----\n{}\n-----END CERTIFICATE-----\n", lines.join("\n"))
    });
    Ok(STANDARD.encode(blocks.collect::<String>()))
}
