//! The profile format. The comments on its fields are the descriptions in `dragoman profile schema`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::{
    cel::{Expression, Variable},
    operand::Operand,
    paths::{OnePath, Paths, StatusPaths},
    shorthand::{FromScalar, OneOrMany, Short},
};
use crate::Operation;

/// How Dragoman answers for one custom kind.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase", expecting = "a profile")]
pub(crate) struct Profile {
    #[serde(rename = "apiVersion")]
    _api_version: FormatVersion,
    #[serde(rename = "kind")]
    _kind: ProfileKind,
    pub target: Target,
    /// Adds to whatever answers for the target, and does not replace it.
    #[serde(default)]
    pub extend: bool,
    /// Named CEL, which any expression can use as `variables.NAME`.
    #[serde(default)]
    pub variables: Vec<Variable>,
    /// How many replicas the object has.
    pub replicas: Option<Short<Count>>,
    /// Pod templates. They give dependencies, and the largest gives a replica's requirements.
    #[serde(default)]
    pub pod_template: Paths,
    /// Like podTemplate, for pod specs with no template around them.
    #[serde(default)]
    pub pod_spec: OneOrMany<Short<PodSpec>>,
    /// Containers that the operator adds to the pod.
    #[serde(default)]
    pub containers: Paths,
    /// Claim templates. The volumes that they replace are no dependencies.
    #[serde(default)]
    pub claim_templates: Paths,
    /// The parts of an object that is placed whole.
    #[serde(default)]
    pub components: Vec<Part>,
    /// Other objects that must follow this one.
    #[serde(default, deserialize_with = "null_as_empty")]
    #[schemars(with = "Option<Vec<Reference>>")]
    pub references: Vec<Reference>,
    /// CEL that is true of the template's status once no replica of an earlier spec is left. Until then, what earlier
    /// specs named follows too.
    pub rolled_out: Option<Expression>,
    /// Versions for references that give only a group, by Kind.group.
    #[serde(default)]
    pub api_versions: BTreeMap<String, String>,
    #[serde(default)]
    pub status: StatusFields,
    /// CEL that is true of a healthy object. The default is `ready`.
    #[serde(default)]
    pub healthy: OneOrMany<Expression>,
    /// CEL that is true of an object that is stopped on purpose, and so healthy. The default is `spec.suspend`.
    pub held: Option<Expression>,
    /// CEL that is true if an earlier release still serves, which keeps the object healthy while it reconciles.
    pub last_good: Option<Expression>,
    /// Fields whose value in a member is kept.
    #[serde(default)]
    pub retain: Vec<Short<Retained>>,
    /// Field managers in a member, whose writes are kept.
    #[serde(default)]
    pub retain_managers: OneOrMany<String>,
    /// Operations to leave to Karmada.
    #[serde(default)]
    pub skip: Vec<Operation>,
}

/// A list whose entries are all commented out is null.
fn null_as_empty<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Vec<Reference>, D::Error> {
    Ok(Option::deserialize(deserializer)?.unwrap_or_default())
}

#[derive(Debug, Deserialize, JsonSchema)]
pub(crate) enum FormatVersion {
    #[serde(rename = "dragoman/v1alpha1")]
    V1Alpha1,
}

#[derive(Debug, Deserialize, JsonSchema)]
enum ProfileKind {
    Profile,
}

