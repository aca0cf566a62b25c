"""The real programs that the tests run against, each on loopback ports of its own."""

import base64
import contextlib
import http.client
import json
import os
import shutil
import socket
import ssl
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = Any
ROOT = Path(__file__).resolve().parents[2]
CHART = ROOT / "manifests/chart"
DRAGOMAN = os.environ["DRAGOMAN"]


def require(*programs: object) -> None:
    missing = [str(program) for program in programs if not shutil.which(str(program))]
    # An OSError would not do, since `eventually` takes that for a server that is still starting.
    if missing:
        raise RuntimeError(f"the tests need these programs, which were not found: {', '.join(missing)}")


def run(*words: object, stdin: str = "", check: bool = True) -> subprocess.CompletedProcess[str]:
    require(words[0])
    done = subprocess.run([str(word) for word in words], input=stdin, capture_output=True, text=True, timeout=180)
    assert not check or done.returncode == 0, f"{words}\n{done.stdout}\n{done.stderr}"
    return done


def eventually(what: str, holds: Callable[[], object], seconds: float = 120) -> None:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with contextlib.suppress(OSError, http.client.HTTPException):
            if holds():
                return
        time.sleep(0.2)
    raise TimeoutError(f"gave up waiting until {what}")


def free_ports(count: int) -> list[int]:
    with contextlib.ExitStack() as sockets:
        return [sockets.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


@contextlib.contextmanager
def process(log: Path, *words: object) -> Iterator[None]:
    require(words[0])
    with log.open("w") as output:
        child = subprocess.Popen([str(word) for word in words], stdout=output, stderr=output, stdin=subprocess.DEVNULL)
    try:
        yield
    finally:
        child.kill()
        child.wait()
        # pytest shows this only beside a failure.
        print(log.read_text()[-2000:])


@dataclass
class Endpoint:
    port: int
    ca: Path | None = None
    token: str = ""

    def __post_init__(self) -> None:
        self.connection = (
            http.client.HTTPSConnection(
                "127.0.0.1", self.port, context=ssl.create_default_context(cafile=self.ca), timeout=30
            )
            if self.ca
            else http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)
        )
        self.last_used = 0.0

    def request(self, method: str, path: str, body: Json = None, media_type: str = "") -> tuple[int, str]:
        # A history makes thousands of requests, so the connection is kept, but not until the server tires of it.
        if time.monotonic() - self.last_used > 1:
            self.connection.close()
        patch_type = "application/json-patch+json" if isinstance(body, list) else "application/apply-patch+yaml"
        media_type = media_type or (patch_type if method == "PATCH" else "application/json")
        headers = {"Content-Type": media_type, "Authorization": f"Bearer {self.token}"}
        self.last_used = 0.0
        self.connection.request(method, path, None if body is None else json.dumps(body).encode(), headers)
        reply = self.connection.getresponse()
        text = reply.read().decode()
        self.last_used = time.monotonic()
        return reply.status, text

    def json(self, method: str, path: str, body: Json = None, media_type: str = "") -> Json:
        status, text = self.request(method, path, body, media_type)
        assert status in (200, 201), f"{method} {path}: {text}\n{json.dumps(body)}"
        return json.loads(text)


@dataclass
class Webhook:
    https: Endpoint
    metrics: Endpoint

    def respond(self, operation: str, target: Json, **more: Json) -> Json:
        request = {"uid": "e2e", "operation": operation, "object": target, **more}
        body = {"apiVersion": "config.karmada.io/v1alpha1", "kind": "ResourceInterpreterContext", "request": request}
        return self.https.json("POST", "/interpret", body)["response"]

    def ask(self, operation: str, target: Json, **more: Json) -> Json:
        response = self.respond(operation, target, **more)
        assert response["successful"], response
        return response

    def patch(self, operation: str, target: Json, **more: Json) -> Json:
        encoded = self.ask(operation, target, **more).get("patch")
        return json.loads(base64.b64decode(encoded)) if encoded else []


@dataclass
class Cluster:
    api: Endpoint
    kubeconfig: Path
    etcd: Endpoint

    def kubectl(self, *words: object, stdin: str = "", check: bool = True) -> subprocess.CompletedProcess[str]:
        files = ["--kubeconfig", self.kubeconfig, "--cache-dir", self.kubeconfig.parent / "cache"]
        return run("kubectl", *files, *words, stdin=stdin, check=check)

    def helm(self, *words: object) -> subprocess.CompletedProcess[str]:
        return run("helm", "--kubeconfig", self.kubeconfig, *words)


