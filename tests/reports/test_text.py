"""A user's text stays text in every form of report."""

import csv
import io
import re
from typing import NamedTuple

import pytest
import toon
from hypothesis import given
from markdown_it import MarkdownIt
from rich.cells import cell_len

import axibench
from axibench.model.columns import Change, ColumnType
from axibench.model.result import Result, View, table_of
from axibench.reports import agent, saved
from axibench.reports.cells import shown_together
from axibench.reports.terminal import Screen
from tests.support import strings

HOSTILE = "=1+1 \x1b[2J\x9b\u202e<script>alert(1)</script> [x](http://e.example) *a* _b_ `c` | \n# d $e$ @f"


class Thing(NamedTuple):
    name: str
    tokens: int | None
    change: Change | None


def result_with(text):
    rows = table_of(Thing, [Thing(text, 1200, -3.5), Thing("日本語", None, None)])
    views = [View("things", ("name", "tokens", "change"), bar="tokens")]
    return Result("compare", {}, {"things": rows}, {"payload": text}, views, {"notes": [text]})


@given(strings)
def test_agent_text_is_valid_toon(text):
    decoded = toon.decode(agent.render(result_with(text), ["Run `x`: now, or later"]))
    assert decoded["things"][0]["tokens"] == 1200
    assert decoded["help"] == ["Run `x`: now, or later"]


@pytest.mark.parametrize("render", [agent.render, Screen(60, colour=False).render])
def test_text_cannot_move_the_cursor(render):
    assert not re.search("[\x1b\x9b\u202e]", render(result_with(HOSTILE)))


@pytest.mark.parametrize("width", [60, 80, 200])
def test_a_table_fits_its_terminal(width):
    lines = Screen(width, colour=False).render(result_with("long words " * 30)).splitlines()
    assert max(map(cell_len, lines)) <= width
    assert any("█" in line and "-3.5%" in line for line in lines)


def test_text_does_not_become_markup():
    html = MarkdownIt().enable("table").render(axibench.Report(result_with(HOSTILE)).to_markdown())
    assert not re.search("<(script|a |em|code)", html)
    assert html.count("<td") == 6 and html.count("<h1") == 1


def test_text_does_not_become_a_formula():
    rows = list(csv.reader(io.StringIO(axibench.Report(result_with(HOSTILE)).to_csv())))
    assert rows[1][0].startswith("'=") and rows[1][1:] == ["1200", "-3.5"]


def test_a_frame_is_typed():
    frame = axibench.Report(result_with("a")).frame()
    assert list(map(str, frame.dtypes)) == ["string", "Int64", "float64"]
    assert frame["tokens"].isna().tolist() == [False, True]


def test_a_saved_result_comes_back_whole():
    document = axibench.compare(dataset="list", rows="3,15", repeats=2).to_dict()
    assert saved.to_document(saved.from_document(document)) == document


@pytest.mark.parametrize("width", [40, 60, 80])
def test_no_word_is_split(width):
    words = ["--fields", "filename,location.row,code,message", "[].end_location.row", "x" * 70]
    assert set(words) <= set(Screen(width, colour=False).render(result_with(" ".join(words))).split())
    assert Screen(width, colour=False).render(result_with(" ".join(words))).count(words[1]) == 3


def test_rich_markup_stays_text():
    assert Screen(80, colour=True).render(result_with("[bold]a[/bold] :smile:")).count("[bold]a[/bold] :smile:") == 3


@pytest.mark.parametrize(
    ("amounts", "texts"),
    [
        ([2956.123, 3.5, 0.0004, 0, None], ["$2,956.12", "$3.50", "<$0.01", "$0.00", "–"]),
        ([0.161, -0.0007], ["$0.1610", "-$0.0007"]),
        ([0.000042], ["$0.000042"]),
    ],
)
def test_a_column_of_money_has_even_precision(amounts, texts):
    assert shown_together(amounts, ColumnType.USD) == texts
