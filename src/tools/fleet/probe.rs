//! Calling the webhook as Karmada does: whether it offers all that will be named, and what it answers.

use std::{
    net::{SocketAddr, ToSocketAddrs},
    thread,
    time::{Duration, Instant},
};

use kube::{Client, Config};
use serde::Deserialize;
use serde_json::Value;

use super::api::{Api, root_cause};
use crate::tools::karmada::webhook_rules::{RuleWithOperations, WebhookRules};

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
        let (client, _) = addresses.find_map(|address| api.runtime.block_on(self.offered(address)).ok())?;
        Some(Running { api, client, path: format!("{}/interpret", self.prefix) })
    }

    /// Tries until the check passes, or `patience` has run out.
    pub fn wait_for(&self, api: &Api, rules: &WebhookRules, patience: Duration) -> Result<(), ProbeError> {
        let started = Instant::now();
        loop {
            match self.check(api, rules) {
                Err(_) if started.elapsed() < patience => thread::sleep(Duration::from_secs(1)),
                outcome => return outcome,
            }
        }
    }

    fn check(&self, api: &Api, rules: &WebhookRules) -> Result<(), ProbeError> {
        let unresolved = |cause: String| ProbeError::Unresolved { address: self.address.clone(), cause };
        let mut outcome = Err(unresolved("it has no address".to_owned()));
        for address in self.address.to_socket_addrs().map_err(|error| unresolved(error.to_string()))? {
            outcome = api.runtime.block_on(self.offered(address)).and_then(|(_, offered)| {
                let mut lacking: Vec<_> =
                    rules.beyond(&offered).map(|(gvk, operation)| format!("{operation} of {gvk}")).collect();
                if let Some(more) = lacking.len().checked_sub(4) {
                    lacking.splice(3.., [format!("{} more", more + 1)]);
                }
                if lacking.is_empty() {
                    Ok(())
                } else {
                    Err(ProbeError::Lacking { address, lacking: lacking.join(", ") })
                }
            });
            // Like any client, Karmada goes on to a name's next address where one does not answer.
            let goes_on =
                if self.checks_all { outcome.is_ok() } else { matches!(outcome, Err(ProbeError::Unanswered { .. })) };
            if !goes_on {
                break;
            }
        }
        outcome
    }

    async fn offered(&self, address: SocketAddr) -> Result<(Client, WebhookRules), ProbeError> {
        let unanswered = |error: &(dyn std::error::Error + 'static)| ProbeError::Unanswered {
            address,
            host: self.host.clone(),
            cause: root_cause(error),
        };
        let mut config = Config::new(format!("https://{address}").parse().map_err(|error| unanswered(&error))?);
        (config.root_cert, config.tls_server_name) = (Some(self.authorities.clone()), Some(self.host.clone()));
        (config.connect_timeout, config.read_timeout, config.default_retry) = (Some(PATIENCE), Some(PATIENCE), false);
        let request = hyper::Request::get(format!("{}/kinds", self.prefix))
            .body(Vec::new())
            .map_err(|error| unanswered(&error))?;
        let client = Client::try_from(config).map_err(|error| unanswered(&error))?;
        let offered: Vec<Offered> = client.request(request).await.map_err(|error| match error {
            kube::Error::Api(status) if status.code == 404 => ProbeError::Silent(address),
            kube::Error::SerdeError(_) => ProbeError::Silent(address),
            other => unanswered(&other),
        })?;
        let rules = offered.into_iter().map(|Offered { group, versions, kind, operations }| {
            RuleWithOperations::new(group, versions, kind, operations)
        });
        Ok((client, WebhookRules(rules.collect())))
    }
}
