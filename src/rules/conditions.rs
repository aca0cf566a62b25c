//! Reading conditions, and wording those of a template.

use serde_json::Value;

use crate::{Field, Result, Status, error::excerpt};

/// How many clusters a message names before it counts the rest.
const NAMED_CLUSTERS: usize = 3;
const MESSAGE_LIMIT: usize = 500;

/// The condition of one type in a status, which may be absent.
pub fn find<'a>(status: Field<'a>, name: &str) -> Result<Field<'a>> {
    among(status.get("conditions"), name)
}

/// Like [`find`], in a list that may lie anywhere.
pub(crate) fn among<'a>(list: Field<'a>, name: &str) -> Result<Field<'a>> {
    Ok(list.items()?.find(|condition| condition.get("type").as_str() == Some(name)).unwrap_or(list.absent()))
}

/// Whether a status has a condition of this type that is True.
pub fn is_true(status: Field<'_>, name: &str) -> Result<bool> {
    Ok(find(status, name)?.get("status").str()? == Some("True"))
}

/// Lists clusters in a few words, however many there are: `a, b, c and 4 more`.
pub fn list_clusters<'a>(clusters: impl IntoIterator<Item = &'a str>) -> String {
    let mut clusters = clusters.into_iter();
    let named: Vec<_> = clusters.by_ref().take(NAMED_CLUSTERS).map(|cluster| excerpt(cluster, 64)).collect();
    match clusters.count() {
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}

/// A condition's message as the template shows it: whose it is, and who else is in that state. The first of
/// `clusters` is the condition's own.
pub fn attributed<'a>(condition: Field<'_>, clusters: impl IntoIterator<Item = &'a str>) -> Result<String> {
    let mut clusters = clusters.into_iter().peekable();
    let first = excerpt(clusters.next().unwrap_or_default(), 64);
    let mut message = match condition.get("message").name()? {
        Some(message) => format!("{first}: {}", excerpt(message, MESSAGE_LIMIT)),
        None => first.into_owned(),
    };
    if clusters.peek().is_some() {
        message = format!("{message} (also {})", list_clusters(clusters));
    }
    Ok(message)
}

/// Takes the conditions out of a status that is being built, and drops those of some types.
pub fn take_all_but(status: &mut Status, types: &[&str]) -> Vec<Value> {
    let Some(Value::Array(mut conditions)) = status.remove("conditions") else { return Vec::new() };
    conditions
        .retain(|condition| condition.get("type").and_then(Value::as_str).is_none_or(|name| !types.contains(&name)));
    conditions
}
