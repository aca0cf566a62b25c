"""What a default registration leaves to Karmada, what that saves during an outage, and what it costs."""

import contextlib

import pytest

from fleet import binding, report_ready
from installation import PROFILES
from objects import PATIENCE_SECONDS
from servers import DRAGOMAN, eventually, run
from templates import BOTH, HALVED, container, job, policy, pool, template, workload

pytestmark = pytest.mark.usefixtures("registered")


@contextlib.contextmanager
def registered_with(dragoman, *flags):
    """Karmada does not say when it has noticed a change of rules, so this goes by way of no registration."""
    dragoman.unregister()
    dragoman.hub.kubectl("apply", "-f", "-", stdin=run(DRAGOMAN, "register", PROFILES, *flags).stdout)
    try:
        dragoman.wait_until_karmada_asks(True)
        yield
    finally:
        dragoman.unregister()


def has_failed(fleet, name, reason):
    return any(one["reason"] == reason and one["involvedObject"]["name"] == name for one in fleet.hub.items("Event"))


def test_native_workloads_move_during_an_outage_and_dependencies_and_custom_kinds_wait_for_its_end(fleet, dragoman):
    pod = {"volumes": [{"name": "settings", "configMap": {"name": "settings"}}]}
    natives = [workload("Deployment", "web", 2, pod), workload("StatefulSet", "db", 1), job("sweep")]
    label = f"test.example.org/{fleet.hub.namespace}"
    placed = policy({"clusterAffinity": {"labelSelector": {"matchLabels": {label: "on"}}}})

    def mark(cluster, change):
        dragoman.hub.kubectl("label", f"clusters.cluster.karmada.io/{cluster}", label + change)

    mark("member1", "=on")
    fleet.hub.create(placed, template("ConfigMap", "settings"), pool("custom", 2), *natives)
    moving = ["Deployment/web", "StatefulSet/db", "Job/sweep"]
    for target in [*moving, "Pool/custom", "ConfigMap/settings"]:
        fleet.member1.wait_until_present(target)

    with dragoman.in_hub.program.stopped(), dragoman.in_member.program.stopped():
        mark("member2", "=on")
        mark("member1", "-")
        for target in moving:
            fleet.member2.wait_until_present(target)
        for target in [*moving, "Pool/custom"]:
            fleet.member1.wait_until_gone(target)
        eventually(
            "Karmada fails to revise it", lambda: has_failed(fleet, "custom", "SyncWorkFailed"), PATIENCE_SECONDS
        )
        assert fleet.member2.get("Pool/custom") is None and fleet.member2.get("ConfigMap/settings") is None
        assert fleet.member1.get("ConfigMap/settings") is not None

    fleet.member2.wait_until_present("Pool/custom")
    fleet.member2.wait_until_present("ConfigMap/settings")


def follow_a_pool_at_zero(fleet):
    needy = {"containers": [container(resources={"requests": {"cpu": "10m"}})]}
    leader = pool("leader", 4)
    leader["metadata"]["annotations"] = {"dragoman/dependencies": "apps/v1/Deployment/pods"}
    fleet.hub.create(policy(HALVED), workload("Deployment", "pods", 0, needy))
    fleet.hub.wait_for(binding("Deployment/pods"), "spec.replicaRequirements.resourceRequest.cpu", "10m")
    fleet.hub.create(leader)


def test_karmada_gives_a_counted_deployment_of_zero_the_shares_of_what_it_follows(fleet):
    follow_a_pool_at_zero(fleet)
    fleet.wait_in_members("Deployment/pods", "spec.replicas", 2)


def test_also_revise_keeps_that_deployment_at_zero(fleet, dragoman):
    with registered_with(dragoman, *dragoman.address, "--also-revise=Deployment"):
        follow_a_pool_at_zero(fleet)
        fleet.wait_in_members("Pool/leader", "spec.size", 2)
        fleet.wait_in_members("Deployment/pods", "spec.replicas", 0)


def test_the_controller_manager_and_the_agent_call_a_loopback_address_as_they_would_a_sidecar(fleet, dragoman):
    address = [f"--url=https://127.0.0.1:{dragoman.port}/interpret", f"--ca-file={dragoman.certificates}/ca.crt"]
    with registered_with(dragoman, *address):
        fleet.hub.create(policy(HALVED), pool("web", 4))
        fleet.wait_in_members("Pool/web", "spec.size", 2)
        for member in fleet.members:
            report_ready(member, "Pool/web", 1)
        fleet.wait_for_health("Pool/web", member1="Unhealthy", member2="Unhealthy")

        # Both programs share this machine's loopback, so one log has the verdicts of both.
        program = dragoman.in_hub.program
        log = program.home / f"{program.name}-{program.starts}.log"
        for cluster in BOTH["clusterNames"]:
            line = f'object="{fleet.hub.namespace}/web" cluster="{cluster}" reason="status.ready is 1, so'
            eventually(f"the verdict on {cluster} is logged", lambda line=line: line in log.read_text(), 10)
