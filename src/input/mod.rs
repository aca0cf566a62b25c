//! Files as people have them: any common encoding, YAML or JSON, with faults located by line.

mod fault;
mod files;
mod objects;
mod parsed;
mod source;
pub(crate) mod text;
pub(crate) mod yaml;

pub(crate) use fault::Fault;
pub(crate) use files::{read_file, read_sources};
pub(crate) use objects::{Manifest, manifests_of, read_manifests};
pub(crate) use parsed::Parsed;
pub(crate) use source::Source;
