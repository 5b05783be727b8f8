"""Which format a text is in, and the value it holds. Each reader is imported only when it is asked."""

import re
from collections.abc import Sequence

from axibench.formats.reading import Claim, Parsed, Reader, Sample, tidied
from axibench.formats.registry import BASELINE, READ, reader_for_suffix, reader_named, recognised_in_words
from axibench.model.errors import AxibenchError, NotStructured, unknown
from axibench.model.payload import too_deep

AS_TEXT = "text"  # what `read_as` is for a text that must not be parsed
READ_AS = (*READ, AS_TEXT)


def require_readable(read_as: str | None) -> None:
    if read_as is not None and read_as not in READ_AS:
        raise unknown("readable format", str(read_as), list(READ_AS))


def parse(text: str, suffix: str = "", read_as: str | None = None, among: Sequence[str] = READ) -> Parsed:
    """Reads the format that `read_as` names, or else the one that the file's `suffix` does, or else guesses `among`.

    Raises NotStructured for prose, and AxibenchError for a structured text that is broken.
    """
    if read_as == AS_TEXT:
        raise NotStructured("read as text, it holds no value", "Leave out --read-as, or name another format")
    text = tidied(text)
    fenced = re.fullmatch(r"(?s)\s*```\w* *(\n.*\n)```\s*", text)  # as pasted from a chat or a README
    try:
        if fenced and "\n```" not in fenced[1]:
            inner = parse(fenced[1], suffix, read_as, among)
            return inner._replace(notes=(*inner.notes, "the Markdown fence around it is counted only as given"))
        reader = reader_named(read_as) if read_as else reader_for_suffix(suffix)
        return reader.read(text) if reader else _guess(Sample(text), among)
    except RecursionError:
        raise too_deep() from None
    except ValueError as error:
        if "digits" not in str(error):  # Python has no exception of its own for its limit on integers
            raise
        raise AxibenchError("it holds an integer of over 4,300 digits", "Write it as a string") from None


def _guess(sample: Sample, among: Sequence[str]) -> Parsed:
    near_miss = ""  # only its words: the error would keep this frame alive, and every caller's with it
    for reader in _candidates(sample, among):
        try:
            parsed = reader.read(sample.text, guessing=True)
        except NotStructured as error:
            if not near_miss and error.fix:
                near_miss = error.cause
            continue
        if reader.holds_scalars or type(parsed.value) in (dict, list):
            return parsed._replace(notes=(*parsed.notes, *reader.doubts(sample, parsed)))
    reason = f" ({near_miss})" if near_miss else ""
    raise NotStructured(
        f"this is text, not {recognised_in_words()}{reason}",
        "Count it with `axibench count`, or see where its tokens go with `axibench profile`",
    )


def _candidates(sample: Sample, among: Sequence[str]) -> list[Reader]:
    """What to try, in order. Where the text is plainly meant as one format, no later reader is asked."""
    likely: list[Reader] = []
    possible, last_resorts = [], []
    for name in sorted(among, key=lambda name: name != BASELINE):  # the likeliest first, so that it imports no other
        reader = reader_named(name)
        match reader.claim(sample):
            case Claim.SURE:
                return [*likely, reader]
            case Claim.LIKELY:
                likely.append(reader)
            case Claim.POSSIBLE:
                possible.append(reader)
            case Claim.LAST_RESORT:
                last_resorts.append(reader)
    return likely + possible + last_resorts
