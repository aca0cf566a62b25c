"""Registering on a fleet that already runs a custom workload.

Karmada could not count the workload, so its binding gives each member a share of 0. Once it can, it asks Dragoman to
write that stale share, and only then schedules again. The tests hold the scheduler back, so that the stale share always
comes first.
"""

import pytest

from fleet import binding
from objects import PATIENCE_SECONDS
from servers import eventually
from templates import BY_FREE_ROOM, DUPLICATED, HALVED, container, policy, pool

pytestmark = pytest.mark.usefixtures("unregistered")

WEB = "Pool/web"


def adopt(fleet, dragoman, placement, pod=None):
    """Runs a Pool of 6 without Dragoman, and then registers. It returns the members' copies from before that."""
    fleet.hub.create(policy(placement), pool("web", 6, pod))
    fleet.wait_in_members(WEB, "spec.size", 6)
    copies = {member.name: member.get(WEB) for member in fleet.members}
    dragoman.register()
    return copies


def wait_until_the_stale_share_is_answered(fleet):
    """Either Karmada records a refusal, or it has an answer and the members get that."""

    def refused():
        return any(event["reason"] == "SyncWorkFailed" for event in fleet.hub.items("Event"))

    def emptied():
        return all(member.get(WEB, "spec.size") == 0 for member in fleet.members)

    eventually("the stale share is answered", lambda: refused() or emptied(), PATIENCE_SECONDS)


def assert_sizes_were(fleet, copies, expected):
    for member in fleet.members:
        sizes = [copies[member.name]["spec"]["size"]]
        for event in member.changes_since(copies[member.name]):
            size = "deleted" if event["type"] == "DELETED" else event["object"]["spec"]["size"]
            if size != sizes[-1]:
                sizes.append(size)
        assert sizes == expected, f"{member.name} went through the sizes {sizes}"


@pytest.mark.parametrize(
    ("placement", "size", "sizes"),
    [(HALVED, 6, [6, 3]), (HALVED, 8, [6, 4]), (DUPLICATED, 6, [6])],
    ids=["divided", "divided-and-scaled", "duplicated"],
)
def test_a_changed_workload_reaches_its_share_without_a_zero(fleet, karmada, dragoman, placement, size, sizes):
    copies = adopt(fleet, dragoman, placement)

    with karmada.scheduler.stopped():
        fleet.hub.merge(WEB, {"metadata": {"labels": {"team": "a"}}, "spec": {"size": size}})
        wait_until_the_stale_share_is_answered(fleet)

    fleet.wait_in_members(WEB, "metadata.labels.team", "a")
    fleet.wait_in_members(WEB, "spec.size", sizes[-1])
    assert_sizes_were(fleet, copies, sizes)


def test_an_untouched_workload_meets_no_zero_when_the_controller_manager_restarts(fleet, karmada, dragoman):
    copies = adopt(fleet, dragoman, HALVED)

    with karmada.scheduler.stopped():
        karmada.controller_manager.restart()
        wait_until_the_stale_share_is_answered(fleet)

    fleet.wait_in_members(WEB, "spec.size", 3)
    assert_sizes_were(fleet, copies, [6, 3])


def test_a_workload_that_the_scheduler_cannot_fit_keeps_its_replicas(fleet, dragoman):
    larger_than_a_node = {"containers": [container(resources={"requests": {"cpu": "100"}})]}
    copies = adopt(fleet, dragoman, BY_FREE_ROOM, larger_than_a_node)

    fleet.hub.touch(WEB)

    def unschedulable():
        conditions = fleet.hub.get(binding(WEB), "status.conditions")
        return any(one["type"] == "Scheduled" and one["status"] == "False" for one in conditions)

    eventually("the scheduler refuses", unschedulable, PATIENCE_SECONDS)
    wait_until_the_stale_share_is_answered(fleet)
    assert_sizes_were(fleet, copies, [6])
