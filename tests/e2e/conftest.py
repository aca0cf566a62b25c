import base64
import json
import os

import pytest

import host
import hub
import servers


@pytest.fixture(scope="session")
def certificates(tmp_path_factory):
    folder = tmp_path_factory.mktemp("certificates")
    servers.run(servers.DRAGOMAN, "certs", "--cert-dir", folder)
    return folder


@pytest.fixture(scope="session")
def cluster(tmp_path_factory, certificates):
    with servers.cluster(tmp_path_factory.mktemp("cluster"), certificates) as running:
        yield running


@pytest.fixture(scope="session")
def webhook(tmp_path_factory, certificates):
    with servers.webhook(tmp_path_factory.mktemp("webhook"), certificates) as running:
        yield running


@pytest.fixture(scope="module")
def karmada(tmp_path_factory, certificates):
    """An API server for each module, since some tests compact its history."""
    with hub.running(tmp_path_factory.mktemp("karmada"), certificates) as running:
        yield running


@pytest.fixture
def kubelet(karmada, cluster, tmp_path):
    """A namespace of the host cluster in which pods run, with the least kubeconfig that the hooks need."""
    config = json.loads(hub.under_roles(karmada, "dragoman-register", "dragoman-unregister").read_text())
    trust = {"certificate-authority-data": base64.b64encode(karmada.api.ca.read_bytes()).decode()}
    config["clusters"][0]["cluster"] = {"server": config["clusters"][0]["cluster"]["server"]} | trust
    namespace = f"hooks-{os.urandom(4).hex()}"
    cluster.kubectl("create", "namespace", namespace)
    secret = ["secret", "generic", "karmada-kubeconfig", f"--from-literal=kubeconfig={json.dumps(config)}"]
    cluster.kubectl("-n", namespace, "create", *secret)
    karmada.api.request("DELETE", f"{hub.REGISTRATIONS}/dragoman")
    with host.kubelet(cluster.api, namespace, tmp_path, servers.free_ports(1)[0]) as running:
        yield running
