"""An update through Karmada keeps what a member's admission added, and the member accepts every one."""

import base64
import copy
import http.server
import json
import random
import ssl
import threading

import jsonpatch
import pytest

from servers import eventually

NAMESPACE = "keeping"
KARMADA = "?fieldManager=karmada-controller-manager"
IMAGE = "example.org/main:1"
SIDECAR = {"name": "mesh", "image": IMAGE, "volumeMounts": [{"name": "mesh", "mountPath": "/mesh"}]}
CLASS = "lb.example.org/network"


def inject(target):
    """What a mesh, a policy engine and a cloud do, each only once. A label says which parts are wanted."""
    spec, wanted = target["spec"], target["metadata"]["labels"]["inject"].split(".")
    if target["kind"] == "Service":
        if spec["type"] == "LoadBalancer" and "sidecar" in wanted:
            spec.setdefault("loadBalancerClass", CLASS)
        return
    pod = spec["template"]["spec"]
    main = next(container for container in pod["containers"] if container["name"] == "main")
    if "sidecar" in wanted and "mesh" not in names(pod["containers"]):
        pod["containers"].insert(0, SIDECAR)
        pod.setdefault("volumes", []).append({"name": "mesh", "emptyDir": {}})
        spec["template"].setdefault("metadata", {}).setdefault("annotations", {})["mesh"] = "injected"
    if "policy" in wanted and "REGION" not in names(main.get("env")):
        main.setdefault("env", []).append({"name": "REGION", "value": "north"})
        main["resources"].setdefault("limits", {})["memory"] = "1Gi"
        pod["securityContext"]["runAsNonRoot"] = True
        pod["nodeSelector"] = {"pool": "spot"}


def names(items):
    return [item["name"] for item in items or []]


