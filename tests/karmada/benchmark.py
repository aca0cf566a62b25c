"""Takes Deployments from apply to available under a real Karmada, without Dragoman and then with it.

docs/performance.md has the command and the method.
"""

import argparse
import contextlib
import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import members
import programs
import servers
from control_plane import AGGREGATED_NAME, HUB_ADDRESS, control_plane, kube_controllers
from installation import PROFILES, server
from kubelet import ROOM
from objects import MERGE_PATCH, Objects
from programs import Program
from servers import DRAGOMAN, Cluster, Endpoint, Json, eventually, free_ports, run
from templates import policy, workload

MOST_TIME, MOST_CPU = 1.1, 1.2
# At their default rates the clients would spend the run waiting, and the wait would hide what a call costs.
UNTHROTTLED = ("--kube-api-qps=1000", "--kube-api-burst=1000")
WARM_UP_COUNT = 10
# Karmada's last calls about an object may come after it is available.
SETTLING_SECONDS = 3


@dataclass
class Figures:
    seconds: float
    cpu_seconds: float
    calls: Counter[str] = field(default_factory=Counter)
    resync: "subprocess.CompletedProcess[str] | None" = None
    resync_seconds: float = 0


def watch(api: Endpoint, path: str, selector: str = "") -> Iterator[Json]:
    """Gives each object as it changes, and None every few seconds. Polling a list would load the cores."""
    own, version = Endpoint(api.port, api.ca, api.token), ""
    while True:
        query = f"watch=1&timeoutSeconds=3&fieldSelector={selector}&resourceVersion={version}"
        own.connection.request("GET", f"{path}?{query}", headers={"Authorization": f"Bearer {api.token}"})
        reply = own.connection.getresponse()
        assert reply.status == 200, reply.read()
        for event in map(json.loads, reply):
            # An error says that the version is too old, and a watch without one starts from the present.
            version = "" if event["type"] == "ERROR" else event["object"]["metadata"]["resourceVersion"]
            if event["type"] in ("ADDED", "MODIFIED"):
                yield event["object"]
        yield None


def start_pods(api: Endpoint, stopped: threading.Event) -> None:
    own = Endpoint(api.port, api.ca, api.token)
    for pod in watch(api, "/api/v1/pods", "status.phase=Pending"):
        if stopped.is_set():
            return
        if pod:
            ready = {"type": "Ready", "status": "True", "lastTransitionTime": pod["metadata"]["creationTimestamp"]}
            path = "/api/v1/namespaces/{namespace}/pods/{name}/status".format(**pod["metadata"])
            own.json("PATCH", path, {"status": {"phase": "Running", "conditions": [ready]}}, MERGE_PATCH)


@contextlib.contextmanager
def member(home: Path, certificates: Path) -> Iterator[Cluster]:
    with servers.cluster(home, certificates, "--disable-admission-plugins=TaintNodesByCondition") as cluster:
        status = {"capacity": ROOM, "allocatable": ROOM, "conditions": [{"type": "Ready", "status": "True"}]}
        cluster.api.json("POST", "/api/v1/nodes", {"metadata": {"name": "node"}, "status": status})
        controllers, stopped = kube_controllers(home, cluster, "deployment", "replicaset"), threading.Event()
        controllers.words += UNTHROTTLED
        with controllers, ThreadPoolExecutor() as threads:
            kubelet = threads.submit(start_pods, cluster.api, stopped)
            try:
                yield cluster
            finally:
                stopped.set()
                kubelet.result()


def cpu_seconds(program: Program) -> float:
    (address,) = [str(word) for word in program.words if str(word).startswith("--metrics-bind-address=")]
    metrics = Endpoint(int(address.rpartition(":")[2])).request("GET", "/metrics")[1]
    return float(re.findall(r"^process_cpu_seconds_total (\S+)$", metrics, re.M)[0])


def prepared(hub: Cluster, member: Cluster, namespace: str) -> Objects:
    hub.api.json("POST", "/api/v1/namespaces", {"metadata": {"name": namespace}})
    path = f"/api/v1/namespaces/{namespace}"
    eventually("the member has the namespace", lambda: member.api.request("GET", path)[0] == 200)
    objects = Objects("hub", hub, namespace)
    objects.create(policy({"clusterAffinity": {"clusterNames": ["member1"]}}))
    return objects


def deploy(hub: Objects, count: int) -> float:
    """The seconds from the first Deployment's creation until the last template has its replica available."""
    waiting, start = {f"web-{number}" for number in range(count)}, time.monotonic()
    with ThreadPoolExecutor() as threads:
        applying = threads.submit(hub.create, *(workload("Deployment", name, 1) for name in sorted(waiting)))
        for deployment in watch(hub.cluster.api, hub.path("Deployment")):
            if deployment and deployment.get("status", {}).get("availableReplicas") == 1:
                waiting.discard(deployment["metadata"]["name"])
            if not waiting or applying.done() and applying.exception():
                break
            if time.monotonic() - start > 120 + count:
                raise TimeoutError(f"{len(waiting)} of {count} Deployments did not become available")
        applying.result()
    return time.monotonic() - start


