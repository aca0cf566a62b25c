//! The overrider of a part of an image's reference.

use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;
use serde_json::Value;

use super::{
    containers,
    patch::{Operator, require_pointer},
};
use crate::tools::karmada::policy::validation::Validation;

/// The grammar of a reference, which gives the name, the tag and the digest.
static REFERENCE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let host = r"(?:[[:alnum:]](?:[[:alnum:].-]*[[:alnum:]])?|\[[[:xdigit:]:]+\])(?::[0-9]+)?";
    let part = "[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*";
    let (tag, digest) = ("[[:word:]][[:word:].-]{0,127}", "[[:alpha:]][[:alnum:]_+.-]*:[[:xdigit:]]{32,}");
    Regex::new(&format!("^((?:{host}/)?{part}(?:/{part})*)(?::({tag}))?(?:@({digest}))?$")).ok()
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ImageOverrider {
    predicate: Option<Predicate>,
    component: Component,
    operator: Operator,
    #[serde(default)]
    value: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Predicate {
    path: String,
}

#[derive(Deserialize)]
enum Component {
    Registry,
    Repository,
    Tag,
}

impl ImageOverrider {
    pub fn is_of_containers(&self) -> bool {
        self.predicate.is_none()
    }

    /// Fails with the path at which there is no image.
    pub fn apply(&self, object: &mut Value) -> Result<(), String> {
        let paths = match (&self.predicate, containers::pointer(object)) {
            (Some(predicate), _) => vec![predicate.path.clone()],
            (None, Some(list)) => {
                let count = object.pointer(list).and_then(Value::as_array).map_or(0, Vec::len);
                (0..count).map(|position| format!("{list}/{position}/image")).collect()
            }
            (None, None) => Vec::new(),
        };
        paths.into_iter().try_for_each(|path| {
            let replace = |image: &mut Value| self.overridden(image.as_str()?).map(|new| *image = new.into());
            object.pointer_mut(&path).and_then(replace).ok_or(path)
        })
    }

    fn overridden(&self, image: &str) -> Option<String> {
        let grammar = REFERENCE.as_ref()?;
        let parts = grammar.captures(image)?;
        let name = parts.get(1)?.as_str();
        let is_host = |first: &str| first.contains(['.', ':']) || first == "localhost";
        let (registry, repository) = name.split_once('/').filter(|(first, _)| is_host(first)).unwrap_or(("", name));
        // Of a tag and a digest, Karmada keeps only the tag.
        let version = parts.get(2).or(parts.get(3)).map_or("", |version| version.as_str());

        let changed = |part: &str| match self.operator {
            Operator::Add => format!("{part}{}", self.value),
            Operator::Replace => self.value.clone(),
            Operator::Remove => String::new(),
        };
        Some(match self.component {
            Component::Registry => reference(&changed(registry), repository, version),
            Component::Repository => reference(registry, &changed(repository), version),
            Component::Tag => {
                let new = changed(version);
                let is_fit =
                    self.operator == Operator::Remove || !new.is_empty() && grammar.is_match(&reference("", "a", &new));
                reference(registry, repository, if is_fit { &new } else { version })
            }
        })
    }

    pub fn validate(&self, validation: &mut Validation) {
        self.predicate.iter().for_each(|predicate| require_pointer(&predicate.path, "predicate.path", validation));
    }
}

fn reference(registry: &str, repository: &str, version: &str) -> String {
    let slash = if registry.is_empty() { "" } else { "/" };
    let mark = match version {
        "" => "",
        digest if digest.contains(':') => "@",
        _ => ":",
    };
    [registry, slash, repository, mark, version].concat()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::yaml;

    fn overridden(image: &str, component: &str, operator: &str, value: &str) -> Option<String> {
        let overrider = yaml(&format!("{{component: {component}, operator: {operator}, value: '{value}'}}"));
        ImageOverrider::deserialize(overrider).unwrap().overridden(image)
    }

    #[test]
    fn each_part_of_a_reference_is_added_to_replaced_or_removed() {
        let digest = format!("sha256:{}", "0".repeat(64));
        for (image, component, operator, value, expected) in [
            ("example.org/team/web:1", "Registry", "add", ":5000", "example.org:5000/team/web:1"),
            ("team/web:1", "Registry", "replace", "example.org", "example.org/team/web:1"),
            ("localhost/web", "Registry", "remove", "", "web"),
            ("example.org/web:1", "Repository", "add", "-arm", "example.org/web-arm:1"),
            ("example.org/team/web", "Repository", "replace", "api", "example.org/api"),
            ("example.org/web:1", "Repository", "remove", "", "example.org/:1"),
            ("web:1", "Tag", "add", "-slim", "web:1-slim"),
            ("web:1", "Tag", "replace", &digest, &format!("web@{digest}")),
            ("web:1", "Tag", "replace", "no tag", "web:1"),
            (&format!("web:1@{digest}"), "Tag", "remove", "", "web"),
        ] {
            assert_eq!(overridden(image, component, operator, value).as_deref(), Some(expected));
        }
    }

    #[test]
    fn what_is_no_reference_cannot_be_overridden() {
        assert_eq!(["", "${IMAGE}", "Web:1"].map(|image| overridden(image, "Tag", "add", "1")), [None, None, None]);
    }
}
