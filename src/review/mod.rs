//! What can be said about one object alone: its footprint, and warnings. Admission and `plan` share it.

mod admission;
mod budget;
pub(crate) mod dividing;
mod footprint;
pub(crate) mod hazards;
mod machines;
pub(crate) mod warning;

pub(crate) use admission::{admit, admit_despite};
pub(crate) use budget::BudgetLimit;
pub(crate) use footprint::Footprint;
pub(crate) use machines::machine_strategy;
pub(crate) use warning::{Code, Warning, silence};
