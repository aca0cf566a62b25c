//! Secrets that an object of the input makes in each member, and that are therefore not missing.

use serde_json::Value;

use crate::input::Manifest;

/// The names of the Secrets that an object makes in its own namespace.
pub(super) fn secrets(producer: &Manifest) -> Vec<String> {
    let (gvk, name) = (producer.gvk(), producer.name());
    let value = producer.value();
    let text = |pointer: &str| value.pointer(pointer).and_then(Value::as_str).unwrap_or_default();
    let named_at = |pointer| vec![Some(text(pointer)).filter(|stated| !stated.is_empty()).unwrap_or(name).to_owned()];
    let suffixed = |suffixes: &[&str]| suffixes.iter().map(|suffix| format!("{name}-{suffix}")).collect();
    let is_issued = ["issuer", "cluster-issuer"]
        .iter()
        .any(|key| !text(&format!("/metadata/annotations/cert-manager.io~1{key}")).is_empty());
    match (gvk.group, gvk.kind) {
        ("cert-manager.io", "Certificate") => named_at("/spec/secretName"),
        ("external-secrets.io", "ExternalSecret") => named_at("/spec/target/name"),
        ("secrets.hashicorp.com", _) => named_at("/spec/destination/name"),
        ("bitnami.com", "SealedSecret") | ("kafka.strimzi.io", "KafkaUser") => vec![name.to_owned()],
        ("postgresql.cnpg.io", "Cluster") => suffixed(&["app", "superuser", "ca", "server", "replication"]),
        ("rabbitmq.com", "RabbitmqCluster") => suffixed(&["default-user", "erlang-cookie"]),
        ("secrets-store.csi.x-k8s.io", "SecretProviderClass") => {
            texts(items(&value, "/spec/secretObjects"), "secretName")
        }
        ("networking.k8s.io", "Ingress") if is_issued => texts(items(&value, "/spec/tls"), "secretName"),
        ("gateway.networking.k8s.io", "Gateway") if is_issued => {
            texts(items(&value, "/spec/listeners").flat_map(|listener| items(listener, "/tls/certificateRefs")), "name")
        }
        // Many charts have a Job make their webhook's certificate, with kube-webhook-certgen.
        ("batch", "Job") => {
            let arguments =
                items(&value, "/spec/template/spec/containers").flat_map(|container| items(container, "/args"));
            let arguments: Vec<_> = arguments.filter_map(Value::as_str).collect();
            // Its other Job has the same flag, and only reads the Secret.
            let names = arguments.iter().filter_map(|argument| argument.strip_prefix("--secret-name="));
            names.filter(|_| arguments.contains(&"create")).map(str::to_owned).collect()
        }
        // Crossplane's resources, which are of many groups.
        _ => texts(value.pointer("/spec/writeConnectionSecretToRef").into_iter(), "name"),
    }
}

fn items<'v>(parent: &'v Value, pointer: &str) -> impl Iterator<Item = &'v Value> + use<'v> {
    parent.pointer(pointer).and_then(Value::as_array).into_iter().flatten()
}

fn texts<'v>(items: impl Iterator<Item = &'v Value>, key: &str) -> Vec<String> {
    items.filter_map(|item| Some(item[key].as_str()?.to_owned())).collect()
}