class Injector(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        review = json.loads(self.rfile.read(int(self.headers["content-length"])))
        request = review.pop("request")
        mutated = copy.deepcopy(request["object"])
        inject(mutated)
        patch = json.dumps([{"op": "replace", "path": "/spec", "value": mutated["spec"]}])
        answer = {"allowed": True, "patchType": "JSONPatch", "patch": base64.b64encode(patch.encode()).decode()}
        body = json.dumps(review | {"response": answer | {"uid": request["uid"]}}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def member(cluster, certificates):
    """A cluster whose webhook mutates what is created in one namespace, and what is updated there with a label."""
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Injector)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificates / "tls.crt", certificates / "tls.key")
    server.socket = tls.wrap_socket(server.socket, server_side=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()

    def hook(operation, labels):
        bundle = base64.b64encode((certificates / "ca.crt").read_bytes()).decode()
        resources = ["deployments", "jobs", "services"]
        return {
            "name": f"{operation.lower()}.example.org",
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": NAMESPACE}},
            "objectSelector": {"matchLabels": labels},
            "clientConfig": {"url": f"https://127.0.0.1:{server.server_port}/", "caBundle": bundle},
            "rules": [{"apiGroups": ["*"], "apiVersions": ["v1"], "operations": [operation], "resources": resources}],
        }

    hooks = "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations"
    cluster.api.json("POST", "/api/v1/namespaces", {"metadata": {"name": NAMESPACE}})
    webhooks = [hook("CREATE", {}), hook("UPDATE", {"again": "true"})]
    cluster.api.json("POST", hooks, {"metadata": {"name": NAMESPACE}, "webhooks": webhooks})
    probe = Deployment(random.Random(0), "probe", "sidecar")
    eventually("it injects", lambda: "mesh" in cluster.api.request("POST", f"{probe.path}?dryRun=All", probe.body)[1])
    yield cluster.api
    cluster.api.json("DELETE", f"{hooks}/{NAMESPACE}")
    server.shutdown()


def toggle(parent, key, value):
    if parent.pop(key, None) is None:
        parent[key] = value


def toggle_item(dice, parent, key, item):
    items = [other for other in parent.get(key, []) if other["name"] != item["name"]]
    if len(items) == len(parent.pop(key, [])):
        items.insert(dice.randint(0, len(items)), item)
    if items:
        parent[key] = items


class Template:
    def __init__(self, dice, name, injected):
        labels = {"karmada.io/managed": "true", "inject": injected}
        self.dice, self.name = dice, name
        self.body = {"apiVersion": self.api_version, "kind": self.kind, "metadata": {"name": name, "labels": labels}}
        self.spec = self.body["spec"] = self.first_spec()
        prefix = "/api" if self.api_version == "v1" else "/apis"
        self.path = f"{prefix}/{self.api_version}/namespaces/{NAMESPACE}/{self.kind.lower()}s"

    def pod(self, **more):
        containers = [{"name": "main", "image": IMAGE, "resources": {}}]
        return {"metadata": {"labels": {"app": self.name}}, "spec": {"containers": containers, **more}}


class Deployment(Template):
    api_version, kind = "apps/v1", "Deployment"

    def first_spec(self):
        pod = self.pod(securityContext={}, serviceAccountName="first")
        return {"selector": {"matchLabels": {"app": self.name}}, "strategy": {"type": "RollingUpdate"}, "template": pod}

    def edit(self):
        dice, pod = self.dice, self.spec["template"]["spec"]
        main, name = next(one for one in pod["containers"] if one["name"] == "main"), dice.choice("abc")
        dice.choice(
            [
                lambda: toggle(self.spec, "minReadySeconds", 5),
                lambda: self.spec.update(strategy={"type": dice.choice(["Recreate", "RollingUpdate"])}),
                lambda: toggle(pod, "serviceAccountName", name),
                lambda: toggle(self.spec["template"]["metadata"], "annotations", {name: "set"}),
                lambda: toggle(main, "livenessProbe", {"tcpSocket": {"port": 80}}),
                lambda: toggle(main["resources"], dice.choice(["limits", "requests"]), {"cpu": "1"}),
                lambda: toggle(pod["securityContext"], "runAsUser", 1000),
                lambda: toggle_item(dice, main, "env", {"name": name, "value": "set"}),
                lambda: toggle_item(dice, main, "ports", {"name": name, "containerPort": ord(name), "protocol": "TCP"}),
                lambda: toggle_item(dice, pod, "volumes", {"name": name, "emptyDir": {}}),
                lambda: toggle_item(dice, pod, "containers", {"name": name, "image": IMAGE}),
                lambda: main.update(image=f"example.org/main:{dice.randrange(99)}"),
            ]
        )()
        if dice.random() < 0.05:
            # A policy that is installed later acts on an update.
            self.body["metadata"]["labels"] |= {"again": "true", "inject": "sidecar.policy"}

    def edit_by_hand(self, spec):
        pod = spec["template"]["spec"]
        if self.dice.random() < 0.5:
            pod["hostname"] = "edited"
        else:
            main = next(one for one in pod["containers"] if one["name"] == "main")
            main.setdefault("env", []).append({"name": "DEBUG", "value": "1"})


class Job(Template):
    api_version, kind = "batch/v1", "Job"

    def first_spec(self):
        spec = {"parallelism": 2, "completions": 2, "suspend": True}
        return spec | {"template": self.pod(restartPolicy="Never", securityContext={})}

    def edit(self):
        self.dice.choice(
            [
                lambda: self.spec.update(parallelism=self.dice.randint(1, 4), completions=self.dice.randint(1, 9)),
                lambda: toggle(self.spec, "suspend", True),
                lambda: toggle(self.spec, "activeDeadlineSeconds", 600),
                lambda: toggle(self.spec["template"]["spec"], "tolerations", [{"key": "spot", "operator": "Exists"}]),
            ]
        )()

    def edit_by_hand(self, spec):
        spec["ttlSecondsAfterFinished"] = 60


class Service(Template):
    api_version, kind = "v1", "Service"

    def first_spec(self):
        return {"type": "LoadBalancer", "ports": [{"name": "web", "port": 80, "protocol": "TCP"}]}

    def edit(self):
        name = self.dice.choice("abc")
        self.dice.choice(
            [
                lambda: toggle_item(
                    self.dice, self.spec, "ports", {"name": name, "port": ord(name), "protocol": "TCP"}
                ),
                lambda: toggle(self.spec, "selector", {"app": name}),
                lambda: toggle(self.spec, "publishNotReadyAddresses", True),
                lambda: self.spec.update(type=self.dice.choice(["ClusterIP", "NodePort"] + ["LoadBalancer"] * 6)),
            ]
        )()

    def edit_by_hand(self, spec):
        spec["externalIPs"] = ["192.0.2.1"]


def retained(webhook, template, observed):
    return jsonpatch.apply_patch(template.body, webhook.patch("Retain", template.body, observedObject=observed))


def update(member, template, body, observed):
    body = body | {"metadata": body["metadata"] | {"resourceVersion": observed["metadata"]["resourceVersion"]}}
    return member.request("PUT", f"{template.path}/{template.name}{KARMADA}", body)


def adopted(member, template):
    """After a server-side apply nobody owns the defaults, and Karmada then owns only its label."""
    path, labels = f"{template.path}/{template.name}", template.body["metadata"]["labels"]
    unmanaged = template.body | {"metadata": {"name": template.name, "labels": {"inject": labels["inject"]}}}
    member.json("PATCH", f"{path}?fieldManager=helm", unmanaged)
    return member.json("PATCH", path + KARMADA, [{"op": "add", "path": "/metadata/labels", "value": labels}])


def play(member, webhook, kind, seed):
    """Yields the template, and the member's object before and after each of Karmada's updates."""
    dice = random.Random(seed)
    template = kind(dice, f"history-{seed}", ["sidecar", "policy", "sidecar.policy"][seed % 3])
    for _ in range(dice.randrange(8)):
        template.edit()
    if kind is Deployment and seed % 2:
        observed = adopted(member, template)
    else:
        observed = member.json("POST", template.path + KARMADA, template.body)
    for _ in range(20):
        if kind is Job and not observed["spec"]["suspend"] and "startTime" not in observed["status"]:
            started = [{"op": "add", "path": "/status", "value": {"startTime": "2026-01-01T00:00:00Z"}}]
            observed = member.json("PATCH", f"{template.path}/{template.name}/status", started)
        if dice.random() < 0.25:
            template.edit_by_hand(observed["spec"])
            observed = member.json("PUT", f"{template.path}/{template.name}?fieldManager=kubectl-edit", observed)
        else:
            template.edit()
        before = observed
        status, text = update(member, template, retained(webhook, template, observed), observed)
        assert status == 200, f"seed {seed}: {text}"
        observed = json.loads(text)
        _, text = update(member, template, retained(webhook, template, observed), observed)
        assert json.loads(text) == observed, f"seed {seed}: a second Retain changed the object"
        yield template, before, observed


def fresh(member, template):
    """The spec that the member would make of the template if it were new."""
    body = template.body | {"metadata": template.body["metadata"] | {"name": "fresh"}}
    return member.json("POST", f"{template.path}?dryRun=All", body)["spec"]


def in_any_order(value):
    if isinstance(value, list):
        return sorted(map(in_any_order, value), key=json.dumps)
    return {key: in_any_order(value[key]) for key in sorted(value)} if isinstance(value, dict) else value


@pytest.mark.parametrize("seed", range(24))
def test_an_updated_deployment_is_what_a_new_one_would_be(member, webhook, seed):
    for template, _, after in play(member, webhook, Deployment, seed):
        assert list(jsonpatch.make_patch(in_any_order(fresh(member, template)), in_any_order(after["spec"]))) == []
        containers = names(after["spec"]["template"]["spec"]["containers"])
        assert "mesh" not in containers[1:], "the sidecar has left its place"


@pytest.mark.parametrize("seed", range(9))
def test_a_job_takes_every_change_that_kubernetes_allows_and_no_other(member, webhook, seed):
    for template, before, after in play(member, webhook, Job, seed):
        for key in ("parallelism", "activeDeadlineSeconds", "ttlSecondsAfterFinished"):
            assert after["spec"].get(key) == template.spec.get(key)
        assert after["spec"]["suspend"] == template.spec.get("suspend", False)
        assert after["spec"]["completions"] == before["spec"]["completions"]
        pod = copy.deepcopy(before["spec"]["template"])
        if "startTime" not in before["status"]:
            pod["spec"].pop("tolerations", None)
            pod["spec"] |= {
                key: value for key, value in template.spec["template"]["spec"].items() if key == "tolerations"
            }
        assert after["spec"]["template"] == pod


@pytest.mark.parametrize("seed", range(9))
def test_a_service_keeps_its_class_and_its_addresses_through_any_update(member, webhook, seed):
    for template, before, after in play(member, webhook, Service, seed):
        was, spec = before["spec"], after["spec"]
        for key in ("type", "selector", "publishNotReadyAddresses", "externalIPs"):
            assert spec.get(key) == template.spec.get(key)
        assert names(spec["ports"]) == names(template.spec["ports"]) and spec["clusterIP"] == was["clusterIP"]
        is_balancer = spec["type"] == "LoadBalancer"
        assert spec.get("loadBalancerClass") == (was.get("loadBalancerClass") if is_balancer else None)


@pytest.mark.parametrize("kind", [Job, Service])
def test_without_retain_the_member_does_refuse_such_an_update(member, kind):
    template = kind(random.Random(0), "control", "sidecar")
    observed = member.json("POST", template.path + KARMADA, template.body)
    assert update(member, template, template.body, observed)[0] == 422
