//! From a request to its outcome. The server, the CLI and the tests all come through here.

use serde_json::{Map, Value, json};

use crate::{
    Error, Handler, Operation, Registry, Result,
    cost::Meter,
    handler::Answer,
    input::text,
    json::{Document, ParseLimits},
    protocol::{Action, Envelope, Request, Response, Review, Unreadable},
    review::{admit, admit_despite},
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
    Admitted(Result<Review>),
}

/// Why [`Registry::respond`] found no request to answer.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct UnreadableRequest(Unreadable);

impl Registry {
    /// Answers the body of a `POST /interpret`, as the server would. Use it to test a handler.
    pub fn respond(&self, body: &[u8]) -> Result<Vec<u8>, UnreadableRequest> {
        self.exchange(body, ParseLimits::default(), Meter::full(), |mut exchange| exchange.response_body())
            .map_err(UnreadableRequest)
    }

    /// Reads and answers a body, and lends the exchange, which borrows from it, to `then`.
    pub(crate) fn exchange<T>(
        &self,
        body: &[u8],
        limits: ParseLimits,
        meter: Meter,
        then: impl FnOnce(Exchange<'_>) -> T,
    ) -> Result<T, Unreadable> {
        let text = text::decode(body)?;
        let document = Document::parse(&text, limits)?;
        Ok(then(self.handle(Request::read(document.root())?, meter)))
    }

    pub(crate) fn handle<'a>(&'a self, request: Request<'a>, meter: Meter) -> Exchange<'a> {
        let action = request.action();
        let handler = request.gvk().and_then(|gvk| self.find(gvk));
        let outcome = match action.clone() {
            Err(error) => Outcome::Answered(Err(error)),
            Ok(Action::Interpret(operation)) => Outcome::Answered(
                handler.clone().and_then(|handler| self.interpret(handler, &request, operation, meter)),
            ),
            Ok(Action::Admit(verb)) => Outcome::Admitted(
                handler.clone().and_then(|handler| admit(handler, &request.object()?, verb, &self.options, meter)),
            ),
        };
        Exchange { request, action: action.ok(), handler: handler.ok(), outcome }
    }

    /// Answers a request made of `object` and the `more` fields that the operation needs.
    pub(crate) fn ask(&self, operation: Operation, object: &Value, more: Value) -> Result<Answer> {
        let body = request_about(operation, object, more);
        let document = Document::of(&body);
        let request = Request::read(document.root())?;
        self.interpret(self.find(request.gvk()?)?, &request, operation, Meter::full())
    }

    fn interpret(
        &self,
        handler: &Handler,
        request: &Request<'_>,
        operation: Operation,
        meter: Meter,
    ) -> Result<Answer> {
        if !handler.offers(operation) {
            return Err(handler.not_offered(operation));
        }
        handler.answer(&request.object()?, &request.question(operation)?, &self.options, meter)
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

impl Exchange<'_> {
    pub fn error(&self) -> Option<&Error> {
        match &self.outcome {
            Outcome::Answered(answer) => answer.as_ref().err(),
            Outcome::Admitted(review) => review.as_ref().err(),
        }
    }

    pub fn lacks_managed_fields(&self) -> bool {
        matches!(&self.outcome, Outcome::Answered(Ok(Answer::Patch(change))) if change.lacks_managed_fields)
    }

    /// An answer that is too large to send becomes the refusal that is sent instead.
    pub fn response_body(&mut self) -> Vec<u8> {
        self.written().unwrap_or_else(|error| {
            self.outcome = match self.outcome {
                Outcome::Answered(_) => Outcome::Answered(Err(error)),
                Outcome::Admitted(_) => Outcome::Admitted(Err(error)),
            };
            self.written().unwrap_or_default()
        })
    }

    fn written(&self) -> Result<Vec<u8>> {
        match &self.outcome {
            Outcome::Answered(answer) => Response::answering(&self.request, answer).body(),
            Outcome::Admitted(Ok(review)) => Response::admitting(&self.request, review).body(),
            Outcome::Admitted(Err(error)) => Response::admitting(&self.request, &admit_despite(error)).body(),
        }
    }
}
