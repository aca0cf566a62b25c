import pytest

import hub
import servers


@pytest.fixture(scope="session")
def certificates(tmp_path_factory):
    folder = tmp_path_factory.mktemp("certificates")
    servers.run(servers.DRAGOMAN, "certs", "--cert-dir", folder)
    return folder


@pytest.fixture(scope="session")
def cluster(tmp_path_factory, certificates):
    with servers.cluster(tmp_path_factory.mktemp("cluster"), certificates) as running:
        yield running


@pytest.fixture(scope="session")
def webhook(tmp_path_factory, certificates):
    with servers.webhook(tmp_path_factory.mktemp("webhook"), certificates) as running:
        yield running


@pytest.fixture(scope="module")
def karmada(tmp_path_factory, certificates):
    """An API server for each module, since some tests compact its history."""
    with hub.running(tmp_path_factory.mktemp("karmada"), certificates) as running:
        yield running
