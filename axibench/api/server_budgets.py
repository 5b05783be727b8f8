"""A configured MCP server -> the budgets of its definitions and of its named calls."""

import os
from collections.abc import Collection
from typing import NamedTuple

from axibench.analyses.check.budget import Budget
from axibench.analyses.check.definitions import definitions_budget
from axibench.analyses.check.outputs import Output
from axibench.analyses.masks import masked
from axibench.api import calls
from axibench.api.measuring import payload_of
from axibench.execution import mcp
from axibench.model.config import ServerBudget, ToolCall
from axibench.model.errors import AxibenchError
from axibench.model.findings.check import Cause, Fact, NotRun, TextMissing, ToolFailed
from axibench.model.mcp import Listing, Server
from axibench.model.payload import without_final_newline
from axibench.model.secrets import excerpt, mask_known
from axibench.model.tool_results import Part, ToolResult
from axibench.readers import mcp_config, tool_results
from axibench.readers.mcp_variables import Variables
from axibench.readers.surfaces.mcp import from_listing
from axibench.tokenizers.base import Tokenizer

_QUOTED = 160  # characters of a tool's error, which leaves its cause readable in one row


class Conditions(NamedTuple):
    """What every server of one check is measured under."""

    folder: str | None
    timeout: float
    tokenizer: Tokenizer
    in_snapshot: Collection[str] = ()  # the names of the budgets that it holds
    is_updating: bool = False


def budgets_of_server(declared: ServerBudget, conditions: Conditions) -> list[Budget]:
    """One connection serves them all, and calls are made in order, since one may depend on the one before it."""
    try:
        server = _server(declared, conditions.folder)
        secrets = calls.secrets_of(server)
        with mcp.connect(server, conditions.timeout) as connection:
            listing = connection.listing()
            surface = from_listing(declared.name, listing)
            answers = [_answer(call, connection, listing, server) for call in declared.calls]
    except AxibenchError as error:
        problem = NotRun(error.cause)
        budgets = [Budget(declared.name, declared.max_tokens, declared.tolerance, problems=(problem,))]
        return budgets + [budget for call in declared.calls for budget in _failed(call, problem, conditions)]

    budgets = [definitions_budget(surface, declared, conditions.tokenizer, secrets)]
    for call, answer in zip(declared.calls, answers, strict=True):
        if isinstance(answer, NotRun):
            budgets += _failed(call, answer, conditions)
        elif fault := _fault(call, answer, secrets):
            budgets += _failed(call, fault, conditions)
        else:
            budgets += _measured(call, answer, conditions, secrets)
    return budgets


def _server(declared: ServerBudget, folder: str | None) -> Server:
    variables = Variables(os.environ)
    if declared.url:
        url = mcp_config.checked_url(variables.fill(declared.url))
        headers = {name: variables.fill(value, bare=True) for name, value in declared.headers.items()}
        server = Server(declared.name, mcp_config.transport_of(url), url=url)
        server = server._replace(headers=mcp_config.checked_headers(headers))
    else:
        env = {name: variables.fill(value, bare=True) for name, value in declared.env.items()}
        server = Server(declared.name, argv=declared.command, env=env, folder=folder)
    return server._replace(filled_in=frozenset(variables.used))


def _answer(call: ToolCall, connection: mcp.Connection, listing: Listing, server: Server) -> ToolResult | NotRun:
    try:
        calls.require_listed(call.tool, listing, server)
    except AxibenchError as error:
        return NotRun(f"{error.cause}. {error.fix}")
    try:
        return tool_results.read(connection.call(call.tool, call.arguments))
    except AxibenchError as error:
        return NotRun(error.cause)


def _fault(call: ToolCall, result: ToolResult, secrets: Collection[str]) -> Cause | None:
    """A call with one is not measured, so no update can accept it."""
    text = "\n".join(tool_results.text_of(result, part) for part in Part)
    if result.is_error:
        return ToolFailed(" ".join(excerpt(mask_known(text, secrets), _QUOTED).split()))
    missing = tuple(mask_known(each, secrets) for each in call.must_contain if each not in text)
    return TextMissing(missing) if missing else None


def _failed(call: ToolCall, problem: Cause, conditions: Conditions) -> list[Budget]:
    """Its `structuredContent` fails too if the snapshot has it, and so keeps its reading through an update."""
    names = [call.name]
    if call.structured_name in conditions.in_snapshot:
        names.append(call.structured_name)
    return [Budget(name, call.max_tokens, call.tolerance, problems=(problem,)) for name in names]


def _measured(call: ToolCall, result: ToolResult, conditions: Conditions, secrets: Collection[str]) -> list[Budget]:
    def budget_of(name: str, part: Part, read_as: str | None) -> Budget:
        text = without_final_newline(masked(tool_results.text_of(result, part), call.mask))
        tokenizer = conditions.tokenizer
        output = Output(payload_of(text, read_as=read_as), tokenizer.count(text), 0, tokenizer, secrets)
        return Budget(name, call.max_tokens, call.tolerance, output)

    content = budget_of(call.name, Part.CONTENT, call.read_as)
    if result.attachments:
        content = content._replace(notes=(Fact.NOT_TEXT,))
    # One that has gone is measured as empty, which fails for its lost fields until an update drops it.
    is_expected = call.structured_name in conditions.in_snapshot and not conditions.is_updating
    if result.structured is None and not is_expected:
        return [content]
    return [content, budget_of(call.structured_name, Part.STRUCTURED, "json")]
