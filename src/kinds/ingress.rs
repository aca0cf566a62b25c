use k8s_openapi::api::networking::v1::Ingress;

use super::{load_balancer, native::native};
use crate::{Handler, StatusRules};

pub(super) fn handler() -> Handler {
    native::<Ingress>()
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
}
