"""What Karmada moves, and what it leaves, by Dragoman's verdicts on health."""

import contextlib

import pytest

from control_plane import CLUSTERS
from fleet import arm_application_failover, binding, report_ready
from objects import MERGE_PATCH
from templates import MEMBER1_THEN_MEMBER2, container, job, policy, pool, workload

pytestmark = pytest.mark.usefixtures("registered")


def serve_in_member1(fleet, *pools):
    for name in pools:
        fleet.hub.create(pool(name, 2))
        report_ready(fleet.member1, f"Pool/{name}", 2)
        fleet.wait_for_health(f"Pool/{name}", member1="Healthy")


@contextlib.contextmanager
def drained(hub, member):
    def taint(taints):
        hub.api.json("PATCH", f"{CLUSTERS}/{member}", {"spec": {"taints": taints}}, MERGE_PATCH)

    taint([{"key": "example.org/drain", "effect": "NoExecute"}])
    try:
        yield
    finally:
        taint(None)


def test_a_failing_workload_moves_and_a_healthy_one_stays(fleet):
    fleet.hub.create(policy(MEMBER1_THEN_MEMBER2))
    serve_in_member1(fleet, "failing", "healthy")
    arm_application_failover(fleet, "Pool/failing", "Pool/healthy")

    report_ready(fleet.member1, "Pool/failing", 0)
    report_ready(fleet.member2, "Pool/failing", 2)

    fleet.member1.wait_until_gone("Pool/failing")
    assert (fleet.member1.names("Pool"), fleet.member2.names("Pool")) == ({"healthy"}, {"failing"})


def test_workloads_that_are_held_on_purpose_do_not_fail_over(fleet):
    partition = {"rollingUpdate": {"partition": 1}}
    fleet.hub.create(
        policy(MEMBER1_THEN_MEMBER2),
        workload("Deployment", "paused", 2),
        workload("StatefulSet", "canary", 2, updateStrategy=partition),
        job("suspended", suspend=True),
    )
    fleet.hub.wait_for("Deployment/paused", "status.availableReplicas", 2)
    fleet.hub.wait_for("StatefulSet/canary", "status.availableReplicas", 2)
    update = {"template": {"spec": {"containers": [container(image="example.invalid/app:2")]}}}
    fleet.hub.merge("Deployment/paused", {"spec": update | {"paused": True}})
    fleet.hub.merge("StatefulSet/canary", {"spec": update})
    fleet.hub.wait_for("Deployment/paused", "status.updatedReplicas", None)
    fleet.hub.wait_for("StatefulSet/canary", "status.updatedReplicas", 1)
    fleet.hub.wait_for("StatefulSet/canary", "status.availableReplicas", 2)
    held = ["Deployment/paused", "StatefulSet/canary", "Job/suspended"]
    for target in held:
        fleet.wait_for_health(target, member1="Healthy")
    serve_in_member1(fleet, "witness")
    arm_application_failover(fleet, *held, "Pool/witness")

    # The witness fails last. Once it has moved, the toleration of the others has passed too.
    report_ready(fleet.member1, "Pool/witness", 0)
    fleet.member2.wait_until_present("Pool/witness")

    for target in held:
        assert [cluster["name"] for cluster in fleet.hub.get(binding(target), "spec.clusters")] == ["member1"], target


def test_a_drained_member_keeps_the_old_copy_until_the_new_one_is_healthy(fleet):
    fleet.hub.create(policy(MEMBER1_THEN_MEMBER2, failover={"cluster": {"purgeMode": "Gracefully"}}))
    serve_in_member1(fleet, "slow", "quick")

    with drained(fleet.hub.cluster, "member1"):
        report_ready(fleet.member2, "Pool/slow", 1)
        fleet.wait_for_health("Pool/slow", member1="Healthy", member2="Unhealthy")
        # The quick one is judged later. Once its old copy has gone, that of the slow one has had its chance.
        report_ready(fleet.member2, "Pool/quick", 2)
        fleet.member1.wait_until_gone("Pool/quick")
        assert fleet.member1.names("Pool") == {"slow"}

        report_ready(fleet.member2, "Pool/slow", 2)
        fleet.member1.wait_until_gone("Pool/slow")
        fleet.hub.wait_for("Pool/slow", "status.ready", 2)
