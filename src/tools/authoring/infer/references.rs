//! Fields that name other objects, going by their names, their shapes and their descriptions.

use std::collections::BTreeMap;

use super::{
    place::{Read, SchemaPlace, Words, mentions},
    text::{Text, quoted},
};
use crate::{json::Path, tools::authoring::crd::Schema};

/// How a name, run together, or a description speaks of each kind.
pub(super) const KINDS: [(&str, &[&str]); 4] = [
    ("Secret", &["secret"]),
    ("ConfigMap", &["configmap"]),
    ("ServiceAccount", &["serviceaccount"]),
    ("PersistentVolumeClaim", &["pvc", "volumeclaim", "existingclaim"]),
];
const VOLUME_SOURCES: [&str; 6] = ["name", "secret", "configMap", "persistentVolumeClaim", "projected", "csi"];
/// Words that may follow the kind in the name of a reference, as in `secretKeyRef`.
const POINTERS: [&str; 7] = ["ref", "refs", "reference", "references", "selector", "name", "names"];
const BEFORE_POINTERS: [&str; 4] = ["key", "target", "env", "source"];
/// What a reference may have beside its `name`, besides fields that name keys.
const COMPANIONS: [&str; 20] = [
    "name",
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
/// What is kept in a Secret, and so says what a selector of a name and a key selects from.
const CREDENTIALS: [&str; 14] = [
    "password",
    "username",
    "user",
    "token",
    "credential",
    "credentials",
    "key",
    "cert",
    "certificate",
    "ca",
    "auth",
    "secret",
    "tls",
    "ssl",
];
/// How descriptions speak of an object that the operator makes.
const PRODUCED: [&str; 14] = [
    "automatically created",
    "automatically generated",
    "will be created",
    "to be created",
    "to create",
    "will create",
    "will be generated",
    "will be populated",
    "be written",
    "to write",
    "will be stored",
    "will be saved",
    "to be managed",
    "created by the",
];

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
        if let read @ [_, ..] = self.add_environment(place) {
            return Some(Read::Fields(read));
        }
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
                    ]) || mentions(
                        &place.description,
                        &["name", "contain", "kubernetes", "secret with", "secret holding"],
                    )
                }
                "ServiceAccount" => !mentions(&place.description, &["email", "google", "gcp", "iam", "json"]),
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
        let of_parts = ["key", "name"].map(|part| schema.property(part).description());
        let is_key_selector = is_plain && schema.has("key");
        let kind = kind_by_name(&place.name)
            .or_else(|| kind_by_description(&place.description).filter(|_| is_plain && !schema.has("kind")))
            .or_else(|| kind_by_description(&schema.property("name").description()))
            .or_else(|| is_key_selector.then(|| selected_from(place, &of_parts)).flatten());
        match kind {
            Some(kind) => {
                let is_plainly_a_name = is_plain || schema.has("key") && place.name.ends_with(&POINTERS);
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
        let doubt = if is_produced(place) {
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
}

/// The kind that a name such as `tlsSecretRef` or `configMapNames` ends in. A `secretKey` names only a key.
fn kind_by_name(name: &Words) -> Option<&'static str> {
    let is_pointer = name.ends_with(&POINTERS);
    let is_filler =
        |word: &&String| POINTERS.contains(&word.as_str()) || is_pointer && BEFORE_POINTERS.contains(&word.as_str());
    if name.0.ends_with(&["key".to_owned(), "name".to_owned()]) {
        return None;
    }
    let fillers = name.0.iter().rev().take_while(is_filler).count();
    kind_at_end(&name.0.get(..name.0.len() - fillers)?.concat())
}

fn kind_at_end(stem: &str) -> Option<&'static str> {
    let stem = stem.strip_suffix('s').unwrap_or(stem);
    KINDS.into_iter().find(|(_, endings)| endings.iter().any(|ending| stem.ends_with(ending))).map(|(kind, _)| kind)
}

/// The kind in a first sentence such as "The name of an existing Secret" or "A ConfigMap in the same namespace".
fn kind_by_description(description: &str) -> Option<&'static str> {
    let sentence = description.split(". ").next()?;
    if sentence.contains(" the secret name ") {
        return Some("Secret");
    }
    let leads = ["name of ", "names of ", "reference to ", "references to ", "references ", "refers to ", "list of "];
    let Some(after) = leads.iter().find_map(|lead| Some(sentence.split_once(lead)?.1)) else {
        let (before, _) =
            sentence.split_once(" in the same namespace").filter(|(before, _)| !before.contains("key"))?;
        return kind_at_end(&before.replace(' ', ""));
    };
    let words = after.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let words: Vec<_> = words
        .skip_while(|word| {
            ["a", "an", "the", "existing", "kubernetes", "k8s", "local", "tls", "persistent"].contains(word)
        })
        .take(4)
        .collect();
    (1..=2).find_map(|length| {
        let is_only_a_part = words.get(length).is_some_and(|next| {
            ["key", "store", "manager", "engine", "path", "field", "provider", "token", "or", "access"].contains(next)
        });
        let noun = words.get(..length)?.concat();
        kind_at_end(&noun).filter(|kind| !is_only_a_part && (length == 1 || *kind != "Secret"))
    })
}

/// What a selector of a name and a key selects from, if anything tells.
fn selected_from(place: &SchemaPlace<'_>, of_parts: &[String]) -> Option<&'static str> {
    let name = place.name.0.concat();
    let by_text = [&name].into_iter().chain(of_parts).chain([&place.description]).find_map(|text| {
        match (mentions(text, &["secret"]), mentions(text, &["configmap", "config map"])) {
            (true, false) => Some("Secret"),
            (false, true) => Some("ConfigMap"),
            _ => None,
        }
    });
    by_text.or(place.lies_within(&CREDENTIALS).then_some("Secret"))
}

/// The lines for a reference that says in a field of its own whether it is to a Secret or a ConfigMap.
fn typed(place: &SchemaPlace<'_>) -> Option<Vec<String>> {
    let is_core = |kind: &&str| ["Secret", "ConfigMap"].contains(kind);
    let (name, field) =
        ["kind", "type"].map(|name| (name, place.schema.property(name))).into_iter().find(|(name, field)| {
            let is_open_to_them =
                *name == "kind" && field.exists() && field.get("enum").is_none() && place.name.has(&["certificate"]);
            field.texts("enum").iter().any(is_core) || is_core(&field.text("default")) || is_open_to_them
        })?;
    let default = Some(field.text("default")).filter(is_core);
    let fallback = default.map(|kind| format!(", default: {kind}")).unwrap_or_default();
    let when = format!("item.?{name}.orValue('{}') in ['Secret', 'ConfigMap']", default.unwrap_or_default());
    Some(vec![format!("kind: {{path: item.{name}{fallback}}}"), format!("when: {}", quoted(when))])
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

/// "If it is not set, one will be created" describes an object that is read.
fn is_produced(place: &SchemaPlace<'_>) -> bool {
    let is_conditional = |sentence: &str| mentions(sentence, &["if ", "when ", "otherwise", "unless ", "by default"]);
    let descriptions = [place.description.clone(), place.schema.property("name").description()];
    // A template for a Secret is there to make one.
    place.name.0 == ["secret", "name"] && place.holder.has("secretTemplate")
        || place.name.starts_with(&["write", "output", "generated", "publish", "destination"])
        || descriptions
            .iter()
            .flat_map(|text| text.split(". "))
            .any(|sentence| mentions(sentence, &PRODUCED) && !is_conditional(sentence))
}
