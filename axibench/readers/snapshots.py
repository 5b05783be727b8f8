"""A snapshot as JSON, and back. Its keys are sorted, one a line, so that it diffs well."""

import json
from typing import Any

from axibench.model.config import TEXT, Reading, Snapshot
from axibench.model.errors import AxibenchError
from axibench.model.fields import ROOT
from axibench.readers.files import check_schema, read_text, reading

SCHEMA = 2


def to_json(snapshot: Snapshot) -> str:
    scenarios = {
        name: {key: value for key, value in each._asdict().items() if value is not None}
        for name, each in snapshot.readings.items()
    }
    document = {"schema": SCHEMA, "kind": "snapshot", "tokenizer": snapshot.tokenizer, "scenarios": scenarios}
    return json.dumps(document, indent=1, sort_keys=True, ensure_ascii=False) + "\n"


def read(path: str) -> Snapshot:
    with reading(path):
        try:
            document = json.loads(read_text(path))
            if document["kind"] != "snapshot":
                raise ValueError("it is of another kind")
            check_schema(document, SCHEMA)
            readings = {name: _reading(each) for name, each in document["scenarios"].items()}
            if document["schema"] == 1:
                readings = {name: _from_schema_1(each) for name, each in readings.items()}
            return Snapshot(str(document["tokenizer"]), readings)
        except (AttributeError, KeyError, RecursionError, TypeError, ValueError) as error:
            cause = f"this is not a snapshot, or is damaged ({type(error).__name__}: {error})"
            raise AxibenchError(cause, "Restore it, or delete it and run `axibench check --update`") from None


def _reading(saved: dict[str, Any]) -> Reading:
    found = Reading(**saved)
    counts = (found.tokens, found.rows or 0, *found.parts.values(), *(found.patterns or {}).values())
    if any(type(count) is not int for count in counts):
        raise ValueError("a count is not a whole number")
    if found.format is not None and type(found.format) is not str:
        raise ValueError("a format is not a name")
    if found.unread is None:
        return found
    if type(saved["unread"]) is not list or any(type(page) is not str for page in found.unread):
        raise ValueError("the unread pages are not a list of names")
    return found._replace(unread=tuple(found.unread))


def _from_schema_1(old: Reading) -> Reading:
    """It names no format, but only plain text has no root among its parts."""
    return old if ROOT in old.parts else old._replace(format=TEXT)
