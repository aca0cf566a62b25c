"""What `explain` and `diff --members` say of each cause, under the shipped roles, in a push and a pull member."""

import base64
import contextlib
import json
import re
import time
from datetime import datetime

import pytest

from accounts import GROUPS, account, bind
from control_plane import CLUSTERS
from fleet import report_ready
from injector import injector
from installation import PROFILES
from objects import MERGE_PATCH, becomes
from servers import DRAGOMAN, ROOT, run
from templates import BOTH, DUPLICATED, HALVED, MEMBER1_THEN_MEMBER2, container, job, policy, pool, template, workload

pytestmark = pytest.mark.usefixtures("registered")
MEMBERS = ["member1", "member2"]


@pytest.fixture(scope="module")
def engineer(clusters):
    kubeconfig = account(clusters, "engineer", "explain", MEMBERS)
    bind(clusters["hub"], "cluster-proxy", "--serviceaccount=default:engineer", *GROUPS)
    return kubeconfig


@pytest.fixture(scope="module")
def auditor(clusters):
    kubeconfig = account(clusters, "auditor", "diff", MEMBERS)
    bind(clusters["hub"], "cluster-proxy", "--serviceaccount=default:auditor", *GROUPS)
    return kubeconfig


class Explain:
    def __init__(self, fleet, kubeconfig):
        self.flags = ["-n", fleet.hub.namespace, f"--kubeconfig={kubeconfig}"]

    def text(self, target, *flags, profiles=PROFILES):
        return run(DRAGOMAN, "explain", target, *self.flags, profiles, *flags).stdout

    def until(self, target, expected, unseen=0, profiles=PROFILES):
        """Waits until the problems are exactly these causes, in these members."""
        last = {}

        def causes():
            last.update(json.loads(self.text(target, "-o", "json", profiles=profiles)))
            found = {}
            for problem in last["problems"]:
                found[problem["cause"]] = sorted({*found.get(problem["cause"], []), *problem["members"]})
            return found, len(last["notSeen"])

        try:
            becomes(f"what is wrong with {target}", causes, (expected, unseen))
        finally:
            print(self.text(target, profiles=profiles))
        return last


@pytest.fixture
def explain(fleet, engineer):
    return Explain(fleet, engineer)


@pytest.fixture
def diff(fleet, auditor):
    def findings(*flags, profiles=PROFILES):
        where = ["-n", fleet.hub.namespace, f"--kubeconfig={auditor}"]
        return json.loads(run(DRAGOMAN, "diff", *where, profiles, "-o", "json", *flags, check=False).stdout)

    return findings


def said(explained, cause):
    return "\n".join(f"{one['summary']} → {one['remedy']}" for one in explained["problems"] if one["cause"] == cause)


def column(explained, key):
    return [member[key] for member in explained["members"]]


