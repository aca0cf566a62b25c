//! What a field's name and description say of the object that it names.

use super::place::{SchemaPlace, Words, mentions};
use crate::tools::authoring::crd::Schema;

/// How a name, run together, or a description speaks of each kind.
pub(super) const KINDS: [(&str, &[&str]); 4] = [
    ("Secret", &["secret"]),
    ("ConfigMap", &["configmap"]),
    ("ServiceAccount", &["serviceaccount"]),
    ("PersistentVolumeClaim", &["pvc", "volumeclaim", "existingclaim"]),
];
/// Words that may follow the kind in the name of a reference, as in `secretKeyRef`.
pub(super) const POINTERS: [&str; 7] = ["ref", "refs", "reference", "references", "selector", "name", "names"];
const BEFORE_POINTERS: [&str; 4] = ["key", "target", "env", "source"];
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
const PRODUCED: [&str; 16] = [
    "automatically created",
    "automatically generated",
    "will be created",
    "to be created",
    "secret to create",
    "map to create",
    "account to create",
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

/// The kind that a name such as `tlsSecretRef` or `configMapNames` ends in. A `secretKey` names only a key.
pub(super) fn kind_by_name(name: &Words) -> Option<&'static str> {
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
pub(super) fn kind_by_description(description: &str) -> Option<&'static str> {
    let sentence = description.split(". ").next()?;
    let ends_so = sentence.trim_end_matches('.').ends_with(" secret name");
    if ends_so || mentions(sentence, &[" the secret name ", " the kubernetes secret name "]) {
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
pub(super) fn selected_from(place: &SchemaPlace<'_>, of_parts: &[String]) -> Option<&'static str> {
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

/// "If it is not set, one will be created" describes an object that is read.
pub(super) fn is_produced(place: &SchemaPlace<'_>) -> bool {
    let is_conditional =
        |sentence: &str| mentions(sentence, &["if ", "when ", "fail", "otherwise", "unless ", "by default"]);
    let descriptions = [place.description.clone(), place.schema.property("name").description()];
    place.name.starts_with(&["write", "output", "generated", "publish", "destination"])
        || descriptions
            .iter()
            .flat_map(|text| text.split(". "))
            .any(|sentence| mentions(sentence, &PRODUCED) && !is_conditional(sentence))
}

/// A template for a Secret, its labels and its type, or a policy for its creation are there to make one.
pub(super) fn is_specified(place: &SchemaPlace<'_>) -> bool {
    let is_a_template = |it: Schema<'_>| ["labels", "annotations", "type"].iter().all(|field| it.has(field));
    place.name.0 == ["secret", "name"] && (place.holder.has("secretTemplate") || is_a_template(place.holder))
        || is_a_template(place.schema)
        || place.holder.has("creationPolicy")
}
