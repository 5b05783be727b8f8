"""`check --init`: a first configuration, from one run of a command."""

import os
import re

import tomli_w

from axibench import store
from axibench.api import options, scenarios
from axibench.execution.probing import probing
from axibench.model.errors import AxibenchError, UsageError
from axibench.model.run import Run
from axibench.model.shape import find_collection, is_error
from axibench.model.surface import changes_things
from axibench.readers import config as configs
from axibench.readers import payloads
from axibench.readers.command_names import name_of_run, tool_words
from axibench.readers.files import reading
from axibench.tokenizers.base import Tokenizer

_HEADROOM = 1.5  # of the absolute limit, over today's size
_GUIDE = """\
# `axibench check` holds these budgets, and `axibench audit` judges these scenarios.
# A scenario's kind is list, detail, empty, error, mutation or hook.
# Add a [help] table to hold the help tree too, and mask = ["time", "id"] where output is volatile.

"""


def write_first(
    given: scenarios.ConfigPath, argv: list[str], tokenizer: Tokenizer, timeout: float | None
) -> tuple[str, Run]:
    path = configs.NAME if given is None else os.path.expanduser(given)
    path = os.path.join(path, configs.NAME) if os.path.isdir(path) else path
    folder = os.path.dirname(os.path.abspath(path))
    if existing := path if os.path.exists(path) else configs.find(folder):
        raise UsageError(
            f"{os.path.basename(existing)} is already here",
            "Add a [[scenario]] to it, then run `axibench check --update`",
        )
    store.check_target(path)
    name = name_of_run(argv)
    if changes_things(("", *name.split()[1:])):
        raise UsageError(f"`{name}` seems to change things, so it was not run", "Start from a command that only reads")
    with probing(options.seconds(options.TIMEOUT if timeout is None else timeout), 1, sweep=False) as prober:
        run = prober.run(argv, folder)
    tool = tool_words(argv)
    with reading(name):
        tokens = tokenizer.count(payloads.printed(run))
    kind = _kind(run)
    scenario = {"name": name, "command": argv, "kind": kind, "max_tokens": int(tokens * _HEADROOM) // 10 * 10 + 10}
    scenario |= {"exit_code": run.exit_code} if run.exit_code > 0 and kind != "error" else {}
    top = tomli_w.dumps({"command": tool, "tokenizer": tokenizer.name, "tolerance": 5})
    store.write(path, _GUIDE + _one_line_lists(f"{top}\n[[scenario]]\n{tomli_w.dumps(scenario)}"))
    return path, run


def _kind(run: Run) -> str:
    try:
        value = payloads.from_text("", run.printed).value
    except AxibenchError:
        return "error" if run.exit_code else "list" if run.printed.count("\n") > 1 else "detail"
    found = find_collection(value)
    if is_error(value) or (run.exit_code and not found):
        return "error"
    return "detail" if found is None else "list" if found.rows else "empty"


def _one_line_lists(text: str) -> str:
    return re.sub(r"\[\n    ((?:.*,\n    )*.*),\n\]", lambda items: "[" + items[1].replace(",\n    ", ", ") + "]", text)