def serve(fleet, size=4, **terms):
    fleet.hub.create(policy(HALVED, **terms), pool("web", size))
    for member in fleet.members:
        report_ready(member, "Pool/web", size // 2)
    fleet.wait_for_health("Pool/web", member1="Healthy", member2="Healthy")


def test_sound_objects_have_a_policy_shares_interpreters_and_no_problem(fleet, explain):
    service = template("Service", "web", spec={"type": "NodePort", "ports": [{"port": 80}]})
    fleet.hub.create(policy(HALVED), workload("Deployment", "web", 4), workload("StatefulSet", "db", 2), service)
    fleet.hub.wait_for("Deployment/web", "status.availableReplicas", 4)

    web = explain.until("deploy/web", {})
    assert web["policy"] == f"PropagationPolicy {fleet.hub.namespace}/all"
    assert (column(web, "mode"), column(web, "share"), column(web, "present")) == (["Push", "Pull"], [2, 2], [2, 2])
    assert (web["interpreters"]["InterpretHealth"], web["interpreters"]["InterpretComponent"]) == ("Dragoman", None)
    assert web["differences"] == []
    explain.until("statefulsets.apps/db", {})
    for kept in column(explain.until("svc/web", {}), "kept"):
        assert {"path": "/spec/clusterIP", "reason": "the member allocated it"} in kept


def test_a_cluster_scoped_object_is_explained_whatever_the_namespace(fleet, explain):
    name, hub = fleet.hub.namespace, fleet.hub.cluster
    kind = {"apiVersion": "v1", "kind": "PersistentVolume"}
    volume = {"capacity": {"storage": "1Gi"}, "accessModes": ["ReadWriteOnce"], "hostPath": {"path": "/data"}}
    terms = {"resourceSelectors": [kind | {"name": name}], "placement": DUPLICATED}
    everywhere = template("PropagationPolicy", name, spec=terms) | {"kind": "ClusterPropagationPolicy"}
    manifests = json.dumps(everywhere) + json.dumps(kind | {"metadata": {"name": name}, "spec": volume})
    hub.kubectl("apply", "-f", "-", stdin=manifests)
    try:
        explained = explain.until(f"pv/{name}", {})
        assert (explained["policy"], column(explained, "seen")) == (f"ClusterPropagationPolicy {name}", [True, True])
    finally:
        hub.kubectl("delete", "--wait=false", "-f", "-", stdin=manifests)


def test_an_object_without_a_policy_or_a_fitting_member_says_so(fleet, explain):
    fleet.hub.create(pool("web", 2))
    explain.until("Pool/web", {"unbound": []})
    assert "there is no Pool" in run(DRAGOMAN, "explain", "pool/other", *explain.flags, check=False).stderr

    fleet.hub.create(policy({"clusterAffinity": {"clusterNames": ["nowhere"]}}))
    assert "cannot place it" in said(explain.until("pool/web", {"unscheduled": []}), "unscheduled")


def test_failover_comes_by_the_time_that_was_given_for_it(fleet, explain):
    application = {
        "decisionConditions": {"tolerationSeconds": 12},
        "purgeMode": "Gracefully",
        "gracePeriodSeconds": 600,
    }
    fleet.hub.create(policy(MEMBER1_THEN_MEMBER2, failover={"application": application}), pool("web", 2))
    report_ready(fleet.member1, "Pool/web", 1)

    (member,) = explain.until("pool/web", {"unhealthy": ["member1"], "eviction": ["member1"]})["members"]
    assert "status.?ready" in member["reason"]
    fleet.member2.wait_until_present("Pool/web")
    assert abs(time.time() - datetime.fromisoformat(member["failover"]["deadline"]).timestamp()) < 6

    moving = explain.until("pool/web", {"unhealthy": ["member2"], "eviction": MEMBERS})
    assert "because it stayed unhealthy" in column(moving, "failover")[0]["summary"]
    report_ready(fleet.member2, "Pool/web", 2)
    fleet.member1.wait_until_gone("Pool/web")
    assert "Evict from cluster member1 succeed." in [one["message"] for one in explain.until("pool/web", {})["events"]]


def test_a_member_lags_while_its_controller_does_and_all_lag_while_the_webhook_is_down(fleet, explain, dragoman):
    fleet.hub.create(policy(HALVED), template("Report", "daily", spec={"a": 1}))
    for member in fleet.members:
        member.wait_until_present("Report/daily")
        member.merge("Report/daily/status", {"status": {"observedGeneration": 1}})
    fleet.hub.merge("Report/daily", {"spec": {"a": 2}})
    fleet.wait_in_members("Report/daily", "spec.a", 2)
    assert "observed generation 1" in said(explain.until("report/daily", {"lagging": MEMBERS}), "lagging")
    fleet.member1.merge("Report/daily/status", {"status": {"observedGeneration": 2}})
    explain.until("report/daily", {"lagging": ["member2"]})

    fleet.hub.create(pool("web", 4))
    fleet.wait_in_members("Pool/web", "spec.size", 2)
    with dragoman.in_hub.program.stopped():
        fleet.hub.merge("Pool/web", {"spec": {"size": 6}})
        outage = re.compile(r"member1, member2: its Work still holds generation 1 .*connection refused")
        becomes("the report of the outage", lambda: bool(outage.search(explain.text("pool/web"))), True)


def test_a_suspended_dispatch_is_named_with_its_member(fleet, explain):
    serve(fleet)
    for name in MEMBERS:
        suspension = {"dispatchingOnClusters": {"clusterNames": [name]}}
        fleet.hub.merge("PropagationPolicy/all", {"spec": {"suspension": suspension}})
        explain.until("pool/web", {"suspended": [name]})


def test_an_override_of_the_count_is_named_with_its_policy(fleet, explain):
    overriders = {"plaintext": [{"path": "/spec/replicas", "operator": "replace", "value": 1}]}
    rules = [{"targetCluster": BOTH, "overriders": overriders}]
    fleet.hub.create(template("OverridePolicy", "small", spec={"overrideRules": rules}))
    fleet.hub.create(policy(HALVED), workload("Deployment", "web", 4))

    explained = explain.until("deploy/web", {"overridden": MEMBERS})
    assert re.search(r"from 2 to 1.*\(small\)", said(explained, "overridden"))


def test_an_edit_that_a_copy_cannot_take_is_named_with_its_field(fleet, explain):
    fleet.hub.create(policy(DUPLICATED), job("sweep"))
    fleet.wait_in_members("Job/sweep", "status.ready", 1)

    # The control plane would refuse this edit in the template itself.
    edit = {"path": "/spec/template/spec/containers/0/image", "operator": "replace", "value": "example.invalid/app:2"}
    rules = [{"targetCluster": BOTH, "overriders": {"plaintext": [edit]}}]
    fleet.hub.create(template("OverridePolicy", "newer", spec={"overrideRules": rules}))

    assert "/spec/template" in said(explain.until("job/sweep", {"notApplied": MEMBERS}), "notApplied")


def test_a_refused_work_gives_the_members_message(fleet, explain):
    for member in fleet.members:
        member.create(pool("web", 1))
    fleet.hub.create(policy(HALVED), pool("web", 4))

    # What an update would erase is not known of copies that Karmada has never written.
    assert "already exists" in said(explain.until("pool/web", {"refused": MEMBERS}, unseen=2), "refused")


def test_each_dependency_is_shown_where_it_has_arrived_and_with_why_not(fleet, explain):
    sources = [{"configMapRef": {"name": name}} for name in ("settings", "absent")]
    sources.append({"configMapRef": {"name": "extra", "optional": True}})
    web = workload("Deployment", "web", 2, {"containers": [container(envFrom=sources)]})
    unfollowed = policy(HALVED)
    unfollowed["spec"]["propagateDeps"] = False
    fleet.hub.create(unfollowed, template("ConfigMap", "settings"), web)
    assert "does not set propagateDeps" in said(explain.until("deploy/web", {"dependency": MEMBERS}), "dependency")

    fleet.hub.merge("PropagationPolicy/all", {"spec": {"propagateDeps": True}})
    fleet.wait_in_members("ConfigMap/settings", "metadata.name", "settings")
    fleet.member1.create(template("ConfigMap", "absent"))
    needed = {one["name"]: one for one in explain.until("deploy/web", {"dependency": ["member2"]})["dependencies"]}
    assert needed["ConfigMap/settings"]["arrived"] == MEMBERS
    assert needed["ConfigMap/absent"]["missing"] == {"member2": "it does not exist in the control plane"}
    assert needed["ConfigMap/extra"]["optional"]
    assert explain.until("cm/settings", {})["follows"] == ["web-deployment"]


def test_a_secrets_data_is_in_no_output_even_for_an_administrator(fleet):
    hub, value = fleet.hub, "correct-horse"
    secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "key"}, "stringData": {"key": value}}
    hub.cluster.kubectl("-n", hub.namespace, "apply", "-f", "-", stdin=json.dumps(secret))
    pod = {"containers": [container(envFrom=[{"secretRef": {"name": "key"}}])]}
    hub.create(policy(HALVED), workload("Deployment", "web", 2, pod))
    explain = Explain(fleet, hub.cluster.kubeconfig)
    becomes("the Secret's arrival", lambda: "Secret/key  in member1, member2" in explain.text("deploy/web"), True)

    for target in ("deploy/web", "secret/key"):
        for flags in ([], ["-o", "json"], ["-o", "yaml"]):
            text = explain.text(target, *flags)
            assert "member2" in text and value not in text and base64.b64encode(value.encode()).decode() not in text
    hub.cluster.kubectl("-n", hub.namespace, "delete", "secret", "key")


