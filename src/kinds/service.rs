use k8s_openapi::api::core::v1::Service;

use super::{load_balancer, native::native};
use crate::{Handler, Health, Keep, Object, Patch, Result, Status, StatusRules};

const MANAGED_BY_ROLLOUTS: &str = "argo-rollouts.argoproj.io/managed-by-rollouts";

pub(super) fn handler() -> Handler {
    let reflected = StatusRules::default().reflecting(&["loadBalancer"]);
    native::<Service>()
        .retain(retain)
        .interpret_status(move |service| match is_load_balancer(service)? {
            true => reflected.reflect(service),
            false => Ok(Status::new()),
        })
        .aggregate_status(|template, members| match is_load_balancer(template)? {
            true => load_balancer::aggregate(template, members),
            false => template.get("status").to_map(),
        })
        .interpret_health(|service| match is_load_balancer(service)? {
            true => load_balancer::health(service),
            false => Ok(Health::new(true, "it has no load balancer to wait for")),
        })
}

fn retain(desired: &Object<'_>, observed: &Object<'_>, patch: &mut Patch) -> Result<()> {
    patch.because("the member allocated it").unnoted();
    patch.keep("spec.clusterIP", Keep::Assigned, desired, observed)?;
    patch.keep("spec.healthCheckNodePort", Keep::Assigned, desired, observed)?;
    if is_load_balancer(desired)? && is_load_balancer(observed)? {
        patch.because("a load balancer's class is immutable").immutable().unnoted();
        patch.keep("spec.loadBalancerClass", Keep::Exactly, desired, observed)?;
    }
    // Without this key, a stable Service would also select the canary's pods.
    if [desired, observed].iter().any(|service| service.annotation(MANAGED_BY_ROLLOUTS).exists()) {
        patch.because("Argo Rollouts pins the Service to one ReplicaSet").unnoted();
        patch.keep("spec.selector.rollouts-pod-template-hash", Keep::Exactly, desired, observed)?;
    }
    Ok(())
}

fn is_load_balancer(service: &Object<'_>) -> Result<bool> {
    Ok(service.at("spec.type").str()? == Some("LoadBalancer"))
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use crate::testing::{TestRequest, yaml};

    fn service(kind: &str) -> TestRequest {
        TestRequest::new("v1", "Service", &format!("spec: {{type: {kind}}}"))
    }

    #[test]
    fn addresses_are_merged_and_sorted_with_their_ports_united() {
        let members = [
            "loadBalancer: {ingress: [{ip: 192.0.2.9}, {ip: 192.0.2.1, ports: [{port: 443}]}, {hostname: b.example.org}]}",
            "loadBalancer: {ingress: [{ip: 192.0.2.1, ports: [{port: 443}, {port: 80}]}, {hostname: a.example.org}]}",
        ];
        let expected = "[{hostname: a.example.org}, {hostname: b.example.org}, {ip: 192.0.2.1, ports: [{port: 80}, {port: 443}]}, {ip: 192.0.2.9}]";
        assert_eq!(service("LoadBalancer").aggregated(&members)["loadBalancer"]["ingress"], yaml(expected));
        assert_eq!(service("ClusterIP").aggregated(&members), Value::Null);
    }

    #[test]
    fn only_a_load_balancer_waits_for_an_address() {
        assert!(service("ClusterIP").is_healthy() && !service("LoadBalancer").is_healthy());
    }

    #[test]
    fn what_the_member_allocated_is_kept() {
        let retained = service("LoadBalancer")
            .retained("spec: {clusterIP: 192.0.2.7, healthCheckNodePort: 0, sessionAffinity: ClientIP}");
        assert_eq!(retained["spec"], yaml("{type: LoadBalancer, clusterIP: 192.0.2.7}"));
    }

    #[test]
    fn a_load_balancers_class_is_the_members_until_the_type_changes() {
        let class = |kind| {
            service(kind).retained("spec: {type: LoadBalancer, loadBalancerClass: a}")["spec"]["loadBalancerClass"]
                .take()
        };
        assert_eq!([class("LoadBalancer"), class("ClusterIP")], ["a".into(), Value::Null]);
    }

    #[test]
    fn the_selector_of_a_rollout_is_kept_only_on_a_service_that_argo_has_marked() {
        let selector = |annotations: &str| {
            let observed = format!(
                "{{metadata: {{annotations: {annotations}}}, spec: {{selector: {{app: a, rollouts-pod-template-hash: abc}}}}}}"
            );
            service("ClusterIP, selector: {app: b}").retained(&observed)["spec"]["selector"].take()
        };
        assert_eq!(
            selector("{argo-rollouts.argoproj.io/managed-by-rollouts: web}"),
            yaml("{app: b, rollouts-pod-template-hash: abc}")
        );
        assert_eq!(selector("{}"), yaml("app: b"));
    }
}
