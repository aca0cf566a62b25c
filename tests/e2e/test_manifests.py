import base64
import json
import re
import shlex

import pytest
import yaml

import servers
from servers import CHART, DRAGOMAN, ROOT, run

PROFILE = (ROOT / "examples/profiles/renderer.yaml").read_text()
EVERYTHING = {
    "replicaCount": 3,
    "image": {"registry": "registry.example.org", "tag": "1", "pullSecrets": ["pull"]},
    "tls": {"extraNames": ["dragoman.example.org"], "extraIPs": ["192.0.2.1"]},
    "profiles": {"renderer": yaml.safe_load(PROFILE), "other.yml": PROFILE.replace("Renderer", "Encoder")},
    "apiVersions": {"A.example.org": "v1", "B.example.org": "v2"},
    "counts": "per-copy",
    "emptyWorkloadPropagation": True,
    "retainUnowned": True,
    "logRevisions": True,
    "extraArgs": ["--max-connections=64"],
    "podDisruptionBudget": {"minAvailable": "50%"},
    "nodeSelector": {"pool": "system"},
    "tolerations": [{"key": "system", "operator": "Exists"}],
    "affinity": {"nodeAffinity": {}},
    "priorityClassName": "system-cluster-critical",
    "podLabels": {"team": "platform"},
    "podAnnotations": {"note": "a: b"},
    "loadBalancer": {"enabled": True, "annotations": {"a": "true"}, "sourceRanges": ["192.0.2.0/24"]},
    "networkPolicy": {"enabled": True, "webhookFrom": [{"podSelector": {}}]},
    "serviceMonitor": {"enabled": True, "labels": {"release": "prometheus"}},
    "prometheusRule": {"enabled": True},
    "grafanaDashboard": {"enabled": True},
}
VARIANTS = {
    "defaults": {},
    "everything": EVERYTHING,
    "hooks": EVERYTHING | {"registration": {"kubeconfigSecret": "karmada", "kinds": ["Job"], "force": True}},
    "cert-manager": {"certManager": {"enabled": True}},
    "own-issuer": {"certManager": {"enabled": True, "issuerRef": {"name": "corp", "kind": "ClusterIssuer"}}},
    "own-secret": {"tls": {"existingSecret": "mine"}, "podDisruptionBudget": {"enabled": False}},
}


def template(values, release="dragoman", check=True):
    words = ["template", release, CHART, "--namespace=dragoman-system", "--values=-"]
    return run("helm", *words, stdin=json.dumps(values), check=check)


def objects(rendered):
    return [found for found in yaml.safe_load_all(rendered.stdout) if found]


def only(kind, found):
    (one,) = [candidate for candidate in found if candidate["kind"] == kind]
    return one


def pods(found):
    return {one["metadata"]["name"]: one["spec"]["template"] for one in found if one["kind"] in ("Deployment", "Job")}


