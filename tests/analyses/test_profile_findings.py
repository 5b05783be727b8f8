"""A profile's decisions are facts of its record, and each state of that record has its words."""

import json

import axibench
from axibench import tokenizers
from axibench.analyses.profile.single import profile
from axibench.api.profile import subject_of
from axibench.cuts import Cuts
from axibench.model.findings.profile import CopyOf, Step, StepLoss, Trait
from axibench.readers.payloads import from_text
from axibench.reports.kinds.profile import tables

ROWS = [{"id": n, "title": f"Task {n}", "name": f"Task {n}", "note": None, "team": "core"} for n in range(12)]


def findings(**cuts):
    subject = subject_of(from_text("rows.json", json.dumps(ROWS, indent=2)))
    return profile(subject, None, Cuts(**cuts), tokenizers.resolve("o200k"))


def test_marks_are_typed():
    marks = {field.path: field.marks for field in findings().costs.fields}
    assert marks["[].name"] == (CopyOf("[].title"),)
    assert marks["[].note"] == (Trait.ALWAYS_NULL,)
    assert marks["[].team"] == (Trait.CONSTANT,)


def test_the_lossless_saving_stops_before_the_first_loss():
    found = findings(limit=2)
    assert found.losing_nothing.is_lossless
    assert found.with_every_step.tokens < found.losing_nothing.tokens
    (limited,) = (stage for stage in found.what_if.in_turn if stage.step is Step.LIMIT)
    assert (limited.setting, limited.loss) == ("2", StepLoss.OTHER_ROWS)


def test_the_best_format_is_the_one_that_compare_finds():
    best = findings().what_if.alone[0].stage
    compared = axibench.compare(ROWS, formats="toon,json,yaml,toml,csv", tokenizers="o200k").tables["formats"]
    assert best.step is Step.BEST_LOSSLESS_FORMAT
    assert best.tokens == min(row["tokens"] for row in compared if row["fidelity"] == "lossless")


def test_every_state_has_words():
    assert (set(tables._STEPS), set(tables._LOSSES), set(tables._TRAITS)) == (set(Step), set(StepLoss), set(Trait))
