//! OverridePolicy and ClusterOverridePolicy. They are applied as by Karmada's `pkg/util/overridemanager`.

mod containers;
mod field;
mod image;
mod metadata;
mod patch;

use serde::Deserialize;
use serde_json::Value;

use self::{
    containers::WordsOverrider, field::FieldOverrider, image::ImageOverrider, metadata::MapOverrider, patch::Operator,
};
use super::{affinity::ClusterAffinity, reading::PolicySpec, selection::ResourceSelector, validation::Validation};
use crate::karmada_alone::Release;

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
    image_overrider: Vec<ImageOverrider>,
    command_overrider: Vec<WordsOverrider>,
    args_overrider: Vec<WordsOverrider>,
    labels_overrider: Vec<MapOverrider>,
    annotations_overrider: Vec<MapOverrider>,
    field_overrider: Vec<FieldOverrider>,
    plaintext: Vec<Plaintext>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Plaintext {
    path: String,
    operator: Operator,
    #[serde(default)]
    value: Value,
}

impl PolicySpec for OverrideSpec {
    const KIND: &str = "OverridePolicy";

    fn selectors(&self) -> &[ResourceSelector] {
        &self.resource_selectors
    }

    fn validate(&self, validation: &mut Validation) {
        // Karmada's webhook overlooks a field overrider here, and looks into the overriders only of rules.
        let has_older_rule = self.target_cluster.is_some() || self.overriders.has_others_than_of_fields();
        validation.require(
            self.override_rules.is_empty() || !has_older_rule,
            "overrideRules",
            "give either these or targetCluster and overriders",
        );
        validation.within("targetCluster", self.target_cluster.as_ref(), ClusterAffinity::validate);
        validation.within("overriders", Some(&self.overriders), Overriders::validate_schema);
        validation.each("overrideRules", &self.override_rules, |rule, validation| {
            validation.within("targetCluster", rule.target_cluster.as_ref(), ClusterAffinity::validate);
            validation.within("overriders", Some(&rule.overriders), Overriders::validate);
        });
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
    fn has_others_than_of_fields(&self) -> bool {
        !(self.image_overrider.is_empty()
            && self.command_overrider.is_empty()
            && self.args_overrider.is_empty()
            && self.labels_overrider.is_empty()
            && self.annotations_overrider.is_empty()
            && self.plaintext.is_empty())
    }

    pub fn changes_anything(&self) -> bool {
        self.has_others_than_of_fields() || !self.field_overrider.is_empty()
    }

    /// Whether it changes nothing but the containers' images, commands and arguments.
    pub fn stays_within_containers(&self) -> bool {
        self.image_overrider.iter().all(ImageOverrider::is_of_containers)
            && self.labels_overrider.is_empty()
            && self.annotations_overrider.is_empty()
            && self.field_overrider.is_empty()
            && self.plaintext.is_empty()
    }

    /// Fails with a path that the object lacks, or where it has something unfit. Otherwise it gives the paths that it
    /// skipped because the object may have them once it is stored.
    pub fn apply(&self, object: &mut Value) -> Result<Vec<&str>, String> {
        self.image_overrider.iter().try_for_each(|overrider| overrider.apply(object))?;
        self.command_overrider.iter().for_each(|overrider| overrider.apply("command", object));
        self.args_overrider.iter().for_each(|overrider| overrider.apply("args", object));
        self.labels_overrider.iter().for_each(|overrider| overrider.apply("labels", object));
        self.annotations_overrider.iter().for_each(|overrider| overrider.apply("annotations", object));
        self.field_overrider.iter().try_for_each(|overrider| overrider.apply(object))?;
        let mut skipped = Vec::new();
        for Plaintext { path, operator, value } in &self.plaintext {
            if operator.apply(path, value, object).is_none() {
                if !patch::may_be_defaulted(path, object) {
                    return Err(path.clone());
                }
                skipped.push(path.as_str());
            }
        }
        Ok(skipped)
    }

    /// What the CRD asks.
    fn validate_schema(&self, validation: &mut Validation) {
        validation.since(Release::v1(12), !self.field_overrider.is_empty(), "fieldOverrider");
        validation.each("labelsOverrider", &self.labels_overrider, MapOverrider::validate_schema);
        validation.each("annotationsOverrider", &self.annotations_overrider, MapOverrider::validate_schema);
    }

    fn validate(&self, validation: &mut Validation) {
        self.validate_schema(validation);
        validation.each("imageOverrider", &self.image_overrider, ImageOverrider::validate);
        validation.each("labelsOverrider", &self.labels_overrider, MapOverrider::validate_labels);
        validation.each("annotationsOverrider", &self.annotations_overrider, MapOverrider::validate_annotations);
        validation.each("fieldOverrider", &self.field_overrider, FieldOverrider::validate);
    }
}
