"""The study as a page to read: results/README.md."""

from axibench.claims.catalogue import POST
from axibench.model.result import Result, View
from axibench.reports.grid import grids
from axibench.reports.markdown import grid_table

_TITLE = "# The study, measured again"
_OPENING = f"""{_TITLE}

The post “{POST}” measured what TOON, sliced help and next-step hints
save an agent. It counted with one tokenizer, o200k. This page runs each of its measurements again on axibench's own
generated data, on o200k and on both Claude tokenizers. `axibench study -o results/` writes it.

**{{tally}}.**

A claim *holds* if every tokenizer is within its tolerance. It *holds with conditions* if only some are, or only under
the condition named. A count of tokens, trips or visits is judged on o200k alone, since that is what the post counted.
Our data is worded differently from the post's, so a count may differ by a tenth, and a fold, whose layout the post
does not fix, by a third. “Most” is taken as 50% to 100%. Claude counts are a reconstruction. Comparisons of up to 15
rows are means over 20 seeds.
"""
# topic -> what to look for, and its figure
_TOPICS = {
    "Conclusions": ("The post's general claims, each tried where it is most likely to break.", "fields"),
    "Collections": ("A list of tasks with four fields. A negative figure means that TOON is cheaper.", "rows"),
    "Objects and errors": ("One task with a prose body, and an error with its fix.", "tokenizers"),
    "A session": ("Twenty lists of 15 rows, fifteen detail views and five errors.", "session"),
    "Disclosure": ("A surface like tmux's: 12 resources with 66 commands.", "disclosure"),
}
FIGURES = tuple(figure for _, figure in _TOPICS.values())
_CLOSING = """## Not measured here

The price of a round trip, tool output's share of a bill, and AXI's benchmark of gh against gh-axi need real logs:
`axibench session` measures those. Whether a model understands one format better than another is not measured at all.
"""


def is_ours(first_line: str) -> bool:
    return first_line.rstrip() == _TITLE


def render(result: Result) -> str:
    claims = result.tables["claims"]
    parts = [_OPENING.format(tally=str(result.findings["result"]).capitalize())]
    columns = ("claim", "unit", "published", "tolerance", "o200k", "claude", "claude_legacy", "verdict", "condition")
    for topic, (introduction, figure) in _TOPICS.items():
        rows = claims._replace(rows=[row for row in claims.rows if row["topic"] == topic])
        (grid,) = grids(result._replace(tables={"claims": rows}, views=[View("claims", columns)]), every_row=True)
        parts.append(f"## {topic}\n\n{introduction}\n\n![{topic}]({figure}.png)\n\n{grid_table(grid)}\n")
    return "\n".join([*parts, _CLOSING])
