use k8s_openapi::api::core::v1::ConfigMap;

use super::native::native;
use crate::Handler;

/// It has only the rules of Retain that every kind shares.
pub(super) fn handler() -> Handler {
    native::<ConfigMap>().opt_in()
}

#[cfg(test)]
mod tests {
    use crate::testing::{TestRequest, yaml};

    #[test]
    fn a_member_keeps_the_key_that_the_annotation_names() {
        let desired = "{metadata: {annotations: {dragoman/retain: /data/region}}, data: {mode: new, region: unset}}";
        let retained = TestRequest::new("v1", "ConfigMap", desired).retained("data: {mode: old, region: north}");
        assert_eq!(retained["data"], yaml("{mode: new, region: north}"));
    }
}
