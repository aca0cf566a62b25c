"""Stands in for a host cluster's kubelet: it runs the chart's Deployment and hook Jobs as local processes."""

import base64
import contextlib
import re
import subprocess
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from servers import DRAGOMAN, Endpoint, Json, process

TIME = "2026-01-01T00:00:00Z"
# A rollout takes this long, so a hook that does not wait for it meets the old pod.
ROLLOUT_SECONDS = 3


@dataclass
class Host:
    api: Endpoint
    namespace: str
    home: Path
    port: int
    # What each hook Job printed, and each server's log, in order.
    jobs: list[tuple[str, str]] = field(default_factory=list)
    logs: list[Path] = field(default_factory=list)

    # Each Job's variables, by its name.
    variables: dict[str, dict[str, str]] = field(default_factory=dict)

    def items(self, group: str, resource: str) -> list[Json]:
        found: list[Json] = self.api.json("GET", f"{group}/namespaces/{self.namespace}/{resource}")["items"]
        return found

    def command(self, pod: Json) -> list[str]:
        """The container's command, with its volumes written to a new folder."""
        root = self.home / f"pod-{time.monotonic_ns()}"
        (container,) = pod["containers"]
        for mount in container["volumeMounts"]:
            volume = next(volume for volume in pod["volumes"] if volume["name"] == mount["name"])
            folder = root / mount["mountPath"].lstrip("/")
            folder.mkdir(parents=True)
            for name, content in self.files(volume).items():
                (folder / name).write_bytes(content)
        variables = [f"{one['name']}={one['value']}" for one in container.get("env", []) if "BIND" not in one["name"]]
        words = [word.replace("/etc/dragoman", f"{root}/etc/dragoman") for word in variables + container["args"]]
        # No DNS here resolves the pods' Service.
        words = [re.sub(r"^(--check-address=).*-pods\..*", rf"\g<1>127.0.0.1:{self.port}", word) for word in words]
        return ["env", *words[: len(variables)], DRAGOMAN, *words[len(variables) :]]

    def files(self, volume: Json) -> dict[str, bytes]:
        path = f"/api/v1/namespaces/{self.namespace}"
        if "configMap" in volume:
            data = self.api.json("GET", f"{path}/configmaps/{volume['configMap']['name']}").get("data", {})
            return {name: text.encode() for name, text in data.items()}
        data = self.api.json("GET", f"{path}/secrets/{volume['secret']['secretName']}")["data"]
        items = volume["secret"].get("items") or [{"key": key, "path": key} for key in data]
        return {item["path"]: base64.b64decode(data[item["key"]]) for item in items}

    def finish(self, job: Json, child: subprocess.Popen[str]) -> None:
        self.jobs.append((job["metadata"]["name"], child.communicate()[0]))
        (container,) = job["spec"]["template"]["spec"]["containers"]
        self.variables[job["metadata"]["name"]] = {one["name"]: one["value"] for one in container.get("env", [])}
        types = ["FailureTarget", "Failed"] if child.returncode else ["SuccessCriteriaMet", "Complete"]
        status: Json = {"startTime": TIME, "conditions": [{"type": name, "status": "True"} for name in types]}
        status |= {"failed": 1} if child.returncode else {"succeeded": 1, "completionTime": TIME}
        path = f"/apis/batch/v1/namespaces/{self.namespace}/jobs/{job['metadata']['name']}/status"
        self.api.json("PATCH", path, [{"op": "add", "path": "/status", "value": status}])

    def report(self, deployment: Json, is_rolled_out: bool) -> None:
        """What `helm --wait` and Argo CD wait for."""
        generation, replicas = deployment["metadata"]["generation"], deployment["spec"]["replicas"]
        if is_rolled_out and deployment["status"].get("observedGeneration") != generation:
            status: Json = dict.fromkeys(
                ["replicas", "updatedReplicas", "readyReplicas", "availableReplicas"], replicas
            )
            reasons = {"Available": "MinimumReplicasAvailable", "Progressing": "NewReplicaSetAvailable"}
            status["conditions"] = [{"type": name, "status": "True", "reason": why} for name, why in reasons.items()]
            path = f"/apis/apps/v1/namespaces/{self.namespace}/deployments/{deployment['metadata']['name']}/status"
            patch = [{"op": "add", "path": "/status", "value": status | {"observedGeneration": generation}}]
            self.api.request("PATCH", path, patch)

    def run(self, stopped: threading.Event) -> None:
        running: dict[str, subprocess.Popen[str]] = {}
        served, wanted, wanted_since = None, None, 0.0
        with contextlib.ExitStack() as server:
            while not stopped.wait(0.2):
                for job in self.items("/apis/batch/v1", "jobs"):
                    uid = job["metadata"]["uid"]
                    if uid not in running:
                        command = self.command(job["spec"]["template"]["spec"])
                        running[uid] = subprocess.Popen(
                            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
                        )
                    elif not job["status"] and running[uid].poll() is not None:
                        self.finish(job, running[uid])
                deployment = next(iter(self.items("/apis/apps/v1", "deployments")), None)
                template = deployment and deployment["spec"]["template"]
                if template != wanted:
                    wanted, wanted_since = template, time.monotonic()
                if wanted != served and time.monotonic() - wanted_since > ROLLOUT_SECONDS:
                    server.close()
                    if served := wanted:
                        self.logs.append(self.home / f"server-{len(self.logs)}.log")
                        ports = [f"--secure-port={self.port}", "--metrics-bind-address=0"]
                        server.enter_context(process(self.logs[-1], *self.command(served["spec"]), *ports))
                if deployment:
                    self.report(deployment, served == template)
        for child in running.values():
            child.kill()


@contextlib.contextmanager
def kubelet(api: Endpoint, namespace: str, home: Path, port: int) -> Iterator[Host]:
    host, stopped = Host(Endpoint(api.port, api.ca, api.token), namespace, home, port), threading.Event()
    thread = threading.Thread(target=host.run, args=(stopped,))
    thread.start()
    try:
        yield host
    finally:
        stopped.set()
        thread.join()
