//! What a SparkApplication refers to, in its fields and in `sparkConf`.

use serde_json::json;

use super::{super::pod, role::Role};
use crate::{Dependencies, Field, ListMerge, Object, Result, overlay};

pub(super) fn add(application: &Object<'_>, dependencies: &mut Dependencies) -> Result<()> {
    let spec = application.get("spec");
    let mut secrets: Vec<_> = spec.get("imagePullSecrets").items()?.collect();
    let mut config_maps = vec![spec.get("sparkConfigMap"), spec.get("hadoopConfigMap")];
    for role in Role::both(application) {
        let (fields, mut pod) = (role.fields, role.pod()?);
        let own = json!({"env": fields.get("env"), "envFrom": fields.get("envFrom")});
        overlay(&mut pod, json!({"containers": [own]}), &[ListMerge::Append]);
        pod::read(&pod, spec, |pod| dependencies.add_pod(pod))?;

        let variables = fields.get("envSecretKeyRefs").entries()?.map(|(_, source)| source);
        secrets.extend(fields.get("secrets").items()?.chain(variables).map(|secret| secret.get("name")));
        config_maps.extend(fields.get("configMaps").items()?.map(|config_map| config_map.get("name")));
    }
    for (kind, names) in [("Secret", secrets), ("ConfigMap", config_maps)] {
        for name in names {
            dependencies.add("v1", kind, name.str()?.unwrap_or_default());
        }
    }
    spec.get("sparkConf").entries()?.try_for_each(|(key, value)| add_setting(spec, key, value, dependencies))
}

fn add_setting(spec: Field<'_>, key: &str, value: Field<'_>, dependencies: &mut Dependencies) -> Result<()> {
    let Some(setting) = key.strip_prefix("spark.kubernetes.") else { return Ok(()) };
    let value = value.str()?.unwrap_or_default();
    let of_role = setting.strip_prefix("driver.").or_else(|| setting.strip_prefix("executor."));
    match (setting, of_role.and_then(|rest| rest.split_once('.'))) {
        ("kerberos.tokenSecret.name", _) => dependencies.add("v1", "Secret", value),
        ("hadoop.configMapName" | "kerberos.krb5.configMapName", _) => dependencies.add("v1", "ConfigMap", value),
        ("container.image.pullSecrets", _) if !spec.get("imagePullSecrets").exists() => {
            value.split(',').for_each(|name| dependencies.add("v1", "Secret", name.trim()));
        }
        (_, Some(("secrets", name))) => dependencies.add("v1", "Secret", name),
        (_, Some(("secretKeyRef", _))) => dependencies.add("v1", "Secret", value.split(':').next().unwrap_or_default()),
        (_, Some(("volumes", volume))) if volume.starts_with("persistentVolumeClaim.") => {
            let Some(options) = key.strip_suffix(".claimName") else { return Ok(()) };
            // Spark makes a claim itself if it is given a class and a size, and fills in the two placeholders.
            let is_given = |option| spec.get("sparkConf").get(&format!("{options}.{option}")).exists();
            let is_made = is_given("storageClass") && is_given("sizeLimit");
            if !is_made && !value.contains("OnDemand") && !value.contains("SPARK_EXECUTOR_ID") {
                dependencies.add("v1", "PersistentVolumeClaim", value);
            }
        }
        _ => {}
    }
    Ok(())
}
