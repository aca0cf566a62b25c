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
/// How a description leads up to a kind, and what may stand between the two.
const LEADS: [&str; 8] = ["name", "names", "reference", "references", "refers", "points", "list", "specifies"];
const ARTICLES: [&str; 11] =
    ["of", "to", "a", "an", "the", "existing", "kubernetes", "k8s", "local", "tls", "persistent"];
/// After one of these words, the description is not of an object of that kind.
const PARTS: [&str; 10] = ["key", "store", "manager", "engine", "path", "field", "provider", "token", "or", "access"];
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
    let sentence = description.split(". ").next()?.replace("config map", "configmap");
    let sentence = sentence.replace("service account", "serviceaccount").replace("volume claim", "volumeclaim");
    let words: Vec<_> = sentence.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    (0..words.len()).find_map(|position| {
        let (before, rest) = words.split_at_checked(position)?;
        let (noun, after) = rest.split_first()?;
        let kind = kind_at_end(noun).filter(|kind| *kind != "Secret" || noun.starts_with("secret"))?;
        let is_only_a_part = after.first().is_some_and(|next| PARTS.contains(next)) || before.contains(&"key");
        // One more word may say which, but a "client secret" is no Secret.
        let is_led =
            |words: &[&str]| words.iter().rev().find(|it| !ARTICLES.contains(it)).is_some_and(|it| LEADS.contains(it));
        let is_pointed_to = is_led(before)
            || kind != "Secret"
                && before.split_last().is_some_and(|(last, rest)| !ARTICLES.contains(last) && is_led(rest))
            // The first word may be the field's own name.
            || position > 0 && matches!(after, ["name" | "reference", ..])
            || matches!(after, ["reference", "for" | "to", ..] | ["in", "the", "same", "namespace", ..]);
        (is_pointed_to && !is_only_a_part).then_some(kind)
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
    let is_conditional = |sentence: &str| {
        mentions(sentence, &["if ", "when ", "fail", "by the user", "otherwise", "unless ", "by default"])
    };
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
