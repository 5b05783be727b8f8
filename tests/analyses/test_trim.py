import json

import pytest

import axibench
from axibench.model.mcp import Listing
from axibench.readers.surfaces import to_json
from axibench.readers.surfaces.mcp import from_answers
from tests.support import CORPUS, needs_shared

DIALECT = "http://json-schema.org/draft-07/schema#"
SHARED = "Only works inside the directories that the server was started with."


@pytest.fixture
def count(stock):
    def tokens(value):
        text = value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))
        return len(stock["o200k"].encode(text))

    return tokens


def tool(name, description="Does it.", **schema):
    return {"name": name, "description": description, "inputSchema": {"type": "object", **schema}}


def what_ifs(tools, **options):
    return {row["change"]: row for row in axibench.disclosure({"tools": tools}, **options).tables["what_if"]}


def assert_adds_up(tables):
    pages = {row["path"]: row["tokens"] for row in tables["pages"]}
    for row in tables["tools"]:
        assert row["name"] + row["description"] + row["schema"] == row["tokens"] == pages[row["tool"]]
        assert sum(each["tokens"] for each in tables["keywords"] if each["tool"] == row["tool"]) == row["schema"]
    assert sum(row["tokens"] for row in tables["parts"]) == sum(pages.values())


def test_labels_go_but_a_parameter_or_a_default_called_title_stays(count):
    def properties(**label):
        either = {"anyOf": [{"type": "object", **label}, True], "default": {"title": "x", "$schema": "y"}}
        return {"title": {"type": "string", **label}, "properties": either}

    before = [tool("a", properties=properties(title="Label"), title="Arguments", **{"$schema": DIALECT})]
    row = what_ifs(before)["$schema and titles out"]
    assert (row["tokens"], row["places"]) == (count([tool("a", properties=properties())]), 4)


def test_a_repeated_sentence_is_still_paid_for_once(count):
    before = [tool(name, f"Reads {name}. {SHARED}") for name in "abc"]
    after = [tool(name, f"Reads {name}.") for name in "abc"]
    assert what_ifs(before)["repeated text said once"]["tokens"] == count(after) + count(SHARED)


def test_the_longest_description_keeps_its_first_sentence(count):
    first = "Reads a file, e.g. README.md, as text."
    row = what_ifs([tool("a", first + " It has much more to say." * 9)])["longest descriptions cut"]
    assert row["tokens"] == count([tool("a", first)])


def test_only_a_long_enum_goes(count):
    short = {"enum": ["on", "off"]}
    before = [tool("a", properties={"zone": {"type": "string", "enum": list("abcdefghij")}, "mode": short})]
    after = [tool("a", properties={"zone": {"type": "string"}, "mode": short})]
    assert what_ifs(before)["longest enums out"]["tokens"] == count(after)


def test_odd_definitions_add_up_and_get_no_invented_saving():
    tools = [{"name": "a"}, {"name": "b", "description": None, "inputSchema": []}, tool("c", properties=3, enum=1)]
    report = axibench.disclosure({"tools": tools})
    assert_adds_up(report.tables)
    assert [row["change"] for row in report.tables["what_if"]] == ["deferred loading"]
    assert report.result.findings["recommendation"].startswith("no edit shortens")


def test_resources_are_words_from_the_names():
    names = "get_status list_statuses get_branch list_branches flush_redis get_redis list_entries get_entry".split()
    report = axibench.disclosure({"tools": [tool(name) for name in names]})
    assert {row["resource"] for row in report.tables["resources"]} == {"status", "branch", "redis", "entry"}


def test_a_server_leads_with_its_what_ifs_and_plots_them():
    report = axibench.disclosure({"tools": [tool(name, SHARED, title="Arguments") for name in "abc"]})
    assert report.result.views[0].table == "what_if"
    assert "Edits save" in report.plot().axes[0].get_title()
    assert "of definitions" in report.plot("tools").axes[0].get_title()


@needs_shared
@pytest.mark.parametrize("server", ["chrome-devtools", "everything", "filesystem", "github", "playwright"])
def test_every_real_server_has_something_to_trim(server):
    report = axibench.disclosure(CORPUS / f"mcp/{server}.tools-list.json")
    assert_adds_up(report.tables)
    assert "it saves" in report.result.findings["recommendation"]
    assert all(row["saved"] > 0 and row["loses"] for row in report.tables["what_if"])


def test_text_is_not_moved_from_one_server_to_another(tmp_path):
    listing = Listing(tools=(tool("read", SHARED * 4),), instructions="Be brief.", protocol="")
    saved = tmp_path / "surface.json"
    saved.write_text(to_json(from_answers("both", {"one": listing, "two": listing})))
    tables = axibench.disclosure(saved).tables
    assert not list(tables["repeated"])
    assert {row["tool"] for row in tables["longest"]} == {"one/read", "two/read"}