def assert_accepted(cluster, found):
    built_in = [
        one for one in found if one["apiVersion"].split("/")[0] not in ("cert-manager.io", "monitoring.coreos.com")
    ]
    # Pod security is enforced only on pods, so send the template as one too.
    for number, pod in enumerate(pods(found).values()):
        built_in.append({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": f"p{number}"}, "spec": pod["spec"]})
    flags = ["-n", "dragoman-system", "--dry-run=server", "--validate=strict", "--warnings-as-errors"]
    cluster.kubectl("apply", *flags, "-f", "-", stdin=yaml.safe_dump_all(built_in))


@pytest.fixture(scope="module", autouse=True)
def restricted_namespace(cluster):
    cluster.kubectl("apply", "-f", ROOT / "manifests/kustomize/namespace.yaml")


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_api_server_accepts_what_the_chart_renders(cluster, variant):
    assert_accepted(cluster, objects(template(VARIANTS[variant])))


def test_the_longest_release_name_still_gives_valid_names(cluster):
    assert_accepted(cluster, objects(template(VARIANTS["hooks"], release="a" * 53)))


def test_only_the_hooks_mount_the_kubeconfig_and_nothing_of_the_servers_selects_them():
    found = objects(template(VARIANTS["hooks"]))
    selector = only("Deployment", found)["spec"]["selector"]["matchLabels"]
    for name, pod in pods(found).items():
        secrets = [volume["secret"]["secretName"] for volume in pod["spec"]["volumes"] if "secret" in volume]
        is_server = name == "dragoman"
        assert ("karmada" in secrets, selector.items() <= pod["metadata"]["labels"].items()) == (
            not is_server,
            is_server,
        )
    callers = only("NetworkPolicy", found)["spec"]["ingress"][0]["from"]
    assert {"podSelector": {"matchLabels": pods(found)["dragoman-register"]["metadata"]["labels"]}} in callers
    assert list(pods(objects(template(EVERYTHING)))) == ["dragoman"]


def hook_containers(values):
    found = pods(objects(template(values)))
    return {name[len("dragoman-") :]: pod["spec"]["containers"][0] for name, pod in found.items() if name != "dragoman"}


@pytest.mark.parametrize(
    ("settings", "forced"),
    [
        ({}, []),
        ({"force": True}, ["register", "withdraw"]),
        ({"extraArgs": ["--force"]}, ["register", "withdraw"]),
        ({"force": True, "extraArgs": ["--force"]}, ["register", "withdraw"]),
        ({"forceUnregister": True}, ["unregister"]),
    ],
)
def test_a_rollback_is_always_forced_and_the_other_hooks_when_asked(settings, forced):
    hooks = hook_containers({"registration": {"kubeconfigSecret": "karmada"} | settings})
    found = [step for step, container in hooks.items() for word in container["args"] if word == "--force"]
    assert sorted(found) == sorted([*forced, "rollback", "rolled-back"])


def test_the_hooks_judge_by_the_servers_settings_wherever_those_are_given():
    deciding = ["--counts", "sum", "--api-versions=A.example.org=v3", "--enable-empty-workload-propagation"]
    deciding += ["--retain-unowned", "false", "--profiles", "/opt/profiles"]
    own = ["--counts", "per-copy", "--skip-kinds", "Job"]
    values = EVERYTHING | {
        "extraArgs": ["--log-level", "warn", *deciding, "--max-connections", "64"],
        "registration": {"kubeconfigSecret": "karmada", "karmadaVersion": "1.20", "extraArgs": own},
    }
    server = only("Deployment", objects(template(values)))["spec"]["template"]["spec"]["containers"][0]
    hooks = hook_containers(values)
    assert all({"name": "DRAGOMAN_KARMADA_VERSION", "value": "1.20"} in hook["env"] for hook in hooks.values())
    for step in ("withdraw", "register", "rollback", "rolled-back"):
        assert hooks[step]["args"][4 : 6 + len(deciding)] == [*deciding, "--skip-kinds", "Job"]
        assert all(variable in hooks[step]["env"] for variable in server["env"] if "BIND" not in variable["name"])


def test_the_chart_knows_every_flag_that_the_server_shares_with_register():
    def flags(command):
        return set(re.findall(r"^ +(--[a-z-]+)", run(DRAGOMAN, command, "--help").stdout, re.MULTILINE))

    values = {"extraArgs": sorted(flags("serve")), "registration": {"kubeconfigSecret": "karmada"}}
    assert flags("serve") & set(hook_containers(values)["withdraw"]["args"]) == flags("serve") & flags("register")


def test_a_render_that_makes_a_new_ca_each_time_says_so_and_no_other_does(cluster):
    first, second = template({}), template({})
    assert first.stdout != second.stdout and "# WARNING: This render cannot see the cluster" in first.stdout
    (authority,) = [one for one in objects(first) if one["metadata"]["name"] == "dragoman-chart-ca"]
    assert "set certManager.enabled or tls.existingSecret" in authority["metadata"]["annotations"]["dragoman/warning"]
    installed = cluster.helm("install", "dragoman", CHART, "-n", "not-made-yet", "--dry-run=server")
    assert "dragoman-chart-ca" in installed.stdout and "new CA" not in installed.stdout
    for variant in ("cert-manager", "own-secret"):
        first, second = template(VARIANTS[variant]), template(VARIANTS[variant])
        assert first.stdout == second.stdout and "new CA" not in first.stdout


def test_the_kustomization_is_accepted_and_runs_what_the_chart_does(cluster):
    kustomized, charted = objects(run("kubectl", "kustomize", ROOT / "manifests/kustomize")), objects(template({}))
    assert_accepted(cluster, kustomized)
    for kind in ("Deployment", "Service", "PodDisruptionBudget"):
        assert only(kind, kustomized)["spec"] == only(kind, charted)["spec"]


@pytest.mark.parametrize(
    ("budget", "expected"),
    [
        ({}, {"maxUnavailable": 1}),
        ({"minAvailable": 1}, {"minAvailable": 1}),
        ({"minAvailable": 0}, {"minAvailable": 0}),
        ({"maxUnavailable": "1%"}, {"maxUnavailable": "1%"}),
    ],
)
def test_a_budget_has_exactly_one_limit(budget, expected):
    spec = only("PodDisruptionBudget", objects(template({"podDisruptionBudget": budget})))["spec"]
    assert {key: spec[key] for key in ("minAvailable", "maxUnavailable") if key in spec} == expected


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"podDisruptionBudget": {"minAvailable": 0, "maxUnavailable": 1}}, "exclude each other"),
        ({"podDisruptionBudget": {"minAvailable": 2}}, "block every drain"),
        ({"podDisruptionBudget": {"minAvailable": "51%"}}, "block every drain"),
        ({"podDisruptionBudget": {"maxUnavailable": 0}}, "block every drain"),
        ({"podDisruptionBudget": {"maxUnavailable": "0%"}}, "block every drain"),
        ({"tls": {"existingSecret": "mine"}, "certManager": {"enabled": True}}, "exclude each other"),
        ({"registration": {"karmadaVersion": 1.2}}, "karmadaVersion"),
        ({"replicas": 3}, "replicas"),
    ],
)
def test_bad_values_fail_the_render_with_their_cause(values, message):
    rendered = template(values, check=False)
    assert rendered.returncode != 0 and message in rendered.stderr


