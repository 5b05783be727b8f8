"""axibench.generate"""

import json
from typing import Any

from axibench.api.datasets import Recipe
from axibench.api.report import Report
from axibench.generators.domains import DOMAINS
from axibench.generators.payloads import DATASETS
from axibench.generators.prose import LANGUAGES
from axibench.reports.kinds.generate import present

_USAGE_ERROR = 2  # the exit code of a trace's failed calls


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
    """The value that a built-in dataset holds or, with no name, a Report that lists them.

    Args:
        dataset: The dataset's name.
        rows: The dataset's size; for `trace`, the rows of each list that a call prints.
        seed: The dataset's random seed. The default is 0.
        domain: What the dataset's rows are about, such as `pods`.
        language: The language of the dataset's prose, such as `ja`.
        text_length: The length of the dataset's long text, in characters.
        resources: How many resources the `surface` dataset has.
        verbs: How many verbs each of its resources has.
        levels: How deep its commands are nested.
    """
    if dataset is None:
        holds = {name: each.holds for name, each in DATASETS.items()}
        return Report(present(holds, DOMAINS, LANGUAGES))
    recipe = Recipe(seed, domain, language, text_length)
    if dataset in ("tmux", "surface"):
        from axibench.readers.surfaces import to_json

        return json.loads(to_json(recipe.surface(dataset, resources, verbs, levels)))
    if dataset == "trace":
        calls = recipe.trace(None, None, rows).calls
        return [
            {"command": call.arguments[0], "output": call.output, "exit_code": _USAGE_ERROR if call.failed else 0}
            for call in calls
        ]
    return recipe.draw(dataset, rows)[0].value
