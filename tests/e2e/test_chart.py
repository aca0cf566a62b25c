"""The chart's hooks under real Helm."""

import base64
import contextlib
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml

import hub
import servers
from hub import PROFILES, RENDERER, registered
from servers import CHART, DRAGOMAN, Endpoint, eventually, run

HOOKS = "--set=registration.kubeconfigSecret=karmada-kubeconfig"
PROFILE = f"--set-file=profiles.renderer={PROFILES}/renderer.yaml"
FORCE, NO_FORCE = "--set=registration.force=true", "--set=registration.force=false"


@pytest.fixture(scope="module")
def installed_certificates(tmp_path_factory):
    """Like those of Karmada's installers: RSA keys in PKCS #1, a wildcard name, and a client in system:masters."""
    home = tmp_path_factory.mktemp("installer")
    for name in ("ca", "karmada"):
        run("openssl", "genrsa", "-traditional", "-out", home / f"{name}.key", 3072)
    request = ["openssl", "req", "-x509", "-new"]
    run(*request, "-key", home / "ca.key", "-subj", "/CN=ca", "-out", home / "ca.crt")
    request += ["-key", home / "karmada.key", "-CA", home / "ca.crt", "-CAkey", home / "ca.key"]
    request += ["-addext", "subjectAltName=DNS:*.karmada-system.svc.cluster.local,DNS:*.karmada-system.svc"]
    request += ["-addext", "basicConstraints=CA:FALSE", "-addext", "extendedKeyUsage=serverAuth,clientAuth"]
    run(*request, "-subj", "/O=system:masters/CN=system:admin", "-out", home / "karmada.crt")
    return home


@pytest.fixture(scope="module")
def karmada(installed_certificates, certificates):
    home = installed_certificates
    flags = [f"--client-ca-file={home}/ca.crt", f"--tls-sni-cert-key={home}/karmada.crt,{home}/karmada.key"]
    with hub.running(home, certificates, *flags) as running:
        yield running


class Release:
    def __init__(self, cluster, karmada, kubelet):
        self.cluster, self.karmada, self.kubelet = cluster, karmada, kubelet

    def helm(self, verb, *words, check=True):
        chart = [CHART] if verb in ("install", "upgrade") else []
        where = ["--kubeconfig", self.cluster.kubeconfig, "-n", self.kubelet.namespace]
        return run("helm", *where, verb, "dragoman", *chart, *words, check=check)

    def hooks(self, *words, succeeds=True):
        """The Jobs that a Helm command runs."""
        earlier = len(self.kubelet.jobs)
        done = self.helm(*words, check=False)
        assert (done.returncode == 0) == succeeds, (done.stderr, self.kubelet.jobs[earlier:])
        return [name.removeprefix("dragoman-") for name, _ in self.kubelet.jobs[earlier:]]

    def take_way_out(self, sentence):
        """Runs the commands that the last Job gives after this sentence."""
        text = self.kubelet.variables[self.kubelet.jobs[-1][0]]["DRAGOMAN_WAY_OUT"]
        lines = text[text.index(sentence) :].splitlines()[1:]
        commands = lines[: next((at for at, line in enumerate(lines) if not line.startswith(" ")), None)]
        variables = [f"KUBECONFIG={self.cluster.kubeconfig}", f"KARMADA_KUBECONFIG={self.karmada.kubeconfig}"]
        variables += [f"CHART={CHART}", f"DRAGOMAN={DRAGOMAN}"]
        run("env", *variables, "sh", "-ec", "\n".join(['dragoman() { "$DRAGOMAN" "$@"; }', *commands]))

    def deployed_values(self):
        history = json.loads(self.helm("history", "-o", "json").stdout)
        (revision,) = [one["revision"] for one in history if one["status"] == "deployed"]
        words = ["get", "values", "dragoman", f"--revision={revision}", "-o", "json"]
        return json.loads(self.cluster.helm("-n", self.kubelet.namespace, *words).stdout)

    def objects(self, kinds):
        return self.cluster.kubectl("-n", self.kubelet.namespace, "get", kinds, "-o", "name").stdout.split()


@pytest.fixture
def release(cluster, karmada, kubelet):
    return Release(cluster, karmada, kubelet)


def kinds(*names):
    return f"--set=registration.kinds={{{','.join(names)}}}"


@contextlib.contextmanager
def unreadable_renderer(karmada):
    """Registering its kind is harm meanwhile."""
    karmada.api.json("PATCH", RENDERER, [{"op": "replace", "path": "/spec/size", "value": "many"}])
    try:
        yield
    finally:
        karmada.api.json("PATCH", RENDERER, [{"op": "replace", "path": "/spec/size", "value": 4}])


