"""Random fleets, and random sets of interpreters for them."""

import random
from dataclasses import dataclass, replace

from objects import API_VERSIONS
from servers import Json
from templates import BOTH, DUPLICATED, HALVED, claim, container, divided, pods, template, workload

CUSTOM_KINDS = ["Pool", "Report"]
KINDS = ["Deployment", "StatefulSet", *CUSTOM_KINDS]
CONFIGS = [f"config-{number}" for number in range(8)]
ONE_COPY = {"spreadConstraints": [{"spreadByField": "cluster", "minGroups": 1, "maxGroups": 1}]}
PACKED = {"replicaSchedulingType": "Divided", "replicaDivisionPreference": "Aggregated"}
PLACEMENTS = [
    DUPLICATED,
    DUPLICATED | ONE_COPY,
    HALVED,
    HALVED | ONE_COPY,
    divided(
        {"staticWeightList": [{"targetCluster": {"clusterNames": [f"member{n}"]}, "weight": 2 * n - 1} for n in (1, 2)]}
    ),
    {"replicaScheduling": {"replicaSchedulingType": "Divided", "replicaDivisionPreference": "Weighted"}},
    {"clusterAffinity": BOTH, "replicaScheduling": PACKED} | ONE_COPY,
]
SIZE = {"path": "spec.size", "default": 1}
PROFILES: dict[str, Json] = {
    "whole": {"replicas": SIZE | {"divisible": True}, "podTemplate": "spec.template"},
    "undivided": {"replicas": SIZE, "podTemplate": "spec.template"},
    "podless": {"replicas": SIZE | {"divisible": True}, "references": [{"path": "spec.zone", "kind": "ConfigMap"}]},
    "uncounted": {"references": [{"path": "spec.zone", "kind": "ConfigMap"}]},
}
# A fleet only ever changes to one of these.
DRAFTS: dict[str, Json] = {
    "misspelt": {"replicas": {"path": "spec.sise", "default": 1, "divisible": True}, "podTemplate": "spec.template"},
    "zero": {"replicas": {"path": "spec.sise", "default": 0}, "podTemplate": "spec.template"},
}
SCRIPTS = {
    "replicaResource": "function GetReplicas(o) return o.spec.size, nil end",
    "replicaRevision": "function ReviseReplica(o, n) o.spec.size = n return o end",
    "dependencyInterpretation": """function GetDependencies(o)
        return {{apiVersion = "v1", kind = "ConfigMap", namespace = o.metadata.namespace, name = o.spec.zone}} end""",
}
SCRIPT_SETS = [list(SCRIPTS), ["replicaResource", "replicaRevision"], ["dependencyInterpretation"], ["replicaResource"]]
CHANGES = [
    "registering",
    "leaving",
    "withdrawing-a-kind",
    "withdrawing-an-operation",
    "changing-a-profile",
    "deleting-a-script",
]


@dataclass(frozen=True)
class Interpreters:
    """`kinds` are those that Dragoman is registered for. The two maps are by custom kind."""

    kinds: list[str]
    skipped_operations: list[str]
    profiles: dict[str, str]
    scripts: dict[str, list[str]]


def profile(kind: str, name: str) -> Json:
    header = {"apiVersion": "dragoman/v1alpha1", "kind": "Profile"}
    return (
        header | {"target": {"group": "test.example.org", "kind": kind}, "healthy": "true"} | (PROFILES | DRAFTS)[name]
    )


def customization(kind: str, keys: list[str]) -> Json:
    spec = {
        "target": {"apiVersion": API_VERSIONS[kind], "kind": kind},
        "customizations": {key: {"luaScript": SCRIPTS[key]} for key in keys},
    }
    header = {"apiVersion": "config.karmada.io/v1alpha1", "kind": "ResourceInterpreterCustomization"}
    return header | {"metadata": {"name": kind.lower()}, "spec": spec}


def interpreters(dice: random.Random) -> Interpreters:
    return Interpreters(
        kinds=dice.sample(KINDS, dice.choice([0, 2, 3, 4, 4])),
        skipped_operations=[],
        profiles={kind: dice.choice(["whole", "whole", *PROFILES]) for kind in CUSTOM_KINDS},
        scripts={kind: dice.choice(SCRIPT_SETS) for kind in dice.choice([["Report"], ["Report"], CUSTOM_KINDS])},
    )


def possible_changes(dice: random.Random, old: Interpreters) -> dict[str, Interpreters]:
    kind = dice.choice(CUSTOM_KINDS)
    operation = dice.choice(["InterpretReplica", "ReviseReplica", "InterpretDependency"])
    changes = {"registering": replace(old, kinds=KINDS)} if len(old.kinds) < len(KINDS) else {}
    if old.kinds:
        changes["leaving"] = replace(old, kinds=[])
        changes["withdrawing-a-kind"] = replace(old, kinds=dice.sample(old.kinds, len(old.kinds) // 2))
        changes["withdrawing-an-operation"] = replace(old, skipped_operations=[operation])
    if kind in old.kinds and old.scripts.get(kind) != list(SCRIPTS):
        other = dice.choice([name for name in PROFILES | DRAFTS if name != old.profiles[kind]])
        changes["changing-a-profile"] = replace(old, profiles=old.profiles | {kind: other})
    if kind in old.kinds and kind in old.scripts:
        changes["deleting-a-script"] = replace(old, scripts={k: v for k, v in old.scripts.items() if k != kind})
    return changes


def before_and_after(dice: random.Random, change: str) -> tuple[Interpreters, Interpreters]:
    while True:
        old = interpreters(dice)
        if new := possible_changes(dice, old).get(change):
            return old, new


def one_workload(dice: random.Random, kind: str, name: str) -> list[Json]:
    """The workload comes last, after the claim that it names."""
    size, mounted = dice.choice([1, 1, 2, 5, 6]), dice.choice(CONFIGS)
    pod: Json = {
        "containers": [container(resources={"requests": {"cpu": "10m"}}, volumeMounts=[])],
        "volumes": [{"name": "config", "configMap": {"name": mounted}}],
    }
    if kind in CUSTOM_KINDS:
        return [template(kind, name, spec={"size": size, "zone": dice.choice(CONFIGS), "template": pods(name, pod)})]
    if kind == "Deployment":
        return [workload(kind, name, size, pod)]
    # Karmada overlooks a claim that is named like a claim template, and follows one in a volume of that name.
    volume, claim_template = dice.choice([("shared", name), ("data", "data"), ("shared", "data")])
    pod["volumes"].append({"name": volume, "persistentVolumeClaim": {"claimName": name}})
    pod["containers"][0]["volumeMounts"].append({"name": volume, "mountPath": "/data"})
    return [claim(name), workload(kind, name, size, pod, volumeClaimTemplates=[claim(claim_template)])]


def objects(dice: random.Random) -> list[Json]:
    """Ten workloads, each with a policy of its own, and what they may depend on."""
    made = [template("ConfigMap", name) for name in CONFIGS]
    for number, kind in enumerate([*KINDS, *KINDS, *CUSTOM_KINDS]):
        name = f"w{number}"
        selector = {"apiVersion": API_VERSIONS[kind], "kind": kind, "name": name}
        spec = {"resourceSelectors": [selector], "placement": dice.choice(PLACEMENTS), "propagateDeps": True}
        made += [template("PropagationPolicy", name, spec=spec), *one_workload(dice, kind, name)]
        if dice.random() < 0.3:
            made[-1]["metadata"]["annotations"] = {"dragoman/dependencies": f"v1/ConfigMap/{dice.choice(CONFIGS)}"}
    return made
