//! Fields that name other objects, going by their names, their shapes and their descriptions.

use std::collections::BTreeMap;

use super::{
    clues::{KINDS, POINTERS, is_produced, is_specified, kind_by_description, kind_by_name, selected_from},
    place::{Read, SchemaPlace, Words, holder_of, mentions},
    text::{Text, literal, quoted},
};
use crate::{json::Path, tools::authoring::crd::Schema};

const VOLUME_SOURCES: [&str; 6] = ["name", "secret", "configMap", "persistentVolumeClaim", "projected", "csi"];
/// What a reference may have beside its `name`, besides fields that name keys.
const COMPANIONS: [&str; 21] = [
    "name",
    "selector",
    "namespace",
    "optional",
    "items",
    "defaultMode",
    "kind",
    "apiVersion",
    "apiGroup",
    "group",
    "uid",
    "resourceVersion",
    "fieldPath",
    "audiences",
    "path",
    "mountPath",
    "subPath",
    "file",
    "fileName",
    "readOnly",
    "type",
];
pub(super) const IS_SPECIFIED: &str = "The spec says what these are to be like, so the operator makes them.";
const IS_PRODUCED: &str = "By the schema, the object produces these, and then they must not follow it.";

#[derive(Default)]
pub(super) struct References {
    /// The paths of each entry, under the entry's other lines.
    pub sure: BTreeMap<Vec<String>, Vec<Path>>,
    /// The same of entries that only the examples have shown.
    pub learnt: BTreeMap<Vec<String>, Vec<Path>>,
    /// Each entry's path and other lines, under the reason to doubt it.
    pub unsure: BTreeMap<&'static str, Vec<(Path, Vec<String>)>>,
    /// Names of objects of kinds that the schema does not tell.
    pub of_other_kinds: Vec<Path>,
    /// Fields that hold one of a few words, which may be an object's name by chance.
    pub choices: Vec<Path>,
    /// The description of each field that could hold a name.
    pub described: BTreeMap<Path, String>,
}

impl References {
    /// Records the field if it is a reference, or a part of a pod that holds some.
    pub fn add(&mut self, place: &SchemaPlace<'_>) -> Option<Read> {
        let schema = place.schema;
        if is_volume(place) {
            self.add_part("Volume", place.path.clone());
            // Any other than Kubernetes' own may have further sources.
            let is_kubernetes = schema.has("projected") && !schema.is_opaque();
            return Some(if is_kubernetes { Read::Whole } else { Read::Fields(&VOLUME_SOURCES) });
        }
        // A schema may spell out no more of a container's variable than its name and its value.
        if schema.is_open() && schema.has("value") && place.name.ends_with(&["env", "envs"]) {
            for (kind, source) in [("Secret", "secretKeyRef"), ("ConfigMap", "configMapKeyRef")] {
                let path = place.path.join("valueFrom").join(source).join("name");
                self.sure.entry(vec![format!("kind: {kind}")]).or_default().push(path);
            }
            return Some(Read::Whole);
        }
        if let read @ [_, ..] = self.add_environment(place) {
            return Some(Read::Fields(read));
        }
        self.choices.extend(schema.get("enum").map(|_| place.path.clone()));
        if schema.is("string") && schema.get("enum").is_none() && schema.get("format").is_none() {
            self.add_text(place);
            return Some(Read::Whole);
        }
        // A `name` beside a `secretRef` names the entry, and not the Secret.
        let holds_one = place.fields().any(|(_, field)| kind_by_name(&field.name).is_some());
        let has_name = schema.property("name").is("string") && schema.property("name").get("enum").is_none();
        (has_name && !holds_one).then(|| self.add_object(place))
    }

