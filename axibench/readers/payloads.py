"""A SOURCE (a file, a folder, standard input, a command, text or a value) -> Payload."""

import os
from typing import TYPE_CHECKING, Any, Literal

from axibench.formats.recognise import AS_TEXT, parse
from axibench.formats.registry import recognised_in_words
from axibench.model.errors import AxibenchError, NotStructured
from axibench.model.payload import MAX_BYTES, Payload, take_census, too_large, without_final_newline
from axibench.model.secrets import last_line
from axibench.readers.files import STDIN, files_under, read_text, reading

if TYPE_CHECKING:
    from axibench.model.run import Run

# When a text is taken as plain text: never, where it holds no value, or always.
Prose = Literal["never", "fallback", "always"]


def from_text(name: str, text: str, suffix: str = "", prose: Prose = "never", read_as: str | None = None) -> Payload:
    if len(text) > MAX_BYTES:
        raise too_large()
    if not text or text.isspace():
        raise AxibenchError("it is empty", "Give the output that the tool prints")
    text = text.removeprefix("\ufeff")
    as_text = Payload(name, None, without_final_newline(text), "text")
    if prose == "always" or (prose == "fallback" and read_as == AS_TEXT):
        return as_text
    try:
        parsed = parse(text, suffix, read_as)
    except NotStructured:
        if prose == "never" or read_as:
            raise
        return as_text
    notes = parsed.notes
    if "\r\n" in text.removesuffix("\r\n"):
        notes += ("its CRLF line ends are counted only as given",)
    return checked(
        as_text._replace(value=parsed.value, syntax=parsed.syntax, notes=notes, has_comments=parsed.has_comments)
    )


def from_value(data: Any) -> Payload:
    from axibench.readers.values import plain

    return checked(Payload("value", plain(data)))


def from_file(path: str, name: str = "", prose: Prose = "never", read_as: str | None = None) -> Payload:
    with reading("stdin" if path == STDIN else path):
        name = "stdin" if path == STDIN else name or os.path.basename(path)
        return from_text(name, read_text(path), os.path.splitext(path)[1], prose, read_as)


def from_folder(folder: str, read_as: str | None = None) -> tuple[dict[str, Payload], dict[str, str]]:
    """The payloads below a folder by path, and why each other file was left out."""
    payloads, skipped = {}, {}
    for path in files_under(folder):
        name = os.path.relpath(path, folder).replace(os.sep, "/")
        try:
            payloads[path] = from_file(path, name, read_as=read_as)
        except AxibenchError as error:
            skipped[name] = error.cause.replace(path, name).removeprefix(f"{name}: ")
    if not payloads and read_as:
        raise AxibenchError(f"{folder}: no file in the folder can be read as {read_as}", "Leave out --read-as")
    if not payloads:
        raise AxibenchError(f"{folder}: the folder holds no payload", f"Put {recognised_in_words()} files in it")
    return payloads, skipped


def from_run(run: "Run", prose: Prose = "never", read_as: str | None = None) -> Payload:
    """A command that failed still has a payload if it printed a structured error, on either stream."""
    from axibench.readers.command_names import name_of_run

    name = name_of_run(run.argv)
    with reading(name):
        text = printed(run)
        if run.exit_code == 0:
            return from_text(name, text, prose=prose, read_as=read_as)
        for stream in filter(str.strip, (run.stdout, run.stderr)):
            try:
                payload = from_text(name, stream, read_as=read_as)
            except AxibenchError:
                continue
            return payload._replace(notes=(*payload.notes, *exit_notes(run)))
        if prose != "never" and read_as in (None, AS_TEXT):
            return Payload(name, None, without_final_newline(text), "text", exit_notes(run))
        said = last_line(run.stderr.strip() or text, run.argv)
        raise AxibenchError(f"it exited {run.exit_code} and printed no payload: {said}", "Run it by hand to see why")


def printed(run: "Run") -> str:
    """What the command printed, or an error that says why there is nothing to measure."""
    if run.stopped:
        fix = "Raise --timeout if it needs longer" if run.timed_out else "Check the command after --"
        raise AxibenchError(run.stopped.message, fix)
    if not run.output.strip():
        raise AxibenchError(f"it exited {run.exit_code} and printed nothing", "Run it by hand to see why")
    return run.printed


def exit_notes(run: "Run") -> tuple[str, ...]:
    return (f"the command exited {run.exit_code}; this is what it printed",) if run.exit_code else ()


def checked(payload: Payload) -> Payload:
    census = take_census(payload.value)
    try:
        "".join(census.strings).encode()
    except UnicodeEncodeError as error:
        code = f"\\u{ord(error.object[error.start]):04x}"
        raise AxibenchError(f"it holds the lone surrogate {code}, half of a character", "Mend that string") from None
    return payload._replace(census=census)
