"""Every reader, on files with one part changed at random and on long runs of one thing: a result or a clear error."""

import json
from contextlib import suppress

import pytest
import tomli_w
from hypothesis import given
from hypothesis import strategies as st

import axibench
from axibench.analyses.masks import masked
from axibench.readers import config, snapshots
from axibench.readers.surfaces.help_page import Page
from axibench.reports import terminal
from tests.support import ROOT, scalars

REPLACEMENTS = scalars | st.sampled_from([[], {}, [[]], [{}], {"a": None}, ["a"], [1], -1, 0])
TOOLS = {
    "tools": [
        {"name": f"get_{noun}", "description": "Gets.", "inputSchema": {"properties": {"id": {}}, "required": ["id"]}}
        for noun in ("a", "b")
    ]
}
CONFIG = {
    "command": "tool",
    "mask": ["id"],
    "help": {"max_tokens": 5},
    "scenario": [{"name": "a", "kind": "list", "command": ["tool", "list"], "tolerance": 1, "mask": "time"}],
}
SNAPSHOT = json.loads((ROOT / "tests/axibench.snapshot.json").read_text("utf-8"))


def damaged(data, value):
    """A copy with one part replaced or left out."""
    if type(value) not in (dict, list) or not value or data.draw(st.integers(0, 9)) == 9:
        return data.draw(REPLACEMENTS)
    copy = value.copy()
    at = data.draw(st.sampled_from(list(value) if type(value) is dict else range(len(value))))
    if data.draw(st.integers(0, 9)) == 9:
        del copy[at]
    else:
        copy[at] = damaged(data, value[at])
    return copy


@pytest.fixture(scope="module")
def results():
    reports = [axibench.compare(dataset="error"), axibench.profile(dataset="list", rows=2), axibench.count(text="a")]
    return [json.loads(report.to_json()) for report in reports]


@given(data=st.data())
def test_a_saved_result(results, write, data):
    document = damaged(data, data.draw(st.sampled_from(results)))
    with suppress(axibench.AxibenchError):
        report = axibench.report(write("saved.json", json.dumps(document)))
        assert json.loads(report.to_json())["tables"].keys() == document["tables"].keys()
        shown = [repr(report), report.to_markdown(), report.to_csv(), terminal.Screen(80, False).render(report.result)]
        assert "\x1b" not in "".join([*shown, report._repr_html_()])


@given(data=st.data(), surface=st.sampled_from([TOOLS, axibench.generate("surface", resources=2, verbs=2)]))
def test_a_surface(write, data, surface):
    with suppress(axibench.AxibenchError):
        report = axibench.disclosure(write("surface.json", json.dumps(damaged(data, surface))), prices="1,1,1,1")
        (totals,) = report.tables["totals"]
        pages = sum(row["tokens"] or 0 for row in report.tables["pages"])
        assert totals["tokens"] == (totals["manifest"] if "total" in report.result.findings else pages)


@given(data=st.data())
def test_a_configuration(write, data):
    document = damaged(data, CONFIG)
    try:
        text = tomli_w.dumps(document)
    except (AttributeError, TypeError):  # TOML cannot hold it
        text = json.dumps(document)
    with suppress(axibench.UsageError):
        found = config.read(str(write("axibench.toml", text)))
        assert all(each.name and (each.command or each.file) for each in found.scenarios)


@given(data=st.data())
def test_a_snapshot(write, data):
    with suppress(axibench.AxibenchError):
        found = snapshots.read(write("snapshot.json", json.dumps(damaged(data, SNAPSHOT))))
        assert snapshots.read(write("again.json", snapshots.to_json(found))) == found


@pytest.mark.parametrize("unit", [" ", "\n", "1", "1.", "a.", "<", "[", "#\n"])
def test_a_long_run_of_one_thing(unit):
    """A pattern that backtracks would take many minutes on these."""
    run = unit * 100_000 + "!"
    report = axibench.profile([{run: run}, {run: "x"}], format="csv")
    assert sum(row["tokens"] for row in report.tables["fields"]) == report.result.about["tokens"]
    page = Page(f"Usage: tool {run}\n\nCommands:\n  list  Lists {run}")
    assert [each.name for each in page.commands()][:1] == ["list"] and page.args() == ()
    assert masked(run, ["time", "id"]) == run


def test_aliases_count_with_the_indentation_that_they_would_take():
    levels = ["a0: &a0 [x, x, x, x, x, x, x, x, x]"]
    levels += [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 7)]
    assert axibench.encode(text="\n".join(levels[:3]), format="json").count("x") == 9 + 9**2 + 9**3
    with pytest.raises(axibench.AxibenchError, match="aliases are expanded"):
        axibench.encode(text="\n".join(levels), format="json")


def test_a_page_that_was_read_cannot_give_an_unknown_reason_for_being_unread():
    surface = axibench.generate("surface", resources=2, verbs=2)
    surface["commands"][0]["unread"] = 1
    with pytest.raises(axibench.AxibenchError, match="damaged"):
        axibench.disclosure(surface)
