"""Tells a help page from an error. The exit code does not: some tools fail with 0, and others give help with 1."""

import re
from functools import lru_cache

from axibench.model.run import Run
from axibench.model.text import without_colour
from axibench.readers.surfaces.help_page import Page

REFUSAL = re.compile(
    r"(?i)unknown (?:sub)?command|no such command|invalid choice|unrecognized (?:sub)?command|unknown help topic"
)
_USAGE = re.compile(r"(?im)^[^\w\n]*usage\b")
_ERROR_LINE = re.compile(r"(?im)^(?:[\w .-]+: )?error\b")
# A label, unlike the word in "Error reporting for your app".
_ERROR_LABEL = re.compile(
    r"[^\w\n]{0,8}(?:[\w./-]+:? )?"
    r"(?:(?i:error|fatal|panic)\"?(?::|\[\w+\]:| ─)|(?:ERROR|FATAL|ERR)(?:\b|_)|\w+(?:Error|Exception):"
    r"|Traceback \(most recent call last\)|Exception in thread|thread '.*' .*panicked)"
)
_COMPLAINT = re.compile(
    r"(?i)[^\w\n]{0,8}(?:[\w./-]+: ){0,3}(?:cannot|can't|could not|couldn't|unable to|failed to|unknown|unrecognized"
    r"|invalid|no (?:such|results|help)|not (?:a|logged|found)|you (?:must|need|are not)|error (?:while|loading))\b"
    r"|.*: (?:command not found|not found|no such file or directory)$"
)


def is_page(run: Run) -> bool:
    """Some tools print their help on standard error, or exit with an error after it."""
    if run.stopped or not run.output.strip() or is_error(run.printed):
        return False
    has_usage = bool(_USAGE.search(run.output))
    if run.stderr.strip() and run.quotes_a_denial and not has_usage and not Page(run.stdout).flags():
        return False  # it ignored --help and ran the command, which the sandbox stopped
    return run.exit_code == 0 or (has_usage and not _ERROR_LINE.search(run.output) and not REFUSAL.search(run.output))


@lru_cache(16)  # a crawl asks about each page at several steps, and reads only a few at once
def is_error(printed: str) -> bool:
    """Whether it opens or ends as an error does, or complains and has none of the parts of a help page."""
    text = without_colour(printed)
    lines = [line.rstrip() for line in text.splitlines() if line.strip()]
    if not lines:
        return False
    if _ERROR_LABEL.match(lines[0]) or re.match(r"\S[\w .-]*: error: ", lines[-1]):  # argparse puts its usage first
        return True
    if _COMPLAINT.match(lines[0]) and REFUSAL.search(lines[0]):
        return True
    return any(_ERROR_LABEL.match(line) or _COMPLAINT.match(line) for line in lines) and not Page(text).has_parts()
