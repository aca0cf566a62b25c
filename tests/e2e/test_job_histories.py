"""The API server must accept every Job status that Dragoman aggregates, in any order of events."""

import itertools
import random
from datetime import UTC, datetime, timedelta

from histories import POD_SPEC, aggregate, item

JOBS = "/apis/batch/v1/namespaces/default/jobs"


class Member:
    """One cluster's share of a Job, as its controller would report it. Its clock may be off."""

    def __init__(self, dice, spec, completions, offset):
        self.dice, self.offset, self.spec = dice, offset, spec | {"completions": completions}
        self.now = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(seconds=dice.randrange(-600, 600))
        self.pending = list(range(completions))
        self.done = {"succeeded": [], "failed": []}
        self.status = None

    def tick(self):
        self.now += timedelta(seconds=self.dice.randrange(1, 30))
        return self.now.strftime("%Y-%m-%dT%H:%M:%SZ")

    def declare(self, *types, state="True"):
        others = [known for known in self.status.get("conditions", []) if known["type"] not in types]
        added = [{"type": name, "status": state, "reason": name, "lastTransitionTime": self.tick()} for name in types]
        self.status["conditions"] = others + added

    def has(self, name):
        return any(c["type"] == name and c["status"] == "True" for c in (self.status or {}).get("conditions", []))

    def finished(self):
        return self.has("Complete") or self.has("Failed")

    def step(self, suspended):
        if self.status is None or self.finished():
            self.status = self.status or {}
            return
        if self.has("FailureTarget"):
            self.status |= {"active": 0, "ready": 0, "terminating": 0}
            return self.declare("Failed")
        if suspended:
            self.status |= {"terminating": self.status.get("active", 0), "active": 0, "ready": 0}
            return self.declare("Suspended")
        if self.has("Suspended") or "startTime" not in self.status:
            self.status["startTime"] = self.tick()
            self.declare("Suspended", state="False")
        elif self.pending:
            index = self.pending.pop(self.dice.randrange(len(self.pending)))
            self.done["failed" if self.dice.random() < 0.08 else "succeeded"].append(index)
        self.report()

    def report(self):
        active = min(2, len(self.pending))
        self.status |= {"active": active, "ready": self.dice.randint(0, active), "terminating": 0}
        self.status |= {outcome: len(indexes) for outcome, indexes in self.done.items()}
        lists = {outcome: ",".join(map(str, sorted(indexes))) for outcome, indexes in self.done.items()}
        if "completionMode" in self.spec:
            self.status["completedIndexes"] = lists["succeeded"]
        if "backoffLimitPerIndex" in self.spec:
            self.status["failedIndexes"] = lists["failed"]
        if self.done["failed"] and not (self.pending and "backoffLimitPerIndex" in self.spec):
            self.declare("FailureTarget")
        elif not self.pending:
            # Older clusters have no SuccessCriteriaMet.
            self.declare(*self.dice.choice([["Complete"], ["SuccessCriteriaMet", "Complete"]]))
            self.status["completionTime"] = self.tick()

    def item(self, webhook, name):
        annotations = {} if self.offset is None else {"dragoman/index-offset": str(self.offset)}
        job = {"apiVersion": "batch/v1", "kind": "Job", "metadata": {"annotations": annotations}, "spec": self.spec}
        return item(webhook, name, job | {"status": self.status})


def play_job(cluster, webhook, seed):
    dice = random.Random(seed)
    shares = [dice.randint(1, 4) for _ in range(dice.randint(1, 3))]
    spec = {"completions": sum(shares), "parallelism": 2, "template": {"spec": POD_SPEC}}
    spec |= dice.choice([{}, {"completionMode": "Indexed"}, {"completionMode": "Indexed", "backoffLimitPerIndex": 0}])
    offsets = [0, *itertools.accumulate(shares)] if dice.random() < 0.7 else [None] * len(shares)
    members = {f"m{at}": Member(dice, spec, share, offsets[at]) for at, share in enumerate(shares)}
    path = f"{JOBS}/job-{seed}"
    awaits_failover = seed % 3 == 0
    metadata = {"name": f"job-{seed}", "annotations": {"dragoman/await-failover": str(awaits_failover).lower()}}
    job = cluster.api.json("POST", JOBS, {"metadata": metadata, "spec": spec})

    listed, suspended = set(), False
    for turn in range(400):
        name, chance = dice.choice(sorted(members)), dice.random() if turn < 30 else 1
        if chance < 0.06 or (awaits_failover and members[name].has("Failed")):
            # The member leaves, and its share starts again elsewhere.
            gone = members.pop(name)
            members[f"n{turn}"] = Member(dice, spec, gone.spec["completions"], gone.offset)
            listed.discard(name)
        elif chance < 0.12 or (suspended and turn >= 30):
            suspended = not suspended
            job = cluster.api.json("PATCH", path, [{"op": "add", "path": "/spec/suspend", "value": suspended}])
        elif name in listed:
            members[name].step(suspended)
        else:
            listed.add(name)
        job = aggregate(cluster, webhook, path, job, [members[name].item(webhook, name) for name in sorted(listed)])
        if all(member.has("Complete") if awaits_failover else member.finished() for member in members.values()):
            break

    (ending,) = {c["type"] for c in job["status"]["conditions"]} & {"Complete", "Failed"}
    assert ending == "Complete" or not awaits_failover
    if ending == "Complete":
        assert all(member.has("Complete") for member in members.values())
        if "completionMode" in spec and offsets[0] == 0:
            assert job["status"]["completedIndexes"] == ("0" if sum(shares) == 1 else f"0-{sum(shares) - 1}")
    return ending


def test_every_step_of_random_job_histories_is_accepted(cluster, webhook):
    assert {play_job(cluster, webhook, seed) for seed in range(60)} == {"Complete", "Failed"}


def test_the_api_server_does_refuse_an_inconsistent_job_status(cluster):
    cluster.api.json("POST", JOBS, {"metadata": {"name": "control"}, "spec": {"template": {"spec": POD_SPEC}}})
    failed = {"active": 1, "conditions": [{"type": "Failed", "status": "True"}]}
    status, text = cluster.api.request(
        "PATCH", f"{JOBS}/control/status", [{"op": "add", "path": "/status", "value": failed}]
    )
    assert status == 422 and "FailureTarget" in text
