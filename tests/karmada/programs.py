"""Finds the programs that the tests need, and runs those that a test may stop and start again."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from servers import DRAGOMAN, process, require

SERVICE_NAME = "dragoman.dragoman-system.svc"
KARMADA_PROGRAMS = [
    "karmada-agent",
    "karmada-aggregated-apiserver",
    "karmada-controller-manager",
    "karmada-scheduler",
    "karmada-webhook",
    "karmadactl",
]


def folder(variable: str) -> Path:
    if not os.environ.get(variable):
        raise RuntimeError(f"{variable} is not set. The top of tests/karmada/run says what it names")
    return Path(os.environ[variable]).resolve()


def karmada(program: str) -> Path:
    return folder("KARMADA_BIN") / program


def karmada_source(path: str) -> Path:
    found = folder("KARMADA_SRC") / path
    if not found.exists():
        raise RuntimeError(f"KARMADA_SRC names no checkout of Karmada: {found} is missing")
    return found


def require_all() -> None:
    kubernetes = ["etcd", "kube-apiserver", "kube-controller-manager", "kubectl"]
    require(DRAGOMAN, *map(karmada, KARMADA_PROGRAMS), *kubernetes, "openssl", "unshare", "mount")


def resolving_dragoman_to(address: str, home: Path) -> list[object]:
    """The start of a command that sees a hosts file of its own, in place of its cluster's DNS."""
    hosts = home / "hosts"
    hosts.write_text(f"127.0.0.1 localhost\n{address} {SERVICE_NAME}\n")
    return ["unshare", "--mount", "--map-root-user", "sh", "-c", 'mount --bind "$0" /etc/hosts && exec "$@"', hosts]


class Program:
    """Runs for as long as its `with` block. Each start has a log of its own in `home`."""

    def __init__(self, home: Path, name: str, *words: object) -> None:
        self.home, self.name, self.words = home, name, words
        self.starts = 0
        self.running = contextlib.ExitStack()

    def __enter__(self) -> "Program":
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.running.close()

    def start(self) -> None:
        self.starts += 1
        self.running.enter_context(process(self.home / f"{self.name}-{self.starts}.log", *self.words))

    def restart(self) -> None:
        self.running.close()
        self.start()

    @contextlib.contextmanager
    def stopped(self) -> Iterator[None]:
        self.running.close()
        try:
            yield
        finally:
            self.start()
