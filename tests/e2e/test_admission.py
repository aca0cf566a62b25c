import pytest

from servers import DRAGOMAN, ROOT, eventually, free_ports, run

SHOP = ROOT / "examples/manifests/shop.yaml"


@pytest.fixture
def register(cluster, certificates):
    def at(port):
        flags = ["--url", f"https://127.0.0.1:{port}/interpret", "--ca-file", certificates / "ca.crt"]
        cluster.kubectl("apply", "-f", "-", stdin=run(DRAGOMAN, "register", "--admission", *flags).stdout)

    yield at
    cluster.kubectl("delete", "validatingwebhookconfiguration", "dragoman")


def test_kubectl_prints_our_warning_and_is_not_blocked_when_we_are_down(cluster, webhook, register):
    def warnings():
        return cluster.kubectl("apply", "--dry-run=server", "-f", SHOP).stderr

    register(webhook.https.port)
    eventually("kubectl warns", lambda: "Warning: minAvailable 4 is copied whole to every member" in warnings())
    assert 'kind="Deployment",operation="CREATE",outcome="success"' in webhook.metrics.request("GET", "/metrics")[1]

    register(free_ports(1)[0])
    eventually("the API server gives up on the webhook and admits the objects", lambda: not warnings())
