//! Objects of an API server, as if they had been read from a file.

use serde_json::{Value, json};

use super::{
    api::{Api, Detail},
    source::SourceError,
};
use crate::input::{Manifest, Source, manifests_of};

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
    let list = json!({"apiVersion": api_version, "kind": format!("{kind}List"), "items": items});
    Ok(manifests_of(&[Source::new(&api.server, list.to_string())], "")?)
}
