"""Stands in for a member's one node. It runs nothing, and reports every pod as ready."""

import contextlib
import threading
from collections.abc import Iterator
from datetime import UTC, datetime

from objects import MERGE_PATCH
from servers import Endpoint

ROOM = {"cpu": "16", "memory": "64Gi", "pods": "500"}


def start_pending_pods(api: Endpoint) -> None:
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    status = {"phase": "Running", "conditions": [{"type": "Ready", "status": "True", "lastTransitionTime": now}]}
    for pod in api.json("GET", "/api/v1/pods?fieldSelector=status.phase=Pending")["items"]:
        path = "/api/v1/namespaces/{namespace}/pods/{name}/status".format(**pod["metadata"])
        code, text = api.request("PATCH", path, {"status": status}, MERGE_PATCH)
        # Its controller may have deleted the pod since it was listed.
        assert code in (200, 404), text


@contextlib.contextmanager
def kubelet(api: Endpoint) -> Iterator[None]:
    status = {"capacity": ROOM, "allocatable": ROOM, "conditions": [{"type": "Ready", "status": "True"}]}
    api.json("POST", "/api/v1/nodes", {"metadata": {"name": "node"}, "status": status})
    stopped = threading.Event()

    def run() -> None:
        # Threads cannot share a connection.
        own = Endpoint(api.port, api.ca, api.token)
        while not stopped.wait(0.3):
            start_pending_pods(own)

    thread = threading.Thread(target=run)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()
