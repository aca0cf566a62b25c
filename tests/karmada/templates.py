"""The objects that the tests hand to Karmada. More keyword arguments go into the spec."""

from objects import API_VERSIONS, TEMPLATE_KINDS
from servers import Json

BOTH = {"clusterNames": ["member1", "member2"]}


def divided(weights: Json) -> Json:
    scheduling = {"replicaSchedulingType": "Divided", "replicaDivisionPreference": "Weighted"}
    return {"clusterAffinity": BOTH, "replicaScheduling": scheduling | {"weightPreference": weights}}


DUPLICATED = {"clusterAffinity": BOTH, "replicaScheduling": {"replicaSchedulingType": "Duplicated"}}
HALVED = divided({"staticWeightList": [{"targetCluster": BOTH, "weight": 1}]})
BY_FREE_ROOM = divided({"dynamicWeight": "AvailableReplicas"})
MEMBER1_THEN_MEMBER2 = {
    "clusterAffinities": [
        {"affinityName": "first", "clusterNames": ["member1"]},
        {"affinityName": "spare", "clusterNames": ["member2"]},
    ]
}


def template(kind: str, name: str, **fields: Json) -> Json:
    return {"apiVersion": API_VERSIONS[kind], "kind": kind, "metadata": {"name": name}, **fields}


def policy(placement: Json, **spec: Json) -> Json:
    """Places everything in its namespace but ConfigMaps and claims, which arrive only by following."""
    placed = [kind for kind in TEMPLATE_KINDS if kind not in ("ConfigMap", "PersistentVolumeClaim")]
    selectors = [{"apiVersion": API_VERSIONS[kind], "kind": kind} for kind in placed]
    spec |= {"resourceSelectors": selectors, "placement": placement, "propagateDeps": True}
    return template("PropagationPolicy", "all", spec=spec)


def container(**fields: Json) -> Json:
    return {"name": "app", "image": "example.invalid/app:1", **fields}


def pods(name: str, pod: Json) -> Json:
    return {"metadata": {"labels": {"app": name}}, "spec": {"containers": [container()]} | (pod or {})}


def workload(kind: str, name: str, replicas: int, pod: Json = None, **spec: Json) -> Json:
    spec |= {"replicas": replicas, "selector": {"matchLabels": {"app": name}}, "template": pods(name, pod)}
    return template(kind, name, spec=spec)


def job(name: str, **spec: Json) -> Json:
    return template("Job", name, spec=spec | {"template": pods(name, {"restartPolicy": "Never"})})


def pool(name: str, size: int, pod: Json = None) -> Json:
    return template("Pool", name, spec={"size": size, "template": pods(name, pod)})


def claim(name: str) -> Json:
    spec = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    return template("PersistentVolumeClaim", name, spec=spec)


def database(claim_template: str, volumes: dict[str, str]) -> Json:
    """A StatefulSet `db` with one claim template. It mounts these volumes, each with the claim that it names."""
    pod = {
        "containers": [container(volumeMounts=[{"name": name, "mountPath": f"/{name}"} for name in volumes])],
        "volumes": [{"name": name, "persistentVolumeClaim": {"claimName": source}} for name, source in volumes.items()],
    }
    return workload("StatefulSet", "db", 2, pod, volumeClaimTemplates=[claim(claim_template)])
