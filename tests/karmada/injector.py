"""A member's mutating admission webhook, as a service mesh or a cloud's load-balancer controller has one."""

import base64
import contextlib
import http.server
import json
import ssl
import threading
from collections.abc import Iterator
from pathlib import Path

from control_plane import ca_bundle
from objects import Objects
from servers import Cluster, Json, eventually
from templates import pool

CONFIGURATIONS = "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations"
SIDECAR = {"/spec/template/spec/containers/-": {"name": "mesh", "image": "example.invalid/mesh:1"}}
ADDITIONS: dict[str, Json] = {
    "Deployment": SIDECAR | {"/spec/template/spec/containers/0/env/-": {"name": "REGION", "value": "north"}},
    "Job": SIDECAR,
    "Service": {"/spec/loadBalancerClass": "example.org/network"},
    "Pool": {"/spec/zone": "north"},
}


class Handler(http.server.BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        review = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = review.pop("request")
        additions = ADDITIONS[request["kind"]["kind"]]
        patch = json.dumps([{"op": "add", "path": path, "value": value} for path, value in additions.items()])
        encoded = base64.b64encode(patch.encode()).decode()
        review["response"] = {"uid": request["uid"], "allowed": True, "patchType": "JSONPatch", "patch": encoded}
        body = json.dumps(review).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


@contextlib.contextmanager
def serving(certificates: Path) -> Iterator[int]:
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificates / "tls.crt", certificates / "tls.key")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()


@contextlib.contextmanager
def injector(cluster: Cluster, certificates: Path) -> Iterator[None]:
    """It acts only at creation, so a field that an update erases does not come back."""
    resources = [f"{kind.lower()}s" for kind in ADDITIONS]
    trial = Objects("the member", cluster, "default").path("Pool") + "?dryRun=All"
    with serving(certificates) as port:
        webhook = {
            "name": "injector.example.org",
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
            "clientConfig": {"url": f"https://127.0.0.1:{port}", "caBundle": ca_bundle(certificates)},
            "rules": [{"apiGroups": ["*"], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": resources}],
        }
        cluster.api.json("POST", CONFIGURATIONS, {"metadata": {"name": "injector"}, "webhooks": [webhook]})
        try:
            eventually("the injector acts", lambda: "zone" in cluster.api.json("POST", trial, pool("trial", 1))["spec"])
            yield
        finally:
            cluster.api.json("DELETE", f"{CONFIGURATIONS}/injector")
