//! Why a call to the Karmada API server failed, with the remedy.

use std::{error::Error, time::Duration};

use crate::error::excerpt;

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum ApiError {
    #[error("cannot load a kubeconfig: {0}; name the one of the Karmada API server with --kubeconfig")]
    Kubeconfig(String),
    #[error("cannot reach the API server at {server}: {cause}; check --kubeconfig and --context")]
    Unreachable { server: String, cause: String },
    #[error(
        "the API server at {server} did not accept the credential, which may have expired: {cause}; renew it and try again"
    )]
    Credential { server: String, cause: String },
    #[error("forbidden to {action}: {cause}; manifests/rbac has the roles that each command needs")]
    Forbidden { action: String, cause: String },
    #[error("cannot {action}: the list expired before its last page; run the command again")]
    ListExpired { action: String },
    #[error("cannot {action}: the API server does not serve that")]
    NotFound { action: String },
    #[error(
        "the API server at {server} is not Karmada's, since it does not serve {kind}; check --kubeconfig and --context"
    )]
    NotKarmada { server: String, kind: String },
    #[error("cannot {action}: no answer in {}s; `kubectl get apiservices` shows whether that API is available", .waited.as_secs())]
    Unavailable { action: String, waited: Duration },
    #[error("the API server has no kind `{name}`, which `kubectl api-resources` would list{hint}")]
    UnknownKind { name: String, hint: String },
    #[error("`{0}` is not a name; write the object as KIND/NAME, such as deploy/web, and its namespace after -n")]
    NotAName(String),
    #[error("cannot {action}: {cause}")]
    Refused { action: String, cause: String },
}

impl ApiError {
    /// Whether a write to another object may still succeed. Roles and admission can differ by kind and by namespace.
    pub(in crate::tools::fleet) fn may_be_for_one_object(&self) -> bool {
        matches!(self, Self::Refused { .. } | Self::Forbidden { .. })
    }

    pub(super) fn new(error: kube::Error, server: &str, action: &str) -> Self {
        let (server, action) = (server.to_owned(), action.to_owned());
        match error {
            kube::Error::Api(status) => {
                let cause = excerpt(status.message.trim(), 600).into_owned();
                match status.code {
                    401 => Self::Credential { server, cause },
                    403 => Self::Forbidden { action, cause },
                    404 => Self::NotFound { action },
                    410 => Self::ListExpired { action },
                    _ => Self::Refused { action, cause },
                }
            }
            kube::Error::Auth(_) => Self::Credential { server, cause: root_cause(&error) },
            kube::Error::HyperError(_) | kube::Error::Service(_) => {
                Self::Unreachable { server, cause: root_cause(&error) }
            }
            _ => Self::Refused { action, cause: root_cause(&error) },
        }
    }
}

/// The outer layers of the client's errors say only which of its parts failed.
pub(crate) fn root_cause(error: &(dyn Error + 'static)) -> String {
    let innermost = std::iter::successors(Some(error), |error| (*error).source()).last().unwrap_or(error);
    excerpt(&innermost.to_string(), 300).into_owned()
}
