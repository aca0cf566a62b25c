"""One namespace as the control plane and both members see it."""

import contextlib
import itertools
import json
from collections.abc import Iterator
from dataclasses import dataclass

from objects import TEMPLATE_KINDS, Objects, becomes
from servers import Cluster, Json, eventually

NAMESPACE_NUMBERS = itertools.count(1)


@dataclass
class Fleet:
    hub: Objects
    member1: Objects
    member2: Objects

    @property
    def members(self) -> list[Objects]:
        return [self.member1, self.member2]

    def wait_in_members(self, target: str, field: str, expected: object) -> None:
        for member in self.members:
            member.wait_for(target, field, expected)

    def health(self, target: str) -> dict[str, str]:
        """Each member's health, as Karmada has recorded it."""
        items = self.hub.get(binding(target), "status.aggregatedStatus") or []
        return {item["clusterName"]: item.get("health", "Unknown") for item in items}

    def wait_for_health(self, target: str, **expected: str) -> None:
        becomes(f"the health of {target}", lambda: self.health(target), expected)

    def dependencies(self, target: str) -> set[str]:
        """What Karmada takes the object to depend on. It acts on nothing else."""
        notes = self.hub.get(binding(target), "metadata.annotations") or {}
        listed: Json = json.loads(notes.get("resourcebinding.karmada.io/dependencies", "[]")) or []
        return {f"{one['kind']}/{one['name']}" for one in listed}


def binding(target: str) -> str:
    kind, name = target.split("/")
    return f"ResourceBinding/{name}-{kind.lower()}"


def report_ready(member: Objects, pool: str, ready: int) -> None:
    """Does what a Pool's operator would. The tests do it themselves, so that they decide when."""
    member.wait_until_present(pool)
    member.merge(f"{pool}/status", {"status": {"ready": ready}})


def arm_application_failover(fleet: Fleet, *targets: str) -> None:
    """This comes after the workloads have settled, since a first start would outlast so short a toleration."""
    # The grace period outlasts the test, so only health can end an eviction.
    application = {"decisionConditions": {"tolerationSeconds": 1}, "purgeMode": "Gracefully", "gracePeriodSeconds": 600}
    fleet.hub.merge("PropagationPolicy/all", {"spec": {"failover": {"application": application}}})
    for target in targets:
        fleet.hub.wait_for(binding(target), "spec.failover.application", application)


@contextlib.contextmanager
def namespace(clusters: dict[str, Cluster]) -> Iterator[Fleet]:
    name = f"test-{next(NAMESPACE_NUMBERS)}"
    fleet = Fleet(**{key: Objects(key, cluster, name) for key, cluster in clusters.items()})
    hub, path = fleet.hub, f"/api/v1/namespaces/{name}"
    hub.cluster.api.json("POST", "/api/v1/namespaces", {"metadata": {"name": name}})
    apis = [member.cluster.api for member in fleet.members]
    eventually("the members have the namespace", lambda: all(api.request("GET", path)[0] == 200 for api in apis))
    try:
        yield fleet
    finally:
        # `register --apply` and `unregister` read every namespace. Emptying one is much faster than deleting it.
        for kind in TEMPLATE_KINDS:
            hub.cluster.api.json("DELETE", f"{hub.path(kind)}?propagationPolicy=Background")
        becomes("the bindings that are left", lambda: hub.names("ResourceBinding"), set())
