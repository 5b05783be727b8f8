"""The steps on plain text, in a comparison."""

from collections.abc import Sequence

from axibench.model.columns import ColumnType, change
from axibench.model.findings.compare import Comparison
from axibench.model.findings.compare_across import TextSaving
from axibench.model.result import Result, Table, View
from axibench.reports.kinds.profile.steps import to_print
from axibench.reports.kinds.profile.tables import waterfall_table


def with_text_steps(result: Result, found: Comparison, savings: Sequence[TextSaving]) -> Result:
    """Where every payload is plain text, the steps take the place of the formats."""
    where = [name for name, count in (("payload", found.payloads), ("tokenizer", found.tokenizers)) if count > 1]
    columns = (*where, "step", "tokens", "difference", "loses")
    view = View("what_if", columns, bar="tokens", title="Ways to shorten the text, each applied on top of those above")
    result = result._replace(tables={**result.tables, "what_if": _table(savings)})
    if found.values:
        result = result._replace(views=[*result.views, view])
    else:
        result = result._replace(views=[view], findings={}, next_steps=[])
    if found.payloads > 1:
        return result
    first = savings[0]
    lines = {**result.findings, "with_every_step": _outcome(first)}
    return result._replace(findings=lines, next_steps=[*result.next_steps, *to_print(first.stages)])


def _table(savings: Sequence[TextSaving]) -> Table:
    columns = {"payload": ColumnType.TEXT, "tokenizer": ColumnType.TEXT}
    rows = []
    for saving in savings:
        steps = waterfall_table(saving.stages)
        columns |= steps.columns
        rows += [{"payload": saving.payload, "tokenizer": saving.tokenizer, **row} for row in steps.rows]
    return Table(columns, rows)


def _outcome(saving: TextSaving) -> str:
    start, end = saving.stages[0].tokens, saving.stages[-1].tokens
    if end >= start:
        return f"{start:,} tokens, which no step shortens"
    return f"{start:,} → {end:,} tokens, {change(end, start):+.0f}%"
