"""The published claims, measured again through the API."""

import os
from collections import Counter
from collections.abc import Mapping
from typing import Any

from axibench import store, tokenizers
from axibench.api.compare import compare
from axibench.api.report import Report
from axibench.claims import page
from axibench.claims.catalogue import CLAIMS, POST, Claim, Measure
from axibench.claims.runs import Runs
from axibench.model.errors import UsageError
from axibench.model.result import Result, View, table
from axibench.readers.files import reading
from axibench.tokenizers import claude
from axibench.tokenizers.base import labels, provenance

HOLDS, CONDITIONAL, FAILS = ("holds", "holds with conditions", "does not hold")
TOKENIZERS = ("o200k", "claude", "claude-legacy")


class Study(Report):
    """A Report that can also be saved to a folder, with its figures and a page to read."""

    def __init__(self, result: Result, runs: Mapping[str, Runs]) -> None:
        super().__init__(result)
        self._runs = runs

    def save(self, path: str | os.PathLike[str], **options: Any) -> None:
        if not store.is_folder(path := os.path.expanduser(path)):
            return super().save(path, **options)
        _refuse_others_files(path)
        store.make_folder(path)
        first = self._runs[tokenizers.DEFAULT]
        figures = {
            "fields": (first.wide, "waterfall"),
            "rows": (compare(dataset="list", rows=[1, 3, 15, 100, 1000]), "rows"),
            "tokenizers": (compare(dataset="detail", tokenizers=list(self._runs)), None),
            "session": (first.trace, "context"),
            "disclosure": (first.tmux, "strategies"),
        }
        for name, (report, plot) in figures.items():
            report.save(os.path.join(path, f"{name}.png"), plot=plot)
        super().save(os.path.join(path, "study.json"))
        store.write(os.path.join(path, "README.md"), page.render(self.result))


def _refuse_others_files(folder: str) -> None:
    """The study replaces files only in a folder whose README.md it wrote."""
    readme = os.path.join(folder, "README.md")
    if os.path.isfile(readme):
        with reading(readme), open(readme, encoding="utf-8-sig", errors="replace") as file:
            if page.is_ours(file.readline()):
                return
    for name in ("README.md", "study.json", *(f"{figure}.png" for figure in page.FIGURES)):
        if os.path.lexists(taken := os.path.join(folder, name)):
            raise UsageError(f"{taken} is already there, and the study did not write it", "Choose another folder")


def study() -> Study:
    """Measures each claim of the post again, on generated data, and judges it against a stated tolerance."""
    runs = {name: Runs(name) for name in TOKENIZERS[: 3 if claude.available() else 1]}
    claims = table(
        "topic claim unit published:float tolerance:float "
        "o200k:float claude:float claude_legacy:float verdict condition",
        (judge(claim, runs) for claim in CLAIMS),
    )
    tally = Counter(row["verdict"] for row in claims.rows)
    counters = list(map(tokenizers.resolve, runs))
    about = {"source": "built-in generated data", "post": POST, "tokenizer": labels(counters)}
    findings = {
        "result": f"of {len(CLAIMS)} claims, {tally[HOLDS]} hold, "
        f"{tally[CONDITIONAL]} hold with conditions and {tally[FAILS]} do not hold"
    }
    if not claude.available():
        findings["not_measured"] = "the Claude tokenizers, which need Python 3.12; the verdicts are o200k's alone"
    views = [View("claims", ("claim", "published", "o200k", "claude", "claude_legacy", "verdict"), len(CLAIMS))]
    return Study(
        Result("study", {"tokenizers": provenance(counters)}, {"claims": claims}, about, views, findings), runs
    )


def judge(claim: Claim, runs: Mapping[str, Runs]) -> tuple[Any, ...]:
    judges = [tokenizers.DEFAULT] if claim.is_count else list(runs)

    def within(measure: Measure) -> list[str]:
        return [
            name for name in judges if abs(round(measure(runs[name]), 1) - claim.published) <= claim.tolerance + 1e-9
        ]

    kept, condition = within(claim.measure), ""
    if not kept and claim.otherwise:
        kept, condition = within(claim.otherwise), claim.condition
    only = f"on {' and '.join(kept)} only" * (len(kept) < len(judges))
    conditions = ", ".join(filter(None, [condition, only])) if kept else ""
    figures = (round(claim.measure(runs[name]), 1) if name in runs else None for name in TOKENIZERS)
    verdict = FAILS if not kept else CONDITIONAL if conditions else HOLDS
    return claim.topic, claim.claim, claim.unit, claim.published, claim.tolerance, *figures, verdict, conditions
