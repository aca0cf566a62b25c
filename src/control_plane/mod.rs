//! Reading and writing a live Karmada, as whoever runs the command. The server uses none of this.

mod api;

pub(crate) use api::{Api, ApiError, Connection};
