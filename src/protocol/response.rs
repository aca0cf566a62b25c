//! Writing a response into its request's envelope.

use std::{
    collections::{BTreeMap, BTreeSet},
    io,
};

use base64::{Engine, engine::general_purpose::STANDARD};
use json_patch::PatchOperation;
use serde::{Serialize, Serializer, ser::Error as _};
use serde_json::value::RawValue;

use super::{Envelope, Request};
use crate::{
    Component, Error, Replicas, Result,
    error::Limit,
    handler::{Answer, Change},
    rules::dependencies::Dependency,
};

/// Twenty times what etcd would let Karmada store.
const MAX_RESPONSE: usize = 32 << 20;

/// What an API server is told about an object that it admits.
#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Review {
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub audit_annotations: BTreeMap<&'static str, String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

/// A whole response. It can only be made from a request, so it always has that one's uid.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Response<'a> {
    api_version: &'static str,
    kind: &'static str,
    response: Body<'a>,
}

#[derive(Serialize)]
struct Body<'a> {
    uid: &'a str,
    #[serde(flatten)]
    verdict: Verdict,
    #[serde(flatten)]
    fields: Option<Fields<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
enum Verdict {
    Successful(bool),
    Allowed(bool),
}

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
enum Fields<'a> {
    Replicas(&'a Replicas),
    Components {
        components: &'a [Component],
    },
    Patch {
        #[serde(serialize_with = "base64_json")]
        patch: &'a [PatchOperation],
        patch_type: &'static str,
    },
    Status {
        raw_status: &'a RawValue,
    },
    Health {
        healthy: bool,
    },
    Dependencies {
        dependencies: &'a BTreeSet<Dependency>,
    },
    Failure {
        status: Failure,
    },
    Review(&'a Review),
}

#[derive(Serialize)]
struct Failure {
    code: u16,
    message: String,
}

impl<'a> Response<'a> {
    pub fn answering(request: &Request<'a>, answer: &'a Result<Answer>) -> Self {
        let fields = match answer {
            Ok(Answer::Replicas(replicas)) => Some(Fields::Replicas(replicas)),
            Ok(Answer::Components(components)) => Some(Fields::Components { components }),
            Ok(Answer::Patch(Change { operations: patch, .. })) => {
                (!patch.is_empty()).then_some(Fields::Patch { patch, patch_type: "JSONPatch" })
            }
            Ok(Answer::Status(raw_status)) => Some(Fields::Status { raw_status }),
            Ok(Answer::Health(health)) => Some(Fields::Health { healthy: health.healthy }),
            Ok(Answer::Dependencies(found)) => Some(Fields::Dependencies { dependencies: &found.followed }),
            Err(error) => Some(Fields::Failure { status: Failure { code: code(error), message: error.to_string() } }),
        };
        Self::new(request, answer.is_ok(), fields)
    }

    /// Admission is never refused.
    pub fn admitting(request: &Request<'a>, review: &'a Review) -> Self {
        Self::new(request, true, Some(Fields::Review(review)))
    }

    pub fn body(&self) -> Result<Vec<u8>> {
        // Serializing can fail otherwise only on a key that is no string, and a response has none.
        bounded_json(self).map_err(|_| Error::limit(Limit::ResponseSize(MAX_RESPONSE), None))
    }

    fn new(request: &Request<'a>, succeeded: bool, fields: Option<Fields<'a>>) -> Self {
        let verdict = match request.envelope {
            Envelope::Interpreter => Verdict::Successful(succeeded),
            Envelope::Admission => Verdict::Allowed(succeeded),
        };
        Self {
            api_version: request.envelope.api_version(),
            kind: request.envelope.kind(),
            response: Body { uid: request.uid, verdict, fields },
        }
    }
}

fn code(error: &Error) -> u16 {
    match error {
        Error::Field { .. } | Error::UnknownVersion { .. } | Error::UnknownKind { .. } | Error::NotOffered { .. } => {
            400
        }
        Error::SharesNotAssigned => 409,
        Error::Expression { .. } | Error::Limit { .. } | Error::Panicked => 500,
        Error::ShortOfCpu => 503,
    }
}

fn base64_json<S: Serializer>(patch: &&[PatchOperation], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&STANDARD.encode(bounded_json(patch).map_err(S::Error::custom)?))
}

fn bounded_json(value: &impl Serialize) -> serde_json::Result<Vec<u8>> {
    let mut json = Bounded(Vec::with_capacity(1024));
    serde_json::to_writer(&mut json, value)?;
    Ok(json.0)
}

/// A buffer that refuses to grow beyond the largest response.
struct Bounded(Vec<u8>);

impl io::Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.0.len() + bytes.len() > MAX_RESPONSE {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.0.extend_from_slice(bytes);
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