/// The kind that the profile answers for.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a group and a kind")]
pub(crate) struct Target {
    /// Its API group, or several.
    pub group: OneOrMany<String>,
    /// Its kind, or several.
    pub kind: OneOrMany<String>,
    /// Every version, unless some are named.
    #[serde(default)]
    pub versions: OneOrMany<String>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Count {
    /// The field that holds the count.
    pub path: Option<OnePath>,
    /// CEL that gives the count, where the field alone does not.
    pub expr: Option<Expression>,
    /// The count where there is no value.
    pub default: Option<u32>,
    /// The count is that of all components together, and the largest gives the requirements.
    pub total: bool,
    /// Karmada may divide the count, and each member's share is written to `path`.
    pub divisible: bool,
    /// The share is written only over a whole number: an unset field means no limit.
    pub only_if_set: bool,
    /// One replica is all the components together, and their needs add up.
    pub group: bool,
    /// At 0 a replica needs nothing, so that Karmada leaves the object in its members.
    pub stays_at_zero: bool,
    /// Fields that are stated against the whole count, each with CEL that gives its `value` for a `share` of `replicas`.
    pub revise: BTreeMap<OnePath, Expression>,
}

impl FromScalar for Count {
    fn from_scalar(scalar: Value) -> Result<Self, String> {
        let default = scalar
            .as_u64()
            .and_then(|count| count.try_into().ok())
            .ok_or("expected a count, or a map such as {path: spec.replicas}")?;
        Ok(Self { default: Some(default), ..Self::default() })
    }
}

/// Where pod specs are, or CEL that builds one.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PodSpec {
    pub path: Paths,
    /// For an operator that gathers a pod's fields from several places.
    pub expr: Option<Expression>,
}

impl FromScalar for PodSpec {
    fn from_scalar(scalar: Value) -> Result<Self, String> {
        Ok(Self { path: Paths::deserialize(scalar).map_err(|error| error.to_string())?, expr: None })
    }
}

/// One component, or one for each entry of a list or map.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "a component")]
pub(crate) struct Part {
    /// Makes a component of each value found here, as `item`, under its `key`.
    pub each: Paths,
    /// Like each, but makes the component even where the field is absent.
    pub at: Paths,
    /// CEL that must be true for the component to exist.
    pub when: Option<Expression>,
    /// The default is `item.name`, else `key`.
    pub name: Option<Short<Operand>>,
    /// The default is 1.
    pub replicas: Option<Short<Operand>>,
    pub pod_template: Paths,
    pub pod_spec: OneOrMany<Short<PodSpec>>,
    pub containers: Paths,
    /// The name of the operator's own container. If the pod has it, `resources` and `requests` override its amounts.
    pub container: Option<Short<Operand>>,
    /// The `requests` and `limits` of a container that the operator adds.
    pub resources: Option<Short<Operand>>,
    /// The requests of such a container, one by one.
    pub requests: BTreeMap<String, Short<Operand>>,
}

/// A reference to other objects. `item` is the object that holds the field at `path`, and `value` is that field.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "a reference with a path and a kind")]
pub(crate) struct Reference {
    /// Where the name is.
    pub path: Paths,
    /// What lies at `path` in place of a name. All that it refers to follows, and it adds no requirements.
    #[serde(rename = "as")]
    pub shape: Option<Shape>,
    /// The name or a list of names, where the field at `path` is not just that, or there is no such field.
    pub name: Option<Short<Operand>>,
    /// Instead of a name: a label selector, or a map of labels.
    pub label_selector: Option<Short<Operand>>,
    pub kind: Option<Short<Operand>>,
    /// Not needed for kinds of the core group. Its `expr` and `default` give way to the user's own setting.
    pub api_version: Option<Short<Operand>>,
    /// Instead of apiVersion, where the object names no version.
    pub group: Option<Short<Operand>>,
    /// The default is the `namespace` beside a `name`. A reference into another one is not followed.
    pub namespace: Option<Short<Operand>>,
    /// CEL that must be true for the reference to count.
    pub when: Option<Expression>,
}

/// A part of a pod, or a list of such parts.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
pub(crate) enum Shape {
    PodSpec,
    Container,
    Volume,
}

