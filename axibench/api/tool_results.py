"""Opens the tool results among a command's sources, and adds what their parts cost to its Result."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from axibench.analyses.tool_results import part_costs
from axibench.formats.recognise import AS_TEXT
from axibench.model.errors import AxibenchError, UsageError
from axibench.model.payload import Payload
from axibench.model.result import Result
from axibench.model.tool_results import Opened, Part, ToolResult
from axibench.readers import payloads, tool_results
from axibench.readers.files import reading
from axibench.reports.kinds import tool_results as words
from axibench.tokenizers.base import Tokenizer

_WHOLE = "To measure the envelope as it is, use --read-as json"


class Inside(NamedTuple):
    payloads: list[Payload]  # one for each source
    results: list[Opened]


def looked_into(sources: Sequence[Payload], part: str | None, read_as: str | None) -> Inside:
    """Each tool result gives way to the payload inside it. The other sources stay as they are."""
    wanted = resolve_part(part)
    inside = Inside([], [])
    for source in sources:
        result = _result_in(source)
        if result is None:
            inside.payloads.append(source)
            continue
        found = opened(source.name, result, wanted, read_as)
        inside.results.append(found)
        inside.payloads.append(found.payloads[found.chosen])
    return inside


def resolve_part(name: str | None) -> Part | None:
    if name is None:
        return None
    try:
        return Part(name)
    except ValueError:
        raise UsageError(f"a tool result has no part '{name}'", f"Use {' or '.join(Part)}") from None


def _result_in(payload: Payload) -> ToolResult | None:
    """The payload may have been left unparsed, as `--format text` asks."""
    if payload.syntax == AS_TEXT and (payload.text or "").lstrip().startswith("{"):
        with suppress(AxibenchError):
            payload = payloads.from_text(payload.name, payload.text or "", read_as="json")
    return tool_results.recognised(payload.value)


def opened(name: str, result: ToolResult, part: Part | None, read_as: str | None) -> Opened:
    """`read_as` is the format of the chosen part, which by default is the first that holds anything."""
    texts = {each: text for each in Part if (text := tool_results.text_of(result, each)).strip()}
    with reading(name):
        if not texts:
            raise AxibenchError(words.nothing_to_count(result), _WHOLE)
        chosen = part or next(iter(texts))
        if chosen not in texts:
            raise AxibenchError(f"the tool result has no text in {chosen}", "Leave out --part")
        found = {}
        for each, text in texts.items():
            found[each] = tool_results.payload_of(f"{name} ({each})", text, each, read_as if each is chosen else None)
    return Opened(name, result, found, chosen)


def with_parts(result: Result, results: Sequence[Opened], tokenizers: Sequence[Tokenizer]) -> Result:
    return words.with_parts(result, results, part_costs(results, tokenizers))
