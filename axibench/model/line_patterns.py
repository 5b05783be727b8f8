"""The pattern of a line: what is left when its numbers, paths, ids, names and times give way to placeholders.

Lines are what `text.split("\\n")` gives. A pattern may still hold a secret: see `shown_pattern`.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache

from axibench.model.failures import failing_lines, reports_failure
from axibench.model.secrets import mask_text
from axibench.model.text import TO_ZERO, without_colour

__all__ = ["failing_lines", "line_patterns", "pattern_of", "reports_failure", "shown_pattern"]

NUMBER, PATH, URL, ID, NAME, TIME = "<n>", "<path>", "<url>", "<id>", "<name>", "<time>"

_LONGEST_WORD = 500  # characters; a longer one is a blob, and the bound keeps the work on a word linear
_WORDS_REMEMBERED = 50_000  # about ten megabytes
_LONGEST_SHOWN = 120  # characters of a pattern: about a line of a terminal
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_DAY = "(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)"
_UNIT = "(?:[nuµm]?s|[mhd]|[kKMGT]i?[Bb]?|B)"
# Every digit has been made a 0, so these know one digit only.
_PARTS = (
    (URL, r"\b[a-z][a-z0+]*+://[^\"'<>)\]]*+"),
    (
        TIME,
        rf"\b(?:0000[-/]00[-/]00|00/{_MONTH}/0000)(?:[T:_]00:00(?::00)?(?:[.,]0+)?(?:Z|[+-]00:?00)?)?"
        r"|(?<![\w:.])00?:00(?::00)?(?:[.,]0+)?Z?(?!\.?0)",
    ),
    (NUMBER, r"(?<![\w.:])0:0[\w.~+-]*+"),  # a version with an epoch
    (f"::{NAME}", r"::[^\W0].*+"),
    (NUMBER, rf"(?<![\w.])v?0++(?:[.,/]0++)*+{_UNIT}?(?:/s)?(?![\w/]|[.~+-]\w)"),
    ("HTTP", r"\bHTTP/0[.0]*+"),
    ("B/s", r"\b[kKMGT]?i?B/s\b"),
    (PATH, r"(?<![\w.@~+%<-])(?:[A-Z]:)?(?:[\w.@~+%-]*+[/\\])++[\w.@~+%-]*+(?:\?[^\"')\]]*+)?"),
    (ID, r"(?<![\w.+-])[\w.+-]++@[\w.-]++|\b[0a-fA-F]{8}(?:-[0a-fA-F]{4}){3}-[0a-fA-F]{12}\b"),
    (PATH, r"(?<![\w.-])[\w-]++(?:\.[\w-]++)*?\.[a-z]{1,4}\b(?![(-]|\.\w)"),
    (NUMBER, r"(?<![\w.])v?0++(?:(?:\.0|[~+:]0|-0)\w*+(?:[.~+-]\w++)*+)"),  # a version
    (ID, r"\b[^\W0]*+0\w*+|\b[a-f]{7,}\b"),
)
_MAY_START = r"(?:(?<!\w)|(?=::))"  # as each of them does. One test inside a word is quicker than twelve.
_RULE = re.compile(r"([^\w\s<>]|_)\1{3,}")  # as long as the terminal is wide, or as the work is far along
# What spans several words: a date in words, a date beside its time, a size beside its unit, a test's parameters.
_DATE_IN_WORDS = re.compile(rf"(?:{_DAY},? )?(?:<n> {_MONTH}|{_MONTH} <n>,?)(?: <n>)? <time>(?: <n>)?")
_PHRASES = (
    (re.compile(r"<time>(?: <time>)*+(?: [+-]<n>)?"), TIME),
    (re.compile(r"<n> (?:[kKMGT]i?)?B\b"), NUMBER),
    (re.compile(r"([\[(]) (?=<n>)"), r"\1"),
)
_PARAMETERS = re.compile(r"(::\w++)\[[^\n]{0,300}?\](?= |$)", re.MULTILINE)

_NAME_LIKE = re.compile(r"[a-z@<][\w@.:+<>-]*")  # not PASSED or Error, which say what happened
_FEWEST_NAMES = 5  # different words in one place, from which the place holds a name and not a choice of verbs
_WORDS_AROUND_A_NAME = range(3, 13)  # fewer leave nothing to know the line by; more cost too much to try
_MOST_TO_MERGE = 5000  # patterns; a text with more is prose or data, and no log


@cache
def _variable() -> re.Pattern[str]:
    """It takes a fiftieth of a small run to compile."""
    parts = "|".join(f"({expression})" for _, expression in _PARTS)
    return re.compile(f"{_MAY_START}(?:{parts})")


class _WordPatterns(dict[str, str]):
    def __missing__(self, word: str) -> str:
        if len(word) > _LONGEST_WORD:
            return ID
        if len(self) > _WORDS_REMEMBERED:
            self.clear()
        is_plain = word.isalpha() and word.strip("abcdef")  # of words of letters alone, only a hash varies
        pattern = self[word] = word if is_plain else _variable().sub(_placeholder, _RULE.sub(_shortened_rule, word))
        return pattern


_word_pattern = _WordPatterns().__getitem__  # shared, since one tool's outputs hold much the same words


def line_patterns(text: str) -> list[str]:
    """One for each line. Colour and the amount of space make no difference, and a blank line's pattern is empty."""
    lines = _zeroed(text).split("\n")
    distinct = list(dict.fromkeys(lines))
    patterns = _patterns(distinct)
    merged = _with_names(set(patterns))
    by_line = dict(zip(distinct, map(merged.get, patterns, patterns), strict=True))
    return list(map(by_line.__getitem__, lines))


