//! Reading one policy, with all that its release of Karmada would refuse it for.

use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use serde_path_to_error::Segment;

use super::{
    selection::ResourceSelector,
    validation::{Objection, Validation},
};
use crate::{
    input::{Fault, Manifest},
    json::Path,
    karmada_alone::Release,
};

pub(crate) const POLICY_GROUP: &str = "policy.karmada.io";

/// Each key or value that does not decode costs one more pass over its policy.
const MOST_UNDECODED: usize = 20;

pub(crate) trait PolicySpec: DeserializeOwned {
    const KIND: &str;

    fn selectors(&self) -> &[ResourceSelector];

    fn validate(&self, validation: &mut Validation);
}

pub(crate) struct Policy<'a, Spec> {
    pub manifest: &'a Manifest,
    pub spec: Spec,
}

#[derive(Deserialize)]
struct Whole<Spec> {
    spec: Spec,
}

impl<'a, Spec: PolicySpec> Policy<'a, Spec> {
    /// Adds to `faults` what is wrong with it. What it gives in spite of those is not to be used.
    pub(super) fn read(manifest: &'a Manifest, release: Release, faults: &mut Vec<Fault>) -> Option<Self> {
        faults.extend(manifest.required_name().err());
        if manifest.gvk().version != "v1alpha1" {
            let cause = format_args!("apiVersion: Karmada serves only {POLICY_GROUP}/v1alpha1");
            faults.push(manifest.fault_at(&Path::dotted("apiVersion"), cause));
        }
        let policy = Self { manifest, spec: decode(manifest, faults)? };
        let mut validation = Validation::of_spec(release);
        validation.each("resourceSelectors", policy.spec.selectors(), |selector, validation| {
            let is_allowed = release < Release::v1(17) || selector.lies_within(policy.namespace());
            validation.require(is_allowed, "namespace", "a namespaced policy selects only in its own namespace");
        });
        policy.spec.validate(&mut validation);
        faults.extend(validation.objections.into_iter().map(|Objection { field, problem }| {
            let path = Path::dotted(&field);
            manifest.fault_at(&path, format_args!("{path}: {problem}"))
        }));
        Some(policy)
    }

    /// None for one that is for the whole cluster.
    pub fn namespace(&self) -> Option<&'a str> {
        (self.manifest.gvk().kind == Spec::KIND).then_some(&self.manifest.namespace)
    }
}

/// Goes on without each field that does not decode, so that one mistake does not hide the others.
fn decode<Spec: PolicySpec>(manifest: &Manifest, faults: &mut Vec<Fault>) -> Option<Spec> {
    let mut stored = manifest.without_nulls();
    let mut dropped: Vec<String> = Vec::new();
    while dropped.len() < MOST_UNDECODED {
        let error = match serde_path_to_error::deserialize(&stored.value) {
            Ok(Whole { spec }) => return Some(spec),
            Err(error) => error,
        };
        let pointer: String = error.path().iter().map(token).collect();
        // That a dropped field is now missing is no news.
        if !dropped.iter().any(|inner| inner.starts_with(&format!("{pointer}/"))) {
            faults.extend(stored.decode::<Whole<Spec>>().err());
        }
        let (parent, _) = pointer.rsplit_once('/')?;
        let Segment::Map { key } = error.path().iter().next_back()? else { return None };
        // Without `spec` or its selectors, what is left would be blamed for lacking them.
        if ["/spec", "/spec/resourceSelectors"].contains(&pointer.as_str()) {
            return None;
        }
        stored.value.pointer_mut(parent).and_then(Value::as_object_mut)?.remove(key)?;
        dropped.push(pointer);
    }
    None
}

fn token(segment: &Segment) -> String {
    format!(
        "/{}",
        match segment {
            Segment::Seq { index } => index.to_string(),
            other => other.to_string().replace('~', "~0").replace('/', "~1"),
        }
    )
}
