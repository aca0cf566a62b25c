"""Karmada replaces a member's object whole. What the member's admission added must survive that."""

import pytest

from injector import injector
from templates import DUPLICATED, container, job, policy, pool, template, workload

pytestmark = pytest.mark.usefixtures("registered", "injectors")


@pytest.fixture(scope="module")
def injectors(clusters, certificates):
    with injector(clusters["member1"], certificates), injector(clusters["member2"], certificates):
        yield


def propagate(fleet, manifest):
    fleet.hub.create(policy(DUPLICATED), manifest)
    for member in fleet.members:
        member.wait_until_present(f"{manifest['kind']}/{manifest['metadata']['name']}")


def app(*variables):
    return {"containers": [container(env=[{"name": name, "value": "on"} for name in variables])]}


def containers(member, target):
    return member.get(target, "spec.template.spec.containers")


def names(items):
    return [one["name"] for one in items]


def test_an_injected_sidecar_stays_over_several_updates(fleet):
    propagate(fleet, workload("Deployment", "web", 1, app("A")))

    for replicas in (2, 3):
        fleet.hub.merge("Deployment/web", {"spec": {"replicas": replicas}})
        fleet.wait_in_members("Deployment/web", "spec.replicas", replicas)
        for member in fleet.members:
            assert names(containers(member, "Deployment/web")) == ["app", "mesh"]


def test_an_injected_variable_stays_while_what_the_template_drops_goes(fleet):
    propagate(fleet, workload("Deployment", "web", 1, app("A", "B"), minReadySeconds=1))

    fleet.hub.merge("Deployment/web", {"spec": {"minReadySeconds": None, "template": {"spec": app("A")}}})

    fleet.wait_in_members("Deployment/web", "spec.minReadySeconds", None)
    for member in fleet.members:
        assert names(containers(member, "Deployment/web")[0]["env"]) == ["A", "REGION"]


def test_a_hand_edit_is_undone_and_the_sidecar_stays(fleet):
    propagate(fleet, workload("Deployment", "web", 1, app("A")))

    for member in fleet.members:
        member.merge("Deployment/web", {"spec": {"minReadySeconds": 5}})
        member.wait_for("Deployment/web", "spec.minReadySeconds", None)
        assert names(containers(member, "Deployment/web")) == ["app", "mesh"]


def test_a_custom_kind_keeps_an_injected_field_that_its_profile_does_not_name(fleet):
    propagate(fleet, pool("web", 1))

    fleet.hub.merge("Pool/web", {"spec": {"size": 2}})

    fleet.wait_in_members("Pool/web", "spec.size", 2)
    for member in fleet.members:
        assert member.get("Pool/web", "spec.zone") == "north"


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
