use k8s_openapi::api::core::v1::Secret;

use super::native::native;
use crate::{Handler, Keep};

pub(super) fn handler() -> Handler {
    native::<Secret>().opt_in().retain(|desired, observed, patch| match desired.get("type").str()? {
        Some("kubernetes.io/service-account-token") => {
            patch.because("each member issues its own token").unnoted().keep("data", Keep::Always, desired, observed)
        }
        _ => Ok(()),
    })
}

#[cfg(test)]
mod tests {
    use crate::testing::TestRequest;

    #[test]
    fn only_a_service_account_token_keeps_the_members_data() {
        let token = |kind| {
            TestRequest::new("v1", "Secret", &format!("{{type: {kind}, data: {{token: aHVi}}}}"))
                .retained("data: {token: bWVtYmVy}")["data"]["token"]
                .take()
        };
        assert_eq!(token("kubernetes.io/service-account-token"), "bWVtYmVy");
        assert_eq!(token("Opaque"), "aHVi");
    }
}