def measure(home: Path, certificates: Path, count: int, with_dragoman: bool) -> Figures:
    """Each measurement has a control plane and a member of its own, so neither inherits the other's objects."""
    for folder in ("hub", "member"):
        (home / folder).mkdir(parents=True)
    with contextlib.ExitStack() as running:
        karmada = running.enter_context(control_plane(home / "hub", certificates))
        hub, member1 = karmada.cluster, running.enter_context(member(home / "member", certificates))
        members.join_by_push(hub, "member1", member1)
        members.wait_until_ready(hub, "member1")
        dragoman = None
        if with_dragoman:
            (port,) = free_ports(1)
            dragoman = running.enter_context(server(home, certificates, HUB_ADDRESS, port))
            address = [f"--service=dragoman-system/dragoman:{port}", f"--ca-file={certificates}/ca.crt"]
            hub.kubectl("apply", "-f", "-", stdin=run(DRAGOMAN, "register", *address, PROFILES).stdout)
        karmada.controller_manager.words += tuple(flag.replace("kube", "cluster") for flag in UNTHROTTLED)
        for program in (karmada.controller_manager, karmada.scheduler):
            program.words += (*UNTHROTTLED, "--v=0")
            program.restart()

        deploy(prepared(hub, member1, "warm-up"), WARM_UP_COUNT)
        fleet = prepared(hub, member1, "fleet")
        time.sleep(SETTLING_SECONDS)
        cpu_before = cpu_seconds(karmada.controller_manager)
        calls_before = dragoman.requests() if dragoman else Counter[str]()
        seconds = deploy(fleet, count)
        time.sleep(SETTLING_SECONDS)
        figures = Figures(seconds, cpu_seconds(karmada.controller_manager) - cpu_before)
        if dragoman:
            figures.calls = dragoman.requests() - calls_before
            assert figures.calls["InterpretHealth"] >= count, f"Karmada did not ask about each object: {figures.calls}"
            resync = [DRAGOMAN, "resync", f"--kubeconfig={hub.kubeconfig}", PROFILES, "-n", fleet.namespace, "--all"]
            start = time.monotonic()
            figures.resync = subprocess.run(resync, capture_output=True, text=True, timeout=120 + count)
            figures.resync_seconds = time.monotonic() - start
        return figures


def report(count: int, alone: Figures, ours: Figures) -> list[str]:
    """Prints the figures, and returns what was missed."""
    missed = []
    print(f"{f'{count} Deployments':<28}{'Karmada alone':>15}{'With Dragoman':>15}{'Ratio':>8}{'Limit':>8}")
    for what, without, with_it, limit in [
        ("Apply to available", alone.seconds, ours.seconds, MOST_TIME),
        ("Controller manager's CPU", alone.cpu_seconds, ours.cpu_seconds, MOST_CPU),
    ]:
        print(f"{what:<28}{without:>13.1f} s{with_it:>13.1f} s{with_it / without:>8.2f}{limit:>8}")
        if with_it / without > limit:
            missed.append(f"{what} is above {limit} times that of Karmada alone.")
    each = ", ".join(f"{operation} {calls / count:.1f}" for operation, calls in ours.calls.most_common())
    print(f"Calls per object: {ours.calls.total() / count:.1f} ({each})")
    if ours.resync and ours.resync.returncode:
        missed.append(f"resync failed:\n{ours.resync.stdout}{ours.resync.stderr}")
    else:
        print(f"resync of all of them: {ours.resync_seconds:.1f} s")
    return missed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=1000, help="how many Deployments (default: %(default)s)")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="a new folder in which the programs' logs stay")
    arguments = parser.parse_args()
    if arguments.count < 1:
        parser.error("--count must be at least 1")
    programs.require_all()
    # Dragoman's Service name does not look like loopback, so Karmada would send its calls to a proxy.
    os.environ["NO_PROXY"] = os.environ["no_proxy"] = "*"

    with tempfile.TemporaryDirectory() as temporary:
        home = (arguments.keep or Path(temporary)).resolve()
        certificates = home / "certificates"
        run(DRAGOMAN, "certs", "--cert-dir", certificates, "--san", programs.SERVICE_NAME, "--san", AGGREGATED_NAME)
        # The harness prints the end of each program's log as it stops it.
        with (home / "ends.log").open("w") as ends, contextlib.redirect_stdout(ends):
            alone = measure(home / "alone", certificates, arguments.count, with_dragoman=False)
            ours = measure(home / "with-dragoman", certificates, arguments.count, with_dragoman=True)
    sys.exit("\n".join(report(arguments.count, alone, ours)) or None)


if __name__ == "__main__":
    main()
