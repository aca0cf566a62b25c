//! The objects that follow a MachinePool. Their providers write into their specs, and write again whatever is erased.
//!
//! This follows the machine pool controllers of Cluster API v1.13, and those of its providers for AWS at 2cf09d785, Azure
//! at 69ec3a40a and GCP at 5e0bb3b2.

use crate::{Handler, Keep};

/// Each infrastructure pool, with what its provider fills in where the template has nothing.
const POOLS: [(&str, &[&str]); 10] = [
    ("AWSMachinePool", &[]),
    ("AWSManagedMachinePool", &["spec.roleName"]),
    ("AzureASOManagedMachinePool", &[]),
    // Admission makes these up anew for every update that lacks them.
    ("AzureMachinePool", &["spec.template.sshPublicKey", "spec.systemAssignedIdentityRole.name"]),
    ("AzureManagedMachinePool", &["spec.subnetName"]),
    ("DevMachinePool", &[]),
    ("DockerMachinePool", &[]),
    ("GCPMachinePool", &[]),
    ("GCPManagedMachinePool", &[]),
    ("ROSAMachinePool", &["spec.availabilityZone"]),
];

const VERSIONS: [&str; 2] = ["v1beta2", "v1beta1"];
const DISCOVERY: &str = "spec.joinConfiguration.discovery";

pub(super) fn handlers() -> impl Iterator<Item = Handler> {
    POOLS.into_iter().map(|(kind, defaults)| pool(kind, defaults)).chain([kubeadm_config()])
}

fn pool(kind: &str, defaults: &'static [&str]) -> Handler {
    Handler::new("infrastructure.cluster.x-k8s.io", &VERSIONS, kind).retain(move |desired, observed, patch| {
        patch.because("the provider writes it");
        for path in ["spec.providerID", "spec.providerIDList"] {
            patch.keep(path, Keep::Always, desired, observed)?;
        }
        defaults.iter().try_for_each(|path| patch.keep(path, Keep::WhereUnset, desired, observed))
    })
}

/// Without its token, the controller stops renewing it, and machines that come later cannot join.
fn kubeadm_config() -> Handler {
    Handler::new("bootstrap.cluster.x-k8s.io", &VERSIONS, "KubeadmConfig").retain(|desired, observed, patch| {
        let kept: &[_] = match desired.at(DISCOVERY).get("file") {
            file if file.get("kubeConfig").exists() => &[
                ("file.kubeConfig.cluster.server", Keep::WhereUnset),
                ("file.kubeConfig.cluster.certificateAuthorityData", Keep::WhereUnset),
            ],
            file if file.exists() => &[],
            _ => &[
                // It rotates even a token that the template states.
                ("bootstrapToken.token", Keep::Always),
                ("bootstrapToken.apiServerEndpoint", Keep::WhereUnset),
                ("bootstrapToken.caCertHashes", Keep::WhereUnset),
                ("bootstrapToken.unsafeSkipCAVerification", Keep::WhereUnset),
            ],
        };
        patch.because("the bootstrap provider writes it");
        kept.iter().try_for_each(|(path, when)| patch.keep(&format!("{DISCOVERY}.{path}"), *when, desired, observed))
    })
}

#[cfg(test)]
mod tests {
    use crate::testing::{TestRequest, yaml};

    #[test]
    fn a_pool_keeps_its_machines_and_takes_the_templates_other_changes() {
        for (kind, _) in super::POOLS {
            let pool = TestRequest::new("infrastructure.cluster.x-k8s.io/v1beta2", kind, "spec: {size: large}");
            let sent = pool.retained("spec: {size: small, providerID: p, providerIDList: [a, b]}");
            assert_eq!(sent["spec"], yaml("{size: large, providerID: p, providerIDList: [a, b]}"));
        }
    }

    #[test]
    fn what_a_provider_made_up_stays_until_the_template_states_it() {
        let key = |spec| {
            let pool = TestRequest::new("infrastructure.cluster.x-k8s.io/v1beta1", "AzureMachinePool", spec);
            pool.retained("spec: {template: {sshPublicKey: random}}")["spec"]["template"]["sshPublicKey"].take()
        };
        assert_eq!([key("spec: {template: {}}"), key("spec: {template: {sshPublicKey: ours}}")], ["random", "ours"]);
    }

    #[test]
    fn a_kubeadm_config_keeps_the_way_to_join_that_its_template_asks_for() {
        let spec = |discovery| format!("spec: {{joinConfiguration: {{discovery: {discovery}}}}}");
        let sent = |template: &str, member| {
            let config = TestRequest::new("bootstrap.cluster.x-k8s.io/v1beta2", "KubeadmConfig", template);
            config.retained(&spec(member))["spec"]["joinConfiguration"]["discovery"].take()
        };
        let by_token = "{bootstrapToken: {token: t, apiServerEndpoint: e, caCertHashes: [h]}}";
        let by_file = "{file: {kubeConfig: {cluster: {server: s}, user: {}}}}";
        assert_eq!(sent("spec: {}", by_token), yaml(by_token));
        assert_eq!(sent(&spec("{bootstrapToken: {token: expired}}"), by_token), yaml(by_token));
        assert_eq!(sent(&spec("{file: {kubeConfig: {user: {}}}}"), by_file), yaml(by_file));
        assert_eq!(sent(&spec("{file: {kubeConfigPath: p}}"), by_token), yaml("file: {kubeConfigPath: p}"));
    }
}
