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
pub(crate) struct OnePath(Path);

/// One path or several. `*` stands for every entry, and `a.{b,c}` for both `a.b` and `a.c`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(from = "OneOrMany<Alternatives>")]
#[schemars(with = "OneOrMany<String>")]
pub(crate) struct Paths {
    all: Vec<Path>,
    /// How many of them each text stands for.
    counts: Vec<usize>,
}

/// Fields of a status. A qualified name such as `example.org/ready` is one key.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub(crate) struct StatusPaths(pub Vec<Path>);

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

impl TryFrom<String> for StatusPaths {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let inside = text.trim_start_matches('.').strip_prefix("status.").unwrap_or(&text);
        let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
        if inside.split_once('/').is_some_and(|(prefix, name)| is_name(prefix) && is_name(name)) {
            return Ok(Self(vec![Path::default().join(inside)]));
        }
        let Alternatives(paths) = inside.to_owned().try_into()?;
        match paths.iter().find(|path| path.has_pick()) {
            Some(path) => Err(format!("`{path}` picks one item; this holds for all, so write `*`")),
            None => Ok(Self(paths)),
        }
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
pub(crate) fn within_item(path: &Path) -> Option<Path> {
    let (first, rest) = path.steps().split_first()?;
    (first == &Step::Key("item".to_owned())).then(|| rest.to_vec().into())
}

#[cfg(test)]
mod tests {
    use crate::testing::{TestRequest, yaml};

    #[test]
    fn a_count_and_a_reference_can_be_in_an_item_that_is_picked_by_a_field() {
        let profile = "
            replicas: {path: 'spec.roles[name=worker].size', default: 1, divisible: true}
            references: [{path: 'spec.ports[number=443].secret', kind: Secret}]";
        let ports = "[{number: 80, secret: a}, {number: 443, secret: b}, {number: 443, secret: c}]";
        let roles = |worker| format!("[{{name: leader, size: 1}}, {{name: worker, size: {worker}}}]");
        let widget = TestRequest::widget(profile, &format!("spec: {{roles: {}, ports: {ports}}}", roles(6)));
        assert_eq!(widget.answer("InterpretReplica")["replicas"], 6);
        assert_eq!(widget.revised(2)["spec"]["roles"], yaml(&roles(2)));
        assert_eq!(widget.dependencies(), ["Secret/b", "Secret/c"]);

        let without = TestRequest::widget(profile, "spec: {roles: [{name: leader}]}").with("replicas", "2");
        assert!(without.refusal("ReviseReplica").contains("lacks the item that `spec.roles[name=worker].size` names"));
    }
}
