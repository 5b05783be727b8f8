"""A format is one module and one registry line: both are added to a copy of the package, and its CLI is run."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import axibench

MODULE = r"""
from axibench.formats.anatomy import marks
from axibench.formats.base import Exactness, Format
from axibench.formats.reading import Claim, Parsed, Reader
from axibench.formats.round_trip import by_decoding
from axibench.model import engines
from axibench.model.errors import NotStructured

def dump(document):
    engines.ran("quiver")
    return "".join(f"@{key}>{text};" for key, text in document.value.items())

def load(text):
    return dict(member[1:].split(">") for member in text.strip().split(";")[:-1])

def scan(specimen):
    for key, text in specimen.document.value.items():
        name = marks.PUNCTUATION + marks.plain(key, marks.KEY) + marks.PUNCTUATION
        yield specimen.root.member(key), name + marks.plain(text, marks.VALUE) + marks.PUNCTUATION

def claim(sample):
    return Claim.SURE if sample.head.startswith("@") else Claim.NO

def load_words(text, guessing):
    if not text.startswith("words "):
        raise NotStructured("no list of words")
    return Parsed(text.split()[1:], "words")

FORMATS = [
    Format(
        "arrows", dump, by_decoding(load), reference="quiver", suffixes=("arr",), scan=scan,
        exactness=Exactness.BY_DESIGN,
    )
]
READERS = [
    Reader("arrows", lambda text, guessing: Parsed(load(text), "arrows"), {"@": 200}, claim, ("arr",), scan),
    Reader("words", load_words, {" ": 60}, lambda sample: Claim.LAST_RESORT),
]
"""
LINES = """
    "arrows": Entry("arrows", default=True, read=True),
    "words": Entry("arrows", read=True, written=False),"""
TEXT = "@title>Fix the login page;@state>open;"
VALUE = {"title": "Fix the login page", "state": "open"}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("extended")
    formats = shutil.copytree(Path(axibench.__file__).parent, home / "axibench") / "formats"
    (formats / "arrows.py").write_text(MODULE)
    registry = formats / "registry.py"
    registry.write_text(registry.read_text().replace("\n}\nWRITTEN", LINES + "\n}\nWRITTEN"))
    return home


def python(home, *words, text=""):
    environment = {**os.environ, "PYTHONPATH": str(home)}
    done = subprocess.run(
        [sys.executable, *words], input=text, cwd=home, env=environment, capture_output=True, text=True, check=False
    )
    return done.stdout + done.stderr


def run(home, *words, text=""):
    return python(home, "-m", "axibench", *words, text=text)


def test_it_is_recognised_and_compared(home):
    result = json.loads(run(home, "compare", "--json", text=TEXT))
    rows = {row["format"]: row for row in result["tables"]["formats"]}
    assert rows["arrows"]["fidelity"] == "lossless"
    assert rows["arrows"]["tokens"] == rows["as-given"]["tokens"]
    assert result["provenance"]["encoders"]["arrows"] == "quiver"


def test_its_suffix_chooses_it_for_writing_and_for_reading(home):
    run(home, "encode", "-", "-o", "task.arr", text=json.dumps(VALUE))
    assert (home / "task.arr").read_text().strip() == TEXT
    (home / "odd.arr").write_text("!a>b;")  # which it would not claim
    assert json.loads(run(home, "encode", "odd.arr", "--format", "json")) == {"a": "b"}


@pytest.mark.parametrize(("text", "options"), [(TEXT, []), (json.dumps(VALUE), ["--format", "arrows"])])
def test_its_scanner_divides_a_profile(home, text, options):
    tables = json.loads(run(home, "profile", "-", "--json", *options, text=text))["tables"]
    tokens = {row["path"]: row["tokens"] for row in tables["fields"]}
    assert tokens["title"] > tokens["state"] > 0
    assert {"keys", "values"} <= {row["kind"] for row in tables["syntax"]}


def test_a_read_only_format_of_last_resort(home):
    assert json.loads(run(home, "encode", "-", "--format", "json", text="words a b")) == ["a", "b"]
    assert json.loads(run(home, "encode", "-", "--format", "json", text="words x: 1\nb:\n  - 2")) == {
        "words x": 1,
        "b": [2],
    }
    assert "unknown format" in run(home, "encode", "-", "--format", "words", text="[1]")


def test_reading_json_imports_no_other_format(home):
    program = (
        "import sys; from axibench.formats.recognise import parse;"
        " parse('[1]'); parse('1', '.json'); print(*sys.modules)"
    )
    loaded = set(python(home, "-c", program).split())
    assert "axibench.formats.json.reader" in loaded
    assert not loaded & {f"axibench.formats.{name}" for name in ("arrows", "toon", "yaml", "toml", "delimited")}
