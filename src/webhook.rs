//! From a request to its outcome. The server, the CLI and the tests all come through here.

use std::panic::{AssertUnwindSafe, catch_unwind};

use serde_json::{Map, Value, json};

use crate::{
    Error, Handler, Operation, Registry, Result,
    error::excerpt,
    handler::Answer,
    input::text,
    json::{Document, ParseLimits},
    protocol::{Action, Envelope, Request, Response, Review, Unreadable},
    review::admit,
};

/// A request with what came of it.
pub(crate) struct Exchange<'a> {
    pub request: Request<'a>,
    /// None if the operation is unknown.
    pub action: Option<Action>,
    /// None if the kind is unknown.
    pub handler: Option<&'a Handler>,
    pub outcome: Outcome,
}

pub(crate) enum Outcome {
    Answered(Result<Answer>),
    /// An object is admitted even if it cannot be interpreted.
    Admitted(Review, Option<Error>),
}

/// Why [`Registry::respond`] found no request to answer.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct UnreadableRequest(Unreadable);

impl Registry {
    /// Answers the body of a `POST /interpret`, as the server would. Use it to test a handler.
    pub fn respond(&self, body: &[u8]) -> Result<Vec<u8>, UnreadableRequest> {
        self.exchange(body, ParseLimits::default(), |exchange| exchange.response_body()).map_err(UnreadableRequest)
    }

    /// Reads and answers a body, and lends the exchange, which borrows from it, to `then`.
    pub(crate) fn exchange<T>(
        &self,
        body: &[u8],
        limits: ParseLimits,
        then: impl FnOnce(Exchange<'_>) -> T,
    ) -> Result<T, Unreadable> {
        let text = text::decode(body)?;
        let document = Document::parse(&text, limits)?;
        Ok(then(self.handle(Request::read(document.root())?)))
    }

    pub(crate) fn handle<'a>(&'a self, request: Request<'a>) -> Exchange<'a> {
        let action = request.action();
        let handler = request.gvk().and_then(|gvk| self.find(gvk));
        let outcome = match action.clone() {
            Err(error) => Outcome::Answered(Err(error)),
            Ok(Action::Interpret(operation)) => {
                Outcome::Answered(guarded(|| self.interpret(handler.clone()?, &request, operation)))
            }
            Ok(Action::Admit(verb)) => {
                let mut review = Review::default();
                let error =
                    guarded(|| admit(handler.clone()?, &request.object()?, &self.options, verb, &mut review)).err();
                review
                    .warnings
                    .extend(error.iter().map(|error| format!("Dragoman cannot interpret this object: {error}")));
                // An API server drops a warning that has control characters, and may cut a long one.
                review
                    .warnings
                    .iter_mut()
                    .for_each(|warning| *warning = excerpt(warning, 400).replace(char::is_control, " "));
                Outcome::Admitted(review, error)
            }
        };
        Exchange { request, action: action.ok(), handler: handler.ok(), outcome }
    }

    /// Answers a request made of `object` and the `more` fields that the operation needs.
    pub(crate) fn ask(&self, operation: Operation, object: &Value, more: Value) -> Result<Answer> {
        let body = request_about(operation, object, more);
        let document = Document::of(&body);
        let request = Request::read(document.root())?;
        guarded(|| self.interpret(self.find(request.gvk()?)?, &request, operation))
    }

    fn interpret(&self, handler: &Handler, request: &Request<'_>, operation: Operation) -> Result<Answer> {
        if !handler.offers(operation) {
            return Err(handler.not_offered(operation));
        }
        let object = request.object()?;
        object.soundly(|| handler.answer(&object, &request.question(operation)?, &self.options))
    }
}

/// The envelope that Karmada would send.
pub(crate) fn request_about(operation: Operation, object: &Value, more: Value) -> Value {
    let mut request = Map::from_iter([
        ("uid".to_owned(), "offline".into()),
        ("operation".to_owned(), operation.as_str().into()),
        ("object".to_owned(), object.clone()),
    ]);
    if let Value::Object(more) = more {
        request.extend(more);
    }
    json!({"apiVersion": Envelope::Interpreter.api_version(), "kind": Envelope::Interpreter.kind(), "request": request})
}

/// Handlers are pure, so a panic leaves nothing half-changed.
fn guarded<T>(handle: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(handle)).unwrap_or(Err(Error::Panicked))
}

impl Exchange<'_> {
    pub fn error(&self) -> Option<&Error> {
        match &self.outcome {
            Outcome::Answered(answer) => answer.as_ref().err(),
            Outcome::Admitted(_, error) => error.as_ref(),
        }
    }

    /// The replicas of the request's object, if they can be read.
    pub fn template_count(&self) -> Option<i32> {
        let handler = self.handler?;
        guarded(|| handler.replicas(&self.request.object()?)).ok().map(|replicas| replicas.count)
    }

    pub fn response(&self) -> Response<'_> {
        match &self.outcome {
            Outcome::Answered(answer) => Response::answering(&self.request, answer),
            Outcome::Admitted(review, _) => Response::admitting(&self.request, review),
        }
    }

    pub fn response_body(&self) -> Vec<u8> {
        // Serializing fails only on a key that is no string, and a response has none.
        serde_json::to_vec(&self.response()).unwrap_or_default()
    }
}
