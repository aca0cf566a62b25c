"""The agent of member2 calls a second Dragoman, which has the same Service name and CA as the control plane's."""

import pytest

from fleet import binding, report_ready
from objects import PATIENCE_SECONDS
from servers import eventually
from templates import HALVED, policy, pool, workload

pytestmark = pytest.mark.usefixtures("registered")


def test_the_agent_asks_its_own_dragoman_for_three_operations_and_the_hub_gets_its_status(fleet, dragoman):
    before = dragoman.in_member.requests()
    fleet.hub.create(policy(HALVED), pool("web", 4))
    fleet.member2.wait_for("Pool/web", "spec.size", 2)

    fleet.hub.merge("Pool/web", {"spec": {"size": 6}})
    fleet.wait_in_members("Pool/web", "spec.size", 3)
    report_ready(fleet.member1, "Pool/web", 3)
    report_ready(fleet.member2, "Pool/web", 2)

    fleet.hub.wait_for("Pool/web", "status.ready", 5)
    fleet.wait_for_health("Pool/web", member1="Healthy", member2="Unhealthy")
    assert set(dragoman.in_member.requests() - before) == {"Retain", "InterpretStatus", "InterpretHealth"}


def test_kubectl_sees_a_rollout_finish_across_a_push_and_a_pull_member(fleet):
    fleet.hub.create(policy(HALVED), workload("Deployment", "web", 4), workload("StatefulSet", "db", 2))

    waiting = ["--namespace", fleet.hub.namespace, f"--timeout={PATIENCE_SECONDS}s"]
    fleet.hub.cluster.kubectl("wait", "--for=condition=Available", "deployment/web", *waiting)
    fleet.hub.cluster.kubectl("rollout", "status", "statefulset/db", *waiting)

    assert fleet.member2.get("Deployment/web", "status.availableReplicas") == 2
    assert fleet.member2.get("StatefulSet/db", "status.readyReplicas") == 1


def test_an_outage_of_the_members_dragoman_holds_back_only_that_member_and_only_while_it_lasts(fleet, dragoman):
    fleet.hub.create(policy(HALVED), pool("web", 4))
    fleet.wait_in_members("Pool/web", "spec.size", 2)

    def not_applied():
        items = fleet.hub.get(binding("Pool/web"), "status.aggregatedStatus") or []
        return any(one["clusterName"] == "member2" and "refused" in one.get("appliedMessage", "") for one in items)

    with dragoman.in_member.program.stopped():
        fleet.hub.merge("Pool/web", {"spec": {"size": 6}})
        fleet.member1.wait_for("Pool/web", "spec.size", 3)
        eventually("the agent reports that it cannot connect", not_applied, PATIENCE_SECONDS)
        assert fleet.member2.get("Pool/web", "spec.size") == 2

    fleet.member2.wait_for("Pool/web", "spec.size", 3)
