use k8s_openapi::kube_aggregator::pkg::apis::apiregistration::v1::APIService;

use super::{ca_bundle, native::native};
use crate::Handler;

pub(super) fn handler() -> Handler {
    native::<APIService>().opt_in().retain(|desired, observed, patch| {
        // The API server refuses a bundle for a local API, and beside skipped verification.
        if desired.at("spec.service").exists() && desired.at("spec.insecureSkipTLSVerify").bool()? != Some(true) {
            ca_bundle::keep_injected("spec.caBundle", desired, observed, patch)?;
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use crate::testing::TestRequest;

    #[test]
    fn an_injected_bundle_is_kept_where_one_is_allowed() {
        let keeps = |spec| {
            TestRequest::new("apiregistration.k8s.io/v1", "APIService", &format!("spec: {{{spec}}}"))
                .retained("spec: {caBundle: A}")["spec"]["caBundle"]
                == "A"
        };
        assert!(keeps("service: {name: api}"));
        assert!(
            !keeps("service: {name: api}, insecureSkipTLSVerify: true")
                && !keeps("")
                && !keeps("service: {}, caBundle: B")
        );
    }
}
