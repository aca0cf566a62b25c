use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;

use super::{ca_bundle, native::native};
use crate::Handler;

pub(super) fn handler() -> Handler {
    native::<CustomResourceDefinition>().opt_in().retain(|desired, observed, patch| {
        // A template that has dropped its conversion webhook must not get half of one back.
        if desired.at("spec.conversion.webhook.clientConfig").exists() {
            ca_bundle::keep_injected("spec.conversion.webhook.clientConfig.caBundle", desired, observed, patch)?;
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use crate::testing::{TestRequest, yaml};

    #[test]
    fn an_injected_bundle_is_kept_only_while_there_is_a_webhook() {
        let observed = "spec: {conversion: {webhook: {clientConfig: {caBundle: A}}}}";
        let spec = |desired| {
            TestRequest::new("apiextensions.k8s.io/v1", "CustomResourceDefinition", desired).retained(observed)["spec"]
                .take()
        };
        assert_eq!(spec("spec: {conversion: {webhook: {clientConfig: {}}}}"), yaml(observed)["spec"]);
        assert_eq!(spec("spec: {conversion: {strategy: None}}"), yaml("conversion: {strategy: None}"));
    }
}
