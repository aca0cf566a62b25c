import os

import pytest

import members
import programs
from control_plane import AGGREGATED_NAME, control_plane
from fleet import namespace
from installation import installation
from servers import DRAGOMAN, run

# Dragoman's Service name does not look like loopback, so Karmada would send its calls to a proxy.
os.environ["NO_PROXY"] = os.environ["no_proxy"] = "*"


@pytest.fixture(scope="session")
def certificates(tmp_path_factory):
    """One certificate serves for every program."""
    programs.require_all()
    folder = tmp_path_factory.mktemp("certificates")
    run(DRAGOMAN, "certs", "--cert-dir", folder, "--san", programs.SERVICE_NAME, "--san", AGGREGATED_NAME)
    return folder


@pytest.fixture(scope="session")
def karmada(tmp_path_factory, certificates):
    with control_plane(tmp_path_factory.mktemp("hub"), certificates) as running:
        yield running


@pytest.fixture(scope="session")
def clusters(tmp_path_factory, certificates, karmada):
    """member1 is in push mode and member2 in pull mode, so a claim about both members covers both modes."""
    hub = karmada.cluster
    with (
        members.member(tmp_path_factory.mktemp("member1-"), certificates) as member1,
        members.member(tmp_path_factory.mktemp("member2-"), certificates) as member2,
        members.agent(hub, "member2", member2),
    ):
        members.join_by_push(hub, "member1", member1)
        for name in ("member1", "member2"):
            members.wait_until_ready(hub, name)
        yield {"hub": hub, "member1": member1, "member2": member2}


@pytest.fixture(scope="session")
def dragoman(clusters, certificates):
    with installation(clusters, certificates) as running:
        yield running


@pytest.fixture
def registered(dragoman):
    dragoman.register()


@pytest.fixture
def unregistered(dragoman):
    dragoman.unregister()


@pytest.fixture
def fleet(clusters):
    with namespace(clusters) as own:
        yield own
