"""`study`: tests the post's conclusions on real output, and presents what it found."""

import os
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from axibench import store, tokenizers
from axibench.api.report import Report
from axibench.claims import page
from axibench.claims.conclusions import Source
from axibench.claims.findings import Finding, findings
from axibench.claims.measuring import Measured, Wording, measure
from axibench.claims.verdicts import Judged, Score
from axibench.model.result import NextStep, Result, View, table_of
from axibench.tokenizers import claude
from axibench.tokenizers.base import labels, provenance


class _Count(NamedTuple):
    output: str
    shape: str
    format: str
    tokenizer: str
    tokens: int


class Study(Report):
    """A Report that can also be saved to a folder, with its pictures and a page to read."""

    def __init__(self, measured: Measured) -> None:
        self._measured = measured
        self._found = findings(measured.evidence)
        super().__init__(_present(measured, self._found))

    def save(self, path: str | os.PathLike[str], **options: Any) -> None:
        if store.is_folder(path := os.path.expanduser(path)):
            from axibench.claims import folder  # it loads matplotlib

            folder.write(path, self._measured, self._found, self.to_json() + "\n")
        else:
            super().save(path, **options)


def study() -> Study:
    """Tests the conclusions of a published post on real output, and replicates its figures on look-alike data."""
    return Study(measure(["o200k", "claude", "claude-legacy"] if claude.available() else ["o200k"]))


def _counts(measured: Measured) -> Iterator[_Count]:
    for tokenizer, evidence in measured.evidence.items():
        for output in evidence.outputs:
            for form, tokens in output.tokens.items():
                yield _Count(output.name, output.shape, form, tokenizer, tokens)


def _present(measured: Measured, found: Sequence[Finding]) -> Result:
    counters = [tokenizers.resolve(name) for name in measured.evidence]
    evidence = measured.evidence[tokenizers.DEFAULT]
    about = {
        "source": f"built-in data: {len(evidence.outputs)} real outputs, and the commands of "
        f"{len(evidence.surfaces)} real tools",
        "post": page.POST,
        "tokenizer": labels(counters),
    }
    closing = {
        "result": page.tally(measured.of(Source.POST)),
        "advice": [f"{each.advice}. {each.gist}" for each in found],
    }
    if "claude" not in measured.evidence:
        closing["not_measured"] = "the Claude tokenizers, which need Python 3.12; the verdicts are o200k's alone"
    tables = {
        "claims": table_of(Judged, [each.judged for each in measured.of(Source.POST, Source.AXI)]),
        "questions": table_of(Judged, [each.judged for each in measured.of(Source.OURS)]),
        "outcomes": table_of(Score, [score for each in measured.tested for score in each.scores]),
        "outputs": table_of(_Count, _counts(measured)),
        "replication": table_of(Judged, measured.replicated),
        "wording": table_of(Wording, measured.wordings),
    }
    views = [
        View("claims", ("topic", "claim", "verdict", "condition"), title="What the post and AXI say"),
        View("questions", ("claim", "verdict", "condition"), title="Our own questions"),
    ]
    page_step = NextStep("for a page with pictures, and the wins and losses", ("study", "-o", "results/"))
    return Result("study", {"tokenizers": provenance(counters)}, tables, about, views, closing, next_steps=[page_step])
