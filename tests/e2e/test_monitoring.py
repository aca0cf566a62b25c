import json
import re
from urllib.parse import urlencode

import pytest

import servers
from servers import CHART, ROOT, eventually, run


@pytest.fixture(scope="module")
def prometheus(tmp_path_factory, webhook):
    with servers.prometheus(tmp_path_factory.mktemp("prometheus"), webhook.metrics) as running:
        yield running


def query(prometheus, expression):
    return prometheus.json("GET", "/api/v1/query?" + urlencode({"query": expression}))["data"]["result"]


def test_every_dashboard_query_finds_series(prometheus, webhook):
    sample = json.loads((ROOT / "examples/requests/interpret-replica.json").read_text())
    failing = json.loads(json.dumps(sample).replace('"250m"', '"2GB"'))
    health = json.loads((ROOT / "examples/requests/interpret-health.json").read_text())

    def finds_series(expression):
        for body in (sample, failing, health):
            webhook.https.json("POST", "/interpret", body)
        return query(prometheus, expression.replace("$job", "dragoman").replace("$__rate_interval", "1m"))

    panels = json.loads((CHART / "files/dashboard.json").read_text())["panels"]
    expressions = [target["expr"] for panel in panels for target in panel["targets"]]
    assert expressions
    for expression in expressions:
        eventually(f"{expression} finds series", lambda expression=expression: finds_series(expression))


def test_every_metric_in_the_alerts_is_scraped(prometheus):
    selectors = re.findall(r"\w+\{job=[^}]*\}", (CHART / "files/alerts.yaml").read_text())
    assert selectors
    for selector in selectors:
        eventually(f"{selector} is scraped", lambda selector=selector: query(prometheus, selector))


def test_promtool_passes_the_metrics(webhook):
    run("promtool", "check", "metrics", stdin=webhook.metrics.request("GET", "/metrics")[1])


def test_promtool_passes_the_alerts_unit_tests():
    run("promtool", "test", "rules", ROOT / "tests/e2e/alerts.test.yaml")
