"""The chart's hooks under real Helm."""

import base64
import json
import threading

import host
import servers
from hub import PROFILES, registered, under_roles
from servers import CHART, Endpoint, eventually, free_ports, run


def test_the_chart_registers_only_what_its_pods_offer_from_install_to_uninstall(karmada, cluster, tmp_path):
    config = json.loads(under_roles(karmada, "dragoman-register", "dragoman-unregister").read_text())
    trust = {"certificate-authority-data": base64.b64encode(karmada.api.ca.read_bytes()).decode()}
    config["clusters"][0]["cluster"] = {"server": config["clusters"][0]["cluster"]["server"]} | trust
    cluster.kubectl("create", "namespace", "hooks")
    cluster.kubectl(
        "-n", "hooks", "create", "secret", "generic", "karmada", f"--from-literal=kubeconfig={json.dumps(config)}"
    )

    def helm(*words):
        earlier = len(kubelet.jobs)
        cluster.helm("-n", "hooks", *words)
        return [name.removeprefix("dragoman-") for name, _ in kubelet.jobs[earlier:]]

    def offers_renderer():
        words = ["curl", "--noproxy", "*", "-sk", f"https://127.0.0.1:{kubelet.port}/kinds"]
        answer = run(*words, check=False).stdout
        return "Renderer" in answer if answer else None

    def watch():
        watcher = servers.Cluster(
            Endpoint(karmada.api.port, karmada.api.ca, karmada.api.token), karmada.kubeconfig, None
        )
        while not stopped.wait(0.05):
            # It was registered both before and after the pod was asked, and so in between.
            states.add(("Renderer" in registered(watcher), offers_renderer(), "Renderer" in registered(watcher)))

    states, stopped = set(), threading.Event()
    with host.kubelet(cluster.api, "hooks", tmp_path, free_ports(1)[0]) as kubelet:
        threading.Thread(target=watch, daemon=True).start()
        assert helm("install", "dragoman", CHART, "--set=registration.kubeconfigSecret=karmada") == ["register"]
        assert "Deployment" in registered(karmada) and "Renderer" not in registered(karmada)
        profile = f"--set-file=profiles.renderer={PROFILES}/renderer.yaml"
        assert helm("upgrade", "dragoman", CHART, "--reuse-values", profile) == ["withdraw", "register"]
        assert "Renderer" in registered(karmada)
        assert helm("rollback", "dragoman") == ["withdraw", "register"]
        assert "Deployment" in registered(karmada) and "Renderer" not in registered(karmada)
        eventually("the old pod has gone", lambda: offers_renderer() is False)
        assert helm("uninstall", "dragoman") == ["unregister"] and registered(karmada) == {}
        stopped.set()
    assert (True, True, True) in states and not states & {(True, False, True), (True, None, True)}
