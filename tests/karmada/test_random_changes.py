"""A random change of interpreters on a random fleet does exactly the harm that was listed beforehand.

ROUNDS says how many to play, and FIRST_SEED where to start.
"""

import contextlib
import json
import os
import random
import re
import time

import pytest

import random_fleets
from control_plane import HUB_ADDRESS
from installation import REGISTRATION, server
from objects import PATIENCE_SECONDS
from random_fleets import CHANGES, CUSTOM_KINDS, KINDS, customization, profile
from servers import DRAGOMAN, eventually, free_ports, run

FIRST_SEED = int(os.environ.get("FIRST_SEED", "0"))
SEEDS = range(FIRST_SEED, FIRST_SEED + int(os.environ.get("ROUNDS", "12")))
CUSTOMIZATIONS = "/apis/config.karmada.io/v1alpha1/resourceinterpretercustomizations"
# Karmada does not say when it has noticed a new interpreter, or when it has no work left.
QUIET_SECONDS = 3


class Stage:
    """Puts a set of interpreters in force, with a server of its own."""

    def __init__(self, dragoman, home):
        self.dragoman, self.home = dragoman, home
        (self.port,) = free_ports(1)
        self.serving = contextlib.ExitStack()

    def flags(self, interpreters):
        """What tells `diff` and `register` about them. --kinds would make `diff` overlook what is withdrawn."""
        folder = self.home / "-".join(interpreters.profiles.values())
        folder.mkdir(exist_ok=True)
        for kind, name in interpreters.profiles.items():
            (folder / f"{kind}.json").write_text(json.dumps(profile(kind, name)))
        flags = [f"--profiles={folder}", "--hub-only"]
        flags += [f"--skip-kinds={kind}" for kind in KINDS if kind not in interpreters.kinds]
        return flags + [f"--skip-operations={operation}" for operation in interpreters.skipped_operations]

    @property
    def address(self):
        return [f"--url=https://{HUB_ADDRESS}:{self.port}", f"--ca-file={self.dragoman.certificates}/ca.crt"]

    def enforce(self, interpreters):
        hub, flags = self.dragoman.hub, self.flags(interpreters)
        self.serving.close()
        self.serving.enter_context(server(self.home, self.dragoman.certificates, HUB_ADDRESS, self.port, flags[0]))
        if interpreters.kinds:
            hub.kubectl("apply", "-f", "-", stdin=run(DRAGOMAN, "register", *self.address, *flags).stdout)
        else:
            hub.api.request("DELETE", REGISTRATION)
        for kind in CUSTOM_KINDS:
            if kind in interpreters.scripts:
                hub.kubectl("apply", "-f", "-", stdin=json.dumps(customization(kind, interpreters.scripts[kind])))
            else:
                hub.api.request("DELETE", f"{CUSTOMIZATIONS}/{kind.lower()}")
        time.sleep(QUIET_SECONDS)

    def foretell(self, old, new):
        """The command that a user would run first, and the heading under which it lists the change's harm."""
        if old.scripts != new.scripts:
            (kind,) = old.scripts.keys() - new.scripts.keys()
            heading = f"Harm, once ResourceInterpreterCustomization {kind.lower()} is removed"
            return self.dragoman.command("diff", "--strict", f"--kinds={kind}", *self.flags(old)[:2]), heading
        if not new.kinds:
            return self.dragoman.command("unregister", "--dry-run"), "Harm"
        if old.profiles != new.profiles:
            # An upgrade takes two writes, with the server's restart between them. `diff` foretells both.
            return self.dragoman.command("diff", "--strict", *self.flags(new)), "Harm"
        return self.dragoman.command("register", "--apply", "--dry-run", *self.address, *self.flags(new)), "Harm"


@pytest.fixture
def stage(dragoman, tmp_path):
    dragoman.unregister()
    own = Stage(dragoman, tmp_path)
    with own.serving:
        yield own
        dragoman.hub.api.request("DELETE", REGISTRATION)
        dragoman.hub.api.json("DELETE", CUSTOMIZATIONS)


