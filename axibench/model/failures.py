"""Which lines of a text report an error or a failure. In doubt a line does, since the answer is used to keep it."""

import re
from collections.abc import Sequence
from itertools import compress, count, repeat
from operator import contains

from axibench.model.text import without_colour

_WORDS = (
    *("error", "fail", "fatal", "panic", "exception", "traceback", "warn", "abort", "crash", "critical", "severe"),
    *("denied", "refused", "reject", "forbidden", "unauthori", "invalid", "illegal", "unable to", "cannot", "can't"),
    *("could not", "couldn't", "not found", "no such", "timed out", "timeout", "killed", "segfault", "conflict"),
    *("segmentation fault", "core dumped", "out of memory", "no space left", "undefined reference", "unreachable"),
    *("unexpected", "unhandled", "uncaught", "unresolved", "unavailable", "mismatch", "corrupt", "deadlock"),
    *("assertion", "caused by", "not ok", "not permitted", "emerg", "vulnerabilit", "broken", "unhealthy"),
)
_MARKS = ("✗", "✘", "✖", "✕", "❌", "⨯", "⚠", "●", "***")
_MARK = re.compile("|".join(map(re.escape, _MARKS)))
# A word that is part of a name, a path or an option reports nothing: test_error_handling, src/errors.py, -Werror.
_WORD = re.compile(
    rf"(?<![\w/\\-])(?:{'|'.join(_WORDS)})[a-z]*+(?![\w/\\]|[.-][a-z])|\b(?:err|crit|oom)\b(?![./_-]\w)|_(?:error|failed)\b[:=]"
)
_CLASS = re.compile(r"(?:Error|Exception|Warning|Failure|BackOff|Killed)\b(?![/\\]|\.[a-z])|_(?:ERROR|FAILED)\b|\bERR_")
_NONE = re.compile(
    r"\b(?:0|no|zero|without) (?:errors?|fail(?:ed|ures?|ing)?|warnings?|vulnerabilities)\b(?![:=] ?[1-9])"
    r"|\b(?:errors?|fail(?:ed|ures?)?|warnings?)\"?(?:=|: ?)\"?(?:0|null|none|nil|false)(?![\w.])"
)
_COUNT_AFTER_A_LABEL = re.compile(r"[:=] ?0 (?=[a-z]+[:=])")  # the 0 of `passed: 0 failed: 3` counts what passed
_STATUS = re.compile(
    r"(?:http/[\d.]+\"?|http|status(?:_?code)?\"?|code\"?|returned|response|->|\|| /\S{0,200}+)"
    r"[ :=]{1,3}5\d\d\b(?![.,]\d)"
    r"|\bexit(?:ed)?(?: with)?[ _](?:code|status)[ :=]{0,3}[1-9]"
)
_FIVE_HUNDRED = re.compile(r"5(?<=[ :=]5)\d\d\b")  # it starts with the digit, which `re` can skip ahead to
_PASSED = re.compile(r"\s*+(?:[✓✔√]|ok \d|--- PASS|=== RUN|PASS(?:ED)?\b|\S*::.* PASSED\b|test\S* .*\.\.\. ok$)")
_FORMS = (
    r"[EFW](?:  |: |\d{4} )|E$|>   ",  # pytest's explanation and failing line; apt's and glog's levels
    r"\S++ [.sxX]*+[FE][.sxXFE]*+ ++\[ *\d+%\]|[.sx]*+[FE][.sxFE]*+(?: ++\[|$)",  # progress dots with a failure
    r"goroutine \d|\s*+(?:File \".*\", line \d|at \S.*(?::\d+|\))$)",  # frames of Go, Python, JavaScript and Java
    r"\s*+(?:× |\d+\) \S)",  # a failed test in vitest and mocha
    r"\s*+(?:--> \S+:\d|[^\s:(]*[./][^\s:(]*+(?::\d++(?::\d++)?: \S|\(\d+,\d+\): ))",  # a finding at a place in a file
)
_OPENING = re.compile("|".join(_FORMS))
_PYTEST_SECTION = re.compile(r"=+ (?:FAILURES|ERRORS) =+")
_PYTEST_HEADING = re.compile(r"={3,} .* ={3,}")
_EXCERPT = re.compile(r"\s*+\d*+ *+\||[\w./-]++\(.*\)$|created by ")  # a compiler's quote of the source, a Go frame
_CARGO_STEP = re.compile(r" +(?:Compiling|Checking|Download(?:ing|ed)|Finished|Running) ")
_LONGEST_OPENING = 400  # characters of a line in which its form shows; the bound keeps the work on it linear


def reports_failure(line: str) -> bool:
    """By itself, with no regard to the lines around it."""
    line = without_colour(line).rstrip()
    return bool(_OPENING.match(line, 0, _LONGEST_OPENING)) or _says_so(line)


def failing_lines(text: str) -> list[bool]:
    """One for each line of `text.split("\\n")`. What belongs to a report counts too: its frames, its quoted source."""
    text = without_colour(text).replace("\r\n", "\n")
    lines = text.split("\n")
    reports = set(compress(count(), map(_OPENING.match, lines, repeat(0), repeat(_LONGEST_OPENING))))
    reports.update(at for at in _suspects(text) if _says_so(lines[at]))

    failing = [False] * len(lines)
    end = 0
    for start in sorted(reports):
        if start >= end:
            end = _end_of_report(lines, start)
            failing[start:end] = repeat(True, end - start)
    return failing


def _suspects(text: str) -> set[int]:
    """The lines that are worth a close look, found by plain searches, which are many times faster."""
    lowered = text.lower()
    lines = lowered.split("\n")
    found = set(compress(count(), map(_FIVE_HUNDRED.search, lines)))
    for hint in (*_WORDS, *_MARKS, "exit", "err", "crit", "oom", "backoff"):
        if hint in lowered:
            found.update(compress(count(), map(contains, lines, repeat(hint))))
    return found


def _says_so(line: str) -> bool:
    if _PASSED.match(line, 0, _LONGEST_OPENING) and "FAIL" not in line:
        return False
    lowered = line.lower()
    if _STATUS.search(lowered) or _CLASS.search(line) or _MARK.search(line):
        return True
    if not _WORD.search(lowered):
        return False
    return bool(_WORD.search(_NONE.sub("", _COUNT_AFTER_A_LABEL.sub(" ", lowered))))


def _end_of_report(lines: Sequence[str], start: int) -> int:
    """Past the last line of the report that opens at `start`."""
    following = range(start + 1, len(lines))
    if _PYTEST_SECTION.match(lines[start]):
        return next((at for at in following if _PYTEST_HEADING.match(lines[at])), len(lines))
    depth = _indentation(lines[start])
    end = start + 1
    for at in following:
        line = lines[at]
        if not line.strip():
            continue
        if _indentation(line) <= depth and not _EXCERPT.match(line, 0, _LONGEST_OPENING):
            break
        if _is_progress(line):
            break
        end = at + 1
    return end


def _is_progress(line: str) -> bool:
    """Whether an indented line is the tool going on with its work, as cargo's are."""
    return bool(_PASSED.match(line, 0, _LONGEST_OPENING) or _CARGO_STEP.match(line))


def _indentation(line: str) -> int:
    return len(line) - len(line.lstrip())
