"""The table reader, on tables as tools print them, and on text that is no table."""

import argparse
import difflib
import inspect
import json
import random
import re
import textwrap
import traceback
from collections import Counter

import pytest

import axibench
from axibench.formats.recognise import parse
from axibench.formats.table.reader import find_grid
from axibench.model.errors import NotStructured
from tests.support import CORPUS, needs_shared

# Each text, and its table with `¦` between the cells.
PRINTED = {
    "two-word headings and an empty cell": (
        "CONTAINER ID   STATUS                  PORTS    NAMES\n"
        "4c01db0b339c   Up 2 hours              80/tcp   web\n"
        "d7886598dbe2   Exited (0) 2 days ago            db\n",
        [
            "CONTAINER ID¦STATUS¦PORTS¦NAMES",
            "4c01db0b339c¦Up 2 hours¦80/tcp¦web",
            "d7886598dbe2¦Exited (0) 2 days ago¦¦db",
        ],
    ),
    "gutters of one space, and an empty column": (
        "NAME  FSTYPE FSAVAIL FSUSE% MOUNTPOINTS\nzram0\nvda            76.1G    10% /\n",
        ["NAME¦FSTYPE¦FSAVAIL¦FSUSE%¦MOUNTPOINTS", "zram0¦¦¦¦", "vda¦¦76.1G¦10%¦/"],
    ),
    "a cell that overflows": (
        "Filesystem   Size Mounted on\n/dev/mapper/long-name  17G /my disk\n"
        "proc            0 /proc\nsys            12 /sys\n",
        ["Filesystem¦Size¦Mounted on", "/dev/mapper/long-name¦17G¦/my disk", "proc¦0¦/proc", "sys¦12¦/sys"],
    ),
    "a column of labels": (
        "        total   used\nMem:     3861    222\nSwap:    2097      0\n",
        ["column1¦total¦used", "Mem:¦3861¦222", "Swap:¦2097¦0"],
    ),
    "rulers, a cell on two lines and a footer": (
        "ID        Host   Tags   Paths\n-----------------------------\n40dc1520  ann           /home\n"
        "                        /etc\n79766175  bob    a,b    /srv\n-----------------------------\n2 snapshots\n",
        ["ID¦Host¦Tags¦Paths", "40dc1520¦ann¦¦/home /etc", "79766175¦bob¦a,b¦/srv"],
    ),
    "a title, and only the words underlined": (
        "\n    Directory: C:\\src\n\nMode         LastWriteTime Name\n----         ------------- ----\n"
        "d----   1/14/2027 11:16 AM docs\n-a---     1/4/2027 1:16 PM read me.md\n",
        ["Mode¦LastWriteTime¦Name", "d----¦1/14/2027 11:16 AM¦docs", "-a---¦1/4/2027 1:16 PM¦read me.md"],
    ),
    "bars with no frame": (
        "  Relations\n Name   | Owner\n--------+-------\n users  | a|b\n orders |\n(2 rows)\n",
        ["Name¦Owner", "users¦a|b", "orders¦"],
    ),
    "wide characters padded by their number": (
        "id  name     x\n--  -------  ---\n1   Ann Lee  2.5\n22  日本語      3\n",
        ["id¦name¦x", "1¦Ann Lee¦2.5", "22¦日本語¦3"],
    ),
    "tabs as padding": (
        "NAME\t\tSIZE\tOWNER\nlongername\t12\tann\nb\t\t3\tbob\n",
        ["NAME¦SIZE¦OWNER", "longername¦12¦ann", "b¦3¦bob"],
    ),
    "tabs and no header": (
        "12\tFix it, again\tOPEN\n11\tAdd docs\tDRAFT\n",
        ["column1¦column2¦column3", "12¦Fix it, again¦OPEN", "11¦Add docs¦DRAFT"],
    ),
    "no header": (
        "total 8\ndrwx 12 ann 4096 .\nlrwx  1 ann    7 bin -> usr/bin\n-rw-  1 bob   12 a b\n",
        [
            "column1¦column2¦column3¦column4¦column5",
            "drwx¦12¦ann¦4096¦.",
            "lrwx¦1¦ann¦7¦bin -> usr/bin",
            "-rw-¦1¦bob¦12¦a b",
        ],
    ),
    "tight Markdown, a repeated name and a cell too many": (
        "|a|a|\n|-|-|\n|x\\|y|1.50|\n|z|2|3|\n",
        ["a¦a 2", "x|y¦1.50", "z¦2|3"],
    ),
}


