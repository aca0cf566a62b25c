//! What an InferenceService refers to. The credentials follow service_account_credentials.go.

use super::{
    super::pod,
    parts::{PARTS, pod_of, servers},
};
use crate::{Dependencies, Field, Object, Result};

const STORAGE_SECRET: &str = "serving.kserve.io/storageSecretName";

pub(super) fn add(service: &Object<'_>, dependencies: &mut Dependencies) -> Result<()> {
    let (spec, predictor) = (service.get("spec"), service.at("spec.predictor"));
    // A canary's pods come out of the predictor's count, so it adds only references.
    let canaries = spec.get("canary").items()?.map(|canary| canary.get("predictor"));
    let parts: Vec<_> = PARTS.into_iter().map(|name| spec.get(name)).chain(canaries).collect();
    parts.iter().try_for_each(|part| add_part(*part, dependencies))?;
    dependencies.add_pod(predictor.get("workerSpec"))?;

    // The credentials for `storage` are in the Secret storage-config, unless an annotation names another.
    let named = |holder: Field<'_>| Ok(holder.get("annotations").get(STORAGE_SECRET).name()?.map(str::to_owned));
    for holder in PARTS.into_iter().map(|name| spec.get(name)).chain([service.get("metadata")]) {
        dependencies.add("v1", "Secret", &named(holder)?.unwrap_or_default());
    }
    let has_storage = parts.into_iter().flat_map(servers).any(|server| server.get("storage").exists());
    if has_storage && named(service.get("metadata"))?.is_none() && named(predictor)?.is_none() {
        dependencies.add("v1", "Secret", "storage-config");
    }
    let logs = predictor.at("logger.storage");
    if logs.exists() {
        dependencies.add_service_account(logs.get("serviceAccountName").name()?.unwrap_or("logger-sa"));
    }
    Ok(())
}

fn add_part(part: Field<'_>, dependencies: &mut Dependencies) -> Result<()> {
    pod::read(&pod_of(part)?, part, |pod| dependencies.add_pod(pod))?;
    let runtime = part.at("model.runtime").str()?.unwrap_or_default();
    dependencies.add_supposing("serving.kserve.io/v1alpha1", "ServingRuntime", runtime);
    for metric in part.at("autoScaling.metrics").items()? {
        let name = metric.at("external.authenticationRef.authenticationRef.name").str()?.unwrap_or_default();
        dependencies.add_supposing("keda.sh/v1alpha1", "TriggerAuthentication", name);
    }

    let mut models: Vec<_> = servers(part).map(|server| server.get("storageUri")).collect();
    models.extend(part.get("storageUris").items()?.map(|model| model.get("uri")));
    // A custom container names its model in a variable.
    for container in part.get("containers").items()? {
        for variable in container.get("env").items()? {
            models.extend((variable.get("name").str()? == Some("STORAGE_URI")).then(|| variable.get("value")));
        }
    }
    for model in models {
        let claim = model.str()?.and_then(|uri| uri.strip_prefix("pvc://")?.split('/').next());
        dependencies.add("v1", "PersistentVolumeClaim", claim.unwrap_or_default());
    }
    Ok(())
}
