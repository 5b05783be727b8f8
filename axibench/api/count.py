"""axibench.count"""

import os

from axibench.analyses import count as analysis
from axibench.analyses.count import NamedText
from axibench.api import options, sources
from axibench.api.datasets import Recipe
from axibench.api.report import Report
from axibench.model.errors import UsageError
from axibench.readers import payloads
from axibench.readers.command_names import name_of_run
from axibench.readers.files import STDIN, files_under, read_text, reading
from axibench.reports.kinds.count import present


def count(
    *data: object,
    text: str | None = None,
    command: sources.Command = None,
    dataset: str | None = None,
    tokenizers: options.Tokenizers = None,
    model: str | None = None,
    timeout: float = options.TIMEOUT,
) -> Report:
    """How many tokens each text is, exactly as it stands. A value or a dataset is counted as compact JSON.

    Args:
        *data: Files or folders (`str` or `Path`), or values (dict, list, DataFrame).
        text: Text to read, in place of a file.
        command: A program to run without a shell, as a list of words or one string. Its output is the source.
        dataset: The name of a built-in dataset, in place of your own data. `generate()` lists them.
        tokenizers: Names, paths of tokenizer files, or functions from text to a count. The default is o200k.
        model: A model whose tokenizer is used, if `tokenizers` is not given.
        timeout: The seconds that `command` may take.
    """
    counters = options.resolve_tokenizers(tokenizers, model)
    sources.Source(data, text, command, dataset, timeout).refuse_dataset_options()
    if dataset is not None:
        (payload,) = Recipe().draw(dataset)
        found = analysis.count([NamedText(dataset, _as_json(payload.value))], counters)
        return Report(present(found, counters, Recipe().origin(dataset)))

    texts: list[NamedText] = []
    paths = sources.named_in(command)
    notes: tuple[str, ...] = ()
    for item in sources.flatten(data):
        if sources.is_path(item):
            files = _files_at(item)
            paths += files
            texts += map(_read, files)
        else:
            texts.append(NamedText("value", _as_json(item)))
    if text is not None:
        texts.append(NamedText("text", text))
    if command is not None:
        run = sources.run(command, timeout)
        name = name_of_run(run.argv)
        with reading(name):
            texts.append(NamedText(name, payloads.printed(run)))
        notes = payloads.exit_notes(run)
    if not texts:
        raise sources.missing_source("count -- git --help")
    return Report(present(analysis.count(texts, counters), counters, notes=notes), paths)


def _files_at(path: str) -> list[str]:
    files = files_under(path) if os.path.isdir(path) else [path]
    if not files:
        raise UsageError(f"{path}: the folder holds no files", "Check the path")
    return files


def _read(path: str) -> NamedText:
    name = "stdin" if path == STDIN else path
    with reading(name):
        return NamedText(name, read_text(path))


def _as_json(value: object) -> str:
    from axibench.api.encode import encode

    return encode(value, format="json")
