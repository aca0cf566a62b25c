//! What the examples' fields name: objects that follow them, or that their operator makes.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{
    clues::KINDS,
    examples::{Example, WORKLOADS, gvk, identity, owners},
    place::{Words, stands_for},
    references::{IS_SPECIFIED, References},
    text::{literal, quoted},
};
use crate::{
    Dependencies, Field,
    gvk::Gvk,
    json::{Path, Step},
    rules::dependencies::Target,
};

const IS_OWNED: &str = "The objects own what these name, so their operator makes it in each member.";
const IS_NO_NAME: &str = "The objects have something else here than the name of an object.";
/// The shared rules read the references within these, and any other name there is the pod's own.
const POD_FIELDS: [&str; 7] = ["containers", "initContainers", "volumes", "volumeMounts", "env", "envFrom", "metadata"];
/// An object acts on what these name, or is a part of it. That has a placement of its own.
const PLACED_APART: [&str; 8] = ["target", "targets", "resources", "parent", "parents", "owner", "cluster", "gateway"];
/// Fields that only point, so that the one around them says at what.
const POINTING: [&str; 3] = ["name", "ref", "from"];
/// A copy of such an object arrives without its status, and would be carried out again.
const ACTIONS: [&str; 7] = ["backup", "restore", "snapshot", "job", "run", "migration", "request"];

/// A field that names an object, with the other lines of a reference to that.
type Entry = (Path, Vec<String>);

#[derive(Default)]
struct Naming {
    owned: BTreeSet<Entry>,
    /// It lies beside the example, which may be by chance.
    present: BTreeSet<Entry>,
    /// The example's pods use it, or the field has the form of a reference to it.
    meant: BTreeSet<Entry>,
}

impl Naming {
    fn add(&mut self, example: &Example<'_>, references: &References) {
        let mut used = Dependencies::default();
        for sort in example.sorts.iter().chain(&example.daemons) {
            // A pod that cannot be read is evidence of nothing.
            let _ = Field::reading(sort.spec, |pod| used.add_pod(pod));
        }
        for text in Mention::all(example) {
            let is_named = |object: &&&Value| object["metadata"]["name"] == text.value;
            let reference = |kind, version| text.reference(kind, version, references.has_a_kind_beside(&text.path));
            let entry = |kind: &str| (text.path.clone(), vec![format!("kind: {kind}")]);
            // Operators name what they make after the object, and any field may hold that name.
            let is_telling = example.name() != text.value && !Words::of_field(&text.path).ends_with(&["type", "mode"]);
            for (kind, _) in KINDS {
                let is_it = |object: &&Value| is_named(&object) && object["kind"] == kind;
                let is_used = used
                    .followed
                    .iter()
                    .any(|it| it.kind == kind && matches!(&it.target, Target::Name(name) if name == text.value));
                let is_present = example.beside.iter().any(is_it);
                if example.owned.iter().any(is_it) {
                    self.owned.insert(entry(kind));
                } else if is_telling && is_used {
                    self.present.insert(entry(kind));
                    self.meant.insert(entry(kind));
                } else if is_present {
                    self.present.insert(entry(kind));
                    self.meant.extend((is_telling && text.may_name(kind)).then(|| reference(kind, None)));
                }
            }
            let others = example.beside.iter().filter(is_named).filter(|other| is_a_setting(other, example));
            for other in others.filter(|_| !text.lies_within(&PLACED_APART)) {
                let kind = other["kind"].as_str().unwrap_or_default();
                self.meant.extend(text.speaks_of(gvk(other)).then(|| reference(kind, other["apiVersion"].as_str())));
            }
        }
    }
}

/// Whether it is a Service or of a custom kind, and neither made by an operator nor something that runs or acts.
fn is_a_setting(object: &Value, example: &Example<'_>) -> bool {
    let group = gvk(object).group;
    let mut workloads = example.beside.iter().filter(|other| WORKLOADS.contains(&gvk(other).kind));
    (group.contains('.') && !group.ends_with(".k8s.io") || gvk(object).is("", "Service"))
        && !Words::of(gvk(object).kind).ends_with(&ACTIONS)
        && owners(object).next().is_none()
        && ["replicas", "instances", "image", "resources", "storage"]
            .iter()
            .all(|field| object["spec"][field].is_null())
        && !workloads.any(|workload| owners(workload).any(|owner| owner == identity(object)))
}

