"""What must hold across all readers of agent logs."""

import json
from pathlib import Path

import pytest

import axibench
from axibench.readers.transcripts import READERS
from axibench.readers.transcripts.log import read_or_name
from axibench.readers.transcripts.records import SUFFIXES, Records
from tests.support import CORPUS, needs_shared

FIXTURES = Path(__file__).parent / "fixtures"
FLATTENED = "harnesses/opencode/"  # by a recorder: test_opencode.py makes native files of them


def known_totals():
    if not CORPUS.exists():
        return []
    rows = map(json.loads, (CORPUS / "harness-totals.jsonl").read_text().splitlines())
    return [pytest.param(row, id=row["file"]) for row in rows if not row["file"].startswith(FLATTENED)]


def json_files(*folders):
    return [path for folder in folders for path in sorted(folder.rglob("*")) if path.name.endswith(SUFFIXES)]


def claimants(path):
    """The readers that claim the first record that any does."""
    for record in Records(str(path)):
        if type(record) is dict and (found := [kind.name for kind in READERS if kind.recognises(record)]):
            return found
    return []


@needs_shared
@pytest.mark.parametrize("expected", known_totals())
def test_every_total_of_the_other_harnesses(expected):
    report = axibench.session(CORPUS / expected["file"], formats="json", tokenizers="o200k")
    found = report.tables["totals"][0] | {"file": expected["file"]}
    assert {name: found[name] for name in expected} == expected
    assert (found["usd"] is None) == (expected["input"] is None) or "no_prices" in report.findings
    assert "skipped" not in report.result.about


def test_no_fixture_is_claimed_by_two_readers():
    claims = {path.name: claimants(path) for path in json_files(FIXTURES)}
    assert claims and not {name: readers for name, readers in claims.items() if len(readers) > 1}


@needs_shared
def test_each_harness_of_the_corpus_is_claimed_by_one_reader_of_its_own():
    folders = [*(CORPUS / "harnesses").iterdir(), CORPUS / "transcripts/claude-code", CORPUS / "transcripts/codex"]
    claims = {folder.name: {name for path in json_files(folder) for name in claimants(path)} for folder in folders}
    names = [name for readers in claims.values() for name in readers]
    assert all(len(readers) <= 1 for readers in claims.values()) and len(names) == len(set(names)), claims


@needs_shared
def test_no_payload_is_taken_for_a_log():
    payloads = [path for path in (CORPUS / "payloads").rglob("*") if path.is_file()]
    assert payloads and not [path.name for path in payloads if claimants(path) or read_or_name(str(path)).sessions]
