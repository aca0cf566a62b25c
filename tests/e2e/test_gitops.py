"""The examples for Argo CD and Flux. Neither controller runs here, so these tests take the steps that each would."""

import copy
import json
import os
from pathlib import Path

import pytest
import yaml

from hub import REGISTRATIONS, registered, wait_for_crds
from servers import DRAGOMAN, ROOT, eventually, run

EXAMPLES = {
    one["kind"]: one for file in sorted(ROOT.glob("examples/gitops/*")) for one in yaml.safe_load_all(file.read_text())
}
SOURCE, RELEASE = EXAMPLES["Application"]["spec"]["source"], EXAMPLES["HelmRelease"]["spec"]
# The Helm hooks that Argo CD runs in each phase. It ignores an object whose hooks are all of other types.
PRE_SYNC, POST_SYNC, PRE_DELETE = {"pre-install", "pre-upgrade"}, {"post-install", "post-upgrade"}, {"pre-delete"}


def rendered_by_argo(namespace, **registration):
    values = copy.deepcopy(SOURCE["helm"]["valuesObject"])
    values["registration"] |= registration
    name = EXAMPLES["Application"]["metadata"]["name"]
    words = ["template", ROOT / SOURCE["path"], "--name-template", name, "--namespace", namespace, "--values=-"]
    return [one for one in yaml.safe_load_all(run("helm", *words, stdin=json.dumps(values)).stdout) if one]


def annotation(target, key, default=""):
    return target["metadata"].get("annotations", {}).get(key, default)


def compared(objects):
    """What decides whether an Application is out of sync."""
    return [one for one in objects if not annotation(one, "helm.sh/hook")]


class ArgoCd:
    def __init__(self, cluster, kubelet):
        self.cluster, self.kubelet = cluster, kubelet

    def kubectl(self, *words, objects=(), check=True):
        stdin = yaml.safe_dump_all(objects)
        return self.cluster.kubectl("-n", self.kubelet.namespace, *words, stdin=stdin, check=check)

    def run_hooks(self, objects, types):
        hooks = [one for one in objects if types & set(annotation(one, "helm.sh/hook").split(","))]
        for hook in sorted(hooks, key=lambda one: int(annotation(one, "helm.sh/hook-weight", "0"))):
            self.kubectl("apply", "-f", "-", objects=[hook])
            if hook["kind"] == "Job":
                status = ["get", "job", hook["metadata"]["name"], "-o", "jsonpath={.status}"]
                eventually("the Job has ended", lambda status=status: "conditions" in self.kubectl(*status).stdout)
                assert "succeeded" in self.kubectl(*status).stdout, self.kubelet.jobs[-1]
        return hooks

    def issue(self, certificate):
        """Stands in for cert-manager."""
        folder = self.kubelet.home / certificate["secretName"]
        if "dnsNames" in certificate and not folder.exists():
            run(DRAGOMAN, "certs", "--cert-dir", folder, *(f"--san={name}" for name in certificate["dnsNames"]))
            self.kubectl("create", "secret", "generic", certificate["secretName"], f"--from-file={folder}")

    def sync(self, objects):
        earlier = len(self.kubelet.jobs)
        hooks = self.run_hooks(objects, PRE_SYNC)
        for one in objects:
            if one["kind"] == "Certificate":
                self.issue(one["spec"])
        built_in = [one for one in compared(objects) if not one["apiVersion"].startswith("cert-manager.io/")]
        self.kubectl("apply", "-f", "-", objects=built_in)
        self.kubectl("rollout", "status", "deployment/dragoman")
        hooks += self.run_hooks(objects, POST_SYNC)
        self.kubectl("delete", "--cascade=background", "-f", "-", objects=hooks)
        return [name for name, _ in self.kubelet.jobs[earlier:]]


@pytest.mark.parametrize("kind", [*EXAMPLES, "Certificate", "Issuer"])
def test_the_real_crd_accepts_the_examples_object(karmada, kind):
    objects = [one for one in [*EXAMPLES.values(), *rendered_by_argo("default")] if one["kind"] == kind]
    name = f"crds/{objects[0]['apiVersion'].split('/')[0]}_{kind}.yaml"
    if "UPSTREAM" not in os.environ or not (crd := Path(os.environ["UPSTREAM"], name)).exists():
        pytest.skip(f"the check of the GitOps examples' {kind}, since UPSTREAM has no {name}")
    karmada.kubectl("apply", "--server-side", "-f", crd)
    wait_for_crds(karmada)
    karmada.kubectl("create", "namespace", objects[0]["metadata"]["namespace"], check=False)
    flags = ["--dry-run=server", "--validate=strict", "--warnings-as-errors"]
    karmada.kubectl("create", *flags, "-f", "-", stdin=yaml.safe_dump_all(objects))


def test_argo_cd_renders_the_same_each_time():
    assert rendered_by_argo("karmada-system") == rendered_by_argo("karmada-system")


@pytest.mark.parametrize("change", [{"kinds": ["Job"]}, {"extraArgs": ["--hub-only"]}, {"force": True}])
def test_argo_cd_sees_a_change_that_only_the_hooks_act_on(change):
    assert compared(rendered_by_argo("karmada-system")) != compared(rendered_by_argo("karmada-system", **change))


def test_argo_cd_asks_before_it_orphans_the_registration():
    def names(objects):
        return {(one["kind"], one["metadata"]["name"]) for one in objects}

    before, after = rendered_by_argo("karmada-system"), rendered_by_argo("karmada-system", kubeconfigSecret="")
    guarded = [one for one in before if annotation(one, "argocd.argoproj.io/sync-options") == "Prune=confirm"]
    assert (
        names(compared(guarded)) - names(after) and EXAMPLES["Application"]["spec"]["syncPolicy"]["automated"]["prune"]
    )


def test_the_hooks_work_in_argo_cds_order(cluster, karmada, kubelet):
    argo, jobs = ArgoCd(cluster, kubelet), ["dragoman-withdraw", "dragoman-register"]
    # The first Job of the first sync runs before anything else of the chart exists.
    assert argo.sync(rendered_by_argo(kubelet.namespace)) == jobs and list(registered(karmada)) == ["StatefulSet"]
    changed = rendered_by_argo(kubelet.namespace, kinds=["Job"])
    assert argo.sync(changed) == jobs and list(registered(karmada)) == ["Job"]
    argo.run_hooks(changed, PRE_DELETE)
    assert registered(karmada) == {}


def test_flux_keeps_its_ca_and_goes_back_after_a_failed_upgrade(cluster, karmada, kubelet, tmp_path):
    def helm(*words, check=True):
        return run("helm", "--kubeconfig", cluster.kubeconfig, "-n", kubelet.namespace, *words, check=check)

    def state():
        return helm("get", "manifest", name).stdout, karmada.api.json("GET", f"{REGISTRATIONS}/dragoman")["webhooks"]

    (tmp_path / "values.json").write_text(json.dumps(RELEASE["values"]))
    name = EXAMPLES["HelmRelease"]["metadata"]["name"]
    release = [name, ROOT / RELEASE["chart"]["spec"]["chart"], "--wait", "-f", tmp_path / "values.json"]
    helm("install", *release)
    installed = state()
    assert list(registered(karmada)) == ["StatefulSet"] and "new CA" not in installed[0]
    helm("upgrade", *release, "--reset-values")
    assert state() == installed
    assert helm("upgrade", *release, "--reset-values", "--set=profiles.typo=typo", check=False).returncode == 1
    helm("rollback", name, 2, "--wait")
    assert state() == installed
    helm("uninstall", name)
    assert registered(karmada) == {}
