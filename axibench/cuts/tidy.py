"""Steps that take out what a text holds for a terminal or for the eye: colour, redraws, borders and padding."""

import re

from axibench.cuts.roles import Role, has_place, lines_of
from axibench.model.line_patterns import reports_failure
from axibench.model.text import without_colour

_TO_LINE_START = re.compile(r"\x1b\[[01]?G")  # which does what a carriage return does
_REDRAW = re.compile(r"\r(?![\r\n]|\Z)")
# A percentage, `3/40`, a size, a bar, or a spinner at either end.
_PROGRESS = re.compile(r"\d ?%|\d ?/ ?\d|\d ?[kKMG]i?B|[\u2500-\u259f\u2800-\u28ff]|[#=.]{3}|^\s*[-\\|/] | [-\\|/]\s*$")
_BOX = re.compile(r"[\u2500-\u259f]")
_RULER = re.compile(r"^[-=_+|: \u2500-\u259f]{3,}\r?$", re.MULTILINE)
_BARRED = re.compile(r"^\| ?(.*)\|\r?$", re.MULTILINE)
_PADDING = re.compile(r"  (?<=\S  )(?<!^[-+]  ) *", re.MULTILINE)  # after a diff's sign, spaces are indentation
_PADDED_ENDS = (" \n", "\t\n", "\r\n")


def strip_colour(text: str) -> str:
    return without_colour(_TO_LINE_START.sub("\r", text)) if "\x1b" in text else text


def drop_redraws(text: str) -> str:
    """Of a line that is drawn again and again, only the last state stays, and any that is no progress report."""
    text_with_returns = _TO_LINE_START.sub("\r", text)
    if not _REDRAW.search(text_with_returns):
        return text
    return "\n".join(map(_last_drawn, text_with_returns.split("\n")))


def _last_drawn(line: str) -> str:
    frames = [frame for frame in line.split("\r") if without_colour(frame).strip()]
    if not frames:
        return ""
    *earlier, last = frames
    return "\n".join([*(frame for frame in earlier if not _is_progress(without_colour(frame))), last])


def _is_progress(frame: str) -> bool:
    return _PROGRESS.search(frame) is not None and not reports_failure(frame) and "warn" not in frame.lower()


def drop_box_drawing(text: str) -> str:
    """Rulers go. Other borders become spaces, so that a tree keeps its shape."""
    if not (_RULER.search(text) or _BARRED.search(text) or (not text.isascii() and _BOX.search(text))):
        return text
    kept = []
    for line, role in lines_of(text).with_roles():
        if role is not Role.ORDINARY:
            kept.append(line)
        elif line.isspace() or not _RULER.match(line):
            kept.append(_BOX.sub(" ", _BARRED.sub(r"\1", line)))
    return "\n".join(kept)


def squeeze_padding(text: str) -> str:
    """Spaces within a line become one, and those at its end go. Indentation has a meaning, and stays."""
    if not (_PADDING.search(text) or any(end in text for end in _PADDED_ENDS)):
        return text
    squeezed = _PADDING.sub(" ", text).split("\n")
    return "\n".join(
        short.rstrip(" \t\r") if role is Role.ORDINARY or (role is Role.FINDING and has_place(line)) else line
        for short, (line, role) in zip(squeezed, lines_of(text).with_roles(), strict=True)
    )
