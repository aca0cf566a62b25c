"""Seeded edits to a template, each sent to a real member as Karmada would send it, with and without `managedFields`."""

import copy
import itertools
import json
import random
from dataclasses import dataclass

import jsonpatch
import pytest

from mutating import AT_CREATION, BY_CONTENT, BY_MARK, admission, names
from servers import eventually

NAMESPACE = "keeping"
KARMADA = "?fieldManager=karmada-controller-manager"
GENERATION = "resourcetemplate.karmada.io/generation"
IMAGE = "example.org/main:1"
DEFINITIONS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
NUMBERS = itertools.count()
INJECTED = """
    spec.template.metadata.annotations.{sidecar,policy}
    spec.template.spec.{containers,volumes}[name=mesh]
    spec.template.spec.containers[name=main].{env[name=REGION],resources.limits.memory}
    spec.template.spec.{securityContext.runAsNonRoot,nodeSelector}
"""

with_and_without_owners = pytest.mark.parametrize("sends_owners", [True, False], ids=["1.18", "1.19"])
with_every_injector = pytest.mark.parametrize("acts", [AT_CREATION, BY_CONTENT, BY_MARK])


@pytest.fixture(scope="module")
def member(cluster, certificates):
    # With no schema, every list is atomic, as most are in a real Rollout.
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    versions = [{"name": "v1alpha1", "served": True, "storage": True, "schema": schema}]
    spec = {"group": "argoproj.io", "scope": "Namespaced", "names": {"kind": "Rollout", "plural": "rollouts"}}
    api, rollouts = cluster.api, "rollouts.argoproj.io"
    api.json("POST", DEFINITIONS, {"metadata": {"name": rollouts}, "spec": spec | {"versions": versions}})
    api.json("POST", "/api/v1/namespaces", {"metadata": {"name": NAMESPACE}})
    with admission(api, certificates, NAMESPACE):
        probe = Rollout(0, AT_CREATION)
        eventually("it injects", lambda: "mesh" in api.request("POST", f"{probe.path}?dryRun=All", probe.body)[1])
        yield api
    api.json("DELETE", f"{DEFINITIONS}/{rollouts}")
    eventually("the CRD is gone", lambda: api.request("GET", f"{DEFINITIONS}/{rollouts}")[0] == 404)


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
    def __init__(self, seed, acts, annotations=None):
        self.dice, self.name = random.Random(seed), f"history-{next(NUMBERS)}"
        injected = ["sidecar", "policy", "sidecar.policy"][seed % 3]
        self.labels = {"karmada.io/managed": "true", "inject": injected, "acts": acts}
        self.annotations = {GENERATION: "1"} | (annotations or {})
        metadata = {"name": self.name, "labels": self.labels, "annotations": self.annotations}
        self.body = {"apiVersion": self.api_version, "kind": self.kind, "metadata": metadata}
        self.spec = self.body["spec"] = self.first_spec()
        prefix = "/api" if self.api_version == "v1" else "/apis"
        self.path = f"{prefix}/{self.api_version}/namespaces/{NAMESPACE}/{self.kind.lower()}s"

    def pod(self, **more):
        containers = [{"name": "main", "image": IMAGE, "resources": {}}]
        return {"metadata": {"labels": {"app": self.name}}, "spec": {"containers": containers, **more}}

    def alone(self, observed):
        """What Karmada sends when it has no webhook."""
        return self.body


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
                lambda: toggle_item(dice, pod, "volumes", {"name": name, "secret": {"secretName": name}}),
                lambda: toggle_item(dice, pod, "containers", {"name": name, "image": IMAGE}),
                lambda: main.update(image=f"example.org/main:{dice.randrange(99)}"),
            ]
        )()

    def edit_by_hand(self, spec):
        pod = spec["template"]["spec"]
        if self.dice.random() < 0.5:
            pod["hostname"] = "edited"
        else:
            main = next(one for one in pod["containers"] if one["name"] == "main")
            main.setdefault("env", []).append({"name": "DEBUG", "value": "1"})


class Rollout(Deployment):
    api_version, kind = "argoproj.io/v1alpha1", "Rollout"

    def edit(self):
        super().edit()
        if self.dice.random() < 0.3:
            toggle(self.spec, "paused", True)


