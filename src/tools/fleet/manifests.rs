//! Objects of an API server, as if they had been read from a file.

use serde_json::{Value, json};

use super::{
    api::{Api, Detail},
    source::SourceError,
};
use crate::input::{Fault, Manifest, Source, manifests_of};

/// Those of one kind that are `wanted`.
pub(crate) fn list(
    api: &Api,
    api_version: &str,
    kind: &str,
    wanted: impl Fn(&Value) -> bool,
) -> Result<Vec<Manifest>, SourceError> {
    let mut items = Vec::new();
    api.list(&api.required_resource(api_version, kind)?, "", Detail::Whole, |raw| {
        items.extend(Some(serde_json::from_str(raw.get())?).filter(&wanted));
        Ok(())
    })?;
    Ok(of_items(&api.server, api_version, kind, items)?)
}

/// `origin` stands for the file in any fault.
pub(super) fn of_items(origin: &str, api_version: &str, kind: &str, items: Vec<Value>) -> Result<Vec<Manifest>, Fault> {
    let list = json!({"apiVersion": api_version, "kind": format!("{kind}List"), "items": items});
    manifests_of(&[Source::new(origin, list.to_string())], "")
}
