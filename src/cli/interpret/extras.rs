//! What an operation needs besides the object: a share, a member's object, or the members' statuses.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::{
    Error, Operation,
    cli::failure::Failure,
    input::{Fault, Fragment, Manifest, Parsed, read_manifests, read_sources},
    protocol::Envelope,
};

#[derive(clap::Args)]
pub(super) struct ExtraArgs {
    /// The object in a member cluster
    #[arg(long, value_name = "FILE")]
    pub observed_file: Option<PathBuf>,
    /// The members' status items, or a ResourceBinding, for AggregateStatus
    #[arg(long, value_name = "FILE", requires = "operation")]
    status_file: Option<PathBuf>,
    /// A member's share, for ReviseReplica
    #[arg(long, value_name = "COUNT", requires = "operation", value_parser = clap::value_parser!(i32).range(0..))]
    desired_replica: Option<i32>,
}

pub(super) enum Extras {
    None,
    Share(i32),
    Observed(Vec<Manifest>),
    StatusItems(Vec<Parsed>),
}

impl Extras {
    pub fn read(
        args: &ExtraArgs,
        operation: Option<Operation>,
        namespace: &str,
        manifests: &[Manifest],
    ) -> Result<Self, Failure> {
        let operation = operation.filter(|_| !manifests.iter().all(is_request));
        let missing = |flag: &str| Failure::Usage(format!("{} needs {flag}", operation.map_or("", Operation::as_str)));
        Ok(match operation {
            Some(Operation::ReviseReplica) => {
                Self::Share(args.desired_replica.ok_or_else(|| missing("--desired-replica"))?)
            }
            Some(Operation::Retain) => Self::Observed(read_manifests(
                &[args.observed_file.clone().ok_or_else(|| missing("--observed-file"))?],
                namespace,
            )?),
            Some(Operation::AggregateStatus) => {
                let mut items = Vec::new();
                for source in read_sources(&[args.status_file.clone().ok_or_else(|| missing("--status-file"))?])? {
                    let documents = source.manifests()?;
                    if documents.is_empty() {
                        return Err(Fault::in_file(&source.name, "holds no status items; write [] for none").into());
                    }
                    for parsed in documents {
                        items.extend(status_items(parsed)?);
                    }
                }
                Self::StatusItems(items)
            }
            _ => Self::None,
        })
    }

    /// The request's fields for one object.
    pub fn fields_for(&self, manifest: &Manifest) -> Result<Value, Fault> {
        let mut fields = match self {
            Self::None => json!({}),
            Self::Share(share) => json!({"replicas": share}),
            Self::StatusItems(items) => {
                json!({"aggregatedStatus": items.iter().map(|item| &item.value).collect::<Vec<_>>()})
            }
            Self::Observed(observed) => {
                let twin = twin(manifest, observed)
                    .ok_or_else(|| manifest.fault(format_args!("--observed-file has no {manifest}")))?;
                json!({"observedObject": twin.value()})
            }
        };
        json_patch::merge(&mut fields, &json!({"namespace": manifest.namespace}));
        Ok(fields)
    }

    /// The fault, if the error is about one of our files.
    pub fn locate(&self, manifest: &Manifest, error: &Error) -> Option<Fault> {
        let path = error.path()?;
        let (parsed, skipped): (&Fragment, _) = match (self, path.keys()?.as_slice()) {
            (Self::Observed(observed), ["observedObject", ..]) => (twin(manifest, observed)?, 1),
            (Self::StatusItems(items), ["aggregatedStatus", position, ..]) => {
                (items.get(position.parse::<usize>().ok()?)?, 2)
            }
            _ => return None,
        };
        Some(parsed.fault_at(&path.steps().get(skipped..)?.to_vec().into(), error))
    }
}

/// The observed object of the same kind and name, or else the only one of that kind.
fn twin<'a>(desired: &Manifest, observed: &'a [Manifest]) -> Option<&'a Manifest> {
    let of_kind: Vec<_> = observed.iter().filter(|observed| observed.gvk() == desired.gvk()).collect();
    let named = of_kind
        .iter()
        .filter(|observed| observed.name() == desired.name())
        .max_by_key(|observed| observed.namespace == desired.namespace);
    named.or(of_kind.first().filter(|_| observed.len() == 1)).copied()
}

/// One item, a list of them, or the binding that holds that list.
fn status_items(parsed: Parsed) -> Result<Vec<Parsed>, Fault> {
    let is_binding = parsed.kind().is_some_and(|kind| kind.ends_with("ResourceBinding"));
    let list = if is_binding {
        parsed.part("status").and_then(|status| status.part("aggregatedStatus"))
    } else {
        parsed.part("aggregatedStatus")
    };
    let items = match list {
        Some(list) => list.items().collect(),
        None if is_binding || parsed.value.is_array() => parsed.items().collect(),
        None => vec![parsed],
    };
    match items.iter().find(|item| item.value.get("clusterName").is_none()) {
        Some(item) => Err(item.fault("expected a status item, with clusterName and status")),
        None => Ok(items),
    }
}

/// A whole request brings its own extras.
pub(super) fn is_request(manifest: &Manifest) -> bool {
    Envelope::named(manifest.gvk().kind).is_some()
}
