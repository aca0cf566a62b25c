//! Pods, claim templates and references, wherever they lie in a spec's schema.

use std::collections::BTreeMap;

use super::{
    schema::Schema,
    text::{Text, flow, quoted},
};
use crate::json::{Path, Step};

/// What the shared rules read of a pod spec, or what holds no reference.
const POD_FIELDS: [&str; 9] = [
    "containers",
    "initContainers",
    "ephemeralContainers",
    "volumes",
    "imagePullSecrets",
    "serviceAccountName",
    "serviceAccount",
    "resourceClaims",
    "affinity",
];

/// How descriptions speak of a Secret that the object writes.
const PRODUCED: [&str; 8] = [
    "automatically created",
    "will be created",
    "to be created",
    "will be populated",
    "will be written",
    "should be written",
    "to write",
    "will be stored",
];

/// Deeper than any real CRD, and within what a path can hold.
const MAX_DEPTH: usize = 40;

#[derive(Default)]
pub(super) struct Findings {
    pod_templates: Vec<Path>,
    /// Pod templates by their name alone.
    opaque_templates: Vec<Path>,
    pod_specs: Vec<Path>,
    containers: Vec<Path>,
    claim_templates: Vec<Path>,
    /// The paths to names, by kind.
    references: BTreeMap<&'static str, Vec<Path>>,
    /// The paths to names beside a `kind`, by that field's default.
    typed_references: BTreeMap<Option<&'static str>, Vec<Path>>,
    produced: Vec<Path>,
    /// References whose version and scope the schema does not tell.
    unresolved: Vec<Path>,
}

impl Findings {
    pub fn in_spec(spec: Schema<'_>) -> Self {
        let mut found = Self::default();
        found.visit(spec, &Path::dotted("spec"), "spec", "");
        found
    }

    pub fn has_pods(&self) -> bool {
        !(self.pod_templates.is_empty() && self.opaque_templates.is_empty() && self.pod_specs.is_empty())
    }

    pub fn has_claim_templates(&self) -> bool {
        !self.claim_templates.is_empty()
    }

    /// `name` and `description` are those of the nearest field, also for the items of a list.
    fn visit(&mut self, schema: Schema<'_>, path: &Path, name: &str, description: &str) {
        if path.steps().len() > MAX_DEPTH {
            return;
        }
        let lowercase = name.to_ascii_lowercase();
        if schema.entry().exists() {
            self.visit(schema.entry(), &path.then(Step::Every), name, description);
        } else if is_pod_spec(schema.property("spec")) {
            self.pod_templates.push(path.clone());
            self.visit_fields(schema.property("spec"), &path.join("spec"), &POD_FIELDS);
        } else if is_pod_spec(schema) {
            self.pod_specs.push(path.clone());
            self.visit_fields(schema, path, &POD_FIELDS);
        } else if (schema.is_opaque() || schema.property("spec").is_opaque())
            && (lowercase.contains("podtemplate") || name == "template" && description.contains("pod"))
        {
            self.opaque_templates.push(path.clone());
        } else if is_claim_template(schema, &lowercase) {
            self.claim_templates.push(path.clone());
        } else if schema.has("image") && schema.has("env") && schema.has("volumeMounts") {
            self.containers.push(path.clone());
            self.visit_fields(schema, path, &["env", "envFrom"]);
        } else if !self.reference(schema, path, &lowercase, description) {
            self.visit_fields(schema, path, &[]);
        }
    }

    fn visit_fields(&mut self, schema: Schema<'_>, path: &Path, except: &[&str]) {
        // An ephemeral volume's claim template holds no state, and metadata names only owners.
        for (name, field) in
            schema.properties().filter(|(name, _)| !except.contains(name) && !["ephemeral", "metadata"].contains(name))
        {
            self.visit(field, &path.join(name), name, &field.description());
        }
    }

