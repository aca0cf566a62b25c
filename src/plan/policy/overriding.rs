//! OverridePolicy and ClusterOverridePolicy.

use std::{collections::BTreeMap, slice};

use json_patch::{AddOperation, PatchOperation, RemoveOperation, ReplaceOperation, jsonptr::PointerBuf};
use serde::{Deserialize, de::IgnoredAny};
use serde_json::{Value, json};

use super::{
    affinity::ClusterAffinity,
    selection::ResourceSelector,
    spec::{Invalid, PolicySpec, require},
};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(in crate::plan) struct OverrideSpec {
    resource_selectors: Vec<ResourceSelector>,
    override_rules: Vec<Rule>,
    /// This and the next are the older spelling of one rule.
    target_cluster: Option<ClusterAffinity>,
    overriders: Overriders,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Rule {
    target_cluster: Option<ClusterAffinity>,
    overriders: Overriders,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(in crate::plan) struct Overriders {
    plaintext: Vec<Plaintext>,
    labels_overrider: Vec<OfMap>,
    annotations_overrider: Vec<OfMap>,
    image_overrider: Vec<IgnoredAny>,
    command_overrider: Vec<IgnoredAny>,
    args_overrider: Vec<IgnoredAny>,
    field_overrider: Vec<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Plaintext {
    path: PointerBuf,
    operator: Operator,
    #[serde(default)]
    value: Value,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OfMap {
    operator: Operator,
    #[serde(default)]
    value: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Operator {
    Add,
    Remove,
    Replace,
}

impl PolicySpec for OverrideSpec {
    const KIND: &str = "OverridePolicy";

    fn selectors(&self) -> &[ResourceSelector] {
        &self.resource_selectors
    }

    fn validate(&self) -> Result<(), Invalid> {
        let has_older_rule = self.target_cluster.is_some() || self.overriders.changes_anything();
        require(
            self.override_rules.is_empty() || !has_older_rule,
            "overrideRules",
            "give either these or targetCluster and overriders",
        )
    }
}

impl OverrideSpec {
    /// Each rule's overriders, with its clusters unless it is for all.
    pub fn rules(&self) -> impl Iterator<Item = (Option<&ClusterAffinity>, &Overriders)> {
        let rules = self.override_rules.iter().map(|rule| (rule.target_cluster.as_ref(), &rule.overriders));
        rules.chain(self.override_rules.is_empty().then_some((self.target_cluster.as_ref(), &self.overriders)))
    }
}

impl Overriders {
    pub fn changes_anything(&self) -> bool {
        !(self.plaintext.is_empty() && self.labels_overrider.is_empty() && self.annotations_overrider.is_empty())
    }

    /// The sorts of overrider that are here, and that [`apply`](Self::apply) leaves out.
    pub fn unapplied(&self) -> impl Iterator<Item = &'static str> {
        let sorts = [
            ("imageOverrider", &self.image_overrider),
            ("commandOverrider", &self.command_overrider),
            ("argsOverrider", &self.args_overrider),
            ("fieldOverrider", &self.field_overrider),
        ];
        sorts.into_iter().filter(|(_, overriders)| !overriders.is_empty()).map(|(sort, _)| sort)
    }

    /// Fails with the path that the object lacks.
    pub fn apply(&self, object: &mut Value) -> Result<(), String> {
        for (map, overriders) in [("labels", &self.labels_overrider), ("annotations", &self.annotations_overrider)] {
            for OfMap { operator, value } in overriders {
                for (key, value) in value {
                    let value = match operator {
                        Operator::Remove | Operator::Replace if object["metadata"][map].get(key).is_none() => continue,
                        Operator::Remove => None,
                        Operator::Add | Operator::Replace => Some(value),
                    };
                    json_patch::merge(object, &json!({"metadata": {map: {key: value}}}));
                }
            }
        }
        self.plaintext.iter().try_for_each(|Plaintext { path, operator, value }| {
            let (path, value) = (path.clone(), value.clone());
            let operation = match operator {
                Operator::Add => PatchOperation::Add(AddOperation { path, value }),
                Operator::Remove => PatchOperation::Remove(RemoveOperation { path }),
                Operator::Replace => PatchOperation::Replace(ReplaceOperation { path, value }),
            };
            json_patch::patch(object, slice::from_ref(&operation)).map_err(|error| error.path.to_string())
        })
    }
}
