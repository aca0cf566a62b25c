"""The addresses in the image and the manifests, on hosts of each kind. A network namespace stands for the host."""

import re
import shlex

import pytest
import yaml

from servers import CHART, DRAGOMAN, ROOT, run

HOSTS = {
    "both": ("true", ["127.0.0.1", "[::1]"]),
    "ipv6-sockets-refuse-ipv4": ("echo 1 >/proc/sys/net/ipv6/bindv6only", ["127.0.0.1", "[::1]"]),
    "ipv4-only": ("echo 1 >/proc/sys/net/ipv6/conf/all/disable_ipv6", ["127.0.0.1"]),
    "ipv6-only": ("ip address del 127.0.0.1/8 dev lo", ["[::1]"]),
}


def addresses_in_the_image():
    return dict(re.findall(r"(DRAGOMAN_\w*BIND_ADDRESS)=(\S+)", (ROOT / "Dockerfile").read_text()))


def test_the_chart_listens_where_the_image_does():
    rendered = yaml.safe_load(run("helm", "template", CHART, "--show-only=templates/deployment.yaml").stdout)
    variables = {one["name"]: one["value"] for one in rendered["spec"]["template"]["spec"]["containers"][0]["env"]}
    assert len(addresses_in_the_image()) == 2 and addresses_in_the_image().items() <= variables.items()


@pytest.mark.parametrize("host", HOSTS)
def test_both_listeners_answer_on_every_family_that_the_host_has(certificates, host):
    setup, addresses = HOSTS[host]
    variables = [f"{name}={value}" for name, value in addresses_in_the_image().items()]
    serve = shlex.join(["env", *variables, DRAGOMAN, "serve", "--cert-dir", str(certificates)])
    curl = f"curl -fsS --noproxy '*' --retry 30 --retry-delay 1 --retry-connrefused --cacert {certificates}/ca.crt"
    probes = [
        f"{curl} --connect-to '::{address}:' {url}/readyz"
        for address in addresses
        for url in ("https://localhost:8443", "http://localhost:8080")
    ]
    script = ["ip link set lo up", setup, f"{serve} >&2 &", "trap 'kill $!' EXIT", *probes]
    answers = run("unshare", "--net", "--map-root-user", "sh", "-ec", "\n".join(script)).stdout
    assert answers == "ok\n" * len(probes)
