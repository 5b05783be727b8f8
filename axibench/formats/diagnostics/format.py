"""The reader of diagnostics and search hits. What reads them is loaded only for a text that has a line like theirs."""

import re

from axibench.formats.base import Specimen, Stretches
from axibench.formats.reading import Claim, Parsed, Reader, Sample

_NAME = "diagnostics"
_BYTES_FOR = {"\n": 900}  # a match and a row for each line
# A line number after a path, or at the start of a line under one.
_LOCATION = r"(?m)^(?:[A-Za-z]:)?[^:\n]*[^:\s](?::\d+[: ]|\(\d+,\d+\):)|^ *\d+:|^ *--> "


def _decode(text: str, guessing: bool) -> Parsed:
    from axibench.formats.diagnostics import reader

    return Parsed(reader.read(text, guessing), _NAME)


def _claim(sample: Sample) -> Claim:
    """YAML would take `a.py:1: message` for a key and its value."""
    if sample.opens_with_counted_header or not re.search(_LOCATION, sample.head):
        return Claim.NO
    return Claim.LIKELY


def _scan(specimen: Specimen) -> Stretches:
    from axibench.formats.diagnostics.anatomy import scan_diagnostics

    return scan_diagnostics(specimen)


READERS = [
    Reader(
        _NAME, _decode, _BYTES_FOR, _claim, scan=_scan, title="diagnostics", qualifiers=("line", "column", "is_context")
    )
]