class Job(Template):
    api_version, kind = "batch/v1", "Job"

    def first_spec(self):
        spec = {"parallelism": 2, "completions": 2, "suspend": True}
        return spec | {"template": self.pod(restartPolicy="Never", securityContext={})}

    def edit(self):
        self.dice.choice(
            [
                lambda: self.spec.update(parallelism=self.dice.randint(1, 4)),
                lambda: self.spec.update(completions=self.dice.choice([2, 2, 2, 5])),
                lambda: toggle(self.spec, "suspend", True),
                lambda: toggle(self.spec, "activeDeadlineSeconds", 600),
                lambda: toggle(self.spec["template"]["spec"], "tolerations", [{"key": "spot", "operator": "Exists"}]),
            ]
        )()

    def edit_by_hand(self, spec):
        spec["ttlSecondsAfterFinished"] = 60

    def alone(self, observed):
        body, theirs = copy.deepcopy(self.body), observed["spec"]
        body["spec"]["selector"] = theirs["selector"]
        body["spec"]["template"]["metadata"]["labels"] = theirs["template"]["metadata"]["labels"]
        return body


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


@dataclass
class Step:
    template: Template
    before: dict
    after: dict
    # The spec that the update would have left without a webhook. It is None if the member would have refused it.
    alone: dict | None


def retained(webhook, template, observed, sends_owners):
    metadata = {key: value for key, value in observed["metadata"].items() if sends_owners or key != "managedFields"}
    # Karmada itself carries the member's annotations over, before it asks.
    desired = copy.deepcopy(template.body)
    desired["metadata"]["annotations"] = metadata.get("annotations", {}) | template.annotations
    patch = webhook.patch("Retain", desired, observedObject=observed | {"metadata": metadata})
    return jsonpatch.apply_patch(desired, patch)


def update(member, template, body, observed, query=""):
    body = body | {"metadata": body["metadata"] | {"resourceVersion": observed["metadata"]["resourceVersion"]}}
    return member.request("PUT", f"{template.path}/{template.name}{KARMADA}{query}", body)


def adopted(member, template):
    """After a server-side apply nobody owns the defaults, and Karmada then owns only its label."""
    path = f"{template.path}/{template.name}"
    labels = {key: value for key, value in template.labels.items() if key != "karmada.io/managed"}
    unmanaged = template.body | {"metadata": {"name": template.name, "labels": labels}}
    member.json("PATCH", f"{path}?fieldManager=helm", unmanaged)
    return member.json("PATCH", path + KARMADA, [{"op": "add", "path": "/metadata/labels", "value": template.labels}])


def play(member, webhook, template, sends_owners, changes_injection=False):
    """Yields a step for each of Karmada's updates, all of which the member must accept."""
    dice, path = template.dice, f"{template.path}/{template.name}"
    for _ in range(dice.randrange(8)):
        template.edit()
    if template.kind == "Deployment" and dice.random() < 0.5:
        observed = adopted(member, template)
    else:
        observed = member.json("POST", template.path + KARMADA, template.body)
    for _ in range(16):
        if template.kind == "Job" and not observed["spec"]["suspend"] and "startTime" not in observed["status"]:
            started = [{"op": "add", "path": "/status", "value": {"startTime": "2026-01-01T00:00:00Z"}}]
            observed = member.json("PATCH", f"{path}/status", started)
        chance = dice.random()
        if chance < 0.25:
            template.edit_by_hand(observed["spec"])
            observed = member.json("PUT", f"{path}?fieldManager=kubectl-edit", observed)
        elif chance < 0.4 and changes_injection:
            template.labels["inject"] = dice.choice(["none", "sidecar", "policy"])
        else:
            template.edit()
            template.annotations[GENERATION] = str(int(template.annotations[GENERATION]) + 1)
        before = observed
        status, text = update(member, template, template.alone(before), before, "&dryRun=All")
        alone = json.loads(text)["spec"] if status == 200 else None
        status, text = update(member, template, retained(webhook, template, before, sends_owners), before)
        assert status == 200, text
        observed = json.loads(text)
        status, text = update(member, template, retained(webhook, template, observed, sends_owners), observed)
        assert status == 200, text
        assert json.loads(text)["spec"] == observed["spec"], "a second Retain changed the spec"
        observed = json.loads(text)
        _, text = update(member, template, retained(webhook, template, observed, sends_owners), observed)
        assert json.loads(text) == observed, "the updates do not come to rest"
        yield Step(template, before, observed, alone)