def pattern_of(line: str) -> str:
    """Of a line alone. Among others, a word that differs from line to line may also become a name."""
    return _patterns([_zeroed(line.replace("\n", " "))])[0]


def shown_pattern(pattern: str, line: str, known: Collection[str] = ()) -> str:
    """The pattern, short and fit to be quoted. `line` is one that has it, where a secret still has its shape."""
    line = without_colour(line)
    masked = mask_text(line, known)
    if masked != line:
        pattern = pattern_of(masked)
    if len(pattern) > _LONGEST_SHOWN:
        return pattern[: _LONGEST_SHOWN - 1] + "…"
    return pattern


def _zeroed(text: str) -> str:
    """Most lines of a log are equal once their digits are, and each distinct line is then looked at once."""
    return without_colour(text).encode(errors="replace").translate(TO_ZERO).decode()


def _patterns(lines: Sequence[str]) -> list[str]:
    last_drawn = (line.rstrip().rpartition("\r")[2] for line in lines)
    simple = _PARAMETERS.sub(r"\1", "\n".join(last_drawn)).split("\n")
    by_words = [" ".join(map(_word_pattern, line.split())) for line in simple]

    distinct = list(dict.fromkeys(by_words))
    joined = "\n".join(distinct)
    if f" {TIME}" in joined:  # far quicker to look for
        joined = _DATE_IN_WORDS.sub(TIME, joined)
    if NUMBER in joined or TIME in joined:
        for phrase, placeholder in _PHRASES:
            joined = phrase.sub(placeholder, joined)
    finished = dict(zip(distinct, joined.split("\n"), strict=True))
    return list(map(finished.__getitem__, by_words))


def _shortened_rule(found: re.Match[str]) -> str:
    return found[0][:3]


def _placeholder(found: re.Match[str]) -> str:
    placeholder, _ = _PARTS[(found.lastindex or 1) - 1]
    return placeholder


def _with_names(patterns: set[str]) -> dict[str, str]:
    """What each pattern becomes where many differ in one word only, as `Compiling serde <n>` does from its like."""
    if not _FEWEST_NAMES <= len(patterns) <= _MOST_TO_MERGE:
        return {}
    alike: dict[str, list[str]] = defaultdict(list)
    for pattern in sorted(patterns):
        for general in _with_one_name(pattern):
            alike[general].append(pattern)
    merged: dict[str, str] = {}
    large = {general: members for general, members in alike.items() if len(members) >= _FEWEST_NAMES}
    for general, members in sorted(large.items(), key=lambda each: -len(each[1])):
        free = [pattern for pattern in members if pattern not in merged]
        if len(free) >= _FEWEST_NAMES:
            merged |= {pattern: general for pattern in free if reports_failure(pattern) == reports_failure(general)}
    return merged


def _with_one_name(pattern: str) -> Iterator[str]:
    words = pattern.split()
    if len(words) not in _WORDS_AROUND_A_NAME:
        return
    plain_words = sum(map(str.isalpha, words))
    if not plain_words:
        return
    for at, word in enumerate(words):
        is_the_only_plain_word = plain_words == 1 and word.isalpha()
        if _NAME_LIKE.fullmatch(word) and not is_the_only_plain_word:
            yield " ".join([*words[:at], NAME, *words[at + 1 :]])
