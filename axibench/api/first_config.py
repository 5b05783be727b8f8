"""`check --init`: a first configuration, from one run of a command or one listing of a server."""

import os
import re

import tomli_w

from axibench import store
from axibench.analyses.check.budget import Budget
from axibench.api import options, scenarios
from axibench.api.measuring import budgets_of, payload_of
from axibench.execution.probing import probing
from axibench.model.config import Scenario, ScenarioKind, ServerBudget
from axibench.model.errors import AxibenchError, UsageError
from axibench.model.run import Run
from axibench.model.secrets import holds_secret
from axibench.model.shape import find_collection, is_error
from axibench.readers import config as configs
from axibench.readers import payloads
from axibench.readers.changing_words import changing_word
from axibench.readers.command_names import name_of_run, tool_name, tool_words
from axibench.readers.files import reading
from axibench.reports.kinds.check import sentence
from axibench.tokenizers.base import Tokenizer

_HEADROOM = 1.5  # of the absolute limit, over today's size
_ROUND_TO = 10  # tokens, so that the limit reads as a choice and not as a measurement
_GUIDE = """\
# `axibench check` holds these budgets, and `axibench audit` judges these scenarios.
# A scenario's kind is list, detail, empty, error, mutation, hook or home.
# Add a [help] table to hold the help tree too, and mask = ["time", "id"] where output is volatile.

"""
_CALL_GUIDE = """
# To hold what a tool returns, name it. It is then called on every check.
# [[server.call]]
# tool = "list_issues"
# arguments = { state = "open" }
# max_tokens = 500
"""


def write_first(
    given: scenarios.ConfigPath, argv: list[str], tokenizer: Tokenizer, timeout: float | None
) -> tuple[str, Run]:
    path = _free_path(given)
    folder = os.path.dirname(os.path.abspath(path))
    name = name_of_run(argv)
    _refuse_a_secret(name, argv)
    _refuse_a_change(name, argv)
    with probing(options.seconds(options.TIMEOUT if timeout is None else timeout), 1, sweep=False) as prober:
        run = prober.run(argv, folder)
    with reading(name):
        payloads.printed(run)  # raises if there is nothing to measure
    kind = _kind(run)
    exit_code = run.exit_code if run.exit_code > 0 and kind is not ScenarioKind.ERROR else None
    (budget,) = budgets_of([Scenario(name, kind, tuple(argv), exit_code=exit_code)], [run], tokenizer, ())
    if budget.measured is None:
        cause = sentence(name, budget.problems[0])
        raise AxibenchError(f"{name}: {cause}", "Run it by hand to see why, and start from a command that works")
    max_tokens = _first_limit(budget.measured.tokens)
    scenario = {"name": name, "command": argv, "kind": kind.value, "max_tokens": max_tokens}
    if exit_code:
        scenario["exit_code"] = exit_code
    top = tomli_w.dumps({"command": tool_words(argv), "tokenizer": tokenizer.name, "tolerance": 5})
    store.write(path, _GUIDE + _one_line_lists(f"{top}\n[[scenario]]\n{tomli_w.dumps(scenario)}"))
    return path, run


def write_first_server(
    given: scenarios.ConfigPath, argv: list[str], tokenizer: Tokenizer, timeout: float | None
) -> tuple[str, Budget]:
    """Holds the definitions alone, since a tool is called only when the user names it."""
    from axibench.api.server_budgets import Conditions, budgets_of_server

    path, name = _free_path(given), tool_name(argv)
    _refuse_a_secret(name, argv)
    seconds = options.seconds(options.TIMEOUT if timeout is None else timeout)
    conditions = Conditions(os.path.dirname(os.path.abspath(path)), seconds, tokenizer)
    (budget,) = budgets_of_server(ServerBudget(name, tuple(argv)), conditions)
    if budget.measured is None:
        raise AxibenchError(sentence(name, budget.problems[0]), "Check that the command starts a stdio MCP server")
    max_tokens = _first_limit(budget.measured.tokens)
    top = tomli_w.dumps({"tokenizer": tokenizer.name, "tolerance": 5})
    server = tomli_w.dumps({"name": name, "command": argv, "max_tokens": max_tokens})
    store.write(path, _one_line_lists(f"{top}\n[[server]]\n{server}") + _CALL_GUIDE)
    return path, budget._replace(max_tokens=max_tokens)


def _free_path(given: scenarios.ConfigPath) -> str:
    path = configs.NAME if given is None else os.path.expanduser(given)
    path = os.path.join(path, configs.NAME) if os.path.isdir(path) else path
    folder = os.path.dirname(os.path.abspath(path))
    existing = path if os.path.exists(path) else configs.find(folder)
    if existing:
        raise UsageError(
            f"{os.path.basename(existing)} is already here",
            "Add a [[scenario]] or a [[server]] to it, then run `axibench check --update`",
        )
    store.check_target(path)
    return path


def _first_limit(tokens: int) -> int:
    return int(tokens * _HEADROOM) // _ROUND_TO * _ROUND_TO + _ROUND_TO


def _refuse_a_secret(name: str, argv: list[str]) -> None:
    """The configuration is committed."""
    if holds_secret(argv):
        raise UsageError(
            f"`{name}` is given a secret, which would be written into the configuration, so it was not run",
            "Have the tool read the secret from an environment variable, which scenarios inherit",
        )


def _refuse_a_change(name: str, argv: list[str]) -> None:
    """The command runs on every check."""
    if word := changing_word(argv):
        raise UsageError(
            f"`{name}` seems to change things (`{word}`), so it was not run",
            f"Start from a command that only reads. If this one does, write its [[scenario]] in {configs.NAME} by hand",
        )


def _kind(run: Run) -> ScenarioKind:
    value = payload_of(run.printed).value
    found = find_collection(value)
    if is_error(value) or (run.exit_code and not found):
        return ScenarioKind.ERROR
    if found and not found.rows:
        return ScenarioKind.EMPTY
    is_list = found is not None or (value is None and run.printed.count("\n") > 1)
    return ScenarioKind.LIST if is_list and run.stdout.strip() else ScenarioKind.DETAIL


def _one_line_lists(text: str) -> str:
    return re.sub(r"\[\n    ((?:.*,\n    )*.*),\n\]", lambda items: "[" + items[1].replace(",\n    ", ", ") + "]", text)
