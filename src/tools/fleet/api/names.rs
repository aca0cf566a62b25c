//! The names by which kubectl knows a kind.

use futures_util::{StreamExt, stream};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::APIResource;

use super::{Api, ApiError, CALLS_AT_ONCE, DISCOVERY_PATIENCE};
use crate::{
    error::{excerpt, suggestion},
    gvk::Gvk,
    tools::karmada::binding::Reference,
};

/// A kind, at a version that is served.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ServedKind {
    pub api_version: String,
    pub kind: String,
    pub is_namespaced: bool,
}

impl Api {
    /// The kind that `deploy`, `deployments.apps`, `deployments.v1.apps` or `Deployment` stands for. Of several, it is
    /// the one whose group the server lists first. A group that does not answer is passed over.
    pub fn resolve(&self, name: &str) -> Result<ServedKind, ApiError> {
        let (word, qualifier) = name.split_once('.').unwrap_or((name, ""));
        let listing = self.within(DISCOVERY_PATIENCE, "discover the API groups", self.client.list_api_groups());
        let mut api_versions = vec!["v1".to_owned()];
        for group in self.runtime.block_on(listing)?.groups {
            let others = group.versions.into_iter().filter(|other| Some(other) != group.preferred_version.as_ref());
            api_versions.extend(group.preferred_version.iter().cloned().chain(others).map(|one| one.group_version));
        }
        api_versions.retain(|api_version| is_qualified_by(api_version, qualifier));

        let listings =
            stream::iter(&api_versions).map(|version| async move { (version, self.discover(version).await) });
        let (mut listings, mut known, mut silent) = (listings.buffered(CALLS_AT_ONCE), Vec::new(), Vec::new());
        while let Some((api_version, listing)) = self.runtime.block_on(listings.next()) {
            self.discovered.borrow_mut().insert(api_version.clone(), listing.clone());
            silent.extend(listing.is_err().then_some(api_version.as_str()));
            for resource in listing.into_iter().flatten().filter(|resource| !resource.name.contains('/')) {
                if !word.is_empty() && names(&resource).any(|name| name.eq_ignore_ascii_case(word)) {
                    let APIResource { kind, namespaced: is_namespaced, .. } = resource;
                    return Ok(ServedKind { api_version: api_version.clone(), kind, is_namespaced });
                }
                known.push(resource.name);
            }
        }
        let hint = match silent.is_empty() {
            true => suggestion(word, known.iter().map(String::as_str)),
            false => format!("; {} did not answer", silent.join(", ")),
        };
        Err(ApiError::UnknownKind { name: excerpt(name, 100).into_owned(), hint })
    }

    /// The object that `deploy/web` stands for. Without a namespace, it is in that of the kubeconfig's context.
    pub fn reference(&self, text: &str, namespace: Option<&str>) -> Result<Reference, ApiError> {
        let malformed = |text| ApiError::NotAName(excerpt(text, 100).into_owned());
        let parts = text.split_once('/').filter(|(kind, name)| is_segment(kind) && is_segment(name));
        let (kind, name) = parts.ok_or_else(|| malformed(text))?;
        if let Some(namespace) = namespace.filter(|namespace| !is_segment(namespace)) {
            return Err(malformed(namespace));
        }
        let ServedKind { api_version, kind, is_namespaced } = self.resolve(kind)?;
        let namespace = if is_namespaced { namespace.unwrap_or(self.default_namespace()) } else { "" };
        Ok(Reference { api_version, kind, namespace: namespace.to_owned(), name: name.to_owned() })
    }

    /// The namespace of the kubeconfig's context.
    pub fn default_namespace(&self) -> &str {
        self.client.default_namespace()
    }
}

/// Whether it stays one segment of a URL's path.
fn is_segment(text: &str) -> bool {
    !["", ".", ".."].contains(&text) && !text.contains(['/', '%', '?', '#', ' '])
}

fn names(resource: &APIResource) -> impl Iterator<Item = &String> {
    [&resource.name, &resource.singular_name, &resource.kind].into_iter().chain(resource.short_names.iter().flatten())
}

/// A qualifier is `version.group`, a group, or the first labels of one.
fn is_qualified_by(api_version: &str, qualifier: &str) -> bool {
    let Gvk { group, version, .. } = Gvk::new(api_version, "");
    qualifier.is_empty()
        || format!("{version}.{group}") == qualifier
        || format!("{group}.").starts_with(&format!("{qualifier}."))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::super::{Api, ApiError, mock};

    fn api() -> Api {
        let group = |name: &str, versions: &[&str]| {
            let versions: Vec<_> = versions
                .iter()
                .map(|version| json!({"groupVersion": format!("{name}/{version}"), "version": version}))
                .collect();
            json!({"name": name, "preferredVersion": versions.last(), "versions": versions})
        };
        let serving = |kind: &str, short: &str| -> Value {
            let singular = kind.to_lowercase();
            let resource = |name: String| json!({"name": name, "singularName": singular, "kind": kind, "shortNames": [short], "namespaced": true, "verbs": []});
            json!({"groupVersion": "", "resources": [resource(format!("{singular}s/status")), resource(format!("{singular}s"))]})
        };
        let groups =
            [group("apps", &["v1"]), group("down.example.org", &["v1"]), group("serving.example.org", &["v1", "v2"])];
        mock::serving(vec![
            ("/apis", 200, json!({"groups": groups})),
            ("/api/v1", 200, serving("Service", "svc")),
            ("/apis/apps/v1", 200, serving("Deployment", "deploy")),
            ("/apis/down.example.org/v1", 0, Value::Null),
            ("/apis/serving.example.org/v1", 200, serving("Service", "ksvc")),
            ("/apis/serving.example.org/v2", 200, serving("Service", "ksvc")),
        ])
    }

    #[test]
    fn every_name_that_kubectl_takes_is_resolved() {
        let api = api();
        for (names, api_version, kind) in [
            ("deploy Deployment deployment deployments.apps deployments.v1.apps deploy.apps", "apps/v1", "Deployment"),
            ("svc service services.v1.", "v1", "Service"),
            ("services.serving Service.serving.example.org", "serving.example.org/v2", "Service"),
            ("ksvc.v1.serving.example.org", "serving.example.org/v1", "Service"),
        ] {
            for name in names.split(' ') {
                let found = api.resolve(name).unwrap();
                assert_eq!((&*found.api_version, &*found.kind), (api_version, kind), "{name}");
            }
        }
        assert!(api.resolve("deploymnts.apps").unwrap_err().to_string().contains("deployments"));
    }

    #[test]
    fn a_name_that_would_lead_to_another_url_is_refused() {
        let api = api();
        assert_eq!(api.reference("svc/web", Some("shop")).unwrap().namespaced_name(), "shop/web");
        let objects = ["web", "svc/", "/web", "svc/..", "svc/web/status", "svc/web?watch=1"].map(|text| (text, "shop"));
        for (text, namespace) in objects.into_iter().chain([("svc/web", "shop/.."), ("svc/web", "")]) {
            assert!(matches!(api.reference(text, Some(namespace)), Err(ApiError::NotAName(_))), "{text} {namespace}");
        }
    }

    #[test]
    fn a_group_that_never_answers_is_passed_over_and_named() {
        assert_eq!(api().resolve("ksvc").unwrap().api_version, "serving.example.org/v2");
        assert!(api().resolve("widgets").unwrap_err().to_string().ends_with("down.example.org/v1 did not answer"));
    }
}
