"""What `plan` foretells, with the clusters of the control plane, is compared with what Karmada then does."""

import json

import pytest

from templates import HALVED, divided, policy, workload

pytestmark = pytest.mark.usefixtures("registered")

ONE_TO_THREE = divided(
    {
        "staticWeightList": [
            {"targetCluster": {"exclude": ["member2"]}, "weight": 1},
            {"targetCluster": {"clusterNames": ["member2"]}, "weight": 3},
        ]
    }
)


@pytest.fixture
def plan(dragoman, fleet, tmp_path):
    def run(objects, *flags):
        (tmp_path / "input.json").write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": objects}))
        done = dragoman.command("plan", f"-f={tmp_path}", f"-n={fleet.hub.namespace}", "-o=json", *flags)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


@pytest.mark.parametrize(("placement", "replicas"), [(ONE_TO_THREE, 9), (HALVED, 5)], ids=["weighted", "tied"])
def test_the_members_get_the_planned_shares(fleet, plan, placement, replicas):
    fleet.hub.create(policy(placement), workload("Deployment", "web", replicas))

    # The stored object has the UID that settles a tie.
    shares = plan([fleet.hub.get("Deployment/web"), policy(placement)])["objects"][0]["clusters"]

    for member, share in zip(fleet.members, shares, strict=True):
        member.wait_for("Deployment/web", "spec.replicas", share["replicas"])


def test_the_printed_override_gives_each_member_its_part_of_a_partition(fleet, plan):
    objects = [policy(HALVED), workload("StatefulSet", "db", 8, updateStrategy={"rollingUpdate": {"partition": 6}})]
    fleet.hub.create(*objects)
    fleet.wait_in_members("StatefulSet/db", "spec.updateStrategy.rollingUpdate.partition", 6)

    fleet.hub.create(plan(objects, "--overrides"))

    fleet.wait_in_members("StatefulSet/db", "spec.updateStrategy.rollingUpdate.partition", 3)
