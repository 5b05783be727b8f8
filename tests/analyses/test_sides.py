import json
from pathlib import Path

import pytest

import axibench
from axibench.model.errors import UsageError
from tests.support import CORPUS, cli, cli_json, needs_shared

NOUNS = "apple berry cherry date elder fig grape hazel iris juniper kiwi lemon".split()
ROOT_PAGE = "Usage: shop COMMAND\n"
PAGE = "Usage: shop {} [NAME]\n\nShows one, in as much detail as the shop has on record.\n"


def tools(count):
    described = {"description": "Shows one. " * 12, "inputSchema": {"type": "object"}}
    return {"tools": [{"name": f"get_{noun}", **described} for noun in NOUNS[:count]]}


@pytest.fixture
def shop(write):
    commands = [{"path": [], "page": ROOT_PAGE}, *({"path": [noun], "page": PAGE.format(noun)} for noun in NOUNS)]
    surface = {"schema": 1, "kind": "surface", "name": "shop", "source": "cli", "commands": commands}
    return write("shop.json", json.dumps(surface))


def side(report, name):
    return {row["touched"]: row for row in report.tables["side_by_side"] if row["surface"] == name}


def test_each_side_costs_what_it_does_alone(shop, o200k):
    report = axibench.disclosure(shop, tools(12), touched=5)
    assert side(report, "shop")[0]["tokens"] == o200k(ROOT_PAGE)
    assert side(report, "value")[0]["tokens"] == o200k(json.dumps(tools(12)["tools"], separators=(",", ":")))
    for name, source, strategy in [("shop", shop, "walk"), ("value", tools(12), "manifest")]:
        alone = {r["touched"]: r for r in axibench.disclosure(source).tables["strategies"] if r["strategy"] == strategy}
        assert list(side(report, name)) == [0, 1, 3, 5, 10]
        for touched in (1, 3, 5, 10):
            for column in ("tokens", "round_trips", "with_trips", "usd"):
                assert side(report, name)[touched][column] == alone[touched][column]


def test_the_break_even_is_where_the_table_turns(shop):
    def cli_is_dearer(touched):
        report = axibench.disclosure(shop, tools(12), touched=touched, round_trip=40)
        return side(report, "shop")[touched]["with_trips"] > side(report, "value")[touched]["with_trips"]

    turn = next(filter(cli_is_dearer, range(1, 13)))
    said = axibench.disclosure(shop, tools(12), round_trip=40).findings["break_even"]
    assert turn > 1 and f"in tokens, value becomes the cheaper at {turn} resources" in said


def test_a_task_reaches_no_more_resources_than_there_are(shop):
    report = axibench.disclosure(tools(2), shop)
    assert [row["reached"] for row in side(report, "value").values()] == [0, 1, 2, 2]


def test_two_of_one_name_are_told_apart_and_can_tie(shop):
    report = axibench.disclosure(shop, shop)
    assert [row["surface"] for row in report.tables["sides"]] == ["shop (A)", "shop (B)"]
    assert report.findings["up_front"] == "both take as many tokens" and "break_even" not in report.findings


def test_a_saved_pair_is_plotted(shop, write, tmp_path):
    saved = write("pair.json", json.dumps(cli_json("disclosure", shop, write("tools.json", json.dumps(tools(12))))))
    report = axibench.report(saved)
    for name, column in [("tokens", "with_trips"), ("dollars", "usd")]:
        drawn = [bar.get_width() for bar in report.plot(name).axes[0].patches if bar.get_width()]
        assert drawn == pytest.approx([row[column] for row in report.tables["side_by_side"]])


def test_neither_file_is_overwritten(shop, write):
    other = write("tools.json", json.dumps(tools(3)))
    for target in (shop, other):
        before = Path(target).read_bytes()
        assert cli("disclosure", shop, other, "-o", target).returncode != 0
        assert Path(target).read_bytes() == before


def test_what_makes_no_pair_is_refused(shop, tmp_path):
    with pytest.raises(UsageError, match="not three"):
        axibench.disclosure(shop, shop, command=["true"])
    with pytest.raises(UsageError, match="one surface"):
        axibench.disclosure(shop, shop, save=tmp_path / "out.json")


@needs_shared
def test_two_real_servers():
    files = [CORPUS / "mcp" / f"{name}.tools-list.json" for name in ("github", "filesystem")]
    up_front = [row["tokens"] for row in axibench.disclosure(*files).tables["side_by_side"] if row["touched"] == 0]
    assert up_front == [axibench.disclosure(each).tables["totals"][0]["manifest"] for each in files]
