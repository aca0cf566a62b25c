"""What the tests that play out statuses over time have in common."""

import json

from servers import Cluster, Json, Webhook

POD_SPEC = {"restartPolicy": "Never", "containers": [{"name": "main", "image": "example.org/main:1"}]}


def item(webhook: Webhook, name: str, member: Json) -> Json:
    """A status item as Karmada builds it from a member's object."""
    return {"clusterName": name, "status": webhook.ask("InterpretStatus", member)["rawStatus"]}


def aggregate(cluster: Cluster, webhook: Webhook, path: str, stored: Json, items: list[Json]) -> Json:
    """Writes the aggregate as Karmada does, and checks that what was stored needs no second write."""
    patch = webhook.patch("AggregateStatus", stored, aggregatedStatus=items)
    if patch:
        stored = cluster.api.json("PATCH", f"{path}/status", patch)
    assert webhook.patch("AggregateStatus", stored, aggregatedStatus=items) == [], json.dumps(stored["status"])
    return stored
