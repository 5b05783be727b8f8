"""Labels a JSON string that itself holds JSON by the fields inside it. What escaping adds counts as quotes."""

import json
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from axibench.formats.anatomy.marks import QUOTE, gap
from axibench.formats.base import Stretches

_ESCAPE = r"\\u[dD][89abAB]\w\w\\u\w{4}|\\u\w{4}|\\."
_OPENING = re.compile(r'"(?: |\\[nrt])*+[\[{]')


class _Escape(NamedTuple):
    at: int  # the byte of the held text that it stands for
    extra: int  # the bytes that it takes beyond that character's own


def held_json(literal: str) -> str | None:
    """The text of a string literal, if that is a JSON list or object."""
    if not _OPENING.match(literal):
        return None
    try:
        text: str = json.loads(literal)
        json.loads(text)
    except (RecursionError, ValueError):
        return None
    return text


def scan_held(literal: str, text: str, scan: Callable[[str], Stretches]) -> Stretches:
    """The stretches between the literal's quotes. `scan` labels the held `text`."""
    escapes = _escapes(literal[1:-1])
    escape = next(escapes, None)
    stretches = list(scan(text))
    last_owner, _ = stretches[-1]
    stretches.append((last_owner, gap(text[len(text.rstrip()) :])))
    start = 0
    for owner, letters in stretches:
        pieces, taken = [], 0
        while escape and escape.at < start + len(letters):
            pieces += [letters[taken : escape.at - start], QUOTE * escape.extra]
            taken = escape.at - start
            escape = next(escapes, None)
        yield owner, "".join(pieces) + letters[taken:]
        start += len(letters)


def _escapes(written: str) -> Iterator[_Escape]:
    at = done = 0
    for found in re.finditer(_ESCAPE, written):
        at += len(written[done : found.start()].encode())
        size = len(json.loads(f'"{found[0]}"').encode()) if found[0].startswith("\\u") else 1
        yield _Escape(at, extra=len(found[0]) - size)
        at += size
        done = found.end()
