"""Rows or a DataFrame in the JSON Lines form -> a session."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any

from axibench.model.errors import UsageError
from axibench.model.session import Session
from axibench.readers.transcripts.base import WRONG_SHAPE, Record
from axibench.readers.transcripts.simple import Simple

_FLATTENED_USAGE = "usage."  # how pandas.json_normalize names the columns of `usage`
_FIX = "Each row needs a command and an output, as in the JSON Lines form"


def read_rows(rows: Iterable[Mapping[str, Any]]) -> list[Session]:
    reader, digest = Simple(), hashlib.sha1(usedforsecurity=False)
    for number, row in enumerate(rows, 1):
        try:
            line = json.dumps(_nested(row), default=_plain)
            reader.feed(json.loads(line, parse_constant=lambda name: None))  # NaN is an empty cell
        except KeyError as error:
            raise UsageError(f"row {number} has no {error}", _FIX) from None
        except WRONG_SHAPE as error:
            raise UsageError(f"row {number} cannot be read: {error}", _FIX) from None
        digest.update(line.encode())
    return reader.sessions(digest.hexdigest())


def _nested(row: Mapping[str, Any]) -> Record:
    record = {key: row[key] for key in Simple.KEYS if key in row}
    usage = {
        key.removeprefix(_FLATTENED_USAGE): value for key, value in row.items() if str(key).startswith(_FLATTENED_USAGE)
    }
    return record | {"usage": usage} if usage else record


def _plain(value: Any) -> Any:
    """A cell that JSON has no spelling for."""
    if type(value).__name__ in ("NAType", "NaTType"):  # pandas' empty cells, told without importing it
        return None
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, bytes):  # as subprocess gives it
        return value.decode(errors="replace")
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):  # numpy's numbers and arrays
        return value.tolist()
    return str(value)
