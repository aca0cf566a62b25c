"""`diff`, `register --apply` and `unregister`. What a command foretells is compared with what Karmada then does."""

import pytest

from fleet import report_ready
from installation import PROFILES
from objects import PATIENCE_SECONDS
from servers import eventually
from templates import HALVED, claim, database, policy, pool, template, workload

PLACEHOLDER = "PersistentVolumeClaim/placeholder"


def diff(dragoman, fleet, *flags):
    return dragoman.command("diff", PROFILES, f"--namespace={fleet.hub.namespace}", *flags)


def register(dragoman, *flags):
    # The Service's name does not resolve here, just as on a user's machine.
    check = f"--check-address=127.0.0.1:{dragoman.port}"
    return dragoman.command("register", "--apply", PROFILES, *dragoman.address, check, *flags)


def assert_said(done, status, *phrases):
    said = done.stdout + done.stderr
    assert done.returncode == status, said
    for phrase in phrases:
        assert phrase in said, said


def propagate_a_placeholder(fleet):
    """Karmada's own interpreter takes the placeholder for a dependency. Dragoman would have it deleted."""
    fleet.hub.create(policy(HALVED), claim("placeholder"), database("data", {"data": "placeholder"}))
    for member in fleet.members:
        member.wait_until_present(PLACEHOLDER)


@pytest.mark.usefixtures("unregistered")
class TestBeforeRegistering:
    def test_diff_foretells_the_shares_that_the_members_then_get(self, fleet, dragoman):
        fleet.hub.create(policy(HALVED), pool("web", 6))
        fleet.wait_in_members("Pool/web", "spec.size", 6)

        assert_said(diff(dragoman, fleet, "--strict"), 1, "web: member1 6 → 3, member2 6 → 3")

        assert_said(register(dragoman), 1, "its total size shrinks")
        assert_said(register(dragoman, "--force"), 0)
        dragoman.wait_until_karmada_asks(True)
        fleet.hub.touch("Pool/web")
        fleet.wait_in_members("Pool/web", "spec.size", 3)
        settled = "Compared 1 object: 0 harms, 0 changes"
        eventually("diff has nothing left to tell", lambda: settled in diff(dragoman, fleet).stdout, PATIENCE_SECONDS)

    def test_diff_names_a_propagated_kind_that_nothing_interprets(self, fleet, dragoman):
        fleet.hub.create(policy(HALVED), template("Report", "daily"))
        fleet.member1.wait_until_present("Report/daily")

        assert_said(diff(dragoman, fleet), 0, "Gaps", "Report", "profile infer")

    def test_a_claim_that_would_be_deleted_stops_register_and_is_deleted_after_force(self, fleet, dragoman):
        propagate_a_placeholder(fleet)
        harm = "db: placeholder from member1, member2"

        assert_said(diff(dragoman, fleet, "--strict"), 1, "would be deleted", harm)
        assert_said(register(dragoman), 1, harm)
        assert not dragoman.is_registered()

        assert_said(register(dragoman, "--force"), 0)
        dragoman.wait_until_karmada_asks(True)
        fleet.hub.touch("StatefulSet/db")
        for member in fleet.members:
            member.wait_until_gone(PLACEHOLDER)

    def test_register_refuses_a_webhook_that_does_not_answer(self, dragoman):
        with dragoman.in_hub.program.stopped():
            refused = register(dragoman)
        dragoman.in_hub.wait_until_ready()

        assert_said(refused, 1, f"127.0.0.1:{dragoman.port}")
        assert not dragoman.is_registered()


@pytest.mark.usefixtures("registered")
class TestLeaving:
    def test_a_workload_that_would_grow_stops_unregister_and_grows_after_force(self, fleet, dragoman):
        fleet.hub.create(policy(HALVED), pool("web", 6))
        for member in fleet.members:
            report_ready(member, "Pool/web", 3)
        fleet.hub.wait_for("Pool/web", "status.ready", 6)

        assert_said(dragoman.command("unregister"), 1, "web: member1 3 → 6, member2 3 → 6")
        assert dragoman.is_registered()

        assert_said(dragoman.command("unregister", "--force"), 0)
        assert not dragoman.is_registered()
        assert fleet.hub.get("Pool/web", "status.ready") is None
        dragoman.wait_until_karmada_asks(False)
        fleet.hub.touch("Pool/web")
        fleet.wait_in_members("Pool/web", "spec.size", 6)

    def test_unregister_clears_conditions_that_would_freeze_and_karmada_carries_on_alone(self, fleet, dragoman):
        fleet.hub.create(policy(HALVED), workload("Deployment", "web", 2))
        fleet.hub.wait_for("Deployment/web", "status.availableReplicas", 2)
        assert fleet.hub.get("Deployment/web", "status.conditions")

        assert_said(dragoman.command("unregister"), 0)
        dragoman.wait_until_karmada_asks(False)

        fleet.hub.merge("Deployment/web", {"spec": {"replicas": 4}})
        fleet.hub.wait_for("Deployment/web", "status.availableReplicas", 4)
        assert fleet.hub.get("Deployment/web", "status.conditions") is None
