"""Diagnostics and search hits, as compilers, linters and search tools print them."""

import json
import random
import re
import shutil
import subprocess
from collections import Counter

import pytest

import axibench
from axibench.formats.anatomy.dissection import dissect
from axibench.formats.base import Document
from axibench.formats.recognise import parse
from axibench.model.errors import AxibenchError
from axibench.model.fields import field_tree

GCC = """b.c: In function ‘main’:
b.c:1:17: warning: unused variable ‘x’ [-Wunused-variable]
    1 | int main(){ int x; }
      |                 ^
"""
RUFF = """F401 [*] `os` imported but unused
 --> b.py:1:8
  |
1 | import os
  |        ^^
help: Remove unused import

Found 1 error.
"""
ESLINT = """
/app/a.js
   1:10  error    'x' is unused  no-unused-vars
  12:1   warning  No log  no-console

✖ 2 problems
"""
FIRST_ROWS = {
    'a.py:2: error: Bad "int"  [assignment]\na.py:2: note: See list[int]\nFound 1 error in 1 file\n': {
        "path": "a.py", "line": 2, "severity": "error", "code": "assignment", "message": 'Bad "int"',
    },
    "./a.py:1:80: E501 line too long\n": {
        "path": "./a.py", "line": 1, "column": 80, "code": "E501", "message": "line too long",
    },
    "C:\\My Code\\a.ts(3,7): error TS2322: No\r\n": {
        "path": "C:\\My Code\\a.ts", "line": 3, "column": 7, "severity": "error", "code": "TS2322", "message": "No",
    },
    GCC: {
        "path": "b.c", "line": 1, "column": 17, "severity": "warning", "code": "-Wunused-variable",
        "message": "unused variable ‘x’", "detail": "\n".join(GCC.splitlines()[2:]),
    },
    RUFF: {
        "path": "b.py", "line": 1, "column": 8, "code": "F401", "message": "[*] `os` imported but unused",
        "detail": "\n".join(RUFF.splitlines()[2:6]),
    },
    ESLINT: {
        "path": "/app/a.js", "line": 1, "column": 10, "severity": "error", "code": "no-unused-vars",
        "message": "'x' is unused",
    },
    "a.py:3:    x: 1\nMakefile:9:all:\n": {"path": "a.py", "line": 3, "text": "    x: 1"},
    "a-1-b.py-2-x:4:y\na-1-b.py:3:z\n--\nc.py:1:w\n": {
        "path": "a-1-b.py", "line": 2, "text": "x:4:y", "is_context": True,
    },
    "src/a.py\n3:def f():\n4-    pass\n\nb.py\n1:def g():\n": {
        "path": "src/a.py", "line": 3, "text": "def f():", "is_context": False,
    },
    "3:def f():\n9:    def g():\n": {"line": 3, "text": "def f():"},
}  # fmt: skip
OTHER_TEXTS = [
    "12:30:01: started\n12:30:02: stopped\n",
    "2024-01-02T12:30:01: started\n2024-01-02T12:30:02: stopped\n",
    "2024/01/02 12:30:01 main.go:12: started\n2024/01/02 12:30:02 main.go:14: stopped\n",
    "Jan  4 12:30:01 host cron: started\n",
    "INFO app/main.py:12: started\nINFO app/main.py:14: stopped\n",
    "09:30 standup\n12:15 lunch\n",
    "200: OK\n404: Not found\n",
    "a.rb:3:in `f': boom (RuntimeError)\n\tfrom a.rb:7:in `<main>'\n",
    "=== FAILURES ===\ntests/test_a.py:5: AssertionError\n=== 1 failed in 0.1s ===\n",
]


def words(text):
    return set(re.findall(r"\w+", text))


def texts_in(value):
    if isinstance(value, dict | list):
        return " ".join(map(texts_in, value.values() if isinstance(value, dict) else value))
    return str(value)


@pytest.mark.parametrize(("text", "row"), FIRST_ROWS.items())
def test_a_tool_is_recognised_and_no_word_is_lost(text, row):
    parsed = parse(text)
    assert parsed.syntax == "diagnostics"
    assert (parsed.value if type(parsed.value) is list else parsed.value["rows"])[0] == row
    assert words(text) <= words(texts_in(parsed.value))


@pytest.mark.parametrize("text", OTHER_TEXTS)
def test_other_text_is_not_taken_for_diagnostics(text):
    with pytest.raises(AxibenchError):
        parse(text, among=["diagnostics"])


def test_any_mixture_of_lines_keeps_its_words_and_is_scanned_whole():
    lines = [line for text in [*FIRST_ROWS, *OTHER_TEXTS] for line in text.splitlines()]
    dice = random.Random(0)
    for _ in range(500):
        text = "\n".join([*dice.choices(lines, k=8), "z.py:1: end"])
        value = parse(text, read_as="diagnostics").value
        assert words(text) <= words(texts_in(value)), text
        anatomy = dissect(text, "diagnostics", field_tree(value), Document(value), written=False)
        assert len(anatomy.letters) == len(anatomy.data)


@pytest.mark.skipif(not shutil.which("grep"), reason="needs grep")
def test_the_rows_of_real_grep_are_the_lines_of_the_file():
    printed = subprocess.run(["grep", "-HnC1", "text", __file__], capture_output=True, text=True, check=True).stdout
    with open(__file__, encoding="utf-8") as file:
        source = file.read().split("\n")
    rows = parse(printed).value
    assert [row["text"] for row in rows] == [source[row["line"] - 1] for row in rows]
    assert Counter(row["is_context"] for row in rows)[False] == sum("text" in line for line in source)


def test_it_is_cut_and_profiled_by_field():
    assert json.loads(axibench.encode(text=ESLINT, format="json", select="rows[].code")) == [
        "no-unused-vars",
        "no-console",
    ]
    tokens = {row["path"]: row["tokens"] for row in axibench.profile(text=GCC).result.tables["fields"].rows}
    assert tokens["rows[].detail"] > tokens["rows[].path"] > 0
