"""Reads, writes and waits for the objects in one namespace of one cluster."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from servers import Cluster, Json, eventually

MERGE_PATCH = "application/merge-patch+json"
# Karmada reacts within a second or two, so this leaves room for a busy machine.
PATIENCE_SECONDS = 60
TEMPLATE_KINDS = {
    "ConfigMap": "v1",
    "PersistentVolumeClaim": "v1",
    "Service": "v1",
    "Deployment": "apps/v1",
    "StatefulSet": "apps/v1",
    "Job": "batch/v1",
    "Pool": "test.example.org/v1",
    "Report": "test.example.org/v1",
    "Renderer": "media.example.org/v1",
}
API_VERSIONS = TEMPLATE_KINDS | {
    "Event": "v1",
    "Pod": "v1",
    "OverridePolicy": "policy.karmada.io/v1alpha1",
    "PropagationPolicy": "policy.karmada.io/v1alpha1",
    "ResourceBinding": "work.karmada.io/v1alpha2",
}


def becomes(what: str, read: Callable[[], object], expected: object) -> None:
    """Waits until `read` gives the expected value. A failure shows the value that it gave last."""
    last: object = None

    def matches() -> bool:
        nonlocal last
        last = read()
        return last == expected

    try:
        eventually(what, matches, PATIENCE_SECONDS)
    except TimeoutError:
        raise AssertionError(f"{what} stayed {last!r}, and never became {expected!r}") from None


@dataclass
class Objects:
    """Objects are named as kubectl does it, such as `Pool/web`."""

    name: str
    cluster: Cluster
    namespace: str

    def path(self, target: str) -> str:
        kind, slash, name = target.partition("/")
        version = API_VERSIONS[kind]
        plural = f"{kind.lower()}s".replace("policys", "policies")
        return f"/{'api' if version == 'v1' else 'apis'}/{version}/namespaces/{self.namespace}/{plural}{slash}{name}"

    def create(self, *objects: Json) -> None:
        for one in objects:
            self.cluster.api.json("POST", self.path(one["kind"]), one)

    def merge(self, target: str, patch: Json) -> None:
        self.cluster.api.json("PATCH", self.path(target), patch, MERGE_PATCH)

    def touch(self, target: str, mark: str = "yes") -> None:
        """Makes a harmless change, after which Karmada asks about the object again."""
        self.merge(target, {"metadata": {"labels": {"touched": mark}}})

    def get(self, target: str, field: str = "") -> Json:
        """The object, or its field at a dotted path. It is None if either is absent."""
        code, text = self.cluster.api.request("GET", self.path(target))
        assert code in (200, 404), text
        value = json.loads(text) if code == 200 else None
        for key in field.split(".") if field else []:
            value = None if value is None else value.get(key)
        return value

    def items(self, kind: str) -> list[Json]:
        return list(self.cluster.api.json("GET", self.path(kind))["items"])

    def names(self, kind: str) -> set[str]:
        return {one["metadata"]["name"] for one in self.items(kind)}

    def wait_for(self, target: str, field: str, expected: object) -> None:
        becomes(f"{field} of {target} in {self.name}", lambda: self.get(target, field), expected)

    def wait_until_present(self, target: str) -> None:
        becomes(f"the presence of {target} in {self.name}", lambda: self.get(target) is not None, True)

    def wait_until_gone(self, target: str) -> None:
        becomes(f"the presence of {target} in {self.name}", lambda: self.get(target) is not None, False)

    def changes_since(self, earlier: Json) -> list[Json]:
        """The watch events from an earlier read of an object until now. Polling would miss a brief state."""
        kind, name, start = earlier["kind"], earlier["metadata"]["name"], earlier["metadata"]["resourceVersion"]
        now = self.get(f"{kind}/{name}", "metadata.resourceVersion")
        query = f"watch=1&timeoutSeconds=1&resourceVersion={start}&fieldSelector=metadata.name={name}"
        events: list[Json] = []

        def reaches_now() -> bool:
            code, text = self.cluster.api.request("GET", f"{self.path(kind)}?{query}")
            assert code == 200, text
            events[:] = map(json.loads, text.splitlines())
            return now in [start, *(event["object"]["metadata"].get("resourceVersion") for event in events)]

        eventually(f"the watch of {kind}/{name} in {self.name} has caught up", reaches_now, PATIENCE_SECONDS)
        return events
