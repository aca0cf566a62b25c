"""`diff`, `register --apply` and `unregister` against a real API server that holds what Karmada would have written."""

import base64
import contextlib
import http.server
import json
import subprocess
import threading
import urllib.parse

import pytest

import host
import servers
from servers import CHART, DRAGOMAN, ROOT, Endpoint, eventually, free_ports, run

SECRET = base64.b64encode(b"nobody may read this").decode()
REGISTRATIONS = "/apis/config.karmada.io/v1alpha1/resourceinterpreterwebhookconfigurations"
BINDINGS = "/apis/work.karmada.io/v1alpha2/namespaces/{}/resourcebindings"
RENDERER = "/apis/media.example.org/v1/namespaces/fleet/renderers/film"
DEPLOYMENT = "/apis/apps/v1/namespaces/fleet/deployments/web"
PROFILES = ROOT / "examples/profiles"
OPEN = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
POD = {"metadata": {"labels": {"app": "web"}}, "spec": {"containers": [{"name": "main", "image": "example.org/a:1"}]}}


def crd(api_version, kind, scope, schema=OPEN):
    group, version = api_version.split("/")
    served = {"name": version, "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}
    served |= {"subresources": {"status": {}}} if kind == "Renderer" else {}
    names = {"kind": kind, "plural": f"{kind.lower()}s"}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{names['plural']}.{group}"},
        "spec": {"group": group, "scope": scope, "names": names, "versions": [served]},
    }


def apply(cluster, *objects):
    listed = json.dumps({"apiVersion": "v1", "kind": "List", "items": objects})
    cluster.kubectl("apply", "--server-side", "--force-conflicts", "-f", "-", stdin=listed)


def propagated(template, shares, **spec):
    """A template with its binding and Works. `shares` are the members' replicas."""
    name, kind = template["metadata"]["name"], template["kind"]
    template["metadata"]["namespace"] = "fleet"
    resource = {"apiVersion": template["apiVersion"], "kind": kind, "namespace": "fleet", "name": name}
    metadata = {"name": f"{name}-{kind.lower()}", "labels": {"resourcebinding.karmada.io/permanent-id": name}}
    clusters = [{"name": cluster, "replicas": share} for cluster, share in shares.items()]
    placement = {"replicaScheduling": {"replicaSchedulingType": "Divided"}}
    spec = {"resource": resource, "replicas": sum(shares.values()), "clusters": clusters, "placement": placement} | spec
    binding = {"apiVersion": "work.karmada.io/v1alpha2", "kind": "ResourceBinding", "spec": spec}
    work = {"apiVersion": "work.karmada.io/v1alpha1", "kind": "Work", "spec": {"workload": {"manifests": [template]}}}
    works = [work | {"metadata": metadata | {"namespace": f"karmada-es-{cluster}"}} for cluster in shares]
    return [template, binding | {"metadata": metadata | {"namespace": "fleet"}}, *works]


