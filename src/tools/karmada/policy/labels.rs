//! The syntax of labels, and the label selectors of policies.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::rules::selector::LabelSelector;

/// Karmada stores a selector that it cannot compile, and then matches nothing with it. Such a one is None here.
#[derive(Clone, Deserialize)]
#[serde(from = "Written")]
pub(super) struct Selector(Option<LabelSelector>);

#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Written {
    match_labels: BTreeMap<String, String>,
    match_expressions: Vec<Requirement>,
}

/// An item of `matchExpressions`, on labels or on fields.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Requirement {
    pub key: String,
    pub operator: String,
    #[serde(default)]
    pub values: Vec<String>,
}

impl From<Written> for Selector {
    fn from(written: Written) -> Self {
        let compiles = written.match_labels.iter().all(|(key, value)| is_key(key) && is_value(value))
            && written.match_expressions.iter().all(Requirement::compiles);
        Self(serde_json::to_value(written).and_then(serde_json::from_value).ok().filter(|_| compiles))
    }
}

impl Selector {
    pub fn matches<'a>(&self, label: impl Fn(&str) -> Option<&'a str>) -> bool {
        self.0.as_ref().is_some_and(|selector| selector.matches(label))
    }

    /// Its verdict, if that is the same for any labels.
    pub fn constant(&self) -> Option<bool> {
        self.0.as_ref().map_or(Some(false), |selector| (*selector == LabelSelector::default()).then_some(true))
    }

    /// A label that all which it selects must have.
    pub fn required_label(&self) -> Option<(String, String)> {
        self.0.as_ref()?.match_labels.first_key_value().map(|(key, value)| (key.clone(), value.clone()))
    }
}

impl Requirement {
    pub fn compiles(&self) -> bool {
        let takes_values = !["Exists", "DoesNotExist"].contains(&self.operator.as_str());
        is_key(&self.key) && self.values.is_empty() != takes_values && self.values.iter().all(|value| is_value(value))
    }
}

pub(super) fn is_key(key: &str) -> bool {
    let is_domain = |prefix: &str| {
        prefix.len() <= 253 && !prefix.contains(char::is_uppercase) && prefix.split('.').all(|part| is_word(part, "-"))
    };
    let (prefix, name) = key.split_once('/').map_or((None, key), |(prefix, name)| (Some(prefix), name));
    prefix.is_none_or(is_domain) && !name.is_empty() && is_value(name)
}

pub(super) fn is_value(value: &str) -> bool {
    value.is_empty() || value.len() <= 63 && is_word(value, "-_.")
}

/// Letters and digits, with `punctuation` only between them.
fn is_word(text: &str, punctuation: &str) -> bool {
    let is_plain = |character: char| character.is_ascii_alphanumeric();
    text.starts_with(is_plain)
        && text.ends_with(is_plain)
        && text.chars().all(|character| is_plain(character) || punctuation.contains(character))
}
