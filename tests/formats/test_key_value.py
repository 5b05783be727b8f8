"""Blocks of `key: value` lines, and `read_as`."""

import json
import random
import re

import pytest

import axibench
from axibench.formats.anatomy.dissection import dissect
from axibench.formats.base import Document
from axibench.formats.recognise import parse
from axibench.model.errors import AxibenchError
from axibench.model.fields import field_tree

VALUES = {
    "processor\t: 0\ncpu MHz\t\t: 2.50\n\nprocessor\t: 1\ncpu MHz\t\t: 2.50\n": [
        {"processor": 0, "cpu MHz": "2.50"},
        {"processor": 1, "cpu MHz": "2.50"},
    ],
    "Name: a\nVersion: 1.10\nSummary: A: b\n---\nName: b\nVersion: 2\nSummary: c\n": [
        {"Name": "a", "Version": "1.10", "Summary": "A: b"},
        {"Name": "b", "Version": "2", "Summary": "c"},
    ],
    "Package: a\nTag: x\nTag: y\nDescription: one\n two: 2\n .\n three\n": {
        "Package": "a", "Tag": ["x", "y"], "Description": "one\ntwo: 2\n.\nthree",
    },
    "Architecture:    x86_64\n  Byte Order:    Little\nCaches:\n  L2:            1 MiB\n": {
        "Architecture": "x86_64", "Byte Order": "Little", "Caches": "", "L2": "1 MiB",
    },
    "Status of the pool\nState: up\nFree space: 3 GB\nDisks: 4\n": {
        "above": "Status of the pool", "rows": [{"State": "up", "Free space": "3 GB", "Disks": 4}],
    },
    "commit 3f\nAuthor: A\nDate:   Mon\n\n    fix: it\n\ncommit 4e\nAuthor: B\nDate:   Tue\n\n    Add\n": [
        {"title": "commit 3f", "Author": "A", "Date": "Mon", "body": "fix: it"},
        {"title": "commit 4e", "Author": "B", "Date": "Tue", "body": "Add"},
    ],
    "Last change:  Fix #12\nOpened by:    ann\n": {"Last change": "Fix #12", "Opened by": "ann"},
}  # fmt: skip
OTHER_TEXTS = [
    "INFO: started\nWARNING: slow\nINFO: done\nERROR: boom\n",
    "web: started\ndb: started\ndb: ready\nweb: ready\nweb: done\n",
    "Usage: tool [flags]\n\nOptions:\n  -h  help\n\nVersion: 1\nHome: here\n",
    'Traceback (most recent call last):\n  File "a.py", line 1\nValueError: bad\n',
    "class A:\n    name: str\n    size: int\n    kind: str\n",
    "all: a b\n\tcc a\na: a.c\n\tcc a.c\nb: b.c\n\tcc b.c\n",
    "name: a\nspec:\n  size: 1\n size: [2\nkind: b\n",
]


@pytest.mark.parametrize(("text", "value"), VALUES.items())
def test_blocks_are_recognised(text, value):
    parsed = parse(text)
    assert (parsed.syntax, parsed.value) == ("key-value", value)


@pytest.mark.parametrize("text", OTHER_TEXTS)
def test_other_text_is_not_taken_for_blocks(text):
    with pytest.raises(AxibenchError):
        parse(text, among=["key-value"])


@pytest.mark.parametrize("text", ["a: 1\nb: x\n", "a: 1\nb: 2\n---\na: 3\nb: 4\n", "a: 1 # one\nb:\n  - 2\n"])
def test_toon_and_yaml_keep_what_they_read_rightly(text):
    assert parse(text).syntax in ("toon", "yaml")


def test_any_mixture_of_lines_keeps_its_words_and_is_scanned_whole():
    lines = [line for text in [*VALUES, *OTHER_TEXTS] for line in text.splitlines()]
    dice = random.Random(0)
    for _ in range(500):
        text = "\n".join([*dice.choices(lines, k=10), "End: é"])
        value = parse(text, read_as="key-value").value
        kept = json.dumps(value, ensure_ascii=False).replace("\\n", " ").replace("\\t", " ")
        assert set(re.findall(r"\w+", text)) <= set(re.findall(r"\w+", kept)), text
        anatomy = dissect(text, "key-value", field_tree(value), Document(value), written=False)
        assert len(anatomy.letters) == len(anatomy.data)


def test_read_as_overrides_the_suffix_and_the_guess(tmp_path):
    (tmp_path / "a.yaml").write_text("size: 0x10\n")
    assert axibench.encode(tmp_path / "a.yaml", "json") == '{"size":16}'
    for source in (tmp_path, tmp_path / "a.yaml"):
        assert axibench.encode(source, "json", read_as="key-value") == '{"size":"0x10"}'


@pytest.mark.parametrize(("read_as", "said"), [("key-value", "no line is like"), ("jsno", "unknown readable format")])
def test_read_as_never_falls_back(read_as, said):
    with pytest.raises(AxibenchError, match=said):
        axibench.profile(text="only words", read_as=read_as)


def test_a_no_break_space_may_follow_the_colon():
    assert parse("Name: a\nAuthor:\xa0Ann\n", read_as="key-value").value == {"Name": "a", "Author": "Ann"}


@pytest.mark.parametrize("time", ["2027-01-04 10:00:0{}", "2027-01-04T10:00:0{}.120Z", "Jan 4 10:00:0{}"])
def test_a_log_is_no_mapping_from_times_to_messages(time):
    log = "".join(f"{time.format(second)} INFO: started\n" for second in range(3))
    assert axibench.profile(text=log).to_dict()["tables"]["patterns"]


def test_a_preamble_does_not_make_a_listing_a_value():
    listing = "".join(f"   {number}\tcount += step({number})\n" for number in range(20))
    with pytest.raises(AxibenchError):
        parse(f"Command: nl a.py\nWall time: 1 s\nExit code: 0\nOutput:\n{listing}", among=("key-value",))
