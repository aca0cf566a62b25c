"""`resync`, `pause` and `resume`."""

import pytest

from fleet import binding
from templates import DUPLICATED, HALVED, policy, pool, template, workload
from test_commands import assert_said

pytestmark = pytest.mark.usefixtures("registered")


def switch(dragoman, command):
    assert_said(dragoman.command(command), 0)
    dragoman.wait_until_karmada_asks(command == "resume")


def test_resync_renews_the_answers_of_a_pause_in_both_members_and_restarts_no_pod(fleet, dragoman):
    web = workload("Deployment", "web", 1)
    web["metadata"]["annotations"] = {"dragoman/dependencies": "v1/ConfigMap/extra"}
    switch(dragoman, "pause")
    fleet.hub.create(policy(DUPLICATED), template("ConfigMap", "extra"), web, pool("idle", 1))
    for member in fleet.members:
        member.wait_until_present("Pool/idle")
        member.merge("Pool/idle/status", {"status": {"ready": 0}})
    fleet.wait_for_health("Pool/idle", member1="Healthy", member2="Healthy")
    fleet.hub.wait_for("Deployment/web", "status.availableReplicas", 2)
    pods = [member.names("Pod") for member in fleet.members]
    switch(dragoman, "resume")

    # No flag names Pool's profile, so these have it from the registration.
    assert_said(dragoman.command("diff", "--deployed"), 0, "Pool: it turns unhealthy")
    assert_said(dragoman.command("explain", "pool/idle", "-n", fleet.hub.namespace), 0, "it turns unhealthy", "resync")
    assert_said(dragoman.command("resync", "--dry-run"), 0, "Would have Karmada ask again about 2 objects")
    assert "dragoman/resynced-at" not in fleet.hub.get("Deployment/web", "metadata.annotations")
    assert_said(dragoman.command("resync"), 0, "2 objects")

    fleet.wait_for_health("Pool/idle", member1="Unhealthy", member2="Unhealthy")
    for member in fleet.members:
        member.wait_until_present("ConfigMap/extra")
    assert [member.names("Pod") for member in fleet.members] == pods
    assert_said(dragoman.command("resync", "deploy/web", "-n", fleet.hub.namespace), 0, "1 object")
    assert_said(dragoman.command("resync", "deploy/other", "-n", fleet.hub.namespace), 1, "is not propagated")


def test_resync_refuses_a_resize_or_leaves_that_object_out(fleet, dragoman):
    switch(dragoman, "pause")
    fleet.hub.create(policy(HALVED), pool("whole", 6), workload("Deployment", "web", 2))
    fleet.wait_in_members("Pool/whole", "spec.size", 6)
    switch(dragoman, "resume")
    scope = ["resync", "-n", fleet.hub.namespace]

    assert_said(dragoman.command(*scope), 1, "whole: member1 6 → 3, member2 6 → 3")
    assert_said(dragoman.command(*scope, "--skip-harm"), 0, "Left out 1 object", "about 1 object")
    assert "dragoman/resynced-at" not in fleet.hub.get("Pool/whole", "metadata.annotations")
    assert_said(dragoman.command(*scope, "--kinds=Pool", "--force"), 0, "about 1 object")
    fleet.wait_in_members("Pool/whole", "spec.size", 3)


def test_resync_refuses_to_activate_a_lazy_policy_and_does_so_by_force(fleet, dragoman):
    fleet.hub.create(policy(DUPLICATED, activationPreference="Lazy"))
    fleet.hub.create(pool("web", 2))
    fleet.hub.touch("Pool/web")
    fleet.wait_in_members("Pool/web", "spec.size", 2)
    scope = ["resync", "-n", fleet.hub.namespace]
    assert_said(dragoman.command(*scope, "--dry-run"), 0)

    fleet.hub.merge(
        "PropagationPolicy/all", {"spec": {"placement": {"clusterAffinity": {"clusterNames": ["member1"]}}}}
    )
    assert_said(dragoman.command(*scope), 1, "Harm", "is Lazy and pending")
    assert len(fleet.hub.get(binding("Pool/web"), "spec.clusters")) == 2

    assert_said(dragoman.command(*scope, "--force"), 0)
    fleet.member2.wait_until_gone("Pool/web")