def test_what_an_update_would_erase_is_kept_by_the_annotation_that_is_given(
    fleet, explain, diff, clusters, certificates
):
    with injector(clusters["member1"], certificates), injector(clusters["member2"], certificates):
        pod = {"containers": [container(env=[{"name": "A", "value": "on"}])]}
        fleet.hub.create(
            policy(DUPLICATED), workload("Deployment", "web", 1, pod), workload("Deployment", "bare", 1, pod)
        )
        fleet.hub.wait_for("Deployment/web", "status.availableReplicas", 2)
        fleet.hub.wait_for("Deployment/bare", "status.availableReplicas", 2)
    containers = "spec.template.spec.containers"
    added = [f"{containers}[name=app].env[name=REGION]", f"{containers}[name=mesh]"]
    explained = explain.until("deploy/web", {"erased": MEMBERS})
    assert column(explained, "erased") == [added, added]
    annotation = re.search(r"dragoman/retain: '(.*)'", said(explained, "erased"))[1]

    assert diff()["harm"] == []
    harms = diff("--members", "--karmada-version=1.18")["harm"]
    assert [one["object"]["name"] for one in harms] == ["bare", "web"]
    assert harms[1]["detail"].startswith("in member1, member2;") and annotation in harms[1]["detail"]
    assert diff("--members", "--karmada-version=1.18", "--retain-unowned=true")["harm"] == []
    assert diff("--members", "--karmada-version=1.19")["harm"] == []

    fleet.hub.merge("Deployment/web", {"metadata": {"annotations": {"dragoman/retain": annotation}}})
    for name, count in (("web", 2), ("bare", 1)):
        fleet.hub.merge(f"Deployment/{name}", {"spec": {"replicas": 2}})
        fleet.wait_in_members(f"Deployment/{name}", "spec.replicas", 2)
        assert [len(member.get(f"Deployment/{name}", containers)) for member in fleet.members] == [count, count]
    assert [len(kept) for kept in column(explain.until("deploy/web", {}), "kept")] == [2, 2]