@pytest.fixture(scope="module")
def karmada(tmp_path_factory, certificates):
    """An API server of its own, since these tests compact its history."""
    with servers.cluster(tmp_path_factory.mktemp("karmada"), certificates) as cluster:
        apply(
            cluster,
            crd("work.karmada.io/v1alpha2", "ResourceBinding", "Namespaced"),
            crd("work.karmada.io/v1alpha2", "ClusterResourceBinding", "Cluster"),
            crd("work.karmada.io/v1alpha1", "Work", "Namespaced"),
            crd("config.karmada.io/v1alpha1", "ResourceInterpreterCustomization", "Cluster"),
            crd("config.karmada.io/v1alpha1", "ResourceInterpreterWebhookConfiguration", "Cluster"),
            crd("media.example.org/v1", "Renderer", "Namespaced"),
        )
        cluster.kubectl("wait", "--for=condition=Established", "crd", "--all")
        for namespace in ("fleet", "many", "karmada-es-ams", "karmada-es-fra"):
            cluster.kubectl("create", "namespace", namespace)
        cluster.kubectl("apply", "-f", ROOT / "manifests/rbac")
        spec = {"selector": {"matchLabels": {"app": "web"}}, "template": POD}
        web = {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web"}, "spec": spec}
        film = {"apiVersion": "media.example.org/v1", "kind": "Renderer", "metadata": {"name": "film"}}
        key = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "key"}, "data": {"key": SECRET}}
        film["spec"] = {"size": 4, "auth": {"tokenSecretRef": {"name": "key"}}}
        apply(
            cluster,
            *propagated(web, {"ams": 1}, propagateDeps=True),
            *propagated(film, {"ams": 2, "fra": 2}, propagateDeps=True),
            *propagated(key, {"ams": 0}),
        )
        # More than one page of bindings.
        for number in range(510):
            resource = {"apiVersion": "v1", "kind": "ConfigMap", "namespace": "many", "name": f"n{number}"}
            binding = {"apiVersion": "work.karmada.io/v1alpha2", "kind": "ResourceBinding"}
            binding |= {"metadata": {"name": f"n{number}"}, "spec": {"resource": resource}}
            cluster.api.json("POST", BINDINGS.format("many"), binding)
        yield cluster


@pytest.fixture(autouse=True)
def unregistered(karmada):
    karmada.api.request("DELETE", f"{REGISTRATIONS}/dragoman")


@pytest.fixture(scope="module")
def address(tmp_path_factory, certificates):
    """The flags that name a running webhook."""
    with servers.webhook(tmp_path_factory.mktemp("profiled"), certificates, "--profiles", PROFILES) as webhook:
        yield [f"--url=https://localhost:{webhook.https.port}", f"--ca-file={certificates}/ca.crt"]


def kubeconfig(karmada, name, token=None, server=None):
    config = json.loads(karmada.kubeconfig.read_text())
    config["users"][0]["user"]["token"] = token or karmada.api.token
    config["clusters"][0]["cluster"] |= {"server": server} if server else {}
    file = karmada.kubeconfig.with_name(name)
    file.write_text(json.dumps(config))
    return file


def under_roles(karmada, *roles):
    """The kubeconfig of an account that has these ClusterRoles and no other."""
    name = "-".join(roles)
    karmada.kubectl("create", "serviceaccount", name, check=False)
    for role in roles:
        flags = [f"--clusterrole={role}", f"--serviceaccount=default:{name}"]
        karmada.kubectl("create", "clusterrolebinding", f"{name}-{role}", *flags, check=False)
    may = ["auth", "can-i", "list", "resourcebindings", "-A", f"--as=system:serviceaccount:default:{name}"]
    eventually("the roles count", lambda: karmada.kubectl(*may, check=False).returncode == 0)
    return kubeconfig(karmada, name, karmada.kubectl("create", "token", name).stdout.strip())


def dragoman(config, command, *flags, check=True):
    profiles = [] if command == "unregister" else ["--profiles", PROFILES]
    return run(DRAGOMAN, command, "--kubeconfig", config, *profiles, *flags, check=check)


def registered(karmada):
    status, text = karmada.api.request("GET", f"{REGISTRATIONS}/dragoman")
    rules = json.loads(text)["webhooks"][0]["rules"] if status == 200 else []
    return {rule["kinds"][0]: rule["operations"] for rule in rules}


def write_status(karmada, path, status, manager="karmada-controller-manager"):
    patch = [{"op": "add", "path": f"/status{key}", "value": value} for key, value in status.items()]
    karmada.api.json("PATCH", f"{path}/status?fieldManager={manager}", patch)


