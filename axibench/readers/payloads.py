"""A SOURCE (a file, a folder, standard input, a command, text or a value) -> Payload."""

import os
import re
from math import isfinite
from typing import Any, Literal

from axibench.formats.recognise import parse
from axibench.model.errors import AxibenchError, NotStructured
from axibench.model.payload import MAX_BYTES, Payload, take_census, too_large, without_final_newline
from axibench.model.run import Run
from axibench.model.secrets import last_line
from axibench.readers.command_names import name_of_run
from axibench.readers.files import STDIN, files_under, read_text, reading

# When a text is taken as plain text: never, where it holds no value, or always.
Prose = Literal["never", "fallback", "always"]
_ZEROED = bytes.maketrans(b".123456789", b"0" * 10)


def from_text(name: str, text: str, suffix: str = "", prose: Prose = "never") -> Payload:
    if len(text) > MAX_BYTES:
        raise too_large()
    if not text or text.isspace():
        raise AxibenchError("it is empty", "Give the output that the tool prints")
    text = text.removeprefix("\ufeff")
    as_text = Payload(name, None, without_final_newline(text), "text")
    if prose == "always":
        return as_text
    try:
        value, syntax, notes = parse(text, suffix)
    except NotStructured:
        if prose == "never":
            raise
        return as_text
    payload = checked(as_text._replace(value=value, syntax=syntax))
    if "\r\n" in text.removesuffix("\r\n"):
        notes += ("its CRLF line ends are counted only as given",)
    if rounded := _rounded(text, payload.census.floats if payload.census else set()):
        example = next(iter(rounded.values()))[:40]
        notes += (f"every format rounds a number such as {example} to the 17 digits that a float holds",)
    return payload._replace(notes=notes, rounded=frozenset(rounded))


def _rounded(text: str, floats: set[float]) -> dict[float, str]:
    """The floats that were written with more digits than a float holds, and how."""
    if not floats or b"0" * 19 not in text.encode("ascii", "replace").translate(_ZEROED):  # quicker than the search
        return {}
    numbers = re.findall(r"(?<![\d.])(?=[\d.]{19})(\d+\.\d+)([eE][-+]?\d+)?", text)
    long = (digits + power for digits, power in numbers if len(digits.replace(".", "").strip("0")) > 17)
    return {number: each for each in long for number in (float(each), -float(each)) if number in floats}


def from_value(data: Any) -> Payload:
    from axibench.readers.values import plain

    return checked(Payload("value", plain(data)))


def from_file(path: str, name: str = "", prose: Prose = "never") -> Payload:
    with reading("stdin" if path == STDIN else path):
        name = "stdin" if path == STDIN else name or os.path.basename(path)
        return from_text(name, read_text(path), os.path.splitext(path)[1], prose)


def from_folder(folder: str) -> tuple[dict[str, Payload], dict[str, str]]:
    """The payloads below a folder by path, and why each other file was left out."""
    payloads, skipped = {}, {}
    for path in files_under(folder):
        name = os.path.relpath(path, folder).replace(os.sep, "/")
        try:
            payloads[path] = from_file(path, name)
        except AxibenchError as error:
            skipped[name] = error.cause.replace(path, name).removeprefix(f"{name}: ")
    if not payloads:
        raise AxibenchError(f"{folder}: the folder holds no payload", "Put JSON, YAML, TOML, CSV or TOON files in it")
    return payloads, skipped


def from_run(run: Run, prose: Prose = "never") -> Payload:
    """A command that failed still has a payload if it printed a structured error, on either stream."""
    name = name_of_run(run.argv)
    with reading(name):
        text = printed(run)
        if run.exit_code == 0:
            return from_text(name, text, prose=prose)
        for stream in filter(str.strip, (run.stdout, run.stderr)):
            try:
                payload = from_text(name, stream)
            except AxibenchError:
                continue
            return payload._replace(notes=(*payload.notes, *exit_notes(run)))
        if prose != "never":
            return Payload(name, None, without_final_newline(text), "text", exit_notes(run))
        said = last_line(run.stderr.strip() or text, run.argv)
        raise AxibenchError(f"it exited {run.exit_code} and printed no payload: {said}", "Run it by hand to see why")


def printed(run: Run) -> str:
    """What the command printed, or an error that says why there is nothing to measure."""
    if run.stopped:
        fix = "Raise --timeout if it needs longer" if run.timed_out else "Check the command after --"
        raise AxibenchError(run.stopped.message, fix)
    if not run.output.strip():
        raise AxibenchError(f"it exited {run.exit_code} and printed nothing", "Run it by hand to see why")
    return run.printed


def exit_notes(run: Run) -> tuple[str, ...]:
    return (f"the command exited {run.exit_code}; this is what it printed",) if run.exit_code else ()


def checked(payload: Payload) -> Payload:
    census = take_census(payload.value)
    try:
        "".join(census.strings).encode()
    except UnicodeEncodeError as error:
        code = f"\\u{ord(error.object[error.start]):04x}"
        raise AxibenchError(f"it holds the lone surrogate {code}, half of a character", "Mend that string") from None
    if payload.syntax in ("json", "jsonl", "toon") and not all(map(isfinite, census.floats)):
        raise AxibenchError("it holds a number too large for a float", "Write it as a string")
    return payload._replace(census=census)
