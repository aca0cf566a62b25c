//! The versions that references lack. The webhook cannot look them up, but a command can.

use serde_json::{Value, json};

use super::comparison::Comparison;
use crate::{Error, Operation::InterpretDependency, rules::dependencies::API_VERSIONS};

/// A refusal's message. Where versions are lacking and the control plane has them, it gives the exact setting.
pub(super) fn explained(comparison: &Comparison<'_>, original: &Value, refusal: &Error) -> String {
    let (mut template, mut lacking, mut settings) = (original.clone(), Some(refusal.clone()), Vec::new());
    let annotated = original["metadata"]["annotations"][API_VERSIONS].as_str().unwrap_or_default();
    // A refusal names only the first.
    while let Some(Error::UnknownVersion { kind: name }) = &lacking {
        let served = name.split_once('.').and_then(|(kind, group)| comparison.fleet.served_version(group, kind));
        let setting = served.map(|version| format!("{name}={version}")).filter(|setting| !settings.contains(setting));
        let Some(setting) = setting else { break };
        settings.push(setting);
        let annotations = json!({API_VERSIONS: format!("{annotated},{}", settings.join(","))});
        json_patch::merge(&mut template, &json!({"metadata": {"annotations": annotations}}));
        lacking = comparison.registry.ask(InterpretDependency, &template, json!({})).err();
    }
    if settings.is_empty() {
        return refusal.to_string();
    }
    let values: Vec<_> =
        settings.iter().map(|setting| format!("apiVersions.{}", setting.replace('.', "\\."))).collect();
    format!(
        "a reference lacks its version: pass --api-versions {}, or give the chart --set '{}'",
        settings.join(","),
        values.join(",")
    )
}
