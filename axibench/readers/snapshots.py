"""A snapshot as JSON, and back. Its keys are sorted, one a line, so that it diffs well."""

import json

from axibench.model.config import Reading, Snapshot
from axibench.model.errors import AxibenchError
from axibench.readers.files import check_schema, read_text, reading

SCHEMA = 1


def to_json(snapshot: Snapshot) -> str:
    scenarios = {name: each._asdict() for name, each in snapshot.readings.items()}
    document = {"schema": SCHEMA, "kind": "snapshot", "tokenizer": snapshot.tokenizer, "scenarios": scenarios}
    return json.dumps(document, indent=1, sort_keys=True, ensure_ascii=False) + "\n"


def read(path: str) -> Snapshot:
    with reading(path):
        try:
            document = json.loads(read_text(path))
            if document["kind"] != "snapshot":
                raise ValueError("it is of another kind")
            check_schema(document, SCHEMA)
            readings = {name: Reading(**each) for name, each in document["scenarios"].items()}
            if any(
                type(count) is not int
                for each in readings.values()
                for count in (each.tokens, each.rows or 0, *each.parts.values())
            ):
                raise ValueError("a count is not a whole number")
            return Snapshot(str(document["tokenizer"]), readings)
        except (AttributeError, KeyError, RecursionError, TypeError, ValueError) as error:
            cause = f"this is not a snapshot, or is damaged ({type(error).__name__}: {error})"
            raise AxibenchError(cause, "Restore it, or delete it and run `axibench check --update`") from None