    /// Records the object if it has a container's environment, and gives the fields that this accounts for.
    pub fn add_environment(&mut self, place: &SchemaPlace<'_>) -> &'static [&'static str] {
        let schema = place.schema;
        let is_unspelt = schema.is_opaque() && place.name.ends_with(&["containers", "sidecars"]);
        if is_unspelt || (schema.has("env") || schema.has("envFrom")) && has_a_containers_environment(schema) {
            self.add_part("Container", place.path.clone());
            return &["env", "envFrom"];
        }
        &[]
    }

    pub fn add_part(&mut self, shape: &str, path: Path) {
        self.sure.entry(vec![format!("as: {shape}")]).or_default().push(path);
    }

    /// A URL such as `pvc://weights/llama` names a claim.
    pub fn add_claim_url(&mut self, path: Path) {
        let lines = [
            "kind: PersistentVolumeClaim",
            "when: value.startsWith('pvc://')",
            "name: {expr: \"value.split('/')[2]\"}",
        ];
        let paths = self.sure.entry(lines.map(str::to_owned).into()).or_default();
        paths.extend(Some(path).filter(|path| !paths.contains(path)));
    }

    fn add_text(&mut self, place: &SchemaPlace<'_>) {
        self.described.insert(place.path.clone(), place.description.clone());
        if place.description.contains("pvc://") {
            return self.add_claim_url(place.path.clone());
        }
        let is_claim_name = place.name.0 == ["claim", "name"]
            && (place.lies_within(&["volume", "volumes", "pvc", "storage", "persistence"])
                || mentions(&place.description, &["volume", "pvc"]));
        let is_part_of_a_reference =
            place.name.ends_with(&["key", "keys", "namespace", "path", "file", "prefix", "kind", "type"])
                || place.name.0 == ["name"];
        let described = kind_by_description(&place.description).filter(|_| !is_part_of_a_reference);
        let is_among_secrets = Words::of_field(&holder_of(&place.path)).0 == ["secrets"] && !is_part_of_a_reference;
        let described = described.or(is_among_secrets.then_some("Secret"));
        let Some(kind) = kind_by_name(&place.name).or(is_claim_name.then_some("PersistentVolumeClaim")).or(described)
        else {
            return;
        };
        // A bare `clientSecret` is as likely to be the secret itself, and a `serviceAccount` a cloud's.
        let is_plainly_a_name = described.is_some()
            || place.name.ends_with(&POINTERS)
            || match kind {
                "Secret" => {
                    place.name.has(&[
                        "secrets",
                        "existing",
                        "pull",
                        "push",
                        "tls",
                        "ssl",
                        "ca",
                        "cert",
                        "credential",
                        "credentials",
                        "env",
                        "config",
                    ]) || mentions(
                        &place.description,
                        &["name", "contain", "kubernetes", "secret with", "secret where", "secret holding"],
                    )
                }
                // Pods run as one account, so a list of them says who may call.
                "ServiceAccount" => {
                    !place.name.ends_with(&["accounts"])
                        && (mentions(&place.description, &["annotat", "kubernetes service"])
                            || !mentions(&place.description, &["email", "google", "gcp", "iam", "json"]))
                }
                _ => true,
            };
        let mut lines = vec![format!("kind: {kind}")];
        lines.extend(namespace_beside(place).map(|field| format!("namespace: {{path: {}}}", quoted(field))));
        self.record(place, place.path.clone(), lines, is_plainly_a_name);
    }

    fn add_object(&mut self, place: &SchemaPlace<'_>) -> Read {
        let (schema, path) = (place.schema, place.path.join("name"));
        self.described.insert(path.clone(), schema.description() + &schema.property("name").description());
        let is_companion = |name: &str| {
            COMPANIONS.iter().any(|usual| usual.eq_ignore_ascii_case(name))
                || Words::of(name).ends_with(&["key", "keys"])
        };
        let is_plain = schema.properties().all(|(name, _)| is_companion(name));
        if let Some(lines) = typed(place) {
            self.record(place, path, lines, true);
            return Read::Whole;
        }
        if let entries @ [_, ..] = typed_in_other_letters(schema).as_slice() {
            entries.iter().for_each(|lines| self.record(place, path.clone(), lines.clone(), true));
            return Read::Whole;
        }
        let of_parts = ["key", "name"].map(|part| schema.property(part).description());
        let is_key_selector =
            schema.has("key") && (is_plain || KINDS.iter().any(|(_, nouns)| mentions(&place.name.0.concat(), nouns)));
        let by_its_name = kind_by_description(&schema.property("name").description());
        let kind = kind_by_name(&place.name)
            .or_else(|| kind_by_description(&place.description).filter(|_| is_plain && !schema.has("kind")))
            .or(by_its_name)
            .or_else(|| is_key_selector.then(|| selected_from(place, &of_parts)).flatten());
        match kind {
            Some(kind) => {
                let is_plainly_a_name = is_plain
                    || is_key_selector
                    // Kubernetes calls a pod's volume a claim too.
                    || by_its_name == Some(kind) && kind != "PersistentVolumeClaim"
                    || schema.has("key") && place.name.ends_with(&POINTERS);
                self.record(place, path, vec![format!("kind: {kind}")], is_plainly_a_name);
            }
            None if is_key_selector => self.record(place, path, vec!["kind: Secret".to_owned()], false),
            None if schema.has("kind") && schema.has("apiVersion") => {
                let lines = ["kind", "apiVersion"].map(|name| format!("{name}: {{path: item.{name}}}")).into();
                self.unsure
                    .entry("These name objects of other kinds, which may have a placement of their own.")
                    .or_default()
                    .push((path, lines));
            }
            None if schema.has("kind") || place.name.ends_with(&["ref", "refs"]) => self.of_other_kinds.push(path),
            None => {}
        }
        Read::Fields(&["name"])
    }

    fn record(&mut self, place: &SchemaPlace<'_>, path: Path, lines: Vec<String>, is_plainly_a_name: bool) {
        // Within a secret store's settings, a `secretName` is one of that store's.
        let is_of_a_store = mentions(
            &place.path.split_key().map_or(place.path.clone(), |(holder, _)| holder).to_string(),
            &["vault", "secretmanager", "secretsmanager"],
        ) && !place.schema.has("key")
            && !place.lies_within(&["ref", "auth", "tls", "ca", "pull"])
            && place.name.0 != ["service", "account", "name"]
            && !mentions(&place.description, &["kubernetes", "k8s", "namespace"]);
        // A flag says which objects the operator makes.
        let flag = place.schema.property("create");
        if flag.is("boolean") && !lines.iter().any(|line| line.starts_with("when:")) {
            let when = format!("when: \"!item.?create.orValue({})\"", flag.get("default") == Some(&true.into()));
            return self.sure.entry([lines, vec![when]].concat()).or_default().push(path);
        }
        let doubt = if is_specified(place) {
            IS_SPECIFIED
        } else if is_produced(place) {
            IS_PRODUCED
        } else if !is_plainly_a_name || is_of_a_store {
            "These may not be the names of objects in the cluster."
        } else {
            return self.sure.entry(lines).or_default().push(path);
        };
        self.unsure.entry(doubt).or_default().push((path, lines));
    }

    pub fn write(&self, text: &mut Text) {
        let sections = [
            (&self.sure, "By their names and descriptions in the schema, these name objects that must follow."),
            (&self.learnt, "These name objects that the examples use, and do not own."),
        ];
        let entries = |section: &BTreeMap<_, Vec<Path>>| section.values().any(|paths| !paths.is_empty());
        if sections.iter().any(|(section, _)| entries(section))
            || self.unsure.values().any(|entries| !entries.is_empty())
        {
            text.line("references:");
        }
        for (section, basis) in sections.into_iter().filter(|(section, _)| entries(section)) {
            text.indented_comment("  ", basis);
            for (lines, paths) in section.iter().filter(|(_, paths)| !paths.is_empty()) {
                text.line(format_args!("  - {}", lines.join("\n    ")));
                text.list("    path", paths);
            }
        }
        for (doubt, entries) in self.unsure.iter().filter(|(_, entries)| !entries.is_empty()) {
            text.indented_comment("  ", doubt);
            for (path, lines) in entries {
                text.line(format_args!("  # - {{path: {}, {}}}", quoted(path), lines.join(", ")));
            }
        }
        if !self.of_other_kinds.is_empty() {
            let paths: Vec<_> = self.of_other_kinds.iter().map(quoted).collect();
            text.comment(&format!("The schema does not tell what kinds are named by {}.", paths.join(", ")));
        }
    }
}

/// Whether the shared rules can read it as a container.
pub(super) fn reads_as_container(schema: Schema<'_>) -> bool {
    schema.is_opaque() || schema.has("image") && has_a_containers_environment(schema)
}

fn has_a_containers_environment(schema: Schema<'_>) -> bool {
    [("env", "name"), ("envFrom", "secretRef")].into_iter().all(|(name, usual)| {
        let list = schema.property(name);
        !list.exists()
            || list.is("array")
                && (list.entry().is_opaque() || list.entry().has(usual) && !list.entry().has("secretKeyRef"))
    })
}

fn is_volume(place: &SchemaPlace<'_>) -> bool {
    let has =
        |source: &str, name: &str| place.schema.property(source).has(name) || place.schema.property(source).is_opaque();
    has("secret", "secretName") && has("configMap", "name") && has("persistentVolumeClaim", "claimName")
        || place.schema.is_opaque() && place.name.ends_with(&["volumes"]) && place.path.split_key().is_none()
        || place.schema.is_opaque() && place.name.0 == ["volume", "source"]
}

/// The lines for a reference that says in a field of its own whether it is to a Secret or a ConfigMap.
fn typed(place: &SchemaPlace<'_>) -> Option<Vec<String>> {
    let is_core = |kind: &&str| ["Secret", "ConfigMap"].contains(kind);
    let (name, field) =
        ["kind", "type"].map(|name| (name, place.schema.property(name))).into_iter().find(|(name, field)| {
            let speaks_of_them = place.name.has(&["certificate"])
                || kind_by_description(&place.description).as_ref().is_some_and(is_core);
            let is_open_to_them = *name == "kind" && field.exists() && field.get("enum").is_none() && speaks_of_them;
            field.texts("enum").iter().any(is_core) || is_core(&field.text("default")) || is_open_to_them
        })?;
    let default = Some(field.text("default")).filter(is_core);
    let fallback = default.map(|kind| format!(", default: {kind}")).unwrap_or_default();
    let when = format!("item.?{name}.orValue('{}') in ['Secret', 'ConfigMap']", default.unwrap_or_default());
    Some(vec![format!("kind: {{path: item.{name}{fallback}}}"), format!("when: {}", quoted(when))])
}

/// The same where the field's values are spelt like `configmap`, with an entry for each kind.
fn typed_in_other_letters(reference: Schema<'_>) -> Vec<Vec<String>> {
    let values = ["kind", "type"]
        .into_iter()
        .flat_map(|name| reference.property(name).texts("enum").into_iter().map(move |value| (name, value)));
    let entries = values.filter_map(|(name, value)| {
        let kind = ["Secret", "ConfigMap"].into_iter().find(|kind| kind.eq_ignore_ascii_case(value))?;
        let default = literal(reference.property(name).text("default"));
        let when = format!("item.?{name}.orValue({default}) == {}", literal(value));
        Some(vec![format!("kind: {kind}"), format!("when: {}", quoted(when))])
    });
    entries.collect()
}

/// The `secretNamespace` beside a `secretName`, or the `namespace` in an object that holds little else.
fn namespace_beside(place: &SchemaPlace<'_>) -> Option<Path> {
    let (_, name) = place.path.split_key()?;
    let own = format!("{}Namespace", name.strip_suffix("Name").unwrap_or(name));
    let is_small = place.holder.properties().count() <= 3 && place.path.steps().len() > 2;
    let field =
        [own.as_str()].into_iter().chain(is_small.then_some("namespace")).find(|field| place.holder.has(field))?;
    Some(Path::dotted("item").join(field))
}