def rows_of(value):
    return value["rows"] if type(value) is dict else value


def words(text):
    return Counter(re.findall(r"\w+", text))


def words_in(value):
    asides = [text for key, text in value.items() if key != "rows"] if type(value) is dict else []
    rows = rows_of(value)
    return words(" ".join([*asides, *rows[0], *(str(cell) for row in rows for cell in row.values())]))


@pytest.mark.parametrize("name", PRINTED)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_cells(name, line_end):
    text, expected = PRINTED[name]
    value = parse(text.replace("\n", line_end)).value
    rows = rows_of(value)
    assert ["¦".join(rows[0]), *("¦".join(map(str, row.values())) for row in rows)] == expected
    assert not words(text) - words_in(value)


def test_other_lines_stay_beside_the_rows():
    text = "Pods\nNAME    AGE\nweb     1\n\nIn the other zone:\ndb      20\n2 pods in all\n"
    assert parse(text).value == {
        "above": "Pods",
        "rows": [{"NAME": "web", "AGE": 1}, {"NAME": "db", "AGE": 20}],
        "between": "In the other zone:",
        "below": "2 pods in all",
    }


def test_no_word_is_lost_from_a_damaged_table():
    chance, read = random.Random(1), 0
    for text, _ in list(PRINTED.values()) * 100:
        letters = list(text)
        for _ in range(3):
            letters.insert(chance.randrange(len(letters)), chance.choice(["\n", " ", "   ", "|", "\t", " word ", "語"]))
        lines = "".join(letters).split("\n")
        if grid := find_grid(lines, guessing=False):
            read += 1
            assert not words("".join(letters)) - words_in(grid.value(lines)), lines
    assert read > 500


@needs_shared
def test_the_rows_of_the_corpus():
    for name, rows in json.loads((CORPUS / "text-rows.json").read_text()).items():
        text = (CORPUS / "text" / name).read_text()
        value = parse(text).value
        assert len(rows_of(value)) == rows, name
        assert not words(text) - words_in(value), name


def other_texts():
    chance = random.Random(2)
    for module in (argparse, difflib, inspect, textwrap):
        lines = inspect.getsource(module).split("\n")
        for start in chance.sample(range(len(lines)), 40):
            yield "\n".join(lines[start : start + chance.randint(3, 40)])
    yield textwrap.fill(inspect.getdoc(difflib.SequenceMatcher).split(">>>")[0], 60)
    table = ["| a | b |", "|---|---|", "| 1 | 2 |", "| 3 | 4 |"]
    yield "\n".join(difflib.unified_diff(table, [*table, "| 5 | 6 |"], lineterm=""))
    yield "".join(traceback.format_stack())
    yield "error: types\n  |\n2 |     let x: u8 = 1.0;\n  |            --   ^^^\n  |            --\n3 |     x\n"
    yield "Usage: tool COMMAND\n\nCommands:\n  add      Add a file\n  remove   Remove one\n  list     List them all\n"
    yield "".join(f"2027-01-04 10:00:0{n} {level:5} {n * 37:4} done\n" for n, level in enumerate(["INFO", "ERROR"] * 3))


def test_no_table_is_found_in_other_text():
    for text in other_texts():
        with pytest.raises(NotStructured):
            parse(text, among=("table",))


def test_a_doubtful_table_is_read_on_request():
    text = "name   colour\nplum   purple\n"
    with pytest.raises(NotStructured):
        parse(text)
    assert parse(text, read_as="table").value == [{"name": "plum", "colour": "purple"}]
    with pytest.raises(NotStructured, match="holds no table"):
        parse("word", read_as="table")