def test_a_recorded_verdict_that_differs_from_todays_leads_to_resync(fleet, explain, tmp_path):
    fleet.hub.create(policy(HALVED), pool("web", 4))
    for member in fleet.members:
        report_ready(member, "Pool/web", 1)
    profile = (ROOT / "tests/karmada/profiles/pool.yaml").read_text()
    (tmp_path / "pool.yaml").write_text(re.sub("healthy: .*", "healthy: status.?ready.orValue(0) > 0", profile))
    fleet.hub.wait_for("Pool/web", "status.ready", 2)

    explained = explain.until("pool/web", {"stale": [], "unhealthy": MEMBERS}, profiles=f"--profiles={tmp_path}")
    assert re.search(
        r"turns healthy: in member1.*in member2.*resync pool.test.example.org/web", said(explained, "stale")
    )


def test_diff_judges_health_by_what_only_the_member_has(fleet, diff, tmp_path):
    serve(fleet)
    fleet.member2.merge("Pool/web", {"metadata": {"labels": {"broken": "yes"}}})
    profile = (ROOT / "tests/karmada/profiles/pool.yaml").read_text()
    (tmp_path / "pool.yaml").write_text(re.sub("healthy: .*", "healthy: '!has(metadata.labels.broken)'", profile))

    def flips(*flags):
        changes = diff(*flags, profiles=f"--profiles={tmp_path}")["changes"]
        return [one["detail"].split(",")[0] for one in changes if one["summary"] == "it turns unhealthy"]

    assert (flips(), flips("--members")) == ([], ["in member2"])


@contextlib.contextmanager
def endpoint(hub, member, address):
    path = f"{CLUSTERS}/{member}"
    original = hub.api.json("GET", path)["spec"]["apiEndpoint"]
    hub.api.json("PATCH", path, {"spec": {"apiEndpoint": address}}, MERGE_PATCH)
    try:
        yield
    finally:
        hub.api.json("PATCH", path, {"spec": {"apiEndpoint": original}}, MERGE_PATCH)


def test_a_member_that_cannot_be_read_is_named_with_what_it_lacks(fleet, explain, diff, clusters):
    serve(fleet)
    hub = clusters["hub"]
    with endpoint(hub, "member2", None):
        assert "--cluster-api-endpoint" in explain.until("pool/web", {}, unseen=1)["notSeen"][0]
        assert [one["detail"] for one in diff("--members")["unread"]] == ["in member2"]
    assert "may not impersonate you" in Explain(fleet, hub.kubeconfig).text("pool/web")

    visitor = Explain(fleet, account(clusters, "visitor", "explain", ["member1"]))
    # The groups' right to the proxy would be the visitor's too.
    hub.kubectl("delete", "clusterrolebinding", "cluster-proxy-engineer", "cluster-proxy-auditor")
    try:
        becomes("the refusal of the proxy", lambda: visitor.text("pool/web").count("may not use Karmada's"), 2)
    finally:
        for name in ("engineer", "auditor", "visitor"):
            bind(hub, "cluster-proxy", f"--serviceaccount=default:{name}", *GROUPS)
    becomes("the refusal by member2", lambda: "the member forbids you" in visitor.text("pool/web"), True)
    explained = visitor.until("pool/web", {}, unseen=1)
    assert (column(explained, "seen"), column(explained, "erased")) == ([True, False], [[], None])
