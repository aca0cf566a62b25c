use std::sync::Arc;

use super::{
    fault::Fault,
    fragment::Fragment,
    parsed::Parsed,
    yaml::{self, RepeatedKeys},
};

/// The text of one file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Source {
    pub name: Arc<str>,
    pub text: String,
}

impl Source {
    pub fn new(name: &str, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }

    /// The documents as kubectl reads them: of a repeated key, the last counts.
    pub fn manifests(&self) -> Result<Vec<Parsed>, Fault> {
        self.fragments()?.into_iter().map(Parsed::new).collect()
    }

    /// The same, as text.
    pub(super) fn fragments(&self) -> Result<Vec<Fragment>, Fault> {
        yaml::parse(&self.name, &self.text, RepeatedKeys::LastWins)
    }

    /// The documents of one of our own formats, in which a repeated key is a mistake.
    pub fn documents(&self) -> Result<Vec<Parsed>, Fault> {
        yaml::parse(&self.name, &self.text, RepeatedKeys::Refuse)?.into_iter().map(Parsed::new).collect()
    }
}
