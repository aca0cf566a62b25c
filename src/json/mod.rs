//! Reading and patching JSON narrowly.
//!
//! A request is parsed once into a [`Document`] that borrows its bytes. Handlers walk it with
//! [`Field`] and describe their changes with [`Patch`], so what they do not name is never
//! converted, defaulted or dropped.

mod document;
mod field;
mod overlay;
mod packed;
mod patch;
mod path;
mod status;
mod time;

pub(crate) use document::{Document, ParseLimits};
pub use field::Field;
pub(crate) use field::whole;
pub use overlay::{ListMerge, overlay};
pub(crate) use packed::Packed;
pub use patch::Patch;
pub(crate) use patch::{Explanation, Operations, Remarks, apply, patched};
pub(crate) use path::{Path, Pick, Step};
pub use status::{Status, StatusExt};
pub use time::Time;
pub(crate) use time::seconds;
