//! Reading a request out of either envelope.

use crate::{Error, Field, Object, Operation, Result, gvk::Gvk, handler::Question};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Envelope {
    Interpreter,
    Admission,
}

impl Envelope {
    pub fn api_version(self) -> &'static str {
        match self {
            Self::Interpreter => "config.karmada.io/v1alpha1",
            Self::Admission => "admission.k8s.io/v1",
        }
    }

    pub fn kind(self) -> &'static str {
        match self {
            Self::Interpreter => "ResourceInterpreterContext",
            Self::Admission => "AdmissionReview",
        }
    }

    pub fn named(kind: &str) -> Option<Self> {
        [Self::Interpreter, Self::Admission].into_iter().find(|envelope| envelope.kind() == kind)
    }
}

/// Why a body cannot be answered in any envelope.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Unreadable {
    #[error("the body cannot be read as JSON: {0}")]
    Json(#[from] serde_json::Error),
    #[error("the body is {0}")]
    Text(#[from] crate::input::text::NotText),
    #[error("the body is neither a ResourceInterpreterContext nor an AdmissionReview: {0}")]
    Envelope(#[from] Error),
}

/// What `request.operation` asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Interpret(Operation),
    /// An API server's verb, in an AdmissionReview.
    Admit(&'static str),
}

impl Action {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Interpret(operation) => operation.as_str(),
            Self::Admit(verb) => verb,
        }
    }
}

/// A request whose envelope and uid are sound. The rest is read on demand, so that its faults can
/// be answered under that uid.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Request<'a> {
    pub envelope: Envelope,
    pub uid: &'a str,
    fields: Field<'a>,
}

impl<'a> Request<'a> {
    pub fn read(body: Field<'a>) -> Result<Self> {
        let kind = body.get("kind");
        let envelope = Envelope::named(kind.str()?.ok_or_else(|| body.missing("kind"))?)
            .ok_or_else(|| kind.expected("one of those"))?;
        let api_version = body.get("apiVersion");
        if api_version.str()?.ok_or_else(|| body.missing("apiVersion"))? != envelope.api_version() {
            return Err(api_version.expected(envelope.api_version()));
        }
        let uid = body.at("request.uid").name()?.ok_or_else(|| body.missing("request.uid"))?;
        Ok(Self { envelope, uid, fields: body.get("request").as_origin() })
    }

    pub fn action(&self) -> Result<Action> {
        let field = self.fields.get("operation");
        let name = field.str()?.ok_or_else(|| self.fields.missing("operation"))?;
        let verb = ["CREATE", "UPDATE", "DELETE", "CONNECT"]
            .into_iter()
            .find(|verb| *verb == name && self.envelope == Envelope::Admission);
        let action = Operation::named(name).map(Action::Interpret).or(verb.map(Action::Admit));
        action.ok_or_else(|| field.expected(&format!("one of {}", Operation::ALL.map(Operation::as_str).join(", "))))
    }

    /// The kind that the request names, which must be the object's own.
    pub fn gvk(&self) -> Result<Gvk<'a>> {
        let (named, object) = (self.fields.get("kind"), self.object_field().as_origin());
        let own = object
            .get("apiVersion")
            .as_str()
            .zip(object.get("kind").as_str())
            .map(|(version, kind)| Gvk::new(version, kind));
        let Some(kind) = named.get("kind").name()? else { return own.ok_or_else(|| self.fields.missing("kind.kind")) };
        let gvk = Gvk {
            group: named.get("group").str()?.unwrap_or_default(),
            version: named.get("version").str()?.unwrap_or_default(),
            kind,
        };
        match own {
            Some(own) if own != gvk => Err(named.invalid(format_args!("is {gvk}, but the object is {own}"))),
            _ => Ok(gvk),
        }
    }

    pub fn object(&self) -> Result<Object<'a>> {
        self.checked(self.object_field(), "object")
            .and_then(|object| Object::new(object.as_origin(), self.namespace()?))
    }

    /// `namespace/name`, for logs.
    pub fn object_name(&self) -> String {
        let either = |key| {
            self.fields.get(key).as_str().or(self.object_field().get("metadata").get(key).as_str()).unwrap_or_default()
        };
        match either("namespace") {
            "" => either("name").to_owned(),
            namespace => format!("{namespace}/{}", either("name")),
        }
    }

    pub fn question(&self, operation: Operation) -> Result<Question<'a>> {
        Ok(match operation {
            Operation::InterpretReplica => Question::InterpretReplica,
            Operation::InterpretComponent => Question::InterpretComponent,
            Operation::InterpretStatus => Question::InterpretStatus,
            Operation::InterpretHealth => Question::InterpretHealth,
            Operation::InterpretDependency => Question::InterpretDependency,
            // Taking a missing share for 0 would scale the workload down.
            Operation::ReviseReplica => Question::ReviseReplica(
                self.fields.get("replicas").count()?.ok_or_else(|| self.fields.missing("replicas"))?,
            ),
            Operation::Retain => Question::Retain(Object::new(
                self.checked(self.fields.get("observedObject"), "observedObject")?,
                self.namespace()?,
            )?),
            Operation::AggregateStatus => Question::AggregateStatus(self.fields.get("aggregatedStatus")),
        })
    }

    /// An API server sends only the old object with a DELETE.
    fn object_field(&self) -> Field<'a> {
        let object = self.fields.get("object");
        if object.exists() || self.envelope == Envelope::Interpreter { object } else { self.fields.get("oldObject") }
    }

    fn checked(&self, object: Field<'a>, key: &str) -> Result<Field<'a>> {
        match object.exists() {
            true if object.is_object() => Ok(object),
            // The message leaves out the value, which may be a whole Secret sent as a string.
            true => Err(object.invalid("expected an object")),
            false => Err(self.fields.missing(key)),
        }
    }

    fn namespace(&self) -> Result<&'a str> {
        Ok(self.fields.get("namespace").identifier()?.unwrap_or_default())
    }
}
