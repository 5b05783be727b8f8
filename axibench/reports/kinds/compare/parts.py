"""A comparison of the two parts of one tool result. A client sends one or the other, so they have no total."""

from axibench.formats import AS_GIVEN
from axibench.model.findings.compare import Comparison
from axibench.model.result import NextStep, Result, View
from axibench.model.tool_results import Opened
from axibench.reports.kinds.compare.advice import cheapest_lossless

_EVERY_FORMAT = 160  # rows: room for every format of both parts on four tokenizers


def apart(result: Result, found: Comparison, opened: Opened) -> Result:
    part_of = {payload.name: part for part, payload in opened.payloads.items()}
    plain = {payload.name for payload in opened.payloads.values() if payload.syntax == "text"}
    formats = result.tables["formats"]
    rows = [
        {**row, "part": part_of[row["payload"]].value}
        for row in formats.rows
        if row["payload"] not in plain or row["format"] == AS_GIVEN
    ]
    tables = {name: table for name, table in result.tables.items() if name != "totals"}
    tables["formats"] = formats._replace(columns={**formats.columns, "part": formats.columns["payload"]}, rows=rows)

    tokenizer = ("tokenizer",) if found.tokenizers > 1 else ()
    columns = ("part", *tokenizer, "format", "tokens", "change", "fidelity", "loses")
    view = View(
        "formats", columns, _EVERY_FORMAT, bar="tokens", title="Tokens of each part of the result, in each format"
    )
    views = [view, *(each for each in result.views if each.table not in ("totals", "choices"))]

    lines = {}
    steps = {}
    for ranking in found.rankings:
        if ranking.payload in plain:
            continue
        part, best = part_of[ranking.payload], ranking.cheapest_lossless
        on_tokenizer = f"_on_{ranking.tokenizer}" if found.tokenizers > 1 else ""
        lines[f"cheapest_lossless_{part}{on_tokenizer}"] = cheapest_lossless(ranking)
        if best and best.format != AS_GIVEN and part not in steps:
            command = ("encode", "--part", part.value, "--format", best.format)
            steps[part] = NextStep(f"to see {part} in that format", command, same_source=True, keep=())
    about = {"payload": opened.name} | {key: line for key, line in result.about.items() if key != "payloads"}
    return result._replace(
        tables=tables,
        about=about,
        views=views,
        findings={**lines, **result.findings},
        next_steps=list(steps.values()),
        decisions={key: each for key, each in result.decisions.items() if key != "cheapest_lossless_in_total"},
    )
