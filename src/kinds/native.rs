use k8s_openapi::Resource;

use crate::Handler;

pub(super) fn native<K: Resource>() -> Handler {
    native_named(K::GROUP, K::VERSION, K::KIND)
}

/// Every native kind offers Retain, so that the rules which all kinds share apply to it.
pub(super) fn native_named(group: &str, version: &str, kind: &str) -> Handler {
    Handler::new(group, &[version], kind).retain(|_, _, _| Ok(()))
}