def copies(fleet):
    """The size of each object in each member."""
    return {
        (f"{kind}/{one['metadata']['name']}", member.name): spec.get("size", spec.get("replicas", 0))
        for member in fleet.members
        for kind in [*KINDS, "ConfigMap", "PersistentVolumeClaim"]
        for one in member.items(kind)
        for spec in [one.get("spec", {})]
        if "karmada.io/managed" in one["metadata"].get("labels", {}) and "deletionTimestamp" not in one["metadata"]
    }


def settled(fleet, workloads, mark):
    """Touches every workload, and gives the copies once Karmada has nothing left to do."""
    for target in workloads:
        fleet.hub.touch(target, mark)
    last, since = None, time.monotonic()

    def is_quiet():
        nonlocal last, since
        bindings, now = fleet.hub.items("ResourceBinding"), copies(fleet)
        placed = [one for one in bindings if "placement" in one["spec"]]
        is_scheduled = len(placed) == len(workloads) and all(
            one.get("status", {}).get("schedulerObservedGeneration") == one["metadata"]["generation"] for one in placed
        )
        is_delivered = all(
            (getattr(fleet, member).get(target, "metadata.labels") or {}).get("touched") == mark
            for target, member in now
            if target in workloads
        )
        state = ([one["metadata"]["generation"] for one in bindings], now)
        if state != last or not (is_scheduled and is_delivered):
            last, since = state, time.monotonic()
        time.sleep(0.5)
        return time.monotonic() - since > QUIET_SECONDS

    eventually("Karmada has settled", is_quiet, PATIENCE_SECONDS)
    return last[1]


def harm_done(before, after):
    """Each deleted copy, and each other workload whose total size has changed."""

    def total(sizes, target):
        return sum(size for (name, _), size in sizes.items() if name == target)

    deleted = set(before) - set(after)
    resized = {target for target, _ in before | after if total(before, target) != total(after, target)}
    return deleted, resized - {target for target, _ in deleted}


def harm_listed(output, heading):
    """The same, from a command's output. It fails on any harm of another sort."""
    section = next((part for part in output.split("\n\n") if part.startswith(f"{heading}\n")), "")
    deleted, resized = set(), set()
    for kind, summary, lines in re.findall(r"^  (\w+)[^:\n]*: (.*)((?:\n    .*)+)", section, re.M):
        for name, detail in re.findall(r"^    [^/]+/([^:\n]+):? ?(.*)", lines, re.M):
            if follower := re.match(r"its (\w+) .*would be deleted", summary):
                needed, members = detail.split(" from ")
                deleted |= {(f"{follower[1]}/{needed}", member) for member in members.split(", ")}
            elif "is removed from" in summary:
                deleted |= {(f"{kind}/{name}", member) for member in detail.split(", ")}
            else:
                assert "total size" in summary, output
                resized.add(f"{kind}/{name}")
    return deleted, resized - {target for target, _ in deleted}


@pytest.mark.parametrize("seed", SEEDS)
def test_what_karmada_deletes_or_resizes_was_listed_as_harm_and_nothing_else_was(stage, fleet, seed):
    dice = random.Random(seed)
    change = CHANGES[seed % len(CHANGES)]
    (old, new), objects = random_fleets.before_and_after(dice, change), random_fleets.objects(dice)
    workloads = [f"{one['kind']}/{one['metadata']['name']}" for one in objects if one["kind"] in KINDS]
    stage.enforce(old)
    fleet.hub.create(*objects)
    before = settled(fleet, workloads, "before")
    assert {target for target, _ in before} >= set(workloads)

    said, heading = stage.foretell(old, new)
    stage.enforce(new)
    done = harm_done(before, settled(fleet, workloads, "after"))

    print(f"seed {seed}: {change}: {len(done[0])} deleted, {len(done[1])} resized")
    story = f"{change}\n{old}\n{new}\n{said.stdout}{said.stderr}"
    assert harm_listed(said.stdout, heading) == done, story
    # A strict diff also fails for a script whose removal would do harm, whether or not this round removes it.
    assert said.returncode == int(any(done) or "Harm, once" in said.stdout), story