def test_the_charts_certificate_is_kept_over_upgrades_and_its_ca_over_new_names(cluster):
    def secret_after(*flags):
        cluster.helm("upgrade", "--install", "kept", CHART, "-n", "kept", "--create-namespace", *flags)
        return cluster.api.json("GET", "/api/v1/namespaces/kept/secrets/kept-dragoman-tls")["data"]

    first = secret_after()
    assert secret_after("--set=replicaCount=3") == first
    renamed = secret_after("--set=tls.extraNames={dragoman.example.org}")
    assert renamed["ca.crt"] == first["ca.crt"] and renamed["tls.crt"] != first["tls.crt"]


def test_the_server_runs_on_what_the_chart_gives_it_and_the_notes_register_it(cluster, tmp_path, monkeypatch):
    values = EVERYTHING | {"tls": {"extraIPs": ["127.0.0.1"]}, "serviceMonitor": {}, "prometheusRule": {}}
    (tmp_path / "values.json").write_text(json.dumps(values))
    notes = cluster.helm(
        "install", "dragoman", CHART, "-n", "real", "--create-namespace", "-f", tmp_path / "values.json"
    )

    def local(text):
        return text.replace("/etc/dragoman", str(tmp_path))

    for folder, source, decode in [("tls", "secrets", base64.b64decode), ("profiles", "configmaps", str.encode)]:
        (tmp_path / folder).mkdir()
        for name, content in cluster.api.json("GET", f"/api/v1/namespaces/real/{source}/dragoman-{folder}")[
            "data"
        ].items():
            (tmp_path / folder / name).write_bytes(decode(content))
    deployment = cluster.api.json("GET", "/apis/apps/v1/namespaces/real/deployments/dragoman")
    (container,) = deployment["spec"]["template"]["spec"]["containers"]
    for variable in container["env"]:
        monkeypatch.setenv(variable["name"], local(variable["value"]))

    flags = [flag for flag in container["args"][1:] if not flag.startswith("--cert-dir")]
    with servers.webhook(tmp_path, tmp_path / "tls", *flags) as webhook:
        for kind in ("Renderer", "Encoder"):
            target = {"apiVersion": "media.example.org/v1", "kind": kind, "spec": {"size": 7}}
            assert webhook.ask("InterpretReplica", target)["replicas"] == 7
            assert webhook.patch("ReviseReplica", target, replicas=0)[0]["value"] == 0
        copies = [{"clusterName": name, "status": {"specReplicas": 7, "size": 7}} for name in "ab"]
        assert webhook.patch("AggregateStatus", target, aggregatedStatus=copies)[0]["value"]["size"] == 7

    command = notes.stdout.split(" -- dragoman ")[1].split(" | ")[0]
    (registered,) = yaml.safe_load(run(DRAGOMAN, *shlex.split(local(command))).stdout)["webhooks"]
    assert registered["clientConfig"]["url"] == "https://127.0.0.1/interpret"
    assert ["Renderer"] in [rule["kinds"] for rule in registered["rules"]]
