use k8s_openapi::api::networking::v1::Ingress;

use super::{load_balancer, native::native};
use crate::{Handler, Keep, Object, Patch, Result, StatusRules};

pub(super) fn handler() -> Handler {
    native::<Ingress>()
        .retain(retain)
        .status(StatusRules::default().reflecting_all())
        .aggregate_status(load_balancer::aggregate)
        .interpret_health(load_balancer::health)
        .interpret_dependency(|ingress, dependencies| {
            ingress.at("spec.tls").items()?.try_for_each(|tls| {
                dependencies.add("v1", "Secret", tls.get("secretName").str()?.unwrap_or_default());
                Ok(())
            })
        })
}

/// Admission fills in the cluster's default class at creation only, and not where the older annotation names one.
fn retain(desired: &Object<'_>, observed: &Object<'_>, patch: &mut Patch) -> Result<()> {
    if desired.annotation("kubernetes.io/ingress.class").exists() {
        return Ok(());
    }
    patch.because("it is the member's default class").keep("spec.ingressClassName", Keep::WhereUnset, desired, observed)
}

#[cfg(test)]
mod tests {
    use crate::testing::TestRequest;

    fn ingress(body: &str) -> TestRequest {
        TestRequest::new("networking.k8s.io/v1", "Ingress", body)
    }

    #[test]
    fn an_entry_without_a_secret_does_not_stop_the_others() {
        assert_eq!(ingress("spec: {tls: [{hosts: [a]}, {secretName: site}]}").dependencies(), ["Secret/site"]);
    }

    #[test]
    fn it_is_healthy_once_it_has_an_address() {
        assert!(ingress("status: {loadBalancer: {ingress: [{ip: 192.0.2.1}]}}").is_healthy());
        assert!(!ingress("status: {loadBalancer: {ingress: [{}]}}").is_healthy());
    }

    #[test]
    fn the_default_class_stays_until_the_template_names_one() {
        let class =
            |body| ingress(body).retained("spec: {ingressClassName: public}")["spec"]["ingressClassName"].take();
        assert_eq!([class("spec: {}"), class("spec: {ingressClassName: inner}")], ["public", "inner"]);
        assert!(class("metadata: {annotations: {kubernetes.io/ingress.class: inner}}").is_null());
    }
}
