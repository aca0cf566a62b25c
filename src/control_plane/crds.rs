//! The CRDs of any Kubernetes API server.

use serde::Deserialize;

use super::{
    api::{Api, Detail},
    source::SourceError,
};
use crate::input::{Manifest, Source, manifests_of};

/// Those of the groups and kinds that are `wanted`.
pub(crate) fn read(api: &Api, wanted: impl Fn(&str, &str) -> bool) -> Result<Vec<Manifest>, SourceError> {
    #[derive(Deserialize)]
    struct Crd {
        spec: Spec,
    }
    #[derive(Deserialize)]
    struct Spec {
        group: String,
        names: Names,
    }
    #[derive(Deserialize)]
    struct Names {
        kind: String,
    }

    let (resource, mut items) = (api.karmadas("apiextensions.k8s.io/v1", "CustomResourceDefinition")?, Vec::new());
    api.list(&resource, "", Detail::Whole, |raw| {
        let Crd { spec } = serde_json::from_str(raw.get())?;
        items.extend(wanted(&spec.group, &spec.names.kind).then(|| raw.get().to_owned()));
        Ok(())
    })?;
    let list = format!(
        r#"{{"apiVersion":"apiextensions.k8s.io/v1","kind":"CustomResourceDefinitionList","items":[{}]}}"#,
        items.join(",")
    );
    Ok(manifests_of(&[Source::new(&api.server, list)], "")?)
}
