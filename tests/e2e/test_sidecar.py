"""The sidecar's patch, on Karmada's own Deployments where KARMADA_SRC names a checkout, and always on a stand-in."""

import json
import os
import re
import tomllib
from pathlib import Path

import pytest
import yaml

import hub
import servers
from servers import DRAGOMAN, ROOT, Endpoint, eventually, free_ports, run

PATCH, REMOVE = ROOT / "manifests/sidecar/patch.yaml", ROOT / "manifests/sidecar/remove.yaml"
(SIDECAR,) = yaml.safe_load(PATCH.read_text())["spec"]["template"]["spec"]["initContainers"]
SETTINGS = {variable["name"]: variable["value"] for variable in SIDECAR["env"]}
STAND_IN = """
apiVersion: apps/v1
kind: Deployment
metadata: {name: stand-in}
spec:
  selector: {matchLabels: {app: stand-in}}
  template:
    metadata: {labels: {app: stand-in}}
    spec:
      initContainers: [{name: wait, image: example.invalid/wait}]
      containers: [{name: main, image: example.invalid/main, ports: [{name: metrics, containerPort: 8080}]}]
      volumes: [{name: config, secret: {secretName: config}}]
"""


def karmada_source():
    if not os.environ.get("KARMADA_SRC"):
        pytest.skip("KARMADA_SRC names no checkout of Karmada")
    return Path(os.environ["KARMADA_SRC"])


def from_manifest(path):
    text = (karmada_source() / path).read_text().replace("{{image_pull_policy}}", "IfNotPresent")
    return yaml.safe_load(re.sub(r"\{\{\w+\}\}", "filled-in", text))


def from_chart(mode, name):
    # The chart's dependency would have to be downloaded, and gives only the names of the images.
    def render(folder):
        chart = folder / "chart"
        run("cp", "-r", "--no-preserve=mode", karmada_source() / "charts/karmada", chart)
        header = yaml.safe_load((chart / "Chart.yaml").read_text())
        (chart / "Chart.yaml").write_text(json.dumps(header | {"dependencies": []}))
        images = {"image": "example.invalid/karmada", "pullSecrets": ""}
        defined = [f'{{{{- define "common.images.{key}" -}}}}{value}{{{{- end -}}}}' for key, value in images.items()]
        defined.append('{{- define "common.tplvalues.render" -}}{{ toYaml .value }}{{- end -}}')
        (chart / "templates/_common.tpl").write_text("\n".join(defined))
        only = f"--show-only=templates/{name}.yaml"
        rendered = run("helm", "template", "karmada", chart, f"--set=installMode={mode}", only).stdout
        return next(one for one in yaml.safe_load_all(rendered) if one and one["kind"] == "Deployment")

    return render


DEPLOYMENTS = {
    "stand-in": lambda _: yaml.safe_load(STAND_IN),
    "controller-manager": lambda _: from_manifest("artifacts/deploy/karmada-controller-manager.yaml"),
    "agent": lambda _: from_manifest("artifacts/agent/karmada-agent.yaml"),
    "controller-manager-of-the-chart": from_chart("host", "karmada-controller-manager"),
    "agent-of-the-chart": from_chart("agent", "karmada-agent"),
}


def port_of(setting):
    return SETTINGS[setting].rpartition(":")[2]


@pytest.mark.parametrize("source", DEPLOYMENTS)
def test_the_patch_adds_a_sidecar_that_clashes_with_nothing_and_can_be_taken_out_again(cluster, tmp_path, source):
    deployment, namespace = DEPLOYMENTS[source](tmp_path), f"sidecar-{source}"
    deployment["metadata"]["namespace"] = namespace
    cluster.kubectl("create", "namespace", namespace)
    strictly = ["--namespace", namespace, "--warnings-as-errors", "--output=json"]
    created = cluster.kubectl("create", *strictly, "-f", "-", stdin=json.dumps(deployment))
    before = json.loads(created.stdout)["spec"]["template"]["spec"]

    def patched(file):
        done = cluster.kubectl("patch", "deployment", deployment["metadata"]["name"], *strictly, "--patch-file", file)
        return json.loads(done.stdout)["spec"]["template"]["spec"]

    pod = patched(PATCH)
    (sidecar,) = [container for container in pod["initContainers"] if container["name"] == "dragoman"]
    assert sidecar["restartPolicy"] == "Always" and sidecar["startupProbe"]["httpGet"]["path"] == "/readyz"
    assert pod["containers"] == before["containers"]
    assert len(pod["volumes"]) == len(before["volumes"]) + len(SIDECAR["volumeMounts"])
    ours = {port_of("DRAGOMAN_SECURE_PORT"), port_of("DRAGOMAN_METRICS_BIND_ADDRESS")}
    theirs = set(re.findall(r"\d+", json.dumps(before)))
    assert "8080" in theirs and not ours & theirs
    assert patched(PATCH) == pod
    assert patched(REMOVE) == before


def test_the_sidecar_is_this_release_and_is_probed_where_it_listens():
    version = tomllib.loads((ROOT / "Cargo.toml").read_text())["package"]["version"]
    assert SIDECAR["image"] == f"dragoman:{version}"
    probed = {str(SIDECAR[probe]["httpGet"]["port"]) for probe in ("startupProbe", "livenessProbe")}
    assert probed == {port_of("DRAGOMAN_METRICS_BIND_ADDRESS")}


def test_the_sidecars_command_serves_without_profiles_and_is_registered_at_loopback(karmada, tmp_path):
    for mount in SIDECAR["volumeMounts"]:
        Path(f"{tmp_path}{mount['mountPath']}").mkdir(parents=True)
    certificates = tmp_path / "etc/dragoman/tls"
    run(DRAGOMAN, "certs", "--cert-dir", certificates)
    secure, plain = free_ports(2)
    settings = SETTINGS | {"DRAGOMAN_SECURE_PORT": secure, "DRAGOMAN_METRICS_BIND_ADDRESS": f"127.0.0.1:{plain}"}
    words = ["env", *(f"{name}={value}" for name, value in settings.items()), DRAGOMAN, *SIDECAR["args"]]

    with servers.process(tmp_path / "log", *(word.replace("=/etc/", f"={tmp_path}/etc/") for word in words)):
        for probe in ("startupProbe", "livenessProbe"):
            path = SIDECAR[probe]["httpGet"]["path"]
            eventually(f"its {probe} passes", lambda path=path: Endpoint(plain).request("GET", path)[0] == 200)
        url = f"https://{SETTINGS['DRAGOMAN_BIND_ADDRESS']}:{port_of('DRAGOMAN_SECURE_PORT')}/interpret"
        assert url in (ROOT / "docs/sidecar.md").read_text()
        address = [f"--url={url}", f"--ca-file={certificates}/ca.crt", f"--check-address=127.0.0.1:{secure}"]
        run(DRAGOMAN, "register", "--apply", f"--kubeconfig={karmada.kubeconfig}", *address, "--kinds=Service")

    assert karmada.api.json("GET", f"{hub.REGISTRATIONS}/dragoman")["webhooks"][0]["clientConfig"]["url"] == url
