"""What a comparison or a profile says of the tool results among its sources."""

from collections.abc import Iterator, Sequence

from axibench.model.findings.tool_results import PartCost
from axibench.model.result import NextStep, Result, View, table_of
from axibench.model.text import plural
from axibench.model.tool_results import Opened, Part, ToolResult

_APART = "some clients pass on content and some structuredContent, which is counted as compact JSON"


def with_parts(result: Result, results: Sequence[Opened], costs: Sequence[PartCost]) -> Result:
    columns = ["part", "holds", "tokens"]
    if len({each.tokenizer for each in costs}) > 1:
        columns.insert(2, "tokenizer")
    if len(results) > 1:
        columns.insert(0, "result")
        notes = [f"{each.name}: {note}" for each in results for note in _notes(each.result)]
    else:
        notes = list(_notes(results[0].result))
    if any(len(each.payloads) > 1 for each in results):
        notes.append(_APART)
    about = dict(result.about)
    if notes:
        about["tool_result"] = notes
    return result._replace(
        tables={**result.tables, "parts": table_of(PartCost, costs)},
        about=about,
        views=[View("parts", tuple(columns), title="Parts of the tool result"), *result.views],
    )


def with_other_part(result: Result, opened: Opened) -> Result:
    """For a profile, which takes one part at a time."""
    if opened.chosen is not Part.CONTENT or Part.STRUCTURED not in opened.payloads:
        return result
    command = ("profile", "--part", Part.STRUCTURED.value)
    step = NextStep("for the other part", command, same_source=True, keep=("tokenizers", "model"))
    return result._replace(next_steps=[*result.next_steps, step])


def nothing_to_count(result: ToolResult) -> str:
    subject = "the tool result, which has isError set," if result.is_error else "the tool result"
    if result.attachments:
        return f"{subject} holds no text, only {_attachments(result)}"
    return f"{subject} is empty"


def _notes(result: ToolResult) -> Iterator[str]:
    if result.is_error:
        yield "isError is set, so this is the tool's error and not its data"
    if result.text_blocks > 1:
        yield f"its {result.text_blocks:,} text blocks are read as one text, with a newline between them"
    if result.attachments:
        yield f"not text, and so not counted: {_attachments(result)}"
    if result.repeats_attachment:
        yield "structuredContent repeats those bytes, which are not counted there either"


def _attachments(result: ToolResult) -> str:
    kinds = [each.kind for each in result.attachments]
    return ", ".join(plural(kinds.count(kind), f"{kind} block") for kind in dict.fromkeys(kinds))
