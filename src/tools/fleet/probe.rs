//! Calling the webhook as Karmada does: whether it offers all that will be named, and what it answers.

use std::{
    io,
    net::{SocketAddr, ToSocketAddrs},
    thread,
    time::{Duration, Instant},
};

use kube::{Client, Config, client::Body};
use serde::Deserialize;
use serde_json::Value;

use super::api::{Api, root_cause};
use crate::{
    settings::FINGERPRINT,
    tools::karmada::webhook_rules::{RuleWithOperations, WebhookRules},
};

const PATIENCE: Duration = Duration::from_secs(10);

/// The webhook as Karmada will call it.
pub(crate) struct Probe {
    /// The name that its certificate must have.
    pub host: String,
    /// `HOST:PORT`.
    pub address: String,
    /// Whether each address of that name is a pod of its own, so that all must answer.
    pub checks_all: bool,
    /// What stands before `/interpret` in its URL.
    pub prefix: String,
    /// In DER.
    pub authorities: Vec<Vec<u8>>,
}

/// A connection to the webhook.
pub(crate) struct Running<'a> {
    api: &'a Api,
    client: Client,
    path: String,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum ProbeError {
    #[error("{address} cannot be resolved from here: {cause}")]
    Unresolved { address: String, cause: String },
    #[error("the webhook does not answer at {address} as {host} under this CA: {cause}")]
    Unanswered { address: SocketAddr, host: String, cause: String },
    #[error(
        "the server at {0} does not say what it offers, so it is older than this command or no Dragoman; upgrade it first"
    )]
    Silent(SocketAddr),
    #[error("the webhook at {address} does not offer {lacking}; give it the same version and profiles first")]
    Lacking { address: SocketAddr, lacking: String },
    #[error("the webhook at {0} has another version, other profiles or other flags than this command")]
    Different(SocketAddr),
}

/// What one pod says of itself.
struct Greeting {
    client: Client,
    offered: WebhookRules,
    fingerprint: Option<String>,
}

/// An entry of `GET /kinds`.
#[derive(Deserialize)]
struct Offered {
    group: String,
    versions: Vec<String>,
    kind: String,
    operations: Vec<String>,
}

impl Running<'_> {
    /// None if no answer came.
    pub(super) fn post(&self, body: &Value) -> Option<Value> {
        let request = hyper::Request::post(&self.path).header("content-type", "application/json");
        self.api.runtime.block_on(self.client.request(request.body(body.to_string().into_bytes()).ok()?)).ok()
    }
}

impl Probe {
    /// At the first of its addresses that answers.
    pub fn connect<'a>(&self, api: &'a Api) -> Option<Running<'a>> {
        let mut addresses = self.address.to_socket_addrs().ok()?;
        let Greeting { client, .. } = addresses.find_map(|address| api.runtime.block_on(self.greet(address)).ok())?;
        Some(Running { api, client, path: format!("{}/interpret", self.prefix) })
    }

    pub fn wait_for(&self, api: &Api, rules: &WebhookRules, patience: Duration) -> Result<(), ProbeError> {
        self.wait_until(api, patience, |address, greeting| {
            let beyond = rules.beyond(&greeting.offered);
            let mut lacking: Vec<_> = beyond.map(|(gvk, operation)| format!("{operation} of {gvk}")).collect();
            if let Some(more) = lacking.len().checked_sub(4) {
                lacking.splice(3.., [format!("{} more", more + 1)]);
            }
            if lacking.is_empty() { Ok(()) } else { Err(ProbeError::Lacking { address, lacking: lacking.join(", ") }) }
        })
    }

    pub fn wait_for_fingerprint(&self, api: &Api, fingerprint: &str, patience: Duration) -> Result<(), ProbeError> {
        self.wait_until(api, patience, |address, greeting| {
            (greeting.fingerprint.as_deref() == Some(fingerprint)).then_some(()).ok_or(ProbeError::Different(address))
        })
    }

    /// Tries until the check passes, or `patience` has run out.
    fn wait_until(
        &self,
        api: &Api,
        patience: Duration,
        judge: impl Fn(SocketAddr, Greeting) -> Result<(), ProbeError>,
    ) -> Result<(), ProbeError> {
        let started = Instant::now();
        loop {
            match self.check(api, &judge) {
                Err(_) if started.elapsed() < patience => thread::sleep(Duration::from_secs(1)),
                outcome => return outcome,
            }
        }
    }

    fn check(
        &self,
        api: &Api,
        judge: impl Fn(SocketAddr, Greeting) -> Result<(), ProbeError>,
    ) -> Result<(), ProbeError> {
        let unresolved = |cause: String| ProbeError::Unresolved { address: self.address.clone(), cause };
        let mut outcome = Err(unresolved("it has no address".to_owned()));
        for address in self.address.to_socket_addrs().map_err(|error| unresolved(error.to_string()))? {
            outcome = api.runtime.block_on(self.greet(address)).and_then(|greeting| judge(address, greeting));
            // Like any client, Karmada goes on to a name's next address where one does not answer.
            let goes_on =
                if self.checks_all { outcome.is_ok() } else { matches!(outcome, Err(ProbeError::Unanswered { .. })) };
            if !goes_on {
                break;
            }
        }
        outcome
    }

    async fn greet(&self, address: SocketAddr) -> Result<Greeting, ProbeError> {
        let unanswered = |error: &(dyn std::error::Error + 'static)| ProbeError::Unanswered {
            address,
            host: self.host.clone(),
            cause: root_cause(error),
        };
        let mut config = Config::new(format!("https://{address}").parse().map_err(|error| unanswered(&error))?);
        (config.root_cert, config.tls_server_name) = (Some(self.authorities.clone()), Some(self.host.clone()));
        (config.connect_timeout, config.read_timeout, config.default_retry) = (Some(PATIENCE), Some(PATIENCE), false);
        let request = hyper::Request::get(format!("{}/kinds", self.prefix))
            .body(Body::empty())
            .map_err(|error| unanswered(&error))?;
        let client = Client::try_from(config).map_err(|error| unanswered(&error))?;
        let (head, body) = client.send(request).await.map_err(|error| unanswered(&error))?.into_parts();
        let body = body.collect_bytes().await.map_err(|error| unanswered(&error))?;
        if head.status.is_server_error() {
            return Err(unanswered(&io::Error::other(head.status.to_string())));
        }
        let offered: Vec<Offered> = serde_json::from_slice(&body).map_err(|_| ProbeError::Silent(address))?;
        let fingerprint = head.headers.get(FINGERPRINT).and_then(|value| value.to_str().ok()).map(str::to_owned);
        let rules = offered.into_iter().map(|Offered { group, versions, kind, operations }| {
            RuleWithOperations::new(group, versions, kind, operations)
        });
        Ok(Greeting { client, offered: WebhookRules(rules.collect()), fingerprint })
    }
}
