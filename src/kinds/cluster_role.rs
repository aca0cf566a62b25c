use k8s_openapi::api::rbac::v1::ClusterRole;

use super::native::native;
use crate::{Handler, Keep};

pub(super) fn handler() -> Handler {
    native::<ClusterRole>().opt_in().retain(|desired, observed, patch| {
        if desired.get("aggregationRule").exists() {
            patch.because("the member's controller fills an aggregated role").unnoted().keep(
                "rules",
                Keep::Exactly,
                desired,
                observed,
            )?;
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use crate::testing::{TestRequest, yaml};

    #[test]
    fn only_an_aggregated_role_keeps_the_members_rules() {
        let rules = |body| {
            TestRequest::new("rbac.authorization.k8s.io/v1", "ClusterRole", body).retained("rules: [{verbs: [get]}]")["rules"].take()
        };
        assert_eq!(rules("aggregationRule: {}"), yaml("[{verbs: [get]}]"));
        assert_eq!(rules("{}"), Value::Null);
    }
}
