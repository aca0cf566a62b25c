"""Karmada's control plane, put together as its own manifests do, but from local processes."""

import base64
import contextlib
import json
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import servers
from programs import Program, karmada, karmada_source, resolving_dragoman_to
from servers import ROOT, Cluster, Endpoint, eventually, free_ports, run

CRDS = "\n---\n".join((ROOT / file).read_text() for file in ("tests/karmada/crds.yaml", "examples/profiles/crd.yaml"))
CLUSTERS = "/apis/cluster.karmada.io/v1alpha1/clusters"
AGGREGATED_NAME = "karmada-aggregated-apiserver.karmada-system.svc"
# Dragoman's Service name leads here from the control plane.
HUB_ADDRESS = "127.0.0.1"


@dataclass
class ControlPlane:
    cluster: Cluster
    controller_manager: Program
    scheduler: Program


def ca_bundle(certificates: Path) -> str:
    return base64.b64encode((certificates / "ca.crt").read_bytes()).decode()


def install_crds(cluster: Cluster, manifests: str) -> None:
    cluster.kubectl("apply", "--server-side", "-f", "-", stdin=manifests)
    cluster.kubectl("wait", "--for=condition=Established", "--timeout=120s", "crd", "--all")


def kube_controllers(home: Path, cluster: Cluster, *names: str) -> Program:
    return Program(
        home,
        "kube-controller-manager",
        "kube-controller-manager",
        f"--kubeconfig={cluster.kubeconfig}",
        f"--controllers={','.join(['namespace', 'garbagecollector', 'serviceaccount-token', *names])}",
        f"--service-account-private-key-file={home}/accounts.key",
        f"--root-ca-file={cluster.api.ca}",
        f"--flex-volume-plugin-dir={home}/flex",
        "--secure-port=0",
        "--leader-elect=false",
    )


def controller_flags() -> list[str]:
    """What each of Karmada's controllers needs in order to run alone and on loopback."""
    metrics, probes = free_ports(2)
    addresses = [f"--metrics-bind-address=127.0.0.1:{metrics}", f"--health-probe-bind-address=127.0.0.1:{probes}"]
    return [*addresses, "--leader-elect=false", "--v=2"]


def front_proxy_flags(home: Path) -> list[str]:
    """The API server shows this certificate to the aggregated one, which serves Cluster objects."""
    key, certificate = home / "proxy.key", home / "proxy.crt"
    subject = ["-subj", "/CN=front-proxy", "-addext", "extendedKeyUsage=clientAuth"]
    run("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", *subject, "-keyout", key, "-out", certificate)
    return [
        f"--proxy-client-cert-file={certificate}",
        f"--proxy-client-key-file={key}",
        f"--requestheader-client-ca-file={certificate}",
        "--requestheader-allowed-names=front-proxy",
        "--requestheader-username-headers=X-Remote-User",
        "--requestheader-group-headers=X-Remote-Group",
        "--requestheader-extra-headers-prefix=X-Remote-Extra-",
    ]


@contextlib.contextmanager
def karmada_api(home: Path, certificates: Path, cluster: Cluster) -> Iterator[None]:
    """Karmada's CRDs, and the webhook that defaults, validates and converts their objects."""
    port, probes = free_ports(2)

    def localized(manifest: str) -> str:
        for address in ("{{name}}.{{namespace}}.svc:443", "karmada-webhook.karmada-system.svc:443"):
            manifest = manifest.replace(address, f"127.0.0.1:{port}")
        return manifest.replace("{{caBundle}}", ca_bundle(certificates))

    crds = shutil.copytree(karmada_source("charts/karmada/_crds"), home / "crds", copy_function=shutil.copyfile)
    for patch in crds.glob("patches/*.yaml"):
        patch.write_text(localized(patch.read_text()))
    install_crds(cluster, f"{run('kubectl', 'kustomize', crds).stdout}\n---\n{CRDS}")
    flags = [
        f"--kubeconfig={cluster.kubeconfig}",
        "--bind-address=127.0.0.1",
        f"--secure-port={port}",
        f"--cert-dir={certificates}",
        "--metrics-bind-address=0",
        f"--health-probe-bind-address=127.0.0.1:{probes}",
    ]
    with Program(home, "karmada-webhook", karmada("karmada-webhook"), *flags):
        webhook = Endpoint(port, certificates / "ca.crt")
        eventually("karmada-webhook is ready", lambda: webhook.request("GET", "/readyz/")[0] == 200)
        configuration = karmada_source("artifacts/deploy/webhook-configuration.yaml").read_text()
        cluster.kubectl("apply", "-f", "-", stdin=localized(configuration))
        yield


