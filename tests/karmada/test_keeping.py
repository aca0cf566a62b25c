"""Karmada replaces a member's object whole. What a rule or the user names must survive that."""

import re

import pytest

from injector import injector
from objects import becomes
from servers import ROOT
from templates import DUPLICATED, container, job, policy, pool, template, workload

pytestmark = pytest.mark.usefixtures("registered", "injectors")


@pytest.fixture(scope="module")
def injectors(clusters, certificates):
    with injector(clusters["member1"], certificates), injector(clusters["member2"], certificates):
        yield


def propagate(fleet, manifest, annotations=None):
    manifest["metadata"]["annotations"] = annotations or {}
    fleet.hub.create(policy(DUPLICATED), manifest)
    for member in fleet.members:
        member.wait_until_present(f"{manifest['kind']}/{manifest['metadata']['name']}")


def app(*variables):
    return {"containers": [container(env=[{"name": name, "value": "on"} for name in variables])]}


def containers(member, target):
    return member.get(target, "spec.template.spec.containers")


def names(items):
    return [one["name"] for one in items]


def manuals_annotation():
    example = re.search(r"dragoman/retain: \|\n(.*?)```", (ROOT / "docs/keeping.md").read_text(), re.DOTALL)
    return {"dragoman/retain": example[1]}


def resize(fleet, target, field, size):
    """An update that is seen to have reached both members."""
    fleet.hub.merge(target, {"spec": {field: size}})
    fleet.wait_in_members(target, f"spec.{field}", size)


def test_the_manuals_annotation_keeps_a_sidecar_a_reload_and_a_restart(fleet):
    propagate(fleet, workload("Deployment", "web", 1, app("A")), manuals_annotation())

    for member in fleet.members:
        kubectl = member.cluster.kubectl
        kubectl("-n", member.namespace, "set", "env", "deployment/web", "-c", "app", "STAKATER_WEB_CONFIGMAP=5e1f")
        kubectl("-n", member.namespace, "rollout", "restart", "deployment/web")

    for replicas in (2, 3):
        resize(fleet, "Deployment/web", "replicas", replicas)
        for member in fleet.members:
            pods = member.get("Deployment/web", "spec.template")
            assert names(pods["spec"]["containers"]) == ["app", "mesh"]
            assert names(pods["spec"]["containers"][0]["env"]) == ["A", "STAKATER_WEB_CONFIGMAP"]
            assert list(pods["metadata"]["annotations"]) == ["kubectl.kubernetes.io/restartedAt"]


def test_a_named_variable_stays_while_everything_else_goes(fleet):
    named = {"dragoman/retain": "spec.template.spec.containers.*.env[name=REGION]"}
    propagate(fleet, workload("Deployment", "web", 1, app("A", "B"), minReadySeconds=1), named)

    fleet.hub.merge("Deployment/web", {"spec": {"minReadySeconds": None, "template": {"spec": app("A")}}})

    fleet.wait_in_members("Deployment/web", "spec.minReadySeconds", None)
    for member in fleet.members:
        assert [names(one["env"]) for one in containers(member, "Deployment/web")] == [["A", "REGION"]]


def test_a_hand_edit_is_undone_and_a_named_field_of_a_custom_kind_stays(fleet):
    propagate(fleet, pool("web", 1), {"dragoman/retain": "/spec/zone"})

    for member in fleet.members:
        member.merge("Pool/web", {"spec": {"size": 5}})
        member.wait_for("Pool/web", "spec.size", 1)
        assert member.get("Pool/web", "spec.zone") == "north"


def test_keeping_by_owner_either_works_or_is_counted_as_having_no_effect(fleet, dragoman):
    propagate(fleet, pool("web", 1), {"dragoman/retain-unowned": "true"})

    resize(fleet, "Pool/web", "size", 2)

    for member, server in zip(fleet.members, [dragoman.in_hub, dragoman.in_member], strict=True):
        metrics = server.metrics.request("GET", "/metrics")[1]
        samples = dict(line.rsplit(" ", 1) for line in metrics.splitlines())
        count = int(samples['dragoman_retains_without_managed_fields_total{group="test.example.org",kind="Pool"}'])
        assert member.get("Pool/web", "spec.zone") == (None if count else "north")


def test_a_members_suspension_outlasts_updates_until_that_member_resumes(fleet):
    propagate(fleet, pool("web", 1))

    for member in fleet.members:
        member.merge("Pool/web", {"spec": {"suspend": True}})
        becomes("the note", lambda m=member: "dragoman/note" in m.get("Pool/web", "metadata.annotations"), True)
    resize(fleet, "Pool/web", "size", 2)
    fleet.member1.merge("Pool/web", {"spec": {"suspend": None}})
    resize(fleet, "Pool/web", "size", 3)

    assert [member.get("Pool/web", "spec.suspend") for member in fleet.members] == [None, True]


@pytest.mark.parametrize("at_creation", [True, False])
def test_a_templates_suspension_ends_when_the_template_drops_it(fleet, at_creation):
    manifest = pool("web", 1)
    manifest["spec"] |= {"suspend": True} if at_creation else {}
    propagate(fleet, manifest)
    fleet.hub.merge("Pool/web", {"spec": {"suspend": True}})
    fleet.wait_in_members("Pool/web", "spec.suspend", True)

    fleet.hub.merge("Pool/web", {"spec": {"suspend": None}})

    fleet.wait_in_members("Pool/web", "spec.suspend", None)


def test_a_service_takes_an_update_although_its_injected_class_is_immutable(fleet):
    propagate(fleet, template("Service", "web", spec={"type": "LoadBalancer", "ports": [{"port": 80}]}))

    fleet.hub.merge("Service/web", {"spec": {"sessionAffinity": "ClientIP"}})

    fleet.wait_in_members("Service/web", "spec.sessionAffinity", "ClientIP")
    for member in fleet.members:
        assert member.get("Service/web", "spec.loadBalancerClass") == "example.org/network"


def test_a_job_takes_an_update_although_its_injected_pod_template_is_immutable(fleet):
    propagate(fleet, job("batch", parallelism=1))

    fleet.hub.merge("Job/batch", {"spec": {"parallelism": 2}})

    fleet.wait_in_members("Job/batch", "spec.parallelism", 2)
    for member in fleet.members:
        assert names(containers(member, "Job/batch")) == ["app", "mesh"]
