"""A Result as Markdown, for a pull request or a README."""

import re
from collections.abc import Mapping
from typing import Any

from axibench.model.result import Result
from axibench.reports.cells import label, shown
from axibench.reports.grid import Grid, grids


def render(result: Result, full: bool = False) -> str:
    blocks = [f"# axibench {escape(result.kind)}", members(result.about)]
    for grid in grids(result, full, every_row=True, trees=False):
        blocks += [f"## {escape(grid.title)}", grid_table(grid)]
    if result.findings:
        blocks += ["## Findings", members(result.findings)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def escape(text: str) -> str:
    """Leaves no markup, HTML, link, mention or maths. An underscore inside a word is safe as it is."""
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    text = re.sub(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|^[#+-](?=[# ])", r"\\\g<0>", text)
    return re.sub(r"(?<=:)(?=//)|(?<=www)(?=\.)|(?<=@)(?=\w)", "&#8203;", text)


def members(values: Mapping[str, Any]) -> str:
    lines = []
    for key, value in values.items():
        head = f"- **{escape(label(key))}:**"
        if isinstance(value, list | tuple):
            lines += [head, *(f"  - {escape(shown(item))}" for item in value)]
        else:
            lines.append(f"{head} {escape(shown(value))}")
    return "\n".join(lines)


def grid_table(grid: Grid) -> str:
    rule = ["---:" if right else "---" for right in grid.numeric]
    rows = [[escape(label(heading)) for heading in grid.headings], rule, *(map(escape, row) for row in grid.text())]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
