"""Finds each scenario's reading in a snapshot, which under schema 1 may hold secrets in its names and keys."""

from collections.abc import Collection, Sequence

from axibench.analyses.check.paths import without_secrets
from axibench.model.config import HELP, Scenario, ServerBudget, Snapshot


def matched(
    snapshot: Snapshot, scenarios: Sequence[Scenario], servers: Sequence[ServerBudget], secrets: Collection[str]
) -> Snapshot:
    """The readings that are still configured, under today's names and with no secret in them."""
    old = snapshot.readings
    unchanged = [HELP, *(name for server in servers for name in server.budget_names)]
    readings = {name: old[name] for name in unchanged if name in old}
    for scenario in scenarios:
        if reading := old.get(scenario.unmasked_name) or old.get(scenario.name):
            readings[scenario.name] = reading._replace(parts=without_secrets(reading.parts, secrets))
    return snapshot._replace(readings=readings)
