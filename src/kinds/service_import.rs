use super::native::native_named;
use crate::{Dependencies, Handler, Keep, Object, Patch, Result};

pub(super) fn handler() -> Handler {
    native_named("multicluster.x-k8s.io", "v1alpha1", "ServiceImport").retain(retain).interpret_dependency(dependencies)
}

fn retain(desired: &Object<'_>, observed: &Object<'_>, patch: &mut Patch) -> Result<()> {
    if desired.at("spec.type").str()? == Some("Headless") {
        return Ok(());
    }
    patch.because("the member's import controller allocated it").keep("spec.ips", Keep::WhereEmpty, desired, observed)
}

/// The Service that Karmada derives from the import, and its endpoints.
fn dependencies(import: &Object<'_>, dependencies: &mut Dependencies) -> Result<()> {
    let name = import.at("metadata.name").name()?.ok_or_else(|| import.missing("metadata.name"))?;
    // A selector without a namespace would match in all of them.
    if import.namespace().is_empty() {
        return Err(import.missing("metadata.namespace"));
    }
    let service = format!("derived-{name}");
    dependencies.add("v1", "Service", &service);
    dependencies.add_selected("discovery.k8s.io/v1", "EndpointSlice", &[("kubernetes.io/service-name", &service)]);
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::testing::{TestRequest, yaml};

    fn import(metadata: &str) -> TestRequest {
        TestRequest::new("multicluster.x-k8s.io/v1alpha1", "ServiceImport", &format!("metadata: {metadata}"))
    }

    #[test]
    fn the_derived_service_and_its_slices_follow() {
        let expected = "
            - {apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, namespace: shop, labelSelector: {matchLabels: {kubernetes.io/service-name: derived-web}}}
            - {apiVersion: v1, kind: Service, namespace: shop, name: derived-web}";
        assert_eq!(
            import("{name: web, namespace: shop}").answer("InterpretDependency")["dependencies"],
            yaml(expected)
        );
    }

    #[test]
    fn a_selector_is_never_sent_without_a_namespace() {
        assert_eq!(import("{name: web}").refusal("InterpretDependency"), "metadata.namespace: is required");
    }

    #[test]
    fn allocated_addresses_stay_unless_the_import_states_its_own_or_turns_headless() {
        let ips =
            |spec| import(&format!("{{}}\nspec: {spec}")).retained("spec: {ips: [192.0.2.7]}")["spec"]["ips"].take();
        assert_eq!(
            [ips("{type: ClusterSetIP}"), ips("{ips: [192.0.2.1]}")],
            [yaml("[192.0.2.7]"), yaml("[192.0.2.1]")]
        );
        assert!(ips("{type: Headless}").is_null());
    }
}
