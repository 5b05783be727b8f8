"""The [[server]] tables of a configuration -> ServerBudget."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from axibench.model.config import Scenario, ServerBudget, ToolCall
from axibench.model.errors import UsageError
from axibench.model.secrets import mask_text
from axibench.readers.config_keys import IN_CALL, IN_SERVER, SERVER_EXAMPLE, checked

_UNNAMED = "server"


def servers_of(
    top: dict[str, Any], scenarios: Sequence[Scenario], words: Callable[[Any], tuple[str, ...]]
) -> tuple[ServerBudget, ...]:
    """`top` is the checked top of the configuration, and `words` splits a command."""
    servers = tuple(_server(each, number, top, words) for number, each in enumerate(_tables(top, "server"), 1))
    names = Counter(each.name for each in scenarios)
    names.update(name for each in servers for name in each.budget_names)
    for name, uses in names.items():
        if uses > 1:
            raise UsageError(f"two budgets are named '{name}'", "Give each server and each call its own name")
    return servers


def _tables(values: dict[str, Any], key: str) -> list[dict[str, Any]]:
    """One may be written [key], as well as [[key]]."""
    given = values.get(key, [])
    return given if type(given) is list else [given]


def _server(
    given: dict[str, Any], number: int, top: dict[str, Any], words: Callable[[Any], tuple[str, ...]]
) -> ServerBudget:
    where = f"server {number}"
    values = checked(given, IN_SERVER, f"in {where}")
    if ("command" in values) == ("url" in values):
        raise UsageError(f"{where} needs either a command or a url", f"For example: {SERVER_EXAMPLE}")
    if "url" in values and "env" in values:
        raise UsageError(f"{where} has a url, so no program is started to be given env", "Use headers")
    if "command" in values and "headers" in values:
        raise UsageError(f"{where} has a command, so no request is made to carry headers", "Use env")
    values["name"] = mask_text(values.get("name", _UNNAMED))
    values["command"] = words(values.get("command", ()))
    values.setdefault("tolerance", top.get("tolerance", ServerBudget._field_defaults["tolerance"]))
    declared = enumerate(_tables(values, "call"), 1)
    server = ServerBudget(**{key: value for key, value in values.items() if key != "call"})
    calls = [_call(each, f"call {place} of {where}", server, top.get("mask", ())) for place, each in declared]
    return server._replace(calls=tuple(calls))


def _call(given: dict[str, Any], where: str, server: ServerBudget, masks: tuple[str, ...]) -> ToolCall:
    values = checked(given, IN_CALL, f"in {where}")
    if "tool" not in values:
        raise UsageError(f"{where} names no tool", 'For example: tool = "list_issues"')
    try:
        json.dumps(values.setdefault("arguments", {}), allow_nan=False)
    except (TypeError, ValueError):
        cause = f"the arguments of {where} hold a date, a time, inf or nan, which JSON lacks"
        raise UsageError(cause, "Put that value in quotes") from None
    values["name"] = mask_text(values.get("name", f"{server.name}: {values['tool']}"))
    values["mask"] = (*masks, *values.get("mask", ()))
    values.setdefault("tolerance", server.tolerance)
    return ToolCall(**values)
