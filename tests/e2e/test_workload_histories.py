"""The API server must accept every workload status that Dragoman aggregates, and kubectl must not be misled by one."""

import random

import pytest

from histories import POD_SPEC, aggregate, item

TIME = "2026-01-01T00:00:00Z"
KARMADAS_KEYS = {"generation", "resourceTemplateGeneration", "replicas", "readyReplicas", "availableReplicas"}


class Member:
    """One cluster's copy or share of a workload. Each pod is its revision and its stage: started, ready, available."""

    def __init__(self, dice, kind):
        self.dice, self.kind, self.pods, self.template = dice, kind, [], None

    def receive(self, template, desired):
        self.template, self.desired = template, desired
        # A ReplicaSet does not replace its pods.
        self.revision = "1" if self.kind == "ReplicaSet" else template["spec"]["template"]["metadata"]["labels"]["v"]

    def step(self):
        old = [pod for pod in self.pods if pod[0] != self.revision]
        starting = [pod for pod in self.pods if pod[1] < 2]
        if len(self.pods) < self.desired + (bool(old) and self.kind == "Deployment"):
            self.pods.append([self.revision, 0])
        elif starting:
            self.dice.choice(starting)[1] += 1
        elif old or len(self.pods) > self.desired:
            self.pods.remove((old or self.pods)[0])

    def count(self, stage=0, updated=False):
        return sum(reached >= stage and (not updated or revision == self.revision) for revision, reached in self.pods)

    def serves_in_full(self):
        return self.template and self.count(stage=1) >= self.desired and self.count(updated=True) >= self.desired

    def status(self):
        counts = {"replicas": self.count(), "readyReplicas": self.count(1), "availableReplicas": self.count(2)}
        is_done = self.count(2, updated=True) == self.desired == len(self.pods)
        if self.kind == "StatefulSet":
            counts["currentReplicas"] = self.count() if is_done else self.count() - self.count(updated=True)
            counts |= {"currentRevision": self.revision if is_done else "0", "updateRevision": self.revision}
        else:
            counts["terminatingReplicas"] = self.dice.randrange(2)
        if self.kind == "Deployment":
            times = {"lastUpdateTime": TIME, "lastTransitionTime": TIME}
            reason = "NewReplicaSetAvailable" if is_done else "ReplicaSetUpdated"
            counts["conditions"] = [
                {"type": "Available", "status": str(self.count(2) >= self.desired), "reason": "Counted", **times},
                {"type": "Progressing", "status": "True", "reason": reason, **times},
            ]
        counts["fullyLabeledReplicas" if self.kind == "ReplicaSet" else "updatedReplicas"] = self.count(updated=True)
        return {key: value for key, value in counts.items() if value} | {"observedGeneration": 1}

    def item(self, webhook, name):
        if self.template is None:
            return {"clusterName": name}
        annotations = {"resourcetemplate.karmada.io/generation": str(self.template["metadata"]["generation"])}
        own = {"metadata": {"generation": 1, "annotations": annotations}, "spec": {"replicas": self.desired}}
        return item(webhook, name, self.template | own | {"status": self.status()})


def spoilt(dice, sound):
    """The item as Karmada's own interpreter left it, or with a count that cannot be read."""
    status = sound.get("status", {})
    in_karmadas_shape = {key: value for key, value in status.items() if key in KARMADAS_KEYS}
    return sound | {"status": dice.choice([in_karmadas_shape, status | {"replicas": "some"}])}


def play_workload(cluster, webhook, kind, seed):
    """Gives how often kubectl was asked while one member served in full and another did not."""
    dice, name = random.Random(seed), f"history-{seed}"
    is_duplicated, counts = seed % 4 != 0, ["sum", "per-copy"][seed % 2]
    members = {f"m{at}": Member(dice, kind) for at in range(2)}
    pods = {"metadata": {"labels": {"app": name, "v": "1"}}, "spec": POD_SPEC | {"restartPolicy": "Always"}}
    spec = {"replicas": 2, "selector": {"matchLabels": {"app": name}}, "template": pods}
    metadata = {"name": name, "annotations": {"dragoman/counts": counts}}
    collection = f"/apis/apps/v1/namespaces/default/{kind.lower()}s"
    template = cluster.api.json("POST", collection, {"metadata": metadata, "spec": spec})

    asked = 0
    for turn in range(50):
        chosen, chance = dice.choice(sorted(members)), dice.random()
        member = members[chosen]
        if chance < 0.06:
            path, value = dice.choice([("replicas", dice.choice([0, 2, 4])), ("template/metadata/labels/v", str(turn))])
            change = [{"op": "replace", "path": f"/spec/{path}", "value": value}]
            template = cluster.api.json("PATCH", f"{collection}/{name}", change)
        elif chance < 0.09:
            del members[chosen]
            members[f"n{turn}"] = Member(dice, kind)
        elif chance < 0.12:
            member.pods.clear()
        else:
            member.receive(template, template["spec"]["replicas"] // (1 if is_duplicated else 2))
            for _ in range(dice.choice([0, 1, 3, 9])):
                member.step()

        items = [members[name].item(webhook, name) for name in sorted(members)]
        is_sound = dice.random() > 0.1
        if not is_sound:
            items[0] = spoilt(dice, items[0])
        template = aggregate(cluster, webhook, f"{collection}/{name}", template, items)

        serving = [bool(member.serves_in_full()) for member in members.values()]
        if is_sound and any(serving) and not all(serving) and kind != "ReplicaSet" and template["spec"]["replicas"]:
            asked += 1
            said = cluster.kubectl("rollout", "status", "--watch=false", f"{kind}/{name}").stdout
            assert said.lower().startswith("waiting"), f"{said} {items}"

    for member in members.values():
        member.receive(template, template["spec"]["replicas"] // (1 if is_duplicated else 2))
        for _ in range(40):
            member.step()
    items = [members[name].item(webhook, name) for name in sorted(members)]
    template = aggregate(cluster, webhook, f"{collection}/{name}", template, items)
    copies = 2 if is_duplicated and counts == "sum" else 1
    assert template["status"].get("readyReplicas", 0) == copies * template["spec"]["replicas"]
    assert template["status"]["observedGeneration"] == template["metadata"]["generation"]
    assert "Reconciling" not in str(template["status"])
    return asked


@pytest.mark.parametrize("kind", ["Deployment", "ReplicaSet", "StatefulSet"])
def test_every_step_of_random_histories_is_accepted_and_never_done_early(cluster, webhook, kind):
    asked = sum(play_workload(cluster, webhook, kind, seed) for seed in range(8))
    assert asked > 30 or kind == "ReplicaSet"
