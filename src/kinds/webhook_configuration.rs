use k8s_openapi::api::admissionregistration::v1::{MutatingWebhookConfiguration, ValidatingWebhookConfiguration};

use super::{ca_bundle, native::native};
use crate::{Handler, Object, Patch, Result};

fn retain(desired: &Object<'_>, observed: &Object<'_>, patch: &mut Patch) -> Result<()> {
    ca_bundle::keep_injected("webhooks.*.clientConfig.caBundle", desired, observed, patch)
}

pub(super) fn mutating() -> Handler {
    native::<MutatingWebhookConfiguration>().opt_in().retain(retain)
}

pub(super) fn validating() -> Handler {
    native::<ValidatingWebhookConfiguration>().opt_in().retain(retain)
}

#[cfg(test)]
mod tests {
    use crate::testing::{TestRequest, yaml};

    #[test]
    fn an_injected_bundle_is_matched_by_name_and_a_stated_one_wins() {
        for kind in ["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"] {
            let desired = TestRequest::new(
                "admissionregistration.k8s.io/v1",
                kind,
                "webhooks: [{name: a, clientConfig: {caBundle: ''}}, {name: b, clientConfig: {caBundle: ours}}, {name: c}]",
            );
            let retained = desired.retained("webhooks: [{name: b, clientConfig: {caBundle: B}}, {name: gone, clientConfig: {caBundle: G}}, {name: a, clientConfig: {caBundle: A}}]");
            assert_eq!(
                retained["webhooks"],
                yaml("[{name: a, clientConfig: {caBundle: A}}, {name: b, clientConfig: {caBundle: ours}}, {name: c}]")
            );
        }
    }

    #[test]
    fn a_placeholder_is_no_bundle() {
        let hooks = |bundle| format!("webhooks: [{{name: a, clientConfig: {{caBundle: {bundle}}}}}]");
        let desired =
            TestRequest::new("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", &hooks("Cg=="));
        assert_eq!(desired.retained(&hooks("A"))["webhooks"], yaml(&hooks("A"))["webhooks"]);
    }
}
