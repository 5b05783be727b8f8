"""axibench.generate"""

import json
from typing import Any

from axibench.api.datasets import Recipe
from axibench.api.report import Report
from axibench.generators.domains import DOMAINS
from axibench.generators.payloads import DATASETS
from axibench.generators.prose import LANGUAGES
from axibench.model.result import Result, View, table


def generate(
    dataset: str | None = None,
    *,
    rows: int | None = None,
    seed: int | None = None,
    domain: str | None = None,
    language: str | None = None,
    text_length: int | None = None,
    resources: int | None = None,
    verbs: int | None = None,
    levels: int | None = None,
) -> Any:
    """The value that a built-in dataset holds or, with no name, a Report that lists them."""
    if dataset is None:
        return _catalogue()
    recipe = Recipe(seed, domain, language, text_length)
    if dataset in ("tmux", "surface"):
        from axibench.readers.surfaces import to_json

        return json.loads(to_json(recipe.surface(dataset, resources, verbs, levels)))
    if dataset == "trace":
        calls = recipe.trace(None, None, rows).calls
        return [{"command": call.arguments[0], "output": call.output, "exit_code": 2 * call.failed} for call in calls]
    return recipe.draw(dataset, rows)[0].value


def _catalogue() -> Report:
    rows = [(name, "compare", dataset.holds) for name, dataset in DATASETS.items()]
    rows.append(("trace", "session", "40 calls to a task tracker, each a command and its output"))
    rows.append(("tmux", "disclosure", "12 resources with 66 commands"))
    rows.append(("surface", "disclosure", "a chosen number of resources, verbs and levels"))
    tables = {"datasets": table("name command holds", rows)}
    findings = {"domains": ", ".join(DOMAINS), "languages": ", ".join(LANGUAGES)}
    views = [View("datasets", ("name", "command", "holds"))]
    return Report(Result("generate", {}, tables, {"source": "built-in generated data"}, views, findings))
