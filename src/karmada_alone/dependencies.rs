//! The dependencies that Karmada names by itself. It deletes from the members whatever else had followed an object.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::Value;

use crate::{
    Dependencies, Field, Result,
    json::{Document, Path},
    rules::{
        dependencies::{Dependency, Target},
        pod_references::claim_templates,
    },
};

/// What Dragoman reads of a pod spec, and Karmada does not.
const UNSEEN_IN_PODS: [&str; 4] = ["resourceClaims", "schedulingGroup", "serviceAccount", "volumes[*].ephemeral"];

/// The top of `built_in.yaml` explains the fields.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Follows {
    pods: Vec<String>,
    names: BTreeMap<String, Vec<String>>,
    overlooks: Vec<String>,
    claim_templates: Option<String>,
}

impl Follows {
    pub fn of(&self, template: &Value, namespace: &str) -> Result<BTreeSet<Dependency>> {
        let mut seen = template.clone();
        let unseen = self.pods.iter().flat_map(|pod| UNSEEN_IN_PODS.map(|field| format!("{pod}.{field}")));
        paths(unseen.chain(self.overlooks.clone())).for_each(|path| path.remove_all(&mut seen));
        let document = Document::of(&seen);
        let (root, mut found) = (document.root(), Dependencies::default());

        for pod in find(root, &self.pods)? {
            found.add_pod(pod)?;
        }
        for (kind, places) in &self.names {
            for name in find(root, places)? {
                found.add("v1", kind, name.str()?.unwrap_or_default());
            }
        }
        if let Some(list) = &self.claim_templates {
            let templates = claim_templates(root.at(list).items()?)?;
            found.followed.retain(|dependency| match &dependency.target {
                Target::Name(name) => dependency.kind != "PersistentVolumeClaim" || !templates.contains(&**name),
                Target::LabelSelector(_) => true,
            });
        }
        let in_namespace = |dependency| Dependency { namespace: namespace.to_owned(), ..dependency };
        Ok(found.followed.into_iter().map(in_namespace).collect())
    }
}

fn paths(texts: impl Iterator<Item = String>) -> impl Iterator<Item = Path> {
    texts.flat_map(|text| Path::alternatives(&text).unwrap_or_default())
}

fn find<'a>(root: Field<'a>, texts: &[String]) -> Result<Vec<Field<'a>>> {
    let found = paths(texts.iter().cloned()).map(|path| root.find(&path)).collect::<Result<Vec<_>>>()?;
    Ok(found.into_iter().flatten().map(|(_, field)| field).collect())
}

#[cfg(test)]
mod tests {
    use super::{super::KINDS, *};
    use crate::{Operation, gvk::Gvk, karmada_alone::BuiltIn, testing::yaml};

    fn named(api_version: &str, kind: &str, body: &str) -> Vec<String> {
        let (built_in, _) = BuiltIn::of(Gvk::new(api_version, kind), Operation::InterpretDependency).unwrap();
        let found = built_in.follows.as_ref().unwrap().of(&yaml(body), "shop").unwrap();
        found.iter().map(Dependency::to_string).collect()
    }

    #[test]
    fn karmada_reads_less_of_a_pod_and_takes_any_claim_named_like_a_template_for_a_placeholder() {
        let set = "spec: {volumeClaimTemplates: [{metadata: {name: data}}], template: {spec: {
            containers: [{volumeMounts: [{name: shared}], envFrom: [{secretRef: {name: data}}]}],
            resourceClaims: [{resourceClaimName: gpu}],
            volumes: [{name: shared, persistentVolumeClaim: {claimName: data}}, {name: data, persistentVolumeClaim: {claimName: old}},
              {ephemeral: {volumeClaimTemplate: {spec: {dataSource: {kind: PersistentVolumeClaim, name: seed}}}}}]}}}";
        assert_eq!(named("apps/v1", "StatefulSet", set), ["PersistentVolumeClaim/old", "Secret/data"]);
    }

    #[test]
    fn the_bundled_scripts_miss_a_releases_source_and_a_workflows_secret_volume() {
        let release = "spec: {chart: {spec: {sourceRef: {kind: HelmRepository, name: charts}}},
            valuesFrom: [{kind: Secret, name: a}, {kind: ConfigMap, name: b}, {kind: Secret, name: c}]}";
        assert_eq!(
            named("helm.toolkit.fluxcd.io/v2beta1", "HelmRelease", release),
            ["ConfigMap/b", "Secret/a", "Secret/c"]
        );
        let workflow = "spec: {volumes: [{secret: {secretName: a}}, {configMap: {name: b}}]}";
        assert_eq!(named("argoproj.io/v1alpha1", "Workflow", workflow), ["ConfigMap/b"]);
    }

    #[test]
    fn every_path_in_the_table_is_well_formed() {
        for follows in KINDS.iter().filter_map(|built_in| built_in.follows.as_ref()) {
            for text in follows.pods.iter().chain(&follows.overlooks).chain(follows.names.values().flatten()) {
                Path::alternatives(text).unwrap();
            }
        }
    }
}
