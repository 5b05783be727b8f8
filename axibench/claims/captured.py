"""The real output and command surfaces that the study reads, and the shape of each output."""

from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from axibench.model.errors import AxibenchError
from axibench.model.shape import find_collection, is_error, is_rows
from axibench.readers.payloads import from_file

_PACKAGE = Path(__file__).parent
_PLACES = (_PACKAGE / "datasets", _PACKAGE.parent.parent / "datasets")  # in a wheel, and in a checkout
_REPEATS = {"pip-list.txt"}  # holds the same rows as pip-list.json, which would then count twice


class Shape(StrEnum):
    TABLE = "flat table"  # rows with the same fields, none of which holds a list or an object
    NESTED = "nested rows"  # any other list
    OBJECT = "single object"
    ERROR = "error"


class Output(NamedTuple):
    path: Path
    syntax: str  # the format that the tool printed it in
    shape: Shape


def folder(name: str) -> Path:
    for place in _PLACES:
        if (place / name).is_dir():
            return place / name
    raise AxibenchError(f"this installation lacks the study's files (datasets/{name})", "Install axibench again")


def files_in(place: Path) -> list[Path]:
    """Without the hidden files that a file manager leaves."""
    return sorted(place.glob("[!.]*"), key=lambda path: path.name)


def outputs_in(place: Path) -> list[Output]:
    """Free text, such as a test log, is left out: it has no other format to be compared in."""
    outputs = []
    for path in files_in(place):
        payload = from_file(str(path), prose="fallback")
        if payload.syntax and payload.syntax != "text" and path.name not in _REPEATS:
            outputs.append(Output(path, payload.syntax, shape_of(payload.value)))
    return outputs


def shape_of(value: Any) -> Shape:
    if is_error(value):
        return Shape.ERROR
    collection = find_collection(value)
    if collection is None:
        return Shape.OBJECT
    return Shape.TABLE if _is_flat(collection.rows) else Shape.NESTED


def _is_flat(rows: list[Any]) -> bool:
    if not is_rows(rows) or any(row.keys() != rows[0].keys() for row in rows):
        return False
    return not any(isinstance(cell, dict | list) for row in rows for cell in row.values())
