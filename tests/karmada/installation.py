"""Dragoman as docs/deploy.md installs it: one server beside the control plane, and one in the pull-mode member."""

import contextlib
import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from control_plane import HUB_ADDRESS
from fleet import binding, namespace, report_ready
from members import MEMBER_ADDRESS
from objects import PATIENCE_SECONDS, becomes
from programs import Program
from servers import DRAGOMAN, Cluster, Endpoint, eventually, free_ports, run
from templates import DUPLICATED, policy, pool

PROFILES = f"--profiles={Path(__file__).parent / 'profiles'}"
REGISTRATION = "/apis/config.karmada.io/v1alpha1/resourceinterpreterwebhookconfigurations/dragoman"


@dataclass
class Server:
    program: Program
    metrics: Endpoint

    def requests(self) -> Counter[str]:
        """How often it has been asked for each operation."""
        counts: Counter[str] = Counter()
        text = self.metrics.request("GET", "/metrics")[1]
        for operation, count in re.findall(r'^dragoman_requests_total\{.*operation="(\w+)".*\} (\d+)$', text, re.M):
            counts[operation] += int(count)
        return +counts

    def wait_until_ready(self) -> None:
        eventually("Dragoman is ready", lambda: self.metrics.request("GET", "/readyz")[0] == 200)


@dataclass
class Installation:
    clusters: dict[str, Cluster]
    certificates: Path
    port: int
    in_hub: Server
    in_member: Server

    @property
    def hub(self) -> Cluster:
        return self.clusters["hub"]

    @property
    def address(self) -> list[str]:
        return [f"--service=dragoman-system/dragoman:{self.port}", f"--ca-file={self.certificates}/ca.crt"]

    def command(self, *words: str) -> subprocess.CompletedProcess[str]:
        """Runs a command against the control plane, and leaves its exit status to the caller."""
        return run(DRAGOMAN, *words, f"--kubeconfig={self.hub.kubeconfig}", check=False)

    def is_registered(self) -> bool:
        code, text = self.hub.api.request("GET", REGISTRATION)
        assert code in (200, 404), text
        return code == 200

    def register(self) -> None:
        # Every release can print a registration, so the tests can also be run against one without --apply.
        printed = run(DRAGOMAN, "register", *self.address, PROFILES).stdout
        if "unchanged" not in self.hub.kubectl("apply", "-f", "-", stdin=printed).stdout:
            self.wait_until_karmada_asks(True)

    def unregister(self) -> None:
        if self.is_registered():
            self.hub.api.json("DELETE", REGISTRATION)
            self.wait_until_karmada_asks(False)

    def wait_until_karmada_asks(self, expected: bool) -> None:
        """Karmada's programs each notice a change of registration a little later, and none says when."""
        what = f"Karmada {'asks' if expected else 'no longer asks'} Dragoman"
        eventually(what, lambda: self.probe() == {expected}, PATIENCE_SECONDS)

    def probe(self) -> set[bool]:
        """Whether Karmada's programs ask about a new Pool. Only Dragoman can count it, or find it unhealthy."""
        with namespace(self.clusters) as fleet:
            fleet.hub.create(policy(DUPLICATED), pool("probe", 1))
            for member in fleet.members:
                report_ready(member, "Pool/probe", 0)

            def verdicts() -> list[str]:
                return [health for health in fleet.health("Pool/probe").values() if health != "Unknown"]

            becomes("the number of members with a verdict on the probe", lambda: len(verdicts()), 2)
            counted = fleet.hub.get(binding("Pool/probe"), "spec.replicas") == 1
            return {counted, *(health == "Unhealthy" for health in verdicts())}


@contextlib.contextmanager
def server(home: Path, certificates: Path, address: str, port: int, profiles: str = PROFILES) -> Iterator[Server]:
    (metrics,) = free_ports(1)
    ports = [f"--bind-address={address}", f"--secure-port={port}", f"--metrics-bind-address=127.0.0.1:{metrics}"]
    with Program(home, "dragoman", DRAGOMAN, "serve", f"--cert-dir={certificates}", profiles, *ports) as program:
        running = Server(program, Endpoint(metrics))
        running.wait_until_ready()
        yield running


@contextlib.contextmanager
def installation(clusters: dict[str, Cluster], certificates: Path) -> Iterator[Installation]:
    (port,) = free_ports(1)
    with (
        server(clusters["hub"].kubeconfig.parent, certificates, HUB_ADDRESS, port) as in_hub,
        server(clusters["member2"].kubeconfig.parent, certificates, MEMBER_ADDRESS, port) as in_member,
    ):
        yield Installation(clusters, certificates, port, in_hub, in_member)
