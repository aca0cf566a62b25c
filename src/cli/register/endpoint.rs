//! Where Karmada is to call the webhook, and whom to trust there.

use std::path::Path;

use base64::{Engine, engine::general_purpose::STANDARD};
use hyper::Uri;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    cli::failure::Failure,
    gvk::is_group,
    input::read_file,
    server::tls,
    tools::{fleet::probe::Probe, karmada::webhook_rules::WebhookRules},
};

/// Karmada needs two labels or more, and Kubernetes three.
const WEBHOOK_NAME: &str = "interpret.dragoman.webhook";

pub(in crate::cli) struct Endpoint {
    /// For a Service, that of its DNS name.
    url: String,
    service: Option<Service>,
    /// The file's certificates and nothing else of it, so that a key beside them is never published.
    authorities: Vec<Vec<u8>>,
    timeout_seconds: u8,
}

pub(super) fn url(text: &str) -> Result<String, &'static str> {
    let uri =
        text.parse::<Uri>().ok().filter(|uri| uri.scheme_str() == Some("https") && !text.contains(['?', '#', '@']));
    let uri = uri.ok_or("expected https://HOST[:PORT]/interpret, without a user or a query")?;
    Ok(if uri.path() == "/" { format!("{}/interpret", text.trim_end_matches('/')) } else { text.to_owned() })
}

#[derive(Clone, Deserialize)]
pub(super) struct Service {
    namespace: String,
    name: String,
    port: u16,
}

impl Service {
    fn url(&self) -> String {
        format!("https://{}.{}.svc:{}/interpret", self.name, self.namespace, self.port)
    }
}

pub(super) fn service(text: &str) -> Result<Service, &'static str> {
    let (names, port) = text.split_once(':').unwrap_or((text, "443"));
    let names = names.split_once('/').filter(|(namespace, name)| is_group(namespace) && is_group(name));
    let ((namespace, name), port) = names
        .zip(port.parse::<u16>().ok().filter(|port| *port > 0))
        .ok_or("expected NAMESPACE/NAME, as in dragoman-system/dragoman")?;
    Ok(Service { namespace: namespace.to_owned(), name: name.to_owned(), port })
}

impl Endpoint {
    pub(super) fn new(
        url: Option<String>,
        service: Option<Service>,
        ca_file: Option<&Path>,
        timeout_seconds: u8,
    ) -> Result<Self, Failure> {
        let source = ca_file.map(read_file).transpose()?;
        let certificates =
            source.map(|source| tls::certificates(Path::new(&*source.name), &source.text)).transpose()?;
        let authorities = certificates.into_iter().flatten().map(|certificate| certificate.der.to_vec()).collect();
        Ok(Self {
            url: url.or(service.as_ref().map(Service::url)).unwrap_or_default(),
            service,
            authorities,
            timeout_seconds,
        })
    }

    /// The one in a registration's `clientConfig`.
    pub fn registered(config: &Value) -> Option<Self> {
        let service = Service::deserialize(&config["service"]).ok();
        let url = config["url"].as_str().map(str::to_owned).or(service.as_ref().map(Service::url))?;
        let bundle = String::from_utf8(STANDARD.decode(config["caBundle"].as_str()?).ok()?).ok()?;
        let certificates = tls::certificates(Path::new("caBundle"), &bundle).ok()?;
        let authorities = certificates.iter().map(|certificate| certificate.der.to_vec()).collect();
        Some(Self { url, service, authorities, timeout_seconds: 0 })
    }

    /// `address` is where to reach it in place of its own, with a pod behind each address of that name.
    pub fn probe(&self, address: Option<&str>) -> Probe {
        let uri: Uri = self.url.parse().unwrap_or_default();
        let host = uri.host().unwrap_or_default();
        Probe {
            host: host.trim_matches(['[', ']']).to_owned(),
            address: address.map_or_else(|| format!("{host}:{}", uri.port_u16().unwrap_or(443)), str::to_owned),
            checks_all: address.is_some(),
            prefix: uri.path().rsplit_once('/').map_or("", |(prefix, _)| prefix).to_owned(),
            authorities: self.authorities.clone(),
        }
    }

    pub fn webhooks(&self, rules: &WebhookRules) -> Value {
        let address = match &self.service {
            Some(Service { namespace, name, port }) => {
                json!({"service": {"namespace": namespace, "name": name, "path": "/interpret", "port": port}})
            }
            None => json!({"url": self.url}),
        };
        self.lone_webhook(json!({"clientConfig": address, "rules": rules, "interpreterContextVersions": ["v1alpha1"]}))
    }

    /// The Karmada API server would look for a Service among its own objects, and never call it. Only Karmada's
    /// controllers fall back on DNS.
    pub fn admission_webhooks(&self, rules: &[Value]) -> Value {
        self.lone_webhook(json!({
            "clientConfig": {"url": self.url},
            "rules": rules,
            "admissionReviewVersions": ["v1"],
            "failurePolicy": "Ignore",
            "sideEffects": "None",
        }))
    }

    fn lone_webhook(&self, mut particulars: Value) -> Value {
        let blocks = self.authorities.iter().map(|der| {
            let lines: Vec<_> = der.chunks(48).map(|line| STANDARD.encode(line)).collect();
            format!("-----BEGIN CERTIFICATE-----\n{}\n-----END CERTIFICATE-----\n", lines.join("\n"))
        });
        let client = json!({"caBundle": STANDARD.encode(blocks.collect::<String>())});
        json_patch::merge(
            &mut particulars,
            &json!({"name": WEBHOOK_NAME, "clientConfig": client, "timeoutSeconds": self.timeout_seconds}),
        );
        json!([particulars])
    }
}