def test_the_chart_registers_only_what_its_pods_offer_from_install_to_uninstall(karmada, release):
    def offers_renderer():
        words = ["curl", "--noproxy", "*", "-sk", f"https://127.0.0.1:{release.kubelet.port}/kinds"]
        answer = run(*words, check=False).stdout
        return "Renderer" in answer if answer else None

    def watch():
        api = Endpoint(karmada.api.port, karmada.api.ca, karmada.api.token)
        watcher = servers.Cluster(api, karmada.kubeconfig, None)
        while not stopped.wait(0.05):
            # It was registered both before and after the pod was asked, and so in between.
            states.add(("Renderer" in registered(watcher), offers_renderer(), "Renderer" in registered(watcher)))

    states, stopped = set(), threading.Event()
    with ThreadPoolExecutor() as threads:
        watching = threads.submit(watch)
        try:
            assert release.hooks("install", HOOKS) == ["register"]
            assert "Deployment" in registered(karmada) and "Renderer" not in registered(karmada)
            assert release.hooks("upgrade", "--reuse-values", PROFILE, FORCE) == ["withdraw", "register"]
            eventually("the watcher has seen it", lambda: (True, True, True) in states or watching.done())
            assert release.hooks("rollback") == ["rollback", "rolled-back"]
            assert "Deployment" in registered(karmada) and "Renderer" not in registered(karmada)
            eventually("the old pod has gone", lambda: offers_renderer() is False)
            assert release.hooks("uninstall") == ["unregister"] and registered(karmada) == {}
        finally:
            stopped.set()
        watching.result()
    assert (True, True, True) in states and not states & {(True, False, True), (True, None, True)}


def test_a_refused_registration_gives_the_way_on_and_a_rollback_is_never_refused(karmada, release):
    with unreadable_renderer(karmada):
        assert release.hooks("install", HOOKS, PROFILE, kinds("Renderer"), succeeds=False) == ["register"]
        assert registered(karmada) == {}
        release.take_way_out("To force it")
        assert list(registered(karmada)) == ["Renderer"]
    release.hooks("upgrade", "--reuse-values", NO_FORCE)
    assert "registration.force is set" in release.helm("upgrade", "--reuse-values", kinds("Job"), FORCE).stdout
    with unreadable_renderer(karmada):
        assert release.hooks("rollback") == ["rollback", "rolled-back"]
    assert list(registered(karmada)) == ["Renderer"] and not release.deployed_values()["registration"]["force"]


def test_an_upgrade_that_does_harm_is_refused_before_a_pod_changes_and_says_how_to_go_on(karmada, release):
    release.hooks("install", HOOKS, PROFILE, kinds("Renderer"), FORCE)
    withdrawing = ["upgrade", HOOKS, kinds("Job")]
    assert release.hooks(*withdrawing, succeeds=False) == ["withdraw"]
    assert list(registered(karmada)) == ["Renderer"] and len(release.kubelet.logs) == 1
    _, refusal = release.kubelet.jobs[-1]
    assert "fleet/film" in refusal and release.kubelet.variables["dragoman-withdraw"]["DRAGOMAN_WAY_OUT"] in refusal
    release.take_way_out("To force it")
    assert list(registered(karmada)) == ["Job"]


def test_a_refused_uninstall_gives_the_way_to_leave(karmada, release):
    release.hooks("install", HOOKS, PROFILE, kinds("Renderer"), FORCE, "--set=registration.karmadaVersion=1.19")
    assert release.hooks("uninstall", succeeds=False) == ["unregister"] and "Renderer" in registered(karmada)
    release.take_way_out("To leave")
    assert registered(karmada) == {} and release.objects("deployments,jobs,secrets") == ["secret/karmada-kubeconfig"]


def test_a_refused_uninstall_gives_the_way_to_stay_each_time_and_can_then_be_forced(karmada, release):
    release.hooks("install", HOOKS, PROFILE, kinds("Renderer"), FORCE)
    values = release.deployed_values()
    for _ in range(2):
        assert release.hooks("uninstall", succeeds=False) == ["unregister"]
        assert "has no deployed releases" in release.helm("upgrade", "--reuse-values", check=False).stderr
        release.take_way_out("To stay")
        assert release.deployed_values() == values and "Renderer" in registered(karmada)
    assert len(release.kubelet.logs) == 1, "the pods were replaced"
    release.hooks("upgrade", "--reuse-values", "--set=registration.forceUnregister=true")
    assert release.hooks("uninstall") == ["unregister"] and registered(karmada) == {}