/// How the members' statuses add up. Paths start inside `status`.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "a map such as {sum: [replicas]}")]
pub(crate) struct StatusFields {
    /// Counts of 32 bits, and maps of them. Their sum stops at 2147483647.
    pub count: Paths,
    /// Other numbers, quantities, and maps of them.
    pub sum: Paths,
    /// The largest number, or the longest duration.
    pub max: Paths,
    /// The smallest number, or the shortest duration.
    pub min: Paths,
    pub earliest: Paths,
    pub latest: Paths,
    /// The latest time, once every member has one.
    pub completed: Paths,
    /// Left out unless all reporting members agree.
    pub same: Paths,
    /// Lists without repeats, and maps.
    pub union: Paths,
    /// Each field's values, from worst to best.
    pub worst: BTreeMap<OnePath, Vec<Value>>,
    /// For fields in `worst`, the value of a member that has none.
    pub silent: BTreeMap<OnePath, Value>,
    /// While there is only one member, the fields that have no rule are copied from it. The default is true.
    pub lone: Option<bool>,
    /// The one member whose status the template shows, however many there are.
    pub from: Option<Short<Source>>,
    /// CEL that gives a field of each member's status from that member's own object, before any other key sees it.
    pub reflect: BTreeMap<OnePath, Expression>,
    /// CEL that gives a field. It sees the `members`, and as `status` what the other keys have made.
    pub expr: BTreeMap<OnePath, Expression>,
    /// Top-level fields taken from the member that decided another field.
    pub follow: BTreeMap<String, OnePath>,
    /// The fields that tell a list's items apart. The default is `name`.
    pub keys: BTreeMap<OnePath, OneOrMany<String>>,
    /// The lengths to which the schema limits lists.
    pub max_items: BTreeMap<StatusPaths, usize>,
    /// Values for fields that the schema requires, until members give their own.
    pub required: BTreeMap<StatusPaths, Value>,
    /// Where the conditions are, or false. The default is `conditions`.
    pub conditions: Switch<Paths>,
    /// Condition types for which one member's True decides, besides the usual ones.
    pub bad_when_true: Vec<String>,
    /// Condition types for which one member's False decides, whatever their names say.
    pub good_when_true: Vec<String>,
    /// Condition types that name a state. Those that are True come last, in this order.
    pub condition_order: Vec<String>,
    /// False where the kind does not keep it; `string` where it is one.
    pub observed_generation: Switch<GenerationType>,
    /// Bulky fields that Karmada need not keep for each member.
    pub omit: OneOrMany<StatusPaths>,
}

impl StatusFields {
    /// Whether the template's conditions can carry what `rolledOut` needs to remember.
    pub fn can_hold_a_record(&self) -> bool {
        self.conditions.is_on() && self.condition_order.is_empty() && self.observed_generation.is_on()
    }
}

/// `first` is the first member by name that has reported. That one also stands in for a `cluster` that has not.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Source {
    pub cluster: Option<String>,
}

impl FromScalar for Source {
    fn from_scalar(scalar: Value) -> Result<Self, String> {
        (scalar == "first").then_some(Self { cluster: None }).ok_or("expected `first`, or {cluster: NAME}".to_owned())
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) enum GenerationType {
    Integer,
    String,
}

/// `true`, `false`, or a setting that implies `true`.
#[derive(Debug, JsonSchema)]
#[schemars(untagged)]
pub(crate) enum Switch<T> {
    Plain(bool),
    Set(T),
}

impl<T> Switch<T> {
    pub fn is_on(&self) -> bool {
        !matches!(self, Self::Plain(false))
    }
}

impl<T> Default for Switch<T> {
    fn default() -> Self {
        Self::Plain(true)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Switch<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::Bool(on) => Ok(Self::Plain(on)),
            setting => T::deserialize(setting).map(Self::Set).map_err(serde::de::Error::custom),
        }
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Retained {
    pub path: Paths,
    /// Keeps the member's value only where the template has none. `true` means `default`.
    pub unless_set: Option<Switch<Unset>>,
    /// Also removes the template's value where the member has none, as a field that cannot change needs.
    #[serde(default)]
    pub exactly: bool,
    /// The fields that tell apart the items under a wildcard. The default is `name`.
    #[serde(default)]
    pub key: OneOrMany<String>,
    /// CEL that must be true of the template. `observed` is the member's object, `value` its field at the path, and
    /// `item` the template's entry at the last wildcard or pick.
    pub when: Option<Expression>,
}

/// What the member's value is, which settles its fate where nobody knows who wrote it.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Unset {
    /// The member's operator filled it in, so it stays.
    Default,
    /// Someone chose it, as a suspension, so it goes.
    Decision,
}

impl FromScalar for Retained {
    fn from_scalar(scalar: Value) -> Result<Self, String> {
        Ok(Self {
            path: Paths::deserialize(scalar).map_err(|error| error.to_string())?,
            unless_set: None,
            exactly: false,
            key: OneOrMany::default(),
            when: None,
        })
    }
}
