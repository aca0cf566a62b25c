//! The members' own objects, and why some could not be seen.

use std::collections::HashMap;

use serde_json::{Value, value::RawValue};

use crate::tools::{
    fleet::{
        api::{Api, ApiError},
        source::SourceError,
    },
    karmada::binding::{Reference, parsed},
};

/// By object and member.
#[derive(Default)]
pub(in crate::tools::fleet) struct Observed(HashMap<(Reference, String), Reading>);

/// None for a member that has no copy. An error says why it could not be read.
type Reading = Result<Option<Box<RawValue>>, String>;

pub(in crate::tools::fleet) enum Sight<'a> {
    Present(Value),
    Absent,
    /// It could not be read, for this reason.
    Unread(&'a str),
    NotSought,
}

impl Observed {
    /// A Secret is never read.
    pub fn read<'w>(api: &Api, wanted: impl Iterator<Item = (&'w Reference, &'w str)>) -> Result<Self, SourceError> {
        let (mut calls, mut observed) = (Vec::new(), HashMap::new());
        for (object, cluster) in wanted.filter(|(object, _)| !object.is_secret()) {
            match api.resource(&object.api_version, &object.kind) {
                Ok(resource) => calls.extend(resource.map(|resource| (resource, object, cluster))),
                Err(error @ ApiError::Unavailable { .. }) => {
                    observed.insert((object.clone(), cluster.to_owned()), Err(error.to_string()));
                }
                Err(error) => return Err(error.into()),
            }
        }
        for ((_, object, cluster), outcome) in calls.iter().zip(api.get_in_members(&calls)) {
            observed.insert(((*object).clone(), (*cluster).to_owned()), outcome.map_err(obstacle));
        }
        Ok(Self(observed))
    }

    pub fn of(&self, object: &Reference, cluster: &str) -> Sight<'_> {
        match self.0.get(&(object.clone(), cluster.to_owned())) {
            Some(Ok(Some(copy))) => Sight::Present(parsed(copy)),
            Some(Ok(None)) => Sight::Absent,
            Some(Err(reason)) => Sight::Unread(reason),
            None => Sight::NotSought,
        }
    }
}

/// A call through the proxy is authorized three times, and only the message tells which of those refused it.
fn obstacle(error: ApiError) -> String {
    const NEEDS: &str = "a pull-mode member needs its agent's --cluster-api-endpoint and --report-secrets";
    match error {
        ApiError::Forbidden { cause, .. } if cause.contains("clusters/proxy") => {
            "you may not use Karmada's cluster proxy; bind the ClusterRole dragoman-cluster-proxy".to_owned()
        }
        ApiError::Forbidden { cause, .. } if cause.contains("cannot impersonate") => {
            "Karmada may not impersonate you in the member; name your user and each of your groups in a \
             ClusterRoleBinding of dragoman-cluster-proxy"
                .to_owned()
        }
        ApiError::Forbidden { action, .. } => {
            format!("the member forbids you to {action}; bind the ClusterRole dragoman-read-copies there")
        }
        ApiError::Unavailable { waited, .. } => {
            format!("the cluster proxy got no answer in {}s; {NEEDS}", waited.as_secs())
        }
        ApiError::Refused { cause, .. } | ApiError::Credential { cause, .. } => {
            format!("the cluster proxy failed: {cause}; {NEEDS}")
        }
        other => other.to_string(),
    }
}
