"""`diff`, `register --apply` and `unregister` against a real API server that holds what Karmada would have written."""

import base64
import contextlib
import http.server
import json
import re
import subprocess
import threading
import urllib.parse

import pytest

import servers
from hub import (
    BINDINGS,
    DEPLOYMENT,
    OPEN,
    PROFILES,
    REGISTRATIONS,
    RENDERER,
    SECRET,
    apply,
    crd,
    kubeconfig,
    propagated,
    registered,
    under_roles,
)
from servers import DRAGOMAN, ROOT, Endpoint, eventually, free_ports, run

RENDERERS = {"apiGroups": ["media.example.org"], "resources": ["*"], "verbs": ["*"]}


@pytest.fixture(autouse=True)
def unregistered(karmada):
    karmada.api.request("DELETE", f"{REGISTRATIONS}/dragoman")


@pytest.fixture(scope="module")
def address(tmp_path_factory, certificates):
    """The flags that name a running webhook."""
    with servers.webhook(tmp_path_factory.mktemp("profiled"), certificates, "--profiles", PROFILES) as webhook:
        yield [f"--url=https://localhost:{webhook.https.port}", f"--ca-file={certificates}/ca.crt"]


def dragoman(config, command, *flags, check=True):
    profiles = [] if command == "unregister" else ["--profiles", PROFILES]
    return run(DRAGOMAN, command, "--kubeconfig", config, *profiles, *flags, check=check)


@contextlib.contextmanager
def applied(karmada, *objects):
    apply(karmada, *objects)
    try:
        yield
    finally:
        karmada.kubectl("delete", "-f", "-", stdin=json.dumps({"apiVersion": "v1", "kind": "List", "items": objects}))


