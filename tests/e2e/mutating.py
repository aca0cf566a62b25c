"""A member's mutating admission. An object's labels say what it adds, and whether it also acts on updates."""

import base64
import contextlib
import http.server
import json
import ssl
import threading
from collections.abc import Iterator
from pathlib import Path

from servers import Endpoint, Json

CONFIGURATIONS = "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations"
SIDECAR = {"name": "mesh", "image": "example.org/mesh:1", "volumeMounts": [{"name": "mesh", "mountPath": "/mesh"}]}
# The values of the label `acts`. On an update, it knows its earlier work by what it added, or by its mark alone.
AT_CREATION, BY_CONTENT, BY_MARK = "at-creation", "by-content", "by-mark"


def names(items: Json) -> list[str]:
    return [item["name"] for item in items or []]


def inject(target: Json) -> None:
    """What a mesh, a policy engine and a cloud do."""
    spec, labels = target["spec"], target["metadata"]["labels"]
    wanted = labels["inject"].split(".")
    if target["kind"] == "Service":
        if spec["type"] == "LoadBalancer" and "sidecar" in wanted:
            spec.setdefault("loadBalancerClass", "lb.example.org/network")
        return
    pod, metadata = spec["template"]["spec"], spec["template"]["metadata"]
    main = next(container for container in pod["containers"] if container["name"] == "main")

    def is_due(part: str, is_there: bool) -> bool:
        is_done = part in metadata.get("annotations", {}) if labels["acts"] == BY_MARK else is_there
        if part in wanted:
            metadata.setdefault("annotations", {})[part] = "injected"
        return part in wanted and not is_done

    if is_due("sidecar", "mesh" in names(pod["containers"])):
        pod["containers"].insert(0, SIDECAR)
        pod.setdefault("volumes", []).append({"name": "mesh", "emptyDir": {}})
    if is_due("policy", "REGION" in names(main.get("env"))):
        main.setdefault("env", []).append({"name": "REGION", "value": "north"})
        main["resources"].setdefault("limits", {})["memory"] = "1Gi"
        pod["securityContext"]["runAsNonRoot"] = True
        pod["nodeSelector"] = {"pool": "spot"}


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        review = json.loads(self.rfile.read(int(self.headers["content-length"])))
        request = review.pop("request")
        inject(request["object"])
        patch = json.dumps([{"op": "replace", "path": "/spec", "value": request["object"]["spec"]}])
        answer = {"allowed": True, "patchType": "JSONPatch", "patch": base64.b64encode(patch.encode()).decode()}
        body = json.dumps(review | {"response": answer | {"uid": request["uid"]}}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


@contextlib.contextmanager
def admission(api: Endpoint, certificates: Path, namespace: str) -> Iterator[None]:
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificates / "tls.crt", certificates / "tls.key")
    server.socket = tls.wrap_socket(server.socket, server_side=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()

    def hook(operation: str, acts: list[str]) -> Json:
        bundle = base64.b64encode((certificates / "ca.crt").read_bytes()).decode()
        return {
            "name": f"{operation.lower()}.example.org",
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": namespace}},
            "objectSelector": {"matchExpressions": [{"key": "acts", "operator": "In", "values": acts}]},
            "clientConfig": {"url": f"https://127.0.0.1:{server.server_port}/", "caBundle": bundle},
            "rules": [{"apiGroups": ["*"], "apiVersions": ["*"], "operations": [operation], "resources": ["*"]}],
        }

    webhooks = [hook("CREATE", [AT_CREATION, BY_CONTENT, BY_MARK]), hook("UPDATE", [BY_CONTENT, BY_MARK])]
    api.json("POST", CONFIGURATIONS, {"metadata": {"name": namespace}, "webhooks": webhooks})
    try:
        yield
    finally:
        api.json("DELETE", f"{CONFIGURATIONS}/{namespace}")
        server.shutdown()
