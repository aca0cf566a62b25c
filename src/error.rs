//! Why a request cannot be answered. Karmada shows these messages in events.

use std::{borrow::Cow, time::Duration};

use crate::Operation;

/// The result of interpreting an object.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a request cannot be answered.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A field is missing or holds something that it should not.
    #[error("{field}: {problem}")]
    #[non_exhaustive]
    Field {
        /// The path to the field, such as `spec.replicas`.
        field: String,
        /// What is wrong, and what would be right.
        problem: String,
        #[doc(hidden)]
        keys: Vec<String>,
    },

    /// No handler is registered for the kind.
    #[error("unknown kind {kind}: write a profile for it, or remove it from the registration")]
    #[non_exhaustive]
    UnknownKind {
        /// The kind with its API version.
        kind: String,
    },

    /// The kind's handler lacks the operation.
    #[error("{kind} does not offer {operation}: apply what `dragoman register` prints")]
    #[non_exhaustive]
    NotOffered {
        /// The kind with its group.
        kind: String,
        /// The operation asked for.
        operation: Operation,
    },

    /// A reference gives a group but no version, and a guess would make Karmada retry for ever.
    #[error(
        "the version of {kind} is unknown: add {kind}=VERSION to the annotation \
         dragoman/api-versions or to --api-versions"
    )]
    #[non_exhaustive]
    UnknownVersion {
        /// The referenced kind with its group.
        kind: String,
    },

    /// Karmada asked for a share of 0 of a template that has replicas. It asks again once it has scheduled.
    #[error(
        "the scheduler has not assigned shares yet, so the members keep their replicas; \
         if it runs with --enable-empty-workload-propagation, give Dragoman that flag too"
    )]
    SharesNotAssigned,

    /// A profile's CEL expression failed.
    #[error("the profile's expression `{expression}` failed: {cause}")]
    #[non_exhaustive]
    Expression {
        /// The start of the expression.
        expression: String,
        /// What went wrong.
        cause: String,
    },

    /// The answer costs more than one request may.
    #[error("the answer would pass Dragoman's limit of {limit}{}", .expression.as_deref().map(in_expression).unwrap_or_default())]
    #[non_exhaustive]
    Limit {
        /// The limit, in words.
        limit: String,
        /// The start of the profile's expression that reached it, if one did.
        expression: Option<String>,
    },

    /// The request got too little CPU to be answered before Karmada would give up.
    #[error("Dragoman got too little CPU to answer in time: raise its CPU request or limit, and try again")]
    ShortOfCpu,

    /// The handler panicked.
    #[error("the handler panicked: this is a bug, and the server's log has its place")]
    Panicked,
}

fn in_expression(expression: &str) -> String {
    format!("; simplify the profile's expression `{expression}`")
}

/// What a request can run out of.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Limit {
    /// Its time on a core.
    Time(Duration),
    /// The time for which Karmada waits.
    Deadline,
    Memory(usize),
    ResponseSize(usize),
}

impl Error {
    /// `symptom` is how the work itself failed when it was cut short.
    pub(crate) fn limit(limit: Limit, symptom: Option<Self>) -> Self {
        let limit = match limit {
            Limit::Deadline => return Self::ShortOfCpu,
            Limit::Time(time) => format!("{time:?} for one request"),
            Limit::Memory(bytes) => format!("{} MiB of memory for one request", bytes >> 20),
            Limit::ResponseSize(bytes) => format!("{} MiB for one response", bytes >> 20),
        };
        let expression = if let Some(Self::Expression { expression, .. }) = symptom { Some(expression) } else { None };
        Self::Limit { limit, expression }
    }

    /// The message without its path, for a value that is in no object.
    pub(crate) fn problem(self) -> String {
        match self {
            Self::Field { problem, .. } => problem,
            other => other.to_string(),
        }
    }
}

/// Cuts a user's text to `limit` characters, so that a message stays short whatever it quotes.
pub(crate) fn excerpt(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", text.get(..end).unwrap_or(text)).into(),
        None => text.into(),
    }
}

/// Names the likeliest of `known` for a misspelt word, or lists them when they are few.
pub(crate) fn suggestion<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let lowercase = excerpt(word, 64).to_lowercase();
    let likeness = |name: &str| strsim::jaro_winkler(&lowercase, &name.to_lowercase());
    match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(best) if likeness(best) > 0.8 => format!("; did you mean `{best}`?"),
        Some(_) if known.len() <= 20 => format!("; expected one of {}", known.join(", ")),
        _ => String::new(),
    }
}

/// `1 case`, `2 cases`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