@contextlib.contextmanager
def cluster_api(home: Path, certificates: Path, cluster: Cluster) -> Iterator[None]:
    """The aggregated API server, which serves Cluster objects."""
    (port,) = free_ports(1)
    flags = [
        *(f"--{use}kubeconfig={cluster.kubeconfig}" for use in ("", "authentication-", "authorization-")),
        "--bind-address=127.0.0.1",
        f"--secure-port={port}",
        f"--etcd-servers=http://127.0.0.1:{cluster.etcd.port}",
        "--etcd-prefix=/aggregated",
        f"--tls-cert-file={certificates}/tls.crt",
        f"--tls-private-key-file={certificates}/tls.key",
    ]
    name, namespace, _ = AGGREGATED_NAME.split(".")
    service = {
        "apiVersion": "apiregistration.k8s.io/v1",
        "kind": "APIService",
        "metadata": {"name": "v1alpha1.cluster.karmada.io"},
        "spec": {
            "group": "cluster.karmada.io",
            "version": "v1alpha1",
            "groupPriorityMinimum": 2000,
            "versionPriority": 10,
            "caBundle": ca_bundle(certificates),
            "service": {"name": name, "namespace": namespace, "port": port},
        },
    }
    with Program(home, name, karmada(name), *flags):
        aggregated = Endpoint(port, certificates / "ca.crt", cluster.api.token)
        eventually(f"{name} is ready", lambda: aggregated.request("GET", "/readyz")[0] == 200)
        cluster.kubectl("-n", namespace, "create", "service", "externalname", name, "--external-name=localhost")
        cluster.kubectl("apply", "-f", "-", stdin=json.dumps(service))
        eventually("Cluster objects are served", lambda: cluster.api.request("GET", CLUSTERS)[0] == 200)
        yield


@contextlib.contextmanager
def control_plane(home: Path, certificates: Path) -> Iterator[ControlPlane]:
    # No controller here would take the finalizer off a deleted claim.
    unprotected = "--disable-admission-plugins=StorageObjectInUseProtection"
    with servers.cluster(home, certificates, unprotected, *front_proxy_flags(home)) as cluster:
        for namespace in ("karmada-system", "karmada-cluster"):
            cluster.api.json("POST", "/api/v1/namespaces", {"metadata": {"name": namespace}})
        controller_manager = Program(
            home,
            "karmada-controller-manager",
            *resolving_dragoman_to(HUB_ADDRESS, home),
            karmada("karmada-controller-manager"),
            f"--kubeconfig={cluster.kubeconfig}",
            "--feature-gates=Failover=true",
            "--enable-no-execute-taint-eviction",
            *controller_flags(),
        )
        scheduler = Program(
            home,
            "karmada-scheduler",
            karmada("karmada-scheduler"),
            f"--kubeconfig={cluster.kubeconfig}",
            "--enable-scheduler-estimator=false",
            *controller_flags(),
        )
        with (
            karmada_api(home, certificates, cluster),
            cluster_api(home, certificates, cluster),
            kube_controllers(home, cluster, "clusterrole-aggregation"),
            controller_manager,
            scheduler,
        ):
            yield ControlPlane(cluster, controller_manager, scheduler)
