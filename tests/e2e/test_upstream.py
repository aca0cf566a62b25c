"""Checks against other projects' CRDs and example objects, in the folder that UPSTREAM names."""

import json
import os
import random
import re
from pathlib import Path

import pytest
import yaml

import servers
from servers import DRAGOMAN, eventually, run

if "UPSTREAM" not in os.environ:
    pytest.skip("the checks against other projects' CRDs, since UPSTREAM is not set", allow_module_level=True)
UPSTREAM = Path(os.environ["UPSTREAM"])
CRDS = sorted(UPSTREAM.glob("crds/*.yaml"))
assert CRDS, f"UPSTREAM names {UPSTREAM}, which has no crds/*.yaml"


def kinds(*flags):
    return json.loads(run(DRAGOMAN, "kinds", "-o", "json", *flags).stdout)


BUILT_IN = {f"{kind['group']}_{kind['kind']}" for kind in kinds()}


@pytest.fixture(scope="module")
def inferred(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inferred")
    (folder / "all.yaml").write_text(run(DRAGOMAN, "profile", "infer", *CRDS).stdout)
    return folder


@pytest.mark.parametrize("profiles", ["built-in", "inferred"])
def test_every_object_is_answered_on_every_operation_that_its_kind_offers(inferred, certificates, tmp_path, profiles):
    flags = ["--profiles", inferred] if profiles == "inferred" else []
    offered = {
        (f"{kind['group']}/{version}", kind["kind"]): kind["operations"]
        for kind in kinds(*flags)
        for version in kind["versions"]
        if flags == [] or kind["source"].startswith(str(inferred))
    }
    files = [file for file in sorted(UPSTREAM.glob("objects/*/*.yaml")) if flags or file.parent.name in BUILT_IN]
    assert files
    with servers.webhook(tmp_path, certificates, *flags) as webhook:
        for target in [found for file in files for found in yaml.safe_load_all(file.read_text()) if found]:
            target = json.loads(json.dumps(target, default=str))
            items = [{"clusterName": "a", "status": target.get("status")}, {"clusterName": "b"}]
            for operation in offered[target["apiVersion"], target["kind"]]:
                response = webhook.respond(operation, target, replicas=2, observedObject=target, aggregatedStatus=items)
                cause = response.get("status", {}).get("message", "")
                assert response["successful"] or re.match(r"the version of \S+cluster\.x-k8s\.io is unknown", cause), (
                    cause
                )


def sample(schema, dice, name=""):
    """A random value that the schema accepts."""
    if "enum" in schema:
        return dice.choice(schema["enum"])
    match schema.get("type"):
        case "object":
            fields = schema.get("properties") or dict.fromkeys(
                dice.sample("abc", 2), schema.get("additionalProperties")
            )
            return {key: sample(field, dice, key) for key, field in fields.items() if isinstance(field, dict)}
        case "array" if name == "conditions":
            types = schema["items"]["properties"]["type"].get("enum", ["Ready", "Accepted", "Stalled"])
            states = [dice.choice(["True", "False", "Unknown"]) for _ in types]
            return [
                sample(schema["items"], dice) | {"type": t, "status": s} for t, s in zip(types, states, strict=True)
            ]
        case "array":
            return [sample(schema["items"], dice)]
        case "integer":
            return dice.randint(max(schema.get("minimum", 1), 1), min(schema.get("maximum", 9), 9))
        case "boolean":
            return dice.random() < 0.5
    if schema.get("format") == "date-time":
        return f"2026-01-{dice.randint(10, 28)}T00:00:00Z"
    word = f"v{dice.randrange(40)}"
    candidates = [word, f"sha256:{dice.randrange(10**8)}", f"example.org/{word}", f"https://example.org/{word}", "1s"]
    return next(text for text in candidates if re.search(schema.get("pattern", ""), text))


def sparse(value, schema, dice):
    """The value without some of the fields that it may lack."""
    if isinstance(value, list):
        return [sparse(item, schema["items"], dice) for item in value]
    if not isinstance(value, dict) or "properties" not in schema or "x-kubernetes-validations" in schema:
        return value
    # A member's API server fills in the defaults.
    always = schema.get("required", []) + [key for key, field in schema["properties"].items() if "default" in field]
    kept = [key for key in value if key in always or dice.random() < 0.6] or list(value)
    return {key: sparse(value[key], schema["properties"][key], dice) for key in kept}


@pytest.mark.parametrize("counts", ["sum", "per-copy"])
@pytest.mark.parametrize("file", [crd for crd in CRDS if crd.stem in BUILT_IN], ids=lambda crd: crd.stem)
def test_aggregates_pass_the_crds_schema(cluster, webhook, file, counts):
    crd = yaml.load(file.read_text(), yaml.CSafeLoader)
    for version in [version for version in crd["spec"]["versions"] if version["served"]]:
        # The status's schema alone, under a group of its own: the spec's would only ask for valid specs.
        schema = version["schema"]["openAPIV3Schema"]["properties"]["status"]
        group, plural = f"{version['name']}.{counts}.{file.stem.lower().replace('_', '.')}.test", "things"
        root = {"type": "object", "properties": {"status": schema}}
        served = {"name": "v1", "served": True, "storage": True, "subresources": {"status": {}}}
        spec = {"group": group, "scope": "Cluster", "names": {"kind": "Thing", "plural": plural}}
        spec["versions"] = [served | {"schema": {"openAPIV3Schema": root}}]
        definition = {"metadata": {"name": f"{plural}.{group}"}, "spec": spec}
        cluster.api.json("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", definition)
        things = f"/apis/{group}/v1/{plural}"
        eventually("the CRD is served", lambda things=things: cluster.api.request("GET", things)[0] == 200)

        own = {"apiVersion": f"{crd['spec']['group']}/{version['name']}", "kind": crd["spec"]["names"]["kind"]}
        # Each member runs the whole count, which is when the modes differ.
        own |= {"metadata": {"generation": 1, "annotations": {"dragoman/counts": counts}}, "spec": {"replicas": 2}}
        dice = random.Random(file.stem)
        one, *others = [sample(schema, dice) for _ in range(50)]
        fleets = {
            "agree": [one, one],
            "disagree": [one, others[0]],
            "one-silent": [one, None],
            "all-silent": [None, None],
            "none": [],
            "lone": [one],
            **{f"sparse-{size}": [sparse(status, schema, dice) for status in others[:size]] for size in (1, 2, 3)},
            "fifty": [one, *others],
        }
        thing = {"apiVersion": f"{group}/v1", "kind": "Thing"}
        for first in fleets:
            stored = cluster.api.json("POST", things, thing | {"metadata": {"name": first}})
            # Each fleet on a new template, and then each on what the one before left behind.
            for fleet in [first, *(fleets if first == "fifty" else [])]:
                items = [item(webhook, own, f"m{at:02}", status) for at, status in enumerate(fleets[fleet])]
                patch = webhook.patch("AggregateStatus", stored | own, aggregatedStatus=items)
                stored = cluster.api.json("PATCH", f"{things}/{first}/status?fieldValidation=Strict", patch)
                assert webhook.patch("AggregateStatus", stored | own, aggregatedStatus=items) == [], fleet


def item(webhook, own, name, status):
    metadata = {"generation": 1, "annotations": {"resourcetemplate.karmada.io/generation": "1"}}
    reflected = webhook.ask("InterpretStatus", own | {"metadata": metadata, "status": status})["rawStatus"]
    return {"clusterName": name, "status": reflected}
