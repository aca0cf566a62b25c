"""Accounts that have no more than the shipped roles."""

import json
from pathlib import Path

from servers import ROOT, Cluster

# The proxy impersonates a service account's groups too.
GROUPS = ["--group=system:serviceaccounts", "--group=system:serviceaccounts:default"]


def bind(cluster: Cluster, role: str, *whom: str) -> None:
    name = f"{role}-{whom[0].rpartition(':')[2]}"
    cluster.kubectl("create", "clusterrolebinding", name, f"--clusterrole=dragoman-{role}", *whom)


def account(clusters: dict[str, Cluster], name: str, role: str, members: list[str]) -> Path:
    """The kubeconfig of an account that has one command's role, and may read the copies in these members."""
    hub, whom = clusters["hub"], f"--serviceaccount=default:{name}"
    hub.kubectl("apply", "-f", ROOT / "manifests/rbac")
    hub.kubectl("create", "serviceaccount", name)
    bind(hub, role, whom)
    for member in members:
        clusters[member].kubectl("apply", "-f", ROOT / "manifests/rbac/explain.yaml")
        bind(clusters[member], "read-copies", whom)
    config = json.loads(hub.kubeconfig.read_text())
    config["users"][0]["user"]["token"] = hub.kubectl("create", "token", name).stdout.strip()
    file = hub.kubeconfig.with_name(name)
    file.write_text(json.dumps(config))
    return file
