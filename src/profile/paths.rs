//! Paths as profiles write them.

use std::ops::Deref;

use schemars::JsonSchema;
use serde::Deserialize;

use super::shorthand::OneOrMany;
use crate::json::{Path, Step};

/// A path such as `spec.template`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub(super) struct OnePath(Path);

/// One path or several. `*` stands for every entry, and `a.{b,c}` for both `a.b` and `a.c`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(from = "OneOrMany<Alternatives>")]
#[schemars(with = "OneOrMany<String>")]
pub(super) struct Paths {
    all: Vec<Path>,
    /// How many of them each text stands for.
    counts: Vec<usize>,
}

/// Fields of a status. A text that is no path has always been read as one key, and still is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(from = "String")]
#[schemars(with = "String")]
pub(super) struct StatusPaths(pub Vec<Path>);

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Alternatives(Vec<Path>);

impl TryFrom<String> for OnePath {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse().map(Self).map_err(|error| error.to_string())
    }
}

impl TryFrom<String> for Alternatives {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Path::alternatives(&text).map(Self).map_err(|error| error.to_string())
    }
}

impl From<String> for StatusPaths {
    fn from(text: String) -> Self {
        let inside = text.trim_start_matches('.').strip_prefix("status.").unwrap_or(&text);
        Self(
            Alternatives::try_from(inside.to_owned())
                .map_or_else(|_| vec![Path::default().join(inside)], |paths| paths.0),
        )
    }
}

impl From<OneOrMany<Alternatives>> for Paths {
    fn from(written: OneOrMany<Alternatives>) -> Self {
        let counts = written.iter().map(|alternatives| alternatives.0.len()).collect();
        Self { all: written.0.into_iter().flat_map(|alternatives| alternatives.0).collect(), counts }
    }
}

impl Paths {
    /// The paths of each text.
    pub fn as_written(&self) -> impl Iterator<Item = &[Path]> {
        let mut rest = self.all.as_slice();
        self.counts.iter().filter_map(move |count| rest.split_off(..*count))
    }
}

impl Deref for OnePath {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.0
    }
}

impl Deref for Paths {
    type Target = [Path];

    fn deref(&self) -> &[Path] {
        &self.all
    }
}

/// The rest of a path that starts at `item`.
pub(super) fn within_item(path: &Path) -> Option<Path> {
    let (first, rest) = path.steps().split_first()?;
    (first == &Step::Key("item".to_owned())).then(|| rest.to_vec().into())
}
