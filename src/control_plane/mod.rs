//! Reading and writing a live Karmada, as whoever runs the command. The server uses none of this.

mod api;
mod binding;
mod built_in;
mod interpreters;
mod rules;

pub(crate) use api::{Api, ApiError, Connection};
pub(crate) use rules::{Rule, Rules};
