"""Teaching Dragoman a kind: from `diff`'s gap to a registered draft, and from a Lua script to a profile."""

import contextlib
import json
import re
import shlex

import pytest

from accounts import GROUPS, account, bind
from control_plane import HUB_ADDRESS
from fleet import arm_application_failover, binding
from installation import server
from members import MEMBER_ADDRESS
from objects import PATIENCE_SECONDS, becomes
from programs import karmada
from servers import DRAGOMAN, ROOT, eventually, run
from templates import HALVED, MEMBER1_THEN_MEMBER2, container, pods, policy, pool, template

MEMBERS = ["member1", "member2"]
WEB = "Renderer/web"


def operate(member, ready):
    """Does what a Renderer's operator would, with this many of its pods ready."""
    copy = member.get(WEB)
    size, owner = copy["spec"]["size"], {key: copy["metadata"][key] for key in ("name", "uid")}
    owner |= {key: copy[key] for key in ("apiVersion", "kind")}
    for name in {f"web-{number}" for number in range(size)} - member.names("Pod"):
        pod = template("Pod", name, spec=copy["spec"]["runtime"]["pods"]["spec"])
        pod["metadata"]["ownerReferences"] = [owner]
        member.create(pod)
    becomes("the pods' phases", lambda: {pod["status"]["phase"] for pod in member.items("Pod")}, {"Running"})
    status = {"observedGeneration": copy["metadata"]["generation"], "size": size, "readyReplicas": ready}
    member.merge(f"{WEB}/status", {"status": status})


@pytest.fixture(scope="module")
def author(clusters):
    kubeconfig, whom = account(clusters, "author", "diff", MEMBERS), "--serviceaccount=default:author"
    bind(clusters["hub"], "infer", whom)
    bind(clusters["hub"], "cluster-proxy", whom, *GROUPS)
    for member in MEMBERS:
        clusters[member].kubectl("apply", "-f", ROOT / "manifests/rbac/infer.yaml")
        bind(clusters[member], "read-examples", whom)
    return f"--kubeconfig={kubeconfig}"


@contextlib.contextmanager
def serving(dragoman, home, profiles):
    with (
        dragoman.in_hub.program.stopped(),
        dragoman.in_member.program.stopped(),
        server(home, dragoman.certificates, HUB_ADDRESS, dragoman.port, profiles),
        server(home, dragoman.certificates, MEMBER_ADDRESS, dragoman.port, profiles),
    ):
        try:
            yield
        finally:
            dragoman.unregister()
    dragoman.in_hub.wait_until_ready()
    dragoman.in_member.wait_until_ready()


@pytest.mark.usefixtures("unregistered")
def test_a_kind_goes_from_a_gap_to_divided_and_healthy_with_no_edit_to_its_draft(fleet, dragoman, author, tmp_path):
    pod = {"containers": [container(resources={"requests": {"cpu": "100m"}})]}
    spec = {"size": 4, "runtime": {"pods": {"spec": pods("web", pod)["spec"]}}}
    fleet.hub.create(policy(HALVED), template("Renderer", "web", spec=spec))
    fleet.wait_in_members(WEB, "spec.size", 4)
    for member in fleet.members:
        operate(member, 4)

    gaps = dragoman.command("diff", f"--namespace={fleet.hub.namespace}").stdout
    (command,) = re.findall(r"dragoman (profile infer .*) > renderer.yaml", gaps)
    words = [DRAGOMAN, *shlex.split(command), author]
    # Karmada passes a new account's rights on to the members a moment later.
    both = "Learnt from 2 Renderer objects"
    eventually("both copies are read", lambda: both in run(*words).stderr, PATIENCE_SECONDS)
    inferred = run(*words)
    assert "2 of 2 cases pass" in inferred.stderr, inferred.stderr
    assert "The pods of 2 objects bear this count out" in inferred.stdout
    folder = tmp_path / "profiles"
    folder.mkdir()
    (folder / "renderer.yaml").write_text(inferred.stdout)
    # The probe that tells when Karmada asks is a Pool.
    (folder / "pool.yaml").symlink_to(ROOT / "tests/karmada/profiles/pool.yaml")
    profiles = f"--profiles={folder}"

    with serving(dragoman, tmp_path, profiles):
        check = f"--check-address=127.0.0.1:{dragoman.port}"
        registered = dragoman.command("register", "--apply", "--force", profiles, *dragoman.address, check)
        assert registered.returncode == 0, registered.stderr
        dragoman.wait_until_karmada_asks(True)
        fleet.hub.touch(WEB)

        fleet.wait_in_members(WEB, "spec.size", 2)
        assert fleet.hub.get(binding(WEB), "spec.replicaRequirements.resourceRequest") == {"cpu": "100m"}
        operate(fleet.member1, 2)
        operate(fleet.member2, 0)
        fleet.wait_for_health(WEB, member1="Healthy", member2="Unhealthy")
        operate(fleet.member2, 2)
        fleet.wait_for_health(WEB, member1="Healthy", member2="Healthy")
        fleet.hub.wait_for(WEB, "status.readyReplicas", 4)


