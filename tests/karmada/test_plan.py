"""What `plan` foretells, with the clusters of the control plane, is compared with what Karmada then does.

The last test needs only Karmada's source. With that of an older release, name it in DRAGOMAN_KARMADA_VERSION.
"""

import json
import subprocess

import pytest
import yaml

from programs import karmada_source
from servers import DRAGOMAN
from templates import HALVED, divided, policy, workload

ONE_TO_THREE = divided(
    {
        "staticWeightList": [
            {"targetCluster": {"exclude": ["member2"]}, "weight": 1},
            {"targetCluster": {"clusterNames": ["member2"]}, "weight": 3},
        ]
    }
)


@pytest.fixture
def plan(dragoman, registered, fleet, tmp_path):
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


# What Karmada's webhook asks of a field beyond its schema: a certain value, or other fields beside it.
VALUES = {
    "key": "region",
    "operator": "In",
    "namespace": "default",
    "path": "/a",
    "fieldPath": "/a",
    "subPath": "/a",
}
DYNAMIC = {"replicaScheduling": {"weightPreference": {"dynamicWeight": "AvailableReplicas"}}}
PATCH = [{"subPath": "/a", "operator": "remove"}]


def companions(path, found):
    """The fields that must stand beside those `found` in the object at `path`."""
    match path:
        case [*_, "spec"] if "resourceSelectors" in found and ("failover" in found or "preemption" in found):
            return {"propagateDeps": True, "resourceSelectors": [{"apiVersion": "v1", "kind": "Pod", "name": "a"}]}
        case [*_, "placement"] if "clusterAffinities" in found:
            return DYNAMIC
        case [*_, "clusterAffinities"] if "overflowAffinities" in found:
            return {"clusterNames": ["a"], "affinityName": "first"}
        case [*_, "fieldOverrider"] if "json" not in found and "yaml" not in found:
            return {"json": PATCH}
        case [*_, "json" | "yaml"] if found["operator"] != "remove":
            return {"value": 1}
    return {}


def samples(schema, path):
    """Valid values of a schema, which together have each of its fields and each value of its enums."""
    match schema:
        case {"enum": values}:
            return values
        case {"properties": properties}:
            options = {name: samples(inner, [*path, name]) for name, inner in properties.items()}
            required = {name: options[name][0] for name in schema.get("required", [])}
            found = [required | {name: value} for name, values in options.items() for value in values]
            return [fields | companions(path, fields) for fields in found]
        case {"items": items} if path[-1] == "spreadConstraints":
            by_cluster = [{"spreadByField": "cluster"}]
            return [
                [item] + (by_cluster if item.get("spreadByField", "cluster") != "cluster" else [])
                for item in samples(items, path)
            ]
        case {"items": items}:
            return [[item] for item in samples(items, path)]
        case {"additionalProperties": values}:
            return [{"a": value} for value in samples(values, [*path, "a"])]
        case {"type": "string"}:
            return [VALUES.get(path[-1], "a")]
        case {"type": "boolean"}:
            return [True, False]
    return [1]


@pytest.mark.parametrize("scope", ["", "cluster"], ids=["namespaced", "cluster"])
@pytest.mark.parametrize("plural", ["propagationpolicies", "overridepolicies"])
def test_no_field_and_no_enum_value_of_a_policys_crd_is_refused(scope, plural):
    source = karmada_source(f"charts/karmada/_crds/bases/policy/policy.karmada.io_{scope}{plural}.yaml")
    crd = yaml.safe_load(source.read_text())["spec"]
    policies = [
        {
            "apiVersion": f"{crd['group']}/{version['name']}",
            "kind": crd["names"]["kind"],
            "metadata": {"name": f"p{number}"},
            "spec": spec,
        }
        for version in crd["versions"]
        for number, spec in enumerate(samples(version["schema"]["openAPIV3Schema"]["properties"]["spec"], ["spec"]))
    ]
    assert len(policies) > 50

    done = subprocess.run(
        [DRAGOMAN, "plan", "-f=-", "--clusters=a"],
        input=yaml.safe_dump_all(policies),
        capture_output=True,
        text=True,
        check=False,
    )

    assert done.returncode == 0, done.stderr