/// A string in an example's spec.
struct Mention<'a> {
    path: Path,
    value: &'a str,
    /// The object that has the field, if that is its `name`.
    holder: &'a Value,
}

impl<'a> Mention<'a> {
    fn all(example: &Example<'a>) -> Vec<Self> {
        let texts = example.fields.iter().flat_map(|(path, field)| {
            let is_name = path.split_key().is_some_and(|(_, key)| key == "name");
            let plain = field.as_str().filter(|_| !is_name).map(|value| Self {
                path: path.clone(),
                value,
                holder: &Value::Null,
            });
            plain.or(field["name"].as_str().map(|value| Self { path: path.join("name"), value, holder: field }))
        });
        texts.collect()
    }

    fn keys(&self) -> impl DoubleEndedIterator<Item = Words> {
        self.path.steps().iter().filter_map(Step::key).map(Words::of)
    }

    fn lies_within(&self, words: &[&str]) -> bool {
        self.keys().any(|key| key.has(words))
    }

    fn stated_kind(&self) -> Option<&'a str> {
        self.holder["kind"].as_str()
    }

    /// Whether it is called a reference, or is the name in an object that does no more than point to one of this kind.
    fn may_name(&self, kind: &str) -> bool {
        let is_bare = self
            .holder
            .as_object()
            .is_some_and(|fields| fields.keys().all(|key| ["name", "namespace", "key"].contains(&key.as_str())));
        let is_called_so = Words::of_field(&self.path).ends_with(&["ref", "reference"]);
        self.stated_kind().map_or(is_bare || is_called_so, |stated| stated.eq_ignore_ascii_case(kind))
    }

    /// Whether it says that it names this kind, as `templateRef.name` says of a MetricTemplate.
    fn speaks_of(&self, Gvk { group, kind, .. }: Gvk<'_>) -> bool {
        let noun = Words::of(kind).0.pop().unwrap_or_default();
        let key = self.keys().rev().find(|key| !POINTING.iter().any(|word| key.0 == [*word]));
        let has_noun = key
            .is_some_and(|key| key.has(&[&noun, &format!("{noun}s"), &format!("{}ies", noun.trim_end_matches('y'))]));
        let is_of_its_group =
            self.holder["apiVersion"].as_str().is_none_or(|stated| Gvk::new(stated, kind).group == group);
        is_of_its_group && self.stated_kind().map_or(has_noun, |stated| stated == kind)
    }

    /// `is_typed` if the schema lets it state a kind.
    fn reference(&self, kind: &str, api_version: Option<&str>, is_typed: bool) -> Entry {
        let mut lines = vec![format!("kind: {}", quoted(kind))];
        lines.extend(api_version.map(|version| format!("apiVersion: {}", quoted(version))));
        // Only an example that states no kind shows which one is the default.
        let same_kind = match self.stated_kind() {
            Some(stated) => Some(format!("item.?kind.orValue('') == {}", literal(stated))),
            None => is_typed.then(|| format!("item.?kind.orValue({0}) == {0}", literal(kind))),
        };
        // Two groups may have a kind of the same name.
        let same_group = self.holder["apiVersion"]
            .as_str()
            .map(|stated| format!("item.?apiVersion.orValue({0}) == {0}", literal(stated)));
        let when: Vec<_> = same_kind.into_iter().chain(same_group).collect();
        lines.extend((!when.is_empty()).then(|| format!("when: {}", quoted(when.join(" && ")))));
        (self.path.clone(), lines)
    }
}