    /// Records the field if it is a reference, and says whether it was.
    fn reference(&mut self, schema: Schema<'_>, path: &Path, name: &str, description: &str) -> bool {
        let has_name = schema.property("name").is("string");
        if has_name && schema.has("kind") {
            let kind = schema.property("kind");
            let core = |kind: &str| ["Secret", "ConfigMap"].into_iter().find(|core| *core == kind);
            if core(kind.text("default")).is_some()
                || kind.texts("enum").into_iter().any(|kind| core(kind).is_some())
                || name.contains("certificate")
            {
                self.typed_references.entry(core(kind.text("default"))).or_default().push(path.join("name"));
                return true;
            }
            if kind_by_name(name).is_none() {
                self.unresolved.push(path.clone());
                return true;
            }
        }

        // A name and a key select from a Secret, unless the schema speaks of a ConfigMap.
        let is_key_selector = has_name
            && schema.has("key")
            && schema.properties().all(|(name, _)| ["name", "key", "optional", "namespace"].contains(&name));
        let selected = if speaks_of(&(schema.property("key").description() + description), &["configmap", "config map"])
        {
            "ConfigMap"
        } else {
            "Secret"
        };
        let kind = kind_by_name(name).or(is_key_selector.then_some(selected));
        let name_path = match kind {
            // A bare `clientSecret` is as likely to be the secret itself.
            Some("Secret")
                if schema.is("string") && name.ends_with("secret") && !speaks_of(description, &["name", "contain"]) =>
            {
                return false;
            }
            Some(_) if schema.is("string") && schema.get("enum").is_none() => path.clone(),
            Some(_) if has_name => path.join("name"),
            _ => return false,
        };
        match kind {
            Some("Secret") if name.starts_with("write") || is_produced(description) => self.produced.push(name_path),
            _ => self.references.entry(kind.unwrap_or_default()).or_default().push(name_path),
        }
        true
    }

    pub fn write(&self, is_namespaced: bool, text: &mut Text) {
        text.gap();
        if !self.opaque_templates.is_empty() {
            text.comment(&format!(
                "GUESS: the CRD does not spell out {}, which may be no pod template.",
                flow(&self.opaque_templates)
            ));
        }
        text.list("podTemplate", &[self.pod_templates.as_slice(), &self.opaque_templates].concat());
        if !(self.pod_specs.is_empty() && self.containers.is_empty()) {
            text.comment("GUESS: these have the fields of a pod spec or of a container.");
        }
        text.list("podSpec", &self.pod_specs);
        text.list("containers", &self.containers);
        text.list("claimTemplates", &self.claim_templates);

        text.gap();
        if !is_namespaced {
            return text.comment("The kind is cluster-scoped, so it has no namespace whose objects could follow it.");
        }
        if !(self.references.is_empty() && self.typed_references.is_empty()) {
            text.comment("GUESS: references, going by names and descriptions. Remove any that the object produces.");
            text.line("references:");
        }
        for (kind, paths) in &self.references {
            text.line(format_args!("  - kind: {kind}"));
            text.list("    path", paths);
        }
        for (default, paths) in &self.typed_references {
            text.line(format_args!(
                "  - kind: {{path: item.kind{}}}",
                default.map(|kind| format!(", default: {kind}")).unwrap_or_default()
            ));
            text.line(format_args!(
                "    when: item.?kind.orValue('{}') in ['Secret', 'ConfigMap']",
                default.unwrap_or_default()
            ));
            text.list("    path", paths);
        }
        for (heading, paths) in [
            ("GUESS: the object produces these Secrets, so they do not follow it:", &self.produced),
            ("These name other objects. To make one follow, add it with its kind and apiVersion:", &self.unresolved),
        ] {
            if !paths.is_empty() {
                text.comment(heading);
                paths.iter().for_each(|path| text.comment(&format!("  {}", quoted(path))));
            }
        }
    }
}

fn is_pod_spec(schema: Schema<'_>) -> bool {
    let containers = schema.property("containers");
    let pull_secrets_fit = !schema.property("imagePullSecrets").entry().is("string");
    containers.is("array") && (containers.entry().has("image") || containers.entry().is_opaque()) && pull_secrets_fit
}

fn is_claim_template(schema: Schema<'_>, name: &str) -> bool {
    let is_claim_spec = |spec: Schema<'_>| spec.has("accessModes") && spec.has("resources");
    is_claim_spec(schema)
        || is_claim_spec(schema.property("spec"))
        || schema.is("object") && name.contains("volumeclaimtemplate")
}

/// The kind that a lower-case field name such as `tlssecretref` or `configmapnames` ends in.
fn kind_by_name(name: &str) -> Option<&'static str> {
    let stem = ["s", "selector", "reference", "ref", "name", "key"]
        .into_iter()
        .fold(name, |stem, suffix| stem.strip_suffix(suffix).unwrap_or(stem));
    let kinds = [
        ("secret", "Secret"),
        ("configmap", "ConfigMap"),
        ("serviceaccount", "ServiceAccount"),
        ("persistentvolumeclaim", "PersistentVolumeClaim"),
    ];
    // A `secretKey` names a key within a Secret.
    kinds
        .into_iter()
        .find(|(ending, _)| stem.ends_with(ending) && !name.ends_with("key") && !name.ends_with("keys"))
        .map(|(_, kind)| kind)
}

fn speaks_of(description: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| description.contains(phrase))
}

/// "If it is not set, one will be created" describes a Secret that the object reads.
fn is_produced(description: &str) -> bool {
    speaks_of(description, &PRODUCED)
        && !speaks_of(description, &["if empty", "if not", "if it is not", "if unset", "if omitted"])
}
