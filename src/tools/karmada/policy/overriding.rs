//! OverridePolicy and ClusterOverridePolicy.

use std::collections::BTreeMap;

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
pub(crate) struct OverrideSpec {
    resource_selectors: Vec<ResourceSelector>,
    override_rules: Vec<RuleWithCluster>,
    /// This and the next are the older spelling of one rule.
    target_cluster: Option<ClusterAffinity>,
    overriders: Overriders,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct RuleWithCluster {
    target_cluster: Option<ClusterAffinity>,
    overriders: Overriders,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Overriders {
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

    /// Fails with a path that the object lacks. Otherwise it gives the paths that it skipped because the object may
    /// have them once it is stored.
    pub fn apply(&self, object: &mut Value) -> Result<Vec<&PointerBuf>, &PointerBuf> {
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
        let mut skipped = Vec::new();
        for overrider in &self.plaintext {
            let path = counted_from_the_start(&overrider.path, object);
            if json_patch::patch(object, &[overrider.operation(path.clone())]).is_err() {
                if !may_be_defaulted(&path, object) {
                    return Err(&overrider.path);
                }
                skipped.push(&overrider.path);
            }
        }
        Ok(skipped)
    }
}

impl Plaintext {
    fn operation(&self, path: PointerBuf) -> PatchOperation {
        let value = self.value.clone();
        match self.operator {
            Operator::Add => PatchOperation::Add(AddOperation { path, value }),
            Operator::Remove => PatchOperation::Remove(RemoveOperation { path }),
            Operator::Replace => PatchOperation::Replace(ReplaceOperation { path, value }),
        }
    }
}

/// Karmada's patch library counts a negative index from the end of its list.
fn counted_from_the_start(path: &PointerBuf, object: &Value) -> PointerBuf {
    let mut counted = PointerBuf::new();
    for token in path.tokens() {
        let from_end = || {
            let length = object.pointer(counted.as_str())?.as_array()?.len();
            length.checked_sub(token.encoded().strip_prefix('-')?.parse().ok()?)
        };
        match from_end() {
            Some(index) => counted.push_back(index),
            None => counted.push_back(token),
        }
    }
    counted
}

/// Whether the API server may fill in what a path misses, before Karmada overrides it. It adds no list items and no
/// metadata, and an object that has a UID has been through it already.
fn may_be_defaulted(path: &PointerBuf, object: &Value) -> bool {
    let mut parent = Some(object);
    let mut missing = path.tokens().skip_while(|token| {
        parent = parent.and_then(|parent| parent.pointer(&format!("/{}", token.encoded())));
        parent.is_some()
    });
    let is_in_spec = path.as_str().starts_with("/spec/") && !path.as_str().contains("/metadata/");
    is_in_spec && object["metadata"]["uid"].is_null() && missing.all(|token| token.to_index().is_err())
}
