//! Inferring, checking and testing profiles.

pub(crate) mod audit;
pub(crate) mod cases;
pub(crate) mod crd;
pub(crate) mod infer;
