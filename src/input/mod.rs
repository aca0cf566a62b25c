//! Files as people have them: any common encoding, YAML or JSON, with faults located by line.

mod companions;
mod fault;
mod files;
mod fragment;
mod manifest;
mod objects;
mod parsed;
mod source;
pub(crate) mod text;
mod transcribe;
pub(crate) mod yaml;

pub(crate) use fault::Fault;
pub(crate) use files::{read_file, read_sources};
pub(crate) use fragment::Fragment;
pub(crate) use manifest::Manifest;
pub(crate) use objects::{manifests_of, read_manifests};
pub(crate) use parsed::Parsed;
pub(crate) use source::Source;