@contextlib.contextmanager
def proxied(karmada, rewrite=lambda path: path):
    """A kubeconfig that leads through a proxy, and each request's method and answer."""
    seen = []

    class Proxy(http.server.BaseHTTPRequestHandler):
        def relay(self):
            connection = Endpoint(karmada.api.port, karmada.api.ca).connection
            body = self.rfile.read(int(self.headers.get("content-length", 0)))
            headers = {key: value for key, value in self.headers.items() if key.lower() != "host"}
            connection.request(self.command, rewrite(self.path), body, headers)
            reply = connection.getresponse()
            seen.append((self.command, self.path, reply.read()))
            self.send_response(reply.status)
            self.end_headers()
            self.wfile.write(seen[-1][2])

        do_GET = do_PATCH = do_DELETE = relay

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        yield kubeconfig(karmada, "proxied", server=f"http://127.0.0.1:{proxy.server_port}"), seen
        proxy.shutdown()


def assert_nothing_is_half_done(karmada, address, config, message):
    """Each command fails with the message, and the registration stays as it was."""
    for command in (["diff"], ["register", "--apply", *address]):
        done = dragoman(config, *command, check=False)
        assert done.returncode == 1 and message in done.stderr + done.stdout, done
    assert registered(karmada) == {}
    dragoman(karmada.kubeconfig, "register", "--apply", "--kinds=Deployment", *address)
    done = dragoman(config, "unregister", check=False)
    assert done.returncode == 1 and message in done.stderr + done.stdout, done
    assert list(registered(karmada)) == ["Deployment"]


def test_diff_only_reads_in_pages_and_never_fetches_a_secret(karmada):
    with proxied(karmada) as (config, seen):
        report = json.loads(dragoman(config, "diff", "--all", "-o", "json").stdout)
    assert {(change["object"]["name"], change["detail"]) for change in report["changes"] if "detail" in change} == {
        ("film", "ams 4 → 2, fra 4 → 2"),
        ("film", "key to fra"),
    }
    assert {method for method, _, _ in seen} == {"GET"} and any("continue=" in path for _, path, _ in seen)
    assert not any(SECRET.encode() in answer or "/secrets" in path for _, path, answer in seen)


def test_diff_says_the_same_under_its_role_and_of_what_kubectl_prints(karmada):
    def changes(done):
        return json.loads(done.stdout)["changes"]

    live = changes(dragoman(karmada.kubeconfig, "diff", "-o", "json"))
    assert changes(dragoman(under_roles(karmada, "dragoman-diff"), "diff", "-n", "fleet", "-o", "json")) == live
    dump = karmada.kubectl("get", "resourcebindings,works,deployments,renderers", "-A", "-o", "yaml").stdout
    assert changes(run(DRAGOMAN, "diff", "--profiles", PROFILES, "-f", "-", "-o", "json", stdin=dump)) == live != []


def test_the_kubeconfig_is_found_as_kubectl_finds_it(karmada, monkeypatch):
    monkeypatch.setenv("KUBECONFIG", str(karmada.kubeconfig))
    assert "Compared 1 object" in run(DRAGOMAN, "diff", "--context=e2e").stdout
    assert "Compared 0 objects" in run(DRAGOMAN, "diff", "-n", "many").stdout
    assert "cannot load a kubeconfig" in run(DRAGOMAN, "diff", "--context=other", check=False).stderr


def test_profiles_are_checked_against_the_servers_crds(karmada, tmp_path):
    def of_encoder(file):
        return (PROFILES / file).read_text().replace("Renderer", "Encoder").replace("renderers", "encoders")

    def check(profile):
        (tmp_path / "p.yaml").write_text(profile)
        return run(DRAGOMAN, "profile", "check", tmp_path / "p.yaml", "--kubeconfig", karmada.kubeconfig, check=False)

    assert "nothing was checked" in check(of_encoder("renderer.yaml")).stderr
    (tmp_path / "crd.yaml").write_text(of_encoder("crd.yaml"))
    karmada.kubectl("apply", "-f", tmp_path / "crd.yaml")
    assert check(of_encoder("renderer.yaml")).stdout == "Checked 1 profile: 0 problems.\n"
    assert "did you mean `size`?" in check(of_encoder("renderer.yaml").replace("spec.size", "spec.sise")).stdout


