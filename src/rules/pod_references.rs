//! The objects that a pod spec refers to.

use std::collections::HashSet;

use crate::{Dependencies, Field, Result};

/// The names of a workload's claim templates.
pub(crate) type ClaimTemplates<'a> = HashSet<&'a str>;

const CONTAINER_LISTS: [&str; 3] = ["containers", "initContainers", "ephemeralContainers"];

/// Reads the names from claim templates.
pub(crate) fn claim_templates<'a>(templates: impl Iterator<Item = Field<'a>>) -> Result<ClaimTemplates<'a>> {
    templates.filter_map(|template| template.at("metadata.name").name().transpose()).collect()
}

impl Dependencies {
    /// Adds all that a pod spec refers to: ConfigMaps, Secrets, claims and its ServiceAccount.
    pub fn add_pod(&mut self, spec: Field<'_>) -> Result<()> {
        self.add_pod_with(spec, &[], &ClaimTemplates::new())
    }

    /// Like [`add_pod`](Self::add_pod), but for the volumes that a list of claim templates replaces.
    pub fn add_pod_with_claims(&mut self, spec: Field<'_>, templates: Field<'_>) -> Result<()> {
        self.add_pod_with(spec, &[], &claim_templates(templates.items()?)?)
    }

    /// Like [`add_pod`](Self::add_pod), for a pod that gains containers and claims from its controller.
    pub(crate) fn add_pod_with<'a>(
        &mut self,
        spec: Field<'a>,
        added: &[Field<'a>],
        templates: &ClaimTemplates<'_>,
    ) -> Result<()> {
        let mut containers = added.to_vec();
        for list in CONTAINER_LISTS {
            containers.extend(spec.get(list).items()?);
        }
        containers.iter().try_for_each(|container| self.add_environment(*container))?;
        self.add_volumes(spec, &containers, templates)?;

        for secret in spec.get("imagePullSecrets").items()? {
            self.add_named("v1", "Secret", secret, "name")?;
        }
        for claim in spec.get("resourceClaims").items()? {
            self.add_named("resource.k8s.io/v1", "ResourceClaim", claim, "resourceClaimName")?;
            self.add_named("resource.k8s.io/v1", "ResourceClaimTemplate", claim, "resourceClaimTemplateName")?;
        }
        if let Some(group) = spec.at("schedulingGroup.podGroupName").name()? {
            // It is alpha, so a control plane may serve it at another version.
            let known = [("PodGroup.scheduling.k8s.io".to_owned(), "v1alpha2".to_owned())].into();
            self.add(&self.api_version_of("scheduling.k8s.io", "PodGroup", &known)?, "PodGroup", group);
        }
        // `serviceAccount` is the old spelling, which Kubernetes still honours.
        let account = spec.get("serviceAccountName").name()?.or(spec.get("serviceAccount").as_str());
        self.add_service_account(account.unwrap_or_default());
        Ok(())
    }

    /// Adds the object that a reference names under `key`, if it names one.
    fn add_named(&mut self, api_version: &str, kind: &str, reference: Field<'_>, key: &str) -> Result<()> {
        self.add_referenced(api_version, kind, reference.get(key).str()?.unwrap_or_default(), reference);
        Ok(())
    }

    pub(crate) fn add_environment(&mut self, container: Field<'_>) -> Result<()> {
        for variable in container.get("env").items()? {
            let source = variable.get("valueFrom");
            self.add_named("v1", "ConfigMap", source.get("configMapKeyRef"), "name")?;
            self.add_named("v1", "Secret", source.get("secretKeyRef"), "name")?;
        }
        for source in container.get("envFrom").items()? {
            self.add_named("v1", "ConfigMap", source.get("configMapRef"), "name")?;
            self.add_named("v1", "Secret", source.get("secretRef"), "name")?;
        }
        Ok(())
    }

    fn add_volumes(&mut self, spec: Field<'_>, containers: &[Field<'_>], templates: &ClaimTemplates<'_>) -> Result<()> {
        let mounted = if templates.is_empty() { HashSet::new() } else { mounted_volumes(containers)? };
        for volume in spec.get("volumes").items()? {
            let name = volume.get("name").str()?.unwrap_or_default();
            if let Some(claim) = volume.get("persistentVolumeClaim").get("claimName").name()?
                && templates.contains(claim)
                && !templates.contains(name)
            {
                if !mounted.contains(name) {
                    continue;
                }
                self.lookalike_claims.insert(claim.to_owned());
            }
            self.add_volume(volume, templates)?;
        }
        Ok(())
    }

    pub(crate) fn add_volume(&mut self, volume: Field<'_>, templates: &ClaimTemplates<'_>) -> Result<()> {
        // The controller replaces a volume that has a claim template's name, whatever its source.
        if templates.contains(volume.get("name").str()?.unwrap_or_default()) {
            return Ok(());
        }
        volume.entries()?.try_for_each(|(kind, source)| self.add_volume_source(kind, source))
    }

    fn add_volume_source(&mut self, kind: &str, source: Field<'_>) -> Result<()> {
        match kind {
            "configMap" => self.add_named("v1", "ConfigMap", source, "name"),
            "persistentVolumeClaim" => self.add_named("v1", "PersistentVolumeClaim", source, "claimName"),
            "secret" | "azureFile" => self.add_named("v1", "Secret", source, "secretName"),
            "csi" => self.add_named("v1", "Secret", source.get("nodePublishSecretRef"), "name"),
            "cephfs" | "cinder" | "flexVolume" | "iscsi" | "rbd" | "scaleIO" | "storageos" => {
                self.add_named("v1", "Secret", source.get("secretRef"), "name")
            }
            "ephemeral" => ["dataSource", "dataSourceRef"]
                .into_iter()
                .try_for_each(|key| self.add_cloned_claim(source.at("volumeClaimTemplate.spec").get(key))),
            "projected" => source.get("sources").items()?.try_for_each(|projected| {
                self.add_named("v1", "ConfigMap", projected.get("configMap"), "name")?;
                self.add_named("v1", "Secret", projected.get("secret"), "name")
            }),
            _ => Ok(()),
        }
    }

    /// Other data sources, such as snapshots, belong to the storage of one cluster.
    fn add_cloned_claim(&mut self, source: Field<'_>) -> Result<()> {
        const CLAIM: &str = "PersistentVolumeClaim";
        if source.get("kind").str()? == Some(CLAIM) && source.get("apiGroup").name()?.is_none() {
            let name = source.get("name").str()?.unwrap_or_default();
            match source.get("namespace").name()?.filter(|namespace| *namespace != self.namespace()) {
                Some(elsewhere) => self.add_elsewhere(CLAIM, elsewhere, name),
                None => self.add("v1", CLAIM, name),
            }
        }
        Ok(())
    }
}