def allowed(karmada, name, *rules):
    """A kubeconfig that may do anything to Karmada's own kinds, and beyond that only what the rules say."""
    role = {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRole", "metadata": {"name": name}}
    own = {"apiGroups": [f"{group}.karmada.io" for group in ("work", "config")], "resources": ["*"], "verbs": ["*"]}
    apply(karmada, role | {"rules": [own, *rules]})
    return under_roles(karmada, name)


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


@pytest.mark.parametrize("command", ["kinds", "interpret -f -", "plan -f - --clusters a,b"])
def test_the_offline_commands_take_the_deployed_settings(karmada, address, command, monkeypatch):
    def said(*flags, check=True):
        return run(DRAGOMAN, *command.split(), *flags, stdin=film, check=check)

    film = json.dumps(karmada.api.json("GET", RENDERER))
    monkeypatch.setenv("KUBECONFIG", str(karmada.kubeconfig))
    assert "no registration dragoman" in said("--deployed", check=False).stderr
    dragoman(karmada.kubeconfig, "register", "--apply", *address)
    # The registration records a profile's file without its folder.
    by_hand = said("--profiles", PROFILES).stdout.replace(f"{PROFILES}/", "")
    assert said("--deployed").stdout.split() == by_hand.split() != said().stdout.split()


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


def test_harm_stops_a_registration_unless_it_is_forced_or_in_force_already(karmada, address):
    def register(*flags):
        return dragoman(karmada.kubeconfig, "register", "--apply", *address, *flags, check=False)

    karmada.api.json("PATCH", RENDERER, [{"op": "replace", "path": "/spec/size", "value": "many"}])
    try:
        assert dragoman(karmada.kubeconfig, "diff", "--strict", check=False).returncode == 1
        refused = register()
        assert refused.returncode == 1 and "fleet/film: spec.size" in refused.stdout and registered(karmada) == {}
        assert register("--kinds=Deployment").returncode == register("--kinds=Renderer", "--force").returncode == 0
        standing = register()
        assert "Harmed already" in standing.stdout
        assert standing.returncode == 0 and {"Deployment", "Renderer"} < set(registered(karmada))
    finally:
        karmada.api.json("PATCH", RENDERER, [{"op": "replace", "path": "/spec/size", "value": 4}])


def test_another_profile_for_a_registered_kind_is_refused_at_both_steps_of_an_upgrade(karmada, address, tmp_path):
    dragoman(karmada.kubeconfig, "register", "--apply", *address)
    profile = (PROFILES / "renderer.yaml").read_text()
    (tmp_path / "renderer.yaml").write_text(profile.replace("spec.size", "spec.sise"))
    upgrade = [DRAGOMAN, "register", "--apply", "--kubeconfig", karmada.kubeconfig, "--profiles", tmp_path]
    for step in (["--withdraw-only"], address):
        refused = run(*upgrade, *step, check=False)
        assert refused.returncode == 1 and "is removed from" in refused.stdout, refused
        run(*upgrade, *step, "--force")
    assert "nothing to withdraw" in dragoman(karmada.kubeconfig, "register", "--apply", "--withdraw-only").stdout


def test_a_withdrawal_that_does_harm_needs_force_but_a_diff_of_one_kind_withdraws_none(karmada, address):
    dragoman(karmada.kubeconfig, "register", "--apply", *address)
    assert "Renderer" not in dragoman(karmada.kubeconfig, "diff", "--strict", "--kinds=Deployment").stdout
    for step in (["--withdraw-only"], address):
        refused = dragoman(karmada.kubeconfig, "register", "--apply", "--kinds=Deployment", *step, check=False)
        assert refused.returncode == 1 and "fleet/film: ams 2 → 4" in refused.stdout
        assert "Renderer" in registered(karmada)
    dragoman(karmada.kubeconfig, "register", "--apply", "--kinds=Deployment", "--withdraw-only", "--force")
    assert list(registered(karmada)) == ["Deployment"]


def test_a_lacking_version_is_looked_up_and_printed_as_the_setting(karmada):
    reference = {"apiGroup": "media.example.org", "kind": "Renderer", "name": "film"}
    machines = {"apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "MachineDeployment", "metadata": {"name": "m"}}
    machines["spec"] = {"replicas": 1, "template": {"spec": {"infrastructureRef": reference}}}
    definition = crd("cluster.x-k8s.io/v1beta2", "MachineDeployment", "Namespaced")
    apply(karmada, definition)
    karmada.kubectl("wait", "--for=condition=Established", "crd", "--all")
    with applied(karmada, *propagated(machines, {"ams": 1}, propagateDeps=True)):
        (harm,) = json.loads(dragoman(karmada.kubeconfig, "diff", "-o", "json").stdout)["harm"]
        flag, setting = re.search(r"pass (\S+) (\S+),", harm["detail"]).groups()
        assert setting == "Renderer.media.example.org=v1"
        dragoman(karmada.kubeconfig, "diff", "--strict", flag, setting)


def test_an_unavailable_api_is_not_looked_up_without_need_and_does_not_stop_a_forced_leaving(karmada, address):
    def api_service(group):
        spec = {"group": group, "version": "v1", "groupPriorityMinimum": 100, "versionPriority": 1}
        spec |= {"service": {"name": "absent", "namespace": "default"}, "insecureSkipTLSVerify": True}
        header = {"apiVersion": "apiregistration.k8s.io/v1", "kind": "APIService"}
        return header | {"metadata": {"name": f"v1.{group}"}, "spec": spec}

    def binding(group, kind):
        return propagated({"apiVersion": f"{group}/v1", "kind": kind, "metadata": {"name": "x"}}, {})[1]

    dragoman(karmada.kubeconfig, "register", "--apply", *address)
    down = [api_service("down.example.org"), api_service("cert-manager.io")]
    bindings = [binding("down.example.org", "Other"), binding("cert-manager.io", "Certificate")]
    with applied(karmada, *down, *bindings), proxied(karmada) as (config, seen):
        done = dragoman(config, "unregister", "--force")
    assert "cannot discover cert-manager.io/v1" in done.stdout and registered(karmada) == {}
    assert not any("down.example.org" in path for _, path, _ in seen)


def test_force_goes_on_where_the_fleet_cannot_be_read_at_all(karmada, address):
    role = {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRole", "metadata": {"name": "blind"}}
    rules = [{"apiGroups": ["config.karmada.io"], "resources": ["*"], "verbs": ["*"]}]
    rules.append({"apiGroups": ["work.karmada.io"], "resources": ["resourcebindings"], "verbs": ["list"]})
    apply(karmada, role | {"rules": rules})
    config = under_roles(karmada, "blind")
    assert "going on by force" in dragoman(config, "register", "--apply", "--force", *address).stderr
    assert dragoman(config, "unregister", check=False).returncode == 1 and registered(karmada) != {}
    dragoman(config, "unregister", "--force")
    assert registered(karmada) == {}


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


def test_a_status_that_may_not_be_written_stops_unregister_and_force_clears_the_others(karmada, address):
    # Withdrawing the Renderer's count would be refused as harm first.
    only_deployments = run(DRAGOMAN, "register", *address, "--kinds=Deployment").stdout
    karmada.kubectl("apply", "-f", "-", stdin=only_deployments)
    write_status(karmada, RENDERER, {"": {"readyReplicas": 4}})
    write_status(karmada, DEPLOYMENT, {"": {"conditions": [{"type": "Available", "status": "True"}]}})
    config = allowed(karmada, "reads-apps", RENDERERS, {"apiGroups": ["apps"], "resources": ["*"], "verbs": ["list"]})
    refused = dragoman(config, "unregister", check=False)
    assert refused.returncode == 1 and "forbidden to patch deployments.apps/status" in refused.stderr, refused
    assert registered(karmada) != {}

    dragoman(karmada.kubeconfig, "register", "--apply", *address)
    forced = dragoman(config, "unregister", "--force")
    assert registered(karmada) == {} and "status" not in karmada.api.json("GET", RENDERER)
    assert "in 1 object" in forced.stdout and "1 object could not be cleared" in forced.stderr
    dragoman(karmada.kubeconfig, "unregister")
    assert "conditions" not in karmada.api.json("GET", DEPLOYMENT)["status"]


def test_an_interrupted_unregister_is_finished_and_another_controllers_status_stays(karmada):
    write_status(karmada, RENDERER, {"": {"readyReplicas": 4}})
    write_status(karmada, RENDERER, {"/invoice": "paid"}, manager="billing")
    assert "There is no registration" in dragoman(karmada.kubeconfig, "unregister").stdout
    assert karmada.api.json("GET", RENDERER)["status"] == {"invoice": "paid"}


def test_resync_does_not_take_a_kind_that_it_cannot_read_for_fresh(karmada, address):
    dragoman(karmada.kubeconfig, "register", "--apply", *address)
    policies = {"apiGroups": ["policy.karmada.io"], "resources": ["*"], "verbs": ["list"]}
    config = allowed(karmada, "resyncs-renderers", RENDERERS, policies)
    refused = dragoman(config, "resync", "--dry-run", check=False)
    assert refused.returncode == 1 and "forbidden to list deployments.apps" in refused.stdout, refused
    rest = dragoman(config, "resync", "--dry-run", "--skip-harm").stdout
    assert "Not read" in rest and "Left out 1 object" in rest and "ask again about 1 object" in rest


@pytest.mark.parametrize("command", ["explain", "resync"])
def test_a_malformed_name_is_bad_usage(karmada, command):
    done = dragoman(karmada.kubeconfig, command, "deploy/web/status", check=False)
    assert done.returncode == 2 and "`deploy/web/status` is not a name" in done.stderr, done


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
    config = allowed(karmada, "no-apps", RENDERERS)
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