def test_a_plan_takes_its_clusters_from_the_server(karmada, tmp_path):
    selector = {"apiVersion": "apps/v1", "kind": "Deployment"}
    placement = {"clusterAffinity": {"labelSelector": {"matchLabels": {"env": "prod"}}}}
    policy = {"apiVersion": "policy.karmada.io/v1alpha1", "kind": "PropagationPolicy", "metadata": {"name": "web"}}
    policy["spec"] = {"resourceSelectors": [selector], "placement": placement}
    (tmp_path / "policy.json").write_text(json.dumps(policy))
    command = [DRAGOMAN, "plan", "-f", ROOT / "examples/manifests/shop.yaml", "-f", tmp_path, "-o", "json"]
    command += ["--kubeconfig", karmada.kubeconfig]

    apply(karmada, crd("cluster.karmada.io/v1alpha1", "Cluster", "Cluster"))
    karmada.kubectl("wait", "--for=condition=Established", "crd", "--all")
    assert "has no member clusters" in run(*command, check=False).stderr
    for name, env in {"ams": "prod", "fra": "test", "lon": "prod"}.items():
        metadata = {"name": name, "labels": {"env": env}}
        apply(karmada, {"apiVersion": "cluster.karmada.io/v1alpha1", "kind": "Cluster", "metadata": metadata})
    web = json.loads(run(*command).stdout)["objects"][0]
    assert [share["name"] for share in web["clusters"]] == ["ams", "lon"]


def test_an_api_server_that_is_not_karmadas_is_named(cluster):
    assert "is not Karmada's" in dragoman(cluster.kubeconfig, "diff", check=False).stderr


def test_registering_applies_what_is_printed_and_can_be_repeated(karmada, address):
    config = under_roles(karmada, "dragoman-register")
    assert "Would apply" in dragoman(config, "register", "--apply", "--dry-run", *address).stdout
    assert registered(karmada) == {}
    dragoman(config, "register", "--apply", *address)
    stored = karmada.api.json("GET", f"{REGISTRATIONS}/dragoman")
    assert stored["webhooks"] == json.loads(dragoman(config, "register", "-o", "json", *address).stdout)["webhooks"]
    assert "unchanged" in dragoman(config, "register", "--apply", *address).stdout


def test_a_webhook_that_would_not_answer_is_never_registered_even_by_force(karmada, address, webhook, tmp_path):
    run(DRAGOMAN, "certs", "--cert-dir", tmp_path)
    url, authority = address
    for flags, message in [
        ([f"--url=https://localhost:{free_ports(1)[0]}", authority], "does not answer"),
        ([url, f"--ca-file={tmp_path}/ca.crt"], "under this CA"),
        ([f"--url=https://localhost:{webhook.https.port}", authority], "does not offer InterpretReplica of Renderer"),
        (["--service=shop/other", authority, f"--check-address=127.0.0.1:{url.rsplit(':')[-1]}"], "as other.shop.svc"),
    ]:
        done = dragoman(karmada.kubeconfig, "register", "--apply", "--force", *flags, check=False)
        assert done.returncode == 1 and message in done.stderr and registered(karmada) == {}, done


def test_harm_stops_only_what_is_newly_added_and_force_overrides_it(karmada, address):
    def register(*flags):
        return dragoman(karmada.kubeconfig, "register", "--apply", *address, *flags, check=False)

    karmada.api.json("PATCH", RENDERER, [{"op": "replace", "path": "/spec/size", "value": "many"}])
    try:
        assert dragoman(karmada.kubeconfig, "diff", "--strict", check=False).returncode == 1
        refused = register()
        assert refused.returncode == 1 and "fleet/film: spec.size" in refused.stdout and registered(karmada) == {}
        assert register("--kinds=Deployment").returncode == register("--kinds=Renderer", "--force").returncode == 0
        assert register().returncode == 0 and {"Deployment", "Renderer"} < set(registered(karmada))
    finally:
        karmada.api.json("PATCH", RENDERER, [{"op": "replace", "path": "/spec/size", "value": 4}])


