"""The commands in usage patterns, as docopt has them: `tool ship <name> move`, `tool mine (set|remove)`."""

import re
from collections.abc import Sequence
from itertools import islice, product

from axibench.model.surface import Path
from axibench.readers.surfaces.listed import Listed, merged, nested
from axibench.readers.surfaces.usage import arguments_in

_COMMAND = re.compile(r"[a-z][a-z0-9_:-]*")
_STANDS_FOR_OTHERS = re.compile(r"options?|flags?|(?:sub)?command|args|arguments")
_MARKED_ARGUMENT = re.compile(r"<[^<>]+>|\b[A-Z]{2,}\b")
_REPEATED_BARE_WORD = re.compile(r"(?<![\w<-])[a-z_]+ ?\.\.\.")
_DOCOPT_HELP = re.compile(r"-h (?:\| )?--help|-h\|--help|--help \| -h")
_MOST_PATHS = 200  # from one pattern, since each choice in it multiplies them
_MOST_LEVELS = 5  # a longer run of bare words is a sentence


def commands_in(usage_lines: Sequence[str], program: str, path: Path, page: str) -> list[Listed]:
    """Nothing, unless the page shows that its bare words are commands: in `cp source target` they are not."""
    is_docopt = bool(_DOCOPT_HELP.search(page))
    if path and not is_docopt:
        return []  # below the root, other parsers write an argument's choices this way
    patterns = _patterns(usage_lines, program, path)
    found = {words: pattern for pattern in patterns for words in _paths(pattern)}
    text = " ".join(patterns)
    if _REPEATED_BARE_WORD.search(text):
        return []
    marks_arguments = bool(_MARKED_ARGUMENT.search(text))
    if len(found) > 1:
        are_commands = marks_arguments or len({words[0] for words in found}) > 1 or is_docopt
    else:
        are_commands = is_docopt and (marks_arguments or all(len(each) == 1 for each in found))
    if not are_commands:
        return []
    return merged(nested(words[:-1], Listed(words[-1], args=_arguments(pattern))) for words, pattern in found.items())


def _patterns(lines: Sequence[str], program: str, path: Path) -> list[str]:
    """What follows the program's name and `path` in each pattern, less any remark in a column beside it."""
    if not lines:
        return []
    opening = lines[0].removeprefix("$ ").split()
    lead = opening[:1]
    for at, word in enumerate(opening[:3]):  # as in `python -m tool` and `python tool.py`
        if word == program or word.endswith(".py"):
            lead = opening[: at + 1]
            break
    lead += path
    patterns = []
    for line in lines:
        words = re.split(r"(?<! )  +(?![ \[(<-])| # ", re.sub(r"^(?:or:|\$) +", "", line))[0].split()
        if words[: len(lead)] == lead:
            patterns.append(" ".join(words[len(lead) :]))
    return patterns


def _paths(pattern: str) -> list[Path]:
    """Each way through the pattern's required bare words."""
    steps: list[list[str]] = []
    follows_a_flag = False
    for part in _split(re.sub(r" ?\| ?", "|", pattern), " "):
        inside = part[1:-1] if part.startswith("(") and part.endswith(")") else part
        choices = [choice.partition(" ")[0] for choice in _split(inside, "|")]
        names = [each for each in choices if _COMMAND.fullmatch(each) and not _STANDS_FOR_OTHERS.fullmatch(each)]
        if names and not follows_a_flag:  # there it may be the flag's value
            steps.append(names)
        elif not names and part[:1].islower():
            break  # an argument without brackets, such as `section.key`: so may the next words be
        follows_a_flag = part.startswith("-") and "=" not in part
    if not steps or len(steps) > _MOST_LEVELS:
        return []
    return list(islice(product(*steps), _MOST_PATHS))


def _split(text: str, separator: str) -> list[str]:
    """At each separator that is outside all brackets."""
    parts, start, depth = [], 0, 0
    for at, character in enumerate(text):
        if character in "([<{":
            depth += 1
        elif character in ")]>}":
            depth -= 1
        elif character == separator and depth == 0:
            parts.append(text[start:at])
            start = at + 1
    return [*parts, text[start:]]


def _arguments(pattern: str) -> tuple[str, ...]:
    """A choice of commands is no argument, and nor is a flag's value."""
    return arguments_in(re.sub(r"\([\w |:-]*\)", "", pattern))