@pytest.mark.parametrize("name", PRINTED)
def test_a_profile_charges_every_column(name):
    text, expected = PRINTED[name]
    tables = axibench.profile(text=text).to_dict()["tables"]
    columns = [field for field in tables["fields"] if "[]." in field["path"]]
    assert len(columns) == len(expected[0].split("¦"))
    assert all(field["tokens"] for field in columns)
    assert sum(field["tokens"] for field in tables["fields"]) == sum(kind["tokens"] for kind in tables["syntax"])


def test_a_second_table_is_not_read_under_the_headings_of_the_first():
    value = parse("NAME    AGE\nweb     1d\n\nNAME    PORT\ndb      80/tcp\n").value
    assert value == {"rows": [{"NAME": "web", "AGE": "1d"}], "below": "NAME    PORT\ndb      80/tcp"}


def test_no_break_spaces_pad_as_spaces_do():
    assert parse("NAME   READY\napi    1/1".replace(" ", "\xa0")).value == [{"NAME": "api", "READY": "1/1"}]


def test_a_vast_header_over_empty_rows_is_no_table():
    with pytest.raises(NotStructured):
        parse("|a" * 500 + "|\n" + "|-" * 500 + "|\n" + "|\n" * 5000, read_as="table")


@pytest.mark.parametrize(
    ("text", "rows", "below"),
    [
        (
            "Name   Stmts  Miss\n------------------\na.py      10     2\n------------------\nTOTAL     10     2\n",
            1,
            "TOTAL",
        ),
        ("Name   Lines\n------------\na.py      10\nb.py       5\n------------\n2 files   15\n", 2, "2 files"),
        (
            "+-------+---+\n| name  | n |\n+-------+---+\n| a     | 1 |\n| b     | 4 |\n+-------+---+\n| Total | 5 |\n",
            2,
            "Total",
        ),
        ("NAME   ID\n---------\na       1\n---------\nb       2\n---------\nc       3\n", 3, None),
    ],
)
def test_totals_under_a_rule_are_no_row(text, rows, below):
    value = parse(text).value
    assert len(rows_of(value)) == rows
    assert below is None or below in value["below"]


@pytest.mark.parametrize(
    "text",
    [
        "/* The codes:\n\n   NAME    SIZE\n   foo       12\n   baz       14\n*/\nint x;\n",
        "/*\n   +---+---+\n   | a | b |\n   +---+---+\n   | 1 | 2 |\n   +---+---+\n */\n",
        'def f():\n    """Codes.\n\n    NAME   SIZE\n    a      1\n    b      2\n    """\n',
        "A sentence that goes on for a while. " * 10 + "\n\n| a | b |\n|---|---|\n| 1 | 2 |\n",
    ],
)
def test_a_table_in_a_comment_or_in_prose_is_text(text):
    with pytest.raises(NotStructured):
        parse(text, among=("table",))


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("Host   Flags Mask            Iface\ngate   C                     eth0\n", {"Flags": "C", "Mask": ""}),
        ("Host   Exit Code   Iface\ngate   0           eth0\n", {"Exit Code": 0}),
        (
            "Module   Size  Used by\nveth       12  0\nbridge    151  1 br_netfilter\n",
            {"Used": 1, "by": "br_netfilter"},
        ),
        ("Module   Size  Idle for\nveth       12  0\nbridge    151  3 days\n", {"Idle for": "3 days"}),
    ],
)
def test_two_words_may_head_two_columns(text, last):
    assert last.items() <= parse(text).value[-1].items()


def test_a_long_listing_has_named_columns():
    text = (
        "total 8\ncrw-rw-rw-  1 root root 1,   3 Jan  4 10:26 null\n"
        "lrwxrwxrwx  1 ann  ann       7 Feb 17  2023 my bin -> usr/bin\n"
        "drwxr-xr-x@ 2 bob  staff  4096 2027-01-04 13:03 docs\n"
    )
    value = parse(text).value
    assert [(row["size"], row["modified"], row["name"]) for row in value["rows"]] == [
        ("1,   3", "Jan  4 10:26", "null"),
        ("7", "Feb 17  2023", "my bin -> usr/bin"),
        ("4096", "2027-01-04 13:03", "docs"),
    ]
    assert not words(text) - words_in(value)