def test_a_karmada_that_refuses_components_is_registered_without_them(karmada, address):
    def list_of(properties):
        return {"type": "array", "items": OPEN | {"properties": properties}}

    known = ["InterpretReplica", "ReviseReplica", "Retain", "AggregateStatus"]
    known += ["InterpretStatus", "InterpretHealth", "InterpretDependency"]
    operations = {"operations": {"type": "array", "items": {"type": "string", "enum": known}}}
    older = OPEN | {"properties": {"webhooks": list_of({"rules": list_of(operations)})}}
    kind = ("config.karmada.io/v1alpha1", "ResourceInterpreterWebhookConfiguration", "Cluster")

    def is_older():
        return "older than 1.16" in dragoman(karmada.kubeconfig, "register", "--apply", "--dry-run", *address).stderr

    apply(karmada, crd(*kind, older))
    try:
        eventually("the schema counts", is_older)
        dragoman(karmada.kubeconfig, "register", "--apply", *address)
        assert "InterpretComponent" not in registered(karmada)["JobSet"]
    finally:
        apply(karmada, crd(*kind))
        eventually("the schema is gone", lambda: not is_older())


def test_unregistering_needs_force_where_a_workload_grows_and_clears_what_would_freeze(karmada, address):
    dragoman(karmada.kubeconfig, "register", "--apply", *address)
    write_status(karmada, RENDERER, {"": {"readyReplicas": 4}})
    write_status(karmada, DEPLOYMENT, {"": {"replicas": 1, "conditions": [{"type": "Available", "status": "True"}]}})
    config = under_roles(karmada, "dragoman-unregister")
    refused = dragoman(config, "unregister", check=False)
    assert refused.returncode == 1 and "fleet/film: ams 2 → 4, fra 2 → 4" in refused.stdout
    dragoman(config, "unregister", "--force", "--dry-run")
    assert registered(karmada) != {} and "status" in karmada.api.json("GET", RENDERER)
    dragoman(config, "unregister", "--force")
    assert registered(karmada) == {} and "status" not in karmada.api.json("GET", RENDERER)
    assert karmada.api.json("GET", DEPLOYMENT)["status"] == {"replicas": 1}


def test_an_interrupted_unregister_is_finished_and_another_controllers_status_stays(karmada):
    write_status(karmada, RENDERER, {"": {"readyReplicas": 4}})
    write_status(karmada, RENDERER, {"/invoice": "paid"}, manager="billing")
    assert "There is no registration" in dragoman(karmada.kubeconfig, "unregister").stdout
    assert karmada.api.json("GET", RENDERER)["status"] == {"invoice": "paid"}


def test_an_unreachable_server_changes_nothing(karmada, address):
    server = f"https://127.0.0.1:{free_ports(1)[0]}"
    config = kubeconfig(karmada, "unreachable", server=server)
    assert_nothing_is_half_done(karmada, address, config, f"cannot reach the API server at {server}")


def test_an_expired_credential_changes_nothing(karmada, address):
    def encoded(data):
        return base64.urlsafe_b64encode(data).decode().rstrip("=")

    def lasting_until(second):
        claims = json.loads(base64.urlsafe_b64decode(payload + "==")) | {"iat": 1, "nbf": 1, "exp": second}
        signed = f"{header}.{encoded(json.dumps(claims).encode())}"
        sign = ["openssl", "dgst", "-sha256", "-sign", karmada.kubeconfig.with_name("accounts.key")]
        signature = subprocess.run(sign, input=signed.encode(), capture_output=True, check=True).stdout
        return kubeconfig(karmada, "signed", f"{signed}.{encoded(signature)}")

    valid = json.loads(under_roles(karmada, "dragoman-register", "dragoman-unregister").read_text())
    header, payload, _ = valid["users"][0]["user"]["token"].split(".")
    dragoman(lasting_until(4_000_000_000), "diff")
    assert_nothing_is_half_done(karmada, address, lasting_until(2), "did not accept the credential")


