//! Reading and writing a live Karmada, as whoever runs the command. The server uses none of this.

mod api;
mod binding;
mod built_in;
pub(crate) mod diff;
mod findings;
mod fleet;
mod interpreters;
pub(crate) mod leaving;
pub(crate) mod manifests;
pub(crate) mod probe;
pub(crate) mod registration;
mod release;
mod rules;
mod source;

pub(crate) use api::{Api, ApiError, Connection};
pub(crate) use findings::{Consequence, Finding, Findings};
pub(crate) use fleet::Fleet;
pub(crate) use release::Release;
pub(crate) use rules::{RuleWithOperations, WebhookRules};
pub(crate) use source::{Files, Source, SourceError};
