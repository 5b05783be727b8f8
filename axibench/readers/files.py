"""Files and standard input -> text."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from json import detect_encoding

from axibench.model.errors import AxibenchError
from axibench.model.payload import MAX_BYTES, too_large

STDIN = "-"


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Errors raised inside say which input they are about."""
    try:
        yield
    except AxibenchError as error:
        raise error.about(name) from None
    except OSError as error:
        raise AxibenchError(f"cannot read {name}: {error.strerror or error}", "Check the path") from None


def decode(data: bytes) -> str:
    try:
        return data.decode(detect_encoding(data))  # honours a byte-order mark, so PowerShell's UTF-16 is read too
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise AxibenchError(
            f"not valid {error.encoding.upper()} text (byte 0x{data[error.start]:02X} on line {line}): "
            "it is binary, cut off, or in an encoding such as Windows-1252",
            "Save it as UTF-8",
        ) from None


def read_text(path: str) -> str:
    if path == STDIN:
        data = sys.stdin.buffer.read(MAX_BYTES + 1) if sys.stdin else b""
        if not data:
            raise AxibenchError("the pipe is empty", "Check that the command before it prints to standard output")
    else:
        with open(path, "rb") as file:
            if os.fstat(file.fileno()).st_size > MAX_BYTES:
                raise too_large()
            data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise too_large()
    return decode(data)


def files_under(folder: str, hidden: bool = False) -> list[str]:
    """Every regular file below a folder, in a stable order."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if hidden or not name.startswith("."))
        found += [os.path.join(parent, name) for name in sorted(names) if hidden or not name.startswith(".")]
    return list(filter(os.path.isfile, found))


def check_schema(document: dict[str, object], newest: int) -> None:
    """Refuses a saved file that a later release wrote."""
    schema = document.get("schema")
    if type(schema) is not int:
        raise AxibenchError("it has no schema number, so axibench did not write it", "Give a file that axibench saved")
    if schema > newest:
        raise AxibenchError(
            f"it has schema {schema}, newer than the schema {newest} that this release reads", "Upgrade axibench"
        )
