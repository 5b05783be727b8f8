"""`study`: measures every claim, and saves the result as a folder to read."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from axibench import store, tokenizers
from axibench.api.compare import compare
from axibench.api.report import Report
from axibench.claims import page
from axibench.claims.catalogue import CLAIMS, POST
from axibench.claims.runs import Runs
from axibench.claims.verdicts import Judged, Verdict, judge
from axibench.model.errors import UsageError
from axibench.model.result import NextStep, Result, View, table_of
from axibench.readers.files import reading
from axibench.tokenizers import claude
from axibench.tokenizers.base import Tokenizer, labels, provenance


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
    names = ["o200k", "claude", "claude-legacy"] if claude.available() else ["o200k"]
    runs = {name: Runs(name) for name in names}
    judged = [judge(claim, runs) for claim in CLAIMS]
    return Study(_present(judged, [tokenizers.resolve(name) for name in names]), runs)


def _present(judged: Sequence[Judged], counters: Sequence[Tokenizer]) -> Result:
    tally = Counter(row.verdict for row in judged)
    about = {"source": "built-in generated data", "post": POST, "tokenizer": labels(counters)}
    findings = {
        "result": f"of {len(judged)} claims, {tally[Verdict.HOLDS]} hold, "
        f"{tally[Verdict.CONDITIONAL]} hold with conditions and {tally[Verdict.FAILS]} do not hold"
    }
    if not claude.available():
        findings["not_measured"] = "the Claude tokenizers, which need Python 3.12; the verdicts are o200k's alone"
    tables = {"claims": table_of(Judged, judged)}
    views = [View("claims", ("claim", "published", "o200k", "claude", "claude_legacy", "verdict"), len(judged))]
    page_step = NextStep("for a page with figures", ("study", "-o", "results/"))
    return Result("study", {"tokenizers": provenance(counters)}, tables, about, views, findings, next_steps=[page_step])