@contextlib.contextmanager
def webhook(home: Path, certificates: Path, *flags: object) -> Iterator[Webhook]:
    secure, plain = free_ports(2)
    ports = ["--bind-address=127.0.0.1", f"--secure-port={secure}", f"--metrics-bind-address=127.0.0.1:{plain}"]
    with process(home / "dragoman.log", DRAGOMAN, "serve", *flags, "--cert-dir", certificates, *ports):
        eventually("Dragoman is ready", lambda: Endpoint(plain).request("GET", "/readyz")[0] == 200)
        yield Webhook(Endpoint(secure, certificates / "ca.crt"), Endpoint(plain))


@contextlib.contextmanager
def cluster(home: Path, certificates: Path, *flags: object) -> Iterator[Cluster]:
    client, peer, secure = free_ports(3)
    store, peers = f"http://127.0.0.1:{client}", f"http://127.0.0.1:{peer}"
    api = Endpoint(secure, certificates / "ca.crt", token=os.urandom(16).hex())
    (home / "tokens.csv").write_text(f"{api.token},admin,admin,system:masters\n")
    run("openssl", "genrsa", "-out", home / "accounts.key", 2048)
    kubeconfig = {
        "current-context": "e2e",
        "clusters": [
            {"name": "e2e", "cluster": {"server": f"https://127.0.0.1:{secure}", "certificate-authority": str(api.ca)}}
        ],
        "users": [{"name": "e2e", "user": {"token": api.token}}],
        "contexts": [{"name": "e2e", "context": {"cluster": "e2e", "user": "e2e"}}],
    }
    (home / "kubeconfig").touch(0o600)
    (home / "kubeconfig").write_text(json.dumps(kubeconfig))
    etcd = [
        f"--data-dir={home}/etcd",
        f"--listen-client-urls={store}",
        f"--advertise-client-urls={store}",
        f"--listen-peer-urls={peers}",
        f"--initial-advertise-peer-urls={peers}",
        f"--initial-cluster=default={peers}",
    ]
    apiserver = [
        "--bind-address=127.0.0.1",
        "--advertise-address=127.0.0.1",
        "--endpoint-reconciler-type=none",
        f"--secure-port={secure}",
        f"--etcd-servers={store}",
        f"--tls-cert-file={certificates}/tls.crt",
        f"--tls-private-key-file={certificates}/tls.key",
        f"--token-auth-file={home}/tokens.csv",
        "--authorization-mode=RBAC",
        "--service-cluster-ip-range=10.96.0.0/16",
        "--service-account-issuer=https://127.0.0.1",
        f"--service-account-key-file={home}/accounts.key",
        f"--service-account-signing-key-file={home}/accounts.key",
        # Kubernetes 1.35 turns these on.
        "--feature-gates=ContainerRestartRules=true,DeploymentReplicaSetTerminatingReplicas=true",
        # No controller runs here to make a namespace's default account.
        "--disable-admission-plugins=ServiceAccount",
        *flags,
    ]
    with process(home / "etcd.log", "etcd", *etcd), process(home / "apiserver.log", "kube-apiserver", *apiserver):
        eventually("the API server is ready", lambda: api.request("GET", "/readyz")[0] == 200)
        eventually("it has a default namespace", lambda: api.request("GET", "/api/v1/namespaces/default")[0] == 200)
        yield Cluster(api, home / "kubeconfig", Endpoint(client))


@contextlib.contextmanager
def prometheus(home: Path, target: Endpoint) -> Iterator[Endpoint]:
    (port,) = free_ports(1)
    config = {
        "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
        "rule_files": [str(CHART / "files/alerts.yaml")],
        "scrape_configs": [{"job_name": "dragoman", "static_configs": [{"targets": [f"127.0.0.1:{target.port}"]}]}],
    }
    (home / "prometheus.yaml").write_text(json.dumps(config))
    files = [f"--config.file={home}/prometheus.yaml", f"--storage.tsdb.path={home}/series"]
    with process(home / "prometheus.log", "prometheus", *files, f"--web.listen-address=127.0.0.1:{port}"):
        eventually("Prometheus is ready", lambda: Endpoint(port).request("GET", "/-/ready")[0] == 200)
        yield Endpoint(port)