def test_staying_does_not_put_a_failed_upgrade_in_force(release):
    release.hooks("install", HOOKS, PROFILE, kinds("Renderer"), FORCE)
    values = release.deployed_values()
    assert release.hooks("upgrade", "--reuse-values", "--set=profiles.renderer=typo", succeeds=False) == ["withdraw"]
    assert release.hooks("uninstall", succeeds=False) == ["unregister"]
    release.take_way_out("To stay")
    assert release.deployed_values() == values
    assert release.hooks("upgrade", "--reuse-values") == ["withdraw", "register"]


def test_an_atomic_upgrade_that_fails_is_rolled_back_without_a_new_pod(karmada, release):
    release.hooks("install", HOOKS, kinds("Job"))
    failing = ["upgrade", "--atomic", "--reuse-values", "--set=profiles.renderer=typo"]
    assert release.hooks(*failing, succeeds=False) == ["withdraw", "rollback", "rolled-back"]
    assert "profiles" not in release.deployed_values() and list(registered(karmada)) == ["Job"]
    assert len(release.kubelet.logs) == 1, "the pods were replaced"


def test_an_upgrade_that_would_orphan_the_registration_is_refused_unless_it_is_meant(cluster, karmada, release):
    def refusal(*flags):
        done = release.helm("upgrade", *flags, check=False)
        assert done.returncode == 1 and "registration.allowOrphan=true" in done.stderr, done
        return done.stderr

    assert release.hooks("install", HOOKS, kinds("Job")) == ["register"]
    assert "changes from dragoman to other" in refusal("--reuse-values", "--set=registration.name=other")
    assert "registration.kubeconfigSecret is not set" in refusal("--set=replicaCount=3")
    # As the chart 0.2.0 left it.
    cluster.kubectl("-n", release.kubelet.namespace, "annotate", "service/dragoman-pods", "dragoman/registration-")
    assert "registration.kubeconfigSecret is not set" in refusal(
        "--reuse-values", "--set=registration.kubeconfigSecret="
    )
    assert release.hooks("upgrade", "--set=registration.allowOrphan=true") == []
    assert release.hooks("upgrade", "--set=replicaCount=3") == release.hooks("uninstall") == []
    assert list(registered(karmada)) == ["Job"]


def test_the_hooks_work_with_a_kubeconfig_as_karmadas_installers_write_it(
    cluster, karmada, release, installed_certificates
):
    def embedded(file):
        return base64.b64encode((installed_certificates / file).read_bytes()).decode()

    config = json.loads(karmada.kubeconfig.read_text()) | {"apiVersion": "v1", "kind": "Config", "preferences": {}}
    config["users"][0]["user"] = {
        "client-certificate-data": embedded("karmada.crt"),
        "client-key-data": embedded("karmada.key"),
    }
    config["clusters"][0]["cluster"] = {
        "certificate-authority-data": embedded("ca.crt"),
        "insecure-skip-tls-verify": False,
        # No DNS here resolves the name that the installers put into the address.
        "server": f"https://127.0.0.1:{karmada.api.port}",
        "tls-server-name": "karmada-apiserver.karmada-system.svc.cluster.local",
    }
    secret = ["secret", "generic", "karmada-admin-config", f"--from-literal=karmada.config={yaml.safe_dump(config)}"]
    cluster.kubectl("-n", release.kubelet.namespace, "create", *secret)
    where = "--set=registration.kubeconfigSecret=karmada-admin-config,registration.kubeconfigKey=karmada.config"
    assert release.hooks("install", where, kinds("Job")) == ["register"] and list(registered(karmada)) == ["Job"]
    assert release.hooks("uninstall") == ["unregister"] and registered(karmada) == {}


def test_the_chart_resyncs_once_the_pods_have_the_new_settings(karmada, release):
    verbs = ["--verb=patch", "--resource=deployments.apps,renderers.media.example.org"]
    karmada.kubectl("create", "clusterrole", "patching", *verbs, check=False)
    account = "--serviceaccount=default:dragoman-register-dragoman-unregister"
    karmada.kubectl("create", "clusterrolebinding", "patching", "--clusterrole=patching", account, check=False)

    def resynced():
        return karmada.api.json("GET", RENDERER)["metadata"].get("annotations", {}).get("dragoman/resynced-at")

    assert release.hooks("install", HOOKS, PROFILE, "--set=registration.resync=true") == ["register"]
    assert resynced() is None
    assert release.hooks("upgrade", "--reuse-values", "--set=counts=per-copy") == ["withdraw", "register", "resync"]
    upgraded = resynced()
    assert release.hooks("rollback") == ["rollback", "rolled-back", "resync"]
    assert upgraded is not None and resynced() > upgraded
