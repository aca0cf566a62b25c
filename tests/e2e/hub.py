"""A real API server that holds what Karmada would have written for a small fleet."""

import base64
import contextlib
import json
from collections.abc import Iterator
from pathlib import Path

import servers
from servers import ROOT, Cluster, Json, eventually

SECRET = base64.b64encode(b"nobody may read this").decode()
REGISTRATIONS = "/apis/config.karmada.io/v1alpha1/resourceinterpreterwebhookconfigurations"
BINDINGS = "/apis/work.karmada.io/v1alpha2/namespaces/{}/resourcebindings"
RENDERER = "/apis/media.example.org/v1/namespaces/fleet/renderers/film"
DEPLOYMENT = "/apis/apps/v1/namespaces/fleet/deployments/web"
PROFILES = ROOT / "examples/profiles"
OPEN = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
POD = {"metadata": {"labels": {"app": "web"}}, "spec": {"containers": [{"name": "main", "image": "example.org/a:1"}]}}


def crd(api_version: str, kind: str, scope: str, schema: Json = OPEN) -> Json:
    group, version = api_version.split("/")
    served = {"name": version, "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}
    served |= {"subresources": {"status": {}}} if kind == "Renderer" else {}
    names = {"kind": kind, "plural": f"{kind.lower()}s"}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{names['plural']}.{group}"},
        "spec": {"group": group, "scope": scope, "names": names, "versions": [served]},
    }


def apply(cluster: Cluster, *objects: Json) -> None:
    listed = json.dumps({"apiVersion": "v1", "kind": "List", "items": objects})
    cluster.kubectl("apply", "--server-side", "--force-conflicts", "-f", "-", stdin=listed)


def wait_for_crds(cluster: Cluster) -> None:
    # kubectl fails at once on a CRD that has no conditions yet.
    wait = ["wait", "--for=condition=Established", "crd", "--all"]
    eventually("the CRDs are served", lambda: cluster.kubectl(*wait, check=False).returncode == 0)


def propagated(template: Json, shares: dict[str, int], **spec: Json) -> list[Json]:
    """A template with its binding and Works. `shares` are the members' replicas."""
    name, kind = template["metadata"]["name"], template["kind"]
    template["metadata"]["namespace"] = "fleet"
    resource = {"apiVersion": template["apiVersion"], "kind": kind, "namespace": "fleet", "name": name}
    metadata = {"name": f"{name}-{kind.lower()}", "labels": {"resourcebinding.karmada.io/permanent-id": name}}
    clusters = [{"name": cluster, "replicas": share} for cluster, share in shares.items()]
    placement = {"replicaScheduling": {"replicaSchedulingType": "Divided"}}
    spec = {"resource": resource, "replicas": sum(shares.values()), "clusters": clusters, "placement": placement} | spec
    binding = {"apiVersion": "work.karmada.io/v1alpha2", "kind": "ResourceBinding", "spec": spec}

    def work(cluster: str) -> Json:
        spec = template.get("spec", {})
        copy = template | {"spec": spec | {"size": shares[cluster]}} if "size" in spec else template
        own = metadata | {"namespace": f"karmada-es-{cluster}"}
        header = {"apiVersion": "work.karmada.io/v1alpha1", "kind": "Work", "metadata": own}
        return header | {"spec": {"workload": {"manifests": [copy]}}}

    return [template, binding | {"metadata": metadata | {"namespace": "fleet"}}, *map(work, shares)]


@contextlib.contextmanager
def running(home: Path, certificates: Path, *flags: object) -> Iterator[Cluster]:
    with servers.cluster(home, certificates, *flags) as cluster:
        apply(
            cluster,
            crd("work.karmada.io/v1alpha2", "ResourceBinding", "Namespaced"),
            crd("work.karmada.io/v1alpha2", "ClusterResourceBinding", "Cluster"),
            crd("work.karmada.io/v1alpha1", "Work", "Namespaced"),
            crd("config.karmada.io/v1alpha1", "ResourceInterpreterCustomization", "Cluster"),
            crd("config.karmada.io/v1alpha1", "ResourceInterpreterWebhookConfiguration", "Cluster"),
            crd("media.example.org/v1", "Renderer", "Namespaced"),
        )
        wait_for_crds(cluster)
        for namespace in ("fleet", "many", "karmada-es-ams", "karmada-es-fra"):
            cluster.kubectl("create", "namespace", namespace)
        cluster.kubectl("apply", "-f", ROOT / "manifests/rbac")
        spec = {"selector": {"matchLabels": {"app": "web"}}, "template": POD}
        web = {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web"}, "spec": spec}
        film: Json = {"apiVersion": "media.example.org/v1", "kind": "Renderer", "metadata": {"name": "film"}}
        key = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "key"}, "data": {"key": SECRET}}
        film["spec"] = {"size": 4, "auth": {"tokenSecretRef": {"name": "key"}}}
        apply(
            cluster,
            *propagated(web, {"ams": 1}, propagateDeps=True),
            *propagated(film, {"ams": 2, "fra": 2}, propagateDeps=True),
            *propagated(key, {"ams": 0}),
        )
        # More than one page of bindings.
        for number in range(510):
            resource = {"apiVersion": "v1", "kind": "ConfigMap", "namespace": "many", "name": f"n{number}"}
            binding: Json = {"apiVersion": "work.karmada.io/v1alpha2", "kind": "ResourceBinding"}
            binding |= {"metadata": {"name": f"n{number}"}, "spec": {"resource": resource}}
            cluster.api.json("POST", BINDINGS.format("many"), binding)
        yield cluster


def kubeconfig(karmada: Cluster, name: str, token: str | None = None, server: str | None = None) -> Path:
    config = json.loads(karmada.kubeconfig.read_text())
    config["users"][0]["user"]["token"] = token or karmada.api.token
    config["clusters"][0]["cluster"] |= {"server": server} if server else {}
    file = karmada.kubeconfig.with_name(name)
    file.write_text(json.dumps(config))
    return file


def under_roles(karmada: Cluster, *roles: str) -> Path:
    """The kubeconfig of an account that has these ClusterRoles and no other."""
    name = "-".join(roles)
    karmada.kubectl("create", "serviceaccount", name, check=False)
    for role in roles:
        flags = [f"--clusterrole={role}", f"--serviceaccount=default:{name}"]
        karmada.kubectl("create", "clusterrolebinding", f"{name}-{role}", *flags, check=False)
    may = ["auth", "can-i", "list", "resourcebindings", "-A", f"--as=system:serviceaccount:default:{name}"]
    eventually("the roles count", lambda: karmada.kubectl(*may, check=False).returncode == 0)
    return kubeconfig(karmada, name, karmada.kubectl("create", "token", name).stdout.strip())


def registered(karmada: Cluster) -> dict[str, list[str]]:
    status, text = karmada.api.request("GET", f"{REGISTRATIONS}/dragoman")
    rules = json.loads(text)["webhooks"][0]["rules"] if status == 200 else []
    return {rule["kinds"][0]: rule["operations"] for rule in rules}
