"""Member clusters, and the two ways in which they join Karmada."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import servers
from control_plane import CLUSTERS, CRDS, controller_flags, install_crds, kube_controllers
from kubelet import kubelet
from programs import Program, karmada, resolving_dragoman_to
from servers import Cluster, eventually, run

# Dragoman's Service name leads here from the pull-mode member.
MEMBER_ADDRESS = "127.0.0.2"


@contextlib.contextmanager
def member(home: Path, certificates: Path) -> Iterator[Cluster]:
    # No controller here would take the taint off a new node.
    with servers.cluster(home, certificates, "--disable-admission-plugins=TaintNodesByCondition") as cluster:
        install_crds(cluster, CRDS)
        controllers = kube_controllers(
            home, cluster, "deployment", "replicaset", "statefulset", "job", "pvc-protection"
        )
        with controllers, kubelet(cluster.api):
            yield cluster


def join_by_push(hub: Cluster, name: str, cluster: Cluster) -> None:
    configs = [f"--kubeconfig={hub.kubeconfig}", f"--cluster-kubeconfig={cluster.kubeconfig}"]
    run(karmada("karmadactl"), "join", name, *configs)


def agent(hub: Cluster, name: str, cluster: Cluster) -> Program:
    """Joins the member in pull mode, and applies its Works for as long as it runs."""
    home = cluster.kubeconfig.parent
    return Program(
        home,
        "karmada-agent",
        *resolving_dragoman_to(MEMBER_ADDRESS, home),
        karmada("karmada-agent"),
        f"--karmada-kubeconfig={hub.kubeconfig}",
        f"--kubeconfig={cluster.kubeconfig}",
        f"--cluster-name={name}",
        f"--cluster-api-endpoint=https://127.0.0.1:{cluster.api.port}",
        "--controllers=*,-certRotation",
        *controller_flags(),
    )


def wait_until_ready(hub: Cluster, name: str) -> None:
    eventually(f"{name} has joined", lambda: hub.api.request("GET", f"{CLUSTERS}/{name}")[0] == 200)
    hub.kubectl("wait", "--for=condition=Ready", "--timeout=120s", f"clusters.cluster.karmada.io/{name}")
