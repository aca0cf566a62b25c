use k8s_openapi::api::networking::v1::Ingress;

use super::native::native;
use crate::{
    Handler,
    rules::{
        load_balancer,
        status::{Combine, StatusRules, reflect_whole},
    },
};

pub(super) fn handler() -> Handler {
    native::<Ingress>()
        .status(StatusRules::default().with(Combine::With(load_balancer::merge), &["loadBalancer"]))
        .interpret_status(reflect_whole)
        .interpret_health(load_balancer::health)
        .interpret_dependency(|ingress, dependencies| {
            ingress
                .at("spec.tls")
                .items()?
                .try_for_each(|tls| dependencies.add_named("v1", "Secret", tls.get("secretName")))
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