@pytest.mark.usefixtures("unregistered")
def test_under_a_draft_an_unset_count_of_unknown_meaning_keeps_a_copy_in_each_member(fleet, dragoman, tmp_path):
    crd = json.loads(dragoman.hub.kubectl("get", "crd", "pools.test.example.org", "-o", "json").stdout)
    scale = {"specReplicasPath": ".spec.size", "statusReplicasPath": ".status.ready"}
    crd["spec"]["versions"][0]["subresources"]["scale"] = scale
    pod = {"containers": [container(resources={"requests": {"cpu": "100m"}})]}
    examples, folder = tmp_path / "examples.json", tmp_path / "profiles"
    examples.write_text(json.dumps([crd, pool("example", 2, pod) | {"status": {"ready": 2}}]))
    folder.mkdir()
    (folder / "pool.yaml").write_text(run(DRAGOMAN, "profile", "infer", examples).stdout)
    profiles, unsized = f"--profiles={folder}", pool("unsized", 1, pod)
    del unsized["spec"]["size"]

    with serving(dragoman, tmp_path, profiles):
        dragoman.hub.kubectl("apply", "-f", "-", stdin=run(DRAGOMAN, "register", profiles, *dragoman.address).stdout)
        dragoman.wait_until_karmada_asks(True)
        fleet.hub.create(policy(HALVED), pool("sized", 4, pod), unsized)

        fleet.wait_in_members("Pool/sized", "spec.size", 2)
        for member in fleet.members:
            member.wait_until_present("Pool/unsized")
            assert "size" not in member.get("Pool/unsized", "spec")


def of_two_parts(name):
    """A Report has no schema, so it can stand for a database with stores and a query layer."""
    spec = {
        "store": {"replicas": 3, "resources": {"requests": {"cpu": "200m"}}},
        "query": {"replicas": 2, "resources": {"requests": {"cpu": "100m"}}},
    }
    return template("Report", name, spec=spec)


def with_ready_stores(ready):
    """Its operator takes Ready away for any pod that is missing, and reports a generation only once that has rolled."""
    parts = {"store": {"replicas": 3, "readyReplicas": ready}, "query": {"replicas": 2, "readyReplicas": 2}}
    conditions = [{"type": "Ready", "status": str(ready == 3)}]
    return {"status": parts | {"observedGeneration": 1, "conditions": conditions}}


@pytest.mark.usefixtures("unregistered")
def test_under_a_draft_of_parts_an_object_stays_through_its_update_and_a_failed_one_moves(fleet, dragoman, tmp_path):
    crd = json.loads(dragoman.hub.kubectl("get", "crd", "reports.test.example.org", "-o", "json").stdout)
    examples, folder = tmp_path / "examples.json", tmp_path / "profiles"
    examples.write_text(json.dumps([crd, of_two_parts("example") | with_ready_stores(3)]))
    folder.mkdir()
    (folder / "report.yaml").write_text(run(DRAGOMAN, "profile", "infer", examples).stdout)
    (folder / "pool.yaml").symlink_to(ROOT / "tests/karmada/profiles/pool.yaml")
    profiles, targets = f"--profiles={folder}", ["Report/rolling", "Report/failing"]

    with serving(dragoman, tmp_path, profiles):
        dragoman.hub.kubectl("apply", "-f", "-", stdin=run(DRAGOMAN, "register", profiles, *dragoman.address).stdout)
        dragoman.wait_until_karmada_asks(True)
        fleet.hub.create(policy(MEMBER1_THEN_MEMBER2), of_two_parts("rolling"), of_two_parts("failing"))
        for target in targets:
            fleet.member1.wait_until_present(target)
            fleet.member1.merge(f"{target}/status", with_ready_stores(3))
            fleet.wait_for_health(target, member1="Healthy")
        placed = fleet.hub.get(binding("Report/rolling"), "spec")
        assert (placed["replicas"], placed["replicaRequirements"]["resourceRequest"]) == (5, {"cpu": "200m"})
        arm_application_failover(fleet, *targets)

        for target, ready in zip(targets, [2, 0], strict=True):
            fleet.hub.merge(target, {"spec": {"version": "2"}})
            fleet.member1.wait_for(target, "spec.version", "2")
            fleet.member1.merge(f"{target}/status", with_ready_stores(ready))
        fleet.member2.wait_until_present("Report/failing")
        fleet.member2.merge("Report/failing/status", with_ready_stores(3))

        fleet.member1.wait_until_gone("Report/failing")
        assert (fleet.member1.names("Report"), fleet.member2.names("Report")) == ({"rolling"}, {"failing"})


def test_a_draft_from_a_fleet_follows_a_custom_kind_once_that_may_be_listed(clusters, fleet, author):
    named = pool("web", 2)
    named["spec"]["report"] = "weekly"
    fleet.hub.create(policy(HALVED), named, template("Report", "weekly"))
    for member in fleet.members:
        member.wait_until_present("Pool/web")
        member.wait_until_present("Report/weekly")
    words = [DRAGOMAN, "profile", "infer", "--kind=pools", f"--namespace={fleet.hub.namespace}", author]

    eventually("the refusal is named", lambda: re.search("reports.* in member1", run(*words).stderr), PATIENCE_SECONDS)
    assert "kind: Report" not in run(*words).stdout

    clusters["member1"].kubectl("create", "clusterrole", "dragoman-reports", "--verb=list", "--resource=reports")
    bind(clusters["member1"], "reports", "--serviceaccount=default:author")
    reference = "- kind: Report\n    apiVersion: test.example.org/v1\n    path: spec.report\n"
    eventually("the reference is learnt", lambda: reference in run(*words).stdout, PATIENCE_SECONDS)


def test_the_manuals_recipe_shows_a_script_and_a_profile_to_agree_offline():
    (recipe,) = re.findall(r"```sh\n(script=.*?)```", (ROOT / "docs/lua.md").read_text(), re.DOTALL)
    tools = f'karmadactl() {{ {karmada("karmadactl")} "$@"; }}; dragoman() {{ {DRAGOMAN} "$@"; }}'

    said = run("bash", "-ec", f"cd {ROOT}; {tools}; {recipe}").stdout

    assert re.findall(r"^(\+?) +paused: true$", said, re.MULTILINE) == ["", "+"], said
    assert re.findall(r"^false$|unhealthy", said, re.MULTILINE) == ["false", "unhealthy"], said
