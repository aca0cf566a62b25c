//! The members' own objects, through Karmada's cluster proxy, which impersonates its caller there.

use std::{cell::RefCell, collections::HashMap, time::Duration};

use futures_util::{StreamExt, stream};
use kube::core::params::GetParams;
use serde_json::value::RawValue;

use super::{Api, ApiError, CALLS_AT_ONCE, Progress, Resource, if_found};
use crate::tools::karmada::{binding::Reference, inventory::CLUSTER_VERSION};

/// The proxy takes half a minute to give up on a member that is down.
const PATIENCE: Duration = Duration::from_secs(10);

type Outcome = Result<Option<Box<RawValue>>, ApiError>;

impl Resource {
    pub(in crate::tools::fleet) fn in_member(&self, cluster: &str) -> Self {
        Self { proxy: format!("/apis/{CLUSTER_VERSION}/clusters/{cluster}/proxy"), ..self.clone() }
    }
}

impl Api {
    /// Each object in the member that is named beside it. A member that has failed to answer is not asked again.
    pub(in crate::tools::fleet) fn get_in_members(&self, wanted: &[(Resource, &Reference, &str)]) -> Vec<Outcome> {
        let failed = &RefCell::new(HashMap::<&str, ApiError>::new());
        let calls = stream::iter(wanted).map(|(resource, object, cluster)| async move {
            if let Some(error) = failed.borrow().get(cluster) {
                return Err(error.clone());
            }
            let outcome = self.get_in_member(resource, object, cluster).await;
            if let Some(error) = outcome.as_ref().err().filter(|error| !matches!(error, ApiError::Forbidden { .. })) {
                failed.borrow_mut().insert(cluster, error.clone());
            }
            outcome
        });
        let mut progress = Progress::start("read the members");
        self.runtime.block_on(calls.buffered(CALLS_AT_ONCE).inspect(|_| progress.advance(1)).collect())
    }

    async fn get_in_member(&self, resource: &Resource, object: &Reference, cluster: &str) -> Outcome {
        let request = resource.in_member(cluster).request(&object.namespace);
        let action = format!("get {}", resource.name());
        let mut outcome = self.call_within(PATIENCE, request.get(&object.name, &GetParams::default()), &action).await;
        if resource.has_status && matches!(outcome, Err(ApiError::Forbidden { .. })) {
            outcome = self.call_within(PATIENCE, request.get_subresource("status", &object.name), &action).await;
        }
        if_found(outcome)
    }
}
