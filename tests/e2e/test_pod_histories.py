"""The API server must accept every Pod status that Dragoman aggregates, through restarts and failovers."""

import json
import random

from histories import POD_SPEC, aggregate, item

PODS = "/api/v1/namespaces/default/pods"
TIME = "2026-01-01T00:00:00Z"
WAITING = {"waiting": {"reason": "PodInitializing"}}
RUNNING = {"running": {"startedAt": TIME}}


def terminated(code):
    return {"terminated": {"exitCode": code, "startedAt": TIME, "finishedAt": TIME}}


class Member:
    """One cluster's copy of a Pod, as its kubelet would report it."""

    def __init__(self, dice, spec, number):
        self.dice, self.spec, self.address = dice, spec, f"192.0.2.{number}"
        self.states = None

    def has_ended(self, state):
        policy, code = self.spec["restartPolicy"], state.get("terminated", {}).get("exitCode")
        return code is not None and (policy == "Never" or (policy == "OnFailure" and code == 0))

    def phase(self):
        setup, *main = self.states.values()
        if self.has_ended(setup) and setup != terminated(0):
            return "Failed"
        if all(map(self.has_ended, main)):
            return "Succeeded" if all(state == terminated(0) for state in main) else "Failed"
        return "Pending" if WAITING in main else "Running"

    def step(self):
        if self.states is None:
            self.states = {"setup": WAITING, "main": WAITING, "helper": WAITING}
            return
        name = self.dice.choice(["main", "helper"]) if self.states["setup"] == terminated(0) else "setup"
        if self.states[name] == RUNNING:
            self.states[name] = terminated(self.dice.choice([0, 0, 0, 1]))
        elif not self.has_ended(self.states[name]):
            self.states[name] = RUNNING

    def status(self):
        setup, *main = [{"name": n, "ready": state == RUNNING, "state": state} for n, state in self.states.items()]
        ready = {"type": "Ready", "status": str(all(one["ready"] for one in main)), "lastTransitionTime": TIME}
        return {
            "observedGeneration": 1,
            "phase": self.phase(),
            "conditions": [ready | {"lastProbeTime": None, "observedGeneration": 1}],
            "initContainerStatuses": [setup],
            "containerStatuses": main,
            "podIP": self.address,
            "podIPs": [{"ip": self.address}],
            "startTime": TIME,
        }

    def object(self):
        metadata = {"generation": 1, "annotations": {"resourcetemplate.karmada.io/generation": "1"}}
        return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "status": self.states and self.status()}


def play_pod(cluster, webhook, seed):
    """Gives the phases that the template went through."""
    dice = random.Random(seed)
    setup, *main = [{"name": name, "image": "example.org/main:1"} for name in ("setup", "main", "helper")]
    spec = {"restartPolicy": ["Always", "OnFailure", "Never"][seed % 3], "initContainers": [setup], "containers": main}
    pod = cluster.api.json("POST", PODS, {"metadata": {"name": f"pod-{seed}"}, "spec": spec})
    members = {f"m{at}": Member(dice, spec, at + 1) for at in range(dice.randint(1, 2))}
    phases = []
    for turn in range(40):
        name = dice.choice(sorted(members))
        if dice.random() < 0.07:
            # The copy fails over. Its successor may be well on its way when Karmada first hears of it.
            del members[name]
            members[name := f"n{turn}"] = Member(dice, spec, turn + 10)
            for _ in range(dice.choice([0, 1, 6])):
                members[name].step()
        else:
            members[name].step()
        items = [item(webhook, name, members[name].object()) for name in sorted(members)]
        pod = aggregate(cluster, webhook, f"{PODS}/pod-{seed}", pod, items)
        status = pod["status"]
        assert len(members) == 1 or status["phase"] in ("Succeeded", "Failed") or "terminated" not in json.dumps(status)
        assert ("podIP" in status) == (len(members) == 1 and members[name].states is not None)
        phases.append(status["phase"])
    return phases


def test_every_step_of_random_pod_histories_is_accepted(cluster, webhook):
    histories = [play_pod(cluster, webhook, seed) for seed in range(45)]
    changes = {change for phases in histories for change in zip(phases, phases[1:], strict=False)}
    assert {("Failed", "Pending"), ("Succeeded", "Running"), ("Running", "Succeeded")} <= changes


def test_the_api_server_does_refuse_a_nameless_container_that_runs_again_even_under_always(cluster):
    cluster.api.json("POST", PODS, {"metadata": {"name": "control"}, "spec": POD_SPEC | {"restartPolicy": "Always"}})

    def write(state):
        patch = [{"op": "add", "path": "/status/containerStatuses", "value": [{"state": state}]}]
        return cluster.api.request("PATCH", f"{PODS}/control/status", patch)[0]

    assert [write(terminated(1)), write(RUNNING)] == [200, 422]