impl References {
    pub fn learn(&mut self, examples: &[Example<'_>]) {
        let mut naming = Naming::default();
        for example in examples {
            naming.add(example, self);
            let urls = Mention::all(example).into_iter().filter(|text| text.value.starts_with("pvc://"));
            urls.for_each(|text| self.add_claim_url(text.path));
        }

        // A description may speak of a kind, where the field holds more than a name.
        let is_a_name =
            |text: &str| text.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || "-./".contains(c));
        let odd = examples.iter().flat_map(Mention::all).filter(|text| !is_a_name(text.value));
        let odd: Vec<_> = odd
            .flat_map(|text| KINDS.map(|(kind, _)| ((text.path.clone(), vec![format!("kind: {kind}")]), IS_NO_NAME)))
            .collect();
        // A field may name the operator's own object in one example, and its user's in another.
        let owned = naming.owned.difference(&naming.present).map(|entry| (entry.clone(), IS_OWNED));
        for ((path, lines), doubt) in owned.chain(odd) {
            if let Some(paths) = self.sure.get_mut(&lines).filter(|paths| paths.contains(&path)) {
                paths.retain(|other| *other != path);
                self.unsure.entry(doubt).or_default().push((path, lines));
            }
        }
        for found in naming.present.union(&naming.meant).cloned() {
            let doubt = self.unsure.iter().find(|(_, entries)| entries.contains(&found)).map(|(doubt, _)| *doubt);
            // What is made lies beside the object too, and may have no owner.
            if doubt == Some(IS_SPECIFIED) {
                continue;
            }
            if doubt.is_some() || naming.meant.contains(&found) && !self.covers(&found.0) && !self.is_resolved(&found.0)
            {
                for path in self.alike(found.0) {
                    self.unsure.values_mut().for_each(|entries| entries.retain(|(other, _)| *other != path));
                    self.of_other_kinds.retain(|other| *other != path);
                    let paths = self.learnt.entry(found.1.clone()).or_default();
                    paths.extend(Some(path).filter(|path| !paths.contains(path)));
                }
            }
        }
    }

    fn has_a_kind_beside(&self, field: &Path) -> bool {
        let kind = field.split_key().filter(|(_, key)| *key == "name").map(|(holder, _)| holder.join("kind"));
        kind.is_some_and(|kind| self.described.keys().chain(&self.choices).any(|path| stands_for(path, &kind)))
    }

    /// Whether it is the `role` or `roleName` that an operator fills in from a `roleRef`, and so names something outside.
    fn is_resolved(&self, field: &Path) -> bool {
        field.split_key().is_some_and(|(holder, name)| {
            let reference = holder.join(&format!("{}Ref", name.trim_end_matches("Name")));
            self.described.keys().any(|path| path.steps().starts_with(reference.steps()))
        })
    }

    /// The field, and those that the schema names and describes in the same words or as its plural.
    fn alike(&self, field: Path) -> Vec<Path> {
        let noun = |path: &Path| {
            path.steps().iter().rev().filter_map(Step::key).find(|key| !POINTING.contains(key)).map(str::to_owned)
        };
        let description = self.described.get(&field).filter(|description| !description.is_empty());
        let plural = field.split_key().map(|(holder, name)| holder.join(&format!("{name}s")).then(Step::Every));
        let others = self.described.iter().filter(|(path, other)| {
            **path != field
                && (noun(path) == noun(&field) && description == Some(other) || plural.as_ref() == Some(path))
        });
        others.map(|(path, _)| path.clone()).filter(|path| !self.covers(path)).chain([field.clone()]).collect()
    }

    /// Whether the field is a reference already, can be none, or lies within a pod.
    fn covers(&self, field: &Path) -> bool {
        let keys: Vec<_> = field.steps().iter().filter_map(Step::key).collect();
        let is_of_a_pod =
            keys.ends_with(&["spec", "serviceAccountName"]) || keys.ends_with(&["spec", "imagePullSecrets", "name"]);
        keys.iter().any(|key| POD_FIELDS.contains(key))
            || is_of_a_pod && keys.iter().filter(|key| **key == "spec").count() > 1
            || self.sure.values().flatten().chain(&self.choices).any(|path| stands_for(path, field))
    }
}