def test_a_forbidden_kind_changes_nothing(karmada, address):
    groups = ["work.karmada.io", "config.karmada.io", "media.example.org"]
    role = {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRole", "metadata": {"name": "no-apps"}}
    apply(karmada, role | {"rules": [{"apiGroups": groups, "resources": ["*"], "verbs": ["*"]}]})
    config = under_roles(karmada, "no-apps")
    assert_nothing_is_half_done(karmada, address, config, "forbidden to list deployments.apps")


def test_a_list_that_expires_midway_changes_nothing(karmada, address):
    revision = karmada.api.json("GET", BINDINGS.format("fleet"))["metadata"]["resourceVersion"]
    karmada.etcd.connection.request("POST", "/v3/kv/compaction", json.dumps({"revision": revision}))
    assert karmada.etcd.connection.getresponse().status == 200

    def from_before_the_compaction(path):
        for token in urllib.parse.parse_qs(urllib.parse.urlparse(path).query).get("continue", []):
            older = json.loads(base64.urlsafe_b64decode(token + "==")) | {"rv": 2}
            path = path.replace(token, base64.urlsafe_b64encode(json.dumps(older).encode()).decode().rstrip("="))
        return path

    with proxied(karmada, from_before_the_compaction) as (config, _):
        assert_nothing_is_half_done(karmada, address, config, "the list expired before its last page")


def test_the_chart_registers_only_what_its_pods_offer_from_install_to_uninstall(karmada, cluster, tmp_path):
    config = json.loads(under_roles(karmada, "dragoman-register", "dragoman-unregister").read_text())
    trust = {"certificate-authority-data": base64.b64encode(karmada.api.ca.read_bytes()).decode()}
    config["clusters"][0]["cluster"] = {"server": config["clusters"][0]["cluster"]["server"]} | trust
    cluster.kubectl("create", "namespace", "hooks")
    cluster.kubectl(
        "-n", "hooks", "create", "secret", "generic", "karmada", f"--from-literal=kubeconfig={json.dumps(config)}"
    )

    def helm(*words):
        earlier = len(kubelet.jobs)
        cluster.helm("-n", "hooks", *words)
        return [name.removeprefix("dragoman-") for name, _ in kubelet.jobs[earlier:]]

    def offers_renderer():
        words = ["curl", "--noproxy", "*", "-sk", f"https://127.0.0.1:{kubelet.port}/kinds"]
        answer = run(*words, check=False).stdout
        return "Renderer" in answer if answer else None

    def watch():
        watcher = servers.Cluster(
            Endpoint(karmada.api.port, karmada.api.ca, karmada.api.token), karmada.kubeconfig, None
        )
        while not stopped.wait(0.05):
            # It was registered both before and after the pod was asked, and so in between.
            states.add(("Renderer" in registered(watcher), offers_renderer(), "Renderer" in registered(watcher)))

    states, stopped = set(), threading.Event()
    with host.kubelet(cluster.api, "hooks", tmp_path, free_ports(1)[0]) as kubelet:
        threading.Thread(target=watch, daemon=True).start()
        assert helm("install", "dragoman", CHART, "--set=registration.kubeconfigSecret=karmada") == ["register"]
        assert "Deployment" in registered(karmada) and "Renderer" not in registered(karmada)
        profile = f"--set-file=profiles.renderer={PROFILES}/renderer.yaml"
        assert helm("upgrade", "dragoman", CHART, "--reuse-values", profile) == ["withdraw", "register"]
        assert "Renderer" in registered(karmada)
        assert helm("rollback", "dragoman") == ["withdraw", "register"]
        assert "Deployment" in registered(karmada) and "Renderer" not in registered(karmada)
        eventually("the old pod has gone", lambda: offers_renderer() is False)
        assert helm("uninstall", "dragoman") == ["unregister"] and registered(karmada) == {}
        stopped.set()
    assert (True, True, True) in states and not states & {(True, False, True), (True, None, True)}
