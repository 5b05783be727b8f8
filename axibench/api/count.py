"""axibench.count"""

import os

from axibench.analyses import count as analysis
from axibench.api import options, sources
from axibench.api.datasets import refuse_beside_sources
from axibench.api.report import Report
from axibench.model.errors import UsageError
from axibench.readers import payloads
from axibench.readers.command_names import name_of_run
from axibench.readers.files import STDIN, files_under, read_text, reading


def count(
    *data: object,
    text: str | None = None,
    command: sources.Command = None,
    dataset: str | None = None,
    tokenizers: options.Tokenizers = None,
    model: str | None = None,
    timeout: float = options.TIMEOUT,
) -> Report:
    """How many tokens each text is, exactly as it stands. A value or a dataset is counted as compact JSON."""
    counters = options.resolve_tokenizers(tokenizers, model)
    refuse_beside_sources([data, text, command], dataset=dataset)
    texts: list[tuple[str, str]] = []
    paths = sources.named_in(command)
    about: dict[str, str] = {}
    for item in sources.flatten(data):
        if not sources.is_path(item):
            texts.append(("value", _as_json(item)))
            continue
        paths += (files := files_under(item) if os.path.isdir(item) else [item])
        if not files:
            raise UsageError(f"{item}: the folder holds no files", "Check the path")
        for path in files:
            with reading(name := "stdin" if path == STDIN else path):
                texts.append((name, read_text(path)))
    if text is not None:
        texts.append(("text", text))
    if command is not None:
        run = sources.run(command, timeout)
        with reading(name := name_of_run(run.argv)):
            texts.append((name, payloads.printed(run)))
        about |= dict(zip(["note"], payloads.exit_notes(run), strict=False))
    if dataset is not None:
        from axibench.api.datasets import Recipe

        texts.append((dataset, _as_json(Recipe().draw(dataset)[0].value)))
        about = Recipe().describe(f"{dataset} as compact JSON")
    if not texts:
        raise sources.missing_source("count -- git --help")
    return Report(analysis.count(texts, counters, about), paths)


def _as_json(value: object) -> str:
    from axibench.api.encode import encode

    return encode(value, format="json")
