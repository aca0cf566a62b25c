//! Label selectors.

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};

use crate::{Field, Result};

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct LabelSelector {
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub match_labels: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub match_expressions: Vec<Requirement>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Requirement {
    key: String,
    operator: Operator,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    values: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
enum Operator {
    In,
    NotIn,
    Exists,
    DoesNotExist,
}

impl LabelSelector {
    /// Gives nothing for an absent selector, which to Kubernetes is not the same as an empty one.
    pub fn read(selector: Field<'_>) -> Result<Option<Self>> {
        let expressions = selector.get("matchExpressions").items()?.filter_map(|item| item.decode().transpose());
        let read = Self {
            match_expressions: expressions.collect::<Result<_>>()?,
            ..Self::of_labels(selector.get("matchLabels"))?
        };
        Ok(selector.exists().then_some(read))
    }

    /// Selects what has all the labels in a map.
    pub fn of_labels(labels: Field<'_>) -> Result<Self> {
        Ok(Self { match_labels: labels.decode()?.unwrap_or_default(), ..Self::default() })
    }

    /// `label` gives the value of one of an object's labels.
    pub fn matches<'a>(&self, label: impl Fn(&str) -> Option<&'a str>) -> bool {
        self.match_labels.iter().all(|(key, wanted)| label(key) == Some(wanted))
            && self.match_expressions.iter().all(|requirement| requirement.admits(label(&requirement.key)))
    }
}

impl Requirement {
    fn admits(&self, value: Option<&str>) -> bool {
        let is_listed = self.values.iter().any(|listed| Some(listed.as_str()) == value);
        match self.operator {
            Operator::In => is_listed,
            Operator::NotIn => !is_listed,
            Operator::Exists => value.is_some(),
            Operator::DoesNotExist => value.is_none(),
        }
    }
}

/// As `kubectl -l` takes it.
impl fmt::Display for LabelSelector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let labels = self.match_labels.iter().map(|(key, value)| format!("{key}={value}"));
        let expressions = self.match_expressions.iter().map(|Requirement { key, operator, values }| match operator {
            Operator::In => format!("{key} in ({})", values.join(",")),
            Operator::NotIn => format!("{key} notin ({})", values.join(",")),
            Operator::Exists => key.clone(),
            Operator::DoesNotExist => format!("!{key}"),
        });
        f.write_str(&labels.chain(expressions).collect::<Vec<_>>().join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{json::Document, testing::yaml};

    fn read(selector: &str) -> Result<Option<LabelSelector>> {
        LabelSelector::read(Document::of(&yaml(selector)).root())
    }

    #[test]
    fn label_selectors_match_as_in_kubernetes() {
        let matches =
            |selector| read(selector).unwrap().is_some_and(|read| read.matches(|key| (key == "app").then_some("web")));
        assert!(matches("{}") && !matches("null"));
        assert!(matches("matchLabels: {app: web}") && !matches("matchLabels: {app: web, tier: a}"));
        assert!(matches(
            "matchExpressions: [{key: app, operator: In, values: [web]}, {key: tier, operator: NotIn, values: [a]}, {key: tier, operator: DoesNotExist}]"
        ));
        assert!(!matches("matchExpressions: [{key: tier, operator: Exists}]"));
    }

    #[test]
    fn an_unknown_operator_is_named_with_its_place() {
        let error = read("matchExpressions: [{key: a, operator: Is}]").unwrap_err().to_string();
        assert!(error.starts_with("matchExpressions[0]: ") && error.contains("NotIn"), "{error}");
    }
}