/// The volumes that containers use, as file systems or as block devices.
fn mounted_volumes<'a>(containers: &[Field<'a>]) -> Result<HashSet<&'a str>> {
    let mut mounted = HashSet::new();
    for container in containers {
        for mount in container.get("volumeMounts").items()?.chain(container.get("volumeDevices").items()?) {
            mounted.extend(mount.get("name").name()?);
        }
    }
    Ok(mounted)
}

#[cfg(test)]
mod tests {
    use crate::testing::TestRequest;

    fn references(spec: &str) -> Vec<String> {
        TestRequest::new("v1", "Pod", &format!("spec: {{{spec}}}")).dependencies()
    }

    #[test]
    fn all_three_container_lists_are_read() {
        let found = references(
            "containers: [{env: [{valueFrom: {configMapKeyRef: {name: a}}}, {valueFrom: {secretKeyRef: {name: b}}}, {value: x}]}],
             initContainers: [{envFrom: [{configMapRef: {name: c}}, {configMapRef: {name: ''}}]}],
             ephemeralContainers: [{envFrom: [{secretRef: {name: d}}]}]",
        );
        assert_eq!(found, ["ConfigMap/a", "ConfigMap/c", "Secret/b", "Secret/d"]);
    }

    #[test]
    fn every_volume_source_that_names_a_secret_is_read() {
        let by_reference = ["cephfs", "cinder", "flexVolume", "iscsi", "rbd", "scaleIO", "storageos"];
        let sources = by_reference.map(|source| format!("{source}: {{secretRef: {{name: s}}}}"));
        let others = [
            "secret: {secretName: s}",
            "azureFile: {secretName: s}",
            "csi: {nodePublishSecretRef: {name: s}}",
            "projected: {sources: [{secret: {name: s}}]}",
        ];
        for source in sources.iter().map(String::as_str).chain(others) {
            assert_eq!(references(&format!("volumes: [{{name: v, {source}}}]")), ["Secret/s"], "{source}");
        }
    }

    #[test]
    fn claims_pull_secrets_and_the_account_follow() {
        let found = references(
            "serviceAccountName: robot, imagePullSecrets: [{name: pull}, {}],
             resourceClaims: [{resourceClaimName: gpu}, {resourceClaimTemplateName: nic}],
             volumes: [{persistentVolumeClaim: {claimName: data}}, {configMap: {name: a}}, {projected: {sources: [{configMap: {name: b}}]}}]",
        );
        let expected = [
            "ResourceClaim/gpu",
            "ResourceClaimTemplate/nic",
            "ConfigMap/a",
            "ConfigMap/b",
            "PersistentVolumeClaim/data",
            "Secret/pull",
            "ServiceAccount/robot",
        ];
        assert_eq!(found, expected);
    }

    #[test]
    fn the_default_account_stays_and_the_old_spelling_counts() {
        assert!(references("serviceAccountName: default").is_empty());
        assert_eq!(references("serviceAccount: robot"), ["ServiceAccount/robot"]);
    }

    #[test]
    fn a_pod_group_and_a_cloned_claim_of_the_same_namespace_follow() {
        assert_eq!(references("schedulingGroup: {podGroupName: gang}"), ["PodGroup/gang"]);
        let cloning = |source: &str| {
            references(&format!("volumes: [{{ephemeral: {{volumeClaimTemplate: {{spec: {source}}}}}}}]"))
        };
        for key in ["dataSource", "dataSourceRef"] {
            assert_eq!(
                cloning(&format!("{{{key}: {{kind: PersistentVolumeClaim, name: seed}}}}")),
                ["PersistentVolumeClaim/seed"]
            );
        }
        assert!(cloning("{dataSourceRef: {kind: PersistentVolumeClaim, name: seed, namespace: bank}}").is_empty());
        assert!(
            cloning("{dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: seed}}").is_empty()
        );
    }
}
