"""What a stack trace looks like, in the languages that most tools are written in."""

import re

from axibench.model.text import without_colour

_PLACE = r"[^\s()]+:\d+"
_NAMED_FRAME = r"[ \t]+at [^\n(]+\((?:[^\n()]+:\d+|Native Method|Unknown Source)\)"
_BARE_FRAME = rf"[ \t]+at (?:async )?{_PLACE}"
_THROWN = r"(?>[\w.$]*(?:Error|Exception)\b).*\n"  # atomic, so that a long line is read once

# How each runtime starts its report. All start a line, so a trace that is escaped in a JSON string is none.
_OPENINGS = (
    r"[^\w\n\"']*(?:Exception Group )?Traceback \(most recent call last\)",  # Python, also in Rich's box
    r' {0,2}File "[^"\n]+", line \d+\n(?: .*\n){0,3}(?:Syntax|Indentation|Tab)Error: ',  # Python, in the main script
    rf"\S.*:\d+\n.*\n[ \t]*\^+\n\n?{_THROWN}",  # Node, under the line that threw
    rf"{_THROWN}(?:{_NAMED_FRAME}|{_BARE_FRAME}$)",  # Node and Java, caught and printed
    r"(?:panic|fatal error): .*\n(?:.*\n){0,3}goroutine \d+ ",  # Go
    r"thread '[^'\n]*' (?:\(\d+\) )?panicked at ",  # Rust
    r"Exception in thread \S",  # Java, and a thread of Python
    r"\S+:\d+:in [`'][^'\n]*': .*\([\w:]+\)$",  # Ruby
)
# What gives a trace away where its start is worded otherwise. One bare `at file:line` may be a linter's finding.
_INSIDES = (
    _NAMED_FRAME + r"(?: \{)?$",
    rf"{_BARE_FRAME}\n{_BARE_FRAME}$",
    r"Node\.js v\d+\.\d+\.\d+$",
    r"goroutine \d+ (?:\w+=\S+ )*\[",
)
_OPENING = "(?m)^(?:{})".format("|".join(_OPENINGS))
_TRACE = "(?m)^(?:{})".format("|".join(_OPENINGS + _INSIDES))


def has_trace(text: str) -> bool:
    return bool(text) and re.search(_TRACE, _plain(text)) is not None


def opens_with_trace(text: str) -> bool:
    return re.match(_OPENING, _plain(text).lstrip()) is not None


def _plain(text: str) -> str:
    return without_colour(text).replace("\r\n", "\n")
