"""Arguments and flags, as usage lines and lists of options write them."""

import re

_FLAG = re.compile(
    r"(?<![\w/=-])"
    r"(?:-\w(?:[ =][<\w>-]+)?(?:, ?| ?[/|] ?| +(?=--)))?"  # its short form, and that one's value
    r"(?P<long>--[A-Za-z][\w-]*)"
    r"|(?<![\w-])(?P<short>-[A-Za-z])(?![\w-])"
)
_USAGE_PART = re.compile(
    r"\[(?:[^\[\]]|\[[^\[\]]*\])*\]|\((?:[^()])*\)"  # a bracket
    r"|(?<!\S)-[\w-]+(?:[ =](?:<[^<>]*>|[A-Z_]+\b))?"  # a flag and its value
    r"|<[^<>]*>|\{[\w-]+\}(?! \.)|\b[A-Z][A-Z_:/-]+\b"  # a placeholder
)
_NOT_AN_ARGUMENT = re.compile(r"(?i)(?:[\w-]+ )?(?:options?|flags?|(?:sub)?commands?|args)")


def flags_in(text: str) -> list[str]:
    """Each by its long name, if it has one."""
    return [match["long"] or match["short"] for match in _FLAG.finditer(text)]


def arguments_in(synopsis: str) -> tuple[str, ...]:
    """The positional arguments, as `<required>` or `[optional]`."""
    found = []
    for part in _USAGE_PART.findall(synopsis):
        words = re.search(r"\w[\w /:-]*", part)
        is_flag = part.lstrip("[(").startswith("-")
        if not words or is_flag or _NOT_AN_ARGUMENT.fullmatch(words[0].strip()):
            continue
        name = words[0].strip().lower()
        found.append(f"[{name}]" if part.startswith("[") else f"<{name}>")
    return tuple(dict.fromkeys(found))
