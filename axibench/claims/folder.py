"""Writes the study to a folder, and replaces nothing there that the study did not write."""

import os
import re
from collections.abc import Collection, Sequence

from axibench import store
from axibench.api.compare import compare
from axibench.claims import figures, page
from axibench.claims.findings import Finding
from axibench.claims.measuring import Measured
from axibench.model.errors import UsageError
from axibench.readers.files import reading

_PAGE, _TABLES = "README.md", "study.json"
_ROWS = (1, 3, 15, 100, 1000)  # the post's three sizes, and two that show the curve between and below them


def write(folder: str, measured: Measured, findings: Sequence[Finding], tables: str) -> None:
    _refuse_others_files(folder, [_PAGE, _TABLES, page.ROWS_PICTURE, *(each.picture for each in findings)])
    store.make_folder(folder)
    # The page goes first, so that a run that is interrupted leaves only files that the next one knows as its own.
    store.write(os.path.join(folder, _PAGE), page.render(measured, findings))
    store.write(os.path.join(folder, _TABLES), tables)
    for finding in findings:
        store.write(os.path.join(folder, finding.picture), figures.png(finding, measured.evidence))
    compare(dataset="list", rows=_ROWS).save(os.path.join(folder, page.ROWS_PICTURE), plot="rows")


def _refuse_others_files(folder: str, names: Sequence[str]) -> None:
    ours = _written_before(folder)
    for name in names:
        if name not in ours and os.path.lexists(taken := os.path.join(folder, name)):
            raise UsageError(f"{taken} is already there, and the study did not write it", "Choose another folder")


def _written_before(folder: str) -> Collection[str]:
    """If the page there is the study's: that page, its tables and the pictures that it shows."""
    path = os.path.join(folder, _PAGE)
    if not os.path.isfile(path):
        return ()
    with reading(path), open(path, encoding="utf-8-sig", errors="replace") as file:
        if file.readline().rstrip() != page.TITLE:
            return ()
        return {_PAGE, _TABLES, *re.findall(r"\]\((\w+\.png)\)", file.read())}