def fresh(member, template):
    """The spec that the member would make of the template if it were new."""
    body = template.body | {"metadata": template.body["metadata"] | {"name": "fresh"}}
    return member.json("POST", f"{template.path}?dryRun=All", body)["spec"]


def in_any_order(value):
    if isinstance(value, list):
        return sorted(map(in_any_order, value), key=json.dumps)
    return {key: in_any_order(value[key]) for key in sorted(value)} if isinstance(value, dict) else value


def assert_as_new(member, step):
    spec = step.after["spec"]
    assert list(jsonpatch.make_patch(in_any_order(fresh(member, step.template)), in_any_order(spec))) == []
    assert "mesh" not in names(spec["template"]["spec"]["containers"])[1:], "the sidecar has left its place"


@with_and_without_owners
@with_every_injector
@pytest.mark.parametrize("kind", [Deployment, Rollout])
@pytest.mark.parametrize("seed", range(4))
def test_with_nothing_named_a_workload_is_as_karmada_alone_leaves_it(member, webhook, kind, seed, acts, sends_owners):
    for step in play(member, webhook, kind(seed, acts), sends_owners, changes_injection=True):
        assert step.after["spec"] == step.alone


@with_and_without_owners
@with_every_injector
@pytest.mark.parametrize("kind", [Deployment, Rollout])
@pytest.mark.parametrize("seed", range(3))
def test_with_the_injected_fields_named_a_workload_is_as_a_new_one(member, webhook, kind, seed, acts, sends_owners):
    for step in play(member, webhook, kind(seed, acts, {"dragoman/retain": INJECTED}), sends_owners):
        assert_as_new(member, step)


@pytest.mark.parametrize("acts", [AT_CREATION, BY_CONTENT])
@pytest.mark.parametrize("seed", range(9))
def test_kept_by_ownership_a_deployment_is_as_a_new_one(member, webhook, seed, acts):
    for step in play(member, webhook, Deployment(seed, acts, {"dragoman/retain-unowned": "true"}), sends_owners=True):
        assert_as_new(member, step)


@with_and_without_owners
@with_every_injector
@pytest.mark.parametrize("seed", range(6))
def test_a_job_takes_every_change_that_kubernetes_allows_and_no_other(member, webhook, seed, acts, sends_owners):
    for step in play(member, webhook, Job(seed, acts), sends_owners):
        wanted, was, spec = step.template.spec, step.before["spec"], step.after["spec"]
        assert step.alone in (spec, None)
        for key in ("parallelism", "activeDeadlineSeconds", "ttlSecondsAfterFinished"):
            assert spec.get(key) == wanted.get(key)
        assert spec["suspend"] == wanted.get("suspend", False) and spec["completions"] == was["completions"]
        pod = copy.deepcopy(was["template"])
        if "startTime" not in step.before["status"]:
            pod["spec"].pop("tolerations", None)
            pod["spec"] |= {key: value for key, value in wanted["template"]["spec"].items() if key == "tolerations"}
        assert spec["template"] == pod


@with_and_without_owners
@pytest.mark.parametrize("acts", [AT_CREATION, BY_CONTENT])
@pytest.mark.parametrize("seed", range(6))
def test_a_service_keeps_its_class_and_its_addresses_through_any_update(member, webhook, seed, acts, sends_owners):
    for step in play(member, webhook, Service(seed, acts), sends_owners):
        wanted, was, spec = step.template.spec, step.before["spec"], step.after["spec"]
        for key in ("type", "selector", "publishNotReadyAddresses", "externalIPs"):
            assert spec.get(key) == wanted.get(key)
        assert names(spec["ports"]) == names(wanted["ports"]) and spec["clusterIP"] == was["clusterIP"]
        assert spec.get("loadBalancerClass") == (step.alone or was).get("loadBalancerClass")


@pytest.mark.parametrize("kind", [Job, Service])
@pytest.mark.parametrize(("acts", "status"), [(AT_CREATION, 422), (BY_MARK, 200)])
def test_karmada_alone_is_refused_unless_the_injector_acts_again(member, kind, acts, status):
    template = kind(0, acts)
    observed = member.json("POST", template.path + KARMADA, template.body)
    assert update(member, template, template.alone(observed), observed)[0] == status
