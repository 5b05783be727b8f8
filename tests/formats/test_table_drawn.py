"""Random tables, drawn by tabulate and by rich, are read back cell for cell."""

import io
import random

import pytest
from rich import box
from rich.console import Console
from rich.table import Table
from tabulate import tabulate

from axibench.formats.recognise import parse

HEADINGS = ["NAME", "STATE", "LAST SEEN", "OWNER", "IMAGE ID", "SIZE", "ZONE", "MOUNTED ON", "AGE"]
WORDS = ["web", "db-1", "running", "/var/log", "a", "node.example.org", "naïve", "日本語", "cafe\u0301", "x86_64"]
SEEDS = range(60)


def random_table(seed, words=WORDS):
    """The first column names each row, and the first row is full. Any other cell may be empty."""
    chance = random.Random(seed)
    headings = chance.sample(HEADINGS, chance.randint(3, 6))
    makers = [
        lambda: chance.choice(words),
        lambda: str(chance.randrange(10 ** chance.randint(1, 9))),
        lambda: " ".join(chance.choices(words, k=chance.randint(1, 3))),
    ]
    kinds = [makers[0], *chance.choices(makers, k=len(headings) - 1)]
    rows = [[make() for make in kinds] for _ in range(chance.randint(3, 12))]
    for row in rows[1:]:
        if chance.random() < 0.3:
            row[chance.randrange(1, len(row))] = ""
    return headings, rows, ["right" if make is makers[1] else "left" for make in kinds]


def read_back(text):
    parsed = parse(text)
    assert parsed.syntax == "table", text
    return [list(parsed.value[0]), *([str(cell) for cell in row.values()] for row in parsed.value)]


@pytest.mark.parametrize(
    "style",
    ["plain", "simple", "rst", "github", "pipe", "psql", "presto", "orgtbl", "grid", "fancy_grid", "rounded_outline"],
)
def test_tabulate(style):
    for seed in SEEDS:
        headings, rows, sides = random_table(seed)
        text = tabulate(rows, headings, tablefmt=style, colalign=sides, disable_numparse=True)
        assert read_back(text) == [headings, *rows], text


def drawn_by_rich(headings, rows, sides, widest=None, **options):
    table = Table(**options)
    for heading, side in zip(headings, sides, strict=True):
        table.add_column(heading, justify=side, max_width=widest, style="green")
    for row in rows:
        table.add_row(*row)
    console = Console(file=io.StringIO(), width=400, force_terminal=True)
    console.print(table)
    return console.file.getvalue()


@pytest.mark.parametrize("style", ["HEAVY_HEAD", "ASCII", "DOUBLE", "MINIMAL", "SIMPLE", "MARKDOWN", "none"])
def test_rich_in_colour(style):
    for seed in SEEDS[:25]:
        headings, rows, sides = random_table(seed)
        text = drawn_by_rich(headings, rows, sides, box=getattr(box, style, None))
        assert read_back(text) == [headings, *rows], text


@pytest.mark.parametrize("show_lines", [True, False])
def test_wrapped_cells(show_lines):
    for seed in SEEDS[:25]:
        headings, rows, sides = random_table(seed, ["alpha", "beta", "gamma"])
        text = drawn_by_rich(headings, rows, sides, widest=10, show_lines=show_lines)
        assert read_back(text) == [headings, *rows], text
