"""What follows a workload into the members.

A StatefulSet's controller replaces each volume that is named like a claim template. The claim in such a volume is only
a placeholder, which no pod ever mounts.
"""

import pytest

from templates import HALVED, claim, database, policy, pool, template

pytestmark = pytest.mark.usefixtures("registered")


@pytest.mark.parametrize("placeholder", ["data", "placeholder"])
def test_a_claim_templates_placeholder_is_no_dependency(fleet, placeholder):
    statefulset = database(claim_template="data", volumes={"data": placeholder, "uploads": "uploads"})
    fleet.hub.create(policy(HALVED), claim(placeholder), claim("uploads"), statefulset)

    for member in fleet.members:
        member.wait_until_present("PersistentVolumeClaim/uploads")
        member.wait_until_present("PersistentVolumeClaim/data-db-0")
    assert fleet.dependencies("StatefulSet/db") == {"PersistentVolumeClaim/uploads"}
    for member in fleet.members:
        assert member.names("PersistentVolumeClaim") == {"uploads", "data-db-0"}


def test_a_mounted_claim_follows_although_it_is_named_like_a_claim_template(fleet):
    fleet.hub.create(policy(HALVED), claim("data"), database(claim_template="data", volumes={"shared": "data"}))

    for member in fleet.members:
        member.wait_until_present("PersistentVolumeClaim/data")


def test_a_custom_workloads_config_map_follows_it_and_leaves_with_it(fleet):
    web = pool("web", 2, {"volumes": [{"name": "settings", "configMap": {"name": "settings"}}]})
    fleet.hub.create(policy(HALVED), template("ConfigMap", "settings", data={"a": "b"}), web)
    fleet.wait_in_members("ConfigMap/settings", "data", {"a": "b"})

    fleet.hub.cluster.api.json("DELETE", fleet.hub.path("Pool/web"))

    for member in fleet.members:
        member.wait_until_gone("ConfigMap/settings")
