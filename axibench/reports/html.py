"""A Result as HTML: a fragment for a notebook, or one self-contained page that asks nothing of the network."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

from axibench.model.result import Result
from axibench.reports.cells import label, shown
from axibench.reports.grid import Grid, grids

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1a1a1a; max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
h2 { font-size: 1.1rem; margin: 2rem 0 .5rem } img { max-width: 100%; display: block; margin: 1.5rem 0 }
ul { padding-left: 1.2rem; overflow-wrap: anywhere } summary { cursor: pointer; margin: 2rem 0 0 }
table { border-collapse: collapse; display: block; overflow: auto; max-height: 40rem }
th, td { font-variant-numeric: tabular-nums; padding: .25rem .7rem; border-bottom: 1px solid #ddd; vertical-align: top }
td { max-width: 30rem; overflow-wrap: break-word }
th { position: sticky; top: 0; background: #f3f3f3 }
"""


def fragment(result: Result) -> str:
    tables = (f"<p><b>{escape(shown(grid.title))}</b></p>{_table(grid)}" for grid in grids(result, trees=False))
    content = _members(result.about) + "".join(tables) + _members(result.findings)
    return f'<div class="tex2jax_ignore mathjax_ignore">{content}</div>'  # or a notebook reads $…$ as mathematics


def page(result: Result, plots: Sequence[tuple[str, bytes]]) -> str:
    """`plots` are titles and SVG images. As images they can run no script."""
    title = escape(shown(f"axibench {result.kind}"))
    main, rest = (
        "".join(f"<h2>{escape(shown(grid.title))}</h2>{_table(grid)}" for grid in found)
        for found in (grids(result, every_row=True, trees=False), grids(result, full=True))
    )
    images = (
        f'<img alt="{escape(alt)}" src="data:image/svg+xml;base64,{b64encode(svg).decode()}">' for alt, svg in plots
    )
    return "\n".join(
        [
            '<!doctype html><html lang="en"><head><meta charset="utf-8">',
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
            '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">',
            f"<title>{title}</title><style>{_STYLE}</style></head><body><h1>{title}</h1>",
            _members(result.about),
            _members(result.findings),
            *images,
            main,
            f"<details><summary>Every table, whole</summary>{rest}</details></body></html>\n",
        ]
    )


def _members(values: Mapping[str, Any]) -> str:
    def text(value: Any) -> str:
        if isinstance(value, list | tuple):
            return f"<ul>{''.join(f'<li>{text(item)}</li>' for item in value)}</ul>"
        return escape(shown(value))

    return (
        f"<ul>{''.join(f'<li><b>{escape(label(key))}:</b> {text(value)}</li>' for key, value in values.items())}</ul>"
    )


def _table(grid: Grid) -> str:
    def row(cells: Sequence[str], tag: str) -> str:
        sides = ("right" if right else "left" for right in grid.numeric)
        return (
            "<tr>"
            + "".join(
                f'<{tag} style="text-align:{side}">{escape(cell)}</{tag}>'
                for cell, side in zip(cells, sides, strict=True)
            )
            + "</tr>\n"
        )

    body = "".join(row(cells, "td") for cells in grid.text())
    cut = f"<p>{len(grid.rows)} of {grid.total:,} rows</p>" if len(grid.rows) < grid.total else ""
    return f"<table><thead>{row(list(map(label, grid.headings)), 'th')}</thead><tbody>{body}</tbody></table>{cut}"
