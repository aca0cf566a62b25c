//! The tools around the webhook. They run as whoever types the command, and `serve` uses none of them.

pub(crate) mod authoring;
pub(crate) mod fleet;
pub(crate) mod karmada;
pub(crate) mod plan;
